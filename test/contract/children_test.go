package contract

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func (s *suite) tag(key string, value *string) types.Tag {
	return types.Tag{ResourceId: s.name, ResourceType: new("auto-scaling-group"), Key: &key, Value: value}
}

func TestTags(t *testing.T) {
	s := withGroup(t)
	put := func(tags ...types.Tag) error {
		return awserr.Of(s.asg.CreateOrUpdateTags(s.ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: tags}))
	}
	const awkward = "é, & <b>"
	s.Expect(put(s.tag("kept", new(awkward)), s.tag("gone", new("x")))).To(Succeed())
	s.await(HaveField("Tags", HaveLen(2)))

	s.Expect(s.asg.DeleteTags(s.ctx, &autoscaling.DeleteTagsInput{Tags: []types.Tag{s.tag("kept", new("wrong")), s.tag("gone", nil)}})).Error().NotTo(HaveOccurred())
	s.await(HaveField("Tags", ConsistOf(And(field("Key", "kept"), field("Value", awkward), field("ResourceId", *s.name), field("PropagateAtLaunch", true)))))

	var many []types.Tag
	for _, key := range numbered("key-%d", 50) {
		many = append(many, s.tag(key, new("")))
	}
	s.Expect(put(many[:26]...)).To(awserr.BeInvalid(""), "a call takes 25")
	s.Expect(put(many[:25]...)).To(Succeed())
	s.Expect(put(many[25:]...)).To(awserr.HaveCode("LimitExceeded", ""), "a group takes 50")
}

func TestNoListMeansAll(t *testing.T) {
	s := withGroup(t)
	s.Expect(s.asg.SuspendProcesses(s.ctx, &autoscaling.SuspendProcessesInput{AutoScalingGroupName: s.name})).Error().NotTo(HaveOccurred())
	s.Expect(s.asg.EnableMetricsCollection(s.ctx, &autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: s.name, Granularity: new("1Minute")})).Error().NotTo(HaveOccurred())
	s.await(
		HaveField("SuspendedProcesses", And(HaveLen(10), ContainElement(field("ProcessName", "RemoveFromLoadBalancerLowPriority")))),
		HaveField("EnabledMetrics", ContainElements(field("Metric", "GroupMinSize"), field("Metric", "GroupMaxSize"))),
	)

	s.Expect(s.asg.ResumeProcesses(s.ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: s.name, ScalingProcesses: []string{"AZRebalance"}})).Error().NotTo(HaveOccurred())
	s.await(HaveField("SuspendedProcesses", HaveLen(9)))

	s.Expect(s.asg.ResumeProcesses(s.ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: s.name, ScalingProcesses: []string{}})).Error().NotTo(HaveOccurred())
	s.Expect(s.asg.DisableMetricsCollection(s.ctx, &autoscaling.DisableMetricsCollectionInput{AutoScalingGroupName: s.name})).Error().NotTo(HaveOccurred())
	s.await(HaveField("SuspendedProcesses", BeEmpty()), HaveField("EnabledMetrics", BeEmpty()))
}

func TestTargetGroupsAreTrafficSources(t *testing.T) {
	s := withGroup(t)
	if s.targetGroup == "" {
		t.Skip("CONTRACT_TARGET_GROUP is not set")
	}
	arns, sources := []string{s.targetGroup}, []types.TrafficSourceIdentifier{{Identifier: &s.targetGroup}}
	attach := func(arns []string) error {
		return awserr.Of(s.asg.AttachLoadBalancerTargetGroups(s.ctx, &autoscaling.AttachLoadBalancerTargetGroupsInput{AutoScalingGroupName: s.name, TargetGroupARNs: arns}))
	}
	detach := func() error {
		return awserr.Of(s.asg.DetachLoadBalancerTargetGroups(s.ctx, &autoscaling.DetachLoadBalancerTargetGroupsInput{AutoScalingGroupName: s.name, TargetGroupARNs: arns}))
	}
	mirrored := And(field("TargetGroupARNs", arns), HaveField("TrafficSources", ConsistOf(And(field("Identifier", s.targetGroup), field("Type", "elbv2")))))
	detached := And(HaveField("TargetGroupARNs", BeEmpty()), HaveField("TrafficSources", BeEmpty()))

	s.Expect(attach(slices.Repeat(arns, 11))).To(awserr.BeInvalid(""), "a call takes ten")
	s.Expect(attach(arns)).To(Succeed())
	s.await(mirrored)
	s.Expect(detach()).To(Succeed())
	s.await(detached)

	s.Expect(s.asg.AttachTrafficSources(s.ctx, &autoscaling.AttachTrafficSourcesInput{AutoScalingGroupName: s.name, TrafficSources: sources})).Error().NotTo(HaveOccurred())
	s.await(mirrored)
	s.Expect(detach()).To(awserr.BeInvalid(""), "the older call cannot detach it")
	s.Expect(s.asg.DetachTrafficSources(s.ctx, &autoscaling.DetachTrafficSourcesInput{AutoScalingGroupName: s.name, TrafficSources: sources})).Error().NotTo(HaveOccurred())
	s.await(detached)
}

