package controller

import (
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// groupWithConditions returns a settled group at generation 2, changed by conditions written "Type Status Reason message".
func groupWithConditions(conditions ...string) *v1beta1.AutoScalingGroup {
	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	for _, text := range append([]string{"Ready True Available", "Synced True ReconcileSuccess"}, conditions...) {
		f := append(strings.SplitN(text, " ", 4), "")
		g.SetConditions(xpv2.Condition{
			Type: xpv2.ConditionType(f[0]), Status: corev1.ConditionStatus(f[1]), Reason: xpv2.ConditionReason(f[2]), Message: f[3],
			ObservedGeneration: 2,
		})
	}
	return g
}

func TestSummarize(t *testing.T) {
	const failed = "Synced False ReconcileError "
	type group = *v1beta1.AutoScalingGroup
	drifted := func(g group) { g.Status.Drift = []v1beta1.Drift{{Path: "spec.forProvider.maxSize"}} }
	deleted := func(g group) { g.DeletionTimestamp = new(metav1.Unix(1, 0)) }
	for _, c := range []struct {
		reason     string
		conditions []string
		edit       func(group)
		want       string
	}{
		{"a settled group has neither", nil, nil, ""},
		{"a summary goes with its cause", []string{"Stalled True Failed"}, nil, ""},
		{"scaling out is the autoscaler's work", []string{"AtCapacity False Launching"}, nil, ""},
		{"a new group is work", []string{"Ready False Creating"}, nil, "Reconciling Creating"},
		{"AWS keeps trying a launch", []string{"Ready False Creating", "AtCapacity False LaunchFailed"}, nil, "Reconciling Creating"},
		{"nothing launches until a person resumes it", []string{"Ready False Creating", "AtCapacity False LaunchSuspended"}, nil,
			"Stalled LaunchSuspended"},
		{"a refusal needs a person", []string{failed + "cannot update the group: ValidationError: no"}, nil, "Stalled ReconcileError"},
		{"a throttle passes", []string{failed + "passes"}, nil, "Reconciling Retrying"},
		{"a rollout is work", []string{"RolledOut False InProgress"}, nil, "Reconciling InProgress"},
		{"a failed rollout needs a person", []string{"RolledOut False Failed"}, nil, "Stalled Failed"},
		{"so does an aborted one", []string{"RolledOut False Aborted"}, nil, "Stalled Aborted"},
		{"a paused rollout is as asked, with what it holds back", []string{"RolledOut False Paused"}, drifted, ""},
		{"no rollout is due for adopted instances", []string{"RolledOut False OutdatedInstances"}, nil, ""},
		{"an unreadable record needs a person", []string{"RecordReadable False Unreadable"}, nil, "Stalled Unreadable"},
		{"an edit is work until AWS shows it", nil, drifted, "Reconciling Updating"},
		{"so is a change that waits for another", []string{"ChangesHeld True Waiting"}, drifted, "Reconciling Waiting"},
		{"so is a gradual maxSize", []string{"MaxSizeApplied False WaitingForScaleIn"}, drifted, "Reconciling WaitingForScaleIn"},
		{"drift that may not be repaired is no work", nil, func(g group) {
			drifted(g)
			g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
		}, ""},
		{"a pause does not hide an earlier refusal", []string{"Stalled True ReconcileError", "Synced False ReconcilePaused"}, nil,
			"Stalled ReconcileError"},
		{"a pause is not a failure", []string{"Synced False ReconcilePaused"}, nil, ""},
		{"a deletion ends a failed rollout", []string{"RolledOut False Failed"}, deleted, "Reconciling Deleting"},
		{"protection needs a person", []string{"DeletionBlocked True Blocked deletionProtection"}, deleted, "Stalled Blocked"},
		{"a drain ends by itself", []string{"DeletionBlocked True Blocked passes"}, deleted, "Reconciling Deleting"},
		{"a token that is refused needs a person", []string{"ClusterReachable False Unauthorized"}, nil, "Stalled Unauthorized"},
		{"a cluster may come back", []string{"ClusterReachable False Unreachable"}, nil, "Reconciling Unreachable"},
		{"a missing permission needs a person", []string{"ClusterReachable False Forbidden"}, nil, "Stalled Forbidden"},
		{"so does a bad kubeconfig", []string{"ClusterReachable False InvalidAccess"}, nil, "Stalled InvalidAccess"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			g, mg := NewWithT(t), groupWithConditions(c.conditions...)
			if c.edit != nil {
				c.edit(mg)
			}
			before, f := mg.DeepCopy(), failures{sync: errPolicies, deletion: errPolicies}
			if len(c.conditions) > 0 && strings.HasSuffix(c.conditions[0], " passes") {
				f = failures{sync: plan.Passing(errPolicies), deletion: plan.Passing(errPolicies)}
			}
			status := summarize(mg, f, time.Unix(100, 0))
			g.Expect(mg).To(Equal(before))

			var got []string
			for _, c := range status.Conditions {
				if c.Type == v1beta1.TypeStalled || c.Type == v1beta1.TypeReconciling {
					g.Expect(c.Status).To(Equal(corev1.ConditionTrue))
					got = append(got, string(c.Type), string(c.Reason))
				}
			}
			g.Expect(strings.Join(got, " ")).To(Equal(c.want))
			g.Expect(status.Conditions[0].Type).To(Equal(xpv2.TypeSynced))

			mg.Status.ManagedResourceStatus = status
			g.Expect(summarize(mg, f, time.Unix(200, 0))).To(Equal(status), "a second summary would be a write")
		})
	}
}
