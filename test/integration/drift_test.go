package integration

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// mixed returns a spec whose launch source is a mixed policy with these members.
func mixed(overrides, distribution string) string {
	return fmt.Sprintf(`forProvider: {launchTemplate: null, mixedInstancesPolicy: {
		launchTemplate: {launchTemplateSpecification: {launchTemplateName: base, version: "1"}, overrides: [%s]}, `+
		`instancesDistribution: {%s}}}`, overrides, distribution)
}

// Each setting goes through the whole ownership table.
func TestOwnershipOfEachSetting(t *testing.T) {
	const role = "arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
	cases := []struct {
		yaml       string
		set, reset params
	}{
		{"capacityRebalance: true", params{"CapacityRebalance": "true"}, params{"CapacityRebalance": "false"}},
		{"context: c", params{"Context": "c"}, params{"Context": ""}},
		{"defaultCooldown: 0", params{"DefaultCooldown": "0"}, params{"DefaultCooldown": "300"}},
		{"defaultInstanceWarmup: 0", params{"DefaultInstanceWarmup": "0"}, params{"DefaultInstanceWarmup": "-1"}},
		{"deletionProtection: prevent-force-deletion", params{"DeletionProtection": "prevent-force-deletion"}, params{
			"DeletionProtection": "none",
		}},
		{`healthCheckType: "ELB,EC2,EBS"`, params{"HealthCheckType": "EBS,ELB"}, params{"HealthCheckType": "EC2"}},
		{"healthCheckGracePeriod: 60", params{"HealthCheckGracePeriod": "60"}, params{"HealthCheckGracePeriod": "0"}},
		{"maxInstanceLifetime: 86400", params{"MaxInstanceLifetime": "86400"}, params{"MaxInstanceLifetime": "0"}},
		{"newInstancesProtectedFromScaleIn: true", params{"NewInstancesProtectedFromScaleIn": "true"}, params{
			"NewInstancesProtectedFromScaleIn": "false",
		}},
		{"placementGroup: spread", params{"PlacementGroup": "spread"}, params{"PlacementGroup": ""}},
		{`serviceLinkedRoleARN: "` + role + `_x"`, params{"ServiceLinkedRoleARN": role + "_x"}, params{"ServiceLinkedRoleARN": role}},
		{"terminationPolicies: [OldestInstance]", params{"TerminationPolicies.member.1": "OldestInstance"}, params{
			"TerminationPolicies.member.1": "Default",
		}},
		{
			"instanceLifecyclePolicy: {retentionTriggers: {terminateHookAbandon: retain}}",
			params{"InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon": "retain"},
			params{"InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon": "terminate"},
		},
		{
			"instanceMaintenancePolicy: {minHealthyPercentage: 0, maxHealthyPercentage: 100}",
			params{"InstanceMaintenancePolicy.MinHealthyPercentage": "0", "InstanceMaintenancePolicy.MaxHealthyPercentage": "100"},
			params{"InstanceMaintenancePolicy.MinHealthyPercentage": "-1", "InstanceMaintenancePolicy.MaxHealthyPercentage": "-1"},
		},
		{
			"availabilityZoneDistribution: {capacityDistributionStrategy: balanced-only}",
			params{"AvailabilityZoneDistribution.CapacityDistributionStrategy": "balanced-only"},
			params{"AvailabilityZoneDistribution.CapacityDistributionStrategy": "balanced-best-effort"},
		},
		{
			"availabilityZoneImpairmentPolicy: {zonalShiftEnabled: true, impairedZoneHealthCheckBehavior: IgnoreUnhealthy}",
			params{"AvailabilityZoneImpairmentPolicy.ZonalShiftEnabled": "true",
				"AvailabilityZoneImpairmentPolicy.ImpairedZoneHealthCheckBehavior": "IgnoreUnhealthy"},
			params{"AvailabilityZoneImpairmentPolicy.ZonalShiftEnabled": "false",
				"AvailabilityZoneImpairmentPolicy.ImpairedZoneHealthCheckBehavior": "IgnoreUnhealthy"},
		},
		{
			"capacityReservationSpecification: {capacityReservationPreference: capacity-reservations-first, capacityReservationTarget: " +
				"{capacityReservationIDs: [cr-1]}}",
			params{
				"CapacityReservationSpecification.CapacityReservationPreference":                             "capacity-reservations-first",
				"CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationIds.member.1": "cr-1",
			},
			params{"CapacityReservationSpecification.CapacityReservationPreference": "default"},
		},
	}
	w := world(t)
	all := func(step string, spec func(yaml string) string, want func(set, reset params) []params) {
		for i, c := range cases {
			w.ApplyGroup(fmt.Sprint("g", i), spec(c.yaml))
		}
		for i := range cases {
			w.Settle(fmt.Sprint("g", i))
		}
		w.Polls(2)
		var expected []params
		for _, c := range cases {
			expected = append(expected, want(c.set, c.reset)...)
		}
		w.Expect(w.Sent(update)).To(ConsistOf(expected), step)
		w.Sim.ResetCalls()
	}
	var (
		enforced = func(yaml string) string { return "forProvider: {" + yaml + "}" }
		initial  = func(yaml string) string { return "initProvider: {" + yaml + "}" }
		absent   = func(string) string { return "" }
		nothing  = func(_, _ params) []params { return nil }
		set      = func(set, _ params) []params { return []params{set} }
		reset    = func(_, reset params) []params { return []params{reset} }
	)
	all("the create call carries it, except retain without a hook that abandons", enforced, func(set, _ params) []params {
		if _, follows := set["InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon"]; follows {
			return []params{set}
		}
		return nil
	})
	all("removed, it is put back once", absent, reset)
	all("in initProvider it is never sent", initial, nothing)
	all("declared, it is sent alone", enforced, set)
	all("moved to initProvider, it is released", initial, nothing)
	all("released, it is left alone", absent, nothing)
}

