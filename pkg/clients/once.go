package clients

import (
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// concurrentReads is enough calls under way to reach the rate limit at AWS's latency.
const concurrentReads = 8

// ReadOnce reads names in the cache's batches, and neither stores nor watches them. It is
// for a command that ends: nothing else may read through the same cache meanwhile.
// done, if not nil, is told how many names each batch had.
func ReadOnce[T any](ctx context.Context, c *Cache[T], names []string, done func(int)) (map[string]*T, error) {
	var mu sync.Mutex
	all := make(map[string]*T, len(names))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(1) // A fetch of many names may keep state between batches.
	if c.batch == 1 {
		g.SetLimit(concurrentReads)
	}
	for batch := range slices.Chunk(names, c.batch) {
		g.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
			defer cancel()
			values, err := c.fetch(trackingPages(ctx), batch)
			if err != nil && (c.batch > 1 || !GroupMissing(err)) {
				return Explain(err)
			}
			mu.Lock()
			defer mu.Unlock()
			maps.Copy(all, values)
			if done != nil {
				done(len(batch))
			}
			return nil
		})
	}
	err := g.Wait()
	return all, err
}
