package awssim_test

import (
	"errors"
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

var slow = awssim.Options{LaunchDelay: time.Minute, TerminateDelay: time.Minute, DeleteDelay: time.Minute, DetachDelay: time.Minute}

func TestLifeOfAGroup(t *testing.T) {
	w := newWorld(t, slow)
	w.must(w.create(2))
	w.Expect(w.states()).To(Equal("Pending Pending"))
	w.Expect(w.delete(false)).To(awserr.HaveCode("ScalingActivityInProgress", ""))
	w.sim.Advance(time.Minute)
	w.Expect(w.states()).To(Equal("InService InService"))
	w.Expect(w.delete(false)).To(awserr.HaveCode("ResourceInUse", ""))

	w.must(w.update(updateInput{MaxSize: aws.Int32(0)}))
	w.Expect(w.states()).To(Equal("Terminating Terminating"))
	w.sim.Advance(time.Minute)
	w.must(w.delete(false))
	w.Expect(w.group()).To(field("Status", "Delete in progress"))
	w.Expect(w.resize(0)).To(awserr.BeInvalid("pending delete"))
	w.Expect(w.create(0)).To(awserr.HaveCode("AlreadyExists", "pending delete"))

	w.sim.Advance(time.Minute)
	w.Expect(w.describe()).To(BeEmpty())
	w.Expect(w.create(0)).To(Succeed())
}

func TestAGroupTakesTimeToActOnANewSize(t *testing.T) {
	w := newWorld(t, awssim.Options{ScalingDelay: 10 * time.Second})
	w.must(w.create(1))
	w.sim.Advance(9 * time.Second)
	w.must(w.resize(2))
	w.Expect(w.group()).To(And(HaveField("Instances", BeEmpty()), HaveField("Activities", BeEmpty())))
	w.sim.Advance(time.Second)
	w.Expect(w.states()).To(Equal("InService InService"))
	w.must(w.resize(0))
	w.Expect(w.delete(false)).To(awserr.HaveCode("ResourceInUse", ""))
	w.sim.Advance(10 * time.Second)
	w.Expect(w.delete(false)).To(Succeed())
}

func TestDesiredCapacityFollowsTheBounds(t *testing.T) {
	for name, tc := range map[string]struct {
		reason                 string
		lowest, highest, wants int32
	}{
		"Within":   {"An autoscaler's size survives.", 1, 9, 3},
		"MinAbove": {"AWS raises the size itself.", 5, 9, 5},
		"MaxBelow": {"AWS lowers it, and terminates.", 0, 2, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, awssim.Options{})
			w.must(w.create(3))
			w.must(w.update(updateInput{MinSize: &tc.lowest, MaxSize: &tc.highest}))
			w.Expect(w.group()).To(And(field("DesiredCapacity", tc.wants), HaveField("Instances", HaveLen(int(tc.wants)))), tc.reason)
		})
	}
}

func TestTerminateAndReplace(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(2, func(in *createInput) { in.MinSize = aws.Int32(1) }))
	terminate := func(decrement bool) error { return w.terminate(w.firstInstance(), decrement) }
	w.must(terminate(true))
	w.Expect(terminate(true)).To(awserr.BeInvalid("min size constraint"))

	first := w.firstInstance()
	w.must(terminate(false))
	second := w.firstInstance()
	w.must(
		awserr.Of(w.asg.SetInstanceHealth(w.ctx, &autoscaling.SetInstanceHealthInput{InstanceId: second, HealthStatus: new("Unhealthy")})))
	w.Expect(second).NotTo(BeElementOf(first, w.firstInstance()))
	w.Expect(w.states()).To(Equal("InService"))
}

func TestWhatBlocksScaleIn(t *testing.T) {
	ids := func(w *world) []string { return []string{*w.firstInstance()} }
	terminate := []string{"Terminate"}
	for caseName, tc := range map[string]struct{ block, unblock func(*world) error }{
		"Protection": {
			func(w *world) error {
				return awserr.Of(w.asg.SetInstanceProtection(w.ctx, &autoscaling.SetInstanceProtectionInput{
					AutoScalingGroupName: new(name), InstanceIds: ids(w), ProtectedFromScaleIn: new(true),
				}))
			},
			func(w *world) error {
				return awserr.Of(w.asg.SetInstanceProtection(w.ctx, &autoscaling.SetInstanceProtectionInput{
					AutoScalingGroupName: new(name), InstanceIds: ids(w), ProtectedFromScaleIn: new(false),
				}))
			},
		},
		"Standby": {
			func(w *world) error {
				return awserr.Of(w.asg.EnterStandby(w.ctx, &autoscaling.EnterStandbyInput{
					AutoScalingGroupName: new(name), InstanceIds: ids(w), ShouldDecrementDesiredCapacity: new(true),
				}))
			},
			func(w *world) error {
				return errors.Join(awserr.Of(w.asg.ExitStandby(w.ctx,
					&autoscaling.ExitStandbyInput{AutoScalingGroupName: new(name), InstanceIds: ids(w)})), w.resize(0))
			},
		},
		"SuspendedTerminate": {
			func(w *world) error {
				return awserr.Of(w.asg.SuspendProcesses(w.ctx,
					&autoscaling.SuspendProcessesInput{AutoScalingGroupName: new(name), ScalingProcesses: terminate}))
			},
			func(w *world) error {
				return awserr.Of(w.asg.ResumeProcesses(w.ctx,
					&autoscaling.ResumeProcessesInput{AutoScalingGroupName: new(name), ScalingProcesses: terminate}))
			},
		},
	} {
		t.Run(caseName, func(t *testing.T) {
			w := newWorld(t, awssim.Options{})
			w.must(w.create(1))
			w.must(tc.block(w))
			w.must(w.resize(0))
			w.sim.Advance(time.Hour)
			w.Expect(w.delete(false)).To(awserr.HaveCode("ResourceInUse", ""))
			w.must(tc.unblock(w))
			w.Expect(w.delete(false)).To(Succeed())
		})
	}
}

