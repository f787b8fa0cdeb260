package nodes

import (
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// A Link leads to the controller that drains one group's Kubernetes nodes. The engine tells it
// what it may act on, and stays the one writer of the group's status and of its rollouts.
type Link interface {
	// Assign hands over the work, or withdraws it if it is nil. It does not wait.
	Assign(work *Work)
	// Report returns the last report, or nil if there is none yet.
	Report() *Report
}

// Work is an AWS group that is known to be ours, and whose nodes are to be looked after.
type Work struct {
	// Resource is shared, and must not be modified. Its nodes block is nil if that was removed, or the group is orphaned.
	Resource *v1beta1.AutoScalingGroup
	Account  *clients.Account
	// Name and ARN are the group's in AWS.
	Name, ARN string
	Rollout   Rollout
}

// A RolloutStage is where our rollout stands, as far as nodes are concerned.
type RolloutStage int

// The stages of a rollout.
const (
	// RolloutUnknown means that the engine has yet to find out.
	RolloutUnknown RolloutStage = iota
	RolloutNone
	// RolloutDue means that a refresh starts as soon as the nodes allow.
	RolloutDue
	RolloutRunning
	RolloutRollingBack
	// RolloutCancelling means that AWS takes no further instance.
	RolloutCancelling
)

// A Rollout is our rollout.
type Rollout struct {
	Stage     RolloutStage
	RefreshID string
	Started   time.Time
	Paused    bool
	// Outdated lists the launch sources that the refresh replaces. In a rollback those are the new ones.
	Outdated []sdk.InstanceSource
	// ByAge is true if sources do not tell all. A node that is older than the rollout then counts
	// as outdated too, or in a rollback one that is younger.
	ByAge bool
}

// A Report is what the controller found.
type Report struct {
	// Generation is that of the resource in the work.
	Generation int64
	Status     v1beta1.NodesStatus
	// Conditions is empty until the cluster has answered, or failed to.
	Conditions []xpv2.Condition

	// Hold says why no rollout may start or go on, if so.
	Hold string
	// Checked is true once the cluster and our permissions were checked for the rollout that is due.
	Checked bool
	// Failure is set if the running rollout must stop.
	Failure Failure

	// WarmPoolAtRest is true if no instance is on its way into the warm pool.
	WarmPoolAtRest bool
	// Released is true once nodes was removed, no drain runs, and no more marks can be taken off.
	Released bool
}

// A Failure is why a rollout must stop.
type Failure struct {
	RefreshID, Reason string
	// RollBack is false if going back would only take more nodes that cannot be drained.
	RollBack bool
}