func TestZeroAndFalseAreValues(t *testing.T) {
	w := world(t)
	spec := func(n int, on bool) []string {
		return []string{
			mixed("", fmt.Sprintf("onDemandBaseCapacity: %d, onDemandPercentageAboveBaseCapacity: %[1]d", n)),
			fmt.Sprintf(`forProvider: {minSize: %d, maxSize: %[1]d, desiredCapacity: %[1]d, defaultCooldown: %[1]d, `+
				`defaultInstanceWarmup: %[1]d, healthCheckGracePeriod: %[1]d,
				maxInstanceLifetime: %[2]d, capacityRebalance: %[3]t, tags: [{key: k, value: v, propagateAtLaunch: %[3]t}]}`, n,
				n*86400, on),
		}
	}
	w.SettleGroup("g", spec(2, true)...)
	w.SettleGroup("g", spec(0, false)...)
	g := w.Live("g")
	d := g.MixedInstancesPolicy.InstancesDistribution
	w.Expect([]*int32{
		g.MinSize, g.MaxSize, g.DesiredCapacity, g.DefaultCooldown, g.DefaultInstanceWarmup, g.HealthCheckGracePeriod,
		d.OnDemandBaseCapacity, d.OnDemandPercentageAboveBaseCapacity,
	}).To(HaveEach(HaveValue(BeZero())))
	w.Expect(plan.OrZero(g.MaxInstanceLifetime)).To(BeZero())
	w.Expect(plan.OrZero(g.CapacityRebalance)).To(BeFalse())
	w.Expect(g.Tags).To(HaveEach(HaveField("PropagateAtLaunch", HaveValue(BeFalse()))))
	w.Rests()
}

func TestVersionAliasesAreNoDrift(t *testing.T) {
	w := world(t)
	for name, version := range map[string]string{"latest": "$Latest", "default": "$Default", "none": "null"} {
		w.SettleGroup(name, "forProvider: {launchTemplate: {version: "+version+"}}")
	}
	w.Waits()
	w.Expect(w.Writes()).To(HaveEach("CreateAutoScalingGroup"))

	// A version that we set and that is then removed goes back to AWS's default.
	w.SettleGroup("latest", "forProvider: {launchTemplate: {version: null}}")
	w.Expect(w.Live("latest").LaunchTemplate.Version).To(HaveValue(Equal("$Default")))
	w.Rests()
}

func TestOrderIsAChange(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", mixed("{instanceType: m5.large}, {instanceType: c5.large}", ""),
		"forProvider: {terminationPolicies: [OldestInstance, Default]}")
	w.SettleGroup("g", mixed("{instanceType: c5.large}, {instanceType: m5.large}", ""),
		"forProvider: {terminationPolicies: [Default, OldestInstance]}")
	g := w.Live("g")
	w.Expect(g.TerminationPolicies).To(Equal([]string{"Default", "OldestInstance"}))
	w.Expect(g.MixedInstancesPolicy.LaunchTemplate.Overrides[0].InstanceType).To(HaveValue(Equal("c5.large")))
	w.Rests()
}

func TestSubnetsMoveToOtherZones(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.SettleGroup("g", "forProvider: {vpcZoneIdentifier: [subnet-1c, subnet-0c]}")
	w.Expect(w.Sent(update)).To(Equal([]params{{"VPCZoneIdentifier": "subnet-0c,subnet-1c"}}))
	w.Expect(w.Live("g").AvailabilityZones).To(ConsistOf("eu-west-1c"))
	w.Rests()
}

