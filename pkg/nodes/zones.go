package nodes

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// namesZone knows Kubernetes's labels for a zone, and those of the volume drivers.
func namesZone(label string) bool {
	return strings.HasSuffix(label, "/zone") || strings.HasSuffix(label, "/zone-id")
}

func selectsOneZone(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(spec.NodeSelector)), namesZone) ||
		allowsOneZone(plan.OrZero(plan.OrZero(spec.Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution)
}

func allowsOneZone(selector *corev1.NodeSelector) bool {
	var zones []string
	for _, term := range plan.OrZero(selector).NodeSelectorTerms {
		i := slices.IndexFunc(term.MatchExpressions,
			func(e corev1.NodeSelectorRequirement) bool {
				return namesZone(e.Key) && e.Operator == corev1.NodeSelectorOpIn
			})
		if i < 0 {
			return false
		}
		zones = append(zones, term.MatchExpressions[i].Values...)
	}
	return len(slices.Compact(slices.Sorted(slices.Values(zones)))) == 1
}

// zoneBound names a pod that cannot leave its zone, if there is one.
func (t *trial) zoneBound(pods []*pod) string {
	for _, p := range pods {
		if p.zonal || slices.ContainsFunc(p.claims, func(claim string) bool { return t.zonalClaims[p.revision.Namespace+"/"+claim] }) {
			return p.name
		}
	}
	return ""
}

// readClaims finds out which claims on the group's nodes are bound to a zone, and says whether it got to them all.
func (r *reconciliation) readClaims(ctx context.Context) bool {
	var (
		mu    sync.Mutex
		tasks []func()
	)
	for _, n := range r.view.nodes {
		for _, p := range r.pods.on(n) {
			for _, claim := range p.claims {
				key := p.revision.Namespace + "/" + claim
				if _, known := r.trial.zonalClaims[key]; !known {
					tasks = append(tasks, func() {
						zonal := r.view.api.claimIsZonal(ctx, p.revision.Namespace, claim)
						mu.Lock()
						defer mu.Unlock()
						r.trial.zonalClaims[key] = zonal
					})
				}
			}
		}
	}
	return r.inParallel(requestsAtOnce, tasks)
}

// claimIsZonal says yes if it cannot find out, because most volumes are.
func (c *api) claimIsZonal(ctx context.Context, namespace, name string) bool {
	volume, err := request(ctx, func(ctx context.Context) (*corev1.PersistentVolume, error) {
		claim, err := c.core.PersistentVolumeClaims(namespace).Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return c.core.PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	})
	return err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(volume.Labels)), namesZone) ||
		allowsOneZone(plan.OrZero(volume.Spec.NodeAffinity).Required)
}
