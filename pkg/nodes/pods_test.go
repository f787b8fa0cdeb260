package nodes

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestWhichLatePodsMustLeave(t *testing.T) {
	for _, tc := range []struct {
		reason    string
		tolerates bool
		// lists has how many new pods of one ReplicaSet each list shows, and want how many of the last must leave.
		lists []int
		want  int
	}{
		{reason: "a scheduler can bind many pods before it sees the cordon", lists: []int{1, 6}, want: 6},
		{reason: "pods that tolerate the cordon are evicted once", tolerates: true, lists: []int{0, 2}, want: 2},
		{reason: "their replacements would only come back", tolerates: true, lists: []int{1, 1}},
		{reason: "so would pods that name their node", lists: []int{1, 1, 1, 1, 1}},
	} {
		var state podState
		var leaving []*corev1.Pod
		for round, n := range tc.lists {
			pods := make([]corev1.Pod, n)
			for i := range pods {
				pods[i].UID = types.UID(fmt.Sprint(round, "-", i))
				pods[i].OwnerReferences = []metav1.OwnerReference{{Kind: "ReplicaSet", UID: "web", Controller: new(true)}}
				if tc.tolerates {
					pods[i].Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
				}
			}
			leaving, _ = state.sortPods(pods)
		}
		if len(leaving) != tc.want {
			t.Errorf("%s: %d pods must leave, want %d", tc.reason, len(leaving), tc.want)
		}
	}
}
