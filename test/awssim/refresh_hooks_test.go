package awssim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func healthy(lowest, highest int32) types.RefreshPreferences {
	return types.RefreshPreferences{MinHealthyPercentage: &lowest, MaxHealthyPercentage: &highest}
}

// gated has a full group on version 1, whose hooks wait two hours, and a version 2 to refresh to.
func gated(t *testing.T, opts awssim.Options, size int32, changes ...func(*createInput)) *world {
	t.Helper()
	w := newWorld(t, opts)
	w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("ami-2")})
	w.must(w.create(size, append(changes, func(in *createInput) { in.MaxSize = &size })...))
	w.sim.Advance(opts.ScalingDelay + opts.LaunchDelay)
	w.putHook(onLaunch, onLaunch, 2*time.Hour)
	w.putHook(onTerminate, onTerminate, 2*time.Hour)
	return w
}

// rollout sums up the latest refresh, and each instance's version and state. InService is left out.
func (w *world) rollout() string {
	g := w.group()
	words := []string{string(g.Refreshes[0].Status) + ":"}
	for _, i := range g.Instances {
		words = append(words, strings.TrimSuffix(*i.LaunchTemplate.Version+"="+string(i.LifecycleState), "=InService"))
	}
	return strings.Join(words, " ")
}

func (w *world) cancel(wait bool) {
	w.t.Helper()
	w.must(awserr.Of(w.asg.CancelInstanceRefresh(w.ctx,
		&autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: new(name), WaitForTransitioningInstances: &wait})))
}

func (w *world) rollBack() error {
	return awserr.Of(w.asg.RollbackInstanceRefresh(w.ctx, &autoscaling.RollbackInstanceRefreshInput{AutoScalingGroupName: new(name)}))
}

// replaceOne lets the waiting launch and then the termination through.
func (w *world) replaceOne() {
	w.t.Helper()
	w.completeAll(onLaunch, "CONTINUE")
	w.completeAll(onTerminate, "CONTINUE")
}

func TestRefreshLaunchesBeforeItTerminates(t *testing.T) {
	w := gated(t, slow, 1)
	p := healthy(100, 100)
	p.InstanceWarmup = aws.Int32(300)
	w.must(w.refreshTo("2", p))
	w.Expect(w.rollout()).To(Equal("InProgress: 1 2=Pending"))
	w.sim.Advance(30 * time.Minute)
	w.Expect(w.rollout()).To(Equal("InProgress: 1 2=Pending:Wait"))
	w.Expect(w.group()).To(And(field("DesiredCapacity", 1), field("MaxSize", 1)))

	w.completeAll(onLaunch, "CONTINUE")
	w.sim.Advance(299 * time.Second)
	w.Expect(w.rollout()).To(Equal("InProgress: 1 2"), "the replacement is warming up")
	w.Expect(w.group().Refreshes[0]).To(field("PercentageComplete", 0))
	w.sim.Advance(time.Second)
	w.Expect(w.rollout()).To(Equal("InProgress: 1=Terminating:Wait 2"))
	w.Expect(w.group().Refreshes[0]).To(And(field("PercentageComplete", 100), field("InstancesToUpdate", 0)))

	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.rollout()).To(Equal("InProgress: 1=Terminating:Proceed 2"))
	w.sim.Advance(time.Minute)
	w.Expect(w.rollout()).To(Equal("Successful: 2"))
	w.Expect(w.group()).To(And(field("DesiredCapacity", 1), field("MaxSize", 1)))
}