func TestNotifications(t *testing.T) {
	s := withGroup(t)
	if s.topic == "" {
		t.Skip("CONTRACT_TOPIC is not set")
	}
	describe := func() (*autoscaling.DescribeNotificationConfigurationsOutput, error) {
		return s.asg.DescribeNotificationConfigurations(s.ctx, &autoscaling.DescribeNotificationConfigurationsInput{AutoScalingGroupNames: []string{*s.name}})
	}
	// The second put replaces the first.
	for _, kind := range []string{"autoscaling:EC2_INSTANCE_LAUNCH", "autoscaling:EC2_INSTANCE_TERMINATE"} {
		s.Expect(s.asg.PutNotificationConfiguration(s.ctx, &autoscaling.PutNotificationConfigurationInput{
			AutoScalingGroupName: s.name, TopicARN: &s.topic, NotificationTypes: []string{kind},
		})).Error().NotTo(HaveOccurred())
		s.Eventually(describe).Should(HaveField("NotificationConfigurations", ConsistOf(field("NotificationType", kind))))
	}
	s.Expect(s.asg.DeleteNotificationConfiguration(s.ctx, &autoscaling.DeleteNotificationConfigurationInput{AutoScalingGroupName: s.name, TopicARN: &s.topic})).Error().NotTo(HaveOccurred())
	s.Eventually(describe).Should(HaveField("NotificationConfigurations", BeEmpty()))
}

func TestLifecycleHooks(t *testing.T) {
	s := newSuite(t)
	hook, in := new("drain"), s.minimal()
	in.LifecycleHookSpecificationList = []types.LifecycleHookSpecification{{
		LifecycleHookName: hook, LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"), NotificationMetadata: new("kept"),
	}}
	s.create(in)
	describe := func() (*autoscaling.DescribeLifecycleHooksOutput, error) {
		return s.asg.DescribeLifecycleHooks(s.ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: s.name})
	}
	put := func(heartbeat int32) error {
		return awserr.Of(s.asg.PutLifecycleHook(s.ctx, &autoscaling.PutLifecycleHookInput{AutoScalingGroupName: s.name, LifecycleHookName: hook, HeartbeatTimeout: &heartbeat}))
	}
	s.Eventually(describe).Should(HaveField("LifecycleHooks", ConsistOf(And(field("HeartbeatTimeout", 3600), field("DefaultResult", "ABANDON")))))
	s.Expect(put(29)).To(awserr.BeInvalid(""))
	s.Expect(put(30)).To(Succeed())
	s.Eventually(describe).Should(HaveField("LifecycleHooks", ConsistOf(And(field("HeartbeatTimeout", 30), field("NotificationMetadata", "kept")))))

	remove := &autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: s.name, LifecycleHookName: hook}
	s.Expect(s.asg.DeleteLifecycleHook(s.ctx, remove)).Error().NotTo(HaveOccurred())
	s.Eventually(describe).Should(HaveField("LifecycleHooks", BeEmpty()))
	s.Expect(awserr.Of(s.asg.DeleteLifecycleHook(s.ctx, remove))).To(awserr.BeInvalid(""))
}

func TestPolicies(t *testing.T) {
	type input = autoscaling.PutScalingPolicyInput
	change := new("ChangeInCapacity")
	for kind, tc := range map[string]struct {
		valid   input
		echo    OmegaMatcher
		foreign func(*input) // Sets a member of another type.
	}{
		"SimpleScaling": {
			input{AdjustmentType: change, ScalingAdjustment: aws.Int32(-1)},
			field("ScalingAdjustment", -1),
			func(in *input) { in.EstimatedInstanceWarmup = aws.Int32(60) },
		},
		"StepScaling": {
			input{AdjustmentType: change, StepAdjustments: []types.StepAdjustment{{MetricIntervalUpperBound: new(0.0), ScalingAdjustment: aws.Int32(-1)}}},
			field("MetricAggregationType", "Average"),
			func(in *input) { in.Cooldown = aws.Int32(60) },
		},
		"TargetTrackingScaling": {
			input{TargetTrackingConfiguration: &types.TargetTrackingConfiguration{
				TargetValue:                   new(50.0),
				PredefinedMetricSpecification: &types.PredefinedMetricSpecification{PredefinedMetricType: types.MetricTypeASGAverageCPUUtilization},
			}},
			And(field("TargetTrackingConfiguration.DisableScaleIn", false), HaveField("Alarms", HaveLen(2))),
			func(in *input) { in.AdjustmentType = change },
		},
		"PredictiveScaling": {
			input{PredictiveScalingConfiguration: &types.PredictiveScalingConfiguration{MetricSpecifications: []types.PredictiveScalingMetricSpecification{{
				TargetValue:                       new(50.0),
				PredefinedMetricPairSpecification: &types.PredictiveScalingPredefinedMetricPair{PredefinedMetricType: types.PredefinedMetricPairTypeASGCPUUtilization},
			}}}},
			field("PredictiveScalingConfiguration.Mode", "ForecastOnly"),
			func(in *input) { in.ScalingAdjustment = aws.Int32(-1) },
		},
	} {
		t.Run(kind, func(t *testing.T) {
			s, in := withGroup(t), tc.valid
			in.AutoScalingGroupName, in.PolicyName, in.PolicyType = s.name, s.name, &kind
			first, err := s.asg.PutScalingPolicy(s.ctx, &in)
			s.Expect(err).NotTo(HaveOccurred())
			s.Expect(s.asg.PutScalingPolicy(s.ctx, &in)).To(field("PolicyARN", *first.PolicyARN), "a put keeps the ARN")

			// No group is named: one describe covers the region.
			describe := func() (*autoscaling.DescribePoliciesOutput, error) {
				return s.asg.DescribePolicies(s.ctx, &autoscaling.DescribePoliciesInput{PolicyNames: []string{*s.name, "unknown"}})
			}
			s.Eventually(describe).Should(HaveField("ScalingPolicies", ConsistOf(And(field("Enabled", true), tc.echo))))

			tc.foreign(&in)
			s.Expect(awserr.Of(s.asg.PutScalingPolicy(s.ctx, &in))).To(awserr.BeInvalid(""))
			s.Expect(s.asg.DeletePolicy(s.ctx, &autoscaling.DeletePolicyInput{PolicyName: first.PolicyARN})).Error().NotTo(HaveOccurred())
			s.Eventually(describe).Should(HaveField("ScalingPolicies", BeEmpty()))
		})
	}
}