func TestHeldActivity(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0))
	finish, err := w.HoldActivity(name, "SetDesiredCapacity")
	w.must(err)
	w.Expect(w.delete(false)).To(awserr.HaveCode("ScalingActivityInProgress", ""))
	w.Expect(w.resize(0)).To(awserr.HaveCode("ScalingActivityInProgress", ""))
	w.Expect(w.update(updateInput{MaxSize: aws.Int32(0)})).To(Succeed())
	finish()
	w.Expect(w.delete(false)).To(Succeed())
}

func TestWeightsMayPassTheMaximum(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(5, func(in *createInput) {
		in.MaxSize, in.LaunchTemplate = aws.Int32(5), nil
		in.MixedInstancesPolicy = &types.MixedInstancesPolicy{LaunchTemplate: &types.LaunchTemplate{
			LaunchTemplateSpecification: version("$Latest"),
			Overrides:                   []types.LaunchTemplateOverrides{{InstanceType: new("m5.xlarge"), WeightedCapacity: new("4")}},
		}}
	}))
	w.Expect(w.group().Instances).To(And(HaveLen(2), HaveEach(And(
		field("WeightedCapacity", "4"), field("InstanceType", "m5.xlarge"), field("LaunchTemplate.Version", "1"),
	))))
}

func TestLaunchConfiguration(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	legacy := func(in *createInput) { in.LaunchTemplate, in.LaunchConfigurationName = nil, new("old") }
	w.Expect(w.create(1, legacy)).To(awserr.BeInvalid("not found"))
	w.must(awserr.Of(w.asg.CreateLaunchConfiguration(w.ctx, &autoscaling.CreateLaunchConfigurationInput{
		LaunchConfigurationName: new("old"), ImageId: new("ami-1"), InstanceType: new("t3.micro"),
	})))
	w.must(w.create(1, legacy))
	w.must(w.update(updateInput{LaunchTemplate: version("1")}))
	w.Expect(w.group()).
		To(And(HaveField("LaunchConfigurationName", BeNil()), HaveField("Instances", ConsistOf(field("LaunchConfigurationName", "old")))))
}

func TestLaunchFailures(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	clearFailure := w.FailLaunches(name, "no capacity")
	w.must(w.create(1))
	w.sim.Advance(3 * time.Minute)
	w.Expect(w.asg.DescribeScalingActivities(w.ctx, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: new(name)})).
		To(HaveField("Activities", And(HaveLen(3), HaveEach(And(field("StatusCode", "Failed"), field("StatusMessage", "no capacity"))))))
	clearFailure()
	w.Expect(w.states()).To(Equal("InService"))
	w.Expect(w.group().Activities[0]).To(field("StatusCode", "Successful"))
}

func TestRefusedInstanceProfile(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.addVersion(ec2types.RequestLaunchTemplateData{
		IamInstanceProfile: &ec2types.LaunchTemplateIamInstanceProfileSpecificationRequest{
			Arn: new("arn:aws:iam::123456789012:instance-profile/nodes"),
		},
	})
	w.RefuseInstanceProfile("nodes", epoch.Add(time.Minute))
	second := func(in *createInput) { in.LaunchTemplate = version("2") }
	w.Expect(w.create(0, second)).To(awserr.BeInvalid("Invalid IAM Instance Profile"))
	w.sim.Advance(time.Minute)
	w.Expect(w.create(0, second)).To(Succeed())
}

