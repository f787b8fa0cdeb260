package readiness

import (
	"fmt"
	"sync"

	"k8s.io/utils/lru"
)

// Earlier steps can generate patterns and expressions without end, so both the
// number of entries and the size of each are bounded.
const (
	cacheSize       = 512
	maxSourceLength = 4096
)

// A cache remembers what the most recently used sources compiled to, failures
// included. Callers that ask for a new source together share one compilation.
type cache[T any] struct {
	compile func(source string) (T, error)

	mu      sync.Mutex
	entries *lru.Cache
}

func newCache[T any](compile func(source string) (T, error)) *cache[T] {
	return &cache[T]{compile: compile, entries: lru.New(cacheSize)}
}

func (c *cache[T]) get(source string) (T, error) {
	if len(source) > maxSourceLength {
		var zero T
		return zero, fmt.Errorf("must be at most %d bytes long", maxSourceLength)
	}

	c.mu.Lock()
	entry, _ := c.entries.Get(source)
	compiled, ok := entry.(func() (T, error))
	if !ok {
		compiled = sync.OnceValues(func() (T, error) { return c.compile(source) })
		c.entries.Add(source, compiled)
	}
	c.mu.Unlock()

	return compiled()
}
