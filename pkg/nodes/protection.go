package nodes

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	safeToEvict  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	doNotDisrupt = "karpenter.sh/do-not-disrupt"
)

// protectionOf says why a pod must not be evicted, and what lifts that. A pod with no owner is
// evicted if its instance ends anyway, because it then at least shuts down in order.
func protectionOf(p *corev1.Pod, n *node, endsAnyway bool, now time.Time) string {
	annotated := func(key string) string {
		return fmt.Sprintf("pod %s has the annotation %s: %q (remove that, or let the pod end)", podName(p), key, p.Annotations[key])
	}
	safe, undisturbed := p.Annotations[safeToEvict], p.Annotations[doNotDisrupt]
	period, err := time.ParseDuration(undisturbed)
	switch {
	case safe == "false" || safe == "on-completion":
		return annotated(safeToEvict)
	case undisturbed == "true" || err == nil && now.Before(cmp.Or(p.Status.StartTime, &p.CreationTimestamp).Add(period)):
		return annotated(doNotDisrupt)
	case endsAnyway:
	case n.undisturbed:
		return fmt.Sprintf(`pod %s is on a node with the annotation %s: "true" (remove that)`, podName(p), doNotDisrupt)
	case metav1.GetControllerOf(p) == nil && safe != "true":
		return fmt.Sprintf(`pod %s has no owner to run it again (delete it, or annotate it with %s: "true")`, podName(p), safeToEvict)
	}
	return ""
}
