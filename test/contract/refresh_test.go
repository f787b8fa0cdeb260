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

// awaitRefresh returns the latest refresh once it has a status.
func (s *suite) awaitRefresh(status types.InstanceRefreshStatus) (latest types.InstanceRefresh) {
	s.t.Helper()
	s.Eventually(func(g Gomega) types.InstanceRefreshStatus {
		latest = s.latestRefresh(g)
		return latest.Status
	}).WithTimeout(s.patience).Should(Equal(status))
	return latest
}

func (s *suite) latestRefresh(g Gomega) types.InstanceRefresh {
	out, err := s.asg.DescribeInstanceRefreshes(s.ctx,
		&autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: s.name, MaxRecords: aws.Int32(1)})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(out.InstanceRefreshes).To(HaveLen(1))
	return out.InstanceRefreshes[0]
}

func (s *suite) cancelRefresh(wait bool) error {
	return awserr.Of(s.asg.CancelInstanceRefresh(s.ctx,
		&autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: s.name, WaitForTransitioningInstances: &wait}))
}

func (s *suite) rollBack() error {
	return awserr.Of(s.asg.RollbackInstanceRefresh(s.ctx, &autoscaling.RollbackInstanceRefreshInput{AutoScalingGroupName: s.name}))
}

// baking keeps the refresh of an empty group active.
var baking = types.RefreshPreferences{BakeTime: aws.Int32(3600)}

func TestDesiredConfigurationIsTakenOnlyOnSuccess(t *testing.T) {
	s := withGroup(t)
	s.addVersion(ec2.CreateLaunchTemplateVersionInput{LaunchTemplateData: s.data("t3.small")})
	s.Expect(s.cancelRefresh(true)).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""))

	s.Expect(s.startRefresh(s.version("2"), baking)).To(Succeed())
	s.Expect(s.startRefresh(nil, types.RefreshPreferences{})).To(awserr.HaveCode("InstanceRefreshInProgress", ""))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: s.version("2")})).
		To(awserr.BeInvalid("active instance refresh"))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: s.version("1")})).To(Succeed(),
		"the group's own template is no change")
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{DefaultCooldown: aws.Int32(1)})).To(Succeed())
	s.Expect(s.putPool(pool{})).To(awserr.HaveCode("InstanceRefreshInProgress", ""))
	s.Expect(s.cancelRefresh(true)).To(Succeed())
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
		in.LaunchTemplate, in.MixedInstancesPolicy = nil, s.byAttributes()
	}
	parameter := func(s *suite, in *autoscaling.CreateAutoScalingGroupInput) {
		in.LaunchTemplate = s.versionWith(parameterImage)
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
		"ParameterAndSkipping":   {"The guide rules it out.", parameter, false, preferences{SkipMatching: new(true)}},
		"ParameterAndDesired":    {"The guide rules it out, even on the way to a plain image.", parameter, true, preferences{}},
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

func TestAParameterImageIsRefreshedByUpdatingTheGroupFirst(t *testing.T) {
	s := withGroup(t)
	parameter := s.versionWith(parameterImage)
	s.Expect(s.startRefresh(parameter, types.RefreshPreferences{})).To(awserr.BeInvalid(""))
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{LaunchTemplate: parameter})).To(Succeed())
	s.Expect(s.startRefresh(nil, types.RefreshPreferences{})).To(Succeed())
	s.awaitRefresh(types.InstanceRefreshStatusSuccessful)
}

func TestRefreshEchoes(t *testing.T) {
	s := withGroup(t)
	s.Expect(s.startRefresh(s.version("1"), baking)).To(Succeed())
	s.Expect(s.latestRefresh(s)).To(And(
		field("Status", "Pending"), HaveField("StartTime", BeNil()), HaveField("PercentageComplete", BeNil()),
		field("Preferences", types.RefreshPreferences{
			AlarmSpecification: &types.AlarmSpecification{}, AutoRollback: new(false), SkipMatching: new(false),
			InstanceWarmup: aws.Int32(0), MinHealthyPercentage: aws.Int32(90), BakeTime: baking.BakeTime,
		}),
	))
	s.awaitRefresh(types.InstanceRefreshStatusBaking)
	s.Expect(s.rollBack()).To(Succeed())
	s.Expect(s.awaitRefresh(types.InstanceRefreshStatusRollbackSuccessful)).To(And(
		HaveField("StatusReason", BeNil()), field("PercentageComplete", 0), field("RollbackDetails.PercentageCompleteOnRollback", 100),
	))

	s.Expect(s.startRefresh(nil, baking)).To(Succeed())
	s.awaitRefresh(types.InstanceRefreshStatusBaking)
	s.Expect(s.cancelRefresh(false)).To(Succeed())
	s.Expect(s.latestRefresh(s)).To(field("Status", "Cancelling"))
	s.awaitRefresh(types.InstanceRefreshStatusCancelled)
}

func TestRefreshWhileItsProcessIsSuspended(t *testing.T) {
	s := withGroup(t)
	resume := s.suspend("InstanceRefresh")
	s.Expect(s.startRefresh(s.version("1"), types.RefreshPreferences{})).To(Succeed())
	s.Eventually(s.latestRefresh).
		Should(And(field("Status", "Pending"), HaveField("StatusReason", HaveValue(ContainSubstring("suspended")))))
	s.Expect(s.rollBack()).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""), "a pending refresh can only be cancelled")
	s.Expect(s.cancelRefresh(true)).To(Succeed())
	s.Expect(s.awaitRefresh(types.InstanceRefreshStatusCancelled).StartTime).To(BeNil())

	s.Expect(s.startRefresh(nil, types.RefreshPreferences{})).To(Succeed())
	resume()
	s.awaitRefresh(types.InstanceRefreshStatusSuccessful)
}

func TestWhatReplaceRootVolumeNeeds(t *testing.T) {
	s := withGroup(t)
	withImages := func(version string) *types.MixedInstancesPolicy {
		policy := s.mixed(nil)
		policy.LaunchTemplate.LaunchTemplateSpecification = s.version(version)
		for n := range policy.LaunchTemplate.Overrides {
			policy.LaunchTemplate.Overrides[n].ImageId = &s.image
		}
		return policy
	}
	start := func(desired *types.MixedInstancesPolicy) error {
		in := &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: s.name, Strategy: types.RefreshStrategyReplaceRootVolume}
		if desired != nil {
			in.DesiredConfiguration = &types.DesiredConfiguration{MixedInstancesPolicy: desired}
		}
		return awserr.Of(s.asg.StartInstanceRefresh(s.ctx, in))
	}
	use := func(policy *types.MixedInstancesPolicy) {
		s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: policy})).To(Succeed())
	}
	s.Expect(start(withImages("1"))).To(awserr.BeInvalid(""), "the group has no mixed policy")
	use(s.mixed(nil))
	s.Expect(start(withImages("1"))).To(awserr.BeInvalid(""), "the group's overrides have no image")
	use(withImages("1"))
	s.Expect(start(nil)).To(awserr.BeInvalid("DesiredConfiguration"))
	s.Expect(start(s.mixed(nil))).To(awserr.BeInvalid(""), "the desired overrides have no image")
	s.Expect(start(withImages("$Latest"))).To(awserr.BeInvalid(""), "the version is an alias")

	s.Expect(s.putPool(pool{})).To(Succeed())
	s.Expect(start(withImages("1"))).To(awserr.BeInvalid(""), "the group has a warm pool")
	s.Expect(s.deletePool()).To(Succeed())
	s.Eventually(start).WithArguments(withImages("1")).WithTimeout(s.patience).Should(Succeed())
}
