package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const launchHook = `forProvider: {lifecycleHooks: [{lifecycleHookName: boot, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"}]}`

func cpuPolicy(target int) string {
	return fmt.Sprintf(`forProvider: {scalingPolicies: [{policyName: cpu, policyType: TargetTrackingScaling,
		targetTrackingConfiguration: {targetValue: %d, predefinedMetricSpecification: {predefinedMetricType: ASGAverageCPUUtilization}}}]}`,
		target)
}

// inCloud returns group g with its children, without a call.
func inCloud(w *harness.World) awssim.Group {
	g, ok := w.Cloud.Group("g")
	w.Expect(ok).To(BeTrue())
	return g
}

func TestUnusedFacetsCostNoCall(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", launchHook, cpuPolicy(50))
	w.SettleGroup("g", "forProvider: {instanceRefresh: {}}")
	w.Polls(2)
	w.Sim.ResetCalls()
	w.Polls(12)
	w.Expect(w.Calls()).To(HaveEach(HaveField("Operation", "DescribeAutoScalingGroups")))
}

func TestHookIsCreatedEditedAndRemoved(t *testing.T) {
	w := world(t)
	const topic = `notificationTargetARN: "arn:aws:sns:eu-west-1:123456789012:t", roleARN: "arn:aws:iam::123456789012:role/r", ` +
		`heartbeatTimeout: 60, notificationMetadata: m`
	w.SettleGroup("g", launchHook)
	w.Expect(w.Sent(create)).To(ConsistOf(HaveKeyWithValue("LifecycleHookSpecificationList.member.1.LifecycleHookName", "boot")))
	w.Expect(w.AWS.PutLifecycleHook(w.Ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new("g"), LifecycleHookName: new("theirs"), LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
	})).Error().NotTo(HaveOccurred())

	w.SettleGroup("g", strings.Replace(launchHook, "boot,", "boot, "+topic+",", 1))
	w.Expect(inCloud(w).LifecycleHooks[0].HeartbeatTimeout).To(HaveValue(BeEquivalentTo(60)))
	w.SettleGroup("g", launchHook)
	w.Expect(inCloud(w).LifecycleHooks[0]).
		To(And(HaveField("HeartbeatTimeout", HaveValue(BeEquivalentTo(3600))), HaveField("NotificationTargetARN", BeNil())))
	w.SettleGroup("g")
	w.Expect(w.Writes()).To(Equal([]string{create, "PutLifecycleHook", "PutLifecycleHook", "DeleteLifecycleHook"}))
	w.Expect(inCloud(w).LifecycleHooks).To(ConsistOf(HaveField("LifecycleHookName", HaveValue(Equal("theirs")))))
}

func TestChildrenDeletedFromOutsideComeBack(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", launchHook, cpuPolicy(50))
	w.Expect(w.AWS.DeleteLifecycleHook(w.Ctx, &autoscaling.DeleteLifecycleHookInput{
		AutoScalingGroupName: new("g"), LifecycleHookName: new("boot"),
	})).Error().NotTo(HaveOccurred())
	w.Expect(w.AWS.DeletePolicy(w.Ctx, &autoscaling.DeletePolicyInput{AutoScalingGroupName: new("g"), PolicyName: new("cpu")})).Error().
		NotTo(HaveOccurred())
	w.Eventually(func() awssim.Group { return inCloud(w) }).
		Should(And(HaveField("LifecycleHooks", HaveLen(1)), HaveField("Policies", HaveLen(1))))
}

// unbounded leaves the bounds to scheduled actions.
const unbounded = "forProvider: {minSize: null, maxSize: null}, initProvider: {minSize: 0, maxSize: 10}"

func TestSchedulesSendOnlyTheirSizes(t *testing.T) {
	w := world(t)
	const put = "PutScheduledUpdateGroupAction"
	w.SettleGroup("g", unbounded, `forProvider: {scheduledActions: [
		{scheduledActionName: up, minSize: 2, recurrence: "0 8 * * *"}, {scheduledActionName: down, desiredCapacity: 0, recurrence: `+
		`"0 20 * * *"}]}`)
	w.Expect(w.Sent(put)).To(Equal([]params{
		{"ScheduledActionName": "up", "MinSize": "2", "Recurrence": "0 8 * * *"},
		{"ScheduledActionName": "down", "DesiredCapacity": "0", "Recurrence": "0 20 * * *"},
	}))

	// One loses a member, and the other is renamed but keeps its time.
	w.SettleGroup("g", unbounded, `forProvider: {scheduledActions: [
		{scheduledActionName: up, maxSize: 9, recurrence: "0 8 * * *"}, {scheduledActionName: night, desiredCapacity: 0, recurrence: `+
		`"0 20 * * *"}]}`)
	w.Expect(inCloud(w).ScheduledActions).
		To(HaveExactElements(HaveField("ScheduledActionName", HaveValue(Equal("night"))), HaveField("MinSize", BeNil())))
	w.Rests()
}

