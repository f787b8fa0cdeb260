package reference

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/cache"
)

// firstListWait is how long after a kind's watch starts queries may wait for its
// first list. Later ones fail at once, and are woken when the list arrives.
const firstListWait = 3 * time.Second

var (
	errNotInstalled = errors.New("the kind is not installed")
	errNotListed    = errors.New("the API server has not answered yet")
)

// A kind is the cache of one source's resources. A reflector fills it.
type kind struct {
	source *source
	wake   func(key)
	stop   context.CancelFunc

	// settled is done once the first list has succeeded, failed or taken too long.
	settled <-chan struct{}
	settle  context.CancelFunc

	mu      sync.RWMutex
	err     error                         // why objects cannot be used
	objects map[string]map[string]*object // by namespace, then name
}

var _ cache.TransformingStore = (*kind)(nil)

// find returns the resources that q matches.
func (k *kind) find(ctx context.Context, q *query) ([]*object, error) {
	select {
	case <-k.settled:
	case <-ctx.Done():
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	if k.err != nil {
		return nil, k.err
	}
	objects := k.objects[k.source.scope(q.namespace)]
	if o, ok := objects[q.name]; ok {
		return []*object{o}, nil
	}
	if q.name != "" {
		return nil, nil
	}
	var matches []*object
	for _, o := range objects {
		if q.selects(o) {
			matches = append(matches, o)
		}
	}
	return matches, nil
}

// fail empties the cache, and has queries fail with err until the next list.
func (k *kind) fail(err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.objects = nil
	k.setErr(err)
}

func (k *kind) usable() bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.err == nil
}

func (k *kind) setErr(err error) {
	changed := (k.err == nil) != (err == nil) || (err != nil && k.err.Error() != err.Error())
	k.err = err
	select {
	case <-k.settled:
		if changed {
			k.wake(key{source: k.source})
		}
	default:
		// Every query so far is still waiting in find, so nobody needs waking.
		k.settle()
	}
}

// changed wakes those who can see a difference between two states of a resource.
// Either is nil where the resource did not exist.
func (k *kind) changed(before, after *object) {
	if before != nil && after != nil && before.same(after) {
		return
	}
	for _, o := range []*object{before, after} {
		if o == nil {
			continue
		}
		for _, key := range o.keys() {
			k.wake(key)
		}
	}
}

func (k *kind) put(o *object) {
	if k.objects[o.namespace] == nil {
		k.objects[o.namespace] = map[string]*object{}
	}
	k.objects[o.namespace][o.name] = o
}

func (k *kind) slim(item any) (*object, error) {
	switch item := item.(type) {
	case *object:
		return item, nil
	case *unstructured.Unstructured:
		return newObject(k.source, item), nil
	default:
		return nil, fmt.Errorf("cannot cache a %T", item)
	}
}

// Transformer keeps a streamed list from ever being in memory whole.
func (k *kind) Transformer() cache.TransformFunc {
	return func(item any) (any, error) { return k.slim(item) }
}

// Add implements cache.ReflectorStore.
func (k *kind) Add(item any) error {
	return k.Update(item)
}

// Update implements cache.ReflectorStore.
func (k *kind) Update(item any) error {
	o, err := k.slim(item)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.changed(k.objects[o.namespace][o.name], o)
	k.put(o)
	return nil
}

// Delete implements cache.ReflectorStore.
func (k *kind) Delete(item any) error {
	o, err := k.slim(item)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.changed(k.objects[o.namespace][o.name], nil)
	delete(k.objects[o.namespace], o.name)
	if len(k.objects[o.namespace]) == 0 {
		delete(k.objects, o.namespace)
	}
	return nil
}

// Replace implements cache.ReflectorStore.
func (k *kind) Replace(items []any, _ string) error {
	listed := make([]*object, len(items))
	for i, item := range items {
		var err error
		if listed[i], err = k.slim(item); err != nil {
			return err
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	before := k.objects
	k.objects = map[string]map[string]*object{}
	for _, o := range listed {
		k.put(o)
		if k.err == nil {
			k.changed(before[o.namespace][o.name], o)
			delete(before[o.namespace], o.name)
		}
	}
	for _, gone := range before {
		for _, o := range gone {
			k.changed(o, nil)
		}
	}
	k.setErr(nil)
	return nil
}

// Resync implements cache.ReflectorStore.
func (k *kind) Resync() error {
	return nil
}
