package group

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/harm"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// Delete plans the next stage of deleting a group. The stages are: lift protection
// and suspensions that the spec no longer asks for, shrink, wait, and delete. The
// first is skipped unless mayUpdate.
func Delete(in Input, mayUpdate bool) Result {
	p := newPlanner(in)
	if p.have.Status == "" {
		p.delete(mayUpdate)
	}
	p.Result.Record = in.Record
	return p.Result
}

func (p *planner) delete(mayUpdate bool) {
	// Editing the spec must be enough to clear a blocker that the spec made.
	if mayUpdate {
		if protection := p.deletionProtection(); protection.Changed() && !p.protects(plan.OrZero(p.want.DeletionProtection)) && p.protects(p.have.DeletionProtection) {
			p.add(p.updateStep(protection))
			return
		}
		_, resume := p.suspensions()
		p.add(resume...)
	}

	// A group that cannot be deleted keeps its instances. Declared protection
	// counts even if it has not reached AWS.
	for _, level := range []string{p.have.DeletionProtection, plan.OrZero(p.want.DeletionProtection)} {
		if p.protects(level) {
			p.block("deletion protection is %s: set %s to none", level, plan.Path("deletionProtection"))
			return
		}
	}

	force, counts := plan.OrZero(p.want.ForceDelete), plan.OrZero(p.have.Instances)
	if force || counts.Total == 0 && p.have.WarmPool == nil && plan.OrZero(p.have.DesiredCapacity) == 0 {
		s := sdkcall.Step("delete the group", Writer.DeleteAutoScalingGroup,
			&autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &p.Name, ForceDelete: plan.NonZero(force)})
		s.Deletes, s.Harm, s.Changes = true, harm.DeletesData, sdkcall.Deleting(p.Name)
		p.add(s)
		return
	}

	p.shrink()
	p.drainWarmPool()
	if slices.Contains(p.have.SuspendedProcesses, "Terminate") && counts.Total+p.have.WarmPoolSize > 0 {
		p.block("the Terminate process is suspended: resume it")
	}
	for _, b := range []struct {
		count  int32
		format string
	}{
		{counts.Protected, "%s protected from scale-in: lift the protection"},
		{counts.Standby, "%s in standby: return them to service, or terminate them"},
		{counts.Retained, "%s retained by the lifecycle policy: terminate them"},
		{counts.TerminatingWait, "%s waiting for a termination hook"},
	} {
		if b.count == 1 {
			p.block(b.format, "1 instance is")
		} else if b.count > 1 {
			p.block(b.format, fmt.Sprintf("%d instances are", b.count))
		}
	}
}

// shrink empties the group by its bounds, which needs no desired capacity and
// leaves an autoscaler no room to grow it again.
func (p *planner) shrink() {
	if plan.OrZero(p.have.MaxSize) == 0 {
		return
	}
	c := part{apply: func(in *updateInput) { in.MinSize, in.MaxSize = new(int32(0)), new(int32(0)) }}
	c.Note("maxSize", "0", plan.Show(p.have.MaxSize))
	c.harm = harm.TerminatesInstances
	s := p.updateStep(c)
	s.Action = "shrink the group"
	p.add(s)
}

func (p *planner) protects(level string) bool {
	return level == string(types.DeletionProtectionPreventAllDeletion) ||
		level == string(types.DeletionProtectionPreventForceDeletion) && plan.OrZero(p.want.ForceDelete)
}

func (p *planner) block(format string, args ...any) {
	p.Blockers = append(p.Blockers, fmt.Sprintf(format, args...))
}
