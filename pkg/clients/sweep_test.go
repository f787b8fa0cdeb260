package clients_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const latency = 100 * time.Millisecond

func TestFiveHundredGroupsCostFiveCallsAndWakeOnlyWhatChanged(t *testing.T) {
	run(t, awssim.Options{Latency: latency}, func(f *fixture) {
		all := f.makeGroups(names(500)...)
		f.Expect(watch(f, groups, all...)).To(HaveLen(5))

		// AWS shuffles a group's lists on every read.
		f.Expect(f.callsIn(2 * poll)).To(HaveLen(10))
		f.Expect(f.wakes.Take()).To(BeEmpty())

		f.setMaxSize(all[7], 20)
		f.must(f.outsider.DeleteAutoScalingGroup(f.ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &all[499]}))
		f.Expect(f.callsIn(poll)).To(HaveLen(5))
		f.Expect(f.wakes.Take()).To(ConsistOf(all[7], all[499]))
		f.Expect(f.get(all[499])).To(BeNil())
	})
}

func TestASeldomReadIsMadeEveryFewMinutesWhateverThePoll(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		seldom := clients.Groups
		seldom.Resource, seldom.Polls, seldom.Seldom = "seldom", 10, true
		f.Expect(seldom.In(f.account("g")).Get(f.wakes.Target("g"), "g", time.Hour)).Error().To(MatchError(clients.ErrPending))
		advance(time.Second)
		f.Expect(f.callsIn(20 * time.Minute)).To(HaveLen(4))
	})
}

func TestFirstReadsAreMergedHoweverTheyArrive(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		apart  time.Duration
	}{
		"Idle":    {"A restart reconciles everything within a second.", time.Millisecond},
		"Starved": {"A provider with little CPU gets through a hundred a second.", 10 * time.Millisecond},
		"Crawl":   {"A busy node may halve that.", 20 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{Latency: latency}, func(f *fixture) {
				for _, name := range names(500) {
					f.Expect(f.get(name)).Error().To(MatchError(clients.ErrPending))
					advance(tc.apart)
				}
				advance(2 * time.Second)
				f.Expect(f.wakes.Take()).To(HaveLen(500))
				f.Expect(len(f.calls())).To(BeNumerically("<=", 15), tc.reason)

				// However they came, they end up in the same sweep.
				f.Expect(f.callsIn(poll)).To(HaveLen(5), tc.reason)
			})
		})
	}
}

func TestFreshReadsAreMerged(t *testing.T) {
	run(t, awssim.Options{Latency: latency}, func(f *fixture) {
		watch(f, groups, names(16)...)
		var results []<-chan error
		for _, name := range names(16) {
			results = append(results, f.refresh(f.ctx, name))
			advance(10 * time.Millisecond)
		}
		for _, done := range results {
			f.Expect(<-done).To(Succeed())
		}
		f.Expect(f.calls()).To(HaveLen(2), "the first waits for no one, and the rest share a call")
	})
}

func TestHurriedGroupsAreReadSixTimesAPollInBatches(t *testing.T) {
	run(t, awssim.Options{Latency: latency}, func(f *fixture) {
		all := names(500)
		watch(f, groups, all...)
		hurry := func(on bool) {
			for _, name := range all[200:350] {
				clients.Groups.In(f.account(name)).Hurry(f.wakes.Target(name), on)
			}
		}
		hurry(true)
		f.Expect(f.callsIn(poll)).To(HaveLen(5+5*2), "the sweep, and two batches on each of five more ticks")
		hurry(false)
		f.Expect(f.callsIn(poll)).To(HaveLen(5))

		hurry(true)
		advance(10*time.Minute + poll)
		f.Expect(f.callsIn(poll)).To(HaveLen(5), "what is stuck is not hurried for ever")
	})
}

func TestEachResourceIsReadAtItsOwnInterval(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		every := map[string]time.Duration{"fast": poll / 3, "usual": poll, "slow": 4 * poll}
		for name, interval := range every {
			f.Expect(clients.Groups.In(f.account(name)).Get(f.wakes.Target(name), name, interval)).Error().
				To(MatchError(clients.ErrPending))
		}
		advance(time.Second)
		calls, reads := f.callsIn(4*poll), map[string]int{}
		for _, c := range calls {
			for name := range every {
				if c.Names(name) {
					reads[name]++
				}
			}
		}
		f.Expect(reads).To(Equal(map[string]int{"fast": 12, "usual": 4, "slow": 1}))
		f.Expect(calls).To(HaveLen(12))
	})
}

func TestDeniedReadsBackOffUntilAnEdit(t *testing.T) {
	run(t, awssim.Options{Latency: latency}, func(f *fixture) {
		f.makeGroups("g")
		allow := f.sim.Inject(awssim.Fault{Code: "AccessDenied"})
		f.Expect(f.get("g")).Error().To(MatchError(clients.ErrPending))
		f.Expect(len(f.callsIn(15*time.Minute + time.Second))).To(BeNumerically("~", 20, 5))
		f.Expect(f.get("g")).Error().To(MatchError(ContainSubstring("AccessDenied")))

		allow()
		clients.Groups.In(f.account("g")).Invalidate("g")
		f.Expect(f.get("g")).Error().To(MatchError(clients.ErrPending))
		advance(time.Second)
		f.Expect(f.get("g")).To(haveMaxSize(10))
	})
}

func TestALastingErrorWakesOnce(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		f.sim.Inject(awssim.Fault{Code: "AccessDenied"})
		watch(f, groups, "g")
		f.Expect(f.callsIn(10 * poll)).NotTo(BeEmpty())
		f.Expect(f.wakes.Take()).To(BeEmpty())
	})
}

func TestGroupsThatFailedAtDifferentTimesRetryTogether(t *testing.T) {
	run(t, awssim.Options{Latency: latency}, func(f *fixture) {
		f.sim.Inject(awssim.Fault{Code: "AccessDenied"})
		for _, name := range names(40) {
			f.Expect(f.get(name)).Error().To(MatchError(clients.ErrPending))
			advance(1370 * time.Millisecond)
		}
		advance(5 * time.Minute)
		f.Expect(f.callsIn(10 * time.Minute)).To(HaveLen(10))
	})
}
