package upgrade

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// patience outlasts the 30 seconds for which a new provider distrusts AWS's reads.
const patience = 2 * time.Minute

var cluster stack.Shared

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	os.Exit(cluster.Run(m))
}

// A site is a cluster and an AWS. Refreshes and deletions there last until the
// test moves AWS's clock.
type site struct {
	*harness.World

	t *testing.T
}

// newSite returns a site that has the release's CRDs and no provider.
func newSite(t *testing.T) site {
	t.Helper()
	k := cluster.Get(t)
	installCRDs(t, k, releaseRoot(t))
	s := site{t: t,
		World: harness.New(t, k, harness.Options{Stopped: true, Sim: awssim.Options{RefreshDuration: time.Hour, DeleteDelay: time.Hour}})}
	s.SetDefaultEventuallyTimeout(patience)
	s.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	return s
}

func releaseRoot(t *testing.T) string {
	t.Helper()
	root, err := stack.ReleaseRoot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// installCRDs creates or replaces the CRDs with those of the source in root.
func installCRDs(t *testing.T, k *stack.Kubernetes, root string) {
	t.Helper()
	NewWithT(t).Expect(envtest.InstallCRDs(k.Config, envtest.CRDInstallOptions{
		Paths: []string{filepath.Join(root, "package", "provider", "crds")}, ErrorIfPathMissing: true, MaxTime: patience,
	})).Error().NotTo(HaveOccurred())
}

// binaries builds a command of the release, and the same of today.
func binaries(t *testing.T, pkg string) (release, today string) {
	t.Helper()
	release, err := stack.BuildRelease(t.Context(), pkg)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	today, err = stack.Build(t.Context(), pkg)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return release, today
}

// A program is a running provider or function.
type program struct {
	*stack.Process

	metricsURL string
}

func start(t *testing.T, c stack.Command) program {
	t.Helper()
	g := NewWithT(t)
	address, err := stack.FreeAddress()
	g.Expect(err).NotTo(HaveOccurred())
	c.Args, c.Log = append(c.Args, "--metrics-bind-address="+address), filepath.Join(t.TempDir(), "log")
	process, err := stack.Start(c)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		process.Kill()
		if log := process.Output(); t.Failed() {
			t.Logf("The end of the log of %s:\n%s", c.Path, log[max(0, len(log)-3000):])
		}
	})
	p := program{Process: process, metricsURL: "http://" + address + "/metrics"}
	g.Expect(p.WaitForHTTP(t.Context(), p.metricsURL)).To(Succeed())
	return p
}

func (s site) startProvider(binary string) program {
	s.t.Helper()
	return start(s.t, stack.Command{
		Path: binary, Env: append(stack.OfflineEnv(), "KUBECONFIG="+s.Kube.Kubeconfig),
		Args: []string{"--poll=1s", "--max-aws-rate=1000", "--default-endpoint=" + s.Endpoint, "--health-probe-bind-address=0"},
	})
}

func (s site) applyTemplate(name, forProvider string) {
	s.t.Helper()
	s.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: LaunchTemplate, metadata: {name: %s},
  spec: {providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {region: %s, %s}}}`, name, harness.Region, forProvider))
}

func (s site) template(name string) *v1beta1.LaunchTemplate {
	s.t.Helper()
	var t v1beta1.LaunchTemplate
	s.Expect(s.Kube.Client.Get(s.Ctx, s.Key(name), &t)).To(Succeed())
	return &t
}

// settleTemplate waits until a template is synced at a version, and checks that AWS has no other beyond it.
func (s site) settleTemplate(name string, version int) {
	s.t.Helper()
	s.Eventually(s.template).WithArguments(name).Should(And(
		harness.HaveCondition(xpv2.TypeSynced, true),
		HaveField("Status.AtProvider.LatestVersion", BeEquivalentTo(version)),
		HaveField("Status.Drift", BeEmpty()),
	))
	live, _ := s.Cloud.Template(name)
	s.Expect(live.Versions).To(HaveLen(version), name)
}

func (s site) inAWS(name string) awssim.Group {
	s.t.Helper()
	g, ok := s.Cloud.Group(name)
	s.Expect(ok).To(BeTrue(), "AWS has no group %s", name)
	return g
}

func (s site) awaitRefresh(name string) {
	s.t.Helper()
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "InProgress"))
}

// fastForward moves AWS's clock on until the assertions hold.
func (s site) fastForward(assertions func(Gomega)) {
	s.t.Helper()
	s.Eventually(func(g Gomega) {
		s.Sim.Advance(time.Hour)
		assertions(g)
	}).Should(Succeed())
}

// writes returns "resource operation" for each of the provider's writes to AWS, sorted.
func (s site) writes() []string {
	var all []string
	for _, c := range s.Calls() {
		if c.Write {
			all = append(all, c.Resource+" "+c.Operation)
		}
	}
	slices.Sort(all)
	return all
}

func call(name, operation string) func(awssim.Call) bool {
	return func(c awssim.Call) bool { return c.Resource == name && c.Operation == operation }
}

// hang makes the next such call go unanswered until the test ends. AWS has
// carried it out if accepted. The channel is closed once the call hangs.
func (s site) hang(name, operation string, accepted bool) <-chan struct{} {
	reached := make(chan struct{})
	ctx, cancel := context.WithCancel(s.Ctx)
	s.t.Cleanup(cancel)
	s.Sim.Inject(awssim.Fault{Match: call(name, operation), Times: 1, Drop: true, AfterApply: accepted, Hook: func(awssim.Call) {
		close(reached)
		<-ctx.Done()
	}})
	return reached
}
