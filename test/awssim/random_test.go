package awssim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// steering has the moves that run a refresh which launches before it
// terminates. AWS refuses many of them, which is part of the test.
func steering(w *world, random *rand.Rand) []func() error {
	answer := func() error {
		a := pick(random, append(w.group().LifecycleActions, awssim.LifecycleAction{})...)
		return w.complete(a.LifecycleHookName, pick(random, "CONTINUE", "CONTINUE", "ABANDON"), &a.InstanceID)
	}
	return []func() error{
		answer, answer, answer, answer, w.rollBack,
		func() error {
			p := healthy(100, pick[int32](random, 100, 150, 200))
			p.AutoRollback, p.SkipMatching, p.InstanceWarmup = new(pick(random, true, false)), new(pick(random, true, false)),
				new(pick[int32](random, 0, 90))
			return w.refreshTo(pick(random, "1", "2"), p)
		},
		func() error {
			return awserr.Of(w.asg.CancelInstanceRefresh(w.ctx, &autoscaling.CancelInstanceRefreshInput{
				AutoScalingGroupName: new(name), WaitForTransitioningInstances: new(pick(random, true, false)),
			}))
		},
		func() error {
			if resume := w.suspend("InstanceRefresh"); random.IntN(3) > 0 {
				resume()
			}
			return nil
		},
		func() error { w.sim.Advance(time.Minute); return nil },
		func() error { w.sim.Advance(pick(random, time.Minute, 70*time.Minute)); return nil },
	}
}

// meddling has the moves that may take instances out of service.
func meddling(w *world, random *rand.Rand) []func() error {
	anyInstance := func() *string {
		g := w.group()
		return pick(random, slices.Concat(g.Instances, g.WarmPoolInstances, []types.Instance{{InstanceId: new("i-0")}})...).InstanceId
	}
	return []func() error{
		func() error { return w.resize(random.Int32N(5)) },
		func() error { return w.terminate(anyInstance(), pick(random, true, false)) },
		func() error {
			return w.refreshTo("2", types.RefreshPreferences{CheckpointPercentages: []int32{50, 100}, CheckpointDelay: aws.Int32(60)})
		},
		func() error { return w.deletePool(true) },
		func() error { return awserr.Of(w.RebalanceZones(name)) },
		func() error {
			in := pick(random, reusing, poolInput{MinSize: aws.Int32(2)})
			in.AutoScalingGroupName = new(name)
			return awserr.Of(w.asg.PutWarmPool(w.ctx, &in))
		},
		func() error {
			return awserr.Of(w.asg.SetInstanceHealth(w.ctx,
				&autoscaling.SetInstanceHealthInput{InstanceId: anyInstance(), HealthStatus: new("Unhealthy")}))
		},
	}
}

func TestRandomMoves(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			opts := pick(random, awssim.Options{}, slow)
			opts.RefreshDuration, opts.HooksExtendRefresh = pick(random, 0, 5*time.Minute), pick(random, true, false)
			opts.ScalingDelay = pick(random, 0, 10*time.Second)
			w := gated(t, opts, 4)
			moves, meddled := steering(w, random), seed%2 == 1
			if meddled {
				moves = append(moves, meddling(w, random)...)
			}
			for range 80 {
				w.Expect(pick(random, moves...)()).
					To(Or(Succeed(), MatchError(ContainSubstring("StatusCode: 400")), MatchError(ContainSubstring("cannot rebalance"))))
				if !meddled {
					w.Expect(strings.Count(w.states(), "InService")).To(BeNumerically(">=", 4), "launching first never costs capacity")
				}
			}

			w.suspend("InstanceRefresh")()
			w.must(w.deleteHook(onLaunch))
			w.must(w.deleteHook(onTerminate))
			w.sim.Advance(day)
			g := w.group()
			w.Expect(strings.Fields(w.states())).To(HaveExactElements(slices.Repeat([]string{"InService"}, int(*g.DesiredCapacity))),
				"the group settles")
			w.Expect(g.Refreshes).To(Or(BeEmpty(), HaveEach(HaveField("EndTime", Not(BeNil())))))
			w.Expect(g.Activities).To(HaveEach(field("Progress", 100)))
		})
	}
}
