package plugin

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestStatusShowsInstancesAndTheirNodes(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.apply(w.group("workers", "forProvider: {desiredCapacity: 2}"))
	instances := w.Live("workers").Instances
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: w.Namespace + "-node"},
		Spec:       corev1.NodeSpec{ProviderID: "aws:///eu-west-1a/" + *instances[0].InstanceId, Unschedulable: true},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	w.Expect(w.Kube.Client.Create(w.Ctx, node)).To(Succeed())
	w.Expect(w.exits(0, "", "__complete", "rollout", "pause", "wo").Stdout).To(HavePrefix("workers\n"))
	out := w.exits(0, "", "status", "asg/workers").Stdout
	w.Expect(out).To(And(MatchRegexp(`Synced +True`), ContainSubstring("No drift."),
		MatchRegexp(`%s .* base +1 +%s +Ready,SchedulingDisabled`, *instances[0].InstanceId, node.Name),
		MatchRegexp(`%s .* base +1 +- +-`, *instances[1].InstanceId)))
}

func TestRolloutCommands(t *testing.T) {
	w := newWorld(t, harness.Options{Sim: awssim.Options{RefreshDuration: 12 * time.Hour}})
	inPool := func(manifest string) string { return labelled(manifest, "pool", "a") }
	w.apply(template("nodes", image("a")) + inPool(
		w.group("workers", follows("nodes"), "forProvider: {desiredCapacity: 2, instanceRefresh: {}}")) + inPool(w.group("plain")))
	rollout := func(code int, args string) string {
		t.Helper()
		r := w.exits(code, "", strings.Fields("rollout "+args)...)
		return r.Stdout + r.Stderr
	}
	reaches := func(reason xpv2.ConditionReason, step time.Duration) {
		t.Helper()
		w.Eventually(func() xpv2.ConditionReason {
			w.Sim.Advance(step)
			return w.Group("workers").GetCondition(v1beta1.TypeRolledOut).Reason
		}).Should(Equal(reason))
	}
	w.Expect(rollout(0, "status -l pool=a")).To(containAll("workers: successfully rolled out", "plain: skipped"))
	w.Expect(rollout(2, "pause plain")).To(ContainSubstring("instanceRefresh"))
	w.Expect(w.Group("plain").Spec.ForProvider.InstanceRefresh).To(BeNil())
	w.Expect(rollout(0, "pause -l pool=a")).To(containAll("workers paused", "GitOps"))
	reaches(v1beta1.ReasonUpToDate, 0)

	// With the provider away, the group's status still tells of the old version.
	w.Stop()
	w.kubectl(template("nodes", image("b")), "apply")
	w.Expect(rollout(2, "status workers --timeout 10ms")).To(containAll("has not become a version", "timed out"))
	w.Start()
	reaches(v1beta1.ReasonPaused, 0)
	w.Expect(rollout(0, "status workers --watch=false")).To(ContainSubstring("Paused"))

	rollout(0, "resume workers")
	reaches(v1beta1.ReasonInProgress, 0)
	w.Expect(w.text(0, inPool(w.group("workers", follows("nodes"), "forProvider: {desiredCapacity: 2, instanceRefresh: {}}")))).
		To(containAll("replaces up to 2 instances", "refresh is under way"))
	rollout(0, "abort workers")
	reaches(v1beta1.ReasonAborted, 10*time.Minute)
	w.Expect(rollout(2, "status workers")).To(ContainSubstring("aborted"))

	// Nor does the old failure count once a retry has been asked for.
	w.Stop()
	rollout(0, "retry workers")
	w.Expect(rollout(2, "status workers --timeout 10ms")).To(containAll("not seen the latest change", "timed out"))
	w.Start()
	reaches(v1beta1.ReasonInProgress, 0)
	w.Sim.Advance(24 * time.Hour)
	w.Expect(rollout(0, "status workers --timeout 2m")).To(ContainSubstring("successfully rolled out"))

	w.Expect(rollout(0, "retry workers")).To(ContainSubstring("rollout restart"))
	w.Eventually(func() []string { return w.Events("workers") }).Should(ContainElement(containAll("nothing to retry", "/restart")))
	before := w.Live("workers").Instances
	rollout(0, "restart workers")
	w.Expect(rollout(2, "status workers --timeout 10ms")).To(ContainSubstring("timed out"))
	reaches(v1beta1.ReasonInProgress, 0)
	reaches(v1beta1.ReasonUpToDate, time.Hour)
	w.Expect(w.Live("workers").Instances).
		NotTo(ContainElement(HaveField("InstanceId", BeElementOf(before[0].InstanceId, before[1].InstanceId))))
}

