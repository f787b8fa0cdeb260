package group

import (
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// nodeTagPrefixes start the tags by which cluster-autoscaler, Kubernetes, EKS, eksctl and kOps know a group of nodes.
var nodeTagPrefixes = []string{
	discoveryPrefix, "kubernetes.io/cluster/", "KubernetesCluster", "eks:cluster-name", "aws:eks:cluster-name",
	"alpha.eksctl.io/cluster-name",
}

func marksNodes(tagKey string) bool {
	return slices.ContainsFunc(nodeTagPrefixes, func(prefix string) bool { return strings.HasPrefix(tagKey, prefix) })
}

// runsNodes says whether the spec or the live group says that its instances are Kubernetes nodes.
func (p *planner) runsNodes() bool {
	return p.want.ClusterAutoscaler != nil ||
		slices.ContainsFunc(p.want.Tags, func(t v1beta1.Tag) bool { return marksNodes(t.Key) }) ||
		slices.ContainsFunc(p.have.Tags, func(t v1beta1.ObservedTag) bool { return marksNodes(t.Key) })
}

// undrained says whether ending an instance would end a Kubernetes node that nothing drains,
// without the user's consent. It may ask for the hooks, so call it only when that matters.
func (p *planner) undrained() bool {
	if p.want.AllowUndrained || p.want.Nodes != nil || p.empty() || !p.runsNodes() {
		return false
	}
	if slices.ContainsFunc(p.want.LifecycleHooks, func(h hook) bool { return terminates(h) && !isNodeHook(hookKey(h)) }) {
		return false // awaitHooks waits until AWS shows it.
	}
	// Another party's hook counts, and one that this resource is about to remove does not.
	return !p.read(SourceHooks) || !slices.ContainsFunc(sdk.To[[]hook](p.Hooks), func(h hook) bool {
		removed := p.ledger.Applied.Has(plan.Key{List: SourceHooks, Name: hookKey(h)}) && findHook(p.init.LifecycleHooks, hookKey(h)) == nil
		return terminates(h) && !removed && !isNodeHook(hookKey(h))
	})
}

// holdUndrained holds back whatever would end undrained nodes.
func (p *planner) holdUndrained() {
	// Deleting the last termination hook would leave the rest of a running refresh undrained.
	endsNodes := func(s step) bool { return harmful(s) || s.Action == actionDeleteHook && p.endsInstances() }
	if slices.ContainsFunc(p.Steps, endsNodes) && p.undrained() {
		// A policy or a schedule may be deleted to make room for the one that is held.
		lists := mapped(slices.DeleteFunc(slices.Clone(p.Steps), func(s step) bool { return s.Harm != plan.MayEndInstances }),
			func(s step) string { return s.Source })
		p.Undrained = true
		p.Steps = p.without(p.Steps, func(s step) bool { return endsNodes(s) || s.Source != "" && slices.Contains(lists, s.Source) },
			rollout.UntilDrained)
	}
	if p.Undrained {
		// Without its tags the group would no longer show that it runs nodes, and the hold would lift.
		p.Hold(func(c plan.Change) bool {
			key, isTag := strings.CutPrefix(c.Path, plan.Path("tags["))
			return isTag && c.Desired == plan.Unset && marksNodes(key)
		})
	}
}
