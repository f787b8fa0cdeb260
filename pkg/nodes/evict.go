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
	list, err := r.listPods(ctx, d)
	if err != nil {
		if cause := r.requestFailed("list pods", err).message; r.late(d) && !r.retriesExhausted(d) {
			d.blockedBy, d.waitingFor = cause, ""
		} else {
			r.block(d, cause)
		}
		return
	}
	leaving, staying := d.sortPods(list.Items)
	leaving = slices.DeleteFunc(leaving, func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil && !r.worthAwaiting(d, n, p) })
	running := slices.DeleteFunc(slices.Clone(leaving), func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil })
	if len(leaving) < d.podsLeft {
		d.moved = r.now
	}
	if d.podsLeft, d.blockedBy, d.waitingFor, d.awaitsNode = len(leaving), "", "", false; len(leaving) == 0 {
		if d.blockedBy = r.returnedPodsBlock(ctx, d, n, staying); d.blockedBy != "" {
			d.finished = false
		} else {
			r.letNodeGo(ctx, d, n, staying)
		}
		return
	}
	d.emptySince, d.finished = time.Time{}, false
	r.watchPods(d, list.ResourceVersion)
	switch {
	case r.late(d):
		r.timeOut(d, "its remaining pods are deleted: "+namePods(leaving, maxDeleted))
		r.forcePods(ctx, d, running)
	case len(running) == 0:
	case !d.forces() && !d.dead && r.orders.Still:
		d.waitingFor = "the replacement to go on"
	case r.awaitsReplacement(d, n):
	default:
		r.evictInOrder(ctx, d, n, running, slices.ContainsFunc(leaving,
			func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil && !critical(p) }))
		if d.noticed {
			r.deleteInTime(ctx, d, running)
		}
		r.giveUpOnSilentNode(d, n)
	}
	if d.blockedBy == "" && !d.finished {
		d.waitingFor = cmp.Or(d.waitingFor, "pods to shut down: "+namePods(leaving, maxNamed))
	}
}

// returnedPodsBlock says why the pods that came back in spite of the cordon must not end with the instance, if so.
// That is left to happen only to one pod of an owner, and only if it could be evicted.
func (r *reconciliation) returnedPodsBlock(ctx context.Context, d *drain, n *node, staying []*corev1.Pod) string {
	var blockers []string
	owners := map[string]bool{}
	for _, p := range staying {
		if d.forces() || !plan.OrZero(d.known[p.UID]).returned {
			continue
		}
		owner, refusal := string(plan.OrZero(metav1.GetControllerOf(p)).UID), protectionOf(p, n, false, r.now)
		switch {
		case owners[owner]:
			refusal = fmt.Sprintf("pod %s comes back in spite of the cordon (narrow its tolerations)", podName(p))
		case refusal == "":
			refusal, _ = r.evict(ctx, p, metav1.DryRunAll)
		}
		if owners[owner] = true; refusal != "" {
			blockers = append(blockers, refusal)
		}
	}
	return v1beta1.BoundedList(blockers, "; ", maxNamed)
}

// awaitsReplacement keeps the pods on a working node that someone else is ending, until they have
// somewhere to go. A third of their time is left for the move.
func (r *reconciliation) awaitsReplacement(d *drain, n *node) bool {
	i, _ := find(r.instances, d.instanceID)
	if !d.forces() || d.noticed || !n.isReady() || !i.Healthy || !i.State.Leaving() || r.settings() == nil {
		return false
	}
	until := d.started.Add(min(d.deadline.Sub(d.started)*2/3, r.joinTimeout()))
	if missing := r.missingCapacity(); missing != "" && r.now.Before(until) {
		d.waitingFor, d.awaitsNode, d.moved = missing, true, r.now
		r.listAgainBy(d, until)
	}
	return d.awaitsNode
}

// evictInOrder lets critical pods, such as DNS, serve the others while those shut down. A pod that is refused holds back none.
func (r *reconciliation) evictInOrder(ctx context.Context, d *drain, n *node, pods []*corev1.Pod, othersStopping bool) {
	ordinary := slices.DeleteFunc(slices.Clone(pods), critical)
	blockers := r.evictPods(ctx, d, n, ordinary)
	if len(blockers) == len(ordinary) && !othersStopping {
		last := slices.DeleteFunc(slices.Clone(pods), func(p *corev1.Pod) bool { return !critical(p) })
		blockers = append(blockers, r.evictPods(ctx, d, n, last)...)
	}
	d.blockedBy = v1beta1.BoundedList(blockers, "; ", maxNamed)
}

// worthAwaiting says whether a pod that was told to stop may still be shutting down.
func (r *reconciliation) worthAwaiting(d *drain, n *node, p *corev1.Pod) bool {
	until := p.DeletionTimestamp.Time // The end of its grace period.
	switch i, _ := find(r.instances, d.instanceID); {
	case n.ready == corev1.ConditionUnknown:
		return false // No kubelet will ever confirm it.
	case r.late(d):
		until = slices.MinFunc([]time.Time{until.Add(time.Second), d.deadline.Add(longestGrace)}, time.Time.Compare)
	case n.isReady() && i.Healthy:
		until = until.Add(stuckAfter)
	}
	if r.now.Before(until) {
		r.listAgainBy(d, until)
		return true
	}
	return false
}

