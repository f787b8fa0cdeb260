package group

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A rollout decides how a changed launch source reaches AWS. It judges by what the
// instances run and by AWS's history of refreshes. The record says what was intended.
type rollout struct {
	*planner
	out Rollout

	// declared is the launch source that the spec asks for, and target is its digest.
	declared source
	target   string

	// record is the one to store, and before is how it stood.
	record *plan.Refresh
	before rolloutRecord

	// hasStatus is true if the status has a copy of the record.
	hasStatus bool

	// instances is set once the versions have been read.
	instances census

	// sendSource is true if the update call may carry the launch source.
	sendSource bool
	steps      []step
}

// A stage returns the phase that the rollout is in, or next to leave that to the later stages.
type stage func(*rollout) Phase

const next Phase = ""

// stages run in this order. Whatever holds a rollout back before it starts belongs in
// hold, and whatever stops one that runs belongs in steer.
var stages = []stage{
	(*rollout).checkRecord,
	(*rollout).adopt,
	(*rollout).follow,
	(*rollout).steer,
	(*rollout).compare,
	(*rollout).retarget,
	(*rollout).stayStopped,
	(*rollout).settle,
	(*rollout).hold,
	(*rollout).awaitDraining,
	(*rollout).awaitNodes,
	(*rollout).start,
}

// planRollout empties p.launch where the update call must not carry it, and sets the refresh's own steps.
func (p *planner) planRollout(declared source) {
	r := &rollout{planner: p, declared: declared, record: &p.ledger.Next.Refresh}
	r.recall()
	if r.wanted() || r.record.State != "" { // The digest is a fifth of a plan's cost, and only a rollout needs it.
		r.target = p.launchDigest()
	}
	// A refresh of ours that still runs is followed to its end, so that reverting
	// the edit that asked for it cancels it.
	if r.wanted() || r.record.State == stateStarted {
		for _, stage := range stages {
			if r.out.Phase = stage(r); r.out.Phase != next {
				break
			}
		}
	}
	r.suspendOrResume()
	p.refresh = r.steps
	if !r.wanted() && r.record.State != stateStarted && !r.holdStopped() {
		r.letGo()
		if r.out.Result != "" && r.before.Refresh.State == stateStarted {
			// The status shows the end for one reconcile, so that the refresh gets its event and its metrics.
			p.Rollout = &Rollout{Phase: PhaseRunning, Ours: r.out.Ours, Result: r.out.Result, RecheckIn: time.Millisecond}
		}
		return
	}
	if !r.sendSource {
		p.hold(p.launch.Changes...)
		p.launch = launch{changesUnits: p.launch.changesUnits, held: p.launch.Changed() || p.launch.held}
	}
	r.out.Status = r.remember()
	p.Rollout = &r.out
}

func (r *rollout) wanted() bool {
	return r.want.InstanceRefresh != nil && (r.launch.apply != nil || r.launchUnresolved())
}

// letGo forgets the rollouts of a group that no longer asks for them.
func (r *rollout) letGo() {
	r.ledger.Next.Launch, *r.record = "", plan.Refresh{Suspended: r.record.Suspended, Abort: r.record.Abort}
}

// holdStopped keeps a source that failed or was aborted from a group that no longer has
// instanceRefresh. Otherwise its new instances would launch from that source.
func (r *rollout) holdStopped() bool {
	// A group that is only observed takes nothing.
	if !stopped(r.record.State) || r.Owner == "" || !r.launch.Changed() && !r.launchUnresolved() {
		return false
	}
	if r.awaitVersions() == next && (!r.keepsTarget() || r.takeRetry()) {
		return false
	}
	r.out.Phase = r.stoppedPhase()
	return true
}

// say sets the message of a phase.
func (r *rollout) say(phase Phase, format string, args ...any) Phase {
	r.out.Message = fmt.Sprintf(format, args...)
	return phase
}

func (r *rollout) checkRecord() Phase {
	if r.RecordUnreadable {
		return r.say(PhaseStopped, "the launch source is left as it is until the applied record can be read")
	}
	return next
}

// adopt owes no refresh for an adoption, nor for trading an alias for the version number that refreshes need.
func (r *rollout) adopt() Phase {
	unrecorded := r.ledger.Next.Launch == "" && r.record.State == ""
	handedOn := r.Inherited && !unrecorded
	if !r.launchUnresolved() && r.launch.Changed() && (r.Adopting && !handedOn || unrecorded && onlyPinsAliases(r.launch.Changes)) {
		r.ledger.Next.Launch = r.target
		begin(r.record, plan.Refresh{Target: r.target, State: stateInPlace, Noticed: r.noticed()})
	}
	return next
}

func onlyPinsAliases(changes []plan.Change) bool {
	return !slices.ContainsFunc(changes, func(c plan.Change) bool {
		return !strings.HasSuffix(c.Path, ".version") || !strings.HasPrefix(c.Observed, "$") && c.Observed != plan.Unset
	})
}

// compare finds out which instances are outdated.
func (r *rollout) compare() Phase {
	phase := r.awaitVersions()
	if phase == next {
		r.instances = r.takeCensus(r.declared, r.same)
	} else if stopped(r.record.State) && (r.record.Target == r.target || r.launchUnresolved()) {
		return r.stoppedPhase()
	}
	return phase
}

