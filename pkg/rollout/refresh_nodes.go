package rollout

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// heldUndrained says whether the running refresh is to stand still, because nodes was removed and nothing else drains.
// A refresh that an earlier release started goes on, as long as no edit stops it.
func (r *rollout) heldUndrained() bool {
	ending := r.record.Halted || r.ours != nil && r.ours.Status == types.InstanceRefreshStatusCancelling
	return !ending && r.want.Nodes == nil && (r.record.Suspended || r.Nodes.HooksLeft) && r.Undrained()
}

// Cancel returns the step that cancels the recorded refresh, if it needs one, and says whether that still runs.
func Cancel(name string, record plan.Refresh, history []types.InstanceRefresh) (steps []plan.Step[Writer], runs bool) {
	r := &rollout{Input: Input{Name: name, Refreshes: history}, record: &record}
	ours := r.findOurs()
	if runs = ours != nil && Active(ours.Status); runs && !stopping(ours) {
		steps = append(steps, r.cancel())
	}
	return steps, runs
}

// Runs says whether a record has one of AWS's instance refreshes that has not been seen to end.
func Runs(r plan.Refresh) bool { return r.State == stateStarted && r.Driven == 0 }
