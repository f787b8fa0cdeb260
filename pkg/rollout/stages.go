package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A stage returns where the rollout stands, or nil to leave that to the later stages.
type stage func(*rollout) *Standing

// stages run in this order. Whatever holds a rollout back before it starts is a gate.
var stages = []stage{
	(*rollout).checkRecord,
	(*rollout).adopt,
	(*rollout).drive,
	(*rollout).follow,
	(*rollout).steer,
	(*rollout).compare,
	(*rollout).retarget,
	(*rollout).stayStopped,
	(*rollout).settle,
	(*rollout).withdraw,
	(*rollout).passGates,
	(*rollout).start,
}

// first returns the first answer of some stages or gates.
func (r *rollout) first(all []stage) *Standing {
	for _, ask := range all {
		if s := ask(r); s != nil {
			return s
		}
	}
	return nil
}

func (r *rollout) wanted() bool {
	return r.want.InstanceRefresh != nil && (r.Launch.Declared || r.Launch.Unresolved)
}

// letGo forgets the rollouts of a group that no longer asks for them.
func (r *rollout) letGo() {
	if r.takeRestart() && !r.ReadOnly {
		r.notice("the annotation %s does nothing without %s", v1beta1.AnnotationRestart, plan.Path("instanceRefresh"))
	}
	old := *r.record
	r.out.Launch, *r.record = "", plan.Refresh{Suspended: old.Suspended, Abort: old.Abort, Restart: old.Restart}
	if old.Replacement.Previous = ""; !old.Replacement.Run.Request {
		old.Replacement.Run = plan.Run{}
	}
	if r.record.Replacement = old.Replacement; r.before.Refresh.Replacement != (plan.Replacement{}) {
		r.record.Serial = old.Serial
	}
}

// holdStopped keeps a source that failed or was aborted from a group that no longer has
// instanceRefresh. Otherwise its new instances would launch from that source.
func (r *rollout) holdStopped() bool {
	// A group that is only observed takes nothing.
	if !stopped(r.record.State) || r.ReadOnly || !r.Launch.Changed() && !r.Launch.Unresolved {
		return false
	}
	if r.awaitVersions() == nil && (!r.keepsTarget() || r.takeRetry()) {
		return false
	}
	r.out.Standing = *r.standsStopped()
	return true
}

func (r *rollout) notice(format string, args ...any) {
	r.out.Notices = append(r.out.Notices, fmt.Sprintf(format, args...))
}

func (r *rollout) checkRecord() *Standing {
	if r.RecordUnreadable {
		return stands(v1beta1.ReasonRecordUnreadable, "the launch source is left as it is until the applied record can be read")
	}
	return nil
}

// adopt starts no refresh for an adoption, nor for trading an alias for the version number that refreshes need.
func (r *rollout) adopt() *Standing {
	unrecorded := r.out.Launch == "" && r.record.State == ""
	handedOn := r.Inherited && !unrecorded
	if !r.Launch.Unresolved && r.Launch.Changed() && (r.Adopting && !handedOn || unrecorded && onlyPinsAliases(r.Launch.Changes)) {
		r.out.Launch = r.target
		begin(r.record, plan.Refresh{Target: r.target, State: stateInPlace, Noticed: r.noticed()})
	}
	return nil
}

func onlyPinsAliases(changes []plan.Change) bool {
	return !slices.ContainsFunc(changes, func(c plan.Change) bool {
		return !strings.HasSuffix(c.Path, ".version") || !strings.HasPrefix(c.Observed, "$") && c.Observed != plan.Unset
	})
}

// compare finds out which instances are outdated.
func (r *rollout) compare() *Standing {
	standing := r.awaitVersions()
	if standing == nil {
		r.instances = r.sortInstances(r.Declared, r.same)
	} else if stopped(r.record.State) && (r.record.Target == r.target || r.Launch.Unresolved) {
		return r.standsStopped()
	}
	return standing
}

