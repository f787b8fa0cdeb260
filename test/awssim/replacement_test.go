package awssim_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

const day = 24 * time.Hour

func withImage(image string, instanceTypes ...string) *types.MixedInstancesPolicy {
	launch := &types.LaunchTemplate{LaunchTemplateSpecification: version("1")}
	for _, instanceType := range instanceTypes {
		launch.Overrides = append(launch.Overrides, types.LaunchTemplateOverrides{InstanceType: &instanceType, ImageId: &image})
	}
	return &types.MixedInstancesPolicy{LaunchTemplate: launch}
}

func mixed(policy *types.MixedInstancesPolicy) func(*createInput) {
	return func(in *createInput) { in.LaunchTemplate, in.MixedInstancesPolicy = nil, policy }
}

func (w *world) refreshToPolicy(policy *types.MixedInstancesPolicy, strategy types.RefreshStrategy, p types.RefreshPreferences) error {
	return awserr.Of(w.asg.StartInstanceRefresh(w.ctx, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: new(name), Strategy: strategy, Preferences: &p,
		DesiredConfiguration: &types.DesiredConfiguration{MixedInstancesPolicy: policy},
	}))
}

func TestReplaceRootVolumeKeepsInstances(t *testing.T) {
	w := gated(t, slow, 1, mixed(withImage("ami-1", "m5.large")))
	id := *w.firstInstance()
	start := func(instanceTypes ...string) error {
		return w.refreshToPolicy(withImage("ami-2", instanceTypes...), types.RefreshStrategyReplaceRootVolume, healthy(100, 110))
	}
	w.Expect(start("c5.large")).To(awserr.BeInvalid("type of every instance"))
	w.must(start("c5.large", "m5.large"))
	w.Expect(w.rollout()).To(Equal("InProgress: 1=ReplacingRootVolume:Wait"))
	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.rollout()).To(Equal("InProgress: 1=ReplacingRootVolume:Proceed"))
	w.sim.Advance(2 * time.Minute)
	w.Expect(w.rollout()).To(Equal("InProgress: 1=Pending:Wait"))
	w.completeAll(onLaunch, "CONTINUE")
	w.Expect(w.rollout()).To(Equal("Successful: 1"))
	w.Expect(w.group().Instances).To(ConsistOf(And(field("InstanceId", id), field("ImageId", "ami-2"), field("InstanceType", "m5.large"))))
}

func TestSkipMatching(t *testing.T) {
	skip := types.RefreshPreferences{SkipMatching: new(true)}
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, mixed(withImage("ami-1", "m5.large"))))
	old := *w.firstInstance()
	w.must(w.refreshToPolicy(withImage("ami-1", "c5.large", "m5.large"), "", skip))
	w.Expect(*w.firstInstance()).To(Equal(old), "any of the instance types matches")
	w.must(w.refreshToPolicy(withImage("ami-1", "c5.large"), "", skip))
	w.Expect(w.group().Instances).To(ConsistOf(field("InstanceType", "c5.large")))

	w = gated(t, awssim.Options{}, 2)
	w.must(w.refreshTo("2", types.RefreshPreferences{CheckpointPercentages: []int32{50}}))
	w.replaceOne()
	w.Expect(w.rollout()).To(Equal("Successful: 1 2"))
	w.must(w.refreshTo("1", skip))
	w.Expect(w.rollout()).To(Equal("InProgress: 1 2=Terminating:Wait 1=Pending:Wait"))
	w.replaceOne()
	w.Expect(w.rollout()).To(Equal("Successful: 1 1"))
}

func TestMaximumLifetime(t *testing.T) {
	launchFirst := &types.InstanceMaintenancePolicy{MinHealthyPercentage: aws.Int32(100), MaxHealthyPercentage: aws.Int32(110)}
	for want, policy := range map[string]*types.InstanceMaintenancePolicy{
		"Terminating:Wait InService Pending:Wait": nil,
		"InService InService Pending:Wait":        launchFirst,
	} {
		w := gated(t, awssim.Options{}, 2)
		old := w.group().Instances
		w.must(w.update(updateInput{MaxInstanceLifetime: aws.Int32(86400), InstanceMaintenancePolicy: policy}))
		w.sim.Advance(day - time.Second)
		w.Expect(w.group().Instances).To(Equal(old))
		w.sim.Advance(time.Second)
		w.Expect(w.states()).To(Equal(want))
		w.replaceOne()
		w.replaceOne()
		w.Expect(w.group().Instances).To(And(HaveLen(2), HaveEach(Not(BeElementOf(old)))))
	}
}

func TestANewLifetimeActsAtOnceButSparesProtectedInstances(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, protected))
	w.must(w.update(updateInput{NewInstancesProtectedFromScaleIn: new(false), DesiredCapacity: aws.Int32(2)}))
	old := w.group().Instances
	w.sim.Advance(2 * day)
	w.must(w.update(updateInput{MaxInstanceLifetime: aws.Int32(86400)}))
	w.Expect(w.group().Instances).To(HaveExactElements(Equal(old[0]), Not(Equal(old[1]))))
}

func TestRebalanceZones(t *testing.T) {
	w := gated(t, awssim.Options{}, 4, func(in *createInput) { in.VPCZoneIdentifier = new("subnet-a") })
	w.must(w.update(updateInput{VPCZoneIdentifier: new("subnet-a,subnet-b")}))
	resume := w.suspend("AZRebalance")
	w.Expect(w.RebalanceZones(name)).Error().To(MatchError(ContainSubstring("suspended")))
	resume()

	inZone := func(letter string) OmegaMatcher { return field("AvailabilityZone", region+letter) }
	w.Expect(w.RebalanceZones(name)).To(HaveLen(2))
	w.Expect(w.states()).To(Equal("InService InService InService InService Pending:Wait Pending:Wait"))
	w.replaceOne()
	w.Expect(w.group().Instances).To(ConsistOf(inZone("a"), inZone("a"), inZone("b"), inZone("b")))

	w.Expect(w.RebalanceZones(name)).To(HaveLen(1), "even zones still give one")
	w.replaceOne()
	w.must(w.update(updateInput{VPCZoneIdentifier: new("subnet-b")}))
	w.Expect(w.RebalanceZones(name)).To(HaveLen(2))
	w.replaceOne()
	w.Expect(w.group().Instances).To(And(HaveLen(4), HaveEach(inZone("b"))))
}
