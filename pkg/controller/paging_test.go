package controller

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// An informer asks for a list only if the API server cannot stream one.
var cluster = stack.Shared{Options: stack.KubernetesOptions{APIServerFlags: map[string]string{"feature-gates": "WatchList=false"}}}

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	os.Exit(cluster.Run(m))
}

func TestTheCacheListsAgainInPages(t *testing.T) {
	const count = 501 // One more than client-go's page.
	g, k := NewWithT(t), cluster.Get(t)
	add := func(name string) *corev1.ConfigMap {
		m := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string]string{"a": "b"}}
		g.Expect(k.Client.Create(t.Context(), m)).To(Succeed())
		return m
	}
	var last *corev1.ConfigMap
	for i := range count {
		last = add(fmt.Sprint("map-", i))
	}
	g.Expect(last.ManagedFields).NotTo(BeEmpty())

	var (
		requests stack.Requests
		source   toolscache.ListerWatcher
	)
	mgr, err := NewManager(requests.Record(k.Config), ctrl.Options{
		Metrics: metricsserver.Options{BindAddress: "0"},
		Cache: cache.Options{
			DefaultNamespaces: map[string]cache.Config{"default": {}},
			NewInformer: func(lw toolscache.ListerWatcher, o runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
				source = lw
				return toolscache.NewSharedIndexInformer(lw, o, resync, indexers)
			},
		},
	})
	g.Expect(err).NotTo(HaveOccurred())
	go mgr.GetCache().Start(t.Context()) //nolint:errcheck // It fails only when started twice.
	cached := func(ctx context.Context) ([]corev1.ConfigMap, error) {
		var list corev1.ConfigMapList
		err := mgr.GetCache().List(ctx, &list, client.InNamespace("default"))
		return list.Items, err
	}
	secondPage := ContainElement(ContainSubstring("continue="))

	g.Eventually(cached, time.Minute).WithContext(t.Context()).Should(HaveLen(count))
	g.Expect(requests.All()).NotTo(secondPage, "the first list is one reply")
	add("new")
	g.Eventually(cached, time.Minute).WithContext(t.Context()).Should(HaveLen(count+1), "the watch follows the list")

	// This is what an informer asks for when its watch has fallen too far behind.
	list, err := toolscache.ToListerWithContext(source).ListWithContext(t.Context(), metav1.ListOptions{ResourceVersion: last.ResourceVersion})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(requests.All()).To(secondPage)
	g.Expect(meta.ExtractList(list)).To(HaveLen(count+1), "it has what was added since that version")
	g.Expect(meta.ExtractList(list)).To(HaveEach(HaveField("ManagedFields", BeEmpty())))
}
