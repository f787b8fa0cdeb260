package providerconfig_test

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// countDelay is how long the controller lets changes gather.
const countDelay = 2 * time.Second

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

type fixture struct {
	*WithT
	*stack.Kubernetes
	t         *testing.T
	namespace string
	requests  stack.Requests
	cached    client.Client
	tracker   *providerconfig.Tracker
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{WithT: NewWithT(t), Kubernetes: cluster.Get(t), t: t}
	f.SetDefaultEventuallyTimeout(time.Minute)
	f.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	f.SetDefaultConsistentlyDuration(countDelay + time.Second)
	f.SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
	f.namespace = f.newNamespace()

	mgr, stop, err := f.StartManager(f.requests.Record(f.Config))
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { f.Expect(stop()).To(Succeed()) })
	f.Expect(providerconfig.Setup(mgr, controller.DefaultOptions())).To(Succeed())
	f.cached = mgr.GetClient()
	f.tracker = providerconfig.NewTracker(f.cached)
	return f
}

func (f *fixture) newNamespace() string {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	f.Expect(f.Client.Create(f.t.Context(), ns)).To(Succeed())
	return ns.Name
}

// config creates a ProviderConfig or, with no namespace, a ClusterProviderConfig.
func (f *fixture) config(namespace, name string) resource.ProviderConfig {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name}
	spec := v1beta1.ProviderConfigSpec{Credentials: v1beta1.ProviderCredentials{
		Source:    v1beta1.CredentialsSourceSecret,
		SecretRef: &v1beta1.CredentialsSecretRef{Namespace: f.namespace, Name: "aws", Key: "credentials"},
	}}
	var pc resource.ProviderConfig = &v1beta1.ProviderConfig{ObjectMeta: meta, Spec: spec}
	if namespace == "" {
		pc = &v1beta1.ClusterProviderConfig{ObjectMeta: meta, Spec: spec}
	}
	f.Expect(f.Client.Create(f.t.Context(), pc)).To(Succeed())
	f.Eventually(f.read(pc)).Should(HaveField("GetFinalizers()", ConsistOf("in-use.crossplane.io")))
	return pc
}

// group creates a resource and tracks it.
func (f *fixture) group(namespace, name, kind, config string) *v1beta1.AutoScalingGroup {
	mg := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	mg.Spec.ForProvider.Region = "eu-west-1"
	mg.SetManagementPolicies(xpv2.ManagementPolicies{xpv2.ManagementActionObserve})
	mg.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: kind, Name: config})
	f.Expect(f.Client.Create(f.t.Context(), mg)).To(Succeed())
	f.Expect(f.tracker.Track(f.t.Context(), mg)).To(Succeed())
	return mg
}

func (f *fixture) read(o client.Object) func() (client.Object, error) {
	return func() (client.Object, error) {
		fresh := o.DeepCopyObject().(client.Object)
		return fresh, f.Client.Get(f.t.Context(), client.ObjectKeyFromObject(o), fresh)
	}
}

func (f *fixture) gone(o client.Object) func() bool {
	return func() bool { _, err := f.read(o)(); return kerrors.IsNotFound(err) }
}

func (f *fixture) count(pattern string) int {
	n := 0
	for _, r := range f.requests.All() {
		if ok, _ := MatchRegexp(pattern).Match(r); ok {
			n++
		}
	}
	return n
}

func usageOf(mg client.Object) *v1beta1.ProviderConfigUsage {
	return &v1beta1.ProviderConfigUsage{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), Name: string(mg.GetUID())}}
}

func haveUsers(n int) OmegaMatcher { return HaveField("GetUsers()", BeEquivalentTo(n)) }

func TestABurstCostsOneWriteEachAndSettledResourcesNone(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	pc := f.config("", f.namespace)
	f.requests.Reset()

	began := time.Now()
	groups := make([]*v1beta1.AutoScalingGroup, 200)
	for i := range groups {
		groups[i] = f.group(f.namespace, "g"+strconv.Itoa(i), v1beta1.ClusterProviderConfigKind, pc.GetName())
		f.Expect(f.tracker.Protect(ctx, groups[i])).To(Succeed())
	}
	f.Eventually(f.read(pc)).Should(haveUsers(len(groups)))
	f.Expect(f.count(`^(POST|PUT|PATCH) .*/providerconfigusages`)).To(Equal(len(groups)))
	f.Expect(f.count(`^(PUT|PATCH) .*/clusterproviderconfigs/` + pc.GetName())).To(BeNumerically("<=", 2+int(time.Since(began)/countDelay)))

	f.requests.Reset()
	for _, mg := range groups {
		f.Expect(f.tracker.Track(ctx, mg)).To(Succeed())
		f.Expect(f.tracker.Protect(ctx, mg)).To(Succeed())
	}
	f.Consistently(f.requests.All).ShouldNot(ContainElement(ContainSubstring(f.namespace)))
}

func TestConfigsOfOneNameCountOnlyTheirOwnUsers(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	// Longer than a label can hold.
	name := f.namespace + strings.Repeat("-long", 20)
	a, b := f.namespace, f.newNamespace()
	inA, inB, shared, similar := f.config(a, name), f.config(b, name), f.config("", name), f.config(a, name+"er")

	mover := f.group(a, "one", v1beta1.ProviderConfigKind, name)
	f.group(a, "two", v1beta1.ClusterProviderConfigKind, name)
	f.group(b, "three", v1beta1.ClusterProviderConfigKind, name)
	f.Eventually(f.read(inA)).Should(haveUsers(1))
	f.Eventually(f.read(shared)).Should(haveUsers(2))
	for _, unused := range []client.Object{inB, similar} {
		f.Expect(f.Client.Delete(ctx, unused)).To(Succeed())
		f.Eventually(f.gone(unused)).Should(BeTrue())
	}

	mover.Spec.ProviderConfigReference.Kind = v1beta1.ClusterProviderConfigKind
	f.Expect(f.tracker.Track(ctx, mover)).To(Succeed())
	f.Eventually(f.read(inA)).Should(haveUsers(0))
	f.Eventually(f.read(shared)).Should(haveUsers(3))
	f.Expect(f.read(usageOf(mover))()).To(HaveField("Finalizers", ConsistOf(resource.ProviderConfigUsageFinalizer)))
}

