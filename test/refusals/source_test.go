package refusals

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	oneType      = "{instanceType: m5.large}"
	requirements = "{instanceRequirements: {vcpuCount: {min: 2}, memoryMiB: {min: 1024}}}"
	segments     = "distributionSegments: [{targetCapacityTypes: [capacity-block, on-demand]}]"
)

var (
	newImage       = ec2types.RequestLaunchTemplateData{ImageId: new("ami-00000002"), InstanceType: "m5.large"}
	parameterImage = ec2types.RequestLaunchTemplateData{ImageId: new("resolve:ssm:/nodes/ami"), InstanceType: "m5.large"}
	spotMarket     = ec2types.RequestLaunchTemplateData{
		ImageId: new("ami-00000002"), InstanceMarketOptions: &ec2types.LaunchTemplateInstanceMarketOptionsRequest{MarketType: "spot"},
	}
	byAttributes = ec2types.RequestLaunchTemplateData{ImageId: new("ami-00000002"),
		InstanceRequirements: &ec2types.InstanceRequirementsRequest{
			VCpuCount: &ec2types.VCpuCountRangeRequest{Min: new(int32(2))}, MemoryMiB: &ec2types.MemoryMiBRequest{Min: new(int32(16384))},
		}}
)

func TestAHigherMaxSizePassesWhatIsRefused(t *testing.T) {
	cases := map[string]struct {
		reason, edit string
		arrange      func(fixture)
	}{
		"Denied": {"The caller may not launch the version.", `launchTemplate: {version: "2"}`, func(f fixture) {
			f.sim.Region(region).RefuseTemplateVersion("base", 2, awssim.TemplateAccessDenied)
		}},
		"Incompatible": {"The version does not suit the group.", `launchTemplate: {version: "2"}`, func(f fixture) {
			f.sim.Region(region).RefuseTemplateVersion("base", 2, awssim.TemplateInvalidQueryParameter)
		}},
		"DesiredUnderAnothersMinimum": {"The sizes travel together, but the maximum is valid alone.", "minSize: null, desiredCapacity: 1",
			func(f fixture) {
				f.change(autoscaling.UpdateAutoScalingGroupInput{MinSize: new(int32(3))})
			}},
		"AnothersRefresh": {"AWS takes no new source during it.", `launchTemplate: {version: "2"}`, func(f fixture) {
			f.Expect(f.asg.StartInstanceRefresh(f.ctx,
				&autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new(name), DesiredConfiguration: &types.DesiredConfiguration{
					LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateName: new("base"), Version: new("1")},
				}})).Error().NotTo(HaveOccurred())
		}},
	}
	for caseName, tc := range cases {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t, awssim.Options{RefreshDuration: time.Hour})
			f.addVersion(newImage)
			f.settle()
			tc.arrange(f)
			f.edit("maxSize: 20, " + tc.edit)
			f.run(1)
			f.Expect(f.live().MaxSize).To(HaveValue(BeEquivalentTo(20)), tc.reason)
			f.Expect(f.run(1).Err).To(MatchError(ContainSubstring("cannot update the group")), "what is refused is still reported")
		})
	}
}

func TestWhatIsInheritedYieldsToWhatIsDeclared(t *testing.T) {
	const target = "capacityReservationSpecification: {capacityReservationTarget: {capacityReservationIDs: [cr-1]}}"
	cases := map[string]struct{ reason, inherited, declared string }{
		"SegmentsOverASplit": {
			"Sending the split removes the segments.", mixed(oneType, "onDemandBaseCapacity: 1"), mixed(oneType, segments),
		},
		"SegmentsOverLowestPrice": {
			"Segments need the prioritized strategy.", mixed(oneType, "onDemandAllocationStrategy: lowest-price"), mixed(oneType, segments),
		},
		"SegmentsBesideNoSpot": {"A split that buys no Spot says what segments say.", mixed(oneType, ""),
			mixed(oneType, segments+", onDemandPercentageAboveBaseCapacity: 100")},
		"ASplitOverSegments": {"Each removes the other.", mixed(oneType, segments), mixed(oneType, "onDemandBaseCapacity: 1")},
		"LowestPriceOverSegments": {
			"Segments need the prioritized strategy.", mixed(oneType, segments), mixed(oneType, "onDemandAllocationStrategy: lowest-price"),
		},
		"RequirementsOverSegments": {"Requirements have no priority.", mixed(oneType, segments), mixed(requirements, "")},
		"RequirementsOverPriority": {"Requirements have no priority.", mixed(oneType,
			"onDemandAllocationStrategy: prioritized, spotAllocationStrategy: capacity-optimized-prioritized"), mixed(requirements, "")},
		"PoolsOverAStrategy": {"Only lowest-price has pools.", mixed(oneType, "spotAllocationStrategy: capacity-optimized"),
			mixed(oneType, "spotInstancePools: 4")},
		"AStrategyOverPools": {"Only lowest-price has pools.", mixed(oneType, "spotInstancePools: 4"),
			mixed(oneType, "spotAllocationStrategy: capacity-optimized")},
		"ATargetOverNone": {
			"The preference none takes no target.", "capacityReservationSpecification: {capacityReservationPreference: none}", target,
		},
	}
	for caseName, tc := range cases {
		for origin, arrange := range map[string]func(fixture){
			"FromAWS": func(f fixture) {
				f.edit("launchTemplate: null")
				f.initially(`launchTemplate: {launchTemplateName: base}`)
				f.initially(tc.inherited)
				f.settle()
			},
			"FromInitProvider": func(f fixture) { f.initially(tc.inherited) },
			"FromAnEarlierSpec": func(f fixture) {
				f.edit(tc.inherited)
				f.settle()
				f.edit("mixedInstancesPolicy: null, capacityReservationSpecification: null")
			},
		} {
			t.Run(caseName+"/"+origin, func(t *testing.T) {
				t.Log(tc.reason)
				f := newFixture(t)
				arrange(f)
				f.edit(tc.declared)
				f.converge()
				f.Expect(f.writes()).To(HaveLen(1))
			})
		}
	}
}

