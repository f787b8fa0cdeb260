package group

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// held says whether hold will keep a rollout from starting.
func (r *rollout) held() bool {
	return r.paused() || r.inLaterWave() && (r.Wave.Blocker != "" || !r.Wave.Confirmed || r.delayLeft() > 0)
}

// hold keeps the group from starting a refresh and from taking the new source.
func (r *rollout) hold() Phase {
	r.noteStoppedWave()
	switch {
	case r.takeAbort() && r.record.State == stateOwed:
		r.record.State = stateWithdrawn
		return r.stoppedPhase()
	case r.paused():
		return r.say(PhasePaused, "%s holds the rollout of %s", plan.Path("instanceRefresh.paused"), r.describeDeclared())
	case !r.held():
		return r.awaitProof()
	case r.Wave.Blocker != "":
		return r.say(PhaseWave, "the rollout of %s waits for %s", r.describeDeclared(), r.Wave.Blocker)
	}
	r.record.Noticed = min(r.record.Noticed, r.Now.UnixMilli()) // Another replica's clock may be ahead.
	r.out.RecheckIn = max(r.delayLeft(), time.Millisecond)
	return r.say(PhaseWave, "the rollout of %s waits for the lower waves to learn of any change of theirs", r.describeDeclared())
}

// steer acts on a refresh of ours that has not ended.
func (r *rollout) steer() Phase {
	if r.record.State != stateStarted {
		if !r.wanted() {
			return PhaseSettled
		}
		return next
	}
	// Once the refresh is on its way out and the spec has moved on, an abort is for the next rollout.
	ours := r.out.Ours
	ending := r.record.Target == "" || r.record.Target != r.target && (r.record.Aborted || ours != nil && stopping(ours))
	if !ending && r.takeAbort() {
		r.record.Aborted = true
		r.takeRetry()
	}
	r.takeNodeFailure()
	switch {
	case ours == nil:
		return PhaseStarting
	case r.record.Halted && ours.Status != types.InstanceRefreshStatusCancelling:
		r.steps = append(r.steps, r.cancel())
	case stopping(ours):
	case r.record.Aborted:
		r.steps = append(r.steps, r.abort(ours))
	case r.superseded():
		r.steps = append(r.steps, r.cancelSuperseded())
	default:
		r.takeRetry() // There is nothing to retry, and the value must not restart the refresh once it is stopped.
	}
	r.out.Message, r.out.GroupHasSource = "", !r.groupDiffers()

	switch suspended := slices.Contains(r.have.SuspendedProcesses, refreshProcess); {
	case r.want.Nodes == nil && !r.paused() && r.heldByNodes():
		return r.sayUndrained()
	case r.heldByNodes() && !r.paused():
		return r.say(PhaseNodes, "the instance refresh is suspended: %s", cmp.Or(r.Nodes.Hold, "the cluster has yet to answer"))
	case suspended && r.wantsSuspension() && ours.StartTime != nil:
		return r.say(PhasePaused, "%s pauses the instance refresh at %d%%; AWS fails it if it has not ended by %s",
			plan.Path("instanceRefresh.paused"), plan.OrZero(ours.PercentageComplete), ours.StartTime.Add(refreshLimit).UTC().Format(time.RFC3339))
	case suspended && r.wantsSuspension():
		return r.say(PhasePaused, "%s pauses the instance refresh; AWS fails one that lasts 14 days", plan.Path("instanceRefresh.paused"))
	case suspended && !r.record.Suspended && ours.Status != types.InstanceRefreshStatusCancelling:
		return r.say(PhaseRunning, "instance refresh is %s, but the %s process is suspended, and not by %s; it goes on once that is resumed",
			ours.Status, refreshProcess, plan.Path("instanceRefresh.paused"))
	}
	return PhaseRunning
}

func stopping(refresh *types.InstanceRefresh) bool {
	return refresh.Status == types.InstanceRefreshStatusCancelling || refresh.Status == types.InstanceRefreshStatusRollbackInProgress
}

// superseded says whether the spec is known to ask for another source than the running refresh's.
func (r *rollout) superseded() bool {
	return r.record.Target != r.target && r.awaitVersions() == next && !r.keepsTarget()
}
