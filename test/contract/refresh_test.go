package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func (s *suite) startRefresh(desired *types.LaunchTemplateSpecification, p types.RefreshPreferences) error {
	in := &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: s.name, Preferences: &p}
	if desired != nil {
		in.DesiredConfiguration = &types.DesiredConfiguration{LaunchTemplate: desired}
	}
	return awserr.Of(s.asg.StartInstanceRefresh(s.ctx, in))
}

func (s *suite) awaitRefresh(status types.InstanceRefreshStatus) {
	s.t.Helper()
	s.Eventually(func() (*autoscaling.DescribeInstanceRefreshesOutput, error) {
		return s.asg.DescribeInstanceRefreshes(s.ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: s.name, MaxRecords: aws.Int32(1)})
	}).WithTimeout(s.patience).Should(HaveField("InstanceRefreshes", ConsistOf(field("Status", status))))
}

func TestDesiredConfigurationIsTakenOnlyOnSuccess(t *testing.T) {
	s := withGroup(t)
	s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: s.data("t3.small")})
	cancel := func() error {
		return awserr.Of(s.asg.CancelInstanceRefresh(s.ctx, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: s.name}))
	}
	s.Expect(cancel()).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""))

	// Baking keeps the refresh of an empty group active.
	s.Expect(s.startRefresh(s.version("2"), types.RefreshPreferences{BakeTime: aws.Int32(3600)})).To(Succeed())
	s.Expect(s.startRefresh(nil, types.RefreshPreferences{})).To(awserr.HaveCode("InstanceRefreshInProgress", ""))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: s.version("2")})).To(awserr.BeInvalid("active instance refresh"))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{DefaultCooldown: aws.Int32(1)})).To(Succeed())
	s.Expect(awserr.Of(s.asg.PutWarmPool(s.ctx, &autoscaling.PutWarmPoolInput{AutoScalingGroupName: s.name}))).To(awserr.HaveCode("InstanceRefreshInProgress", ""))
	s.Expect(cancel()).To(Succeed())
	s.awaitRefresh(types.InstanceRefreshStatusCancelled)
	s.await(field("LaunchTemplate.Version", "1"))

	s.Expect(s.startRefresh(s.version("2"), types.RefreshPreferences{AutoRollback: new(true)})).To(Succeed())
	s.awaitRefresh(types.InstanceRefreshStatusSuccessful)
	s.await(field("LaunchTemplate.Version", "2"))
}

func TestRefreshRefusals(t *testing.T) {
	type preferences = types.RefreshPreferences
	alias := func(s *suite, in *autoscaling.CreateAutoScalingGroupInput) { in.LaunchTemplate = s.version("$Latest") }
	attributes := func(s *suite, in *autoscaling.CreateAutoScalingGroupInput) {
		in.LaunchTemplate, in.MixedInstancesPolicy = nil, s.mixed(nil)
		in.MixedInstancesPolicy.LaunchTemplate.Overrides = []types.LaunchTemplateOverrides{{InstanceRequirements: &types.InstanceRequirements{
			VCpuCount: &types.VCpuCountRequest{Min: aws.Int32(2)}, MemoryMiB: &types.MemoryMiBRequest{Min: aws.Int32(1024)},
		}}}
	}
	for name, tc := range map[string]struct {
		reason      string
		group       func(*suite, *autoscaling.CreateAutoScalingGroupInput)
		desired     bool
		preferences preferences
	}{
		"RollbackAlone":          {"There is nothing to return from.", nil, false, preferences{AutoRollback: new(true)}},
		"RollbackToAlias":        {"An alias may have moved.", alias, true, preferences{AutoRollback: new(true)}},
		"MaxWithoutMin":          {"The range needs both ends.", nil, false, preferences{MaxHealthyPercentage: aws.Int32(110)}},
		"DescendingCheckpoints":  {"Checkpoints ascend.", nil, false, preferences{CheckpointPercentages: []int32{100, 50}}},
		"DelayWithoutCheckpoint": {"The delay is that of checkpoints.", nil, false, preferences{CheckpointDelay: aws.Int32(60)}},
		"AttributesAndSkipping":  {"The guide rules it out.", attributes, false, preferences{SkipMatching: new(true)}},
		"AttributesAndDesired":   {"The guide rules it out.", attributes, true, preferences{}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSuite(t)
			in := s.minimal()
			if tc.group != nil {
				tc.group(s, in)
			}
			s.create(in)
			var desired *types.LaunchTemplateSpecification
			if tc.desired {
				desired = s.version("1")
			}
			s.Expect(s.startRefresh(desired, tc.preferences)).To(awserr.BeInvalid(""), tc.reason)
		})
	}
}
