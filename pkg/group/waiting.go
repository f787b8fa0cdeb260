package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// pathsShown is how many changes a reason for waiting names.
const pathsShown = 3

func (p *planner) hold(changes ...plan.Change) { p.Held = append(p.Held, changes...) }

// wait holds changes back, and says why. The reason completes "... must wait".
func (p *planner) wait(reason string, changes ...plan.Change) {
	if len(changes) > 0 {
		p.hold(changes...)
		p.sayWaiting(v1beta1.BoundedList(plan.Paths(changes), ", ", pathsShown), reason)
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
	return slices.ContainsFunc(p.Refreshes, func(r types.InstanceRefresh) bool { return rollout.Active(r.Status) })
}

// awaitHooks holds back whatever ends instances until a read shows every declared
// termination hook. An accepted put is not enough: AWS may not act on the hook yet.
func (p *planner) awaitHooks() {
	if len(p.unseenHooks) > 0 && !p.empty() {
		p.Steps = p.without(p.Steps, harmful, p.untilHooksAreSeen()+", because it ends instances")
	}
}

func (p *planner) untilHooksAreSeen() string {
	return "until AWS shows the termination hook " + v1beta1.BoundedList(p.unseenHooks, ", ", pathsShown) + " as declared"
}

func harmful(s step) bool { return s.Harm != plan.Harmless }

// empty says whether the group has no instance, and is about to launch none.
func (p *planner) empty() bool {
	return plan.OrZero(p.have.Instances).Total == 0 && p.have.WarmPoolSize == 0 && plan.OrZero(p.have.DesiredCapacity) == 0
}

func (p *planner) refuse(action, message string, changes ...plan.Change) {
	p.add(plan.Refusal[Writer](action, message, changes...))
}
