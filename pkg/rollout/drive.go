package rollout

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// For a group with nodes the provider drives the rollout itself, with the replacement loop. Such a
// rollout is recorded and shown as an instance refresh is, with the same statuses.

// drivenPrefix begins the ID of such a rollout.
const drivenPrefix = "nodes-"

// Driving says whether a record has a rollout under way that the provider drives.
func Driving(r plan.Refresh) bool { return r.State == stateStarted && r.Driven != 0 }

func (r *rollout) preferences() v1beta1.RefreshPreferences {
	return plan.OrZero(plan.OrZero(r.want.InstanceRefresh).Preferences)
}

// startDriving notes which instances are old, and what to go back to.
func (r *rollout) startDriving() *Standing {
	last, due := r.replacement.Run, *r.record
	run := r.newRun()
	run.Undo, run.OneWay = r.undoes(), r.Launch.ChangesUnits
	run.Trial = r.Wave.Followed && len(r.Group.Members) == 0 && r.books.size() == 0 && !run.Undo
	run.Proven, run.Inherited = run.Undo, r.books.loan.Spare

	// Instances do not show all that a source holds, such as the share of Spot.
	skip := r.preferences().SkipMatching
	every := due.Every || skip != nil && !*skip || skip == nil && due.BeyondVersions
	var old, kept []string
	for _, i := range r.Group.Members {
		id := short(i.ID)
		if run.Undo {
			every = due.BeyondVersions && last.ID != "" && !last.Old.Has(id) && !last.Kept.Has(id)
		}
		switch {
		case !i.State.Leaving() && (every || !r.runs(i, r.Declared)):
			old = append(old, id)
		case i.State.Leaving() || run.Undo:
			kept = append(kept, id)
		}
	}
	if run.Old, run.Kept = plan.WordsOf(old...), plan.WordsOf(kept...); run.Undo {
		run.Inherited = 0
	}
	r.replacement.Run = run
	if run.Undo || run.OneWay {
		r.replacement.Previous = ""
	} else if r.replacement.Previous == "" {
		r.replacement.Previous = r.findPrevious()
	}
	due.State, due.Driven, due.At, due.Noticed, due.ID = stateStarted, r.Now.Unix(), r.Now.Unix()+1, 0, run.ID
	due.Request, due.Direct, due.Mixed = "", false, false
	begin(r.record, due)
	return r.drive()
}

// newRun keeps the drains of a request that is under way.
func (r *rollout) newRun() plan.Run {
	last := r.replacement.Run
	return plan.Run{
		ID:    drivenPrefix + plan.Digest(fmt.Sprint(r.Name, r.Now.UnixNano(), last.ID)),
		Zones: zonesOf(r.books.active()), Going: last.Going, Floor: last.Floor,
	}
}

// drive is the stage of a rollout that the provider drives.
func (r *rollout) drive() *Standing {
	if !Driving(*r.record) {
		return nil
	}
	run := &r.replacement.Run
	switch {
	case r.ReadOnly:
		return stands(v1beta1.ReasonPaused, "the rollout stands still, because spec.managementPolicies does not allow Update")
	case r.want.Nodes == nil:
		return r.supersede()
	}
	if r.takeAbort() {
		r.record.Aborted = true
	}
	if r.takeRetry() {
		run.ZonesTried = false
	}
	if r.record.Aborted && !run.Back {
		if run.OneWay || run.Undo {
			return r.stop(types.InstanceRefreshStatusCancelled)
		}
		r.turnBack()
	}
	// A rollback is on its way to what an edit has put back, so only another source ends it.
	if r.superseded() && (!run.Back || r.replacement.Previous == "" || r.differsFromSpec(r.previous(), r.same)) {
		return r.supersede()
	}

	s := r.driveOn()
	if failure := r.failure; failure != "" && !run.Back {
		r.record.Failure = failure
		if rollBack := r.preferences().AutoRollback; run.Denied != "" || run.Undo || run.OneWay || rollBack != nil && !*rollBack {
			return r.stop(types.InstanceRefreshStatusFailed)
		}
		r.turnBack()
		s = r.driveOn()
	}
	switch {
	case run.Denied != "":
		r.record.Failure = strings.TrimPrefix(r.record.Failure+"; "+r.failure, "; ")
		return r.stop(types.InstanceRefreshStatusRollbackFailed)
	case s != nil:
		return r.wordStep(s)
	case run.Back:
		return r.stop(types.InstanceRefreshStatusRollbackSuccessful)
	}
	return r.stop(types.InstanceRefreshStatusSuccessful)
}

