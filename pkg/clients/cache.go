package clients

import (
	"context"
	"errors"
	"hash/fnv"
	"sync"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// ErrPending says that a read has been queued. The caller is woken when it is done.
var ErrPending = errors.New("waiting for AWS to be read")

// hurryFor is how long something that does not change is watched at the fast pace.
const hurryFor = 10 * time.Minute

// maxInterval keeps sums of intervals far from overflowing.
const maxInterval = 365 * 24 * time.Hour

// slowestSeldom keeps a long poll interval from hiding the recall of an image for hours.
const slowestSeldom = 5 * time.Minute

// A Fetch describes a batch of names. One that AWS does not list is left out of the map.
type Fetch[T any] func(ctx context.Context, names []string) (map[string]*T, error)

// A Watch is the part of a Cache that does not depend on what it holds.
type Watch interface {
	// Refresh waits for a read of name that begins after this call.
	Refresh(ctx context.Context, name string) error

	// Invalidate discards what was read of name, and any read under way. Call it
	// after a write.
	Invalidate(name string)

	// Renew is Invalidate for whatever t watches, if the sweep is a seldom one.
	Renew(t wake.Target)
	// Prompt wakes the watchers of name, and has it read again soon. It neither waits nor discards anything.
	Prompt(name string)
	// Hurry has t's name read faster than its interval, or stops that.
	Hurry(t wake.Target, on bool)

	// Forget stops reading for t.
	Forget(t wake.Target)
}

// A Cache holds one sort of AWS resource for one account, much as an informer
// does for Kubernetes. One goroutine makes all of its reads, in batches, so a
// later read always replaces an earlier one.
type Cache[T any] struct {
	sweepOptions

	account *Account
	fetch   Fetch[T]
	epoch   time.Time
	kick    chan struct{}

	mu       sync.Mutex
	entries  map[string]*entry[T]
	names    map[wake.Target]string
	running  bool
	lastGood time.Time

	// These pace the reads that cannot wait for a sweep.
	lastAsked, lastUrgent time.Time
}

// sweepOptions are those of the cache's Sweep.
type sweepOptions struct {
	resource     string
	batch, polls int
	lazy, seldom bool
}

type watcher struct {
	target wake.Target
	every  time.Duration
	hurry  bool
}

type entry[T any] struct {
	watchers []watcher

	// valid is true if value (nil for a name that AWS does not list) or err may be served.
	valid bool
	value *T
	err   error

	// generation grows with each write. A read of an older one is dropped.
	generation int

	failures int
	due      time.Time
	changed  time.Time

	// asked is when a Get found nothing to serve, and waiters are blocked in Refresh.
	asked   time.Time
	waiters []chan<- error
	// prompted is true until a read begins.
	prompted bool
}

func newCache[T any](a *Account, o sweepOptions, fetch Fetch[T]) *Cache[T] {
	return &Cache[T]{
		sweepOptions: o, account: a, fetch: fetch, epoch: time.Now(), kick: make(chan struct{}, 1),
		entries: map[string]*entry[T]{}, names: map[wake.Target]string{},
	}
}

// Get returns what was last read of name, or nil if AWS does not list it. It
// never waits: with nothing to serve it returns ErrPending. From now on name is
// read once in every interval, and t is woken when the result changes. The
// value is shared and must not be modified.
func (c *Cache[T]) Get(t wake.Target, name string, every time.Duration) (*T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if every = min(every, maxInterval) * time.Duration(c.polls); c.seldom {
		every = min(every, slowestSeldom)
	}
	e := c.watch(t, name, every)
	if e.valid {
		return e.value, e.err
	}
	if e.asked.IsZero() && !c.lazy {
		e.asked = time.Now()
		c.lastAsked = e.asked
		c.run()
	}
	return nil, ErrPending
}

// Refresh implements Watch. Name must be watched.
func (c *Cache[T]) Refresh(ctx context.Context, name string) error {
	done := make(chan error, 1)
	c.mu.Lock()
	e := c.entries[name]
	if e == nil {
		c.mu.Unlock()
		return errors.New("cannot refresh what is not watched")
	}
	e.waiters = append(e.waiters, done)
	c.run()
	c.mu.Unlock()

	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return Explain(ctx.Err())
	}
}

