//go:build e2e

package e2e

import (
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/examples/eks"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var nodePool = schema.GroupVersionKind{Group: "example.org", Version: "v1alpha1", Kind: "NodePool"}

const (
	al2023Image       = "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id"
	bottlerocketImage = "/aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id"
)

// asEKS makes this the EKS cluster of docs/eks.md, with an access entry for the provider.
func (c *cluster) asEKS(t *testing.T) *eks.Cluster {
	g := expect(t)
	user, err := c.User("access-entry", "provider-aws-autoscaling")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.Kubectl(t.Context(), "create", "clusterrolebinding", "provider-aws-autoscaling-eks",
		"--clusterrole=provider-aws-autoscaling-nodes", "--group=provider-aws-autoscaling")).Error().NotTo(HaveOccurred())
	prod, err := eks.Start(user.Config)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(prod.Stop)
	return prod
}

// testReleasedNodePool updates the definition and the composition under a pool of the release.
func testReleasedNodePool(t *testing.T, c *cluster, sim *awssim.Sim) {
	g, ctx, aws := expect(t), t.Context(), sim.Region(region)
	release, err := stack.ReleaseRoot(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	applyReleased := func(name string) {
		text, err := os.ReadFile(filepath.Join(release, "examples", "nodepool", name))
		g.Expect(err).NotTo(HaveOccurred())
		c.apply(t, string(text))
	}
	applyReleased("definition.yaml")
	applyReleased("composition.yaml")
	h := c.record(t, nodePool, "workers")
	applyReleased("nodepool.yaml")
	g.Eventually(h.turnedReady).Should(Equal([]int{3}))

	get := func(kinds, path string) string {
		out, err := c.Kubectl(ctx, "get", kinds, "-o", "jsonpath="+path)
		g.Expect(err).NotTo(HaveOccurred())
		return out
	}
	revision := func() string { return get("nodepool/workers", "{.spec.crossplane.compositionRevisionRef.name}") }
	generations := func() string { return get("launchtemplate,asg", "{.items[*].metadata['uid','generation']}") }
	oldRevision, oldGenerations := revision(), generations()
	sim.ResetCalls()

	c.apply(t, read(t, "examples/nodepool/definition.yaml", "examples/nodepool/composition.yaml"))
	g.Eventually(revision).ShouldNot(Equal(oldRevision))
	g.Eventually(func(g Gomega) {
		xr := h.latest()
		g.Expect(xr.GetCompositionRevisionReference().Name).NotTo(Equal(oldRevision))
		g.Expect(xr.GetCondition(xpv2.TypeSynced)).To(And(holds(), HaveField("ObservedGeneration", xr.GetGeneration())))
	}).Should(Succeed())
	g.Consistently(generations).WithTimeout(5 * poll).Should(Equal(oldGenerations))
	g.Expect(sim.Calls()).NotTo(ContainElement(HaveField("Write", true)))
	c.deletePool(t, h, aws)
}

// testNodePool takes examples/nodepool through its whole life.
func testNodePool(t *testing.T, c *cluster, sim *awssim.Sim, endpoint string) {
	g, ctx, aws := expect(t), t.Context(), sim.Region(region)
	for parameter, image := range map[string]string{al2023Image: "ami-0000000a", bottlerocketImage: "ami-0000000b"} {
		aws.PutImage(awssim.Image{ID: image, Name: image, Created: time.Now().Add(-100 * time.Hour)})
		aws.PutParameter(awssim.Parameter{Name: parameter, Value: image})
	}
	t.Cleanup(eks.StartKubelets(c.Client, aws).Stop)

	c.apply(t, read(t, "examples/nodepool/definition.yaml", "examples/nodepool/composition.yaml"))
	h := c.record(t, nodePool, "workers")
	c.apply(t, read(t, "examples/nodepool/nodepool.yaml"))

	g.Eventually(h.turnedReady).Should(Equal([]int{3}), func() string {
		return h.latest().GetCondition(xpv2.TypeSynced).Message + h.latest().GetCondition(resourcesReady).Message
	})
	g.Expect(aws.TemplateNames()).To(HaveLen(1))
	g.Expect(aws.GroupNames()).To(HaveLen(2))

	t.Log("Its nodes join with the labels and taints that the autoscaler is told")
	g.Expect(c.Kubectl(ctx, "wait", "asg", "-l", "crossplane.io/composite=workers", "--for=condition=NodesReady", "--timeout=3m")).Error().
		NotTo(HaveOccurred())
	want := eks.Settings{
		Cluster: "prod", Endpoint: "https://replace-me.example", Authority: "cmVwbGFjZS1tZQ==", DNS: netip.MustParseAddr("172.20.0.10"),
		Labels: map[string]string{"pool": "workers"}, Taints: []corev1.Taint{{Key: "dedicated", Value: "workers", Effect: "NoSchedule"}},
	}
	runs := func(g Gomega, version int, image string) {
		template, _ := aws.Template(aws.TemplateNames()[0])
		g.Expect(template.Versions).To(HaveLen(version))
		g.Expect(template.Versions[version-1].LaunchTemplateData.ImageId).To(HaveValue(Equal(image)))
		for _, name := range aws.GroupNames() {
			live, _ := aws.Group(name)
			g.Expect(live.Instances).To(HaveExactElements(HaveField("LaunchTemplate.Version", HaveValue(Equal(strconv.Itoa(version))))))
			g.Expect(eks.SettingsOf(aws, live.Instances[0])).To(Equal(want))
			for key, value := range want.Labels {
				g.Expect(live.Tags).To(ContainElement(And(
					HaveField("Key", HaveValue(HaveSuffix("/node-template/label/"+key))), HaveField("Value", HaveValue(Equal(value))))))
			}
		}
	}
	runs(g, 1, "ami-0000000a")

	t.Log("A label that would make the kubelet exit is refused")
	patch := func(spec string) (string, error) {
		return c.Kubectl(ctx, "patch", "nodepool", "workers", "--type=merge", "--patch", `{"spec": `+spec+`}`)
	}
	g.Expect(patch(`{"labels": {"node-role.kubernetes.io/worker": ""}}`)).Error().To(MatchError(ContainSubstring("spec.labels: ")))

	t.Log("Another family replaces the nodes, and text stays text")
	g.Expect(patch(`{"family": "Bottlerocket", "imageID": "ami-0000000b", "labels": {"true": "007", "a.b/empty": ""}}`)).Error().
		NotTo(HaveOccurred())
	want.Labels["true"], want.Labels["a.b/empty"] = "007", ""
	g.Eventually(runs).WithArguments(2, "ami-0000000b").WithTimeout(6 * time.Minute).Should(Succeed())
	g.Expect(c.Kubectl(ctx, "wait", "asg", "--all", "--for=condition=RolledOut", "--timeout=3m")).Error().NotTo(HaveOccurred())

	t.Log("Without the pin, the pool follows that family's image")
	g.Expect(patch(`{"imageID": null}`)).Error().NotTo(HaveOccurred())
	g.Eventually(func() (string, error) {
		return c.Kubectl(ctx, "get", "launchtemplate", "-o", "jsonpath={.items[0].status.image.parameter}")
	}).Should(Equal(bottlerocketImage))
	runs(g, 2, "ami-0000000b")

	groups := &v1beta1.AutoScalingGroupList{}
	g.Expect(c.Client.List(ctx, groups)).To(Succeed())
	g.Expect(groups.Items).To(HaveLen(2))
	group := &groups.Items[0]
	name, generation := meta.GetExternalName(group), group.Generation

	t.Log("The provider's events arrive")
	g.Eventually(func() ([]corev1.Event, error) {
		events := &corev1.EventList{}
		err := c.Client.List(ctx, events, client.MatchingFields{"involvedObject.uid": string(group.UID)})
		return events.Items, err
	}).Should(ContainElement(HaveField("Reason", "CreatedExternalResource")))

	t.Log("A resize from outside stays, and nothing fights it")
	sim.ResetCalls()
	const size = int32(7)
	autoscaler := autoscaling.NewFromConfig(awssim.ClientConfig(endpoint, region, "AKIAAUTOSCALER"))
	g.Expect(
		autoscaler.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &name, DesiredCapacity: new(size)})).
		Error().NotTo(HaveOccurred())

	resized := func(g Gomega) {
		live, _ := aws.Group(name)
		g.Expect(live.DesiredCapacity).To(HaveValue(Equal(size)))
		g.Expect(c.Client.Get(ctx, client.ObjectKeyFromObject(group), group)).To(Succeed())
		g.Expect(group.Status.AtProvider.DesiredCapacity).To(HaveValue(Equal(size)))
		g.Expect(group.GetCondition(v1beta1.TypeAtCapacity)).To(holds())
		g.Expect(group.GetCondition(v1beta1.TypeNodesReady)).To(holds())
		g.Expect(group.Generation).To(Equal(generation))
	}
	g.Eventually(resized).Should(Succeed())
	settled := group.ResourceVersion
	g.Consistently(resized).WithTimeout(10 * poll).Should(Succeed())
	g.Expect(group.ResourceVersion).To(Equal(settled), "neither the provider nor Crossplane writes to a group at rest")
	g.Expect(sim.Calls()).NotTo(ContainElement(And(HaveField("Write", true), Not(HaveField("AccessKeyID", "AKIAAUTOSCALER")))))

	t.Log("An edit of the composite reaches AWS, and leaves the size alone")
	g.Expect(patch(`{"maxSizePerZone": 20}`)).Error().NotTo(HaveOccurred())
	g.Eventually(func(g Gomega) {
		live, _ := aws.Group(name)
		g.Expect(live.MaxSize).To(HaveValue(BeEquivalentTo(20)))
		g.Expect(live.DesiredCapacity).To(HaveValue(Equal(size)))
	}).Should(Succeed())
	g.Expect(h.turnedReady()).To(Equal([]int{3}))
	g.Eventually(h.condition(xpv2.TypeReady)).Should(holds())

	t.Log("A template that stops being ready does not take the groups with it")
	template := "launchtemplate/" + aws.TemplateNames()[0]
	g.Expect(c.Kubectl(ctx, "annotate", template, "crossplane.io/paused=true")).Error().NotTo(HaveOccurred())
	g.Expect(c.Kubectl(ctx, "wait", template, "--for=condition=Synced=False", "--timeout=3m")).Error().NotTo(HaveOccurred())
	g.Expect(c.Kubectl(ctx, "patch", template, "--subresource=status", "--type=merge", "--patch",
		`{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "Broken", "lastTransitionTime": `+
			`"2020-01-01T00:00:00Z"}]}}`)).
		Error().NotTo(HaveOccurred())
	g.Eventually(h.condition(resourcesReady)).Should(HaveField("Message", HavePrefix("not ready: template (")))
	g.Expect(c.Client.List(ctx, groups)).To(Succeed())
	g.Expect(groups.Items).To(And(HaveLen(2), HaveEach(HaveField("DeletionTimestamp", BeNil()))))
	g.Expect(c.Kubectl(ctx, "annotate", template, "crossplane.io/paused-")).Error().NotTo(HaveOccurred())
	g.Eventually(h.condition(xpv2.TypeReady)).Should(holds())

	t.Log("Deleting the composite empties AWS")
	c.deletePool(t, h, aws)
}