// retarget ends the recorded rollout if the spec has moved on.
func (r *rollout) retarget() *Standing {
	old := *r.record
	switch {
	case old.State == stateSuccessful && old.SpecMovedOn && r.keepsTarget():
		r.out.Launch, r.record.SpecMovedOn, r.record.BeyondVersions = r.target, false, false
	case old.State == stateSuccessful && old.SpecMovedOn:
		r.schedule(plan.Refresh{SpecMovedOn: true, BeyondVersions: old.BeyondVersions})
	case old.State == "" || old.State == stateSuccessful || r.keepsTarget():
	case old.Mixed || unfinished(old.State):
		// Instances may be on two sources, even if the group itself has the declared one.
		every, back := old.Every && old.State == stateDue, r.target == r.out.Launch || !r.groupDiffers()
		r.schedule(plan.Refresh{
			Mixed: true, Undo: back && !every && r.want.Nodes == nil, BeyondVersions: old.BeyondVersions, Every: every, At: old.At,
		})
	default:
		begin(r.record, plan.Refresh{})
	}
	return nil
}

// stayStopped keeps a target that failed or was aborted from being tried again unasked.
func (r *rollout) stayStopped() *Standing {
	old := *r.record
	switch {
	case !stopped(old.State):
	case r.finishedByHand():
		begin(r.record, plan.Refresh{})
	case r.takeRetry() || old.Every && r.takeRestart():
		r.takeAbort()
		r.schedule(plan.Refresh{
			Mixed: old.Mixed || unfinished(old.State), BeyondVersions: old.BeyondVersions, Every: old.Every,
			Undo: old.Undo, Cause: causeRetry,
		})
	default:
		if r.takeRestart() {
			r.notice(
				"nothing is restarted, because the rollout of the declared source has stopped; to try that again, give the annotation %s "+
					"a new value", v1beta1.AnnotationRetryInstanceRefresh)
		}
		r.noteUnproven() // An earlier release did not.
		return r.standsStopped()
	}
	return nil
}

// finishedByHand says whether someone has brought a stopped rollout to its end.
func (r *rollout) finishedByHand() bool {
	if r.record.Driven != 0 || r.groupDiffers() || len(r.instances.outdated) > 0 || !r.instancesTell() {
		return false
	}
	// A group that took the source first also looks like this when its last new instance
	// has failed, or when its refresh was stopped during the bake time.
	return !r.record.Direct || r.read(SourceRefreshes) && len(r.Refreshes) > 0 && string(r.Refreshes[0].Status) == stateSuccessful
}

// withdraw ends a rollout that is aborted before it has started.
func (r *rollout) withdraw() *Standing {
	if r.noteStoppedWave(); r.takeAbort() && r.record.State == stateDue {
		r.record.State = stateWithdrawn
		return r.standsStopped()
	}
	return nil
}

func (r *rollout) standsStopped() *Standing {
	r.takeAbort()
	if r.record.State == stateWithdrawn {
		return stands(v1beta1.ReasonAborted, "the rollout from %s to %s (cause: %s) was aborted before it started", r.record.From,
			r.record.To, r.record.Cause)
	}
	if r.result(r.record.State) == v1beta1.RolloutFailed {
		return stands(v1beta1.ReasonFailed, "")
	}
	return stands(v1beta1.ReasonAborted, "")
}

