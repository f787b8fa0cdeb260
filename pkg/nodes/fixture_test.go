package nodes

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// bench is a reconciliation of a group with the nodes old1, old2 and new, during a rollout.
func bench() *reconciliation {
	g := &v1beta1.AutoScalingGroup{}
	g.Spec.ForProvider.Nodes = &v1beta1.Nodes{}
	r := &reconciliation{
		Controller: &Controller{Options: Options{Timing: clients.DefaultTiming(30 * time.Second)}},
		memory:     &memory{trial: newTrial("run"), drains: map[string]*drain{}, readySince: map[string]time.Time{}, group: &sdk.Group{}},
		work:       &Work{Resource: g}, orders: Orders{Run: "run", Old: []string{"old1", "old2"}, New: []string{"new"}},
		now: time.Unix(2e9, 0), view: view{nodes: map[string]*node{}}, pods: newPodMirror(),
	}
	for _, id := range []string{"new", "old1", "old2"} {
		r.instances = append(r.instances, instance{ID: id, InstanceDetails: &sdk.InstanceDetails{State: sdk.ParseState("InService")}})
		r.setNode(id, func(*corev1.Node) {})
	}
	return r
}

func (r *reconciliation) setNode(name string, edit func(*corev1.Node)) {
	n := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	n.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	edit(n)
	r.view.nodes[name] = summarize(n)
}

// setPods replaces the cluster's pods. Each is "owner:revision@node", with a ! in front if it is not
// Ready. The owners agent and job are a DaemonSet and a Job, and any other is a Deployment.
func (r *reconciliation) setPods(all string, edits ...func(*corev1.Pod)) {
	r.pods = newPodMirror()
	seen := map[string]int{}
	for text := range strings.FieldsSeq(all) {
		rest, unready := strings.CutPrefix(text, "!")
		rest, node, _ := strings.Cut(rest, "@")
		owner, hash, _ := strings.Cut(rest, ":")
		seen[text]++
		p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "ns", Name: owner, UID: types.UID(fmt.Sprint(text, seen[text])),
			Labels:          map[string]string{"pod-template-hash": cmp.Or(hash, "1")},
			OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", Name: owner + "-" + cmp.Or(hash, "1"), Controller: new(true)}},
		}, Spec: corev1.PodSpec{NodeName: node}}
		switch owner {
		case "agent":
			p.OwnerReferences[0].Kind, p.OwnerReferences[0].Name = "DaemonSet", owner
		case "job":
			p.OwnerReferences[0].Kind, p.Spec.RestartPolicy = "Job", corev1.RestartPolicyNever
		}
		if !unready {
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
		for _, edit := range edits {
			edit(p)
		}
		r.pods.store(p, false)
	}
}
