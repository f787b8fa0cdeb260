// Package examples applies the manifests under examples/ with kubectl.
package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

func TestEveryFolderIsAppliedSomewhere(t *testing.T) {
	folders, err := os.ReadDir(filepath.Join(stack.Root(), "examples"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var names []string
	for _, f := range folders {
		names = append(names, f.Name())
	}
	// test/integration applies launchtemplate, and test/e2e runs nodepool on Crossplane.
	NewWithT(t).Expect(names).To(ConsistOf("providerconfig", "quickstart", "groups", "launchtemplate", "nodepool", "eks", "patching"))
}

func TestExamples(t *testing.T) {
	w := harness.New(t, cluster.Get(t), harness.Options{Namespaces: []string{"default"}})
	w.Namespace = "default"
	path := func(name string) string { return filepath.Join(stack.Root(), "examples", name) }
	kubectl := func(args ...string) {
		t.Helper()
		w.Expect(w.Kube.Kubectl(w.Ctx, args...)).Error().NotTo(HaveOccurred())
	}
	kubectl("create", "namespace", "crossplane-system")
	kubectl("apply", "-f", path("providerconfig"), "-f", path("quickstart"), "-f", path("groups"))

	var groups v1beta1.AutoScalingGroupList
	w.Expect(w.Kube.Client.List(w.Ctx, &groups)).To(Succeed())
	w.Expect(groups.Items).To(HaveLen(5))
	for _, g := range groups.Items {
		w.Settle(g.Name)
		w.Eventually(w.Watch(g.Name)).Should(harness.HaveCondition(xpv2.TypeReady, true))
	}
	w.Rests()

	// The node group is found by its tags while empty, and keeps the autoscaler's size.
	w.Expect(w.Sizes("batch")()).To(Equal([3]int32{0, 0, 40}))
	w.Expect(w.Tags("batch")).To(HaveKeyWithValue("k8s.io/cluster-autoscaler/node-template/taint/dedicated", "batch:NoSchedule"))
	w.Resize("batch", 3)
	w.Eventually(w.Watch("batch")).Should(HaveField("Status.AtProvider.HealthyCapacity", HaveValue(BeEquivalentTo(3))))
	w.Rests()

	w.Expect(w.Live("spot").MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity).To(HaveValue(BeZero()))
	w.Expect(w.Group("web").Status.AtProvider).To(And(HaveField("TargetGroupARNs", HaveLen(1)), HaveField("ScalingPolicies", HaveLen(1))))

	// A new image that does not boot is rolled back.
	w.Cloud.FailLaunchesOfVersion("rolling", 2, "The image does not boot.")
	manifest, err := os.ReadFile(path("groups/rollout.yaml"))
	w.Expect(err).NotTo(HaveOccurred())
	edited := strings.Replace(string(manifest), "ami-0123456789abcdef0", "ami-0badbadbadbadbad0", 1)
	w.Expect(w.Kube.KubectlWithInput(w.Ctx, edited, "apply", "-f", "-")).Error().NotTo(HaveOccurred())
	w.Eventually(func() *v1beta1.AutoScalingGroup {
		w.Sim.Advance(time.Hour)
		return w.Group("rolling")
	}).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "RollbackSuccessful", "does not boot"))
	w.Expect(w.Live("rolling").LaunchTemplate.Version).To(HaveValue(Equal("1")))
	w.Rests()

	kubectl("delete", "--wait=false", "-f", path("quickstart"), "-f", path("groups"))
	w.Eventually(func() []string {
		w.Sim.Advance(time.Hour)
		return append(w.Cloud.GroupNames(), w.Cloud.TemplateNames()...)
	}).Should(ConsistOf(harness.Template))
}