func TestATemplatesRequirementsRuleOutAnInheritedPriority(t *testing.T) {
	f := newFixture(t)
	f.addVersion(byAttributes)
	f.edit(mixed("", "spotAllocationStrategy: capacity-optimized"))
	f.settle()
	f.edit(`mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {version: "2"}}}`)
	f.settle()
}

func TestSegmentsBesideADeclaredSplitAreReported(t *testing.T) {
	f := newFixture(t)
	f.edit(mixed(oneType, segments+", onDemandPercentageAboveBaseCapacity: 50"))
	out := f.run(10)
	f.Expect(out.Err).To(MatchError(And(ContainSubstring("instancesDistribution.distributionSegments"), ContainSubstring("remove one"))))
	f.Expect(f.writes()).To(Equal([]string{"CreateAutoScalingGroup"}))
}

func TestAWarmPoolAndASourceThatRulesItOutWaitForEachOther(t *testing.T) {
	version := func(n string) string {
		return `mixedInstancesPolicy: null, launchTemplate: {launchTemplateName: base, version: "` + n + `"}`
	}
	for sourceName, source := range map[string]string{
		"Spot":     mixed(oneType, "onDemandPercentageAboveBaseCapacity: 50"),
		"Weights":  mixed(`{instanceType: m5.large, weightedCapacity: "1"}`, ""),
		"Segments": mixed(oneType, segments), "ParameterImage": version("2"), "SpotTemplate": version("3"),
	} {
		for way, refresh := range map[string]string{"InPlace": "", "ByRefresh": "instanceRefresh: {}"} {
			t.Run(sourceName+way, func(t *testing.T) {
				f := newFixture(t,
					awssim.Options{DeleteDelay: 3 * time.Minute, TerminateDelay: time.Minute, RefreshDuration: 3 * time.Minute})
				f.addVersion(parameterImage)
				f.addVersion(spotMarket)
				f.edit("warmPool: {}, " + refresh)
				f.settle()

				f.edit("warmPool: null, " + source)
				f.run(2)
				f.Expect(f.messages()).To(ContainSubstring("until the warm pool is gone"))
				f.settle()
				f.run(10)
				f.Expect(f.live().WarmPoolConfiguration).To(BeNil())

				f.edit("warmPool: {}, " + version("1"))
				f.settle()
				f.Expect(f.live().WarmPoolConfiguration).NotTo(BeNil())
			})
		}
	}
}

func TestAWarmPoolThatCannotBeEmptiedIsDeleted(t *testing.T) {
	f := newFixture(t)
	f.edit("warmPool: {}, launchTemplate: {version: $Latest}")
	f.settle()
	f.Expect(f.ec2.CreateLaunchTemplateVersion(f.ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new("base"), LaunchTemplateData: &parameterImage,
	})).Error().NotTo(HaveOccurred())
	f.edit("warmPool: null")
	f.converge()
	f.Expect(f.live().WarmPoolConfiguration).To(BeNil(), "AWS refuses every put beside the new image, also one that empties the pool")
}

func TestUnresolvedOptionalReferencesAreLeftOutOfACreate(t *testing.T) {
	const ref = "{name: missing, policy: {resolution: Optional}}"
	for caseName, fields := range map[string]string{
		"TrafficSource": "trafficSources: [{identifierRef: " + ref + "}]",
		"TargetGroup":   "targetGroupARNRefs: [" + ref + "]",
		"LoadBalancer":  "loadBalancerNameRefs: [" + ref + "]",
		"Notification":  `notificationConfigurations: [{notificationTypes: ["autoscaling:EC2_INSTANCE_LAUNCH"], topicARNRef: ` + ref + "}]",
		"HookTarget": "lifecycleHooks: [{lifecycleHookName: h, " + terminating + ", " + role +
			", notificationTargetARNRef: " + ref + "}]",
		"HookRole":     "lifecycleHooks: [{lifecycleHookName: h, " + terminating + ", " + queue + ", roleARNRef: " + ref + "}]",
		"Override":     mixed(oneType+", {instanceType: m7g.large, launchTemplateSpecification: {launchTemplateIDRef: "+ref+"}}", ""),
		"OnlyOverride": mixed("{instanceType: m7g.large, launchTemplateSpecification: {launchTemplateIDRef: "+ref+"}}", ""),
	} {
		for _, block := range []string{"forProvider", "initProvider"} {
			t.Run(caseName+"/"+block, func(t *testing.T) {
				f := newFixture(t)
				f.edit("launchTemplate: null")
				f.initially("launchTemplate: {launchTemplateName: base}")
				f.patch(block + ": {" + fields + "}")
				f.converge()
				f.Expect(f.writes()).To(Equal([]string{"CreateAutoScalingGroup"}))
				f.Expect(f.live().Instances).To(HaveEach(HaveField("InstanceType", HaveValue(Equal("m5.large")))),
					"an override never launches from another's template")
			})
		}
	}
}
