package clients_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// refresh starts a Refresh, and returns where its result will be.
func (f *fixture) refresh(ctx context.Context, name string) <-chan error {
	done, cache := make(chan error, 1), clients.Groups.In(f.account(name))
	go func() { done <- cache.Refresh(ctx, name) }()
	return done
}

func TestRefreshIsNotAnsweredByAReadThatHadBegun(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("g")...)
		held, release := f.sim.HoldReply(by(ourKey))
		<-held
		f.setMaxSize("g", 20)
		done := f.refresh(f.ctx, "g")
		advance(time.Second)
		f.Expect(done).NotTo(Receive())

		release()
		f.Expect(<-done).To(Succeed())
		f.Expect(f.get("g")).To(haveMaxSize(20))
	})
}

func TestAReadBegunBeforeAWriteIsNeverServed(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("g", "neighbour")...)
		f.setMaxSize("neighbour", 30)
		held, releaseEarlier := f.sim.HoldReply(by(ourKey))
		<-held
		f.setMaxSize("g", 20)
		clients.Groups.In(f.account("g")).Invalidate("g")
		f.Expect(f.get("g")).Error().To(MatchError(clients.ErrPending))

		held, releaseLater := f.sim.HoldReply(by(ourKey))
		advance(time.Second)
		releaseEarlier()
		<-held
		f.Expect(f.get("g")).Error().To(MatchError(clients.ErrPending))
		f.Expect(f.get("neighbour")).To(haveMaxSize(30), "the rest of the batch is good")

		releaseLater()
		advance(time.Second)
		f.Expect(f.get("g")).To(haveMaxSize(20))
		f.Expect(f.wakes.Take()).To(ConsistOf("g", "neighbour"))
	})
}

func TestAnErrorIsNeverNotFound(t *testing.T) {
	secondPage := func(c awssim.Call) bool { return c.Params.Has("NextToken") }
	for name, tc := range map[string]struct {
		reason string
		fault  awssim.Fault
		want   string
	}{
		"Denied":    {"A role can lose its policy.", awssim.Fault{Code: "AccessDenied"}, "AccessDenied"},
		"Throttled": {"The SDK gives up after three attempts.", awssim.Fault{Code: "Throttling"}, "Rate exceeded"},
		"Outage":    {"AWS can fail.", awssim.Fault{Code: "InternalFailure"}, "InternalFailure"},
		"Silence":   {"A call that is never answered must end.", awssim.Fault{Delay: time.Hour}, "did not answer in time"},
		"Worded": {"Only a list without the name proves absence, whatever an error says.", awssim.Fault{
			Code: "ValidationError", Message: "name not found",
		}, "ValidationError"},
		"SecondPage": {
			"Half a list must not pass for all of it.", awssim.Fault{Code: "InvalidNextToken", Match: secondPage}, "InvalidNextToken",
		},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{MaxPageSize: 1}, func(f *fixture) {
				watch(f, groups, f.makeGroups("a", "b", "known")...)
				f.makeGroups("new")
				mend := f.sim.Inject(tc.fault)
				for range 300 {
					for _, name := range []string{"known", "new"} {
						g, err := f.get(name)
						f.Expect(g != nil || err != nil).To(BeTrue(), tc.reason)
					}
					advance(time.Second)
				}
				f.Expect(f.get("known")).Error().To(MatchError(ContainSubstring(tc.want)), tc.reason)
				f.Expect(f.get("new")).Error().To(MatchError(ContainSubstring(tc.want)), tc.reason)

				mend()
				f.reset()
				advance(3 * time.Minute)
				f.Expect(f.get("known")).To(haveMaxSize(10))
				f.Expect(f.wakes.Take()).To(ContainElements("known", "new"))
			})
		})
	}
}

func TestAPassingFaultIsHiddenFromSweepsButNotFromWrites(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("g")...)
		oneRead := awssim.Fault{Code: "InternalFailure", Times: 3}
		f.sim.Inject(oneRead)
		f.Expect(f.callsIn(poll + poll/2)).To(HaveLen(4))
		f.Expect(f.wakes.Take()).To(BeEmpty())

		f.sim.Inject(oneRead)
		f.Expect(<-f.refresh(f.ctx, "g")).To(MatchError(ContainSubstring("InternalFailure")))
	})
}

