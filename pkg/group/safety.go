package group

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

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
