//go:build e2e

package e2e

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// testDrain drains a node of the provider's own cluster, which only the shipped RBAC lets it do.
func testDrain(t *testing.T, c *cluster, sim *awssim.Sim) {
	g, cloud := expect(t), sim.Region(region)
	group := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "drained"}}
	kubelets := kubelet.Start(kubelet.Options{
		Client: c.Client, Cloud: cloud, Groups: []string{group.Name}, Pool: "e2e", Namespace: group.Namespace,
	})
	t.Cleanup(kubelets.Stop)

	manifests := read(t, "test/e2e/testdata/nodes.yaml")
	c.apply(t, manifests)
	g.Eventually(c.condition(t, group, xpv2.TypeReady)).Should(holds(),
		func() string { return group.GetCondition(xpv2.TypeSynced).Message })
	g.Eventually(c.condition(t, group, v1beta1.TypeClusterReachable)).Should(holds())

	live, _ := cloud.Group(group.Name)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: group.Namespace, Name: "web"},
		Spec: corev1.PodSpec{
			NodeName: kubelets.NodeName(*live.Instances[0].InstanceId), Containers: []corev1.Container{{Name: "web", Image: "web"}},
		},
	}
	g.Expect(c.Client.Create(t.Context(), pod)).To(Succeed())
	get := func() (*corev1.Pod, error) {
		return pod, c.Client.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)
	}
	g.Eventually(get).Should(HaveField("Status.Phase", corev1.PodRunning))

	g.Expect(c.KubectlWithInput(t.Context(), manifests, "delete", "--timeout=3m", "-f", "-")).Error().NotTo(HaveOccurred())
	g.Expect(c.Client.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)).To(MatchError(ContainSubstring("not found")))
	g.Expect(kubelets.Lost()).To(BeEmpty())
	g.Eventually(func() (string, error) {
		return c.Kubectl(t.Context(), "get", "events", "--field-selector=reason=DrainFinished", "-o", "name")
	}).ShouldNot(BeEmpty())
}
