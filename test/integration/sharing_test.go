package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func targetGroup(name string) string {
	return "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/" + name + "/0123456789abcdef"
}

func targetGroups(names ...string) string {
	var arns []string
	for _, name := range names {
		arns = append(arns, fmt.Sprintf("%q", targetGroup(name)))
	}
	return "forProvider: {targetGroupARNs: [" + strings.Join(arns, ",") + "]}"
}

func TestReservedAndForeignTagsSurvive(t *testing.T) {
	w := world(t)
	w.MakeGroup("g", 0)
	w.Expect(w.Cloud.SeedTags("g", params{"aws:cloudformation:stack-name": "old", "robot": "x"})).To(Succeed())
	adopt(w, "g", "forProvider: {tags: [{key: team, value: a}]}")
	w.Tag("g", "team", "changed")
	w.Eventually(func() params { return w.Tags("g") }).Should(HaveKeyWithValue("team", "a"))
	w.SettleGroup("g")
	w.Expect(w.Tags("g")).To(Equal(params{"aws:cloudformation:stack-name": "old", "robot": "x", plan.OwnerTag: w.Owner("g")}))
	for _, c := range w.Calls() {
		w.Expect(c.Params.Encode()).NotTo(ContainSubstring("cloudformation"))
	}

	// Once removed, the key is anyone's again.
	w.Tag("g", "team", "theirs")
	w.Rests()
	w.Expect(w.TryGroup("g", `forProvider: {tags: [{key: "aws:cloudformation:stack-name", value: old}]}`)).
		To(MatchError(ContainSubstring("reserved by AWS")))
}

func TestPropagationFollowsTheOwnershipTable(t *testing.T) {
	w := world(t)
	propagated := func() bool {
		tags := w.Live("g").Tags
		return *tags[slices.IndexFunc(tags, func(t types.TagDescription) bool { return *t.Key == "a" })].PropagateAtLaunch
	}
	w.SettleGroup("g", "initProvider: {tags: [{key: a, value: x, propagateAtLaunch: true}]}")
	w.SettleGroup("g", "forProvider: {tags: [{key: a, value: z}]}")
	w.Expect(propagated()).To(BeTrue(), "never enforced, so left alone")
	w.SettleGroup("g", "forProvider: {tags: [{key: a, value: z, propagateAtLaunch: true}]}")
	w.SettleGroup("g", "forProvider: {tags: [{key: a, value: z}]}")
	w.Expect(propagated()).To(BeFalse(), "enforced, then removed")
}

func TestAFullSetOfTagsIsReplaced(t *testing.T) {
	w := world(t)
	tags := func(prefix string) string {
		var all []string
		for i := range 49 {
			all = append(all, fmt.Sprintf("{key: %s%d, value: v}", prefix, i))
		}
		return "forProvider: {tags: [" + strings.Join(all, ",") + "]}"
	}
	w.SettleGroup("g", tags("old"))
	w.SettleGroup("g", tags("new"))
	w.Expect(w.Tags("g")).To(And(HaveLen(50), Not(HaveKey(HavePrefix("old")))))
	w.Expect(w.Calls()).To(HaveEach(HaveField("ErrorCode", BeEmpty())))
}

func TestAttachComesBeforeDetach(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", targetGroups("a"))
	w.Expect(w.AWS.AttachLoadBalancerTargetGroups(w.Ctx, &autoscaling.AttachLoadBalancerTargetGroupsInput{
		AutoScalingGroupName: new("g"), TargetGroupARNs: []string{targetGroup("b")},
	})).Error().NotTo(HaveOccurred())

	mend := w.Sim.Inject(awssim.Fault{Match: awssim.Operation("AttachLoadBalancerTargetGroups"), Code: "ValidationError"})
	w.ApplyGroup("g", targetGroups("c"))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "cannot attach (spec.forProvider.targetGroupARNs["))
	w.Expect(w.Calls("DetachLoadBalancerTargetGroups")).To(BeEmpty())
	mend()
	w.Settle("g")
	w.Expect(slices.Compact(w.Writes())).To(Equal([]string{create, "AttachLoadBalancerTargetGroups", "DetachLoadBalancerTargetGroups"}))
	w.Expect(w.Live("g").TargetGroupARNs).To(ConsistOf(targetGroup("b"), targetGroup("c")))
}

func TestAttachmentsGoTenACall(t *testing.T) {
	w := world(t)
	var names []string
	for i := range 25 {
		names = append(names, fmt.Sprint("tg", i))
	}
	w.SettleGroup("g", targetGroups(names...))
	w.Expect(w.Live("g").TargetGroupARNs).To(HaveLen(25))
	w.SettleGroup("g")
	w.Expect(w.Live("g").TargetGroupARNs).To(BeEmpty())
	w.Expect(w.Sent("DetachLoadBalancerTargetGroups")).To(HaveExactElements(HaveLen(10), HaveLen(10), HaveLen(5)))
}

