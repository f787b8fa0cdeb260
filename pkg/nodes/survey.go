package nodes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Survey finds out what drains of some nodes would meet, before any has begun.
type Survey struct {
	// Budgets are all of the cluster's.
	Budgets []policyv1.PodDisruptionBudget

	nodes map[string]*node
	// pods holds those that would have to leave each node, and replicas counts each workload's on any node.
	pods     map[string][]*corev1.Pod
	replicas map[revision]int
}

// NewSurvey starts a survey of the nodes that would go.
func NewSurvey(going []*corev1.Node) *Survey {
	s := &Survey{nodes: map[string]*node{}, pods: map[string][]*corev1.Pod{}, replicas: map[revision]int{}}
	for _, n := range going {
		s.nodes[n.Name] = summarize(n)
	}
	return s
}

// Add must be given each pod of the cluster.
func (s *Survey) Add(p *corev1.Pod) {
	if stays(p) || p.DeletionTimestamp != nil {
		return
	}
	s.replicas[workloadOf(summarizePod(p).revision)]++
	if s.nodes[p.Spec.NodeName] != nil {
		s.pods[p.Spec.NodeName] = append(s.pods[p.Spec.NodeName], p.DeepCopy())
	}
}

// Obstacles words what would block the drains of the named nodes, and names their workloads that have one replica.
func (s *Survey) Obstacles(names []string, now time.Time) (blockers, singles []string) {
	for _, name := range names {
		for _, p := range s.pods[name] {
			if why := protectionOf(p, s.nodes[name], false, now); why != "" {
				blockers = append(blockers, why)
			}
			blockers = append(blockers, s.refusals(p)...)
			if kept := summarizePod(p); kept.succeeded && s.replicas[workloadOf(kept.revision)] == 1 {
				w := workloadOf(kept.revision)
				if w.Kind == "ReplicaSet" && w.Name != kept.revision.Name {
					w.Kind = "Deployment"
				}
				singles = append(singles, fmt.Sprintf("%s %s/%s", w.Kind, w.Namespace, w.Name))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(blockers))), slices.Sorted(slices.Values(singles))
}

// refusals follows the API server's rules for an eviction.
func (s *Survey) refusals(p *corev1.Pod) (all []string) {
	if p.Status.Phase == corev1.PodPending {
		return nil
	}
	var covering []string
	for i := range s.Budgets {
		b := &s.Budgets[i]
		if b.Namespace != p.Namespace {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector); err != nil || !selector.Matches(labels.Set(p.Labels)) {
			continue
		}
		covering = append(covering, b.Namespace+"/"+b.Name)
		healthy := b.Status.DesiredHealthy > 0 && b.Status.CurrentHealthy >= b.Status.DesiredHealthy
		exempt := !podReady(p) && (healthy || plan.OrZero(b.Spec.UnhealthyPodEvictionPolicy) == policyv1.AlwaysAllow)
		if b.Status.DisruptionsAllowed == 0 && !exempt {
			all = append(all, fmt.Sprintf("the disruption budget %s/%s allows no eviction (add a Ready replica, or loosen the budget)",
				b.Namespace, b.Name))
		}
	}
	if len(covering) > 1 {
		all = append(all, fmt.Sprintf("the disruption budgets %s cover the same pods, which then cannot be evicted (keep one)",
			strings.Join(covering, " and ")))
	}
	return all
}