func TestRolloutStatusWaitsForAChangedSecret(t *testing.T) {
	w := newWorld(t, harness.Options{})
	const secret = `{apiVersion: v1, kind: Secret, metadata: {name: boot, labels: {tier: %s}}, stringData: {script: %s}}`
	w.Apply(fmt.Sprintf(secret, "a", "first"))
	w.apply(template("nodes",
		"launchTemplateData: {imageID: ami-0000000a, instanceType: m5.large, userDataSecretRef: {name: boot, key: script}}") +
		w.group("workers", follows("nodes"), "forProvider: {desiredCapacity: 1, instanceRefresh: {}}"))
	w.Apply(fmt.Sprintf(secret, "b", "first"))
	w.exits(0, "", "rollout", "status", "workers", "--timeout=1m")

	w.Stop()
	w.Apply(fmt.Sprintf(secret, "b", "second"))
	w.Expect(w.exits(2, "", "rollout", "status", "workers", "--timeout=10ms").Stdout).
		To(ContainSubstring("Secret " + w.Namespace + "/boot"))
}

func TestStatusShowsTheFleet(t *testing.T) {
	w := newWorld(t, harness.Options{})
	w.runKubelets()
	w.Expect(w.exits(0, "", "status").Stderr).To(ContainSubstring("No AutoScalingGroup"))
	w.publish("a", 100*time.Hour)
	w.apply(template("nodes", followsImage("")) + w.group("older") +
		labelled(w.group("apps", follows("nodes"), withNodes, rolls(2, "sequence: {name: prod, wave: 1}")), "pool", "a"))
	w.kubectl(w.group("stuck", follows("missing")), "apply")
	w.Eventually(func() string { return w.exits(0, "", "status").Stdout }).Should(MatchRegexp(`^NAME +SIZE.*\n` +
		`stuck .* needs a person: cannot resolve references.*\n` +
		`apps +2 +0 +10 +2/2 +ami-0000000a +4d +prod/1 +UpToDate +-\n` +
		`older +0 +0 +10 +- +ami-11111111 `))
	w.Expect(w.exits(0, "", "status", "-A").Stdout).To(MatchRegexp(`^NAMESPACE +NAME (?s).*\n%s +apps`, w.Namespace))

	var fleet struct {
		Groups []struct {
			Name  string
			Image v1beta1.Image
		}
	}
	w.env = []string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}
	r := w.exits(0, "", "status", "-l", "pool=a", "-o", "json")
	w.Expect(json.Unmarshal([]byte(r.Stdout), &fleet)).To(Succeed())
	w.Expect(fleet.Groups).To(ConsistOf(And(HaveField("Name", "apps"), HaveField("Image.Name", "node-a"))))
	w.Expect(r.Stderr).To(ContainSubstring("no AWS credentials"))
}

func TestRolloutStatusShowsTheWindowAndEachNode(t *testing.T) {
	w := newWorld(t, harness.Options{})
	kubelets := w.runKubelets()
	w.apply(w.group("workers", withNodes, rolls(1, "")))
	old := *w.Live("workers").Instances[0].InstanceId
	w.Eventually(w.Watch("workers")).Should(HaveField("Status.Nodes.Ready", BeEquivalentTo(1)))
	w.runPod("bare", kubelets.NodeName(old), "")

	const second = `forProvider: {launchTemplate: {version: "2"}}`
	w.kubectl(w.group("workers", withNodes, rolls(1, frozen), second), "apply")
	w.awaitReason("workers", v1beta1.ReasonWaitingForWindow)
	now := func() string { return w.exits(0, "", "rollout", "status", "workers", "--watch=false").Stdout }
	w.Expect(now()).To(ContainSubstring("opens at 2099-01-01"))
	w.kubectl(w.group("workers", withNodes, rolls(1, ""), second), "apply")
	w.Eventually(now).Should(containAll(kubelets.NodeName(old)+" ("+old+"): draining, 1 pod left, blocked: pod", "0% complete"))
}