func TestSchedulesRunAdvanceAndDropOut(t *testing.T) {
	w := newWorld(t, slow)
	w.must(w.create(0))
	for _, in := range []autoscaling.PutScheduledUpdateGroupActionInput{
		{ScheduledActionName: new("once"), StartTime: new(epoch.Add(time.Hour)), MinSize: aws.Int32(1)},
		{ScheduledActionName: new("daily"), Recurrence: new("0 9 * * *"), TimeZone: new("Europe/Berlin"),
			EndTime: new(epoch.AddDate(0, 0, 2)), DesiredCapacity: aws.Int32(2)},
	} {
		in.AutoScalingGroupName = new(name)
		w.must(awserr.Of(w.asg.PutScheduledUpdateGroupAction(w.ctx, &in)))
	}
	w.sim.Advance(24 * time.Hour)
	w.Expect(w.states()).To(Equal("InService InService"), "launches are timed from the schedule, not from this look")
	w.Expect(w.group()).To(And(field("MinSize", 1), HaveField("ScheduledActions", ConsistOf(field("StartTime", epoch.Add(32*time.Hour))))))
	w.sim.Advance(24 * time.Hour)
	w.Expect(w.group().ScheduledActions).To(BeEmpty())
}

func TestDetachAndWarmPoolDeletionLinger(t *testing.T) {
	w := newWorld(t, slow)
	balancers := []string{"classic"}
	w.must(w.create(0, func(in *createInput) { in.LoadBalancerNames = balancers }))
	w.putPool(poolInput{})
	w.Expect(w.deletePool(false)).To(awserr.HaveCode("ScalingActivityInProgress", ""))
	w.sim.Advance(time.Minute)
	w.Expect(w.deletePool(false)).To(awserr.HaveCode("ResourceInUse", ""))
	w.must(w.deletePool(true))
	w.must(awserr.Of(w.asg.DetachLoadBalancers(w.ctx,
		&autoscaling.DetachLoadBalancersInput{AutoScalingGroupName: new(name), LoadBalancerNames: balancers})))

	w.Expect(w.asg.DescribeTrafficSources(w.ctx, &autoscaling.DescribeTrafficSourcesInput{AutoScalingGroupName: new(name)})).
		To(HaveField("TrafficSources", ConsistOf(And(field("Type", "elb"), field("State", "Removing")))))
	w.Expect(w.group()).To(field("WarmPoolConfiguration.Status", "PendingDelete"))
	w.sim.Advance(time.Minute)
	w.Expect(w.group()).To(And(HaveField("LoadBalancerNames", BeEmpty()), HaveField("WarmPoolConfiguration", BeNil())))
}

func TestGroupFromAnInstance(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	w.must(w.create(0, named("copy"), func(in *createInput) {
		in.InstanceId, in.LaunchTemplate, in.VPCZoneIdentifier = w.firstInstance(), nil, nil
	}))
	copied, _ := w.Group("copy")
	w.Expect(copied).To(And(field("LaunchConfigurationName", "copy"), field("AvailabilityZones", []string{"eu-west-1a"})))

	remove := func() error {
		return awserr.Of(
			w.asg.DeleteLaunchConfiguration(w.ctx, &autoscaling.DeleteLaunchConfigurationInput{LaunchConfigurationName: new("copy")}))
	}
	w.Expect(remove()).To(awserr.HaveCode("ResourceInUse", ""))
	w.must(awserr.Of(w.asg.DeleteAutoScalingGroup(w.ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("copy")})))
	w.Expect(remove()).To(Succeed())
}

func TestActivityFilters(t *testing.T) {
	w := newWorld(t, slow)
	w.must(w.create(1))
	w.sim.Advance(time.Hour)
	w.must(w.resize(3))
	filtered := func(group *string, filter, value string) (*autoscaling.DescribeScalingActivitiesOutput, error) {
		return w.asg.DescribeScalingActivities(w.ctx, &autoscaling.DescribeScalingActivitiesInput{
			AutoScalingGroupName: group, Filters: []types.Filter{{Name: &filter, Values: []string{value}}},
		})
	}
	between := w.sim.Now().Add(-time.Minute).Format(time.RFC3339)
	w.Expect(filtered(nil, "StartTimeLowerBound", between)).To(HaveField("Activities", HaveLen(2)))
	w.Expect(filtered(nil, "StartTimeUpperBound", between)).To(HaveField("Activities", HaveLen(1)))
	w.Expect(filtered(nil, "StartTimeUpperBound", "2029-12-31t24:00:00z")).To(HaveField("Activities", HaveLen(1)))
	w.Expect(filtered(nil, "StartTimeLowerBound", "2030-01-01T02:00+01:00")).To(HaveField("Activities", HaveLen(2)))
	for _, bound := range []string{"2030-01-01T00:00:00", "2030-01-01T24:00:01Z", "2030-01-01T00:00:00+18:01"} {
		w.Expect(awserr.Of(filtered(nil, "StartTimeLowerBound", bound))).To(awserr.BeInvalid("filter"), bound)
	}
	w.Expect(filtered(new(name), "Status", "Successful")).To(HaveField("Activities", HaveLen(1)))
	w.Expect(awserr.Of(filtered(nil, "Status", "Successful"))).To(awserr.BeInvalid("Status"), "it needs a group")
}
