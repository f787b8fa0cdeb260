package base

import (
	"slices"
	"sync"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// turnsPerAccount is enough to fill an account's rate limit, and to share fresh reads.
const turnsPerAccount = 16

// turns bounds how many workers can be waiting on AWS for one account, so that a
// slow account cannot take them all. It also gives each AWS name one writer at a
// time. A resource that gets no turn is woken later, and holds no worker meanwhile.
type turns struct {
	// shared is how many turns may be out before an account gets only its first.
	shared int

	mu       sync.Mutex
	out      int
	accounts map[*clients.Account]*line
}

type line struct {
	held    map[string]bool
	waiting []wake.Target
}

func newTurns(workers int) *turns {
	return &turns{shared: workers / 2, accounts: map[*clients.Account]*line{}}
}

// take returns the function that ends the turn, or nil if t must wait.
func (ts *turns) take(a *clients.Account, name string, t wake.Target) (release func()) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	l := ts.accounts[a]
	if l == nil {
		l = &line{held: map[string]bool{}}
		ts.accounts[a] = l
	}
	if l.held[name] || len(l.held) >= turnsPerAccount || len(l.held) > 0 && ts.out >= ts.shared {
		if !slices.Contains(l.waiting, t) {
			l.waiting = append(l.waiting, t)
		}
		return nil
	}
	l.held[name] = true
	l.waiting = slices.DeleteFunc(l.waiting, func(w wake.Target) bool { return w == t })
	ts.out++
	return func() { ts.release(a, l, name) }
}

func (ts *turns) release(a *clients.Account, l *line, name string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	delete(l.held, name)
	ts.out--

	// One for the freed turn, and one more now and then in case an earlier one no
	// longer needed its turn. Any that this misses comes back after a poll.
	woken := 1
	if len(l.held) == 0 || len(l.held) == turnsPerAccount/2 {
		woken = 2
	}
	woken = min(woken, len(l.waiting))
	for _, t := range l.waiting[:woken] {
		t.Wake()
	}
	if l.waiting = l.waiting[woken:]; len(l.held) == 0 && len(l.waiting) == 0 {
		delete(ts.accounts, a)
	}
}
