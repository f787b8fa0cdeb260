package controller

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// fill takes locks for n names, and returns the releases of those that got one.
func fill(locks *writeLocks, wakes *stack.Wakes, a *clients.Account, n int) (releases []func()) {
	for i := range n {
		name := fmt.Sprint(i)
		if release := locks.TryLock(a, name, wakes.Target(name)); release != nil {
			releases = append(releases, release)
		}
	}
	return releases
}

func TestSlowAccountsLeaveWorkersForOthers(t *testing.T) {
	g, wakes, locks := NewWithT(t), stack.NewWakes(t.Context()), newWriteLocks(40)
	g.Expect(fill(locks, wakes, &clients.Account{}, 100)).To(HaveLen(perAccount))
	g.Expect(fill(locks, wakes, &clients.Account{}, 100)).To(HaveLen(20-perAccount), "half of the workers are shared")
	g.Expect(fill(locks, wakes, &clients.Account{}, 100)).To(HaveLen(1), "the rest are for each account's first lock")
}

func TestANameHasOneWriterAtATime(t *testing.T) {
	g, wakes, locks, a := NewWithT(t), stack.NewWakes(t.Context()), newWriteLocks(100), &clients.Account{}
	release := locks.TryLock(a, "name", wakes.Target("owner"))
	g.Expect(locks.TryLock(a, "name", wakes.Target("other"))).To(BeNil())
	release()
	g.Expect(wakes.Take()).To(ConsistOf("other"))
	g.Expect(locks.TryLock(a, "name", wakes.Target("other"))).NotTo(BeNil())
}

func TestEveryoneWhoWaitsIsWokenWithoutAStampede(t *testing.T) {
	for name, tc := range map[string]struct {
		reason  string
		workers int
	}{
		"ManyWorkers": {"The account's own bound applies.", 100},
		"OneWorker":   {"No lock is shared, so the lockQueue empties after each.", 1},
	} {
		t.Run(name, func(t *testing.T) {
			const n = 200
			g, wakes, locks, a := NewWithT(t), stack.NewWakes(t.Context()), newWriteLocks(tc.workers), &clients.Account{}
			releases, served, woken := fill(locks, wakes, a, n), 0, 0
			for ; served < len(releases); served++ {
				releases[served]()
				for _, name := range wakes.Take() {
					woken++
					if release := locks.TryLock(a, name, wakes.Target(name)); release != nil {
						releases = append(releases, release)
					}
				}
			}
			g.Expect(served).To(Equal(n), tc.reason)
			g.Expect(woken).To(BeNumerically("<=", 2*n), tc.reason)
			g.Expect(locks.accounts).To(BeEmpty())
		})
	}
}
