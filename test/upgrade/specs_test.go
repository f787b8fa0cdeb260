package upgrade

import "fmt"

// These must stay specs that the release's CRDs accept.
const (
	userDataSecret = `{apiVersion: v1, kind: Secret, metadata: {name: user-data}, stringData: {script: "#!/bin/sh\necho <join> && exit"}}`

	refreshed = `forProvider: {desiredCapacity: 2, instanceRefresh: {preferences: {autoRollback: true, minHealthyPercentage: 0}}}`

	warmPool = `forProvider: {warmPool: {minSize: 1, maxGroupPreparedCapacity: 3, poolState: Stopped}}`

	terminationHook = `forProvider: {lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: ` +
		`"autoscaling:EC2_INSTANCE_TERMINATING", heartbeatTimeout: 3600}]}`

	// extras is what a group can be without. Its schedule never runs, however far a test moves the clock.
	extras = `forProvider: {
		capacityRebalance: true, maxInstanceLifetime: 31536000, terminationPolicies: [OldestInstance],
		tags: [{key: team, value: a, propagateAtLaunch: true}],
		suspendedProcesses: [AZRebalance],
		enabledMetrics: [GroupDesiredCapacity],
		targetGroupARNs: ["arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/0123456789abcdef"],
		notificationConfigurations: [{topicARN: "arn:aws:sns:eu-west-1:123456789012:t", notificationTypes: ` +
		`["autoscaling:EC2_INSTANCE_LAUNCH"]}],
		scheduledActions: [{scheduledActionName: morning, desiredCapacity: 4, recurrence: "0 8 * * *", timeZone: Europe/Berlin, ` +
		`startTime: "2099-01-01T07:00:00Z"}],
		scalingPolicies: [{policyName: cpu, policyType: TargetTrackingScaling,
			targetTrackingConfiguration: {targetValue: 50, predefinedMetricSpecification: {predefinedMetricType: ` +
		`ASGAverageCPUUtilization}}}]}`

	autoscaled = `forProvider: {scalingMode: External, desiredCapacity: null}, initProvider: {desiredCapacity: 2}`

	nodeGroup = `forProvider: {clusterAutoscaler: {clusterName: prod, labels: {pool: a}}}`
)

func plainTemplate(image int) string {
	return fmt.Sprintf(`launchTemplateData: {imageID: ami-%08d, instanceType: m5.large}`, image)
}

func richTemplate(image int) string {
	return fmt.Sprintf(`defaultVersion: $Latest, tags: [{key: team, value: a}], launchTemplateData: {
		imageID: ami-%08d, instanceType: m5.large, userDataSecretRef: {name: user-data, key: script},
		iamInstanceProfile: {name: nodes}, securityGroupIDs: [sg-2, sg-1], metadataOptions: {httpTokens: required},
		blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 80, volumeType: gp3, encrypted: true}}],
		tagSpecifications: [{resourceType: volume, tags: [{key: team, value: a}]}]}`, image)
}

// atVersion launches from a version of the template that another party made.
func atVersion(n int) string {
	return fmt.Sprintf(`forProvider: {launchTemplate: {version: "%d"}}`, n)
}

func referring(reference string) string {
	return fmt.Sprintf(`forProvider: {launchTemplate: {launchTemplateName: null, version: null, launchTemplateIDRef: %s}}`, reference)
}

func mixed(template string) string {
	return fmt.Sprintf(`forProvider: {launchTemplate: null, mixedInstancesPolicy: {
		launchTemplate: {launchTemplateSpecification: {launchTemplateIDRef: {name: %s}}, overrides: [{instanceType: m7i.large}, `+
		`{instanceType: m6i.large}]},
		instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0, spotAllocationStrategy: price-capacity-optimized}}}`, template)
}
