package secrets_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var cluster stack.Shared

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

type fixture struct {
	*WithT
	*stack.Kubernetes
	t         *testing.T
	namespace string
	wakes     *stack.Wakes
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{WithT: NewWithT(t), Kubernetes: cluster.Get(t), t: t, wakes: stack.NewWakes(t.Context())}
	f.SetDefaultEventuallyTimeout(time.Minute)
	f.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	f.SetDefaultConsistentlyDuration(time.Second)
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	f.Expect(f.Client.Create(t.Context(), ns)).To(Succeed())
	f.namespace = ns.Name
	return f
}

func (f *fixture) cache(cfg *rest.Config) *secrets.Cache {
	c, err := secrets.New(cfg)
	f.Expect(err).NotTo(HaveOccurred())
	go c.Start(f.t.Context()) //nolint:errcheck // It cannot fail.
	return c
}

func (f *fixture) key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: f.namespace, Name: name}
}

func (f *fixture) put(name, value string) *corev1.Secret {
	s := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: name}, Data: data(value)}
	err := f.Client.Update(f.t.Context(), s)
	if kerrors.IsNotFound(err) {
		err = f.Client.Create(f.t.Context(), s)
	}
	f.Expect(err).NotTo(HaveOccurred())
	return s
}

func data(value string) map[string][]byte { return map[string][]byte{"k": []byte(value)} }

func TestFollowsASecretThroughItsLife(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	c := f.cache(f.Config)
	get := func() (map[string][]byte, error) { return c.Get(ctx, f.wakes.Target("a"), "p", f.key("s")) }

	f.Expect(get()).Error().To(And(MatchError(kerrors.IsNotFound, "IsNotFound"), MatchError("Secret "+f.namespace+"/s not found")))
	for _, value := range []string{"made", "changed"} {
		f.put("s", value)
		f.Eventually(f.wakes.Take).Should(ConsistOf("a"))
		f.Expect(get()).To(Equal(data(value)))
	}

	s := f.put("s", "changed")
	s.Labels = map[string]string{"only": "metadata"}
	f.Expect(f.Client.Update(ctx, s)).To(Succeed())
	f.Consistently(f.wakes.Take).Should(BeEmpty(), "the data is the same")

	f.Expect(f.Client.Delete(ctx, s)).To(Succeed())
	f.Eventually(f.wakes.Take).Should(ConsistOf("a"))
	f.Expect(get()).Error().To(MatchError(kerrors.IsNotFound, "IsNotFound"))
}

func TestAsksForOneSecretOnce(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	var requests stack.Requests
	c := f.cache(requests.Record(f.Config))
	f.put("s", "v")
	for _, name := range strings.Split("abcdefghij", "") {
		f.Expect(c.Get(ctx, f.wakes.Target(name), "p", f.key("s"))).To(Equal(data("v")))
	}
	f.put("other", "v")
	f.Consistently(f.wakes.Take).Should(BeEmpty())

	only := "GET /api/v1/namespaces/" + f.namespace + "/secrets?fieldSelector=metadata.name%3Ds"
	f.Expect(requests.All()).To(HaveExactElements(only, And(HavePrefix(only+"&"), ContainSubstring("watch=true"))))

	f.Expect(c.Get(ctx, f.wakes.Target("a"), "p", types.NamespacedName{Name: "s"})).Error().
		To(MatchError(ContainSubstring("needs both a namespace and a name")), "no namespace must not mean every namespace")
}

func TestAWatchEndsWithItsLastUse(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	// The API server's own count, so that a leaked connection shows.
	gauge := regexp.MustCompile(`(?m)^apiserver_longrunning_requests\{.*resource="secrets",scope="resource".*\} (\d+)$`)
	open := func() (string, error) {
		metrics, err := f.Kubectl(ctx, "get", "--raw", "/metrics")
		if m := gauge.FindStringSubmatch(metrics); m != nil {
			return m[1], err
		}
		return "0", err
	}
	f.Eventually(open).Should(Equal("0"))

	c, a, b := f.cache(f.Config), f.wakes.Target("a"), f.wakes.Target("b")
	f.put("one", "v")
	f.put("two", "v")
	f.Expect(c.Get(ctx, a, "credentials", f.key("one"))).To(Equal(data("v")))
	f.Expect(c.Get(ctx, a, "userData", f.key("one"))).To(Equal(data("v")))
	f.Expect(c.Get(ctx, b, "credentials", f.key("one"))).To(Equal(data("v")))
	f.Expect(c.Get(ctx, b, "credentials", f.key("two"))).To(Equal(data("v")))
	f.Eventually(open).Should(Equal("2"))

	c.Release(a, "credentials")
	f.put("one", "changed")
	f.Eventually(f.wakes.Take).Should(ConsistOf("a"), "a still has one purpose for it, and b has moved on")

	c.Release(a, "userData")
	f.Eventually(open).Should(Equal("1"))
	c.Forget(b)
	f.Eventually(open).Should(Equal("0"))
	f.Expect(f.wakes.Take()).To(BeEmpty())
}

func TestSaysWhenRBACForbidsAndRecovers(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	f.put("s", "v")
	user, err := f.User("provider")
	f.Expect(err).NotTo(HaveOccurred())
	grant := func(verb string) {
		f.Expect(f.Kubectl(ctx, "-n", f.namespace, "create", "role", verb, "--verb", verb, "--resource", "secrets", "--resource-name",
			"s")).Error().NotTo(HaveOccurred())
		f.Expect(f.Kubectl(ctx, "-n", f.namespace, "create", "rolebinding", verb, "--role", verb, "--user", "provider")).Error().
			NotTo(HaveOccurred())
	}
	forbidden := And(MatchError(kerrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring("must be allowed to list and watch")))

	c := f.cache(user.Config)
	f.Expect(c.Get(ctx, f.wakes.Target("a"), "p", f.key("s"))).Error().To(forbidden)

	grant("list")
	asUser, err := client.New(user.Config, client.Options{})
	f.Expect(err).NotTo(HaveOccurred())
	f.Eventually(asUser.List).WithArguments(ctx, &corev1.SecretList{}, client.InNamespace(f.namespace),
		client.MatchingFields{"metadata.name": "s"}).Should(Succeed())
	f.Expect(f.cache(user.Config).Get(ctx, f.wakes.Target("a"), "p", f.key("s"))).Error().To(forbidden,
		"a Secret that cannot be watched would go stale")

	grant("watch")
	f.Eventually(f.wakes.Take).Should(ConsistOf("a"))
	f.Eventually(c.Get).WithArguments(ctx, f.wakes.Target("a"), "p", f.key("s")).Should(Equal(data("v")))
}

func TestRidesOutAnAPIServerRestart(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	c := f.cache(f.Config)
	get := func(name string) (map[string][]byte, error) {
		return c.Get(ctx, f.wakes.Target(name), "p", f.key(name))
	}
	f.put("known", "before")
	f.put("new", "v")
	f.Expect(get("known")).To(Equal(data("before")))

	f.Expect(f.StopAPIServer()).To(Succeed())
	f.Consistently(get).WithArguments("known").Should(Equal(data("before")))
	f.Expect(get("new")).Error().To(And(HaveOccurred(), Not(MatchError(kerrors.IsNotFound, "IsNotFound"))))
	f.Expect(f.RestartAPIServer()).To(Succeed())

	f.put("known", "after")
	var woken []string
	f.Eventually(func() []string { woken = append(woken, f.wakes.Take()...); return woken }).Should(ContainElements("known", "new"))
	f.Expect(get("known")).To(Equal(data("after")))
	f.Expect(get("new")).To(Equal(data("v")))
}
