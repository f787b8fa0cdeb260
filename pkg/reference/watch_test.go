package reference

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

// A tap records the requests of a client, and stalls those for one path.
type tap struct {
	next  http.RoundTripper
	stall string

	mu       sync.Mutex
	requests []*http.Request
}

func (t *tap) RoundTrip(req *http.Request) (*http.Response, error) {
	t.mu.Lock()
	t.requests = append(t.requests, req)
	t.mu.Unlock()
	if req.URL.Path == t.stall {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	return t.next.RoundTrip(req)
}

func (t *tap) urls(keep func(*http.Request) bool) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := slices.DeleteFunc(slices.Clone(t.requests), func(r *http.Request) bool { return !keep(r) })
	return each(kept, func(r *http.Request) string { return r.URL.RequestURI() })
}

func (t *tap) all() []string {
	return t.urls(func(*http.Request) bool { return true })
}

func (t *tap) openWatches() []string {
	return t.urls(func(r *http.Request) bool { return r.URL.Query().Has("watch") && r.Context().Err() == nil })
}

func startResolver(t *testing.T, cfg *rest.Config, requests *tap) *Resolver {
	t.Helper()
	g := NewWithT(t)
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper {
		requests.next = next
		return requests
	})
	mgr, err := ctrl.NewManager(cfg, ctrl.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	g.Expect(err).NotTo(HaveOccurred())
	r, err := NewResolver(mgr)
	g.Expect(err).NotTo(HaveOccurred())
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { g.Expect(<-stopped).To(Succeed()) })
	return r
}

// A dependant resolves one field once, and after that only when it is woken. So
// whatever it comes to see, it saw without polling.
type dependant struct {
	target wake.Target

	mu     sync.Mutex
	result string
	runs   int
}

func depend(t *testing.T, r *Resolver, field func(*[]string) Field) *dependant {
	t.Helper()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	var wakes wake.Queue
	NewWithT(t).Expect(wakes.Start(t.Context(), queue)).To(Succeed())
	d := &dependant{target: wakes.Target(types.NamespacedName{Name: "workers"})}
	d.target.Wake()
	context.AfterFunc(t.Context(), queue.ShutDown)
	go func() {
		var previous []v1beta1.ResolvedReference
		for req, done := queue.Get(); !done; req, done = queue.Get() {
			var values []string
			var err error
			previous, err = r.Resolve(t.Context(), d.target, owner, []Field{field(&values)}, previous)
			d.mu.Lock()
			d.result, d.runs = strings.Join(values, " "), d.runs+1
			if err != nil {
				d.result = err.Error()
			} else if previous[0].Version != "" {
				d.result += "@" + previous[0].Version
			}
			d.mu.Unlock()
			queue.Done(req)
		}
	}()
	return d
}

func (d *dependant) sees() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.result
}

func (d *dependant) reconciles() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.runs
}

func named(target Target, name, group string) func(*[]string) Field {
	return func(values *[]string) Field {
		return Many("spec.ids", target, values, []v1beta1.Reference{{Name: name, APIGroup: group}}, nil)
	}
}

type cluster struct {
	*stack.Kubernetes
}

func (c cluster) apply(t *testing.T, r targets.Resource) {
	t.Helper()
	r.Namespace = owner.Namespace
	// A new CRD is not served at once.
	patient(t).Eventually(func() error { return r.Apply(t.Context(), c.Client) }).Should(Succeed())
}

func patient(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(2 * time.Second)
	return g
}

func TestWatches(t *testing.T) {
	stack.Require(t, stack.KubernetesPrograms...)
	g := NewWithT(t)
	late := []targets.Kind{targets.Topic, targets.ContribTopic, targets.Topic.Cluster()}
	k, err := stack.StartKubernetes(stack.KubernetesOptions{
		CRDs: targets.CRDs(slices.DeleteFunc(targets.All(), func(k targets.Kind) bool { return slices.Contains(late, k) })...),
	})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(k.Stop()).To(Succeed()) })
	for _, name := range []string{owner.Namespace, "crossplane-system"} {
		g.Expect(k.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})).To(Succeed())
	}

	// In order: the first two install the kinds that the others take for granted.
	c := cluster{k}
	t.Run("CRDComesAndGoes", c.testCRDComesAndGoes)
	t.Run("LeastPrivilege", c.testLeastPrivilege)
	t.Run("EveryKind", c.testEveryKind)
	t.Run("Selector", c.testSelector)
	t.Run("OnlyWhatIsUsed", c.testOnlyWhatIsUsed)
	t.Run("SilentAPI", c.testSilentAPI)
}

