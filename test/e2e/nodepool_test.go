//go:build e2e

package e2e

import (
	"testing"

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
)

var nodePool = schema.GroupVersionKind{Group: "example.org", Version: "v1alpha1", Kind: "NodePool"}

// testNodePool takes examples/nodepool through its whole life.
func testNodePool(t *testing.T, c *cluster, sim *awssim.Sim, endpoint string) {
	g, ctx, aws := expect(t), t.Context(), sim.Region(region)

	c.apply(t, read(t, "examples/nodepool/definition.yaml", "examples/nodepool/composition.yaml"))
	h := c.record(t, nodePool, "workers")
	c.apply(t, read(t, "examples/nodepool/nodepool.yaml"))

	g.Eventually(h.turnedReady).Should(Equal([]int{3}), func() string {
		return h.latest().GetCondition(xpv2.TypeSynced).Message + h.latest().GetCondition(resourcesReady).Message
	})
	g.Expect(aws.TemplateNames()).To(HaveLen(1))
	g.Expect(aws.GroupNames()).To(HaveLen(2))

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
		g.Expect(group.Generation).To(Equal(generation))
	}
	g.Eventually(resized).Should(Succeed())
	settled := group.ResourceVersion
	g.Consistently(resized).WithTimeout(10 * poll).Should(Succeed())
	g.Expect(group.ResourceVersion).To(Equal(settled), "neither the provider nor Crossplane writes to a group at rest")
	g.Expect(sim.Calls()).NotTo(ContainElement(And(HaveField("Write", true), Not(HaveField("AccessKeyID", "AKIAAUTOSCALER")))))

	t.Log("An edit of the composite reaches AWS, and leaves the size alone")
	g.Expect(c.Kubectl(ctx, "patch", "nodepool", "workers", "--type=merge", "--patch", `{"spec": {"maxSizePerZone": 20}}`)).Error().
		NotTo(HaveOccurred())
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
	xr := h.latest()
	g.Expect(c.Kubectl(ctx, "delete", "nodepool", "workers", "--timeout=3m")).Error().NotTo(HaveOccurred())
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
