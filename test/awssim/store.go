package awssim

import (
	"maps"
	"slices"
	"time"
)

// maxPast is how many earlier states of one resource a stale read can reach.
const maxPast = 256

// A view is the moment that a read sees. The zero value is the present.
type view struct {
	at              time.Time
	beforeLastWrite bool
	absent          bool // Nothing exists.
}

// A store holds resources by name, with their past. A stored value is never
// changed: a change stores a copy.
type store[T any] struct {
	current map[string]*T
	past    map[string][]pastState[T] // Nil if no past is kept.
}

type pastState[T any] struct {
	value   *T // Nil while the resource did not exist.
	until   time.Time
	byWrite bool // A call ended it, not the passing of time.
}

func newStore[T any](keepPast bool) store[T] {
	s := store[T]{current: map[string]*T{}}
	if keepPast {
		s.past = map[string][]pastState[T]{}
	}
	return s
}

// put stores a value, or removes the resource if the value is nil.
func (s store[T]) put(name string, value *T, now time.Time, byWrite bool) {
	if s.past != nil {
		s.past[name] = lastN(append(s.past[name], pastState[T]{s.current[name], now, byWrite}), maxPast)
	}
	if value == nil {
		delete(s.current, name)
		return
	}
	s.current[name] = value
}

func (s store[T]) get(name string, v view) *T {
	switch {
	case v.absent:
		return nil
	case v.beforeLastWrite:
		for _, p := range slices.Backward(s.past[name]) {
			if p.byWrite {
				return p.value
			}
		}
	case !v.at.IsZero():
		for _, p := range s.past[name] {
			if p.until.After(v.at) {
				return p.value
			}
		}
	}
	return s.current[name]
}

// list returns those of the named resources that exist, or all if none is
// named, sorted by name.
func (s store[T]) list(names []string, v view) []*T {
	switch {
	case len(names) > 0:
		names = sortedSet(names)
	case v == view{} || s.past == nil:
		names = sortedKeys(s.current)
	default:
		names = sortedKeys(s.past)
	}
	found := make([]*T, 0, len(names))
	for _, name := range names {
		if value := s.get(name, v); value != nil {
			found = append(found, value)
		}
	}
	return found
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

// valuesByKey is never nil, since AWS sends empty lists.
func valuesByKey[V any](m map[string]V) []V {
	return mapped(sortedKeys(m), func(key string) V { return m[key] })
}

func mapped[From, To any](list []From, fn func(From) To) []To {
	out := make([]To, len(list))
	for i, entry := range list {
		out[i] = fn(entry)
	}
	return out
}

func lastN[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// selects reports whether an optional list of wanted values lets one through.
func selects(wanted []string, value string) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