// retarget ends the recorded rollout if the spec has moved on.
func (r *rollout) retarget() Phase {
	old := *r.record
	switch {
	case old.State == stateSuccessful && old.Overtaken && r.keepsTarget():
		r.ledger.Next.Launch, r.record.Overtaken, r.record.Opaque = r.target, false, false
	case old.State == stateSuccessful && old.Overtaken:
		r.owe(plan.Refresh{Overtaken: true, Opaque: old.Opaque})
	case old.State == "" || old.State == stateSuccessful || r.keepsTarget():
	case old.Mixed || unfinished(old.State):
		// Instances may be on two sources, even if the group itself has the declared one.
		r.owe(plan.Refresh{Mixed: true, Opaque: old.Opaque, At: old.At})
	default:
		begin(r.record, plan.Refresh{})
	}
	return next
}

// stayStopped keeps a target that failed or was aborted from being tried again unasked.
func (r *rollout) stayStopped() Phase {
	old := *r.record
	switch {
	case !stopped(old.State):
	case r.finishedByHand():
		begin(r.record, plan.Refresh{})
	case r.takeRetry():
		r.takeAbort()
		r.owe(plan.Refresh{Mixed: old.Mixed || unfinished(old.State), Opaque: old.Opaque, Cause: causeRetry})
	default:
		r.noteUnproven() // An earlier release did not.
		return r.stoppedPhase()
	}
	return next
}

// finishedByHand says whether someone has brought a stopped rollout to its end.
func (r *rollout) finishedByHand() bool {
	if r.groupDiffers() || len(r.instances.outdated) > 0 || !r.instancesTell() {
		return false
	}
	// A group that took the source first also looks like this when its last new instance
	// has failed, or when its refresh was stopped during the bake time.
	return !r.record.Direct || r.read(SourceRefreshes) && len(r.Refreshes) > 0 && string(r.Refreshes[0].Status) == stateSuccessful
}

func (r *rollout) stoppedPhase() Phase {
	r.takeAbort()
	if r.record.State == stateWithdrawn {
		return r.say(PhaseAborted, "the rollout from %s to %s (cause: %s) was aborted before it started", r.record.From, r.record.To, r.record.Cause)
	}
	if r.result(r.record.State) == v1beta1.RolloutFailed {
		return PhaseFailed
	}
	return PhaseAborted
}

// settle ends the stages for a group that needs no refresh, and otherwise records that one is owed.
func (r *rollout) settle() Phase {
	outdated := total(r.instances.outdated)
	if r.takeRetry() {
		r.record.Insisted = r.record.Insisted || r.record.Target == r.target && r.Wave.Blocker == "" && r.unprovenBelow() != ""
		if outdated > 0 && r.record.State != stateOwed {
			r.owe(plan.Refresh{Cause: causeRetry})
		}
	}
	if r.needsRefresh() {
		if r.record.State != stateOwed {
			r.owe(plan.Refresh{})
		}
		return next
	}

	// For a moment after a refresh, the group may still be listed as it was before.
	doubtful := r.Lag - r.Now.Sub(time.Unix(r.record.At, 0))
	switch state := r.record.State; {
	case state == stateSuccessful && doubtful > 0 && r.target != r.ledger.Next.Launch:
		r.out.RecheckIn, r.out.Finishing = doubtful, true
		return PhaseStarting
	case state == stateSuccessful && doubtful > 0 && outdated > 0:
		r.out.RecheckIn, r.out.Finishing = doubtful, true
	case state == stateOwed && doubtful > 0:
		r.out.RecheckIn = doubtful // It stays owed, in case a later read shows outdated instances.
	case state == stateInPlace && r.groupDiffers():
		return next
	case state != stateSuccessful:
		begin(r.record, plan.Refresh{})
	}

	// What still differs is an equal version or another party's change, and is set in place.
	r.ledger.Next.Launch, r.sendSource = r.target, true
	r.takeAbort()
	switch {
	case r.out.Finishing:
		return r.say(PhaseRunning, "instance refresh is Successful, but AWS still lists %d outdated instances", outdated)
	case outdated > 0:
		return r.say(PhaseOutdated, "%d of %d instances do not run %s, and no rollout is owed; to replace them, give the annotation %s a new value",
			outdated, outdated+total(r.instances.current), r.describeDeclared(), v1beta1.AnnotationRetryInstanceRefresh)
	}
	r.noteProven()
	return PhaseSettled
}

// needsRefresh says whether instances are to be replaced.
func (r *rollout) needsRefresh() bool {
	if r.record.State == stateOwed && (len(r.instances.outdated) > 0 || !r.instancesTell() || r.record.Overtaken) {
		return true
	}
	// If the spec did not change, someone else changed the group.
	if r.record.State != stateOwed && r.target == r.ledger.Next.Launch || !r.groupDiffers() {
		return false
	}
	allCurrent := len(r.instances.outdated) == 0 && len(r.instances.current) > 0
	return !allCurrent || !r.instancesTell() || r.changesMoreThanVersions()
}

// groupDiffers says whether the group's source launches other instances than the declared one.
func (r *rollout) groupDiffers() bool {
	return r.launch.Changed() && r.differsFromSpec(r.liveSource(), r.declared, r.same)
}

func (r *rollout) changesMoreThanVersions() bool {
	return r.launch.Changed() && r.differsFromSpec(r.liveSource(), r.declared, func(_, _ version) bool { return true })
}

// instancesTell says whether the listed instances show all that the rollout changes.
// AWS does not list a warm pool's instances with the group.
func (r *rollout) instancesTell() bool { return !r.record.Opaque && r.have.WarmPool == nil }

// owe records that the declared source is to be rolled out.
func (r *rollout) owe(owed plan.Refresh) {
	owed.State, owed.Target, owed.Data, owed.Noticed = stateOwed, r.target, r.dataDigest(r.declared), r.noticed()
	owed.Opaque = owed.Opaque || r.changesMoreThanVersions()
	r.word(&owed)
	begin(r.record, owed)
	r.noteUnproven()
}
