package controller

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// eachCached visits every resource of a kind, which it must not modify. Even without deep
// copies, a List of 5,000 groups would take 11 MB.
func eachCached[R client.Object](ctx context.Context, c cache.Cache, empty R, list client.ObjectList, visit func(R)) error {
	informer, err := c.GetInformer(ctx, empty)
	if err != nil {
		return fmt.Errorf("cannot watch %T: %w", empty, err)
	}
	if shared, ok := informer.(toolscache.SharedInformer); ok && shared.HasSynced() {
		for _, item := range shared.GetStore().List() {
			r, _ := item.(R)
			visit(r)
		}
		return nil
	}

	// A cache that is limited to some namespaces has no single store.
	if err := c.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
		return fmt.Errorf("cannot list %T: %w", empty, err)
	}
	return meta.EachListItem(list, func(item runtime.Object) error {
		r, _ := item.(R)
		visit(r)
		return nil
	})
}
