package nodes

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// criticalPriority is that of system-cluster-critical.
	criticalPriority = 2_000_000_000
	// maxReturns is how often a controller's pods may come to a cordoned node, and be evicted.
	maxReturns = 3
	// listSpacing keeps a busy node from being listed for every change of a pod.
	listSpacing = 200 * time.Millisecond
)

// podState is what a drain remembers of its node's pods.
type podState struct {
	// known holds each pod that had to leave when it was first seen.
	known map[types.UID]*knownPod
	// arrivals counts, for each controller, the lists that have shown new pods of it on the node.
	arrivals map[string]arrivals

	podsLeft   int
	hadVolumes bool
	// evicting is true once a pod has been evicted.
	evicting bool
	// emptySince is when the last pod went, and silentSince when the kubelet was first missed.
	emptySince, silentSince time.Time

	// listedAt is when the pods were last read, and listAt when they are due again.
	listedAt, listAt time.Time
	// exact is true if the last list was no cache's, and wantsExact if the next must be none.
	exact, wantsExact bool
	watch             *podWatch
}

type knownPod struct {
	// returned is true for a pod that would only come back again if it were evicted.
	returned, evicted bool
	// refusal says why the last eviction failed, and retryAt is when to try again.
	refusal string
	retryAt time.Time
}

type arrivals struct{ all, late int }

// A podWatch only says that a node's pods have changed. A list then says how.
type podWatch struct {
	changed, ended atomic.Bool
	stop           func()
}

func (s *podState) stopWatch() {
	if s.watch != nil {
		s.watch.stop()
		s.watch = nil
	}
}

// podsDue says whether to read the node's pods now.
func (r *reconciliation) podsDue(d *drain) bool {
	if d.watch != nil && d.watch.changed.Load() && r.reached(d.listedAt.Add(listSpacing)) {
		return true
	}
	return r.reached(d.listAt) || d.listedAt.Before(d.deadline) && r.late(d)
}

// listAgainBy has the pods read again by the given time, whether or not they change.
func (r *reconciliation) listAgainBy(d *drain, at time.Time) {
	if at.Before(d.listAt) {
		d.listAt = at
	}
	r.requeueBy(d.listAt)
}

// listPods reads the pods of one node, and of no other. The API server's cache answers most reads: before
// Kubernetes 1.31, or with an old etcd, an exact one decodes every pod of the cluster.
func (r *reconciliation) listPods(ctx context.Context, d *drain) (*corev1.PodList, error) {
	d.listedAt = r.Clock.Now()
	d.listAt = d.listedAt.Add(r.retryInterval())
	r.requeueBy(d.listAt)
	if d.watch != nil {
		d.watch.changed.Store(false)
	}
	options := metav1.ListOptions{FieldSelector: "spec.nodeName=" + d.node}
	if d.exact, d.wantsExact = d.wantsExact, false; !d.exact {
		options.ResourceVersion = "0"
	}
	return listPage(ctx, r.view.api.core.Pods("").List, options)
}

// watchPods has the group woken when the node's pods change. Without it, they are still polled.
func (r *reconciliation) watchPods(d *drain, version string) {
	if d.watch != nil && !d.watch.ended.Load() {
		return
	}
	d.stopWatch()
	api, target := r.view.api, r.target
	events, stop, err := startWatch(api.ctx, api.core.Pods("").Watch,
		metav1.ListOptions{FieldSelector: "spec.nodeName=" + d.node, ResourceVersion: version})
	if err != nil {
		r.log.Debug("Cannot watch pods", "error", explain("watch pods", err).message)
		return
	}
	w := &podWatch{stop: stop}
	d.watch = w
	go func() {
		defer w.ended.Store(true)
		for range events {
			w.changed.Store(true)
			target.Wake()
		}
	}()
}

// stays says whether a pod is never in the way: it belongs to the node, or has ended.
func stays(p *corev1.Pod) bool {
	_, mirror := p.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror || plan.OrZero(metav1.GetControllerOf(p)).Kind == "DaemonSet" || ended(p)
}

func ended(p *corev1.Pod) bool {
	return p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
}

func critical(p *corev1.Pod) bool { return plan.OrZero(p.Spec.Priority) >= criticalPriority }

func toleratesCordon(p *corev1.Pod) bool {
	return slices.ContainsFunc(p.Spec.Tolerations, func(t corev1.Toleration) bool {
		return (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule) &&
			(t.Key == corev1.TaintNodeUnschedulable || t.Key == "" && t.Operator == corev1.TolerationOpExists)
	})
}

func podName(p *corev1.Pod) string { return p.Namespace + "/" + p.Name }

// sortPods splits a node's pods into those that must leave, and those that stay to its end.
func (s *podState) sortPods(pods []corev1.Pod) (leaving, staying []*corev1.Pod) {
	late := s.known != nil
	if !late {
		s.arrivals = map[string]arrivals{}
	}
	known, earlier := map[types.UID]*knownPod{}, maps.Clone(s.arrivals)
	for i := range pods {
		p := &pods[i]
		if stays(p) {
			staying = append(staying, p)
			continue
		}
		if known[p.UID] = s.known[p.UID]; known[p.UID] == nil {
			known[p.UID] = &knownPod{returned: s.noteArrival(p, earlier, late)}
		}
		if known[p.UID].returned {
			staying = append(staying, p)
		} else {
			leaving, s.hadVolumes = append(leaving, p), s.hadVolumes || len(claimsOf(p)) > 0
		}
	}
	s.known = known
	return leaving, staying
}

// noteArrival says whether a pod only replaces one that was evicted, in spite of the cordon.
// Any other late pod was bound by a scheduler that had not seen the cordon yet.
func (s *podState) noteArrival(p *corev1.Pod, earlier map[string]arrivals, late bool) (returned bool) {
	owner := podName(p)
	if c := metav1.GetControllerOf(p); c != nil {
		owner = string(c.UID)
	} else if p.GenerateName != "" {
		owner = p.Namespace + "/" + p.GenerateName
	}
	seen := earlier[owner]
	returned = late && (toleratesCordon(p) && seen.all > 0 || seen.late >= maxReturns)
	if seen.all++; late {
		seen.late++
	}
	s.arrivals[owner] = seen
	return returned
}
