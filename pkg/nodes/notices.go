package nodes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// graceMargin is what a deletion needs beside the pod's grace period.
const graceMargin = 5 * time.Second

// A notice says that AWS takes an instance at a deadline, whatever we do. So nothing delays its drain, and
// it takes the short way: our hook holds the terminated instance, while AWS launches its replacement.
type notice struct {
	Need
	seen time.Time
	// replaced is true once AWS has taken our termination, or the instance needs none.
	replaced bool
	failures int
	retryAt  time.Time
	err      error
}

// readNotices brings the notices up to date. Once nodes is removed, those that are known are seen through.
func (r *reconciliation) readNotices() {
	if r.settings() != nil {
		r.readSpotNotices()
		r.readRetirements()
	}
	// A stale read can omit an instance, so a notice is kept to its end.
	maps.DeleteFunc(r.notices, func(id string, n *notice) bool {
		_, listed := find(r.instances, id)
		return !listed && r.reached(n.Deadline)
	})
}

// recallNotices takes up what the nodes have recorded, because a queue's warning comes only once.
func (r *reconciliation) recallNotices() {
	for id, n := range r.view.nodes {
		if ends := n.marks.Drain.Reclaimed; ends != 0 && n.marks.Group == r.arn && r.notices[id] == nil {
			r.notices[id] = spotNotice(time.Unix(ends, 0), r.now)
			r.drainForNotice(id)
		}
	}
}

// drainForNotice gives a drain the notice's deadline, in place of any other.
func (r *reconciliation) drainForNotice(id string) {
	// An instance is Terminating until its load balancers have let go of it, which can outlast the notice. Hooks come after that.
	i, listed := find(r.instances, id)
	if listed && (!i.State.Stopping() || i.State.Name == types.LifecycleStateTerminating || r.holds[id] != nil) {
		d, n := r.drainOf(id), r.notices[id]
		if !d.noticed {
			d.finished, d.listAt = false, time.Time{}
		}
		d.active, d.noticed, d.reason, d.cause, d.deadline = true, true, n.Reason, n.Cause, n.Deadline
	}
}

// deleteInTime deletes each pod that is still there when only its grace period is left.
func (r *reconciliation) deleteInTime(ctx context.Context, d *drain, pods []*corev1.Pod) {
	var due []*corev1.Pod
	for _, p := range pods {
		grace := time.Duration(ptr.Deref(p.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
		if at := d.deadline.Add(-grace - graceMargin); r.now.Before(at) {
			r.listAgainBy(d, at)
		} else if !d.known[p.UID].evicted {
			due = append(due, p)
		}
	}
	if len(due) > 0 {
		r.timeOut(d, "pods are deleted in time for their grace period: "+namePods(due, maxDeleted))
		r.forcePods(ctx, d, due)
	}
}

// replaceNoticed terminates the instances that have a notice, without decrement.
func (r *reconciliation) replaceNoticed(ctx context.Context) {
	due := slices.DeleteFunc(slices.Sorted(maps.Keys(r.notices)), func(id string) bool { return !r.needsReplacement(id) })
	if len(due) == 0 {
		return
	}
	// AWS, the autoscaler or capacity rebalancing may have acted since the last sweep.
	if _, err := request(ctx, func(ctx context.Context) (bool, error) {
		return true, clients.Groups.In(r.account).Refresh(ctx, r.work.Name)
	}); err == nil {
		r.readInstances()
		r.requeueBy(r.now.Add(r.retryInterval()))
	}
	var tasks []func()
	for _, id := range due {
		if r.needsReplacement(id) {
			tasks = append(tasks, func() { r.terminate(ctx, id, r.notices[id]) })
		}
	}
	r.inParallel(callsAtOnce, tasks)
}

func (r *reconciliation) needsReplacement(id string) bool {
	n := r.notices[id]
	i, listed := find(r.instances, id)
	switch {
	case n.replaced || !listed || !r.orders.Hooked || r.orderFor(id).Covered || !r.reached(n.retryAt):
		return false
	case !i.State.Serving() && !i.State.Joining():
		n.replaced, n.err = i.State.Leaving(), nil
		return false
	case n.Reason == Interruption && plan.OrZero(r.group.CapacityRebalance):
		// Rebalancing answers a notice by itself, so we step in only if it has launched nothing.
		return r.reached(n.seen.Add(r.Timing.Lag)) && r.surplus() <= 0
	}
	return true
}

// surplus is the capacity above the desired one.
func (r *reconciliation) surplus() int32 {
	surplus := -plan.OrZero(r.group.DesiredCapacity)
	for _, i := range r.instances {
		if i.State.Serving() || i.State.Joining() {
			surplus += i.Weight
		}
	}
	return surplus
}

// terminate is safe to repeat, because it does not change the group's size.
func (r *reconciliation) terminate(ctx context.Context, id string, n *notice) {
	out, err := request(ctx, func(ctx context.Context) (*autoscaling.TerminateInstanceInAutoScalingGroupOutput, error) {
		return r.account.AutoScaling.TerminateInstanceInAutoScalingGroup(ctx,
			&autoscaling.TerminateInstanceInAutoScalingGroupInput{InstanceId: &id, ShouldDecrementDesiredCapacity: new(false)})
	})
	n.err, n.replaced = clients.Explain(err), err == nil
	engine.LogWrite(r.writeLog("TerminateInstanceInAutoScalingGroup", id).WithValues("requestID", plan.RequestID(out, err)), n.err)
	if err != nil {
		n.failures++
		n.retryAt = r.Clock.Now().Add(r.Timing.Backoff(n.failures))
		r.requeueBy(n.retryAt)
	}
}

// noteRefusal keeps a failed read for the condition.
func (r *reconciliation) noteRefusal(what string, err error) {
	if err != nil && !errors.Is(err, clients.ErrPending) {
		r.refusals = append(r.refusals, fmt.Errorf("%s: %w", what, err))
	}
}

// interruptionsHandled returns that condition if it is False.
func (r *reconciliation) interruptionsHandled() []xpv2.Condition {
	for _, id := range slices.Sorted(maps.Keys(r.notices)) {
		r.noteRefusal("cannot have instance "+id+" replaced early (autoscaling:TerminateInstanceInAutoScalingGroup)", r.notices[id].err)
	}
	if len(r.refusals) == 0 {
		return nil
	}
	c := xpv2.Condition{
		Type: v1beta1.TypeInterruptionsHandled, Status: corev1.ConditionFalse, Reason: "AWSCallFailed",
		Message: plan.Join(r.refusals...).Error(),
	}
	if slices.ContainsFunc(r.refusals, clients.Denied) {
		c.Reason = reasonForbidden
	}
	return []xpv2.Condition{c}
}