func TestSpotStrategyLeavesLowestPrice(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", mixed("{instanceType: m5.large}", "spotInstancePools: 4"))
	w.SettleGroup("g", mixed("{instanceType: m5.large}", "spotAllocationStrategy: price-capacity-optimized"))
	w.Expect(w.Sent(update)).To(ConsistOf(Not(HaveKey(ContainSubstring("SpotInstancePools")))))
	w.Rests()
}

func TestMixedPolicyKeepsMembersThatOthersSet(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", mixed("{instanceType: m5.large}", ""))
	policy := w.Live("g").MixedInstancesPolicy
	policy.LaunchTemplate.LaunchTemplateSpecification.LaunchTemplateId, policy.InstancesDistribution.OnDemandBaseCapacity = nil,
		new(int32(3))
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MixedInstancesPolicy: policy})

	// Requirements also need another On-Demand strategy than the one that AWS echoes.
	w.SettleGroup("g", mixed(
		"{instanceRequirements: {vcpuCount: {min: 2}, memoryMiB: {min: 0}, cpuManufacturers: [intel, amd], acceleratorCount: {}}}", ""))
	w.Expect(w.Live("g").MixedInstancesPolicy.InstancesDistribution.OnDemandBaseCapacity).To(HaveValue(BeEquivalentTo(3)))
	w.Rests()
}

func TestLaunchSourceChangesKind(t *testing.T) {
	w := world(t)
	w.Expect(w.AWS.CreateLaunchConfiguration(w.Ctx, &autoscaling.CreateLaunchConfigurationInput{
		LaunchConfigurationName: new("old"), ImageId: new("ami-11111111"), InstanceType: new("m5.large"),
	})).Error().NotTo(HaveOccurred())
	w.SettleGroup("g", "forProvider: {launchTemplate: null, launchConfigurationName: old}")
	w.SettleGroup("g", mixed("", ""))
	w.Expect(w.Live("g").MixedInstancesPolicy).NotTo(BeNil())
	w.SettleGroup("g")
	w.Expect(w.Live("g")).To(And(HaveField("MixedInstancesPolicy", BeNil()), HaveField("LaunchTemplate", Not(BeNil()))))
	w.Rests()
}

func TestObserveOnlyReportsDrift(t *testing.T) {
	w := world(t)
	w.MakeGroup("g", 1)
	w.Tag("g", plan.OwnerTag, "someone/else")
	w.ApplyGroup("g", "managementPolicies: [Observe], forProvider: {maxSize: 4, minSize: null, launchTemplate: null}")
	w.Eventually(w.Watch("g")).
		Should(HaveField("Status.Drift", Equal([]v1beta1.Drift{{Path: "spec.forProvider.maxSize", Desired: "4", Observed: "10"}})))
	w.Expect(w.Group("g")).To(And(harness.HaveCondition(xpv2.TypeSynced, true), harness.HaveCondition(xpv2.TypeReady, true)))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestOneBadValueHoldsBackNothingElse(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Sim.Inject(awssim.Fault{
		Match: awssim.Operation("PutLifecycleHook"), Code: "ValidationError", Message: "Unable to publish test message",
	})
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribePolicies"), Code: "AccessDenied"})
	w.ApplyGroup("g", launchHook, cpuPolicy(50), `forProvider: {maxSize: 7, launchTemplate: {version: "9"}, tags: [{key: a, value: b}]}`)
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false,
		"cannot update the group (spec.forProvider.launchTemplate.version): ValidationError",
		"cannot put a lifecycle hook (spec.forProvider.lifecycleHooks[boot]): ValidationError: Unable to publish",
		"cannot describe spec.forProvider.scalingPolicies: AccessDenied"))
	w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 0, 7}))
	w.Expect(w.Tags("g")).To(HaveKeyWithValue("a", "b"))

	// The message is the same after each retry, so the status is not written again.
	w.Eventually(w.Watch("g")).Should(HaveField("Status.Drift", HaveLen(2)))
	version, attempts := w.Group("g").ResourceVersion, len(w.Calls("PutLifecycleHook"))
	w.Eventually(func() int { return len(w.Calls("PutLifecycleHook")) }).Should(BeNumerically(">=", attempts+2))
	w.Expect(w.Group("g").ResourceVersion).To(Equal(version))
}

func TestAFightIsPacedAndReported(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	resize := func(awssim.Call) {
		_, _ = w.AWS.SetDesiredCapacity(w.Ctx,
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new("g"), DesiredCapacity: new(int32(5))})
	}
	stop := w.Sim.Inject(awssim.Fault{Match: awssim.Operation(update), AfterApply: true, Hook: resize})
	w.Resize("g", 5)
	w.Eventually(w.Watch("g")).
		Should(harness.HaveCondition(xpv2.TypeSynced, false, "another party may be undoing it (spec.forProvider.desiredCapacity)"))
	stop()
	w.Settle("g")
}
