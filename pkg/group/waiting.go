package group

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// pathsShown is how many changes a reason for waiting names.
const pathsShown = 3

func (p *planner) hold(changes ...plan.Change) { p.Held = append(p.Held, changes...) }

// wait holds changes back, and says why. The reason completes "... must wait".
func (p *planner) wait(reason string, changes ...plan.Change) {
	if len(changes) > 0 {
		p.hold(changes...)
		p.sayWaiting(v1beta1.BoundedList(mapped(changes, func(c plan.Change) string { return c.Path }), ", ", pathsShown), reason)
	}
}

// waitStep holds back a step that is not in the plan.
func (p *planner) waitStep(reason string, s step) {
	p.createWaits = p.createWaits || s.FinishesCreate
	if len(s.Changes) == 0 {
		p.sayWaiting("the call to "+s.Action, reason)
	}
	p.wait(reason, s.Changes...)
}

func (p *planner) sayWaiting(what, reason string) {
	p.Waiting = append(p.Waiting, what+" must wait "+reason)
}

// without returns the steps that need not wait. A step that must is replaced by those of its parts that need not.
func (p *planner) without(steps []step, mustWait func(step) bool, reason string) (kept []step) {
	for _, s := range steps {
		switch {
		case !mustWait(s):
			kept = append(kept, s)
		case len(s.Parts) > 1: // A single one is a fallback, not a share.
			kept = append(kept, p.without(s.Parts, mustWait, reason)...)
		default:
			p.waitStep(reason, s)
		}
	}
	return kept
}

const untilRefreshEnds = "until the instance refresh has ended"

// refreshRuns knows only of refreshes that were read for another purpose. It asks for no read.
func (p *planner) refreshRuns() bool {
	return slices.ContainsFunc(p.Refreshes, func(r types.InstanceRefresh) bool { return active(r.Status) })
}

func startsRefresh(s step) bool { return s.Operation == "StartInstanceRefresh" }

// refuse adds a step that sends nothing, and fails with the message.
func (p *planner) refuse(action, message string, changes ...plan.Change) {
	p.add(step{Action: action, Changes: changes, Call: func(context.Context, Writer) error { return errors.New(message) }})
}
