package integration

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const update = "UpdateAutoScalingGroup"

func TestLifeCycleOnTheSimulator(t *testing.T) {
	lifeCycle(world(t), "forProvider: {}")
}

func TestLifeCycleOnMoto(t *testing.T) {
	stack.Require(t, stack.MotoProgram)
	t.Parallel()
	moto, err := stack.StartMoto(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = moto.Stop() })

	w := harness.New(t, cluster.Get(t), harness.Options{Endpoint: moto.URL})
	subnets, err := w.EC2.DescribeSubnets(w.Ctx, &ec2.DescribeSubnetsInput{})
	w.Expect(err).NotTo(HaveOccurred())
	lifeCycle(w, fmt.Sprintf("forProvider: {vpcZoneIdentifier: [%s], tags: [{key: team, value: a}]}", *subnets.Subnets[0].SubnetId))
}

func lifeCycle(w *harness.World, backEnd string) {
	// A later repair proves that the provider has seen the group since the resize.
	survives := func(name string, low, size int32) {
		w.Resize(name, size)
		w.Change(name, autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
		w.Eventually(w.Sizes(name)).Should(Equal([3]int32{low, size, 10}))
		w.Consistently(w.Sizes(name)).Should(Equal([3]int32{low, size, 10}))
	}

	w.SettleGroup("empty", backEnd)
	w.Expect(w.Sizes("empty")()).To(Equal([3]int32{0, 0, 10}))
	w.SettleGroup("one", backEnd, "forProvider: {minSize: 1}")
	w.Expect(w.Sizes("one")()).To(Equal([3]int32{1, 1, 10}))
	w.SettleGroup("sized", backEnd, "forProvider: {desiredCapacity: 2}")
	w.Expect(w.Sizes("sized")()).To(Equal([3]int32{0, 2, 10}))
	survives("empty", 0, 3)
	survives("one", 1, 3)

	w.SettleGroup("one", backEnd, "forProvider: {minSize: 1, desiredCapacity: 2}")
	w.Expect(w.Sizes("one")()).To(Equal([3]int32{1, 2, 10}))
	w.Resize("one", 4)
	w.Eventually(w.Sizes("one")).Should(Equal([3]int32{1, 2, 10}))

	w.SettleGroup("one", backEnd, "forProvider: {minSize: 1}")
	w.Expect(w.Sizes("one")()).To(Equal([3]int32{1, 2, 10}))
	survives("one", 1, 5)

	for _, name := range []string{"empty", "one", "sized"} {
		w.Eventually(w.Watch(name)).Should(harness.HaveCondition(xpv2.TypeReady, true))
		w.Eventually(w.Delete(w.Group(name))).Should(BeTrue())
		w.Expect(w.Describe(name)).To(BeEmpty())
	}
}

func TestExternalModeNeverSendsTheSize(t *testing.T) {
	w := world(t)
	// An empty list is what a typed round trip would drop from the spec.
	const external = "forProvider: {scalingMode: External, desiredCapacity: 2, targetGroupARNs: []}, initProvider: {desiredCapacity: 1}"
	w.SettleGroup("g", external)
	w.Expect(w.Sent("CreateAutoScalingGroup")).To(ConsistOf(HaveKeyWithValue("DesiredCapacity", "2")))
	w.Sim.ResetCalls()

	ctx, stop := context.WithCancel(w.Ctx)
	last := make(chan int32)
	go func() {
		var size int32
		for ; ctx.Err() == nil; time.Sleep(15 * time.Millisecond) {
			next := size%7 + 3
			if _, err := w.AWS.SetDesiredCapacity(w.Ctx,
				&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new("g"), DesiredCapacity: &next}); err == nil {
				size = next
			}
		}
		last <- size
	}()
	edits := []string{
		"maxSize: 20", "minSize: 1", "desiredCapacity: 1", `launchTemplate: {version: "2"}`, "vpcZoneIdentifier: [subnet-0c]",
		"tags: [{key: a, value: b}]", "healthCheckGracePeriod: 30",
		"launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: base}}}",
	}
	for _, edit := range edits {
		w.SettleGroup("g", external, "forProvider: {"+edit+"}")
	}
	stop()
	size := <-last

	w.Waits()
	w.Expect(w.Sizes("g")()[1]).To(Equal(size))
	w.Expect(len(w.Calls(update))).To(BeNumerically(">=", len(edits)-1))
	for _, c := range w.Calls() {
		w.Expect(c.Params).NotTo(HaveKey("DesiredCapacity"), c.Operation)
	}
	w.Expect(w.Group("g").Generation).To(BeEquivalentTo(1 + len(edits)))
}

func TestEnforcedSizeIsPutBackOnce(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	w.Sim.ResetCalls()
	w.Resize("g", 7)
	w.Eventually(func() []string { return w.Events("g") }).
		Should(ContainElement("UpdatedExternalResource: Changed spec.forProvider.desiredCapacity from 7 to 2"))
	w.Waits()
	w.Expect(w.Sent(update)).To(Equal([]params{{"DesiredCapacity": "2"}}))
}

func TestInitialZeroIsSent(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "initProvider: {desiredCapacity: 0}")
	w.Expect(w.Sent("CreateAutoScalingGroup")).To(ConsistOf(HaveKeyWithValue("DesiredCapacity", "0")))
}