func TestSchedulesThatRanAreNoDrift(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", unbounded)
	soon := time.Now().Add(5 * time.Second).UTC()
	w.SettleGroup("g", unbounded, fmt.Sprintf(`forProvider: {scheduledActions: [
		{scheduledActionName: once, minSize: 2, startTime: %q},
		{scheduledActionName: long-ago, minSize: 1, startTime: "2020-01-01T00:00:00Z"},
		{scheduledActionName: expired, minSize: 1, recurrence: "0 1 * * *", endTime: "2020-01-01T00:00:00Z"},
		{scheduledActionName: daily, maxSize: 8, recurrence: "30 3 * * *", timeZone: Europe/Berlin, startTime: `+
		`"2020-01-01T00:00:00+02:00"}]}`, soon.Format(time.RFC3339)))
	w.Eventually(func() bool { return time.Now().After(soon) }).Should(BeTrue())
	w.Sim.ResetCalls()
	w.Sim.Advance(49 * time.Hour)
	w.Expect(w.Sizes("g")()[2]).To(BeEquivalentTo(8))
	w.Expect(inCloud(w).ScheduledActions).To(HaveLen(1))
	w.Waits()
	w.Expect(w.Writes()).To(BeEmpty())
	w.Expect(w.Group("g").Status.Drift).To(BeEmpty())
}

func TestTargetValueChangeSendsOnlyWhatTheTypeAllows(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", cpuPolicy(50))
	w.Sim.ResetCalls()
	w.SettleGroup("g", cpuPolicy(70))
	w.Expect(w.Sent("PutScalingPolicy")).To(Equal([]params{{
		"PolicyName": "cpu", "PolicyType": "TargetTrackingScaling", "Enabled": "true", "TargetTrackingConfiguration.TargetValue": "70",
		"TargetTrackingConfiguration.PredefinedMetricSpecification.PredefinedMetricType": "ASGAverageCPUUtilization",
	}}))
}

