package controller

import (
	"slices"
	"sync"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// perAccount is enough locks to fill an account's rate limit, and to share fresh reads.
const perAccount = 16

// writeLocks give each AWS name one writer at a time, and bound how many workers can be
// waiting on AWS for one account, so that a slow account cannot take them all. A resource
// that gets no lock is woken later, and holds no worker meanwhile.
type writeLocks struct {
	// shared is how many locks may be held in all. Past that, an account gets only its first.
	shared int

	mu       sync.Mutex
	held     int
	accounts map[*clients.Account]*lockQueue
}

// A lockQueue is one account's locks, and those who wait for one.
type lockQueue struct {
	held    map[string]bool
	waiting []wake.Target
}

// newWriteLocks returns the locks for a controller with so many workers.
func newWriteLocks(workers int) *writeLocks {
	return &writeLocks{shared: workers / 2, accounts: map[*clients.Account]*lockQueue{}}
}

// TryLock returns the function that releases the lock, or nil if t must wait.
func (l *writeLocks) TryLock(a *clients.Account, name string, t wake.Target) (unlock func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.accounts[a]
	if q == nil {
		q = &lockQueue{held: map[string]bool{}}
		l.accounts[a] = q
	}
	if q.held[name] || len(q.held) >= perAccount || len(q.held) > 0 && l.held >= l.shared {
		if !slices.Contains(q.waiting, t) {
			q.waiting = append(q.waiting, t)
		}
		return nil
	}
	q.held[name] = true
	q.waiting = slices.DeleteFunc(q.waiting, func(w wake.Target) bool { return w == t })
	l.held++
	return func() { l.unlock(a, q, name) }
}

func (l *writeLocks) unlock(a *clients.Account, q *lockQueue, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(q.held, name)
	l.held--

	// One waiter is woken for the freed lock. A woken resource may no longer need a
	// lock, which would leave that one idle, so a second is woken when few are held.
	// Any waiter that this misses comes back by itself after a poll.
	woken := 1
	if len(q.held) == 0 || len(q.held) == perAccount/2 {
		woken = 2
	}
	woken = min(woken, len(q.waiting))
	for _, t := range q.waiting[:woken] {
		t.Wake()
	}
	if q.waiting = q.waiting[woken:]; len(q.held) == 0 && len(q.waiting) == 0 {
		delete(l.accounts, a)
	}
}
