package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
)

// GroupWithNodes is Group for a provider that also looks after the groups' Kubernetes nodes.
func GroupWithNodes(peers Peers, nodes Nodes) GroupKind {
	kind := Group(peers)
	kind.plan = func(ctx context.Context, base *planning[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]) (groupPlan, error) {
		p := &groupPlanning{planning: base, peers: peers}
		report := nodes.Report()
		p.nodes.input, p.nodes.tended = p.nodeInput(report), true
		p.nodes.marksLeft = p.resource.Status.Nodes != nil && (report == nil || report.Generation != p.resource.Generation || !report.Released)
		result, err := p.planGroup(ctx)
		p.tendNodes(nodes, report, err)
		return result, err
	}
	return kind
}

// nodeState is what one planning of a group knows for its nodes.
type nodeState struct {
	input group.NodeInput
	// tended is false in a preview.
	tended bool
	// marksLeft is true until the controller has let go of the nodes.
	marksLeft bool
	// planned and result are set once an update is planned.
	planned *group.Input
	result  group.Result
}

// nodeInput believes a report on an earlier spec only where it stops a rollout or keeps a hook.
func (p *groupPlanning) nodeInput(report *NodeReport) group.NodeInput {
	r := plan.OrZero(report)
	in := group.NodeInput{Unknown: true, Unchecked: true, Failure: r.Failure, WarmPoolBusy: true, Draining: r.Status.Draining > 0}
	if report == nil {
		in.Draining = plan.OrZero(p.resource.Status.Nodes).Draining > 0
	} else if r.Generation == p.resource.Generation {
		in.Unknown, in.Unchecked, in.Hold, in.WarmPoolBusy = len(r.Conditions) == 0, !r.Checked, r.Hold, !r.WarmPoolAtRest
	}
	return in
}

// storedNodes returns what the status says of the nodes, or what a predecessor's said.
func (p *groupPlanning) storedNodes() *v1beta1.NodesStatus {
	if g, ok := p.predecessor.(*v1beta1.AutoScalingGroup); ok && p.resource.Status.Nodes == nil {
		return g.Status.Nodes
	}
	return p.resource.Status.Nodes
}

// hooksUnrecorded says whether the group may have hooks of ours that the record does not list:
// it has had nodes, or this resource did not create it and sees it for the first time.
func (p *groupPlanning) hooksUnrecorded() bool {
	firstSight := p.adopting || p.shownID != plan.Digest(p.Observation.ARN) && !p.Memory.sentCreate
	// A preview of an import would pay a call for each group, so it asks only where there is an owner tag.
	firstSight = firstSight && (p.nodes.tended || slices.ContainsFunc(p.Observation.Tags, func(t v1beta1.ObservedTag) bool { return t.Key == plan.OwnerTag }))
	return p.Exists && p.mayUpdate && (p.storedNodes() != nil || firstSight)
}

// LeavesHooks says whether orphaning a resource would leave hooks or marks behind, unless the engine runs first.
func LeavesHooks(mg Resource) bool {
	g, ok := mg.(*v1beta1.AutoScalingGroup)
	if !ok || !v1beta1.MayUpdate(g) {
		return false
	}
	record, _ := plan.ParseRecord(g.Annotations[plan.RecordAnnotation]) // The status tells too.
	return g.Status.Nodes != nil || group.HasNodeHooks(record, &g.Spec.ForProvider)
}

// planOrphan takes our hooks and marks off a group that stays in AWS.
func (p *groupPlanning) planOrphan(ctx context.Context) (groupPlan, error) {
	in := p.input()
	result, err := p.planWithReads(ctx, &in, group.Orphan)
	if len(result.Steps)+len(result.Blockers) == 0 && p.nodes.marksLeft {
		result.Blockers = []string{"waiting for the provider's marks to come off the nodes"}
	}
	if !p.settled {
		p.requeueBy(p.Memory.settledAt)
	}
	return result.Plan, err
}

