package contract

import (
	"slices"
	"testing"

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

	s.Expect(s.asg.DeleteTags(s.ctx, &autoscaling.DeleteTagsInput{Tags: []types.Tag{s.tag("kept", new("wrong")), s.tag("gone", nil)}})).
		Error().NotTo(HaveOccurred())
	s.await(HaveField("Tags",
		ConsistOf(And(field("Key", "kept"), field("Value", awkward), field("ResourceId", *s.name), field("PropagateAtLaunch", true)))))

	s.Expect(s.asg.DescribeTags(s.ctx,
		&autoscaling.DescribeTagsInput{Filters: []types.Filter{{Name: new("auto-scaling-group"), Values: []string{*s.name}}}})).
		To(HaveField("Tags", ConsistOf(field("Key", "kept"))))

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
	s.Expect(s.asg.EnableMetricsCollection(s.ctx,
		&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: s.name, Granularity: new("1Minute")})).Error().NotTo(HaveOccurred())
	s.await(
		HaveField("SuspendedProcesses", And(HaveLen(10), ContainElement(field("ProcessName", "RemoveFromLoadBalancerLowPriority")))),
		HaveField("EnabledMetrics", ContainElements(field("Metric", "GroupMinSize"), field("Metric", "GroupMaxSize"))),
	)

	s.Expect(s.asg.ResumeProcesses(s.ctx, &autoscaling.ResumeProcessesInput{
		AutoScalingGroupName: s.name, ScalingProcesses: []string{"AZRebalance"},
	})).Error().NotTo(HaveOccurred())
	s.await(HaveField("SuspendedProcesses", HaveLen(9)))

	s.Expect(s.asg.ResumeProcesses(s.ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: s.name, ScalingProcesses: []string{}})).
		Error().NotTo(HaveOccurred())
	s.Expect(s.asg.DisableMetricsCollection(s.ctx, &autoscaling.DisableMetricsCollectionInput{AutoScalingGroupName: s.name})).Error().
		NotTo(HaveOccurred())
	s.await(HaveField("SuspendedProcesses", BeEmpty()), HaveField("EnabledMetrics", BeEmpty()))
}

func TestTargetGroupsAreTrafficSources(t *testing.T) {
	s := withGroup(t)
	if s.targetGroup == "" {
		t.Skip("CONTRACT_TARGET_GROUP is not set")
	}
	arns, sources := []string{s.targetGroup}, []types.TrafficSourceIdentifier{{Identifier: &s.targetGroup}}
	attach := func(arns []string) error {
		return awserr.Of(s.asg.AttachLoadBalancerTargetGroups(s.ctx,
			&autoscaling.AttachLoadBalancerTargetGroupsInput{AutoScalingGroupName: s.name, TargetGroupARNs: arns}))
	}
	detach := func() error {
		return awserr.Of(s.asg.DetachLoadBalancerTargetGroups(s.ctx,
			&autoscaling.DetachLoadBalancerTargetGroupsInput{AutoScalingGroupName: s.name, TargetGroupARNs: arns}))
	}
	mirrored := And(field("TargetGroupARNs", arns),
		HaveField("TrafficSources", ConsistOf(And(field("Identifier", s.targetGroup), field("Type", "elbv2")))))
	detached := And(HaveField("TargetGroupARNs", BeEmpty()), HaveField("TrafficSources", BeEmpty()))

	s.Expect(attach(slices.Repeat(arns, 11))).To(awserr.BeInvalid(""), "a call takes ten")
	s.Expect(attach(arns)).To(Succeed())
	s.await(mirrored)
	s.Expect(detach()).To(Succeed())
	s.await(detached)

	s.Expect(s.asg.AttachTrafficSources(s.ctx,
		&autoscaling.AttachTrafficSourcesInput{AutoScalingGroupName: s.name, TrafficSources: sources})).Error().NotTo(HaveOccurred())
	s.await(mirrored)
	s.Expect(detach()).To(awserr.BeInvalid(""), "the older call cannot detach it")
	s.Expect(s.asg.DetachTrafficSources(s.ctx,
		&autoscaling.DetachTrafficSourcesInput{AutoScalingGroupName: s.name, TrafficSources: sources})).Error().NotTo(HaveOccurred())
	s.await(detached)
}

