package readiness

import (
	"fmt"
	"sync"

	"k8s.io/utils/lru"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness/bounded"
)

// Earlier steps can generate patterns and expressions without end, so the number
// of entries, their memory and the length of each source are all bounded.
const (
	cacheSize       = 512
	cacheBytes      = 12 << 20
	maxSourceLength = 4096
)

var errSourceTooLong = bounded.LimitError(fmt.Sprintf("must be at most %d bytes long", maxSourceLength))

// A cache remembers what the most recently used sources compiled to, failures
// included. Callers that ask for a new source together share one compilation.
// If T has a Size method, it counts towards cacheBytes.
type cache[T any] struct {
	compile func(source string) (T, error)

	mu      sync.Mutex
	entries *lru.Cache
	bytes   int
}

type cacheEntry[T any] struct {
	compiled func() (T, error)
	bytes    int
	evicted  bool
}

func newCache[T any](compile func(source string) (T, error)) *cache[T] {
	c := &cache[T]{compile: compile}
	c.entries = lru.NewWithEvictionFunc(cacheSize, func(_ lru.Key, value any) {
		e := value.(*cacheEntry[T])
		e.evicted = true
		c.bytes -= e.bytes
	})
	return c
}

func (c *cache[T]) get(source string) (T, error) {
	if len(source) > maxSourceLength {
		var zero T
		return zero, errSourceTooLong
	}

	c.mu.Lock()
	value, _ := c.entries.Get(source)
	e, ok := value.(*cacheEntry[T])
	if !ok {
		e = c.newEntry(source)
		c.entries.Add(source, e)
	}
	c.mu.Unlock()

	return e.compiled()
}

func (c *cache[T]) newEntry(source string) *cacheEntry[T] {
	e := &cacheEntry[T]{}
	e.compiled = sync.OnceValues(func() (T, error) {
		compiled, err := c.compile(source)
		if sized, ok := any(compiled).(interface{ Size() int }); ok && err == nil {
			c.makeRoom(e, sized.Size())
		}
		return compiled, err
	})
	return e
}

// makeRoom counts an entry once it is compiled, since only then is its size known.
func (c *cache[T]) makeRoom(e *cacheEntry[T], bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.evicted {
		return
	}
	e.bytes = bytes
	for c.bytes += bytes; c.bytes > cacheBytes; {
		c.entries.RemoveOldest()
	}
}