func (c cluster) testCRDComesAndGoes(t *testing.T) {
	g := patient(t)
	requests := &tap{}
	d := depend(t, startResolver(t, c.Config, requests), named(Topic, "late", ""))
	g.Eventually(d.sees).
		Should(ContainSubstring("the kind is not installed: install a provider that serves topics.sns.aws.m.upbound.io or"))
	g.Eventually(requests.openWatches).Should(HaveLen(3))
	g.Consistently(requests.all).Should(HaveLen(len(requests.all())), "an absent kind is awaited, not polled")
	g.Expect(requests.openWatches()).To(HaveEach(ContainSubstring("fieldSelector=metadata.name%3Dtopics.sns.")),
		"other CRDs are never read")

	for _, arn := range []string{"arn:first", "arn:second"} {
		g.Expect(c.Client.Create(t.Context(), targets.Topic.CRD())).To(Succeed())
		c.apply(t, targets.Resource{Kind: targets.Topic, Name: "late", Value: arn})
		g.Eventually(d.sees).Should(Equal(arn))

		g.Expect(c.Client.Delete(t.Context(), targets.Topic.CRD())).To(Succeed())
		g.Eventually(d.sees).Should(ContainSubstring("the kind is not installed"))
		g.Eventually(func() error {
			crd := targets.Topic.CRD()
			return c.Client.Get(t.Context(), client.ObjectKeyFromObject(crd), crd)
		}).ShouldNot(Succeed())
	}
}

// The service account can read neither the targets, at first, nor CRDs, ever.
func (c cluster) testLeastPrivilege(t *testing.T) {
	g := patient(t)
	access, err := c.ServiceAccount(t.Context(), "crossplane-system", "provider-aws-autoscaling")
	g.Expect(err).NotTo(HaveOccurred())
	r := startResolver(t, access.Config, &tap{})

	c.apply(t, targets.Resource{Kind: targets.Role, Name: "guarded", Value: "arn:role"})
	role, topic := depend(t, r, named(Role, "guarded", targets.Role.Group)), depend(t, r, named(Topic, "later", ""))
	g.Eventually(role.sees).
		Should(Equal("cannot resolve references: spec.ids: cannot get referenced resource: idRefs[0]: Role team-a/guarded: " +
			"RBAC forbids the provider to list and watch roles.iam.aws.m.upbound.io: " +
			"apply the ClusterRole and binding in cluster/rbac/references.yaml"))
	g.Eventually(topic.sees).Should(ContainSubstring("the kind is not installed"))

	g.Expect(c.Kubectl(t.Context(), "apply", "-f", rbacFile)).Error().NotTo(HaveOccurred())
	g.Eventually(role.sees).Should(Equal("arn:role"))

	for _, crd := range targets.CRDs(targets.Topic, targets.Topic.Cluster(), targets.ContribTopic) {
		g.Expect(c.Client.Create(t.Context(), crd)).To(Succeed())
	}
	c.apply(t, targets.Resource{Kind: targets.ContribTopic, Name: "later", Value: "arn:topic"})
	g.Eventually(topic.sees).Should(Equal("arn:topic"))
}