func TestBatchesFollowTheHealthyPercentages(t *testing.T) {
	lowest := func(percent int32) types.RefreshPreferences {
		return types.RefreshPreferences{MinHealthyPercentage: &percent}
	}
	withCheckpoint := healthy(100, 200)
	withCheckpoint.CheckpointPercentages = []int32{12, 100}
	for caseName, tc := range map[string]struct {
		preferences           types.RefreshPreferences
		policy                *types.InstanceMaintenancePolicy
		launched, terminating int
	}{
		"Default":             {launched: 2, terminating: 2},
		"AllAtOnce":           {preferences: lowest(0), launched: 20, terminating: 20},
		"OneAtATime":          {preferences: healthy(100, 100), launched: 1},
		"Surge":               {preferences: healthy(100, 126), launched: 5},
		"Both":                {preferences: healthy(90, 115), launched: 5, terminating: 2},
		"NoRoomWithAMaximum":  {preferences: healthy(99, 101), launched: 1},
		"NoRoomWithNoMaximum": {preferences: lowest(100), launched: 1, terminating: 1},
		"UpToACheckpoint":     {preferences: withCheckpoint, launched: 3},
		"MaintenancePolicy": {policy: &types.InstanceMaintenancePolicy{
			MinHealthyPercentage: aws.Int32(100), MaxHealthyPercentage: aws.Int32(150),
		}, launched: 10},
	} {
		t.Run(caseName, func(t *testing.T) {
			w := gated(t, awssim.Options{}, 20, func(in *createInput) { in.InstanceMaintenancePolicy = tc.policy })
			w.must(w.refreshTo("2", tc.preferences))
			w.Expect(strings.Count(w.states(), "Pending:Wait")).To(Equal(tc.launched))
			w.Expect(strings.Count(w.states(), "Terminating:Wait")).To(Equal(tc.terminating))

			w.must(w.deleteHook(onTerminate))
			w.must(w.deleteHook(onLaunch))
			w.Expect(w.after(time.Hour)).To(Equal("Successful on 2: " + strings.Repeat("2", 20)))
		})
	}
}

func TestAbandonedLaunchesFailARefreshAfterAnHour(t *testing.T) {
	for _, extend := range []bool{false, true} {
		w := gated(t, awssim.Options{HooksExtendRefresh: extend}, 2)
		w.must(w.deleteHook(onTerminate))
		old := w.group().Instances
		w.must(w.refreshTo("2", healthy(100, 100)))
		w.completeAll(onLaunch, "ABANDON")
		for range 5 {
			w.sim.Advance(10 * time.Minute)
			w.completeAll(onLaunch, "ABANDON")
			w.Expect(w.rollout()).To(Equal("InProgress: 1 1 2=Pending:Wait"), "the launch is tried again")
		}
		w.sim.Advance(10 * time.Minute)
		w.Expect(w.rollout()).To(Equal("Failed: 1 1 2=Pending:Wait"))
		w.Expect(*w.group().Refreshes[0].StatusReason).To(ContainSubstring("ABANDON"))
		w.completeAll(onLaunch, "ABANDON")
		w.Expect(w.group().Instances).To(Equal(old))
	}
}

func TestAnHourInAHook(t *testing.T) {
	for want, extend := range map[string]bool{"Failed: 1=Terminating:Wait 2": false, "InProgress: 1=Terminating:Wait 2": true} {
		w := gated(t, awssim.Options{HooksExtendRefresh: extend}, 1)
		w.must(w.refreshTo("2", healthy(100, 100)))
		w.sim.Advance(59 * time.Minute)
		w.completeAll(onLaunch, "CONTINUE")
		w.sim.Advance(59 * time.Minute)
		w.Expect(w.rollout()).To(HavePrefix("InProgress"), "progress starts the hour again")
		w.sim.Advance(time.Minute)
		w.Expect(w.rollout()).To(Equal(want))
	}
}

func TestRefusedLaunchesAreRetried(t *testing.T) {
	for want, mendAfter := range map[string]time.Duration{"Successful on 2: 22": 59 * time.Minute, "Failed on 1: 11": time.Hour} {
		w := newWorld(t, awssim.Options{LaunchRetryDuration: time.Hour})
		w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("ami-2")})
		w.must(w.create(2))
		mend := w.FailLaunchesOfVersion(name, 2, "no capacity")
		w.must(w.refreshTo("2", healthy(100, 100)))
		w.sim.Advance(mendAfter)
		mend()
		w.Expect(w.after(0)).To(Equal(want))
	}
}