func TestAConfigInUseCannotBeDeleted(t *testing.T) {
	for kind, namespaced := range map[string]bool{v1beta1.ProviderConfigKind: true, v1beta1.ClusterProviderConfigKind: false} {
		t.Run(kind, func(t *testing.T) {
			f, ctx := newFixture(t), t.Context()
			namespace := ""
			if namespaced {
				namespace = f.namespace
			}
			pc := f.config(namespace, f.namespace)
			var groups []*v1beta1.AutoScalingGroup
			for _, name := range []string{"e", "d", "c", "b", "a"} {
				groups = append(groups, f.group(f.namespace, name, kind, pc.GetName()))
			}
			// At once: the usages have not been counted yet.
			f.Expect(f.Client.Delete(ctx, pc)).To(Succeed())
			message := func(pc resource.ProviderConfig) string { return pc.GetCondition("Terminating").Message }
			prefix := "AutoScalingGroup " + f.namespace + "/"
			f.Eventually(f.read(pc)).Should(WithTransform(message, HaveSuffix(prefix+"a, "+prefix+"b, "+prefix+"c and 2 more")))

			for _, mg := range groups[1:] {
				f.Expect(f.tracker.Untrack(ctx, mg)).To(Succeed())
			}
			// As the garbage collector does in a foreground deletion, while the group still needs AWS.
			f.Expect(f.Client.Delete(ctx, usageOf(groups[0]))).To(Succeed())
			f.Eventually(f.read(pc)).Should(WithTransform(message, HaveSuffix(": "+prefix+"e")))
			f.Consistently(f.read(pc)).Should(haveUsers(1))

			f.Expect(f.tracker.Untrack(ctx, groups[0])).To(Succeed())
			f.Eventually(f.gone(pc)).Should(BeTrue())
		})
	}
}

func TestAbandonedUsagesAreFreed(t *testing.T) {
	f, ctx := newFixture(t), t.Context()

	// A resource that never connected has no finalizer, so nothing untracks it.
	// Its usage would hold up the namespace's deletion for ever.
	mg := f.group(f.namespace, "typo", v1beta1.ProviderConfigKind, "no such config")
	f.Expect(f.Client.Delete(ctx, mg)).To(Succeed())
	f.Expect(f.Client.Delete(ctx, usageOf(mg))).To(Succeed())
	f.Eventually(f.gone(usageOf(mg))).Should(BeTrue())

	// A restore gives the resource a new UID, and strips its old usage of its owner.
	pc := f.config(f.namespace, "aws")
	old := f.group(f.namespace, "restored", v1beta1.ProviderConfigKind, "aws")
	f.Expect(f.Client.Delete(ctx, old)).To(Succeed())
	restored := f.group(f.namespace, "restored", v1beta1.ProviderConfigKind, "aws")
	f.Expect(f.Kubectl(ctx, "-n", f.namespace, "patch", "providerconfigusage", string(old.UID), "--type=merge", "-p",
		`{"metadata":{"ownerReferences":null}}`)).Error().NotTo(HaveOccurred())
	f.Eventually(f.read(usageOf(old))).Should(HaveField("Finalizers", BeEmpty()))
	f.Eventually(f.read(pc)).Should(haveUsers(1))

	// A usage that outlives its resource must not hold its config, even with no garbage collector.
	f.Expect(f.Client.Delete(ctx, restored)).To(Succeed())
	f.Expect(f.Client.Delete(ctx, pc)).To(Succeed())
	f.Eventually(f.gone(pc)).Should(BeTrue())
	f.Expect(f.read(usageOf(restored))()).To(HaveField("Finalizers", BeEmpty()))
}

func TestTrackingNeverHoldsUpADeletion(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	mg := f.group(f.namespace, "g", v1beta1.ProviderConfigKind, "aws")
	untrack := func() {
		f.Expect(f.tracker.Untrack(ctx, mg)).To(Succeed())
		f.Expect(f.Client.Delete(ctx, usageOf(mg))).To(Succeed()) // As the garbage collector would.
		f.Eventually(f.cached.Get).WithArguments(ctx, client.ObjectKeyFromObject(usageOf(mg)),
			usageOf(mg)).Should(MatchError(kerrors.IsNotFound, "IsNotFound"))
	}
	f.Eventually(f.cached.Get).WithArguments(ctx, client.ObjectKeyFromObject(usageOf(mg)), usageOf(mg)).Should(Succeed())
	untrack()

	// A foreground deletion waits for the usage, so a late reconcile must not bring it back.
	finished := mg.DeepCopy()
	finished.DeletionTimestamp, finished.Finalizers = new(metav1.Now()), []string{metav1.FinalizerDeleteDependents}
	f.Expect(f.tracker.Track(ctx, finished)).To(Succeed())
	f.Expect(f.gone(usageOf(mg))()).To(BeTrue())

	// A namespace that is being deleted refuses new usages, once the API server has noticed.
	f.Expect(f.Client.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}})).To(Succeed())
	probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "probe"}}
	f.Eventually(f.Client.Create).WithArguments(ctx, probe, client.DryRunAll).Should(MatchError(kerrors.IsForbidden, "IsForbidden"))
	f.Expect(f.tracker.Track(ctx, mg)).To(Succeed())
}
