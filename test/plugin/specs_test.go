package plugin

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the drawn specs")
	cases = flag.Int("cases", 12, "how many groups, each with a template, the property tests draw")
)

// A drawer draws valid specs. What a group cannot change without a refusal by AWS depends only on its number.
type drawer struct {
	*rand.Rand

	// editing allows a maximum that is too low to create a group with.
	editing bool
}

func newDrawer(stream uint64) drawer { return drawer{Rand: rand.New(rand.NewPCG(*seed, stream))} }

// of returns one of the choices.
func (d drawer) of(choices ...string) string { return choices[d.IntN(len(choices))] }

// some joins each of the choices with an even chance.
func (d drawer) some(choices ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(choices), func(string) bool { return d.IntN(2) == 0 }), ", ")
}

// text returns a quoted value, often one that YAML would take for something else.
func (d drawer) text() string {
	return fmt.Sprintf("%q",
		d.of("a", "b", "no", "010", "1e3", "null", "~", "a: b", " padded ", "# x", "größe", "2026-01-01", "", "=", "<<"))
}

func fields(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(f string) bool { return f == "" }), ", ")
}

func caseName(i int) string { return fmt.Sprintf("case-%02d", i) }

func (d drawer) template(i int) string {
	data := fields("imageID: "+d.of("ami-0000000a", "ami-0000000b"), "instanceType: m5.large", d.some(
		"keyName: "+d.of("a", "b"), "metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 2}", "ebsOptimized: false",
		"iamInstanceProfile: {name: nodes}",
		"userData: "+d.of(`"#!/bin/sh\necho hi\n"`, `"#!/bin/sh\r\n---\r\n"`, `"\techo\n  trailing  \n\n"`, `"\n#cloud-config\n---\n"`),
		d.of("securityGroupIDs: [sg-0000000b, sg-0000000a]", "monitoring: {enabled: true}"),
		"blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: "+d.of("20", "50")+
			", volumeType: gp3}}, {deviceName: /dev/sdb, noDevice: ''}]",
		"tagSpecifications: [{resourceType: instance, tags: [{key: Name, value: "+d.text()+"}]}]"))
	return template(caseName(i), fields("launchTemplateData: {"+data+"}",
		d.some("defaultVersion: $Latest", "tags: [{key: "+d.of("a", "b")+", value: "+d.text()+"}]")))
}

// group returns the fragments of a group's spec.
func (d drawer) group(i int) []string {
	const account = awssim.DefaultAccount
	reference := "{launchTemplateIDRef: {name: " + caseName(i) + "}}"
	source := "launchTemplate: " + reference
	switch i % 4 {
	case 1:
		source = fmt.Sprintf("mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: %s, overrides: [{instanceType: "+
			"m5.large}, {instanceType: %s}]}, instancesDistribution: {%s}}",
			reference, d.of("m6i.large", "m7i.large"), d.some("spotAllocationStrategy: capacity-optimized", "onDemandBaseCapacity: 1"))
	case 2:
		source = fields(source, d.of("", "warmPool: {}", "warmPool: {minSize: 1, poolState: Running}"))
	}

	size, initial := "desiredCapacity: "+d.of("0", "1", "2", "3"), ""
	if i%3 == 0 {
		// The action runs in half a year, so never during the test.
		schedule := fmt.Sprintf(`scheduledActions: [{scheduledActionName: %s, recurrence: "0 0 1 %d *", desiredCapacity: 1%s}]`,
			d.of("a", "b"), (time.Now().Month()+5)%12+1, d.of("", ", timeZone: Europe/Paris"))
		size, initial = fields("scalingMode: External", d.of(
			"clusterAutoscaler: {clusterName: prod, labels: {pool: "+d.text()+
				"}, taints: [{key: gpu, effect: NoSchedule}], resources: {memory: 8Gi}}",
			d.some(schedule, "scalingPolicies: ["+
				fields("{policyName: up, adjustmentType: ChangeInCapacity, scalingAdjustment: "+d.of("1", "2")+"}", d.some(
					"{policyName: cpu, policyType: TargetTrackingScaling, targetTrackingConfiguration: {targetValue: 55.5, "+
						"predefinedMetricSpecification: {predefinedMetricType: ASGAverageCPUUtilization}}}",
					"{policyName: steps, policyType: StepScaling, adjustmentType: ChangeInCapacity, stepAdjustments: "+
						"[{metricIntervalLowerBound: 0, scalingAdjustment: 1}]}"))+"]"),
		)), "desiredCapacity: 3"
	}
	refresh := ""
	if i%2 == 1 || i%6 == 0 {
		refresh = "instanceRefresh: {preferences: {instanceWarmup: 0}}"
	}
	if i%3 == 0 && d.editing {
		size = fields(size, "maxSize: "+d.of("1", "2", "10"))
	}
	return []string{"forProvider: {launchTemplate: null, allowUndrained: true}", "initProvider: {" + initial + "}", "forProvider: {" +
		fields(source, size, refresh, d.some(
			"defaultCooldown: "+d.of("60", "300"), "healthCheckGracePeriod: "+d.of("0", "120"), "capacityRebalance: true",
			"defaultInstanceWarmup: 0",
			"terminationPolicies: [OldestInstance, Default]",
			"instanceMaintenancePolicy: {minHealthyPercentage: 100, maxHealthyPercentage: 200}",
			"vpcZoneIdentifier: [subnet-0a, subnet-0b, subnet-0c]",
			"enabledMetrics: ["+d.of("GroupMinSize", "GroupMaxSize, GroupMinSize")+"]",
			"suspendedProcesses: ["+d.of("AZRebalance", "AlarmNotification")+"]", drainHook, "loadBalancerNames: ["+d.of("a", "b")+"]",
			"tags: [{key: "+d.of("a", "b")+", value: "+d.text()+d.of("", ", propagateAtLaunch: true")+"}]",
			"targetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:"+account+":targetgroup/"+d.of("a", "b")+"/0123456789abcdef']",
			"trafficSources: [{type: vpc-lattice, identifier: 'arn:aws:vpc-lattice:eu-west-1:"+account+
				":targetgroup/tg-0123456789abcdef0'}]",
			"notificationConfigurations: [{topicARN: 'arn:aws:sns:eu-west-1:"+account+":"+d.of("a", "b")+
				"', notificationTypes: ['autoscaling:EC2_INSTANCE_LAUNCH', 'autoscaling:EC2_INSTANCE_TERMINATE']}]",
		)) + "}"}
}

func (w *world) drawTemplates(d drawer) (all string) {
	for i := range *cases {
		all += d.template(i)
	}
	return all
}

func (w *world) drawGroups(d drawer) (all string) {
	for i := range *cases {
		all += w.group(caseName(i), d.group(i)...)
	}
	return all
}