func (c *cluster) deletePool(t *testing.T, h *history, aws *awssim.Region) {
	t.Helper()
	g, xr := expect(t), h.latest()
	g.Expect(c.Kubectl(t.Context(), "delete", "nodepool", "workers", "--timeout=3m")).Error().NotTo(HaveOccurred())
	g.Eventually(func() (int, error) { return c.collectGarbage(t, xr) }).Should(BeZero())
	g.Expect(aws.GroupNames()).To(BeEmpty())
	g.Expect(aws.TemplateNames()).To(BeEmpty())
}

// collectGarbage does Kubernetes' job once owner is gone: it deletes what owner
// controlled, in no helpful order. It returns how many resources it found.
func (c *cluster) collectGarbage(t *testing.T, owner metav1.Object) (int, error) {
	found := 0
	for _, kind := range []string{"LaunchTemplate", "AutoScalingGroup"} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: v1beta1.Group + "/v1beta1", Kind: kind + "List"}}
		if err := c.Client.List(t.Context(), list); err != nil {
			return 0, err
		}
		for _, o := range list.Items {
			if !metav1.IsControlledBy(&o, owner) {
				continue
			}
			found++
			o.APIVersion, o.Kind = v1beta1.Group+"/v1beta1", kind
			if err := c.Client.Delete(t.Context(), &o); client.IgnoreNotFound(err) != nil {
				return 0, err
			}
		}
	}
	return found, nil
}
