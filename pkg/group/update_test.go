package group

import (
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestCapacity(t *testing.T) {
	run(t, Update, map[string]testCase{
		"UpToDate": {
			reason: "Sizes that match need no call, and are recorded as ours.",
			args:   args{forProvider: "minSize: 0, maxSize: 10, desiredCapacity: 4"},
			want:   want{recorded: []string{"desiredCapacity", "maxSize", "minSize"}},
		},
		"BoundsTravelTogether": {
			reason: "AWS checks each bound against the other.",
			args:   args{forProvider: "minSize: 0, maxSize: 20"},
			want:   want{calls: update("MaxSize=20 MinSize=0", plan.Harmless), recorded: []string{"maxSize", "minSize"}},
		},
		"External": {
			reason: "The size is the autoscaler's, so not even a declared one is sent.",
			args:   args{forProvider: "scalingMode: External, desiredCapacity: 1, maxSize: 20"},
			want:   want{calls: update("MaxSize=20", plan.Harmless), recorded: []string{"maxSize"}},
		},
		"Grow": {
			reason: "A larger size harms nothing.",
			args:   args{forProvider: "desiredCapacity: 5"},
			want:   want{calls: update("DesiredCapacity=5", plan.Harmless), recorded: []string{"desiredCapacity"}},
		},
		"Shrink": {
			reason: "A smaller size terminates instances.",
			args:   args{forProvider: "desiredCapacity: 3"},
			want:   want{calls: update("DesiredCapacity=3", plan.TerminatesInstances), recorded: []string{"desiredCapacity"}},
		},
		"MaxSizeUnderLiveSize": {
			reason: "AWS scales in to a maximum that is under the live size.",
			args:   args{forProvider: "maxSize: 3"},
			want:   want{calls: update("MaxSize=3", plan.TerminatesInstances), recorded: []string{"maxSize"}},
		},
		"Gradual": {
			reason: "The maximum goes down only as far as the live size.",
			args:   args{forProvider: "maxSize: 3, maxSizeReduction: Gradual"},
			want:   want{calls: update("MaxSize=4", plan.Harmless), held: []string{"maxSize"}, recorded: []string{"maxSize"}},
		},
		"SizeRemoved": {
			reason: "Resetting a size would resize the group, so it is only released.",
			args:   args{record: "fields: [desiredCapacity]"},
		},
	})
}

func TestSettings(t *testing.T) {
	run(t, Update, map[string]testCase{
		"Undeclared": {
			reason: "A field that was never ours is left alone.",
			args:   args{group: "defaultCooldown: 5"},
		},
		"OnlyInitial": {
			reason: "initProvider is never enforced.",
			args:   args{initProvider: "defaultCooldown: 9", group: "defaultCooldown: 5"},
		},
		"ZeroIsAValue": {
			reason: "Zero is declared like any other value.",
			args:   args{forProvider: "defaultCooldown: 0", group: "defaultCooldown: 300"},
			want:   want{calls: update("DefaultCooldown=0", plan.Harmless), recorded: []string{"defaultCooldown"}},
		},
		"Removed": {
			reason: "A field that we applied goes back to AWS's default once, and leaves the record.",
			args:   args{group: "defaultInstanceWarmup: 60", record: "fields: [defaultInstanceWarmup]"},
			want:   want{calls: update("DefaultInstanceWarmup=-1", plan.Harmless)},
		},
		"MovedToInitProvider": {
			reason: "A field that moves to initProvider is released as it stands.",
			args:   args{initProvider: "defaultCooldown: 5", group: "defaultCooldown: 5", record: "fields: [defaultCooldown]"},
		},
		"HealthChecksAreASet": {
			reason: "Their order means nothing, and EC2 checks always run.",
			args:   args{forProvider: `healthCheckType: "ELB,EC2,EBS"`, group: `healthCheckType: "EBS,ELB"`},
			want:   want{recorded: []string{"healthCheckType"}},
		},
		"NewLifetime": {
			reason: "AWS replaces instances that are older than a new lifetime.",
			args:   args{forProvider: "maxInstanceLifetime: 86400"},
			want:   want{calls: update("MaxInstanceLifetime=86400", plan.ReplacesInstances), recorded: []string{"maxInstanceLifetime"}},
		},
		"LongerLifetime": {
			reason: "No instance is older than a longer lifetime.",
			args:   args{forProvider: "maxInstanceLifetime: 172800", group: "maxInstanceLifetime: 86400"},
			want:   want{calls: update("MaxInstanceLifetime=172800", plan.Harmless), recorded: []string{"maxInstanceLifetime"}},
		},
	})
}

func TestPlacement(t *testing.T) {
	run(t, Update, map[string]testCase{
		"SubnetsAreASet": {
			reason: "AWS shuffles them.",
			args:   args{forProvider: "vpcZoneIdentifier: [b, a]", group: "vpcZoneIdentifier: [a, b]"},
			want:   want{recorded: []string{"vpcZoneIdentifier"}},
		},
		"SubnetAdded": {
			reason: "The zones that AWS derived are not sent back, which would pin the group to them.",
			args:   args{forProvider: "vpcZoneIdentifier: [a, b]", group: "vpcZoneIdentifier: [a], availabilityZones: [eu-west-1a]"},
			want:   want{calls: update("VPCZoneIdentifier=a,b", plan.Harmless), recorded: []string{"vpcZoneIdentifier"}},
		},
		"SubnetLost": {
			reason: "AWS replaces the instances in a subnet that the group loses.",
			args:   args{forProvider: "vpcZoneIdentifier: [a]", group: "vpcZoneIdentifier: [a, b]"},
			want:   want{calls: update("VPCZoneIdentifier=a", plan.ReplacesInstances), recorded: []string{"vpcZoneIdentifier"}},
		},
		"PlacementGroupRemoved": {
			reason: "An empty name clears it.",
			args:   args{group: "placementGroup: pg", record: "fields: [placementGroup]"},
			want:   want{calls: update("PlacementGroup=", plan.Harmless)},
		},
		"OptionalReferenceUnresolved": {
			reason: "A reference that gave no value is no removal.",
			args:   args{forProvider: "placementGroupRef: {name: pg}", group: "placementGroup: pg", record: "fields: [placementGroup]"},
		},
	})
}

const onVersion1 = `launchTemplate: {launchTemplateID: lt-1, launchTemplateName: base, version: "1"}`

func TestLaunchSource(t *testing.T) {
	const (
		template = `launchTemplateSpecification: {launchTemplateID: lt-1, version: "1"}`
		mixed    = "mixedInstancesPolicy: {launchTemplate: {" + template +
			", overrides: [{instanceType: m5.large}]}, instancesDistribution: {onDemandPercentageAboveBaseCapacity: 50}}"
		sent = "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.LaunchTemplateId=lt-1 " +
			"MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.Version=1 " +
			"MixedInstancesPolicy.LaunchTemplate.Overrides.1.InstanceType="
		percentage = "MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity="
	)
	run(t, Update, map[string]testCase{
		"NewVersion": {
			reason: "AWS echoes the ID and the name, but takes only one. Without a refresh, running instances stay.",
			args:   args{forProvider: `launchTemplate: {version: "2"}`, group: onVersion1},
			want: want{calls: update("LaunchTemplate.LaunchTemplateId=lt-1 LaunchTemplate.Version=2", plan.Harmless), recorded: []string{
				"launchTemplate.version",
			}},
		},
		"AnotherTemplate": {
			reason: "The observed version number belongs to the old template.",
			args:   args{forProvider: "launchTemplate: {launchTemplateID: lt-2}", group: onVersion1},
			want: want{calls: update("LaunchTemplate.LaunchTemplateId=lt-2 LaunchTemplate.Version=$Default", plan.Harmless),
				recorded: []string{"launchTemplate.launchTemplateID"}},
		},
		"Removed": {
			reason: "A group cannot be without a launch source.",
			args:   args{group: onVersion1, record: "fields: [launchTemplate.version]"},
		},
		"MixedPolicyIsSentWhole": {
			reason: "AWS may reset the members that a request leaves out.",
			args:   args{forProvider: "mixedInstancesPolicy: {launchTemplate: {overrides: [{instanceType: c5.large}]}}", group: mixed},
			want:   want{calls: update(percentage+"50 "+sent+"c5.large", plan.Harmless), recorded: []string{overridesField}},
		},
		"SpotSplit": {
			reason: "AWS replaces running instances to reach a new split.",
			args: args{
				forProvider: "mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0}}", group: mixed,
			},
			want: want{
				calls:    update(percentage+"0 "+sent+"m5.large", plan.ReplacesInstances),
				recorded: []string{distributionField + "onDemandPercentageAboveBaseCapacity"},
			},
		},
	})
}
