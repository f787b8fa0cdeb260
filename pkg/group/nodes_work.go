package group

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// planWithNodes is planGroup for a provider that also looks after the group's Kubernetes nodes.
func (p *planning) planWithNodes(ctx context.Context, link nodes.Link) (callPlan, error) {
	report := link.Report()
	p.nodes.input = p.nodeInput(report)
	p.nodes.marksLeft = p.Resource.Status.Nodes != nil && (report == nil || report.Generation != p.Resource.Generation || !report.Released)
	result, err := p.planGroup(ctx)
	p.tendNodes(link, report, err)
	return result, err
}

// nodeState is what one planning of a group knows for its nodes.
type nodeState struct {
	input rollout.NodeInput
	// marksLeft is true until the controller has let go of the nodes.
	marksLeft bool
	// planned and result are set once an update is planned.
	planned *Input
	result  Result
}

// nodeInput believes a report on an earlier spec only where it keeps a hook.
func (p *planning) nodeInput(report *nodes.Report) rollout.NodeInput {
	r := plan.OrZero(report)
	in := rollout.NodeInput{Tended: true, WarmPoolBusy: true, Draining: r.Status.Draining > 0}
	if report == nil {
		in.Draining = plan.OrZero(p.Resource.Status.Nodes).Draining > 0
	} else if r.Generation == p.Resource.Generation {
		in.Findings, in.WarmPoolBusy = r.Findings, !r.WarmPoolAtRest
	}
	return in
}

// storedNodes returns what the status says of the nodes, or what a predecessor's said.
func (p *planning) storedNodes() *v1beta1.NodesStatus {
	if g, ok := p.Predecessor.(*v1beta1.AutoScalingGroup); ok && p.Resource.Status.Nodes == nil {
		return g.Status.Nodes
	}
	return p.Resource.Status.Nodes
}

// hooksUnrecorded says whether the group may have hooks of ours that the record does not list:
// it has had nodes, or this resource did not create it and sees it for the first time.
func (p *planning) hooksUnrecorded() bool {
	firstSight := p.Adopting || p.ShownID != plan.Digest(p.Status.AtProvider.ARN) && !p.Memory.SentCreate()
	// A preview of an import would pay a call for each group, so it asks only where there is an owner tag.
	firstSight = firstSight && (p.nodes.input.Tended ||
		slices.ContainsFunc(p.Status.AtProvider.Tags, func(t v1beta1.ObservedTag) bool { return t.Key == plan.OwnerTag }))
	return p.Exists && p.MayUpdate && (p.storedNodes() != nil || firstSight)
}

// LeavesHooks says whether orphaning a resource would leave hooks or marks behind, unless the engine runs first.
func LeavesHooks(g *v1beta1.AutoScalingGroup) bool {
	record, _ := plan.ParseRecord(g.Annotations[plan.RecordAnnotation]) // The status tells too.
	return v1beta1.MayUpdate(g) && (g.Status.Nodes != nil || HasNodeHooks(record, &g.Spec.ForProvider))
}

// planOrphan takes our hooks and marks off a group that stays in AWS.
func (p *planning) planOrphan(ctx context.Context) (callPlan, error) {
	in := p.input()
	result, err := p.planWithReads(ctx, &in, Orphan)
	if len(result.Steps)+len(result.Blockers) == 0 && p.nodes.marksLeft {
		result.Blockers = []error{plan.Passing(errors.New("waiting for the provider's marks to come off the nodes"))}
	}
	if !p.Settled {
		p.RequeueBy(p.Memory.SettledAt())
	}
	return result.Plan, err
}

// tendNodes assigns the group's nodes, and shows the report on them. err is the plan's.
func (p *planning) tendNodes(link nodes.Link, report *nodes.Report, err error) {
	spec, stored := &p.Resource.Spec.ForProvider, p.storedNodes()
	current := report != nil && report.Generation == p.Resource.Generation
	hooksLeft := p.MayUpdate && (HasNodeHooks(p.Record, spec) || HasNodeHooks(p.nodes.result.Record, spec))
	missing, disowned := err == nil && !p.Exists, errors.Is(err, engine.ErrNotOurs) ||
		p.Listed && !p.Exists && !p.Ending && !errors.Is(err, clients.ErrPending)
	// Once nodes is removed, the work goes on until our hooks and marks are gone.
	done := spec.Nodes == nil && (missing || !hooksLeft && (stored == nil || err == nil && current && report.Released))
	if done || disowned || engine.ObservesOnly(p.Resource) {
		link.Assign(nil)
		p.RemoveCondition(v1beta1.TypeClusterReachable, v1beta1.TypeDrainBlocked, v1beta1.TypeNodesReady, v1beta1.TypeInterruptionsHandled)
		p.Status.Nodes = nil
		return
	}
	switch {
	case missing:
		link.Assign(nil)
	case p.Exists && !p.Adopting:
		assigned := p.Resource.DeepCopy()
		if p.Orphaning() {
			assigned.Spec.ForProvider.Nodes = nil
		}
		link.Assign(&nodes.Work{
			Resource: assigned, Account: p.Reader.Account, Name: p.Name, ARN: p.Status.AtProvider.ARN,
			Orders: p.nodeOrders(), Failed: err != nil && !errors.Is(err, clients.ErrPending),
		})
	}

	if spec.Nodes == nil && stored == nil {
		return // With no status, it is not known which cluster to clean up.
	}
	status := plan.OrZero(stored)
	if current {
		status = report.Status
		if !slices.ContainsFunc(report.Conditions, func(c xpv2.Condition) bool { return c.Type == v1beta1.TypeInterruptionsHandled }) {
			p.RemoveCondition(v1beta1.TypeInterruptionsHandled)
		}
		for _, c := range report.Conditions {
			p.SetCondition(c.Type, c.Status, c.Reason, c.Message)
		}
	}
	status.Cluster, status.DrainTimeout = plan.OrZero(stored).Cluster, plan.OrZero(stored).DrainTimeout
	if spec.Nodes != nil {
		status.Cluster, status.DrainTimeout = spec.Nodes.NodeCluster, spec.Nodes.DrainTimeout
	}
	if p.Exists || stored != nil {
		p.Status.Nodes = status.DeepCopy()
	}
}

// nodeOrders returns nil if there is no plan.
func (p *planning) nodeOrders() *nodes.Orders {
	in := p.nodes.planned
	if in == nil && !p.Deleting {
		return nil
	}
	orders := p.nodes.result.Rollout.Orders
	orders.For, orders.Hooked = nodes.Intent(p.Resource), in != nil && p.MayUpdate && showsHook(in.Hooks, v1beta1.DrainHook)
	if in != nil && in.Have[SourceHooks] && !showsHook(in.Hooks, v1beta1.JoinHook) ||
		p.Deleting && !p.Record.Has(plan.Key{List: SourceHooks, Name: v1beta1.JoinHook}) {
		return &orders
	}
	switch status := plan.OrZero(p.Status.AtProvider.InstanceRefresh).Status; {
	case !rollout.Runs(p.Record.Refresh) || p.Resource.Spec.ForProvider.Nodes == nil:
		orders.JoinHook = nodes.JoinHookOpen
	case p.Deleting || status == string(types.InstanceRefreshStatusCancelling):
		orders.JoinHook = nodes.JoinHookClosing
	default:
		orders.JoinHook = nodes.JoinHookShut
	}
	return &orders
}
