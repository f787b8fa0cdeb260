package controller

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

type newInformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// withPaging makes an informer list in pages when its watch has fallen behind. The cache is full
// then, and one reply with every resource would take more memory than the cache itself.
func withPaging(newInformer newInformerFunc) newInformerFunc {
	if newInformer == nil {
		newInformer = toolscache.NewSharedIndexInformer
	}
	return func(lw toolscache.ListerWatcher, empty runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		source := toolscache.ToListerWatcherWithContext(lw)
		paged := &toolscache.ListWatch{ListWithContextFunc: listInPages(source), WatchFuncWithContext: source.WatchWithContext}
		return newInformer(paged, empty, resync, indexers)
	}
}

// listInPages drops managed fields page by page. The cache would drop them only after the last.
func listInPages(source toolscache.ListerWithContext) toolscache.ListWithContextFunc {
	pages := pager.New(func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
		page, err := source.ListWithContext(ctx, o)
		if err != nil {
			return nil, err
		}
		return page, meta.EachListItem(page, func(item runtime.Object) error {
			if m, ok := item.(metav1.Object); ok {
				m.SetManagedFields(nil)
			}
			return nil
		})
	})
	return func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
		// The first list is for version "0", and fills an empty cache. One reply is faster there.
		if o.ResourceVersion == "0" {
			return source.ListWithContext(ctx, o)
		}
		// With a version, pages would be of that old version. Without one, they are of the newest.
		o.ResourceVersion, o.ResourceVersionMatch = "", ""
		list, _, err := pages.ListWithAlloc(ctx, o)
		return list, err
	}
}
