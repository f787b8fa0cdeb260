package controller

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestEach(t *testing.T) {
	stack.Require(t, stack.KubernetesPrograms...)
	g := NewWithT(t)
	k, err := stack.StartKubernetes(stack.KubernetesOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(k.Stop()).To(Succeed()) })
	for _, name := range []string{"a", "b", "c"} {
		g.Expect(k.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})).To(Succeed())
		g.Expect(k.Client.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "s"}})).To(Succeed())
	}

	start := func(t *testing.T, namespaces map[string]cache.Config) (visit func() map[string]*corev1.Secret) {
		t.Helper()
		g := NewWithT(t)
		c, err := cache.New(k.Config, cache.Options{DefaultNamespaces: namespaces})
		g.Expect(err).NotTo(HaveOccurred())
		stopped := make(chan error)
		go func() { stopped <- c.Start(t.Context()) }()
		t.Cleanup(func() { g.Expect(<-stopped).To(Succeed()) })
		g.Expect(c.WaitForCacheSync(t.Context())).To(BeTrue())
		return func() map[string]*corev1.Secret {
			seen := map[string]*corev1.Secret{}
			g.Expect(eachCached(t.Context(), c, &corev1.Secret{}, &corev1.SecretList{}, func(s *corev1.Secret) { seen[s.Namespace] = s })).
				To(Succeed())
			return seen
		}
	}

	t.Run("visits the cache's own objects", func(t *testing.T) {
		g, visit := NewWithT(t), start(t, nil)
		first := visit()
		g.Expect(first).To(SatisfyAll(HaveLen(3), HaveKey("a"), HaveKey("b"), HaveKey("c")))
		g.Expect(visit()["a"]).To(BeIdenticalTo(first["a"]))
	})

	t.Run("visits each namespace of a limited cache", func(t *testing.T) {
		visit := start(t, map[string]cache.Config{"a": {}, "b": {}})
		NewWithT(t).Expect(visit()).To(SatisfyAll(HaveLen(2), HaveKey("a"), HaveKey("b")))
	})

	t.Run("does not take a cache that has not started for an empty one", func(t *testing.T) {
		g := NewWithT(t)
		c, err := cache.New(k.Config, cache.Options{})
		g.Expect(err).NotTo(HaveOccurred())
		err = eachCached(t.Context(), c, &corev1.Secret{}, &corev1.SecretList{}, func(*corev1.Secret) {})
		g.Expect(err).To(MatchError(ContainSubstring("not started")))
	})
}