func TestReadsAreNotShownToOtherCredentialsOrRegions(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("g")...)
		f.sim.Inject(awssim.Fault{Match: by(otherKey), Code: "AccessDenied"}) // Same account, fewer rights.
		f.Expect(f.getAs(otherKey, region)).Error().To(MatchError(clients.ErrPending))
		f.Expect(f.getAs(ourKey, "us-east-1")).Error().To(MatchError(clients.ErrPending))
		advance(2 * poll)
		f.Expect(f.getAs(otherKey, region)).Error().To(MatchError(ContainSubstring("AccessDenied")))
		f.Expect(f.getAs(ourKey, "us-east-1")).To(BeNil())
		f.Expect(f.get("g")).To(haveMaxSize(10))

		// A resource whose credentials change takes nothing along, and leaves no sweep behind.
		target := f.wakes.Target("g")
		f.Expect(clients.Groups.In(f.pool.Account(target, f.identity(otherKey, region))).Get(target, "g", poll)).Error().
			To(MatchError(ContainSubstring("AccessDenied")))
		f.Expect(f.callsIn(2 * poll)).NotTo(ContainElement(And(HaveField("AccessKeyID", ourKey), HaveField("Region", region))))
	})
}

func TestABatchOutlivesItsFirstCaller(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("first", "second")...)
		f.Expect(<-f.refresh(f.ctx, "first")).To(Succeed()) // The next batch now has to wait, and gathers both.
		f.setMaxSize("second", 20)
		f.reset()

		held, release := f.sim.HoldReply(by(ourKey))
		ctx, cancel := context.WithCancel(f.ctx)
		first := f.refresh(ctx, "first")
		advance(time.Millisecond)
		second := f.refresh(f.ctx, "second")
		<-held
		cancel()
		f.Expect(<-first).To(MatchError(context.Canceled))
		f.pool.Forget(f.wakes.Target("first"))
		advance(time.Second)

		release()
		f.Expect(<-second).To(Succeed())
		f.Expect(f.get("second")).To(haveMaxSize(20))
		f.Expect(f.calls()).To(HaveLen(1))
		f.Expect(f.calls()[0].Names("first")).To(BeTrue())
	})
}

func TestShortPagesHideNoGroup(t *testing.T) {
	run(t, awssim.Options{MaxPageSize: 7}, func(f *fixture) {
		all := f.makeGroups(names(20)...)
		f.Expect(watch(f, groups, append(all, "missing")...)).To(HaveLen(3))
		for _, name := range all {
			f.Expect(f.get(name)).To(HaveField("AutoScalingGroupName", name))
		}
		f.Expect(f.get("missing")).To(BeNil())
	})
}

func TestTwoResourcesShareOneName(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		watch(f, groups, f.makeGroups("g")...)
		observer := f.wakes.Target("observer")
		f.Expect(clients.Groups.In(f.account("observer")).Get(observer, "g", poll)).To(haveMaxSize(10))

		// The owner's fresh read is news to the observer too.
		f.setMaxSize("g", 20)
		f.Expect(<-f.refresh(f.ctx, "g")).To(Succeed())
		f.Expect(f.wakes.Take()).To(ContainElement("observer"))

		f.pool.Forget(f.wakes.Target("g"))
		f.setMaxSize("g", 30)
		f.Expect(f.callsIn(poll)).To(HaveLen(1))
		f.Expect(f.wakes.Take()).To(ConsistOf("observer"))

		f.pool.Forget(observer)
		f.Expect(f.callsIn(10 * poll)).To(BeEmpty())
	})
}

func TestASilentAccountDelaysNoOther(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		f.makeGroups("g")
		f.sim.Inject(awssim.Fault{Match: by(otherKey), Delay: time.Hour})
		f.Expect(f.getAs(otherKey, region)).Error().To(MatchError(clients.ErrPending))
		advance(time.Second)

		f.Expect(watch(f, groups, "g")).To(HaveLen(1))
		f.Expect(f.callsIn(poll)).To(ConsistOf(HaveField("AccessKeyID", ourKey)))
	})
}
