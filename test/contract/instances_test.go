package contract

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

// withInstance starts a test whose group has one instance in service, and two termination hooks that wait two hours.
func withInstance(t *testing.T) (s *suite, id *string) {
	t.Helper()
	if s = newSuite(t); !s.launches {
		t.Skip("CONTRACT_LAUNCH is not yes")
	}
	s.SetDefaultEventuallyTimeout(s.patience)
	in := s.minimal()
	in.MaxSize, in.DesiredCapacity, in.LifecycleHookSpecificationList = new(int32(2)), new(int32(1)), terminationHooks(2)
	for i := range in.LifecycleHookSpecificationList {
		in.LifecycleHookSpecificationList[i].HeartbeatTimeout = new(int32(7200))
	}
	// Even a forced delete would wait for the hooks.
	t.Cleanup(func() {
		for _, name := range []string{"hook-0", "hook-1", "drain"} {
			_, _ = s.asg.DeleteLifecycleHook(s.ctx,
				&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: s.name, LifecycleHookName: &name})
		}
	})
	s.create(in)
	return s, s.awaitInstance(types.LifecycleStateInService).Instances[0].InstanceId
}

func (s *suite) awaitInstance(state types.LifecycleState) types.AutoScalingGroup {
	s.t.Helper()
	return s.await(HaveField("Instances", ContainElement(HaveField("LifecycleState", state))))
}

// scaleIn returns as soon as the instance is seen to wait in its hooks.
func (s *suite) scaleIn() {
	s.t.Helper()
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{DesiredCapacity: new(int32(0))})).To(Succeed())
	s.awaitInstance(types.LifecycleStateTerminatingWait)
}

func (s *suite) heartbeat(hook string, id *string) error {
	return awserr.Of(s.asg.RecordLifecycleActionHeartbeat(s.ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
		AutoScalingGroupName: s.name, LifecycleHookName: &hook, InstanceId: id,
	}))
}

func (s *suite) complete(hook string, id *string) error {
	return awserr.Of(s.asg.CompleteLifecycleAction(s.ctx, &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: s.name, LifecycleHookName: &hook, InstanceId: id, LifecycleActionResult: new("CONTINUE"),
	}))
}

func TestEveryHookIsOpenOnceAnInstanceWaits(t *testing.T) {
	s, id := withInstance(t)
	s.scaleIn()
	s.Expect(s.heartbeat("hook-0", id)).To(Succeed())
	s.Expect(s.complete("hook-1", id)).To(Succeed(), "it does not wait for the other hook")
	s.Expect(s.complete("hook-0", id)).To(Succeed())
	s.await(HaveField("Instances", BeEmpty()))
}

// AWS publishes no rate for heartbeats. This is the pace that the provider keeps for up to 480 instances.
func TestFourHeartbeatsASecondAreNotThrottled(t *testing.T) {
	s, id := withInstance(t)
	s.scaleIn()
	// A retry would hide a throttle.
	once := *s
	once.asg = autoscaling.New(s.asg.Options(), func(o *autoscaling.Options) { o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0 })
	for n := range 4 * 60 {
		s.Expect(once.heartbeat("hook-0", id)).To(Succeed(), "heartbeat %d", n+1)
		s.sleep(time.Second / 4)
	}
	for _, hook := range []string{"hook-0", "hook-1"} {
		s.Expect(once.complete(hook, id)).To(Succeed(), "the heartbeats leave room to end %s", hook)
	}
	s.await(HaveField("Instances", BeEmpty()))
}

func TestALateHookHoldsNoInstanceThatAlreadyWaits(t *testing.T) {
	s, id := withInstance(t)
	s.scaleIn()
	s.Expect(s.putHook(nil, nil)).To(Succeed())
	s.Eventually(s.hooks).Should(HaveField("LifecycleHooks", HaveLen(3)))
	s.Expect(s.heartbeat("drain", id)).To(awserr.BeInvalid("No active Lifecycle Action"))
	for _, hook := range []string{"hook-0", "hook-1"} {
		s.Eventually(func() error { return s.complete(hook, id) }).Should(Succeed())
	}
	s.await(HaveField("Instances", BeEmpty()))
}

func TestAnHourInAHookFailsARefresh(t *testing.T) {
	s, _ := withInstance(t)
	s.Expect(s.asg.StartInstanceRefresh(s.ctx, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: s.name, Preferences: &types.RefreshPreferences{InstanceWarmup: new(int32(0))},
	})).Error().NotTo(HaveOccurred())
	s.awaitInstance(types.LifecycleStateTerminatingWait)
	s.sleep(70 * time.Minute)
	s.Expect(s.asg.DescribeInstanceRefreshes(s.ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: s.name})).
		To(HaveField("InstanceRefreshes", ConsistOf(HaveField("Status", types.InstanceRefreshStatusFailed))))
}
