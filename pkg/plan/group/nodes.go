package group

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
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
}

// A NodeFailure is why a rollout must stop.
type NodeFailure struct {
	RefreshID, Reason string
	// RollBack is false if going back would only take more nodes that cannot be drained.
	RollBack bool
}

// HasNodeHooks says whether a record lists a hook that nodes has put on the group.
func HasNodeHooks(r plan.Record, spec *v1beta1.AutoScalingGroupParameters) bool {
	return slices.ContainsFunc(r.Keys[SourceHooks], func(name string) bool {
		return (name == v1beta1.JoinHook || name == v1beta1.DrainHook) &&
			!slices.ContainsFunc(spec.LifecycleHooks, func(h hook) bool { return hookKey(h) == name })
	})
}

// declareNodeHooks adds our two hooks to the declared ones, so that all that holds for those holds for ours.
// Ours come last, because the path of a broken reference has its hook's index in the spec.
func (p *planner) declareNodeHooks() {
	own := func(name, transition string) hook {
		return hook{LifecycleHookName: name, LifecycleTransition: transition, DefaultResult: new("CONTINUE"), HeartbeatTimeout: new(int32(nodeHookTimeout))}
	}
	join := own(v1beta1.JoinHook, transitionLaunching)
	switch {
	case p.want.Nodes != nil:
		p.want.LifecycleHooks = union(p.want.LifecycleHooks, []hook{join, own(v1beta1.DrainHook, "autoscaling:EC2_INSTANCE_TERMINATING")}, hookKey)
	case p.Record.Has(plan.Key{List: SourceHooks, Name: v1beta1.JoinHook}) && p.launchesUnderWay():
		// AWS abandons the launches that wait in a hook when the hook is deleted.
		p.want.LifecycleHooks = union(p.want.LifecycleHooks, []hook{join}, hookKey)
	}
}

func (p *planner) launchesUnderWay() bool {
	return p.have.WarmPool != nil && p.Nodes.WarmPoolBusy || slices.ContainsFunc(p.have.InstanceRecords, func(i v1beta1.InstanceRecord) bool {
		return strings.HasPrefix(i.LifecycleState, "Pending") || strings.HasPrefix(i.LifecycleState, "ReplacingRootVolume")
	})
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
	case r.want.Nodes == nil || r.record.State != stateOwed:
	case r.Nodes.Hold != "":
		return r.say(PhaseNodes, "the rollout of %s waits: %s", r.describeDeclared(), r.Nodes.Hold)
	case r.Nodes.Unknown || r.Nodes.Unchecked:
		return r.say(PhaseNodes, "the rollout of %s waits for a check of the cluster", r.describeDeclared())
	case r.Have[SourceHooks] && !slices.ContainsFunc(r.Hooks, func(h types.LifecycleHook) bool { return plan.OrZero(h.LifecycleHookName) == v1beta1.JoinHook }):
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
	case r.want.Nodes == nil || r.record.Halted || ours != nil && ours.Status == types.InstanceRefreshStatusCancelling:
		return false
	case r.Nodes.Unknown || ours == nil:
		return r.record.Suspended && (r.Nodes.Unknown || r.Nodes.Hold != "") // A restart neither suspends nor resumes.
	case r.record.Aborted && ours.Status != types.InstanceRefreshStatusRollbackInProgress:
		return false
	}
	return r.Nodes.Hold != ""
}

// cancelUngatedRefresh stops our refresh in a group whose deletion is blocked. Rollouts are
// not followed during a deletion, so nothing else would stop it at a node that does not join.
func (p *planner) cancelUngatedRefresh() {
	r := &rollout{planner: p, record: &p.Record.Refresh}
	if p.want.Nodes == nil || !Runs(*r.record) || !p.read(SourceRefreshes) {
		return
	}
	if ours := r.findOurs(); ours != nil && active(ours.Status) && !stopping(ours) {
		p.add(r.cancel())
	}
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