// Invalidate implements Watch.
func (c *Cache[T]) Invalidate(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil {
		e.valid = false
		e.generation++
	}
}

// Renew implements Watch.
func (c *Cache[T]) Renew(t wake.Target) {
	c.mu.Lock()
	name, watches := c.names[t]
	c.mu.Unlock()
	if watches && c.seldom {
		c.Invalidate(name)
	}
}

// Prompt implements Watch.
func (c *Cache[T]) Prompt(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil {
		e.prompted = e.failures == 0 // A read that fails keeps its back-off.
		for _, w := range e.watchers {
			w.target.Wake()
		}
		c.run()
	}
}

// Hurry implements Watch.
func (c *Cache[T]) Hurry(t wake.Target, on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, ok := c.names[t]
	if !ok {
		return
	}
	e := c.entries[name]
	if w := e.watcher(t); w.hurry != on {
		w.hurry, e.changed = on, time.Now()
		c.reschedule(name, e)
	}
}

// Forget implements Watch.
func (c *Cache[T]) Forget(t wake.Target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget(t)
}

func (c *Cache[T]) forget(t wake.Target) {
	name, ok := c.names[t]
	if !ok {
		return
	}
	delete(c.names, t)
	e := c.entries[name]
	last := len(e.watchers) - 1
	*e.watcher(t) = e.watchers[last]
	if e.watchers = e.watchers[:last]; last == 0 {
		delete(c.entries, name)
	}
}

func (c *Cache[T]) watch(t wake.Target, name string, every time.Duration) *entry[T] {
	if c.names[t] != name {
		c.forget(t)
		c.names[t] = name
	}
	e := c.entries[name]
	if e == nil {
		if len(c.entries) == 0 {
			c.lastGood = time.Now() // An idle cache is not behind.
		}
		e = &entry[T]{}
		c.entries[name] = e
	}
	if e.watcher(t) == nil {
		e.watchers = append(e.watchers, watcher{target: t})
	}
	if w := e.watcher(t); w.every != every {
		w.every = every
		c.reschedule(name, e)
	}
	return e
}

func (e *entry[T]) watcher(t wake.Target) *watcher {
	for i := range e.watchers {
		if e.watchers[i].target == t {
			return &e.watchers[i]
		}
	}
	return nil
}

func (c *Cache[T]) reschedule(name string, e *entry[T]) {
	if e.failures == 0 {
		e.due = c.nextTick(name, e, time.Now())
	}
	c.run()
}

// nextTick puts all names of one interval on the same ticks, so that they share
// batches, also when they retry. Names that cannot share a call are spread over
// the interval instead.
func (c *Cache[T]) nextTick(name string, e *entry[T], now time.Time) time.Time {
	every := c.interval(e, now)
	if e.failures > 0 {
		every = c.account.timing.readBackoff(e.failures, every)
		now = now.Add(every / 2) // The very next tick may be a moment away.
	}
	since := now.Sub(c.epoch)
	if c.batch == 1 {
		h := fnv.New32a()
		_, _ = h.Write([]byte(name)) // A hash's Write never fails.
		since += every / 1000 * time.Duration(h.Sum32()%1000)
	}
	return now.Add(every - since%every)
}

// interval is the shortest that any of a name's watchers needs.
func (c *Cache[T]) interval(e *entry[T], now time.Time) time.Duration {
	every := e.watchers[0].every
	for _, w := range e.watchers {
		every = min(every, w.every)
		if w.hurry && now.Sub(e.changed) < hurryFor || c.lazy && !e.valid {
			every = min(every, c.account.timing.fast())
		}
	}
	return every
}

// age returns how long ago a read last succeeded, or false if nothing is watched.
func (c *Cache[T]) age() (resource string, age time.Duration, watching bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resource, time.Since(c.lastGood), len(c.entries) > 0
}

// Last returns the value that was last read of name, however old.
func (c *Cache[T]) Last(name string) *T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil {
		return e.value
	}
	return nil
}
