package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// nodeHookTimeout is how long an absent provider delays an instance, in seconds. It
// leaves a provider that evicted itself the time to start on another node.
const nodeHookTimeout = 600

// NodeInput is what the controller of the group's Kubernetes nodes has found. With the
// zero value, as in a preview, nodes hold nothing back.
type NodeInput struct {
	// Unknown is true while the cluster has neither answered nor failed to.
	Unknown bool
	// Unchecked is true until the cluster was checked for the rollout that is owed.
	Unchecked bool
	// Hold says why no rollout may start or go on, if so.
	Hold string
	// Failure stops the refresh that it names.
	Failure NodeFailure
	// WarmPoolBusy is true unless it is known that no instance is on its way into the warm pool.
	WarmPoolBusy bool
	// Draining is true while a drain runs.
	Draining bool
	// KnowsCluster is true if the status says which cluster the nodes are in.
	KnowsCluster bool
	// HooksUnrecorded is true if the group may have hooks of ours that the record does not list.
	HooksUnrecorded bool
}

// A NodeFailure is why a rollout must stop.
type NodeFailure struct {
	RefreshID, Reason string
	// RollBack is false if going back would only take more nodes that cannot be drained.
	RollBack bool
}

// declareNodeHooks adds our two hooks to the declared ones, so that all that holds for those holds for ours.
// Ours come last, because the path of a broken reference has its hook's index in the spec.
func (p *planner) declareNodeHooks() {
	if p.want.Nodes == nil {
		return
	}
	own := func(name, transition string) hook {
		return hook{LifecycleHookName: name, LifecycleTransition: transition, DefaultResult: new("CONTINUE"), HeartbeatTimeout: new(int32(nodeHookTimeout))}
	}
	ours := []hook{own(v1beta1.JoinHook, transitionLaunching), own(v1beta1.DrainHook, "autoscaling:EC2_INSTANCE_TERMINATING")}
	p.want.LifecycleHooks = union(p.want.LifecycleHooks, ours, hookKey)
}

// launchFirst has a refresh launch each new node before it ends an old one, unless the spec says otherwise.
func (p *planner) launchFirst(preferences *types.RefreshPreferences, strategy types.RefreshStrategy) *types.RefreshPreferences {
	given := plan.OrZero(preferences)
	hasPolicy := slices.ContainsFunc([]*v1beta1.InstanceMaintenancePolicy{p.want.InstanceMaintenancePolicy, p.init.InstanceMaintenancePolicy},
		func(m *v1beta1.InstanceMaintenancePolicy) bool { return m != nil && m.MinHealthyPercentage != -1 })
	if p.want.Nodes == nil || hasPolicy || given.MinHealthyPercentage != nil || given.MaxHealthyPercentage != nil || strategy == types.RefreshStrategyReplaceRootVolume {
		return preferences
	}
	given.MinHealthyPercentage, given.MaxHealthyPercentage = new(int32(100)), new(int32(110))
	return &given
}

// awaitNodes keeps a refresh from starting until its nodes can be drained and its new ones checked.
func (r *rollout) awaitNodes() Phase {
	switch {
	case r.record.State != stateOwed:
	case r.want.Nodes == nil:
		if r.hadNodeHooks() {
			return r.say(PhaseNodes, "the rollout of %s waits %s", r.describeDeclared(), untilNodesLeft)
		}
	case r.Nodes.Hold != "":
		return r.say(PhaseNodes, "the rollout of %s waits: %s", r.describeDeclared(), r.Nodes.Hold)
	case r.Nodes.Unknown || r.Nodes.Unchecked:
		return r.say(PhaseNodes, "the rollout of %s waits for a check of the cluster", r.describeDeclared())
	case r.Have[SourceHooks] && !showsHook(r.Hooks, v1beta1.JoinHook):
		return r.say(PhaseNodes, "the rollout of %s waits until AWS shows the launch hook %s", r.describeDeclared(), v1beta1.JoinHook)
	}
	return next
}

// takeNodeFailure records that the running refresh must stop for the sake of its nodes.
func (r *rollout) takeNodeFailure() {
	f := r.Nodes.Failure
	if f.Reason == "" || f.RefreshID != r.record.ID {
		return
	}
	if r.record.Failure == "" {
		r.record.Failure, r.record.Aborted = f.Reason, true
		r.takeRetry()
	}
	r.record.Halted = r.record.Halted || !f.RollBack
}

// heldByNodes says whether the running refresh is to stand still for the sake of its nodes.
func (r *rollout) heldByNodes() bool {
	ours := r.out.Ours
	switch {
	case r.record.Halted || ours != nil && ours.Status == types.InstanceRefreshStatusCancelling:
		return false
	case r.want.Nodes == nil:
		// A refresh that an earlier release started goes on, as long as no edit stops it.
		return (r.record.Suspended || r.hadNodeHooks()) && r.undrained()
	case r.Nodes.Unknown || ours == nil:
		return r.record.Suspended && (r.Nodes.Unknown || r.Nodes.Hold != "") // A restart neither suspends nor resumes.
	case r.record.Aborted && ours.Status != types.InstanceRefreshStatusRollbackInProgress:
		return false
	}
	return r.Nodes.Hold != ""
}

// cancelUngatedRefresh stops our refresh in a group whose resource is deleted. Rollouts are
// not followed then, so nothing else would stop it at a node that does not join.
func (p *planner) cancelUngatedRefresh() (runs bool) {
	r := &rollout{planner: p, record: &p.Record.Refresh}
	if !Runs(*r.record) || !p.read(SourceRefreshes) {
		return Runs(*r.record)
	}
	ours := r.findOurs()
	if runs = ours != nil && active(ours.Status); runs && !stopping(ours) {
		p.add(r.cancel())
	}
	return runs
}

// OutdatedSources lists the launch sources of the instances that a refresh replaces. It is
// not ok if a reference or a read is missing.
func OutdatedSources(in Input, rollingBack bool) (sources []v1beta1.InstanceSource, ok bool) {
	if count, _ := CountOutdated(in); count == nil {
		return nil, false
	}
	p := newPlanner(in)
	wanted := p.declaredSource(p.launchSource())
	if rollingBack {
		wanted = p.liveSource() // AWS goes back to the group's own source, whatever the spec says by now.
	}
	return mapped(p.takeCensus(wanted, p.same).outdated, func(c cohort) v1beta1.InstanceSource { return c.InstanceSource }), true
}

// Owes says whether a record has a refresh that is to be started.
func Owes(r plan.Refresh) bool { return r.State == stateOwed }

// Runs says whether a record has a refresh that has not been seen to end.
func Runs(r plan.Refresh) bool { return r.State == stateStarted }