// settle ends the stages for a group that needs no refresh, and otherwise records that one is due.
func (r *rollout) settle() *Standing {
	outdated := total(r.instances.outdated)
	if r.takeRetry() {
		r.record.Insisted = r.record.Insisted || r.record.Target == r.target && r.Wave.Blocker == "" && r.unprovenBelow() != ""
		if outdated > 0 && r.record.State != stateDue {
			r.schedule(plan.Refresh{Cause: causeRetry})
		} else if !r.needsRefresh() && r.replacement.Refused == "" && !r.replacement.Run.Request {
			r.notice(
				"there is nothing to retry, because every instance runs %s; to replace them all anyway, give the annotation %s a new value",
				r.describeDeclared(), v1beta1.AnnotationRestart)
		}
	}
	if r.takeRestart() {
		if r.record.State != stateDue {
			r.schedule(plan.Refresh{Cause: causeRestart})
		}
		r.record.Every, r.record.Undo = true, false
	}
	if r.needsRefresh() {
		if r.record.State != stateDue {
			r.schedule(plan.Refresh{})
		}
		return nil
	}

	// For a moment after a refresh, the group may still be listed as it was before.
	doubtful := r.Lag - r.Now.Sub(time.Unix(r.record.At, 0))
	switch state := r.record.State; {
	case state == stateSuccessful && doubtful > 0 && r.target != r.out.Launch:
		r.recheck, r.out.Finishing = doubtful, true
		return stands(v1beta1.ReasonStarting, "")
	case state == stateSuccessful && doubtful > 0 && outdated > 0:
		r.recheck, r.out.Finishing = doubtful, true
	case state == stateDue && doubtful > 0:
		r.recheck = doubtful // It stays due, in case a later read shows outdated instances.
	case state == stateInPlace && r.groupDiffers():
		return nil
	case state != stateSuccessful:
		begin(r.record, plan.Refresh{})
	}

	// What still differs is an equal version or another party's change, and is set in place.
	r.out.Launch, r.out.SendSource = r.target, true
	if r.record.State != stateDue {
		if r.replacement.Previous = ""; !r.replacement.Run.Request {
			r.replacement.Run = plan.Run{}
		}
	}
	r.takeAbort()
	switch {
	case r.out.Finishing:
		return stands(v1beta1.ReasonInProgress, "instance refresh is Successful, but AWS still lists %d outdated instances", outdated)
	case outdated > 0:
		return stands(v1beta1.ReasonOutdatedInstances,
			"%d of %d instances do not run %s, and no rollout is due; to replace them, give the annotation %s a new value",
			outdated, outdated+total(r.instances.current), r.describeDeclared(), v1beta1.AnnotationRetryInstanceRefresh)
	}
	r.noteProven()
	return stands(v1beta1.ReasonUpToDate, "")
}

// needsRefresh says whether instances are to be replaced.
func (r *rollout) needsRefresh() bool {
	if r.record.State == stateDue && (len(r.instances.outdated) > 0 || !r.instancesTell() || r.record.SpecMovedOn) {
		return true
	}
	// If the spec did not change, someone else changed the group.
	if r.record.State != stateDue && r.target == r.out.Launch || !r.groupDiffers() {
		return false
	}
	allCurrent := len(r.instances.outdated) == 0 && len(r.instances.current) > 0
	return !allCurrent || !r.instancesTell() || r.changesMoreThanVersions()
}

// groupDiffers says whether the group's source launches other instances than the declared one.
func (r *rollout) groupDiffers() bool {
	return r.Launch.Changed() && r.differsFromSpec(LiveSource(r.Group), r.same)
}

func (r *rollout) changesMoreThanVersions() bool {
	return r.Launch.Changed() && r.differsFromSpec(LiveSource(r.Group), func(_, _ version) bool { return true })
}

// instancesTell says whether the listed instances show all that the rollout changes.
// AWS does not list a warm pool's instances with the group.
func (r *rollout) instancesTell() bool {
	return !r.record.BeyondVersions && !r.record.Every && r.Group.WarmPool == nil
}

// schedule records that the declared source is to be rolled out.
func (r *rollout) schedule(due plan.Refresh) {
	due.State, due.Target, due.Data, due.Noticed = stateDue, r.target, r.dataDigest(r.Declared), r.noticed()
	due.BeyondVersions = due.BeyondVersions || r.changesMoreThanVersions()
	r.word(&due)
	begin(r.record, due)
	r.noteUnproven()
}
