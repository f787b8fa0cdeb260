package wake

import (
	"slices"
	"sync"
)

// An Index remembers which targets depend on which keys. The zero value is ready.
type Index[K comparable] struct {
	mu       sync.Mutex
	byKey    map[K]map[Target]struct{}
	byTarget map[Target][]K
}

// Set replaces what t depends on; no keys forgets t. Call it before reading the
// dependencies, so that no change is missed. It returns the keys that have just
// lost their last target.
func (i *Index[K]) Set(t Target, keys ...K) (unused []K) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.byKey == nil {
		i.byKey, i.byTarget = map[K]map[Target]struct{}{}, map[Target][]K{}
	}
	for _, k := range i.byTarget[t] {
		if _, ok := i.byKey[k]; !ok || slices.Contains(keys, k) {
			continue
		}
		delete(i.byKey[k], t)
		if len(i.byKey[k]) == 0 {
			delete(i.byKey, k)
			unused = append(unused, k)
		}
	}
	for _, k := range keys {
		if i.byKey[k] == nil {
			i.byKey[k] = map[Target]struct{}{}
		}
		i.byKey[k][t] = struct{}{}
	}
	if len(keys) == 0 {
		delete(i.byTarget, t)
	} else {
		i.byTarget[t] = slices.Clone(keys)
	}
	return unused
}

// Wake wakes every target that depends on k.
func (i *Index[K]) Wake(k K) {
	i.mu.Lock()
	defer i.mu.Unlock()
	for t := range i.byKey[k] {
		t.Wake()
	}
}
