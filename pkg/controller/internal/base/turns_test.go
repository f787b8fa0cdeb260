package base

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// fill takes turns for n names, and returns the releases of those that got one.
func fill(ts *turns, wakes *stack.Wakes, a *clients.Account, n int) (releases []func()) {
	for i := range n {
		name := fmt.Sprint(i)
		if release := ts.take(a, name, wakes.Target(name)); release != nil {
			releases = append(releases, release)
		}
	}
	return releases
}

func TestSlowAccountsLeaveWorkersForOthers(t *testing.T) {
	g, wakes, ts := NewWithT(t), stack.NewWakes(t.Context()), newTurns(40)
	g.Expect(fill(ts, wakes, &clients.Account{}, 100)).To(HaveLen(turnsPerAccount))
	g.Expect(fill(ts, wakes, &clients.Account{}, 100)).To(HaveLen(20-turnsPerAccount), "half of the workers are shared")
	g.Expect(fill(ts, wakes, &clients.Account{}, 100)).To(HaveLen(1), "the rest are for each account's first turn")
}

func TestANameHasOneWriterAtATime(t *testing.T) {
	g, wakes, ts, a := NewWithT(t), stack.NewWakes(t.Context()), newTurns(100), &clients.Account{}
	release := ts.take(a, "name", wakes.Target("owner"))
	g.Expect(ts.take(a, "name", wakes.Target("rival"))).To(BeNil())
	release()
	g.Expect(wakes.Take()).To(ConsistOf("rival"))
	g.Expect(ts.take(a, "name", wakes.Target("rival"))).NotTo(BeNil())
}

func TestEveryoneWhoWaitsIsWokenWithoutAStampede(t *testing.T) {
	for name, tc := range map[string]struct {
		reason  string
		workers int
	}{
		"ManyWorkers": {"The account's own bound applies.", 100},
		"OneWorker":   {"No turn is shared, so the line empties after each.", 1},
	} {
		t.Run(name, func(t *testing.T) {
			const n = 200
			g, wakes, ts, a := NewWithT(t), stack.NewWakes(t.Context()), newTurns(tc.workers), &clients.Account{}
			releases, served, woken := fill(ts, wakes, a, n), 0, 0
			for ; served < len(releases); served++ {
				releases[served]()
				for _, name := range wakes.Take() {
					woken++
					if release := ts.take(a, name, wakes.Target(name)); release != nil {
						releases = append(releases, release)
					}
				}
			}
			g.Expect(served).To(Equal(n), tc.reason)
			g.Expect(woken).To(BeNumerically("<=", 2*n), tc.reason)
			g.Expect(ts.accounts).To(BeEmpty())
		})
	}
}
