package clients

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// Own is the source that describes the AWS resource itself. The other sources
// are named after their facets, as in plan.Step's Source.
const Own = ""

// A Reader gives one reconcile what the sweeps have read. It remembers which reads the
// plan rests on, so that exactly those are made again before a write.
type Reader struct {
	Account *Account

	// Target is woken when something that was read changes.
	Target wake.Target

	// Every is how often the sweeps read the resource.
	Every time.Duration

	// Wait makes Read wait for a first read. A controller must not: it would hold a worker.
	Wait bool

	sources map[string]source

	// failures holds the error of each source that Refresh could not read.
	failures map[string]error
}

// A source is one name in one cache.
type source struct {
	cache Watch
	name  string

	// served is false while the first read is pending.
	served bool

	// request queues a read if the cache has nothing to serve.
	request func()
}

// Read returns what a sweep has read of name, or nil if AWS does not list it. Until
// the first read is done it returns ErrPending, unless the reader waits.
func Read[T any](ctx context.Context, r *Reader, sourceName string, sweep Sweep[T], name string) (*T, error) {
	c := sweep.In(r.Account)
	value, err := c.Get(r.Target, name, r.Every)
	if r.Wait && errors.Is(err, ErrPending) {
		if err = c.Refresh(ctx, name); err == nil {
			value, err = c.Get(r.Target, name, r.Every)
		}
	}
	if r.sources == nil {
		r.sources = map[string]source{}
	}
	r.sources[sourceName] = source{
		cache: c, name: name, served: !errors.Is(err, ErrPending),
		request: func() { _, _ = c.Get(r.Target, name, r.Every) }, // The read wakes the target with its result.
	}
	if failure := r.failures[sourceName]; failure != nil {
		return nil, failure
	}
	return value, err
}

// Has says whether Read was called for a source.
func (r *Reader) Has(sourceName string) bool {
	_, ok := r.sources[sourceName]
	return ok
}

// Refresh waits for a read of a source that begins after this call. If that fails, so
// does every later Read of the source: what the cache still holds is too old to act on.
func (r *Reader) Refresh(ctx context.Context, sourceName string) error {
	s := r.sources[sourceName]
	err := s.cache.Refresh(ctx, s.name)
	if r.failures == nil {
		r.failures = map[string]error{}
	}
	r.failures[sourceName] = err
	return err
}

// Invalidate discards a source that a write has changed, and has it read again. A reader
// that waits reads it at its next Read instead.
func (r *Reader) Invalidate(sourceName string) {
	s := r.sources[sourceName]
	s.cache.Invalidate(s.name)
	if !r.Wait {
		s.request()
	}
}

// InvalidateAll discards what every cache holds for an AWS name, and what the target reads only seldom.
func (r *Reader) InvalidateAll(name string) {
	for _, cache := range r.Account.Watches() {
		cache.Invalidate(name)
		cache.Renew(r.Target)
	}
}

// Hurry has the named sources read at the fast pace, and the others at the usual one.
func (r *Reader) Hurry(sourceNames []string) {
	for name, s := range r.sources {
		if s.served {
			s.cache.Hurry(r.Target, slices.Contains(sourceNames, name))
		}
	}
}

// ForgetUnused stops the sweeps that this reconcile did not read from, so that a
// facet which is no longer used costs no call.
func (r *Reader) ForgetUnused() {
	unused := r.Account.Watches()
	for _, s := range r.sources {
		unused = slices.DeleteFunc(unused, func(cache Watch) bool { return cache == s.cache })
	}
	for _, cache := range unused {
		cache.Forget(r.Target)
	}
}
