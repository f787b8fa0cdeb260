package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// stuckAfter is how long past its grace period a pod is awaited on a working node.
	stuckAfter = time.Minute
	// silentWait is how long refused pods are awaited on a node whose kubelet is silent.
	silentWait = 30 * time.Second
	// longestGrace is how long past the deadline pods may take to shut down.
	longestGrace = 10 * time.Minute
	// maxDeleted bounds the pods that an event names.
	maxDeleted = 20
)

// emptyNode reads a node's pods, and moves on those that must leave.
func (r *reconciliation) emptyNode(ctx context.Context, d *drain, n *node) {
	if d.tookPods {
		d.tookPods, d.settled = false, r.Clock.Now().Add(settleTime)
	}
	late := !r.now.Before(r.deadline(d))
	list, err := r.listPods(ctx, d)
	if err != nil {
		r.block(d, r.requestFailed("list pods", err).message, late && r.retriesExhausted(d))
		return
	}
	leaving, staying := d.sortPods(list.Items)
	leaving = slices.DeleteFunc(leaving, func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil && !r.worthAwaiting(d, n, p, late) })
	running := slices.DeleteFunc(slices.Clone(leaving), func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil })
	if d.podsLeft, d.blockedBy, d.waitingFor = len(leaving), "", ""; len(leaving) == 0 {
		r.awaitVolumes(ctx, d, n, staying)
		return
	}
	d.emptySince = time.Time{}
	r.watchPods(d, list.ResourceVersion)
	switch {
	case late:
		r.timeOut(d, "its remaining pods are deleted: "+namePods(leaving, maxDeleted))
		r.deletePods(ctx, d, n, running)
	case len(running) > 0:
		// Critical pods, such as DNS, serve the others while those shut down.
		if slices.ContainsFunc(leaving, func(p *corev1.Pod) bool { return !critical(p) }) {
			running = slices.DeleteFunc(running, critical)
		}
		r.evictPods(ctx, d, running)
		r.giveUpOnSilentNode(d, n)
	}
	if d.blockedBy == "" && !d.finished {
		d.waitingFor = "pods to shut down: " + namePods(leaving, maxNamed)
	}
}

// worthAwaiting says whether a pod that was told to stop may still be shutting down.
func (r *reconciliation) worthAwaiting(d *drain, n *node, p *corev1.Pod, late bool) bool {
	until := p.DeletionTimestamp.Time // The end of its grace period.
	switch i, _ := find(r.instances, d.instanceID); {
	case n.ready == corev1.ConditionUnknown:
		return false // No kubelet will ever confirm it.
	case late:
		until = slices.MinFunc([]time.Time{until.Add(time.Second), r.deadline(d).Add(longestGrace)}, time.Time.Compare)
	case n.isReady() && i.Healthy:
		until = until.Add(stuckAfter)
	}
	if r.now.Before(until) {
		r.listAgainBy(d, until)
		return true
	}
	return false
}

func (r *reconciliation) evictPods(ctx context.Context, d *drain, pods []*corev1.Pod) {
	var blockers []string
	end, reachable := r.Clock.Now().Add(stageBudget), true
	for _, p := range pods {
		known := d.known[p.UID]
		switch now := r.Clock.Now(); {
		case p.Annotations[safeToEvict] == "false":
			known.refusal = fmt.Sprintf(`pod %s has the annotation %s: "false"`, podName(p), safeToEvict)
		case now.Before(known.retryAt) || !reachable:
		case now.After(end):
			r.listAgainBy(d, now)
		default:
			known.refusal, reachable = r.evict(ctx, p)
			known.retryAt = d.listAt
		}
		if known.refusal != "" {
			blockers = append(blockers, known.refusal)
		}
	}
	d.blockedBy = v1beta1.BoundedList(blockers, "; ", maxNamed)
}

var budgetName = regexp.MustCompile(`disruption budget (\S+)`)

// evict returns why the pod was not evicted, if it was not, and whether the cluster answered.
func (r *reconciliation) evict(ctx context.Context, p *corev1.Pod) (refusal string, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// The UID spares a pod of the same name on another node. client-go would wait out each refusal's Retry-After.
	err := r.view.api.core.RESTClient().Post().Namespace(p.Namespace).Resource("pods").Name(p.Name).SubResource("eviction").MaxRetries(0).
		Body(&policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name},
			DeleteOptions: metav1.NewPreconditionDeleteOptions(string(p.UID))}).
		Do(ctx).Error()
	status, answered := errors.AsType[*kerrors.StatusError](err)
	switch {
	case err == nil:
		r.metrics.evictions.Inc()
		r.log.Info("Evicted a pod", "pod", podName(p), "node", p.Spec.NodeName)
		return "", true
	case kerrors.IsNotFound(err) || kerrors.IsConflict(err):
		return "", true // The next list shows what has become of it.
	case answered:
		for _, cause := range plan.OrZero(status.ErrStatus.Details).Causes {
			if name := budgetName.FindStringSubmatch(cause.Message); cause.Type == policyv1.DisruptionBudgetCause && name != nil {
				return fmt.Sprintf("the disruption budget %s/%s refuses to evict pod %s", p.Namespace,
					v1beta1.BoundedText(name[1], maxReply), podName(p)), true
			}
		}
	}
	return r.requestFailed("evict pod "+podName(p), err).message, answered
}

// giveUpOnSilentNode ends a drain whose refused pods are on a node that is as good as dead.
func (r *reconciliation) giveUpOnSilentNode(d *drain, n *node) {
	if n.ready != corev1.ConditionUnknown || d.blockedBy == "" {
		d.silentSince = time.Time{}
		return
	}
	if d.silentSince = cmp.Or(d.silentSince, r.now); r.now.Sub(d.silentSince) >= min(silentWait, r.Timing.Lag) {
		r.warn("NodeUnreachable", fmt.Sprintf("%s has stopped reporting, so it is released although %s", d, d.blockedBy))
		r.finish(d, drainUnreachable)
	}
}

// deletePods ends the pods that are still there at the deadline, each with its own grace period.
func (r *reconciliation) deletePods(ctx context.Context, d *drain, n *node, pods []*corev1.Pod) {
	// The node records this first. After a crash nothing else would show that the rollout must stop.
	if !n.marks.Drain.Overdue && r.failedMarks[n.name].problem == nil {
		r.listAgainBy(d, r.now)
		return
	}
	for _, p := range pods {
		_, err := request(ctx, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, r.view.api.core.Pods(p.Namespace).Delete(ctx, p.Name, *metav1.NewPreconditionDeleteOptions(string(p.UID)))
		})
		if err == nil || kerrors.IsNotFound(err) || kerrors.IsConflict(err) {
			r.log.Info("Deleted a pod", "pod", podName(p), "node", d.node)
			continue
		}
		d.blockedBy = r.requestFailed("delete pod "+podName(p), err).message
		if _, answered := errors.AsType[*kerrors.StatusError](err); !answered {
			break
		}
	}
	if d.blockedBy != "" && r.retriesExhausted(d) ||
		r.now.After(r.deadline(d).Add(longestGrace)) && r.now.After(r.since.Add(longestGrace)) {
		r.finish(d, drainTimedOut)
	}
}

// retriesExhausted says whether requests that fail after the deadline have been tried for long enough.
func (r *reconciliation) retriesExhausted(d *drain) bool {
	return r.now.After(r.deadline(d).Add(r.retryInterval() * 2))
}

func namePods(pods []*corev1.Pod, limit int) string {
	names := make([]string, len(pods))
	for i, p := range pods {
		names[i] = podName(p)
	}
	return v1beta1.BoundedList(names, ", ", limit)
}