func TestAllPolicyTypesRestAndShowTheirARNs(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", `forProvider: {scalingPolicies: [
		{policyName: a-simple, adjustmentType: ExactCapacity, scalingAdjustment: 0, cooldown: 0, enabled: false},
		{policyName: b-step, policyType: StepScaling, adjustmentType: PercentChangeInCapacity, minAdjustmentMagnitude: 2, stepAdjustments: [
			{scalingAdjustment: 20, metricIntervalLowerBound: 10.5}, {scalingAdjustment: 10, metricIntervalLowerBound: 0, `+
		`metricIntervalUpperBound: 10.5}]},
		{policyName: c-track, policyType: TargetTrackingScaling, targetTrackingConfiguration: {targetValue: 0.5, `+
		`customizedMetricSpecification: {metrics: [
			{id: m, returnData: false, metricStat: {stat: Sum, metric: {metricName: Depth, namespace: Q, dimensions: [{name: b, value: `+
		`"1"}, {name: a, value: "2"}]}}},
			{id: e, expression: "m / 2"}]}}},
		{policyName: d-predict, policyType: PredictiveScaling, predictiveScalingConfiguration: {metricSpecifications: [
			{targetValue: 40, predefinedMetricPairSpecification: {predefinedMetricType: ASGCPUUtilization}}]}}]}`)
	var arns []v1beta1.ObservedScalingPolicy
	for _, p := range inCloud(w).Policies {
		arns = append(arns, v1beta1.ObservedScalingPolicy{PolicyName: *p.PolicyName, PolicyARN: *p.PolicyARN})
	}
	w.Expect(w.Group("g").Status.AtProvider.ScalingPolicies).To(And(HaveLen(4), Equal(arns)))
	w.Rests()
	w.SettleGroup("g")
	w.Expect(inCloud(w).Policies).To(BeEmpty())
	w.Expect(w.Group("g").Status.AtProvider.ScalingPolicies).To(BeEmpty())
}

func TestNotificationsAreKeyedByTopic(t *testing.T) {
	w := world(t)
	const topic = "arn:aws:sns:eu-west-1:123456789012:"
	spec := func(kinds string) string {
		return `forProvider: {notificationConfigurations: [{topicARN: "` + topic + `ours", notificationTypes: [` + kinds + `]}]}`
	}
	w.SettleGroup("g", spec(`"autoscaling:EC2_INSTANCE_TERMINATE", "autoscaling:EC2_INSTANCE_LAUNCH"`))
	w.Expect(w.AWS.PutNotificationConfiguration(w.Ctx, &autoscaling.PutNotificationConfigurationInput{
		AutoScalingGroupName: new("g"), TopicARN: new(topic + "theirs"), NotificationTypes: []string{"autoscaling:EC2_INSTANCE_LAUNCH"},
	})).Error().NotTo(HaveOccurred())
	w.Rests()
	w.SettleGroup("g", spec(`"autoscaling:EC2_INSTANCE_LAUNCH"`))
	w.Expect(inCloud(w).Notifications).To(HaveLen(2))
	w.SettleGroup("g")
	w.Expect(inCloud(w).Notifications).To(ConsistOf(HaveField("TopicARN", HaveValue(Equal(topic+"theirs")))))
}

func TestWarmPoolIsPutResetAndRemoved(t *testing.T) {
	w := world(t)
	w.SettleGroup("g",
		"forProvider: {warmPool: {minSize: 1, maxGroupPreparedCapacity: 3, poolState: Running, instanceReusePolicy: "+
			"{reuseOnScaleIn: true}}}")
	w.SettleGroup("g", "forProvider: {warmPool: {minSize: 1}}")
	pool := w.Live("g").WarmPoolConfiguration
	w.Expect(pool).To(And(HaveField("PoolState", types.WarmPoolStateStopped), HaveField("MaxGroupPreparedCapacity", BeNil())))
	w.Rests()

	// AWS refuses weights beside a warm pool, so the pool has to go first.
	w.SettleGroup("g", mixed(`{instanceType: m5.large, weightedCapacity: "2"}`, ""))
	w.Expect(w.Live("g").WarmPoolConfiguration).To(BeNil())
}

func TestAWarmPoolDeclaredAgainWhileDrainingIsUncapped(t *testing.T) {
	w := world(t)
	const pool = "forProvider: {warmPool: {minSize: 1}}"
	w.SettleGroup("g", pool)
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation("DeleteWarmPool"), Code: "ResourceInUse"})
	w.ApplyGroup("g")
	w.Eventually(w.Writes).Should(ContainElement("DeleteWarmPool"))
	w.SettleGroup("g", pool)
	w.Expect(w.Live("g").WarmPoolConfiguration.MaxGroupPreparedCapacity).To(BeNil())
}

func TestDeclaringAHookKeepsItsTarget(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	const queue = "arn:aws:sqs:eu-west-1:123456789012:drain"
	w.Expect(w.AWS.PutLifecycleHook(w.Ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new("g"), LifecycleHookName: new("boot"), LifecycleTransition: new("autoscaling:EC2_INSTANCE_LAUNCHING"),
		NotificationTargetARN: new(queue), RoleARN: new("arn:aws:iam::123456789012:role/r"), HeartbeatTimeout: new(int32(30)),
	})).Error().NotTo(HaveOccurred())
	w.SettleGroup("g", launchHook)
	w.Expect(inCloud(w).LifecycleHooks[0].NotificationTargetARN).To(HaveValue(Equal(queue)))
}

func TestARefusedReplacementKeepsWhatWorks(t *testing.T) {
	w := world(t)
	schedule := func(fields string) string {
		return `forProvider: {scheduledActions: [{scheduledActionName: s, desiredCapacity: 0, recurrence: "0 8 * * *", ` + fields + "}]}"
	}
	w.SettleGroup("g", cpuPolicy(50), schedule(`endTime: "2099-01-01T00:00:00Z"`))
	w.ApplyGroup("g", strings.NewReplacer("cpu,", "other,", "ASGAverageCPUUtilization", "Typo").Replace(cpuPolicy(50)),
		schedule("timeZone: Europe/Typo"))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "scalingPolicies[other]", "scheduledActions[s]"))
	w.Expect(inCloud(w)).To(And(HaveField("Policies", HaveLen(1)), HaveField("ScheduledActions", HaveLen(1))))

	// A renamed policy tracks the same metric, so the old one has to go first.
	w.SettleGroup("g", strings.Replace(cpuPolicy(50), "cpu,", "renamed,", 1))
}