func TestAnAttachmentThatMovesBetweenListsStays(t *testing.T) {
	w := world(t)
	source := fmt.Sprintf("forProvider: {trafficSources: [{identifier: %q}]}", targetGroup("a"))
	w.SettleGroup("g")
	w.SettleGroup("g", source, "forProvider: {loadBalancerNames: [classic]}")
	w.Sim.ResetCalls()
	w.SettleGroup("g", targetGroups("a"), "forProvider: {trafficSources: [{identifier: classic, type: elb}]}")
	w.Expect(w.Writes()).To(BeEmpty())

	// Only the API that attached the target group can detach it.
	w.SettleGroup("g")
	w.Expect(w.Live("g").TrafficSources).To(BeEmpty())
}

func TestOnlyOurSuspensionsAndMetricsAreUndone(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {suspendedProcesses: [AZRebalance], enabledMetrics: [GroupMinSize]}")
	w.Expect(w.AWS.SuspendProcesses(w.Ctx, &autoscaling.SuspendProcessesInput{
		AutoScalingGroupName: new("g"), ScalingProcesses: []string{"Launch"},
	})).Error().NotTo(HaveOccurred())
	w.Expect(w.AWS.EnableMetricsCollection(w.Ctx, &autoscaling.EnableMetricsCollectionInput{
		AutoScalingGroupName: new("g"), Granularity: new("1Minute"), Metrics: []string{"GroupMaxSize"},
	})).Error().NotTo(HaveOccurred())
	w.SettleGroup("g", "forProvider: {suspendedProcesses: [], enabledMetrics: []}")
	w.Waits()
	w.Expect(w.Sent("ResumeProcesses")).To(Equal([]params{{"ScalingProcesses.member.1": "AZRebalance"}}))
	w.Expect(w.Sent("DisableMetricsCollection")).To(Equal([]params{{"Metrics.member.1": "GroupMinSize"}}))
	w.Expect(w.Group("g").Status.AtProvider).
		To(And(HaveField("SuspendedProcesses", ConsistOf("Launch")), HaveField("EnabledMetrics", ConsistOf("GroupMaxSize"))))
}

func TestClusterAutoscalerTagsAreInTheCreateCall(t *testing.T) {
	w := world(t)
	const prefix = "k8s.io/cluster-autoscaler/"
	w.SettleGroup("g",
		`forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: prod, labels: {pool: batch, empty: "", odd: <unset>},
		taints: [{key: dedicated, value: batch, effect: NoSchedule}, {key: bare, effect: NoExecute}], resources: {ephemeral-storage: `+
			`100000000000, memory: 8Gi},
		options: {scaleDownUtilizationThreshold: 0.25, scaleDownGPUUtilizationThreshold: 0, scaleDownUnneededTime: 5m, `+
			`scaleDownUnreadyTime: 1h, ignoreDaemonSetsUtilization: false}}}`)
	w.Expect(w.Writes()).To(Equal([]string{create, "SuspendProcesses"}))
	w.Expect(w.Tags("g")).To(Equal(params{
		plan.OwnerTag:      w.Owner("g"),
		prefix + "enabled": "true", prefix + "prod": "owned",
		prefix + "node-template/label/pool": "batch", prefix + "node-template/label/empty": "",
		prefix + "node-template/label/odd":       "<unset>",
		prefix + "node-template/taint/dedicated": "batch:NoSchedule", prefix + "node-template/taint/bare": ":NoExecute",
		prefix + "node-template/resources/ephemeral-storage": "100000000000", prefix + "node-template/resources/memory": "8Gi",
		prefix + "node-template/autoscaling-options/scaledownutilizationthreshold":    "0.25",
		prefix + "node-template/autoscaling-options/scaledowngpuutilizationthreshold": "0",
		prefix + "node-template/autoscaling-options/scaledownunneededtime":            "5m",
		prefix + "node-template/autoscaling-options/scaledownunreadytime":             "1h",
		prefix + "node-template/autoscaling-options/ignoredaemonsetsutilization":      "false",
	}))
	w.Expect(w.Live("g").Tags).To(HaveEach(HaveField("PropagateAtLaunch", HaveValue(BeFalse()))))

	w.SettleGroup("g", "forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: prod, suspendAZRebalance: false}}")
	w.Expect(w.Tags("g")).To(HaveLen(3))
	w.Expect(w.Live("g").SuspendedProcesses).To(BeEmpty())
}

// As after a restore: the references have no last value in the status.
func TestUnresolvedOptionalReferencesRemoveNothing(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", targetGroups("a"), "forProvider: {placementGroup: spread}")
	w.ApplyGroup("g",
		`forProvider: {targetGroupARNRefs: [{name: a, policy: {resolution: Optional}}], placementGroupRef: {name: a, policy: `+
			`{resolution: Optional}}}`)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, true))
	w.Waits()
	w.Expect(w.Writes()).To(Equal([]string{create}))
}
