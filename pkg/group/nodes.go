package group

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// nodeHookTimeout is how long an absent provider delays an instance, in seconds. It
// leaves a provider that evicted itself the time to start on another node.
const nodeHookTimeout = 600

// declareNodeHooks adds our hook to the declared ones, so that all that holds for those holds for ours.
// Ours comes last, because the path of a broken reference has its hook's index in the spec.
func (p *planner) declareNodeHooks() {
	if p.want.Nodes != nil {
		p.want.LifecycleHooks = union(p.want.LifecycleHooks, []hook{{
			LifecycleHookName: v1beta1.DrainHook, LifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
			DefaultResult:    new("CONTINUE"),
			HeartbeatTimeout: new(int32(nodeHookTimeout)),
		}}, hookKey)
	}
}

// TerminateActions are the IAM actions that end a drained instance.
var TerminateActions = actions("TerminateInstanceInAutoScalingGroup")

// repayLoan puts back what a replacement has borrowed from a group that outlives its resource, or its deletion for now.
func (p *planner) repayLoan() { p.add(rollout.Repay(p.Name, p.want, p.have, p.Record.Refresh)...) }

// cancelUngatedRefresh stops our refresh in a group whose resource is deleted. Rollouts are
// not followed then, so nothing else would stop it at a node that does not join.
func (p *planner) cancelUngatedRefresh() (runs bool) {
	if runs = rollout.Runs(p.Record.Refresh); runs && p.read(rollout.SourceRefreshes) {
		var steps []step
		steps, runs = rollout.Cancel(p.Name, p.Record.Refresh, p.Refreshes)
		p.add(steps...)
	}
	return runs
}