func TestScheduledActions(t *testing.T) {
	type input = autoscaling.PutScheduledUpdateGroupActionInput
	s := withGroup(t)
	put := func(name string, in input) error {
		in.AutoScalingGroupName, in.ScheduledActionName = s.name, &name
		return awserr.Of(s.asg.PutScheduledUpdateGroupAction(s.ctx, &in))
	}
	describe := func() (*autoscaling.DescribeScheduledActionsOutput, error) {
		return s.asg.DescribeScheduledActions(s.ctx, &autoscaling.DescribeScheduledActionsInput{AutoScalingGroupName: s.name})
	}
	zero, tomorrow := aws.Int32(0), time.Now().Add(24*time.Hour).Truncate(time.Minute)

	s.Expect(put("a", input{MinSize: zero, StartTime: new(time.Now().Add(-time.Hour))})).To(awserr.BeInvalid(""), "the start is past")
	s.Expect(put("a", input{StartTime: &tomorrow})).To(awserr.BeInvalid(""), "it sets no size")
	s.Expect(put("a", input{MinSize: zero, StartTime: &tomorrow})).To(Succeed())
	s.Expect(put("b", input{MinSize: zero, StartTime: &tomorrow})).To(awserr.HaveCode("AlreadyExists", ""))

	s.Expect(put("a", input{DesiredCapacity: zero, Recurrence: new("0 3 1 1 *")})).To(Succeed())
	s.Eventually(describe).Should(HaveField("ScheduledUpdateGroupActions", ConsistOf(And(
		field("DesiredCapacity", 0), HaveField("MinSize", BeNil()),
		HaveField("StartTime", WithTransform(func(at *time.Time) string { return at.UTC().Format("Jan 2 15:04") }, Equal("Jan 1 03:00"))),
	))), "a put replaces the action, and its start reads as the next run")

	s.Expect(s.asg.DeleteScheduledAction(s.ctx, &autoscaling.DeleteScheduledActionInput{AutoScalingGroupName: s.name, ScheduledActionName: new("a")})).Error().NotTo(HaveOccurred())
	s.Eventually(describe).Should(HaveField("ScheduledUpdateGroupActions", BeEmpty()))
}

func TestWarmPool(t *testing.T) {
	s := withGroup(t)
	put := func(prepared int32) error {
		return awserr.Of(s.asg.PutWarmPool(s.ctx, &autoscaling.PutWarmPoolInput{AutoScalingGroupName: s.name, MaxGroupPreparedCapacity: &prepared}))
	}
	remove := func() error {
		return awserr.Of(s.asg.DeleteWarmPool(s.ctx, &autoscaling.DeleteWarmPoolInput{AutoScalingGroupName: s.name}))
	}
	s.Expect(put(0)).To(Succeed())
	s.await(HaveField("WarmPoolConfiguration", And(Not(BeNil()), field("MinSize", 0), field("PoolState", "Stopped"), field("MaxGroupPreparedCapacity", 0))))
	s.Expect(put(-1)).To(Succeed())
	s.await(HaveField("WarmPoolConfiguration.MaxGroupPreparedCapacity", BeNil()))

	s.Expect(remove()).To(Succeed())
	s.Eventually(remove).WithTimeout(s.patience).Should(awserr.BeInvalid("No warm pool found"))

	spot := s.mixed(&types.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: aws.Int32(0)})
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: spot})).To(Succeed())
	s.Expect(put(0)).To(awserr.BeInvalid(""), "a Spot group cannot have a pool")
}
