package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

func TestAnEmptyListIsTheSameAsNone(t *testing.T) {
	w := world(t)
	const empty = `availabilityZones: [], availabilityZoneIDs: [], vpcZoneIdentifierRefs: [], targetGroupARNs: [], targetGroupARNRefs: [],
		loadBalancerNames: [a], loadBalancerNameRefs: [], trafficSources: [], terminationPolicies: [], lifecycleHooks: [], ` +
		`scheduledActions: [],
		scalingPolicies: [{policyName: p, adjustmentType: ExactCapacity, scalingAdjustment: 1, stepAdjustments: []}]`
	w.SettleGroup("subnets", "forProvider: {"+empty+"}", "initProvider: {vpcZoneIdentifier: [], "+empty+"}",
		mixed("{instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}, allowedInstanceTypes: [m5.*], excludedInstanceTypes: []}}",
			"distributionSegments: []"))
	w.SettleGroup("zones", "forProvider: {vpcZoneIdentifier: [], availabilityZones: [eu-west-1a]}")
	w.Rests()
	w.Expect(w.TryGroup("steps",
		"forProvider: {scalingPolicies: [{policyName: p, policyType: StepScaling, adjustmentType: ExactCapacity, stepAdjustments: []}]}")).
		To(MatchError(ContainSubstring("stepAdjustments is required")))

	l := launchTemplate{w, "nodes"}
	l.settle(1,
		templateData("securityGroupIDs: [], securityGroupIDRefs: [], blockDeviceMappings: [], networkInterfaces: [{deviceIndex: 0, "+
			"groups: [sg-1], groupRefs: []}]"))
	l.settle(1, templateData("networkInterfaces: [{deviceIndex: 0, groups: [sg-1]}]"))
}

func TestATemplateRefersToItsKeyAndProfile(t *testing.T) {
	w := referenceWorld(t)
	const keyARN = "arn:aws:kms:eu-west-1:123456789012:key/"
	labels := map[string]string{"for": "nodes"}
	key := putTarget(w, targets.Resource{Kind: targets.Key, Name: "disks", Value: keyARN + "1", Labels: labels})
	putTarget(w, targets.Resource{Kind: targets.InstanceProfile, Name: "p", Value: "arn:aws:iam::123456789012:instance-profile/path/nodes",
		ExternalName: "nodes", Labels: labels})
	spec := func(key, profile string) string {
		return templateData("blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {encrypted: true, " + key + "}}], iamInstanceProfile: {" +
			profile + "}")
	}
	l := launchTemplate{w, "nodes"}
	for _, s := range []string{
		spec("kmsKeyIDRef: {name: disks}", "nameRef: {name: p}"),
		spec("kmsKeyIDSelector: {matchLabels: {for: nodes}}", "nameSelector: {matchLabels: {for: nodes}}"),
	} {
		l.settle(1, s)
		w.Expect(l.latest().BlockDeviceMappings[0].Ebs.KmsKeyId).To(HaveValue(Equal(keyARN + "1")))
		w.Expect(l.latest().IamInstanceProfile.Name).To(HaveValue(Equal("nodes")))
	}
	key.Value = keyARN + "2"
	putTarget(w, key)
	l.reaches(2)
	w.Expect(l.latest().BlockDeviceMappings[0].Ebs.KmsKeyId).To(HaveValue(Equal(key.Value)))

	w.Expect(l.try(spec("kmsKeyID: k, kmsKeyIDRef: {name: disks}", "name: p"))).To(MatchError(ContainSubstring("only one of kmsKeyID,")))
	w.Expect(l.try(spec("kmsKeyID: k", "name: p, nameRef: {name: p}"))).To(MatchError(ContainSubstring("exactly one of arn,")))
}

func TestUncountedGPUsDrawAnEvent(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: c}}",
		mixed("{instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 16384}, acceleratorManufacturers: [nvidia], "+
			"acceleratorTypes: [gpu]}}", ""))
	w.Eventually(w.Events).WithArguments("g").Should(ContainElement(ContainSubstring("acceleratorCount.min")))
	w.Expect(w.Writes()).To(HaveEach(BeElementOf(create, "SuspendProcesses")), "the create call carries the memory tag")
	w.Expect(w.Tags("g")).To(HaveKeyWithValue("k8s.io/cluster-autoscaler/node-template/resources/memory", "16384Mi"))
}
