package group

import (
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Delete plans the next stage of deleting a group. The stages are: lift protection
// and suspensions that the spec no longer asks for, shrink, wait, and delete. The
// first is skipped unless mayUpdate.
func Delete(in Input, mayUpdate bool) Result {
	p := newPlanner(in)
	if p.have.Status == "" {
		p.delete(mayUpdate)
		p.restoreHooks(mayUpdate)
		if mayUpdate && p.want.Nodes != nil && len(p.Steps) == 0 && plan.OrZero(p.have.MaxSize) > 0 {
			p.cancelUngatedRefresh()
			p.repayLoan()
		}
	} else {
		// Even a forced delete waits for termination hooks.
		p.blockByHooks()
	}
	p.describeHarm(p.Steps)
	p.Result.Record = in.Record
	return p.Result
}

func (p *planner) delete(mayUpdate bool) {
	// Editing the spec must be enough to clear a blocker that the spec made.
	if mayUpdate {
		if protection := p.deletionProtection(); protection.Changed() && !p.protects(plan.OrZero(p.want.DeletionProtection)) &&
			p.protects(p.have.DeletionProtection) {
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
		s := plan.NewStep("delete the group", Writer.DeleteAutoScalingGroup,
			&autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &p.Name, ForceDelete: plan.NonZero(force)})
		s.Deletes, s.Harm, s.Changes = true, plan.DeletesData, plan.Deleting(p.Name)
		if force && retains(p.have.InstanceLifecyclePolicy) {
			// AWS refuses a forced delete under this policy, even of an empty group.
			p.add(p.updateStep(p.retentionOf(terminate).doing(plan.TerminatesInstances.If(!p.empty()))))
			s.Needs = []string{actionUpdate}
		}
		p.add(s)
		return
	}

	p.shrink()
	p.drainWarmPool()
	if slices.Contains(p.have.SuspendedProcesses, "Terminate") && counts.Total+p.have.WarmPoolSize > 0 {
		p.block("the Terminate process is suspended: resume it")
	}
	p.blockBy(counts.Protected, "protected from scale-in: lift the protection")
	p.blockBy(counts.Standby, "in standby: return them to service, or terminate them")
	p.blockBy(counts.Retained, "retained by the lifecycle policy: terminate them")
	p.blockByHooks()
}

// restoreHooks puts back a declared termination hook that is missing, before a step ends
// instances. One with other settings will do: the queue of a stack that is being torn down
// may be gone, and references are not resolved during a deletion.
func (p *planner) restoreHooks(mayUpdate bool) {
	if p.empty() || len(terminationHooks(p.want.LifecycleHooks)) == 0 || !slices.ContainsFunc(p.Steps, harmful) {
		return
	}
	read, observed := p.read(SourceHooks), sdk.To[[]hook](p.Hooks)
	for _, h := range p.want.LifecycleHooks {
		have := findHook(observed, hookKey(h))
		if !terminates(h) || have != nil && terminates(*have) {
			continue
		}
		p.unseenHooks = append(p.unseenHooks, hookKey(h))
		if read && mayUpdate {
			e := plan.Edit[hook]{Entry: h, Have: have}
			e.Note(SourceHooks+"["+hookKey(h)+"]", plan.Show(&h), plan.Show(have))
			p.add(each(SourceHooks, []plan.Edit[hook]{e}, p.putHook)...)
		}
	}
	if len(p.unseenHooks) > 0 {
		p.awaitHooks()
		remedy := "remove it from " + plan.Path(SourceHooks)
		if p.want.Nodes != nil && p.unseenHooks[0] == v1beta1.DrainHook {
			remedy = "remove " + plan.Path("nodes")
		}
		p.block("no instance is terminated %s: to do without it, %s", p.untilHooksAreSeen(), remedy)
	}
}

func (p *planner) blockByHooks() {
	p.awaitInstances(plan.OrZero(p.have.Instances).TerminatingWait, "waiting for a termination hook")
	// The group does not list the state of its pool's instances.
	if len(p.Steps) == 0 && len(terminationHooks(p.want.LifecycleHooks)) > 0 {
		p.awaitInstances(p.have.WarmPoolSize, "still in the warm pool, and may be waiting for a termination hook")
	}
}

func (p *planner) blockBy(instances int32, state string) {
	if instances > 0 {
		p.block("%s %s", instancesAre(instances), state)
	}
}

func (p *planner) awaitInstances(instances int32, state string) {
	if instances > 0 {
		p.await(instancesAre(instances) + " " + state)
	}
}

func instancesAre(n int32) string {
	if n == 1 {
		return "1 instance is"
	}
	return fmt.Sprintf("%d instances are", n)
}

// shrink empties the group by its bounds, which needs no desired capacity and
// leaves an autoscaler no room to grow it again.
func (p *planner) shrink() {
	if plan.OrZero(p.have.MaxSize) == 0 {
		return
	}
	c := part{apply: func(in *updateInput) { in.MinSize, in.MaxSize = new(int32(0)), new(int32(0)) }}
	c.Note("maxSize", "0", plan.Show(p.have.MaxSize))
	c.harm = plan.TerminatesInstances
	s := p.updateStep(c)
	s.Action = "shrink the group"
	p.add(s)
}

func (p *planner) protects(level string) bool {
	return level == string(types.DeletionProtectionPreventAllDeletion) ||
		level == string(types.DeletionProtectionPreventForceDeletion) && plan.OrZero(p.want.ForceDelete)
}

// block holds a deletion until a person acts.
func (p *planner) block(format string, args ...any) {
	p.Blockers = append(p.Blockers, fmt.Errorf(format, args...))
}

// await holds a deletion for something that ends by itself.
func (p *planner) await(what string) { p.Blockers = append(p.Blockers, plan.Passing(errors.New(what))) }
