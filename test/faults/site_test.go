package faults

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	clusterConfig = "providerConfigRef: {kind: ClusterProviderConfig, name: default}"

	// patience outlasts a lease and AWS's lag together, which take a minute in production.
	patience = 3 * time.Minute
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores. The command line still wins.
	if err := flag.Set("test.parallel", "3"); err != nil {
		panic(err)
	}
	if err := stack.GoOffline(); err != nil {
		panic(err)
	}
	ctrl.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

var binary = sync.OnceValues(func() (string, error) { return stack.Build(context.Background(), "./cmd/provider") })

func startKubernetes(t *testing.T, o stack.KubernetesOptions) *stack.Kubernetes {
	t.Helper()
	stack.Require(t, stack.KubernetesPrograms...)
	t.Parallel()
	k, err := stack.StartKubernetes(o)
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(k.Stop()).To(Succeed()) })
	return k
}

// A site is a cluster and an AWS, with a ClusterProviderConfig that joins them.
type site struct {
	*harness.World

	t *testing.T
}

func newSite(t *testing.T) site {
	t.Helper()
	return siteOn(t, startKubernetes(t, stack.KubernetesOptions{ProviderCRDs: true}))
}

func siteOn(t *testing.T, k *stack.Kubernetes) site {
	t.Helper()
	s := site{World: harness.New(t, k, harness.Options{Stopped: true}), t: t}
	s.SetDefaultEventuallyTimeout(patience)
	s.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	s.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default},
  spec: {endpoint: {url: %q}, credentials: {source: Secret, secretRef: {namespace: %s, name: default, key: credentials}}}}`, s.Endpoint,
		s.Namespace))
	return s
}

// A replica is one running provider.
type replica struct {
	*stack.Process

	health, metrics string
}

func startReplica(t *testing.T, k *stack.Kubernetes, args ...string) replica {
	t.Helper()
	g := NewWithT(t)
	path, err := binary()
	g.Expect(err).NotTo(HaveOccurred())
	health, err := stack.FreeAddress()
	g.Expect(err).NotTo(HaveOccurred())
	metrics, err := stack.FreeAddress()
	g.Expect(err).NotTo(HaveOccurred())

	p, err := stack.Start(stack.Command{
		Path: path, Env: append(stack.OfflineEnv(), "KUBECONFIG="+k.Kubeconfig), Log: filepath.Join(t.TempDir(), "provider.log"),
		Args: append([]string{
			"--poll=1s", "--debug", "--health-probe-bind-address=" + health, "--metrics-bind-address=" + metrics,
		}, args...),
	})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		p.Kill()
		if log := p.Output(); t.Failed() {
			t.Logf("The end of the provider's log:\n%s", log[max(0, len(log)-6000):])
		}
	})
	r := replica{Process: p, health: "http://" + health, metrics: "http://" + metrics}
	g.Expect(p.WaitForHTTP(t.Context(), r.health+"/readyz")).To(Succeed())
	return r
}

func (s site) start() replica {
	s.t.Helper()
	return startReplica(s.t, s.Kube)
}

// startPair starts two replicas, of which the first leads.
func (s site) startPair() (leader, standby replica) {
	s.t.Helper()
	args := []string{"--leader-election", "--leader-election-namespace=" + s.Namespace}
	leader = startReplica(s.t, s.Kube, args...)
	s.Eventually(s.leaseHolder).ShouldNot(BeEmpty())
	return leader, startReplica(s.t, s.Kube, args...)
}

func (s site) leaseHolder() string {
	var leases coordinationv1.LeaseList
	s.Expect(s.Kube.Client.List(s.Ctx, &leases, client.InNamespace(s.Namespace))).To(Succeed())
	if len(leases.Items) == 0 {
		return ""
	}
	return ptr.Deref(leases.Items[0].Spec.HolderIdentity, "")
}

func (s site) applyGroup(name string, specs ...string) {
	s.t.Helper()
	s.ApplyGroup(name, append([]string{clusterConfig}, specs...)...)
}

func (s site) settleGroup(name string, specs ...string) {
	s.t.Helper()
	s.applyGroup(name, specs...)
	s.Settle(name)
}

func (s site) applyTemplate(name, image string) {
	s.t.Helper()
	s.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {name: %s},
  spec: {%s, forProvider: {region: %s, launchTemplateData: {imageID: %s, instanceType: m5.large}}}}`, name, clusterConfig,
		harness.Region, image))
}

// settleTemplate waits until a template is synced at a version, and checks that AWS has no other beyond it.
func (s site) settleTemplate(name string, version int) {
	s.t.Helper()
	s.Eventually(func(g Gomega) {
		var t v1beta1.LaunchTemplate
		g.Expect(s.Kube.Client.Get(s.Ctx, s.Key(name), &t)).To(Succeed())
		g.Expect(&t).To(harness.HaveCondition(xpv2.TypeSynced, true))
		g.Expect(t.Status.AtProvider.LatestVersion).To(BeEquivalentTo(version))
	}).Should(Succeed())
	live, _ := s.Cloud.Template(name)
	s.Expect(live.Versions).To(HaveLen(version))
}

// applied counts the provider's calls that AWS carried out.
func (s site) applied(operation, name string) int {
	return len(slices.DeleteFunc(s.Calls(operation), func(c awssim.Call) bool { return !c.Applied || c.Resource != name }))
}

// stall blocks the next such call until release, and then fails it. AWS has
// carried it out by then if accepted. The channel is closed once the call is blocked.
func (s site) stall(operation, name string, accepted bool) (blocked <-chan struct{}, release func()) {
	reached, gate := make(chan struct{}), make(chan struct{})
	s.Sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return c.Operation == operation && c.Resource == name },
		Times: 1, Drop: true, AfterApply: accepted,
		Hook: func(awssim.Call) {
			close(reached)
			<-gate
		},
	})
	release = sync.OnceFunc(func() { close(gate) })
	s.t.Cleanup(release)
	return reached, release
}
