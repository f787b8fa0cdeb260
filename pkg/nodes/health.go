package nodes

import (
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// An ailment is an instance in service that has no node, or one that is not Ready.
type ailment struct {
	instanceID, words string
	// born is when the instance was first known, and dead since when it may be repaired. dead is zero if that cannot be said yet.
	born, dead time.Time
}

// ailments lists them, and counts the instances in service.
func (r *reconciliation) ailments() (all []ailment, serving int) {
	for _, i := range r.instances {
		if !i.State.Serving() {
			continue
		}
		serving++
		n, j := r.view.nodes[i.ID], plan.OrZero(r.joins[i.ID])
		if n.isReady() {
			continue
		}
		a := ailment{instanceID: i.ID, words: "instance " + i.ID + " has no node", born: j.started}
		if n != nil {
			a.words, a.born = fmt.Sprintf("node %s (%s) is not Ready", n.name, i.ID), n.created
		}
		switch {
		case n != nil && n.booting:
			a.dead = n.created.Add(max(r.joinTimeout(), r.repairAfter()))
		case n != nil:
			a.dead = time.Unix(n.unreadySince, 0).Add(r.repairAfter())
		case j.failure != "" || r.underRepair(i.ID):
			a.words, a.dead = "instance "+i.ID+" has not joined the cluster", r.now
		}
		all = append(all, a)
	}
	return all, serving
}

// nodesReady is no part of Ready or Stalled, because nodes come and go under a healthy group.
func (r *reconciliation) nodesReady() xpv2.Condition {
	c := xpv2.Condition{Type: v1beta1.TypeNodesReady, Status: corev1.ConditionFalse, Reason: "NodesNotReady"}
	all, _ := r.ailments()
	var words []string
	for _, a := range all {
		words = append(words, a.words)
	}
	switch c.Message = v1beta1.BoundedList(words, ", ", 2*maxNamed); {
	case !r.view.answers():
		c.Status, c.Reason, c.Message = corev1.ConditionUnknown, "ClusterUnreadable", "the cluster cannot be read"
		if r.repairs() {
			c.Message += ", so nothing is repaired"
		}
	case len(all) == 0:
		c.Status, c.Reason = corev1.ConditionTrue, "NodesReady"
	case r.repairHold != nil:
		c.Reason, c.Message = r.repairHold.reason, c.Message+"; "+r.repairHold.message
	}
	return c
}

// countUnready leaves out the instances that are booting, so that a group that often grows raises no alert.
func (r *reconciliation) countUnready() (n int32) {
	all, _ := r.ailments()
	for _, a := range all {
		node := r.view.nodes[a.instanceID]
		if r.view.answers() && !a.dead.IsZero() && (node == nil || !node.booting || r.reached(node.created.Add(r.joinTimeout()))) {
			n++
		}
	}
	return n
}