// evictPods returns why each pod that stays does.
func (r *reconciliation) evictPods(ctx context.Context, d *drain, n *node, pods []*corev1.Pod) (blockers []string) {
	end, reachable := r.Clock.Now().Add(stageBudget), true
	for _, p := range pods {
		known, owned := d.known[p.UID], metav1.GetControllerOf(p) != nil
		switch now, protection := r.Clock.Now(), protectionOf(p, n, d.forces() || d.dead, r.now); {
		case protection != "":
			known.refusal, known.retryAt = protection, time.Time{}
		case r.orders.Undo && !d.forces() && owned && !podReady(p):
			// Its budget would count it for ever, and it serves nobody.
			known.refusal, reachable = r.deletePod(ctx, p)
		case now.Before(known.retryAt) || !reachable:
		case now.After(end):
			r.listAgainBy(d, now)
		default:
			known.refusal, reachable = r.evict(ctx, p)
			known.retryAt, known.evicted = d.listAt, known.refusal == ""
			d.evicting = d.evicting || known.evicted
		}
		if known.refusal != "" {
			blockers = append(blockers, known.refusal)
		}
	}
	return blockers
}

var budgetName = regexp.MustCompile(`disruption budget (\S+)`)

// evict returns why the pod was not evicted, if it was not, and whether the cluster answered.
func (r *reconciliation) evict(ctx context.Context, p *corev1.Pod, dryRun ...string) (refusal string, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// The UID spares a pod of the same name on another node. client-go would wait out each refusal's Retry-After.
	err := r.view.api.core.RESTClient().Post().Namespace(p.Namespace).Resource("pods").Name(p.Name).SubResource("eviction").MaxRetries(0).
		Body(&policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name},
			DeleteOptions: &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(p.UID)), DryRun: dryRun}}).
		Do(ctx).Error()
	status, answered := errors.AsType[*kerrors.StatusError](err)
	switch {
	case err == nil && dryRun != nil:
		return "", true
	case err == nil:
		r.metrics.evictions.Inc()
		r.log.Info("Evicted a pod", "pod", podName(p), "node", p.Spec.NodeName)
		return "", true
	case kerrors.IsNotFound(err) || kerrors.IsConflict(err):
		return "", true // The next list shows what has become of it.
	case answered:
		for _, cause := range plan.OrZero(status.ErrStatus.Details).Causes {
			if name := budgetName.FindStringSubmatch(cause.Message); cause.Type == policyv1.DisruptionBudgetCause && name != nil {
				return fmt.Sprintf("the disruption budget %s/%s refuses to evict pod %s (add a Ready replica, or loosen the budget)",
					p.Namespace,
					v1beta1.BoundedText(name[1], maxReply), podName(p)), true
			}
		}
	}
	return r.requestFailed("evict pod "+podName(p), err).message, answered
}

// giveUpOnSilentNode ends a drain whose refused pods are on a node that is as good as dead.
func (r *reconciliation) giveUpOnSilentNode(d *drain, n *node) {
	if n.ready != corev1.ConditionUnknown || d.blockedBy == "" || !d.forces() {
		d.silentSince = time.Time{}
		return
	}
	if d.silentSince = cmp.Or(d.silentSince, r.now); r.now.Sub(d.silentSince) >= min(silentWait, r.Timing.Lag) {
		r.warn("NodeUnreachable", fmt.Sprintf("%s has stopped reporting, so it is released although %s", d, d.blockedBy))
		r.finish(d, drainUnreachable)
	}
}

// forcePods ends the pods that are still there at the deadline.
func (r *reconciliation) forcePods(ctx context.Context, d *drain, pods []*corev1.Pod) {
	for _, p := range pods {
		refusal, answered := r.deletePod(ctx, p)
		if d.blockedBy = cmp.Or(refusal, d.blockedBy); !answered {
			break
		}
	}
	if d.blockedBy != "" && r.retriesExhausted(d) || r.now.After(d.deadline.Add(longestGrace)) && r.now.After(r.since.Add(longestGrace)) {
		r.finish(d, drainTimedOut)
	}
}

// deletePod gives the pod its own grace period. It answers as evict does.
func (r *reconciliation) deletePod(ctx context.Context, p *corev1.Pod) (refusal string, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := r.view.api.core.Pods(p.Namespace).Delete(ctx, p.Name, *metav1.NewPreconditionDeleteOptions(string(p.UID)))
	if err == nil || kerrors.IsNotFound(err) || kerrors.IsConflict(err) {
		r.log.Info("Deleted a pod", "pod", podName(p), "node", p.Spec.NodeName)
		return "", true
	}
	_, answered = errors.AsType[*kerrors.StatusError](err)
	return r.requestFailed("delete pod "+podName(p), err).message, answered
}

// retriesExhausted says whether requests that fail after the deadline have been tried for long enough.
func (r *reconciliation) retriesExhausted(d *drain) bool {
	return r.now.After(d.deadline.Add(r.retryInterval() * 2))
}

func namePods(pods []*corev1.Pod, limit int) string {
	names := make([]string, len(pods))
	for i, p := range pods {
		names[i] = podName(p)
	}
	return v1beta1.BoundedList(names, ", ", limit)
}
