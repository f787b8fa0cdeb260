package rollout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Requested returns the instances that a value of the annotation replace-instances names.
func Requested(annotation string) []string {
	return strings.FieldsFunc(annotation, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
}

// asked lists the group's instances that are to be replaced on request.
func (r *rollout) asked() (ids []string) {
	if r.replacement.Refused == r.request() {
		return nil
	}
	return r.named()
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

// serveRequests runs the loop while no rollout does: for the instances that were asked for, and for a spare that was left over.
func (r *rollout) serveRequests() {
	run, loan := &r.replacement.Run, r.books.loan
	if len(r.named()) == 0 && loan.Spare == 0 || r.replacement.Refused != r.request() || r.retried {
		r.replacement.Refused, r.replacement.Refusal = "", ""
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
	case run.Request:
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
	what := "the replacement of " + cmp.Or(v1beta1.BoundedList(r.named(), ", ", maxWorded), "a spare instance")
	switch {
	case r.replacement.Refusal != "":
		r.out.Request = held("%s failed: %s; to try again, change the annotation %s", what, r.replacement.Refusal,
			v1beta1.AnnotationReplaceInstances).forPerson()
	case s == nil || r.loop == nil && len(r.named()) == 0:
	case len(r.named()) > 0:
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
