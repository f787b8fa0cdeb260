package clients

// WholeRegion is the one name of a sweep that reads for all of an account's groups at once. No group can have it.
const WholeRegion = ":region"

// A Sweep describes one sort of read. Each account makes its cache for it when a
// resource first needs one, so a facet can bring a read of its own.
type Sweep[T any] struct {
	// Resource labels the cache in metrics, and must be unique.
	Resource string

	// Batch is the most names that one fetch takes.
	Batch int

	// Polls is how many of a watcher's intervals lie between two reads. Zero means one.
	Polls int

	// Lazy leaves the first read to the next fast sweep.
	Lazy bool

	// Seldom is for a read that is made so seldom that an edit, or a request to reconcile, has it made again.
	Seldom bool
	// Fetch returns the function that reads a batch from an account.
	Fetch func(*Account) Fetch[T]
}

// In returns the account's cache for this sort of read.
func (s Sweep[T]) In(a *Account) *Cache[T] {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range a.caches {
		if c, ok := c.(*Cache[T]); ok && c.resource == s.Resource {
			return c
		}
	}
	c := newCache(a, sweepOptions{resource: s.Resource, batch: s.Batch, polls: max(s.Polls, 1), lazy: s.Lazy, seldom: s.Seldom}, s.Fetch(a))
	a.caches = append(a.caches, c)
	return c
}

// Overlay puts another fetch between an account's readers and AWS, as a preview does. wrap is given
// a cache that still reads AWS, for ReadOnce. Call it before anything is read.
func (s Sweep[T]) Overlay(a *Account, batch int, wrap func(inAWS *Cache[T]) Fetch[T]) *Cache[T] {
	inAWS := s
	inAWS.Resource += "/aws"
	fetch := wrap(inAWS.In(a))
	return Sweep[T]{Resource: s.Resource, Batch: batch, Fetch: func(*Account) Fetch[T] { return fetch }}.In(a)
}
