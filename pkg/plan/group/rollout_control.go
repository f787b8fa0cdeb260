package group

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/harm"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	// refreshProcess is the process whose suspension pauses a refresh.
	refreshProcess = "InstanceRefresh"

	// refreshLimit is how long AWS lets a refresh last.
	refreshLimit = 14 * 24 * time.Hour
)

func (p *planner) paused() bool { return plan.OrZero(p.want.InstanceRefresh).Paused }

// inLaterWave says whether other groups can be in a lower wave.
func (p *planner) inLaterWave() bool {
	return plan.OrZero(plan.OrZero(p.want.InstanceRefresh).Sequence).Wave > 0
}

func (r *rollout) noticed() int64 {
	if !r.inLaterWave() {
		return 0
	}
	return r.Now.UnixMilli()
}

// delayLeft is how long the lower waves still have to learn of the target.
func (r *rollout) delayLeft() time.Duration {
	if r.record.Target != r.target {
		return r.Wave.Delay
	}
	return min(r.Wave.Delay-r.Now.Sub(time.UnixMilli(r.record.Noticed)), r.Wave.Delay)
}

// held says whether hold will keep a rollout from starting.
func (r *rollout) held() bool {
	return r.paused() || r.inLaterWave() && (r.Wave.Blocker != "" || !r.Wave.Confirmed || r.delayLeft() > 0)
}

// hold keeps the group from starting a refresh and from taking the new source.
func (r *rollout) hold() Phase {
	switch {
	case r.takeAbort() && r.record.State == stateOwed:
		r.record.State = stateWithdrawn
		return r.stoppedPhase()
	case r.paused():
		return r.say(PhasePaused, "%s holds the rollout of %s", plan.Path("instanceRefresh.paused"), r.describeDeclared())
	case !r.held():
		return next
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
	if r.takeAbort() {
		r.record.Aborted = true
		r.takeRetry()
	}
	ours := r.out.Ours
	switch {
	case ours == nil:
		return PhaseStarting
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

// wantsSuspension says whether the running refresh is to stand still. An abort outranks
// a pause, but only once AWS has turned the refresh round.
func (r *rollout) wantsSuspension() bool {
	ours := r.out.Ours
	switch {
	case r.record.State != stateStarted:
		return false
	case ours == nil:
		return r.record.Suspended && (r.paused() || r.record.Aborted)
	case r.record.Aborted || r.record.Target == "" || slices.ContainsFunc(r.steps, func(s step) bool { return s.Action == actionCancel }):
		return r.record.Suspended && !stopping(ours)
	}
	return r.paused()
}

// suspendOrResume pauses a refresh with the InstanceRefresh process. It resumes only what it suspended.
func (r *rollout) suspendOrResume() {
	processes := []string{refreshProcess}
	change := func(desired, observed string) []plan.Change {
		return []plan.Change{{Path: plan.Path("instanceRefresh.paused"), Desired: desired, Observed: observed}}
	}
	switch ours := r.record.Suspended; {
	case r.RecordUnreadable:
	case slices.Contains(r.want.SuspendedProcesses, refreshProcess):
		r.record.Suspended = false // That list keeps it suspended, and resumes it when it is removed there.
	case r.wantsSuspension() && !slices.Contains(r.have.SuspendedProcesses, refreshProcess):
		s := sdkcall.Step("pause the instance refresh", Writer.SuspendProcesses,
			&autoscaling.SuspendProcessesInput{AutoScalingGroupName: &r.Name, ScalingProcesses: processes})
		s.Changes = change("true", "false")
		s.Before = editRefresh(func(r *plan.Refresh) { r.Suspended = true })
		s.Rejected = editRefresh(func(r *plan.Refresh) { r.Suspended = ours })
		r.steps = slices.Insert(r.steps, 0, s)
	case !r.wantsSuspension() && ours:
		s := sdkcall.Step("resume the instance refresh", Writer.ResumeProcesses,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: &r.Name, ScalingProcesses: processes})
		s.Changes = change("false", "true")
		s.Succeeded = editRefresh(func(r *plan.Refresh) { r.Suspended = false })
		if r.record.State == stateStarted && r.Have[SourceRefreshes] {
			s.Source = SourceRefreshes
		}
		s.Harm = harm.ReplacesInstances.If(r.record.State == stateStarted)
		r.steps = slices.Insert(r.steps, 0, s)
	}
}

// keepPaused adds the InstanceRefresh process to the declared suspensions if it was removed
// from them during a pause. Resuming it, even for a moment, would replace instances.
func (p *planner) keepPaused(declared []string) []string {
	applied := p.ledger.Applied
	if p.paused() && applied.Refresh.State == stateStarted && !applied.Refresh.Aborted && applied.Has(plan.Key{List: "suspendedProcesses", Name: refreshProcess}) {
		return append(slices.Clone(declared), refreshProcess)
	}
	return declared
}

// AwaitsWave says whether a group in a later wave may have a rollout to start, and whether
// only the lower waves can still hold that back.
func AwaitsWave(in Input) (may, ready bool) {
	p := newPlanner(in)
	if !p.inLaterWave() || p.paused() {
		return false, false
	}
	r := &rollout{planner: p, target: p.launchDigest(), record: &p.ledger.Next.Refresh}
	r.recall()
	pending := r.record.State == stateOwed || r.record.State == stateInPlace
	isNew := r.target != r.record.Target && (r.target != p.ledger.Next.Launch || r.record.State != stateSuccessful && r.record.State != "")
	return pending || isNew || r.retryAsked(), pending && r.delayLeft() <= 0
}
