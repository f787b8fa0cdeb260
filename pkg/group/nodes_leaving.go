package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// Our hooks are taken off a group when nodes is removed, and when its resource is orphaned.

// untilNodesLeft completes "... must wait".
const untilNodesLeft = "until the running drains have ended, and the hooks of spec.forProvider.nodes are removed"

var nodeHooks = []string{v1beta1.JoinHook, v1beta1.DrainHook}

func isNodeHook(name string) bool { return slices.Contains(nodeHooks, name) }

// HasNodeHooks says whether a record lists a hook that nodes has put on the group.
func HasNodeHooks(r plan.Record, spec *v1beta1.AutoScalingGroupParameters) bool {
	return slices.ContainsFunc(r.Keys[SourceHooks],
		func(name string) bool { return isNodeHook(name) && findHook(spec.LifecycleHooks, name) == nil })
}

// claimNodeHooks lists our hooks in a record that may have lost them. They are known by name.
// The plan then removes those that AWS shows, and forgets the others.
func claimNodeHooks(in *Input) {
	claim := func(name string) {
		in.Record = in.Record.Clone()
		in.Record.Add(plan.Key{List: SourceHooks, Name: name})
	}
	for _, name := range nodeHooks {
		switch shown := showsHook(in.Hooks, name); {
		case in.Spec.ForProvider.Nodes != nil:
			if shown && name == v1beta1.JoinHook {
				claim(name)
			}
		case in.Nodes.HooksUnrecorded && (shown || !in.Have[SourceHooks]):
			claim(name)
		}
	}
}

func showsHook(hooks []types.LifecycleHook, name string) bool {
	return slices.ContainsFunc(hooks, func(h types.LifecycleHook) bool { return plan.OrZero(h.LifecycleHookName) == name })
}

// hadNodeHooks says whether nodes is removed, and AWS may still have one of its hooks.
func (p *planner) hadNodeHooks() bool {
	return p.want.Nodes == nil && HasNodeHooks(p.Record, p.want) &&
		(!p.Have[SourceHooks] || showsHook(p.Hooks, v1beta1.JoinHook) || showsHook(p.Hooks, v1beta1.DrainHook))
}

// drains says whether the provider drains the nodes that a step of the given harm ends. Once
// nodes is removed, the hook stays only for the instances that the group has too many.
func (p *planner) drains(level plan.Harm) bool {
	return p.want.Nodes != nil ||
		level == plan.TerminatesInstances && p.hadNodeHooks() && showsHook(p.Hooks, v1beta1.DrainHook) && p.Nodes.KnowsCluster
}

// releaseNodeHooks keeps each hook that is no longer wanted for as long as instances depend on it.
func (p *planner) releaseNodeHooks() {
	if !p.hadNodeHooks() {
		if p.want.Nodes != nil {
			p.keepNodeHooks(false)
		}
		return
	}
	// AWS spreads these replacements over time, so the hook could not stay for them all.
	p.Steps = p.without(p.Steps, func(s step) bool {
		return s.Harm == plan.ReplacesInstances && s.Source == "" && s.Action == actionUpdate
	}, untilNodesLeft)
	shrinks := slices.ContainsFunc(p.Steps, func(s step) bool { return s.Harm == plan.TerminatesInstances && s.Action != actionDeleteHook })
	p.keepNodeHooks(shrinks || p.endsInstances())
}

func (p *planner) keepNodeHooks(endsInstances bool) {
	deletes := func(name string) func(step) bool {
		return func(s step) bool {
			return s.Action == actionDeleteHook && s.Changes[0].Path == plan.Path(SourceHooks+"["+name+"]")
		}
	}
	if endsInstances || p.Nodes.Draining {
		p.Steps = p.without(p.Steps, deletes(v1beta1.DrainHook), "until the instances that are ending have been drained")
	}
	if p.launchesUnderWay() || p.want.Nodes != nil && rollout.Runs(p.ledger.Next.Refresh) {
		// AWS abandons the launches that wait in a hook when the hook is deleted.
		p.Steps = p.without(p.Steps, deletes(v1beta1.JoinHook), "until no instance is launching")
	}
}

func (p *planner) launchesUnderWay() bool {
	return p.have.WarmPool != nil && p.Nodes.WarmPoolBusy || slices.ContainsFunc(p.have.Members, func(i sdk.Instance) bool {
		return i.State.Joining() || i.State.Stage == sdk.ReplacingRootVolume
	})
}

// endsInstances says whether AWS is ending instances, or is about to.
func (p *planner) endsInstances() bool {
	return p.scalesIn() || rollout.Runs(p.ledger.Next.Refresh) && !slices.Contains(p.have.SuspendedProcesses, rollout.Process)
}

// scalesIn says whether an instance is on its way to a termination hook, or the group has one too many.
func (p *planner) scalesIn() bool {
	surplus := -plan.OrZero(p.have.DesiredCapacity)
	for _, i := range p.have.Members {
		if i.State.Serving() {
			surplus += i.Weight
		}
	}
	mayEnd := func(i sdk.Instance) bool {
		return i.State.Serving() && !i.Protected && i.Weight <= surplus
	}
	return p.hasInstanceIn(types.LifecycleStateTerminating) || p.hasInstanceIn(types.LifecycleStateTerminatingWait) ||
		!slices.Contains(p.have.SuspendedProcesses, "Terminate") && slices.ContainsFunc(p.have.Members, mayEnd)
}

// Orphan plans what is taken off a group that stays in AWS while its resource goes. With
// no step and no blocker, nothing of ours is left.
func Orphan(in Input) Result {
	in.Spec.ForProvider.Nodes = nil
	p := newPlanner(in)
	p.Result.Record = in.Record
	if p.have.Status != "" || !p.read(SourceHooks) {
		return p.Result
	}
	p.repayLoan()
	refreshing := !slices.Contains(p.have.SuspendedProcesses, rollout.Process) && p.cancelUngatedRefresh()
	for _, name := range nodeHooks {
		key := plan.Key{List: SourceHooks, Name: name}
		switch have := findHook(sdk.To[[]hook](p.Hooks), name); {
		case findHook(p.want.LifecycleHooks, name) != nil:
		case have != nil:
			e := plan.Edit[hook]{Entry: *have}
			e.Note(SourceHooks+"["+name+"]", plan.Unset, plan.Show(have))
			e.ReleaseAfter(p.ledger, key)
			p.add(each(SourceHooks, []plan.Edit[hook]{e}, p.deleteHook)...)
		case p.Record.Has(key) && !p.Settled:
			p.await("AWS may not list the hook " + name + " yet")
		}
	}
	p.keepNodeHooks(refreshing || p.scalesIn())
	for _, waiting := range p.Waiting {
		p.await(waiting)
	}
	return p.Result
}
