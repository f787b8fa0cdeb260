package main

import (
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// sharedBucket is a guess, since AWS publishes no size. It is well under the provider's own ceiling.
var sharedBucket = awssim.Bucket{Rate: 10, Burst: 40}

// sharingFigures tell how an autoscaler fared while the provider created a fleet.
type sharingFigures struct {
	groups                 int
	toReady                time.Duration
	ourCalls, ourThrottles int

	// These count the autoscaler's calls.
	calls, retried, failed int
}

func (b *rig) measureSharing(ctx context.Context) (*sharingFigures, error) {
	f := fleets["500"]
	s := &sharingFigures{groups: f.groups}
	cfg := awssim.ClientConfig(b.outsider.URL, regions[0], outsiderKey)
	cfg.Retryer = nil // The SDK's three attempts.
	api := autoscaling.NewFromConfig(cfg)

	launching, done := context.WithCancel(ctx)
	var autoscaler sync.WaitGroup
	var itsThrottles int
	autoscaler.Go(func() {
		for sleep(launching, time.Second) == nil {
			s.calls++
			attempts, err := describe(ctx, api)
			if attempts > 1 {
				s.retried++
			}
			if itsThrottles += attempts - 1; err != nil {
				s.failed++
				itsThrottles++
			}
		}
	})
	var err error
	s.toReady, err = b.launch(ctx, f)
	done()
	autoscaler.Wait()

	s.ourCalls, s.ourThrottles = int(b.calls.Load()), -itsThrottles
	for key, n := range b.sim.Counts() {
		if key.ErrorCode == "Throttling" {
			s.ourThrottles += n
		}
	}
	return s, err
}

func describe(ctx context.Context, api *autoscaling.Client) (attempts int, err error) {
	out, err := api.DescribeAutoScalingGroups(ctx,
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{groupName(0)}})
	if err != nil {
		return retry.DefaultMaxAttempts, err
	}
	results, _ := retry.GetAttemptResults(out.ResultMetadata)
	return len(results.Results), nil
}
