package versions

import (
	"context"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// queriesPerBatch bounds how long one batch of concurrent queries takes.
const queriesPerBatch = 100

// ReadConcurrently has an account answer several queries at once. A provider reads each
// version once in its life, but a command starts with none. Call it before the first Read.
func ReadConcurrently(a *clients.Account) {
	single, many := sweep, sweep
	single.Resource += "/single"
	cache := single.In(a)
	many.Batch, many.Fetch = queriesPerBatch, func(*clients.Account) clients.Fetch[Set] {
		return func(ctx context.Context, queries []string) (map[string]*Set, error) {
			return clients.ReadOnce(ctx, cache, queries, nil)
		}
	}
	many.In(a)
}
