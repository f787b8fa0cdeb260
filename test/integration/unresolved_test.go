package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

func TestABrokenReferenceHoldsBackOnlyWhatDependsOnIt(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]string{
		"subnets":  "forProvider: {vpcZoneIdentifier: null, vpcZoneIdentifierRefs: [{name: typo}]}",
		"template": followsTemplate("typo"),
		"override": `forProvider: {launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: ` +
			`{launchTemplateName: base},
			overrides: [{instanceType: m6g.large, launchTemplateSpecification: {launchTemplateIDRef: {name: typo}}}]}}}`,
		"hook": `forProvider: {lifecycleHooks: [{lifecycleHookName: h, lifecycleTransition: ` +
			`"autoscaling:EC2_INSTANCE_LAUNCHING", notificationTargetARNRef: {name: typo}, roleARN: "arn:aws:iam::123456789012:role/r"}]}`,
		"target group": "forProvider: {targetGroupARNRefs: [{name: typo}]}",
	} {
		t.Run(name, func(t *testing.T) {
			w := referenceWorld(t)
			w.SettleGroup("g")
			w.ApplyGroup("g", spec, "forProvider: {maxSize: 20}")
			w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 0, 20}))
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "cannot resolve references", "typo"))
			w.Expect(w.Writes()).To(Equal([]string{create, update}))
			w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "0", "MaxSize": "20"}}))
		})
	}
}

func TestNothingTerminatesAheadOfAHookWithABrokenReference(t *testing.T) {
	w := referenceWorld(t)
	w.SettleGroup("g", "initProvider: {desiredCapacity: 3}")
	w.ApplyGroup("g",
		`forProvider: {maxSize: 1, lifecycleHooks: [{lifecycleHookName: h, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING",
		notificationTargetARNRef: {name: typo}, roleARN: "arn:aws:iam::123456789012:role/r"}]}`)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "typo"))
	w.Consistently(w.Writes).Should(Equal([]string{create}))
}

func TestAFieldStaysOursWhileItsReferenceIsBroken(t *testing.T) {
	w := referenceWorld(t)
	spread := putTarget(w, targets.Resource{Kind: targets.PlacementGroup, Name: "x", Value: "spread"})
	w.SettleGroup("g", "forProvider: {placementGroupRef: {name: x}}")
	w.Expect(spread.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "not found"))
	w.SettleGroup("g")
	w.Expect(w.Live("g").PlacementGroup).To(BeNil())
}

func TestATemplatesTagsDoNotWaitForItsData(t *testing.T) {
	t.Parallel()
	for name, data := range map[string]string{
		"reference": "securityGroupIDRefs: [{name: typo}]", "secret": "userDataSecretRef: {name: typo, key: k}",
	} {
		t.Run(name, func(t *testing.T) {
			s := subject{World: referenceWorld(t), name: awsName, template: true}
			s.settle()
			s.apply(tagged("a"), templateData("keyName: k, "+data))
			s.Eventually(s.tags).Should(HaveKey("a"))
			s.refuses("typo")
			s.Expect(s.Calls(createVersion)).To(BeEmpty())
		})
	}
}

func TestASelectorThatLosesASubnetWarns(t *testing.T) {
	w := referenceWorld(t)
	putSubnet(w, "a", "subnet-0a", "private")
	putSubnet(w, "b", "subnet-0b", "private")
	w.SettleGroup("g", subnetsByTier("private"))
	putSubnet(w, "b", "subnet-0b", "public")
	w.Eventually(w.Events).WithArguments("g").
		Should(ContainElement(And(HavePrefix("SelectorLostResource: "), ContainSubstring("Subnet "+w.Namespace+"/b (subnet-0b)"))))
}

func TestARemovalThatWaitsForInitProviderSaysSo(t *testing.T) {
	w := referenceWorld(t)
	const arn = "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/"
	initial := putTarget(w, targets.Resource{Kind: targets.TargetGroup, Name: "initial", Value: arn + "initial/1"})
	const spec = "initProvider: {targetGroupARNRefs: [{name: initial}]}"
	w.SettleGroup("g", spec, "forProvider: {targetGroupARNs: ['"+arn+"old/2']}")
	w.Expect(initial.Delete(w.Ctx, w.Kube.Client)).To(Succeed())
	w.ApplyGroup("g", spec)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "spec.initProvider.targetGroupARNs", "not found"))
	w.SettleGroup("g")
	w.Expect(w.Live("g").TargetGroupARNs).To(ConsistOf(arn + "initial/1"))
}

func TestAListThatCannotBeReadAgainHoldsBackNoResize(t *testing.T) {
	w := world(t)
	hook := func(timeout string) string {
		return `forProvider: {lifecycleHooks: [{lifecycleHookName: h, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING", ` +
			`heartbeatTimeout: ` + timeout + `}]}`
	}
	w.SettleGroup("g", hook("60"))
	w.Stop()
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(2))})
	w.ApplyGroup("g", hook("90"))
	// The first read plans the put, and the one before the write fails.
	first := make(chan struct{}, 1)
	w.Sim.Inject(awssim.Fault{Code: "InternalFailure", Match: func(c awssim.Call) bool {
		if c.Operation != "DescribeLifecycleHooks" {
			return false
		}
		select {
		case first <- struct{}{}:
			return false
		default:
			return true
		}
	}})
	w.Start()
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 0, 10}))
	w.Expect(w.Calls("PutLifecycleHook")).To(BeEmpty())
}