func TestNotifications(t *testing.T) {
	s := withGroup(t)
	if s.topic == "" {
		t.Skip("CONTRACT_TOPIC is not set")
	}
	describe := func() (*autoscaling.DescribeNotificationConfigurationsOutput, error) {
		return s.asg.DescribeNotificationConfigurations(s.ctx,
			&autoscaling.DescribeNotificationConfigurationsInput{AutoScalingGroupNames: []string{*s.name}})
	}
	// The second put replaces the first.
	for _, kind := range []string{"autoscaling:EC2_INSTANCE_LAUNCH", "autoscaling:EC2_INSTANCE_TERMINATE"} {
		s.Expect(s.asg.PutNotificationConfiguration(s.ctx, &autoscaling.PutNotificationConfigurationInput{
			AutoScalingGroupName: s.name, TopicARN: &s.topic, NotificationTypes: []string{kind},
		})).Error().NotTo(HaveOccurred())
		s.Eventually(describe).Should(HaveField("NotificationConfigurations", ConsistOf(field("NotificationType", kind))))
	}
	s.Expect(s.asg.DeleteNotificationConfiguration(s.ctx,
		&autoscaling.DeleteNotificationConfigurationInput{AutoScalingGroupName: s.name, TopicARN: &s.topic})).Error().NotTo(HaveOccurred())
	s.Eventually(describe).Should(HaveField("NotificationConfigurations", BeEmpty()))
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
			And(field("ScalingAdjustment", -1), HaveField("StepAdjustments", And(Not(BeNil()), BeEmpty()))),
			func(in *input) { in.EstimatedInstanceWarmup = aws.Int32(60) },
		},
		"StepScaling": {
			input{AdjustmentType: change, StepAdjustments: []types.StepAdjustment{
				{MetricIntervalUpperBound: new(0.0), ScalingAdjustment: aws.Int32(-1)},
			}},
			field("MetricAggregationType", "Average"),
			func(in *input) { in.Cooldown = aws.Int32(60) },
		},
		"TargetTrackingScaling": {
			input{TargetTrackingConfiguration: &types.TargetTrackingConfiguration{
				TargetValue: new(50.0),
				PredefinedMetricSpecification: &types.PredefinedMetricSpecification{
					PredefinedMetricType: types.MetricTypeASGAverageCPUUtilization,
				},
			}},
			And(field("TargetTrackingConfiguration.DisableScaleIn", false), HaveField("Alarms", HaveLen(2))),
			func(in *input) { in.AdjustmentType = change },
		},
		"PredictiveScaling": {
			input{PredictiveScalingConfiguration: &types.PredictiveScalingConfiguration{
				MetricSpecifications: []types.PredictiveScalingMetricSpecification{{
					TargetValue: new(50.0),
					PredefinedMetricPairSpecification: &types.PredictiveScalingPredefinedMetricPair{
						PredefinedMetricType: types.PredefinedMetricPairTypeASGCPUUtilization,
					},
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

func TestMetricsOfRetainedInstances(t *testing.T) {
	s := withGroup(t)
	metrics := []string{"GroupTerminatingRetainedInstances", "GroupTerminatingRetainedCapacity", "WarmPoolPendingRetainedCapacity",
		"WarmPoolTerminatingRetainedCapacity"}
	s.Expect(s.asg.EnableMetricsCollection(s.ctx,
		&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: s.name, Granularity: new("1Minute"), Metrics: metrics})).
		Error().NotTo(HaveOccurred())
	s.await(HaveField("EnabledMetrics", HaveLen(len(metrics))))
}

func TestExecutingAPolicyStaysWithinTheBounds(t *testing.T) {
	s := withGroup(t)
	s.suspend("Launch")
	s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{MaxSize: aws.Int32(1)})).To(Succeed())
	s.Expect(s.asg.PutScalingPolicy(s.ctx, &autoscaling.PutScalingPolicyInput{
		AutoScalingGroupName: s.name, PolicyName: s.name, AdjustmentType: new("ChangeInCapacity"), ScalingAdjustment: aws.Int32(2),
	})).Error().NotTo(HaveOccurred())
	s.Expect(s.asg.ExecutePolicy(s.ctx, &autoscaling.ExecutePolicyInput{AutoScalingGroupName: s.name, PolicyName: s.name})).Error().
		NotTo(HaveOccurred())
	s.await(field("DesiredCapacity", 1))
}