// tendNodes assigns the group's nodes, and shows the report on them. err is the plan's.
func (p *groupPlanning) tendNodes(nodes Nodes, report *NodeReport, err error) {
	spec, stored := &p.resource.Spec.ForProvider, p.storedNodes()
	current := report != nil && report.Generation == p.resource.Generation
	hooksLeft := p.mayUpdate && (group.HasNodeHooks(p.Record, spec) || group.HasNodeHooks(p.nodes.result.Record, spec))
	missing, disowned := err == nil && !p.Exists, errors.Is(err, errNotOurs) || p.listed && !p.Exists && !p.ending && !errors.Is(err, clients.ErrPending)
	// Once nodes is removed, the work goes on until our hooks and marks are gone.
	done := spec.Nodes == nil && (missing || !hooksLeft && (stored == nil || err == nil && current && report.Released))
	if done || disowned || p.observeOnly() {
		nodes.Assign(nil)
		p.removeCondition(v1beta1.TypeClusterReachable, v1beta1.TypeDrainBlocked)
		p.Nodes = nil
		return
	}
	switch {
	case missing:
		nodes.Assign(nil)
	case p.Exists && !p.adopting:
		assigned := p.resource.DeepCopy()
		if p.orphaning() {
			assigned.Spec.ForProvider.Nodes = nil
		}
		nodes.Assign(&NodeWork{Resource: assigned, Account: p.Reader.Account, Name: p.name, ARN: p.Observation.ARN, Rollout: p.nodeRollout(err)})
	}

	if spec.Nodes == nil && stored == nil {
		return // With no status, it is not known which cluster to clean up.
	}
	status := plan.OrZero(stored)
	if current {
		status = report.Status
		for _, c := range report.Conditions {
			p.setCondition(c.Type, c.Status, c.Reason, c.Message)
		}
	}
	status.Cluster, status.DrainTimeout = plan.OrZero(stored).Cluster, plan.OrZero(stored).DrainTimeout
	if spec.Nodes != nil {
		status.Cluster, status.DrainTimeout = spec.Nodes.NodeCluster, spec.Nodes.DrainTimeout
	}
	if p.Exists || stored != nil {
		p.Nodes = status.DeepCopy()
	}
}

// nodeRollout says where our rollout stands.
func (p *groupPlanning) nodeRollout(err error) NodeRollout {
	record, phase := p.Record.Refresh, plan.OrZero(p.nodes.result.Rollout).Phase
	switch {
	case p.deleting:
		return NodeRollout{Stage: RolloutNone}
	case errors.Is(err, clients.ErrPending):
		return NodeRollout{Stage: RolloutUnknown}
	case p.nodes.planned != nil:
		record = p.nodes.result.Record.Refresh
	}
	switch {
	case group.Owes(record) && phase != group.PhasePaused && phase != group.PhaseWave:
		return NodeRollout{Stage: RolloutOwed}
	case !group.Runs(record):
		return NodeRollout{Stage: RolloutNone}
	}
	// The record rounds the start up.
	r := NodeRollout{Stage: RolloutRunning, RefreshID: record.ID, Started: time.Unix(record.At-1, 0), Paused: phase == group.PhasePaused, ByAge: true}
	if shown := plan.OrZero(p.Observation.InstanceRefresh); shown.InstanceRefreshID == record.ID {
		switch types.InstanceRefreshStatus(shown.Status) {
		case types.InstanceRefreshStatusCancelling:
			r.Stage = RolloutCancelling
		case types.InstanceRefreshStatusRollbackInProgress:
			r.Stage = RolloutRollingBack
		default:
		}
	}
	if in := p.nodes.planned; in != nil {
		var known bool
		r.Outdated, known = group.OutdatedSources(*in, r.Stage == RolloutRollingBack)
		r.ByAge = !known || record.Opaque
	}
	return r
}
