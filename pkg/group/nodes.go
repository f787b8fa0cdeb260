package group

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// nodeHookTimeout is how long an absent provider delays an instance, in seconds. It
// leaves a provider that evicted itself the time to start on another node.
const nodeHookTimeout = 600

// declareNodeHooks adds our two hooks to the declared ones, so that all that holds for those holds for ours.
// Ours come last, because the path of a broken reference has its hook's index in the spec.
func (p *planner) declareNodeHooks() {
	if p.want.Nodes == nil {
		return
	}
	own := func(name, transition string) hook {
		return hook{LifecycleHookName: name, LifecycleTransition: transition, DefaultResult: new("CONTINUE"),
			HeartbeatTimeout: new(int32(nodeHookTimeout))}
	}
	ours := []hook{own(v1beta1.JoinHook, transitionLaunching), own(v1beta1.DrainHook, "autoscaling:EC2_INSTANCE_TERMINATING")}
	p.want.LifecycleHooks = union(p.want.LifecycleHooks, ours, hookKey)
}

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
