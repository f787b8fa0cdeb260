//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	pkgv1 "github.com/crossplane/crossplane/apis/v2/pkg/v1"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	systemNamespace = "crossplane-system"
	caSecret        = "crossplane-root-ca"
	clientSecret    = "crossplane-tls-client"
)

// A cluster is an API server with Crossplane running against it.
type cluster struct {
	*stack.Kubernetes

	// auditLog holds every request that the provider made.
	auditLog string
}

// startCrossplane does what Crossplane's Helm chart does, except that
// Crossplane runs as the administrator and installs no default package.
func startCrossplane(t *testing.T, coreArgs ...string) *cluster {
	t.Helper()
	g := expect(t)

	c := &cluster{auditLog: filepath.Join(t.TempDir(), "audit.log")}
	var err error
	c.Kubernetes, err = stack.StartKubernetes(stack.KubernetesOptions{APIServerFlags: map[string]string{
		"audit-log-path":    c.auditLog,
		"audit-policy-file": filepath.Join(stack.Root(), "test", "e2e", "testdata", "audit-policy.yaml"),
	}})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(c.Stop()).To(Succeed()) })
	g.Expect(pkgv1.AddToScheme(c.Scheme)).To(Succeed())

	g.Expect(c.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: systemNamespace}})).To(Succeed())
	g.Expect(c.Client.Create(t.Context(),
		&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: systemNamespace, Name: "crossplane"}})).To(Succeed())

	core := tool("crossplane-core")
	env := []string{
		"KUBECONFIG=" + c.Kubeconfig,
		"POD_NAMESPACE=" + systemNamespace,
		"ENABLE_WEBHOOKS=false",
		"CRDS_PATH=" + filepath.Join(stack.Root(), ".cache", "e2e", "crds"),
		"TLS_CA_SECRET_NAME=" + caSecret,
		"TLS_CLIENT_SECRET_NAME=" + clientSecret,
	}
	// It can fail on a kind whose CRD it has only just created. In a pod it is restarted too.
	g.Eventually(func(g Gomega) {
		cmd := exec.CommandContext(t.Context(), core, "core", "init", "--activation", "*")
		cmd.Env = append(stack.OfflineEnv(), env...)
		out, err := cmd.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", out)
	}).Should(Succeed())

	// Core takes only a port for these, and listens on every interface.
	health := freePort(t)
	p := start(t, append(env,
		"METRICS_PORT="+freePort(t),
		"HEALTH_PROBE_PORT="+health,
		"TLS_CLIENT_CERTS_DIR="+mount(t, c.secret(t, clientSecret)),
		"XPKG_CACHE_DIR="+t.TempDir(),
		// A function's Service would not resolve here, so the test is their runtime.
		"PACKAGE_RUNTIME=Provider=Deployment;Function=External",
	), core, append([]string{"core", "start",
		// The test packs a composite's whole life into seconds. After the default 100
		// events Crossplane would look at it only once or twice a minute.
		"--circuit-breaker-burst=1000"}, coreArgs...)...)
	start(t, env, core, "rbac", "start")
	g.Expect(p.WaitForHTTP(t.Context(), "http://127.0.0.1:"+health+"/readyz")).To(Succeed())
	return c
}

// apply is kubectl apply. It tries again while a kind is not served yet.
func (c *cluster) apply(t *testing.T, manifests string) {
	t.Helper()
	expect(t).Eventually(func() error {
		_, err := c.KubectlWithInput(t.Context(), manifests, "apply", "-f", "-")
		return err
	}).Should(Succeed())
}

func (c *cluster) secret(t *testing.T, name string) map[string][]byte {
	t.Helper()
	s := &corev1.Secret{}
	expect(t).Expect(c.Client.Get(t.Context(), client.ObjectKey{Namespace: systemNamespace, Name: name}, s)).To(Succeed())
	return s.Data
}

type conditioned interface {
	client.Object
	GetCondition(xpv2.ConditionType) xpv2.Condition
}

// condition returns a function for Eventually that reads o again and gives one of its conditions.
func (c *cluster) condition(t *testing.T, o conditioned, kind xpv2.ConditionType) func() (xpv2.Condition, error) {
	return func() (xpv2.Condition, error) {
		err := c.Client.Get(t.Context(), client.ObjectKeyFromObject(o), o)
		return o.GetCondition(kind), err
	}
}

func holds() types.GomegaMatcher { return HaveField("Status", corev1.ConditionTrue) }

// activeRevision waits for Crossplane to make a revision of the package, and returns its name.
func (c *cluster) activeRevision(t *testing.T, pkg pkgv1.Package) string {
	t.Helper()
	expect(t).Eventually(func(g Gomega) {
		g.Expect(c.Client.Get(t.Context(), client.ObjectKeyFromObject(pkg), pkg)).To(Succeed())
		g.Expect(pkg.GetCurrentRevision()).NotTo(BeEmpty(), pkg.GetCondition(pkgv1.TypeInstalled).Message)
	}).Should(Succeed())
	return pkg.GetCurrentRevision()
}
