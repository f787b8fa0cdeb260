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
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// An informer asks for a list only if the API server cannot stream one.
var cluster = stack.Shared{Options: stack.KubernetesOptions{APIServerFlags: map[string]string{"feature-gates": "WatchList=false"}}}

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	os.Exit(cluster.Run(m))
}

func TestTheCacheListsInPages(t *testing.T) {
	const count = 502 // More than client-go's page, also after one is deleted.
	g, k := NewWithT(t), cluster.Get(t)
	maps := make([]*corev1.ConfigMap, count)
	for i := range maps {
		maps[i] = &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: fmt.Sprint("map-", i)}, Data: map[string]string{"a": "old"},
		}
		g.Expect(k.Client.Create(t.Context(), maps[i])).To(Succeed())
	}

	var (
		requests stack.Requests
		source   toolscache.ListerWatcherWithContext
		store    toolscache.Store
	)
	// The informer gets a watch that reports nothing, and that the test can end as the API server would.
	watches := make(chan *watch.FakeWatcher, 2)
	newInformer := func(
		lw toolscache.ListerWatcher, o runtime.Object, resync time.Duration, indexers toolscache.Indexers,
	) toolscache.SharedIndexInformer {
		source = toolscache.ToListerWatcherWithContext(lw)
		informer := toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
			ListWithContextFunc: source.ListWithContext,
			WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
				if o.SendInitialEvents != nil {
					return source.WatchWithContext(ctx, o)
				}
				w := watch.NewFake()
				watches <- w
				return w, nil
			},
		}, o, resync, indexers)
		store = informer.GetStore()
		return informer
	}
	mgr, err := NewManager(requests.Record(k.Config), ctrl.Options{
		Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{"default": {}}, NewInformer: newInformer},
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(mgr.GetCache().GetInformer(t.Context(), &corev1.ConfigMap{})).NotTo(BeNil())
	go mgr.GetCache().Start(t.Context()) //nolint:errcheck // It fails only when started twice.
	cached := func(m *corev1.ConfigMap) *corev1.ConfigMap {
		item, _, err := store.Get(m)
		g.Expect(err).NotTo(HaveOccurred())
		found, _ := item.(*corev1.ConfigMap)
		return found
	}
	secondPage := ContainElement(ContainSubstring("continue="))

	g.Eventually(store.ListKeys, time.Minute).Should(HaveLen(count))
	g.Expect(requests.All()).To(secondPage, "the first list")

	unchanged, changed, deleted := cached(maps[0]), maps[1], maps[2]
	changed.Data["a"] = "new"
	g.Expect(k.Client.Update(t.Context(), changed)).To(Succeed())
	g.Expect(k.Client.Delete(t.Context(), deleted)).To(Succeed())
	g.Expect(changed.ManagedFields).NotTo(BeEmpty())
	list, err := source.ListWithContext(t.Context(), metav1.ListOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(meta.ExtractList(list)).To(HaveEach(HaveField("ManagedFields", BeEmpty())), "they are dropped before the cache gets the list")

	requests.Reset()
	(<-watches).Error(&kerrors.NewResourceExpired("too old").ErrStatus)
	g.Eventually(watches, time.Minute).Should(Receive())
	g.Expect(requests.All()).To(secondPage, "the list after the watch fell behind")
	g.Eventually(cached, time.Minute).WithArguments(changed).Should(HaveField("Data", changed.Data))
	g.Eventually(cached, time.Minute).WithArguments(deleted).Should(BeNil())
	g.Expect(store.ListKeys()).To(HaveLen(count - 1))
	g.Expect(cached(unchanged)).To(BeIdenticalTo(unchanged), "there is no second copy")
}