func TestCancelWaitsForInstancesInHooks(t *testing.T) {
	for result, want := range map[string][2]string{
		"ABANDON":  {"Cancelling: 1 1 2=Terminating:Wait", "Cancelled: 1 1"},
		"CONTINUE": {"Cancelled: 1=Terminating:Wait 1 2", "Cancelled: 1 2"},
	} {
		w := gated(t, awssim.Options{}, 2)
		w.must(w.refreshTo("2", healthy(100, 100)))
		w.cancel(true)
		w.sim.Advance(90 * time.Minute)
		w.Expect(w.rollout()).To(Equal("Cancelling: 1 1 2=Pending:Wait"))
		w.Expect(w.rollBack()).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""))
		w.completeAll(onLaunch, result)
		w.Expect(w.rollout()).To(Equal(want[0]))
		w.completeAll(onTerminate, "CONTINUE")
		w.Expect(w.rollout()).To(Equal(want[1]))
	}
}

func TestCancelWithoutWaiting(t *testing.T) {
	w := gated(t, awssim.Options{CancelDelay: time.Second}, 2)
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.cancel(false)
	w.Expect(w.rollout()).To(Equal("Cancelling: 1 1 2=Pending:Wait"))
	w.sim.Advance(time.Second)
	w.Expect(w.rollout()).To(Equal("Cancelled: 1 1 2=Pending:Wait"))
}

func TestRollbackReplacesOnlyWhatWasReplaced(t *testing.T) {
	w := gated(t, awssim.Options{}, 3)
	w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("ami-3")})
	w.must(w.update(updateInput{LaunchTemplate: version("3")}))
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.replaceOne()
	w.must(w.rollBack())
	w.Expect(w.rollout()).To(Equal("RollbackInProgress: 1 1 2 2=Pending:Wait"), "it waits for the launch under way")
	w.Expect(w.rollBack()).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""))

	w.completeAll(onLaunch, "ABANDON")
	w.Expect(w.rollout()).To(Equal("RollbackInProgress: 1 1 2 2=Terminating:Wait"))
	w.completeAll(onTerminate, "CONTINUE")
	w.completeAll(onLaunch, "CONTINUE")
	w.Expect(w.rollout()).To(Equal("RollbackInProgress: 1 1 2=Terminating:Wait 3"))
	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.rollout()).To(Equal("RollbackSuccessful: 1 1 3"))
	w.Expect(w.group().Refreshes[0]).To(And(
		field("PercentageComplete", 0), field("InstancesToUpdate", 3), HaveField("StatusReason", BeNil()),
		field("RollbackDetails.PercentageCompleteOnRollback", 33), field("RollbackDetails.InstancesToUpdateOnRollback", 2),
	))
}

func TestRollbackEndsALaunchThatIsLetThrough(t *testing.T) {
	w := gated(t, awssim.Options{}, 2)
	old := w.group().Instances
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.must(w.rollBack())
	w.replaceOne()
	w.Expect(w.rollout()).To(Equal("RollbackSuccessful: 1 1"))
	w.Expect(w.group().Instances).To(Equal(old))
}

func TestScalingDuringARefresh(t *testing.T) {
	w := gated(t, awssim.Options{}, 2)
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.must(w.update(updateInput{MaxSize: aws.Int32(3), DesiredCapacity: aws.Int32(3)}))
	w.Expect(w.rollout()).To(Equal("InProgress: 1 1 2=Pending:Wait 2=Pending:Wait"), "a scale-out takes the desired configuration")
	w.must(w.terminate(w.firstInstance(), true))
	w.Expect(w.group()).To(field("DesiredCapacity", 2))
	w.Expect(w.rollout()).To(Equal("InProgress: 1=Terminating:Wait 1 2=Terminating:Wait 2=Pending:Wait"),
		"the last instance in service stays")
	w.replaceOne()
	w.replaceOne()
	w.Expect(w.rollout()).To(Equal("Successful: 2 2"))
}
