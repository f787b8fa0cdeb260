package rollout

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// Process is the one whose suspension pauses a refresh.
	Process = "InstanceRefresh"

	// refreshLimit is how long AWS lets a refresh last.
	refreshLimit = 14 * 24 * time.Hour
)

func (r *rollout) paused() bool { return plan.OrZero(r.want.InstanceRefresh).Paused }

// wantsSuspension says whether the running refresh is to stand still. An abort outranks
// a pause, but only once AWS has turned the refresh round.
func (r *rollout) wantsSuspension() bool {
	ours := r.ours
	switch {
	case !Runs(*r.record):
		return false
	case r.heldUndrained():
		return true
	case ours == nil:
		return r.record.Suspended && (r.paused() || r.record.Aborted || r.refreshWindow() != nil)
	case r.record.Aborted || r.record.Target == "" ||
		slices.ContainsFunc(r.out.Steps, func(s step) bool { return s.Action == actionCancel }):
		return r.record.Suspended && (!stopping(ours) || r.record.Halted && ours.Status != types.InstanceRefreshStatusCancelling)
	}
	return r.paused() || r.refreshWindow() != nil
}

// suspendOrResume pauses a refresh with the InstanceRefresh process. It resumes only what it suspended.
func (r *rollout) suspendOrResume() {
	processes := []string{Process}
	change := func(desired, observed string) []plan.Change {
		if refresh := plan.OrZero(r.want.InstanceRefresh); !refresh.Paused && len(refresh.Windows)+len(refresh.Freezes) > 0 {
			return nil // Only the time has changed, which is no drift.
		}
		return []plan.Change{{Path: plan.Path("instanceRefresh.paused"), Desired: desired, Observed: observed}}
	}
	switch ours := r.record.Suspended; {
	case r.RecordUnreadable:
	case slices.Contains(r.want.SuspendedProcesses, Process):
		r.record.Suspended = false // That list keeps it suspended, and resumes it when it is removed there.
	case r.wantsSuspension() && !slices.Contains(r.Group.SuspendedProcesses, Process):
		s := plan.NewStep("pause the instance refresh", Writer.SuspendProcesses,
			&autoscaling.SuspendProcessesInput{AutoScalingGroupName: &r.Name, ScalingProcesses: processes})
		s.Changes = change("true", "false")
		s.Before = editRefresh(func(r *plan.Refresh) { r.Suspended = true })
		s.Rejected = editRefresh(func(r *plan.Refresh) { r.Suspended = ours })
		r.out.Steps = slices.Insert(r.out.Steps, 0, s)
	case !r.wantsSuspension() && ours:
		s := plan.NewStep("resume the instance refresh", Writer.ResumeProcesses,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: &r.Name, ScalingProcesses: processes})
		s.Changes = change("false", "true")
		s.Succeeded = editRefresh(func(r *plan.Refresh) { r.Suspended = false })
		if Runs(*r.record) && r.Have[SourceRefreshes] {
			s.Source = SourceRefreshes
		}
		s.Harm = plan.ReplacesInstances.If(Runs(*r.record) &&
			plan.OrZero(r.ours).Status != types.InstanceRefreshStatusCancelling)
		r.out.Steps = slices.Insert(r.out.Steps, 0, s)
	}
}
