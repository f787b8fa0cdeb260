//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

const (
	region = "eu-west-1"
	poll   = time.Second
)

func testProvider(t *testing.T, c *cluster, r registry) {
	g := expect(t)
	sim := awssim.New(awssim.Options{LaunchDelay: time.Second, TerminateDelay: time.Second, DeleteDelay: time.Second})
	server := httptest.NewServer(c.asEKS(t).Beside(sim))
	t.Cleanup(server.Close)

	provider := &pkgv1.Provider{ObjectMeta: metav1.ObjectMeta{Name: providerPackage}}
	d := c.deployment(t, c.activeRevision(t, provider))
	g.Expect(d.Spec.Template.Spec.ServiceAccountName).To(Equal("provider-aws-autoscaling"))
	g.Expect(d.Spec.Template.Spec.Containers[0].Image).To(Equal(r.reference(providerPackage)))

	first := c.startPod(t, d)
	g.Expect(c.Client.Status().Patch(t.Context(), d, client.RawPatch(types.MergePatchType,
		[]byte(`{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`)))).To(Succeed())
	g.Eventually(c.condition(t, provider, pkgv1.TypeHealthy)).Should(holds())

	c.apply(t, strings.ReplaceAll(read(t, "test/e2e/testdata/provider-config.yaml"), "ENDPOINT", server.URL))

	// A rollout: the new pod is ready while the old one leads, and then takes over.
	leader := func() (string, error) { return c.leader(t) }
	g.Eventually(leader).ShouldNot(BeEmpty())
	old, err := leader()
	g.Expect(err).NotTo(HaveOccurred())
	c.startPod(t, d)
	g.Consistently(leader).WithTimeout(3 * time.Second).Should(Equal(old))
	g.Expect(first.Stop()).To(Succeed())
	g.Eventually(leader).ShouldNot(BeElementOf("", old))

	t.Run("Reference", func(t *testing.T) { testReference(t, c, sim) })
	t.Run("ReleasedNodePool", func(t *testing.T) { testReleasedNodePool(t, c, sim) })
	t.Run("NodePool", func(t *testing.T) { testNodePool(t, c, sim, server.URL) })
	t.Run("Drain", func(t *testing.T) { testDrain(t, c, sim) })
	t.Run("RBAC", func(t *testing.T) { testNothingWasForbidden(t, c) })
}

// deployment waits until Crossplane wants a pod of the provider, and has given it its role.
func (c *cluster) deployment(t *testing.T, revision string) *appsv1.Deployment {
	t.Helper()
	d := &appsv1.Deployment{}
	expect(t).Eventually(func(g Gomega) {
		// With safe-start there are no replicas until a kind is activated.
		g.Expect(c.Client.Get(t.Context(), client.ObjectKey{Namespace: systemNamespace, Name: revision}, d)).To(Succeed())
		g.Expect(d.Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))

		// Only a safe-start provider may watch CRDs.
		account := "system:serviceaccount:" + systemNamespace + ":" + d.Spec.Template.Spec.ServiceAccountName
		g.Expect(c.Kubectl(t.Context(), "auth", "can-i", "watch", "customresourcedefinitions", "--as", account)).To(HavePrefix("yes"))
	}).Should(Succeed())
	return d
}

// startPod does a kubelet's job: it runs the Deployment's image with its
// arguments, environment and service account, and waits for its probes.
func (c *cluster) startPod(t *testing.T, d *appsv1.Deployment) *stack.Process {
	t.Helper()
	g := expect(t)
	pod := d.Spec.Template.Spec
	container := pod.Containers[0]

	g.Expect(c.Client.Get(t.Context(), client.ObjectKey{Namespace: d.Namespace, Name: pod.ServiceAccountName}, &corev1.ServiceAccount{})).
		To(Succeed())
	access, err := c.ServiceAccount(t.Context(), d.Namespace, pod.ServiceAccountName)
	g.Expect(err).NotTo(HaveOccurred())

	env := []string{"KUBECONFIG=" + access.Kubeconfig}
	for _, e := range container.Env {
		switch {
		case e.ValueFrom == nil:
			env = append(env, e.Name+"="+e.Value)
		case e.ValueFrom.FieldRef != nil && e.ValueFrom.FieldRef.FieldPath == "metadata.namespace":
			env = append(env, e.Name+"="+d.Namespace)
		}
	}

	// Pods have a network each, and these share one.
	health := freeAddress(t)
	args := slices.Concat(container.Args, []string{
		"--health-probe-bind-address=" + health, "--metrics-bind-address=" + freeAddress(t), "--poll=" + poll.String(),
	})
	p := start(t, env, pull(t, container.Image).entrypoint, args...)
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		g.Expect(p.WaitForHTTP(t.Context(), "http://"+health+probe.HTTPGet.Path)).To(Succeed())
	}
	return p
}

// leader returns who holds the provider's Lease. Crossplane itself takes none here.
func (c *cluster) leader(t *testing.T) (string, error) {
	leases := &coordinationv1.LeaseList{}
	if err := c.Client.List(t.Context(), leases, client.InNamespace(systemNamespace)); err != nil {
		return "", err
	}
	if len(leases.Items) != 1 {
		return "", fmt.Errorf("want one Lease, got %d", len(leases.Items))
	}
	return ptr.Deref(leases.Items[0].Spec.HolderIdentity, ""), nil
}

// testReference follows a reference to another provider's kind, which only the
// reference RBAC lets the provider read.
func testReference(t *testing.T, c *cluster, sim *awssim.Sim) {
	g := expect(t)
	subnet := targets.Resource{Kind: targets.Subnet, Namespace: metav1.NamespaceDefault, Name: "private", Value: "subnet-0ccccccccccccccc1"}
	g.Expect(c.Client.Create(t.Context(), subnet.Kind.CRD())).To(Succeed())
	g.Eventually(func() error { return subnet.Apply(t.Context(), c.Client) }).Should(Succeed())

	manifests := read(t, "test/e2e/testdata/reference.yaml")
	c.apply(t, manifests)
	group := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "referrer"}}
	g.Eventually(c.condition(t, group, xpv2.TypeReady)).Should(holds(),
		func() string { return group.GetCondition(xpv2.TypeSynced).Message })

	live, _ := sim.Region(region).Group(group.Name)
	g.Expect(live.VPCZoneIdentifier).To(HaveValue(Equal(subnet.Value)))
	g.Expect(c.KubectlWithInput(t.Context(), manifests, "delete", "--timeout=3m", "-f", "-")).Error().NotTo(HaveOccurred())
}

// testNothingWasForbidden reads the audit log, because a client can swallow a
// refusal, as the event recorder does.
func testNothingWasForbidden(t *testing.T, c *cluster) {
	g := expect(t)
	log, err := os.ReadFile(c.auditLog)
	g.Expect(err).NotTo(HaveOccurred())

	var requests int
	var forbidden []string
	// The last line may be half written.
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		var event struct {
			Verb, RequestURI string
			ResponseStatus   struct{ Code int }
		}
		g.Expect(json.Unmarshal(line, &event)).To(Succeed())
		requests++
		if event.ResponseStatus.Code == http.StatusForbidden {
			forbidden = append(forbidden, event.Verb+" "+event.RequestURI)
		}
	}
	g.Expect(requests).NotTo(BeZero())
	g.Expect(slices.Compact(slices.Sorted(slices.Values(forbidden)))).To(BeEmpty())
}
