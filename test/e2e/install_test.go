//go:build e2e

package e2e

import (
	"runtime"
	"strings"
	"testing"

	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const nextVersion = "v0.0.1-e2e"

// testInstall has a cluster of its own, in which Crossplane makes the function's Deployment too.
func testInstall(t *testing.T, r registry) {
	c := startCrossplane(t, "--package-runtime=Deployment")
	expect(t).Expect(c.Kubectl(t.Context(), "label", "namespace", systemNamespace, "pod-security.kubernetes.io/enforce=restricted")).
		Error().NotTo(HaveOccurred())
	takeOverAccount(t, c, r)
	c.apply(t, r.localize(t, "cluster/install/*.yaml", "cluster/rbac/*.yaml"))

	t.Run("PodSecurity", func(t *testing.T) { testPodSecurity(t, c) })
	t.Run("Upgrade", func(t *testing.T) { testUpgrade(t, c, r) })
}

// takeOverAccount installs with an old release's runtime config, under which Crossplane owns the
// ServiceAccount, and then follows the upgrade steps of CHANGELOG.md.
func takeOverAccount(t *testing.T, c *cluster, r registry) {
	g := expect(t)
	const config = "cluster/install/deployment-runtime-config.yaml"
	c.apply(t, read(t, "test/e2e/testdata/owned-account.yaml"))
	c.apply(t, r.localize(t, "cluster/install/provider.yaml"))
	g.Eventually(func() (string, error) {
		return c.Kubectl(t.Context(), "-n", systemNamespace, "get", "serviceaccount", providerPackage, "-o",
			"jsonpath={.metadata.ownerReferences[0].kind}")
	}).Should(Equal("ProviderRevision"))

	// Once the provider is healthy, no reconcile with the old config is still under way.
	provider := &pkgv1.Provider{ObjectMeta: metav1.ObjectMeta{Name: providerPackage}}
	c.makeAvailable(t, c.deployment(t, c.activeRevision(t, provider)))
	g.Eventually(c.condition(t, provider, pkgv1.TypeHealthy)).Should(holds())

	c.apply(t, read(t, config))
	g.Expect(c.Kubectl(t.Context(), "-n", systemNamespace, "patch", "serviceaccount", providerPackage,
		"--type=merge", "-p", `{"metadata":{"ownerReferences":null}}`)).Error().NotTo(HaveOccurred())
	c.apply(t, read(t, "cluster/install/service-account.yaml"))
}

// testPodSecurity asks the API server to admit each Deployment's pod, as its ReplicaSet would.
func testPodSecurity(t *testing.T, c *cluster) {
	for _, pkg := range []pkgv1.Package{
		&pkgv1.Provider{ObjectMeta: metav1.ObjectMeta{Name: providerPackage}},
		&pkgv1.Function{ObjectMeta: metav1.ObjectMeta{Name: readinessPackage}},
	} {
		g := expect(t)
		d, key := &appsv1.Deployment{}, client.ObjectKey{Namespace: systemNamespace, Name: c.activeRevision(t, pkg)}
		g.Eventually(func() error { return c.Client.Get(t.Context(), key, d) }).Should(Succeed())
		admit := func() error {
			pod := &corev1.Pod{ObjectMeta: *d.Spec.Template.ObjectMeta.DeepCopy(), Spec: *d.Spec.Template.Spec.DeepCopy()}
			pod.Namespace, pod.Name = d.Namespace, d.Name
			return c.Client.Create(t.Context(), pod, client.DryRunAll)
		}
		g.Expect(admit()).To(Succeed(), pkg.GetName())

		d.Spec.Template.Spec.Containers[0].SecurityContext = nil
		g.Expect(admit()).To(MatchError(ContainSubstring("violates PodSecurity")), "the level is enforced")
	}
}

func testUpgrade(t *testing.T, c *cluster, r registry) {
	g := expect(t)
	provider := &pkgv1.Provider{ObjectMeta: metav1.ObjectMeta{Name: providerPackage}}
	old := c.activeRevision(t, provider)
	c.makeAvailable(t, c.deployment(t, old))
	g.Eventually(c.condition(t, provider, pkgv1.TypeHealthy)).Should(holds())

	account, key := &corev1.ServiceAccount{}, client.ObjectKey{Namespace: systemNamespace, Name: providerPackage}
	g.Expect(c.Client.Get(t.Context(), key, account)).To(Succeed())
	g.Expect(account.OwnerReferences).To(BeEmpty(), "an owner would take the account with it")
	account.Annotations["eks.amazonaws.com/role-arn"] = "arn:aws:iam::111122223333:role/provider"
	g.Expect(c.Client.Update(t.Context(), account)).To(Succeed())

	run(t, "make", "publish-provider", "REGISTRY="+string(r), "VERSION="+nextVersion, "ARCHS="+runtime.GOARCH, "OUTPUT="+t.TempDir())
	c.apply(t, strings.ReplaceAll(r.localize(t, "cluster/install/*.yaml"), providerPackage+":"+version, providerPackage+":"+nextVersion))
	g.Eventually(func() string { return c.activeRevision(t, provider) }).ShouldNot(Equal(old))
	c.deleteRevision(t, old)

	d := c.deployment(t, provider.GetCurrentRevision())
	g.Expect(d.Spec.Template.Spec.ServiceAccountName).To(Equal(account.Name))
	pod := c.startPod(t, d)
	g.Eventually(pod.Output).Should(ContainSubstring(nextVersion))
	g.Eventually(func() (string, error) { return c.leader(t) }).ShouldNot(BeEmpty())
	c.makeAvailable(t, d)
	revision := &pkgv1.ProviderRevision{ObjectMeta: metav1.ObjectMeta{Name: d.Name}}
	g.Eventually(c.condition(t, revision, pkgv1.TypeRuntimeHealthy)).Should(holds())
	g.Eventually(c.condition(t, provider, pkgv1.TypeHealthy)).Should(holds())

	after := &corev1.ServiceAccount{}
	g.Expect(c.Client.Get(t.Context(), key, after)).To(Succeed())
	g.Expect(after.ObjectMeta).To(Equal(account.ObjectMeta), "nothing wrote to the account")
	for _, kind := range []string{"autoscalinggroups.autoscaling.aws.m.crossplane.io", "subnets.ec2.aws.m.upbound.io"} {
		g.Eventually(func() (bool, error) { return c.mayWatch(t, account, kind) }).Should(BeTrue(), kind)
	}
}

func (c *cluster) makeAvailable(t *testing.T, d *appsv1.Deployment) {
	t.Helper()
	expect(t).Expect(c.Client.Status().Patch(t.Context(), d, client.RawPatch(types.MergePatchType,
		[]byte(`{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`)))).To(Succeed())
}

// deleteRevision also does the garbage collector's job, so that the revision's permissions end with it.
func (c *cluster) deleteRevision(t *testing.T, name string) {
	t.Helper()
	g := expect(t)
	revision := &pkgv1.ProviderRevision{}
	g.Expect(c.Client.Get(t.Context(), client.ObjectKey{Name: name}, revision)).To(Succeed())
	g.Eventually(func() error {
		return c.Client.Get(t.Context(), client.ObjectKey{Namespace: systemNamespace, Name: name}, &appsv1.Deployment{})
	}).Should(MatchError(ContainSubstring("not found")))
	g.Expect(c.Kubectl(t.Context(), "delete", "providerrevision", name, "--timeout=3m")).Error().NotTo(HaveOccurred())

	bindings := &rbacv1.ClusterRoleBindingList{}
	g.Expect(c.Client.List(t.Context(), bindings)).To(Succeed())
	for _, b := range bindings.Items {
		if metav1.IsControlledBy(&b, revision) {
			g.Expect(c.Client.Delete(t.Context(), &b)).To(Succeed())
		}
	}
}

// mayWatch asks the API server directly, because kubectl cannot ask about a kind that is not installed.
func (c *cluster) mayWatch(t *testing.T, account *corev1.ServiceAccount, kind string) (bool, error) {
	resource, group, _ := strings.Cut(kind, ".")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + account.Namespace + ":" + account.Name,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "watch", Group: group, Resource: resource},
	}}
	err := c.Client.Create(t.Context(), review)
	return review.Status.Allowed, err
}
