package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// Requested returns the instances that a value of the annotation replace-instances names.
func Requested(annotation string) []string {
	return strings.FieldsFunc(annotation, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
}

// asked says of the instances that are to go whether or not they are outdated why they are.
func (r *rollout) asked() map[string]nodes.Need {
	all, run := map[string]nodes.Need{}, r.replacement.Run
	if !r.setBack() && (!run.Request || !run.Back) {
		all = r.needs()
	}
	for _, id := range r.named() {
		// A request does not wait for the window that a retirement would.
		if need, due := all[id]; r.replacement.Refused != r.request() && (!due || r.awaitsWindow(need)) {
			all[id] = nodes.Need{Reason: nodes.Requested, Cause: "the annotation " + v1beta1.AnnotationReplaceInstances + " asks for that"}
		}
	}
	return all
}

// needs holds the instances that are due for retirement or repair.
func (r *rollout) needs() map[string]nodes.Need {
	all := map[string]nodes.Need{}
	for _, i := range r.books.active() {
		if need, due := r.Nodes.Needs[i.ID]; due && (!r.awaitsWindow(need) || r.replacement.Run.Going.Has(i.ID)) {
			all[i.ID] = need
		}
	}
	return all
}

// setBack says whether retirements and repairs wait, because the last one failed.
func (r *rollout) setBack() bool {
	return len(r.needs()) > 0 && !r.books.reached(time.Unix(r.replacement.Setback.Until, 0))
}

// noteSetback waits 10 minutes after the first failure, and four times as long after each further one.
func (r *rollout) noteSetback() {
	if s := &r.replacement.Setback; len(r.needs()) > 0 {
		*s = plan.Setback{Count: s.Count + 1, Until: r.Now.Add(20 * r.Lag << (2 * min(s.Count, 4))).Unix(), Source: r.target,
			Failure: r.failure}
	}
}

// request names the value of the annotation, and is never empty.
func (r *rollout) request() string { return cmp.Or(token(r.Replace), "none") }

func (r *rollout) named() (ids []string) {
	names := Requested(r.Replace)
	for _, i := range r.books.active() {
		if slices.Contains(names, i.ID) {
			ids = append(ids, i.ID)
		}
	}
	return ids
}

// serveRequests runs the loop while no rollout does: for requests, retirements and repairs, and for a spare that was left over.
func (r *rollout) serveRequests() {
	run, loan := &r.replacement.Run, r.books.loan
	if len(r.named()) == 0 && loan.Spare == 0 || r.replacement.Refused != r.request() || r.retried {
		r.replacement.Refused, r.replacement.Refusal = "", ""
	}
	if s := r.replacement.Setback; r.retried || s.Source != r.target || r.Now.Sub(time.Unix(s.Until, 0)) > 24*time.Hour {
		r.replacement.Setback = plan.Setback{}
	}
	// A rollout that stopped in place keeps its spare, and the group would launch its source.
	halted, aboutToStart := unfinished(r.record.State) && r.record.Driven != 0, r.out.Orders.Due && r.Nodes.Hold == "" && !r.Nodes.Checked
	var s *Standing
	switch {
	case Driving(*r.record) || r.ReadOnly || !r.Nodes.Tended || r.RecordUnreadable:
		return
	case r.want.Nodes == nil:
		if *run = (plan.Run{}); len(r.named()) > 0 {
			r.out.Warnings = append(r.out.Warnings,
				"the annotation "+v1beta1.AnnotationReplaceInstances+" does nothing without "+plan.Path("nodes"))
		}
		return
	case halted && !run.Request:
		s = held("the rollout that stopped must be retried or undone first")
	case Runs(*r.record):
		s = held("the instance refresh must end first")
	case run.Request && (!aboutToStart || len(r.asked()) > 0):
		s = r.serve()
	case aboutToStart:
	case len(r.asked()) > 0 || loan.Spare > 0 && r.replacement.Refused == "":
		r.startRequest()
		s = r.serve()
	}
	r.wordRequest(s)
}

func (r *rollout) startRequest() {
	run := r.newRun()
	var kept []string
	for _, i := range r.Group.Members {
		kept = append(kept, short(i.ID))
	}
	run.Request, run.Flushed, run.Kept = true, true, plan.WordsOf(kept...)
	r.replacement.Run = run
}

func (r *rollout) serve() *Standing {
	run, anySource := &r.replacement.Run, func(sdk.Instance) bool { return true }
	s := r.step(r.newLoop(anySource))
	if r.failure != "" {
		r.replacement.Refused, r.replacement.Refusal = r.request(), cmp.Or(r.replacement.Refusal, r.failure)
		r.noteSetback()
		if s, r.failure = nil, ""; run.Denied == "" {
			r.turnBack()
			s = r.step(r.newLoop(anySource))
		}
	}
	if s == nil {
		*run, r.loop = plan.Run{}, nil
	}
	return s
}

// wordRequest says where the request stands. A spare that is left over is still the rollout's.
func (r *rollout) wordRequest(s *Standing) {
	ids := plan.WordsOf(slices.AppendSeq(r.named(), maps.Keys(r.needs()))...).Items()
	what := "the replacement of " + cmp.Or(v1beta1.BoundedList(ids, ", ", maxWorded), "a spare instance")
	switch setback := r.replacement.Setback; {
	case r.setBack():
		r.out.Request = held("%s failed, and is tried again at %s: %s", what, stamp(time.Unix(setback.Until, 0)),
			setback.Failure).forPerson()
	case r.replacement.Refusal != "":
		r.out.Request = held("%s failed: %s; to try again, change the annotation %s", what, r.replacement.Refusal,
			v1beta1.AnnotationReplaceInstances).forPerson()
	case s == nil || r.loop == nil && len(ids) == 0 || s.Reason == v1beta1.ReasonWaitingForWindow:
	case len(ids) > 0:
		r.out.Request = &Standing{Message: what + " is under way" + afterColon(s.Message), NeedsPerson: s.NeedsPerson}
	default:
		r.out.Request = &Standing{Message: "a replacement is being finished" + afterColon(s.Message), NeedsPerson: s.NeedsPerson}
		if r.out.Standing.Reason == v1beta1.ReasonUpToDate && !r.replacement.Run.Progressed {
			r.out.Standing.Reason, r.out.Standing.Message = v1beta1.ReasonInProgress, r.out.Request.Message
		}
	}
	if s != nil && s.RecheckIn > 0 {
		r.books.recheckAt(r.Now.Add(s.RecheckIn))
	}
}
