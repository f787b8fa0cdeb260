package nodes

import (
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// A Link leads to the controller that looks after one group's Kubernetes nodes. The engine gives it
// orders, and stays the one writer of the group's status and of its instances.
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

	// Orders is nil if the engine could not plan. The last orders then stand, and with Failed they evict nothing.
	Orders *Orders
	Failed bool
}

// Orders say what a replacement needs of the nodes. With the zero value, every node is given back.
type Orders struct {
	// For is the Intent of the resource that the orders were planned for.
	For string

	// Due is true if a replacement starts once the cluster has been checked.
	Due bool

	// Run names the replacement that is under way, if one is.
	Run string

	// Old lists the instances that are to go, and New those that must show that they work.
	Old, New []string
	Drains   []DrainOrder

	// Still stops the drains where they are. Resting also frees the old and the new nodes of their marks.
	Still, Resting bool

	// Undo is true if the old nodes are bad ones. Their pods that are not Ready are then deleted.
	Undo bool

	// Hooked is true if AWS shows our termination hook, and the group may be written to.
	Hooked   bool
	JoinHook JoinHookState
}

// A Reason is why a node is replaced. It labels a metric.
type Reason string

// The reasons.
const (
	Outdated     Reason = "outdated"
	Restart      Reason = "restart"
	Rollback     Reason = "rollback"
	Requested    Reason = "requested"
	Retirement   Reason = "retirement"
	Repair       Reason = "repair"
	Interruption Reason = "interruption"
)

// A Need says why one node is to go.
type Need struct {
	// Reason is empty for a spare, which nothing replaces.
	Reason Reason
	// Cause completes "because ...".
	Cause string
	// Deadline is the start of a scheduled event.
	Deadline time.Time
}

// A DrainOrder asks for a drain that has no deadline.
type DrainOrder struct {
	InstanceID string
	// Need is empty if the drain only has to go on.
	Need
	// Covered is true if a spare stands in for the instance, so that a notice needs no other replacement.
	Covered bool

	// Spare is true for an instance that was launched for the replacement. It needs no drain if it never joined.
	Spare bool
}

// Intent changes with each edit that may stop a drain, so that none evicts on outdated orders.
func Intent(g *v1beta1.AutoScalingGroup) string {
	return fmt.Sprint(g.Generation, g.Annotations[v1beta1.AnnotationAbortInstanceRefresh],
		g.Annotations[v1beta1.AnnotationReplaceInstances])
}

// A Report is what the controller found.
type Report struct {
	// Generation is that of the resource in the work.
	Generation int64
	Status     v1beta1.NodesStatus
	// Conditions is empty until the cluster has answered, or failed to.
	Conditions []xpv2.Condition

	Findings

	// WarmPoolAtRest is true if no instance is on its way into the warm pool.
	WarmPoolAtRest bool
	// Released is true once nodes was removed, no drain runs, and no more marks can be taken off.
	Released bool
	// unready is for a metric.
	unready int32
}

// Findings are what a replacement decides by.
type Findings struct {
	// Hold says why no replacement may start or go on, if so.
	Hold string
	// Checked is true once the cluster and our permissions were checked for the replacement that is due.
	Checked bool
	// Marked is true while a node has marks of ours.
	Marked bool

	// Needs holds the instances that are due for retirement or repair.
	Needs map[string]Need

	// Run is that of the orders, once the fields below are about it.
	Run   string
	Nodes map[string]Facts
	Verdict

	// Denied names an IAM action that the replacement needs and lacks.
	Denied string
}

// Facts are about one instance's node.
type Facts struct {
	// Name is empty if the instance has no node.
	Name  string
	Ready bool

	// Unusable says why a new node cannot take pods yet. Late is set once that has lasted for joinTimeout.
	Unusable, Late string
	// ServingSince is when a new instance was first seen in service.
	ServingSince time.Time

	// Pods counts those that a drain would move, and ZoneBound names one that cannot leave its zone.
	Pods      int
	ZoneBound string

	// Interrupted is true if AWS is about to take the instance, whatever the replacement does.
	Interrupted bool
	// Drained is true once nothing on the node is in the way of its end.
	Drained bool
	// Blocked says what refuses the drain. Overdue is true if nothing has moved for drainTimeout.
	Blocked string
	Overdue bool
	// Evicting is true once the drain has moved a pod. Stuck is true if it is blocked, and not only paced by a budget.
	Evicting, Stuck bool
}

// A Verdict is what the pods show of the new nodes.
type Verdict struct {
	// Tried is true if a pod is Ready on a new node.
	Tried bool

	// Unproven names the moved pods' successors that are not Ready. Homeless is true if one of them has no node.
	Unproven string
	Homeless bool

	// Doubt names pods that are failing, although nothing shows the new nodes to be the cause.
	Doubt string

	// Lasting is true once Unproven or Doubt has lasted for drainTimeout.
	Lasting bool

	// Blame names the pods that fail only on new nodes.
	Blame string
}
