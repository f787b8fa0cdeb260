package nodes

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestNoBudgetHoldsAPendingPod(t *testing.T) {
	for phase, want := range map[corev1.PodPhase]int{corev1.PodPending: 0, corev1.PodRunning: 1} {
		s := NewSurvey([]*corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "old"}}})
		s.Budgets = []policyv1.PodDisruptionBudget{{Spec: policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{}}}}
		s.Add(&corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", Controller: new(true)}}},
			Spec:       corev1.PodSpec{NodeName: "old"}, Status: corev1.PodStatus{Phase: phase},
		})
		if blockers, _ := s.Obstacles([]string{"old"}, time.Now()); len(blockers) != want {
			t.Errorf("a %s pod has the blockers %q, want %d", phase, blockers, want)
		}
	}
}