// driveOn takes the loop's next step, forward or back.
func (r *rollout) driveOn() *Standing {
	if r.replacement.Run.Back {
		previous := r.previous()
		r.versionsRead()
		l := r.newLoop(func(i sdk.Instance) bool { return r.replacement.Previous == "" || r.runs(i, previous) })
		r.out.SendSource, l.unlaunchable = false, r.restorePrevious()
		return r.step(l)
	}
	if s := r.awaitVersions(); s != nil {
		r.newLoop(func(sdk.Instance) bool { return true })
		return s
	}
	l := r.newLoop(func(i sdk.Instance) bool { return r.runs(i, r.Declared) })
	// The status must first have its copy of what to go back to.
	if r.out.SendSource = r.copied.ID == r.record.ID || !r.Nodes.Tended; !r.out.SendSource {
		l.recheckAt(r.Now)
	}
	if r.groupDiffers() {
		l.unlaunchable = busy("giving the group %s", r.describeDeclared())
	}
	return r.step(l)
}

// wordStep makes a step of the loop the rollout's standing.
func (r *rollout) wordStep(s *Standing) *Standing {
	s = new(*s)
	r.doing = s.Message
	switch {
	case s.Reason == v1beta1.ReasonInProgress:
		s.Message = ""
	case r.replacement.Run.Back:
		s.Message = "the rollback waits: " + s.Message
	default:
		s.Message = fmt.Sprintf("the rollout of %s waits: %s", r.describeDeclared(), s.Message)
	}
	return s
}

// supersede ends the rollout so that another can take its place.
func (r *rollout) supersede() *Standing {
	r.record.Target = ""
	return r.stop(types.InstanceRefreshStatusCancelled)
}

// stop ends the rollout, which gives every node back. The status shows the end before the record moves on.
func (r *rollout) stop(status types.InstanceRefreshStatus) *Standing {
	r.record.State, r.record.At, r.replacement.Run.Going, r.loop = string(status), r.Now.Unix()+1, "", nil
	r.ended, r.out.SendSource = r.result(r.record.State), false
	if !unfinished(r.record.State) {
		r.replacement.Run, r.replacement.Previous = plan.Run{}, ""
	}
	switch {
	case r.record.State == stateSuccessful:
		r.out.Launch, r.record.BeyondVersions, r.record.Every, r.record.At = r.record.Target, false, false, 0
	case r.record.Target == r.target:
		r.noteUnproven()
		return r.standsStopped()
	}
	return again()
}

// showDriven words the rollout as AWS would a refresh.
func (r *rollout) showDriven(shown v1beta1.ObservedInstanceRefresh) *v1beta1.ObservedInstanceRefresh {
	record, run := r.record, r.replacement.Run
	if shown.InstanceRefreshID != record.ID {
		shown = v1beta1.ObservedInstanceRefresh{InstanceRefreshID: record.ID, From: record.From, To: record.To, Cause: record.Cause}
	}
	shown.StartTime, shown.Status = new(metav1.Unix(record.Driven, 0)), string(types.InstanceRefreshStatusInProgress)
	if l := r.loop; l != nil && !run.Request {
		shown.InstancesToUpdate, shown.PercentageComplete = l.remaining(), 100*(run.Total-l.remaining())/max(run.Total, 1)
	}
	switch {
	case record.State != stateStarted:
		shown.Status, shown.StatusReason, shown.Result = record.State, record.Failure, cmp.Or(shown.Result, r.result(record.State))
		if shown.EndTime = cmp.Or(shown.EndTime, new(metav1.Unix(r.Now.Unix(), 0))); record.State == stateSuccessful {
			shown.PercentageComplete = 100
		}
		return &shown
	case run.Back:
		shown.Status = string(types.InstanceRefreshStatusRollbackInProgress)
	case r.loop != nil && r.loop.baking:
		shown.Status = string(types.InstanceRefreshStatusBaking)
	}
	if r.doing != "" {
		shown.StatusReason = strings.TrimPrefix(record.Failure+"; "+r.doing, "; ")
	}
	return &shown
}