func (c cluster) testEveryKind(t *testing.T) {
	g := patient(t)
	r := startResolver(t, c.Config, &tap{})
	byKind := map[string]Target{
		"Subnet": Subnet, "LaunchTemplate": LaunchTemplate, "SecurityGroup": SecurityGroup, "PlacementGroup": PlacementGroup,
		"LBTargetGroup": TargetGroup, "TargetGroup": TargetGroup, "ELB": ClassicLoadBalancer, "Role": Role, "Key": KMSKey,
		"ServiceLinkedRole": ServiceLinkedRole, "InstanceProfile": InstanceProfile, "Topic": Topic,
	}
	for _, kind := range targets.All() {
		res := targets.Resource{Kind: kind, Name: "each"}
		c.apply(t, res)
		d := depend(t, r, named(byKind[kind.Kind], res.Name, kind.Group))
		g.Eventually(d.sees).Should(ContainSubstring(causeEmpty), "%v: an external name alone is not a value", kind)

		res.Value = "id-in-" + kind.Group
		want := res.Value
		if kind.VersionPath != "" {
			res.Version, want = 3, want+"@3"
		}
		c.apply(t, res)
		g.Eventually(d.sees).Should(Equal(want), "%v", kind)
	}
}

func (c cluster) testSelector(t *testing.T) {
	g := patient(t)
	d := depend(t, startResolver(t, c.Config, &tap{}), func(values *[]string) Field {
		return Many("spec.ids", Subnet, values, nil, &v1beta1.Selector{MatchLabels: map[string]string{"a": "1", "b": "2"}})
	})
	g.Eventually(d.sees).Should(ContainSubstring(causeNoMatch))

	both := map[string]string{"a": "1", "b": "2"}
	x := targets.Resource{Kind: targets.Subnet, Namespace: owner.Namespace, Name: "x", Labels: both, Value: "subnet-x"}
	y := targets.Resource{Kind: targets.ContribSubnet, Name: "y", Labels: both, Value: "subnet-y"}
	c.apply(t, x)
	c.apply(t, y)
	g.Eventually(d.sees).Should(Equal("subnet-x subnet-y"))

	for _, labels := range []map[string]string{{"a": "1"}, {"b": "2"}} {
		y.Labels = labels
		c.apply(t, y)
		g.Eventually(d.sees).Should(Equal("subnet-x"), "losing either label ends the match")
		y.Labels = both
		c.apply(t, y)
		g.Eventually(d.sees).Should(Equal("subnet-x subnet-y"))
	}

	g.Expect(x.Delete(t.Context(), c.Client)).To(Succeed())
	g.Eventually(d.sees).Should(Equal("subnet-y"))
}

func (c cluster) testOnlyWhatIsUsed(t *testing.T) {
	g := patient(t)
	requests := &tap{}
	r := startResolver(t, c.Config, requests)
	g.Expect(r.Resolve(t.Context(), new(wake.Queue).Target(types.NamespacedName{}), owner,
		[]Field{One("spec.id", Subnet, new(*string), nil, nil)}, nil)).To(BeEmpty())
	g.Expect(requests.all()).To(BeEmpty())

	used := targets.Resource{Kind: targets.SecurityGroup, Namespace: owner.Namespace, Name: "used", Value: "sg-1"}
	c.apply(t, used)
	d := depend(t, r, named(SecurityGroup, used.Name, used.Kind.Group))
	g.Eventually(d.sees).Should(Equal("sg-1"))
	g.Expect(requests.all()).To(HaveEach(HavePrefix("/apis/" + used.Kind.Group)))

	before := d.reconciles()
	c.apply(t, targets.Resource{Kind: used.Kind, Name: "unrelated", Value: "sg-2"})
	g.Expect(c.Client.Patch(t.Context(), used.Object(), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"description":"new"}}`)))).
		To(Succeed())
	g.Consistently(d.reconciles).Should(Equal(before), "changes that it cannot see do not wake it")

	g.Expect(requests.openWatches()).NotTo(BeEmpty())
	r.Forget(d.target)
	g.Eventually(requests.openWatches).Should(BeEmpty())
}

func (c cluster) testSilentAPI(t *testing.T) {
	g := patient(t)
	r := startResolver(t, c.Config, &tap{stall: "/apis/iam.aws.m.upbound.io/v1beta1/roles"})
	c.apply(t, targets.Resource{Kind: targets.Subnet, Name: "fine", Value: "subnet-fine"})
	stalled, other := depend(t, r, named(Role, "any", "")), depend(t, r, named(Subnet, "fine", ""))
	g.Eventually(stalled.sees).Should(ContainSubstring("cannot read roles.iam.aws.m.upbound.io: the API server has not answered yet"))
	g.Eventually(other.sees).Should(Equal("subnet-fine"))
}
