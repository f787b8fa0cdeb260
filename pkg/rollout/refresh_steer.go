package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// steer acts on a refresh of ours that has not ended.
func (r *rollout) steer() *Standing {
	if r.record.State != stateStarted {
		if !r.wanted() {
			return stands(v1beta1.ReasonUpToDate, "")
		}
		return nil
	}
	// Once the refresh is on its way out and the spec has moved on, an abort is for the next rollout.
	ours := r.ours
	ending := r.record.Target == "" || r.record.Target != r.target && (r.record.Aborted || ours != nil && stopping(ours))
	if !ending && r.takeAbort() {
		r.record.Aborted = true
		r.takeRetry()
	}
	switch {
	case ours == nil:
		return stands(v1beta1.ReasonStarting, "")
	case r.record.Halted && ours.Status != types.InstanceRefreshStatusCancelling:
		r.out.Steps = append(r.out.Steps, r.cancel())
	case stopping(ours):
	case r.record.Aborted:
		r.out.Steps = append(r.out.Steps, r.abort(ours))
	case r.superseded() || r.want.Nodes != nil && !r.ReadOnly: // With nodes, the provider takes the rollout over.
		r.out.Steps = append(r.out.Steps, r.cancelSuperseded())
	default:
		r.takeRetry() // There is nothing to retry, and the value must not restart the refresh once it is stopped.
	}
	r.out.GroupHasSource = !r.groupDiffers()

	switch suspended := slices.Contains(r.Group.SuspendedProcesses, Process); {
	case !r.paused() && r.heldUndrained():
		return r.sayUndrained()
	case suspended && r.wantsSuspension() && !r.paused() && r.refreshWindow() != nil:
		s := r.refreshWindow()
		s.Message = fmt.Sprintf("the instance refresh is suspended at %d%%: %s", plan.OrZero(ours.PercentageComplete), s.Message)
		return s
	case suspended && r.wantsSuspension() && ours.StartTime != nil:
		return stands(v1beta1.ReasonPaused, "%s pauses the instance refresh at %d%%; AWS fails it if it has not ended by %s",
			plan.Path("instanceRefresh.paused"), plan.OrZero(ours.PercentageComplete),
			ours.StartTime.Add(refreshLimit).UTC().Format(time.RFC3339))
	case suspended && r.wantsSuspension():
		return stands(v1beta1.ReasonPaused, "%s pauses the instance refresh; AWS fails one that lasts 14 days",
			plan.Path("instanceRefresh.paused"))
	case suspended && !r.record.Suspended && ours.Status != types.InstanceRefreshStatusCancelling:
		return stands(v1beta1.ReasonInProgress,
			"instance refresh is %s, but the %s process is suspended, and not by %s; it goes on once that is resumed",
			ours.Status, Process, plan.Path("instanceRefresh.paused"))
	}
	return stands(v1beta1.ReasonInProgress, "")
}

func stopping(refresh *types.InstanceRefresh) bool {
	return refresh.Status == types.InstanceRefreshStatusCancelling || refresh.Status == types.InstanceRefreshStatusRollbackInProgress
}

// superseded says whether the spec is known to ask for another source than the running refresh's.
func (r *rollout) superseded() bool {
	return r.record.Target != r.target && r.awaitVersions() == nil && !r.keepsTarget()
}
