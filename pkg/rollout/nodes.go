package rollout

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// NodeInput is what the controller of the group's Kubernetes nodes has found. With the
// zero value, as in a preview, nodes hold nothing back.
type NodeInput struct {
	// Unknown is true while the cluster has neither answered nor failed to.
	Unknown bool
	// Unchecked is true until the cluster was checked for the rollout that is due.
	Unchecked bool
	// Hold says why no rollout may start or go on, if so.
	Hold string
	// Failure stops the refresh that it names.
	Failure nodes.Failure
	// WarmPoolBusy is true unless it is known that no instance is on its way into the warm pool.
	WarmPoolBusy bool
	// Draining is true while a drain runs.
	Draining bool
	// KnowsCluster is true if the status says which cluster the nodes are in.
	KnowsCluster bool
	// HooksUnrecorded is true if the group may have hooks of ours that the record does not list.
	HooksUnrecorded bool

	// HooksLeft is true while the hooks of a removed nodes block are on the group.
	HooksLeft, JoinHookUnseen bool
}

// launchFirst has a refresh launch each new node before it ends an old one, unless the spec says otherwise.
func (r *rollout) launchFirst(preferences *types.RefreshPreferences, strategy types.RefreshStrategy) *types.RefreshPreferences {
	given := plan.OrZero(preferences)
	hasPolicy := slices.ContainsFunc([]*v1beta1.InstanceMaintenancePolicy{
		r.want.InstanceMaintenancePolicy, r.Spec.InitProvider.InstanceMaintenancePolicy,
	},
		func(m *v1beta1.InstanceMaintenancePolicy) bool { return m != nil && m.MinHealthyPercentage != -1 })
	if r.want.Nodes == nil || hasPolicy || given.MinHealthyPercentage != nil || given.MaxHealthyPercentage != nil ||
		strategy == types.RefreshStrategyReplaceRootVolume {
		return preferences
	}
	given.MinHealthyPercentage, given.MaxHealthyPercentage = new(int32(100)), new(int32(110))
	return &given
}

// awaitNodes keeps a refresh from starting until its nodes can be drained and its new ones checked.
func (r *rollout) awaitNodes() *Standing {
	switch {
	case r.record.State != stateDue:
	case r.want.Nodes == nil:
		if r.Nodes.HooksLeft {
			return stands(v1beta1.ReasonWaitingForNodes,
				"the rollout of %s waits until the running drains have ended, and the hooks of spec.forProvider.nodes are removed",
				r.describeDeclared())
		}
	case r.Nodes.Hold != "":
		return stands(v1beta1.ReasonWaitingForNodes, "the rollout of %s waits: %s", r.describeDeclared(), r.Nodes.Hold)
	case r.Nodes.Unknown || r.Nodes.Unchecked:
		return stands(v1beta1.ReasonWaitingForNodes, "the rollout of %s waits for a check of the cluster", r.describeDeclared())
	case r.Nodes.JoinHookUnseen:
		return stands(v1beta1.ReasonWaitingForNodes, "the rollout of %s waits until AWS shows the launch hook %s", r.describeDeclared(),
			v1beta1.JoinHook)
	}
	return nil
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
	ours := r.ours
	switch {
	case r.record.Halted || ours != nil && ours.Status == types.InstanceRefreshStatusCancelling:
		return false
	case r.want.Nodes == nil:
		// A refresh that an earlier release started goes on, as long as no edit stops it.
		return (r.record.Suspended || r.Nodes.HooksLeft) && r.Undrained()
	case r.Nodes.Unknown || ours == nil:
		return r.record.Suspended && (r.Nodes.Unknown || r.Nodes.Hold != "") // A restart neither suspends nor resumes.
	case r.record.Aborted && ours.Status != types.InstanceRefreshStatusRollbackInProgress:
		return false
	}
	return r.Nodes.Hold != ""
}

// Due says whether a record has a refresh that is to be started.
func Due(r plan.Refresh) bool { return r.State == stateDue }

// Runs says whether a record has a refresh that has not been seen to end.
func Runs(r plan.Refresh) bool { return r.State == stateStarted }

// Cancel returns the step that cancels the recorded refresh, if it needs one, and says whether that still runs.
func Cancel(name string, record plan.Refresh, history []types.InstanceRefresh) (steps []plan.Step[Writer], runs bool) {
	r := &rollout{Input: Input{Name: name, Refreshes: history}, record: &record}
	ours := r.findOurs()
	if runs = ours != nil && Active(ours.Status); runs && !stopping(ours) {
		steps = append(steps, r.cancel())
	}
	return steps, runs
}

// OutdatedSources lists the launch sources of the instances that a refresh replaces.
func (c Catalog) OutdatedSources(rollingBack bool) (sources []sdk.InstanceSource) {
	wanted := c.Declared
	if rollingBack {
		wanted = LiveSource(c.Group) // AWS goes back to the group's own source, whatever the spec says by now.
	}
	for _, n := range c.sortInstances(wanted, c.same).outdated {
		sources = append(sources, n.InstanceSource)
	}
	return sources
}
