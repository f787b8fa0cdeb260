package clients

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"
)

const (
	// fetchTimeout bounds one batch, with its pages and the SDK's retries.
	fetchTimeout = time.Minute

	// toleratedFailures is how many transient faults a sweep hides. Reporting the
	// first would rewrite the status of a whole fleet twice for one throttle.
	toleratedFailures = 2
)

// A read is one name's share of a batch, as it stood when the batch began.
type read[T any] struct {
	name       string
	entry      *entry[T]
	generation int
	waiters    []chan<- error
}

// run makes sure that the sweeper runs and checks the entries again. The lock must be held.
func (c *Cache[T]) run() {
	if !c.running {
		c.running = true
		go c.sweep(c.account.ctx)
	}
	select {
	case c.kick <- struct{}{}:
	default:
	}
}

// sweep reads batches until nothing is watched. It runs on the account's
// context, so no caller's deadline can fail another's read.
func (c *Cache[T]) sweep(ctx context.Context) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		begun := time.Now()
		batch, next, watching := c.take(begun)
		if !watching {
			return
		}
		if len(batch) > 0 {
			values, err := c.read(ctx, batch)
			c.store(batch, begun, values, Explain(err))
			continue
		}
		timer.Reset(time.Until(next))
		select {
		case <-ctx.Done():
		case <-c.kick:
		case <-timer.C:
		}
	}
}

func (c *Cache[T]) read(ctx context.Context, batch []read[T]) (values map[string]*T, err error) {
	defer func() {
		// A tenant's AWS account must not be able to stop the provider for all tenants.
		if cause := recover(); cause != nil {
			values, err = nil, fmt.Errorf("the provider cannot read what AWS sent: %v", cause)
		}
	}()
	names := make([]string, len(batch))
	for i, r := range batch {
		names[i] = r.name
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	return c.fetch(trackingPages(ctx), names)
}

// take returns the batch to read now or, if there is none, when to check again.
func (c *Cache[T]) take(now time.Time) (batch []read[T], next time.Time, watching bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.entries) == 0 {
		c.running = false
		return nil, now, false
	}

	var blocked, asked, due []string
	next, firstAsked := now.Add(c.account.timing.Poll), now
	for name, e := range c.entries {
		switch {
		case len(e.waiters) > 0 || e.prompted:
			blocked = append(blocked, name)
		case !e.asked.IsZero():
			asked, firstAsked = append(asked, name), earliest(firstAsked, e.asked)
		case !e.due.After(now):
			due = append(due, name)
		default:
			next = earliest(next, e.due)
		}
	}

	if urgent := len(blocked) + len(asked); len(due) == 0 && urgent < c.batch {
		if urgent == 0 {
			return nil, next, true
		}
		if at := c.urgentAt(len(blocked) > 0, firstAsked); at.After(now) {
			return nil, earliest(next, at), true
		}
		c.lastUrgent = now
	}

	// In order, so that each name is read at the same point of every sweep.
	slices.Sort(due)
	names := slices.Concat(blocked, asked, due)
	for _, name := range names[:min(len(names), c.batch)] {
		e := c.entries[name]
		batch = append(batch, read[T]{name: name, entry: e, generation: e.generation, waiters: e.waiters})
		e.waiters, e.prompted = nil, false
	}
	return batch, now, true
}

// urgentAt says when to send a batch that is not full. If no worker is blocked
// on it, it waits while names keep arriving, as they do after a restart.
func (c *Cache[T]) urgentAt(blocked bool, firstAsked time.Time) time.Time {
	spacing := c.account.timing.spacing()
	at := c.lastUrgent.Add(spacing)
	if quiet := earliest(c.lastAsked.Add(spacing/2), firstAsked.Add(4*spacing)); !blocked && quiet.After(at) {
		return quiet
	}
	return at
}

func (c *Cache[T]) store(batch []read[T], begun time.Time, values map[string]*T, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if err == nil {
		c.lastGood = now
	}
	for _, r := range batch {
		e := r.entry
		if e.generation != r.generation && len(e.watchers) > 0 {
			// The read began before a write ended, and may not show it.
			e.waiters = append(e.waiters, r.waiters...)
			continue
		}
		// A target that waits in Refresh reads the result itself, and needs no waking.
		// Only one at a time waits for a name, but others may be watching it.
		if changed := e.update(values[r.name], err, now); changed && (len(r.waiters) == 0 || len(e.watchers) > 1) {
			for _, w := range e.watchers {
				w.target.Wake()
			}
		}
		for _, w := range r.waiters {
			w <- err
		}
		if len(e.watchers) > 0 {
			e.due = c.nextTick(r.name, e, begun)
		}
	}
}

// update stores the result of a read, and says whether to wake the watchers.
func (e *entry[T]) update(value *T, err error, now time.Time) bool {
	changed := !e.valid
	e.asked = time.Time{}
	if err != nil {
		e.failures++
		if e.valid && e.err == nil && Transient(err) && e.failures <= toleratedFailures {
			return false
		}
		changed = changed || e.err == nil || e.err.Error() != err.Error()
		e.valid, e.value, e.err = true, nil, err
		return changed
	}
	if e.err != nil || !reflect.DeepEqual(e.value, value) {
		changed, e.value, e.changed = true, value, now
	}
	e.valid, e.err, e.failures = true, nil, 0
	return changed
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
