package nodes

import (
	"cmp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

type revision = v1beta1.WorkloadRevision

// ownerOf returns what all revisions of an owner have in common.
func ownerOf(rev revision) revision {
	rev.Hash = ""
	return rev
}

// workloadOf also merges the ReplicaSets of a Deployment.
func workloadOf(rev revision) revision {
	rev.Name = strings.TrimSuffix(rev.Name, "-"+rev.Hash)
	return ownerOf(rev)
}

// A pod is what the mirror keeps of a Pod. It is never modified.
type pod struct {
	uid types.UID
	// name has the namespace too. node is empty until the pod is scheduled.
	name, node string
	revision   revision

	// movable is true if a drain evicts the pod, and succeeded if its owner then makes another.
	movable, succeeded bool

	ready bool
	// restarted is when a container last started again.
	restarted time.Time

	// zonal is true if the pod's own selectors name one zone. claims may bind it to one too.
	zonal bool
	// tolerated lists keys of taints, and resources the extended ones that it asks for.
	claims, tolerated, resources []string
}

func (p *pod) daemon() bool { return p.revision.Kind == "DaemonSet" }

func summarizePod(full *corev1.Pod) *pod {
	owner := plan.OrZero(metav1.GetControllerOf(full))
	p := &pod{
		uid: full.UID, name: podName(full), node: full.Spec.NodeName, movable: !stays(full), ready: podReady(full),
		zonal: selectsOneZone(&full.Spec), claims: claimsOf(full),
		revision: revision{
			Kind: owner.Kind, Namespace: full.Namespace, Name: owner.Name,
			Hash: cmp.Or(full.Labels[appsv1.DefaultDeploymentUniqueLabelKey], full.Labels[appsv1.ControllerRevisionHashLabelKey]),
		},
	}
	// A pod that may end by itself, such as a Job's, has no successor by design.
	p.succeeded = p.movable && owner.Name != "" && cmp.Or(full.Spec.RestartPolicy, corev1.RestartPolicyAlways) == corev1.RestartPolicyAlways
	for _, c := range full.Status.ContainerStatuses {
		if started := plan.OrZero(c.State.Running).StartedAt.Time; c.RestartCount > 0 && started.After(p.restarted) {
			p.restarted = started
		}
	}
	for _, t := range full.Spec.Tolerations {
		if t.Key != "" && !strings.HasPrefix(t.Key, builtInTaints) {
			p.tolerated = append(p.tolerated, t.Key)
		}
	}
	for _, c := range full.Spec.Containers {
		p.resources = append(p.resources, extendedResources(c.Resources.Limits)...)
	}
	return p
}

func podReady(p *corev1.Pod) bool {
	return slices.ContainsFunc(p.Status.Conditions,
		func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
}

// steady says whether a pod is Ready, and not only for the moment between two crashes.
func (r *reconciliation) steady(p *pod) bool {
	return p.ready && r.now.Sub(p.restarted) >= r.Timing.Lag
}

// extendedResources names those of which there are some, such as GPUs.
func extendedResources(all corev1.ResourceList) (names []string) {
	for name, quantity := range all {
		if strings.Contains(string(name), "/") && !quantity.IsZero() {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}
