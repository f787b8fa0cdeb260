package controller

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type newInformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// withPaging makes informers list in pages. An informer lists at its start, and again when its watch
// has fallen behind. In one reply, the resources would take more memory than the whole cache.
func withPaging(newInformer newInformerFunc) newInformerFunc {
	if newInformer == nil {
		newInformer = toolscache.NewSharedIndexInformer
	}
	return func(
		lw toolscache.ListerWatcher, empty runtime.Object, resync time.Duration, indexers toolscache.Indexers,
	) toolscache.SharedIndexInformer {
		source := toolscache.ToListerWatcherWithContext(lw)
		lister := &pagedLister{source: source}
		informer := newInformer(&toolscache.ListWatch{ListWithContextFunc: lister.list, WatchFuncWithContext: source.WatchWithContext},
			empty, resync, indexers)
		lister.cache = informer.GetStore()
		return informer
	}
}

// A pagedLister lists for one informer, and keeps of each page only what the cache lacks.
type pagedLister struct {
	source toolscache.ListerWithContext
	cache  toolscache.Store
}

func (l *pagedLister) list(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
	// The API server ignores the page size for version "0", and pages through the past for any other.
	// With no version it returns the newest, which is never older than the one that was asked for.
	o.ResourceVersion, o.ResourceVersionMatch = "", ""
	list, _, err := pager.New(l.page).List(ctx, o)
	return list, err
}

func (l *pagedLister) page(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
	reply, err := l.source.ListWithContext(ctx, o)
	if err != nil {
		return nil, err
	}
	position, err := meta.ListAccessor(reply)
	if err != nil {
		return nil, err
	}
	page := &internalversion.List{
		ListMeta: metav1.ListMeta{ResourceVersion: position.GetResourceVersion(), Continue: position.GetContinue()},
	}
	err = meta.EachListItemWithAlloc(reply, func(item runtime.Object) error {
		page.Items = append(page.Items, l.compact(item))
		return nil
	})
	return page, err
}

// compact returns the cache's own copy of a resource that has not changed. From any
// other it drops the managed fields, which the cache would do only after the last page.
func (l *pagedLister) compact(item runtime.Object) runtime.Object {
	listed, ok := item.(client.Object)
	if !ok {
		return item
	}
	stored, _, _ := l.cache.Get(listed) // After an error, the listed copy serves as well.
	if cached, ok := stored.(client.Object); ok && cached.GetUID() == listed.GetUID() &&
		cached.GetResourceVersion() == listed.GetResourceVersion() {
		return cached
	}
	listed.SetManagedFields(nil)
	return listed
}
