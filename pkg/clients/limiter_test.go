package clients_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// writers is how many workers the controller lets write to one account.
const writers = 16

func describe(ctx context.Context, api *autoscaling.Client) error {
	_, err := api.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{"none"}})
	return err
}

// flood calls as fast as an account allows, and returns how many calls a second reached AWS.
func (f *fixture) flood(a *clients.Account, d time.Duration) float64 {
	f.sim.ResetCalls()
	ctx, cancel := context.WithCancel(f.ctx)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for ctx.Err() == nil {
				_ = describe(ctx, a.AutoScaling) // Only the pace matters.
			}
		})
	}
	time.Sleep(d)
	cancel()
	wg.Wait()
	return float64(len(f.calls())) / d.Seconds()
}

func TestAThrottleHalvesTheRateForAWhile(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		a := f.account("g")
		f.Expect(f.flood(a, 4*time.Second)).To(BeNumerically("~", callsPerSecond, 2))

		f.sim.Inject(awssim.Fault{Code: "Throttling", Times: 1})
		f.Expect(f.flood(a, time.Second)).To(BeNumerically("==", 1), "everyone pauses")
		f.Expect(f.flood(a, 3*time.Second)).To(BeNumerically("~", callsPerSecond/2, 2))

		advance(70 * time.Second)
		f.Expect(f.flood(a, 4*time.Second)).To(BeNumerically("~", callsPerSecond, 2))
	})
}

func TestEndlessThrottlingSlowsOnlyItsOwnCredentialsRegionAndService(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		a := f.account("g")
		stop := f.sim.Inject(awssim.Fault{Code: "Throttling"})
		f.flood(a, time.Minute)
		f.Expect(f.flood(a, 20*time.Second)).To(And(BeNumerically(">", 0), BeNumerically("<=", 1)))
		stop()

		start := time.Now()
		f.must(a.EC2.DescribeLaunchTemplates(f.ctx, &ec2.DescribeLaunchTemplatesInput{}))
		for _, id := range [][2]string{{otherKey, region}, {ourKey, "us-east-1"}} {
			other := f.pool.Account(f.wakes.Target(fmt.Sprint(id)), f.identity(id[0], id[1]))
			f.Expect(describe(f.ctx, other.AutoScaling)).To(Succeed())
		}
		f.Expect(time.Since(start)).To(BeZero())
	})
}

// autoscaler returns a client that makes the SDK's three attempts, with the mean
// of its random waits between them.
func (f *fixture) autoscaler() *autoscaling.Client {
	return autoscaling.NewFromConfig(f.identity(outsiderKey, region).Config, func(o *autoscaling.Options) {
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
				return time.Duration(attempt) * time.Second, nil
			})
		})
	})
}

func TestAnAutoscalerKeepsWorkingWhileWeCreateFiveHundredGroups(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		bucket awssim.Bucket
	}{
		"NearOurCeiling": {"AWS publishes no size, so the limiter has to find it.", awssim.Bucket{Rate: 20, Burst: 100}},
		"FarBelowIt":     {"Here it must halve its rate several times.", awssim.Bucket{Rate: 5, Burst: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{Latency: latency, Throttle: tc.bucket}, func(f *fixture) {
				todo := make(chan string, 500)
				for _, name := range names(500) {
					f.Expect(f.get(name)).Error().To(MatchError(clients.ErrPending))
					todo <- name
				}
				close(todo)
				a, done := f.account(names(1)[0]), make(chan struct{})
				var wg sync.WaitGroup
				for range writers {
					wg.Go(func() {
						for name := range todo {
							for clients.Groups.In(a).Refresh(f.ctx, name) != nil || create(f.ctx, a, name) != nil {
								time.Sleep(time.Second)
							}
						}
					})
				}
				go func() {
					wg.Wait()
					close(done)
				}()

				autoscaler := f.autoscaler()
				var failures []error
				for finished := false; !finished; {
					if err := describe(f.ctx, autoscaler); err != nil {
						failures = append(failures, err)
					}
					select {
					case <-done:
						finished = true
					case <-time.After(time.Second):
					}
				}
				f.Expect(failures).To(BeEmpty(), tc.reason)
				f.Expect(f.sim.Region(region).GroupNames()).To(HaveLen(500))

				throttled := func(c awssim.Call) bool { return c.ErrorCode == "Throttling" }
				f.Expect(slices.ContainsFunc(f.calls(), throttled)).To(BeTrue(), "the bucket must have run dry")
				theirs := slices.DeleteFunc(f.sim.Calls(), by(ourKey))
				attempts := len(theirs)
				f.Expect(len(slices.DeleteFunc(theirs, throttled))).To(BeNumerically(">=", attempts*8/10), "and it seldom needs a retry")
			})
		})
	}
}

func create(ctx context.Context, a *clients.Account, name string) error {
	_, err := a.AutoScaling.CreateAutoScalingGroup(ctx, newGroup(name))
	return err
}
