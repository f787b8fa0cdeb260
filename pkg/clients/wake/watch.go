package wake

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// askAgainAfter spaces the questions about a kind that is not served, each of which is a request.
const askAgainAfter = time.Minute

// A Watch finds the resources of one kind by keys, and wakes the targets that wait on a key.
type Watch[R client.Object] struct {
	Cache cache.Cache

	// Name is the index's, and must be unique for the kind.
	Name string

	// Empty is a resource of the kind.
	Empty R

	// Keys returns a resource's keys.
	Keys func(R) []string

	// Same says whether an update that keeps the keys is of no interest.
	Same func(before, after R) bool

	// Waiting holds the targets to wake, by key.
	Waiting Index[string]

	mu        sync.Mutex
	started   bool
	missingAt time.Time
}

// List fills list with the resources that have a key. They must not be modified. It stays
// empty if the kind is not served, because Crossplane may activate one kind without the other.
func (i *Watch[R]) List(ctx context.Context, list client.ObjectList, key string) error {
	if served, err := i.start(ctx); !served {
		return err
	}
	return i.Cache.List(ctx, list, client.MatchingFields{i.Name: key}, client.UnsafeDisableDeepCopy)
}

func (i *Watch[R]) start(ctx context.Context) (served bool, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.started || time.Since(i.missingAt) < askAgainAfter {
		return i.started, nil
	}
	informer, err := i.Cache.GetInformer(ctx, i.Empty)
	if meta.IsNoMatchError(err) {
		i.missingAt = time.Now()
		return false, nil
	}
	if err == nil {
		_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
			AddFunc: i.added, UpdateFunc: i.updated, DeleteFunc: i.wake,
		})
	}
	if err == nil {
		err = i.Cache.IndexField(ctx, i.Empty, i.Name, func(o client.Object) []string { return i.keys(o) })
	}
	if i.started = err == nil; err != nil {
		return false, fmt.Errorf("cannot watch %T: %w", i.Empty, err)
	}
	return true, nil
}

func (i *Watch[R]) keys(item any) []string {
	if gone, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
		item = gone.Obj
	}
	if r, ok := item.(R); ok {
		return i.Keys(r)
	}
	return nil
}

func (i *Watch[R]) added(item any, initial bool) {
	if !initial {
		i.wake(item)
	}
}

func (i *Watch[R]) updated(before, after any) {
	was, _ := before.(R)
	is, _ := after.(R)
	if was.GetUID() != is.GetUID() || was.GetGeneration() != is.GetGeneration() || !i.Same(was, is) ||
		!slices.Equal(i.Keys(was), i.Keys(is)) {
		i.wake(before)
		i.wake(after)
	}
}

func (i *Watch[R]) wake(item any) {
	for _, key := range i.keys(item) {
		i.Waiting.Wake(key)
	}
}