func TestInitProviderEditsAndRestartsWriteNothing(t *testing.T) {
	w := world(t)
	w.SettleGroup("g",
		"initProvider: {desiredCapacity: 1, defaultCooldown: 10, tags: [{key: a, value: b}], suspendedProcesses: [AZRebalance]}")
	w.Eventually(func() int { return len(w.Live("g").SuspendedProcesses) }).Should(Equal(1))
	w.Eventually(func() map[string]string { return w.Group("g").Annotations }).ShouldNot(ContainElement(ContainSubstring("creating")))
	w.Expect(w.Tags("g")).To(HaveKeyWithValue("a", "b"))
	w.Sim.ResetCalls()

	w.SettleGroup("g", "initProvider: {desiredCapacity: 50, defaultCooldown: 20, tags: [{key: c, value: d}], suspendedProcesses: [Launch]}")
	w.Restart()
	w.Waits()
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestExternalBoundsTravelAlone(t *testing.T) {
	w := world(t)
	const external = "forProvider: {scalingMode: External}, initProvider: {desiredCapacity: 2}"
	w.SettleGroup("g", external, "forProvider: {minSize: 1, maxSize: 3}")
	w.Sim.ResetCalls()
	w.SettleGroup("g", external, "forProvider: {minSize: 5, maxSize: 10}")
	w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "5", "MaxSize": "10"}}))
}

func TestTrackedWithoutLateInitialize(t *testing.T) {
	w := world(t)
	const policies = "managementPolicies: [Observe, Create, Update, Delete]"
	w.SettleGroup("g", policies)
	arn := w.Group("g").Status.AtProvider.ARN
	w.Restart()
	w.SettleGroup("g", policies, "forProvider: {maxSize: 4}")
	w.Expect(w.Group("g").Annotations).To(HaveKeyWithValue("crossplane.io/external-name", "g"))
	w.Expect(*w.Live("g").AutoScalingGroupARN).To(Equal(arn))
	w.Expect(w.Writes()).To(Equal([]string{"CreateAutoScalingGroup", update}))
}

func TestLoweringTheMaximumWarns(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "initProvider: {desiredCapacity: 6}")
	w.SettleGroup("g", "forProvider: {maxSize: 2}")
	w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 2, 2}))
	w.Eventually(func() []string { return w.Events("g") }).
		Should(ContainElement(HavePrefix("DisruptiveChange: spec.forProvider.maxSize: 2 is under the live size of 6")))
}

func TestGradualMaximumFollowsTheSizeDown(t *testing.T) {
	w := world(t)
	const gradual = "forProvider: {scalingMode: External, maxSizeReduction: Gradual}, initProvider: {desiredCapacity: 6}"
	w.SettleGroup("g", gradual)
	w.ApplyGroup("g", gradual, "forProvider: {maxSize: 2}")
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 6, 6}))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeMaxSizeApplied, false, "live size is 6"))
	w.Rests()

	w.Resize("g", 4)
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 4, 4}))
	w.Resize("g", 1)
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 1, 2}))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeMaxSizeApplied, true))
	w.Expect(w.Events("g")).NotTo(ContainElement(HavePrefix("DisruptiveChange")))
}

func TestKubectlScaleAndGet(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Expect(w.Kube.Kubectl(w.Ctx, "-n", w.Namespace, "scale", "asg/g", "--replicas=3")).Error().NotTo(HaveOccurred())
	w.Eventually(w.Watch("g")).Should(HaveField("Status.AtProvider.HealthyCapacity", HaveValue(BeEquivalentTo(3))))
	w.Expect(w.Kube.Kubectl(w.Ctx, "-n", w.Namespace, "get", "asg")).To(MatchRegexp(
		`NAME +SYNCED +READY +MODE +MIN +DESIRED +MAX +HEALTHY +VERSION +OUTDATED +ROLLOUT +NODES +AGE\ng +True +True +Managed +0 +3 +10 ` +
			`+3 +1 +0 `))
}

func TestReadyDoesNotFlapWithAutoscaling(t *testing.T) {
	w := world(t, harness.Options{Sim: awssim.Options{LaunchDelay: time.Hour}})
	w.SettleGroup("g", "forProvider: {minSize: 1}, initProvider: {desiredCapacity: 2}")
	w.Expect(w.Group("g")).
		To(And(harness.HaveCondition(xpv2.TypeReady, false), harness.HaveCondition(v1beta1.TypeAtCapacity, false, "0 of 2 healthy")))
	w.Sim.Advance(time.Hour)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeReady, true))

	w.Resize("g", 5)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeAtCapacity, false, "2 of 5 healthy"))
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeReady, true))

	w.SettleGroup("g", "forProvider: {minSize: 3}")
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeReady, false, "under the minSize of 3"))
	w.SettleGroup("g", "forProvider: {minSize: 2}")
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeReady, true))
}

func TestWeightsCountAndTravelWithTheSizes(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	weighted := func(version string) string {
		return `forProvider: {desiredCapacity: 8, launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {
			launchTemplateSpecification: {launchTemplateName: base, version: "` + version +
			`"}, overrides: [{instanceType: m5.xlarge, weightedCapacity: "4"}]}}}`
	}

	// Eight unweighted instances would be four times the capacity that was asked for.
	w.ApplyGroup("g", weighted("9"))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false))
	w.Consistently(w.Sizes("g")).Should(Equal([3]int32{0, 2, 10}))

	w.SettleGroup("g", weighted("1"))
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeAtCapacity, true))
	w.Expect(w.Group("g").Status.AtProvider.Instances.Total).To(BeNumerically("<", 8))
}
