package integration

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestServerSideApplyEmptiesAnObject(t *testing.T) {
	w := world(t, harness.Options{Stopped: true})
	const mixedPolicy = "launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: " +
		"{launchTemplateName: base}}, "
	for i, c := range [][2]string{
		{"instanceRefresh: {paused: true}", "instanceRefresh: {}"},
		{"instanceRefresh: {sequence: {name: prod, wave: 1}}", "instanceRefresh: {}"},
		{"instanceRefresh: {preferences: {bakeTime: 1}}", "instanceRefresh: {preferences: {}}"},
		{"warmPool: {minSize: 1}", "warmPool: {}"},
		{"vpcZoneIdentifier: null, vpcZoneIdentifierSelector: {matchLabels: {a: b}}",
			"vpcZoneIdentifier: null, vpcZoneIdentifierSelector: {}"},
		{mixedPolicy + "instancesDistribution: {onDemandBaseCapacity: 1}}", mixedPolicy + "instancesDistribution: {}}"},
		{"scalingMode: External, clusterAutoscaler: {clusterName: a, labels: {a: b}}",
			"scalingMode: External, clusterAutoscaler: {clusterName: a, labels: {}}"},
		{"tags: [{key: a, value: b}]", "tags: []"},
	} {
		for _, fields := range c {
			w.Expect(w.TryGroup(fmt.Sprint("g", i), "forProvider: {"+fields+"}")).To(Succeed(), fields)
		}
	}
	w.Expect(w.Group("g3").Spec.ForProvider.WarmPool).NotTo(BeNil())
	w.Expect(w.Group("g4").Spec.ForProvider.VPCZoneIdentifierSelector).NotTo(BeNil())

	w.ApplyGroup("g", "initProvider: {desiredCapacity: 1}")
	w.ApplyGroup("g", "initProvider: {}")
	launchTemplate{w, "t"}.apply(templateData("metadataOptions: {httpTokens: required}"))
	launchTemplate{w, "t"}.apply(templateData("metadataOptions: {}"))
}

func TestAnEmptiedInstanceRefreshStillRollsOut(t *testing.T) {
	w := world(t)
	const second = `forProvider: {desiredCapacity: 2, launchTemplate: {version: "2"}}`
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2, instanceRefresh: {paused: true}}")
	w.ApplyGroup("g", second, "forProvider: {instanceRefresh: {paused: true}}")
	w.Eventually(w.Watch("g")).Should(isNotRolledOut("Paused"))
	w.ApplyGroup("g", second, "forProvider: {instanceRefresh: {}}")
	fastForward(w, "g", isRolledOut())
	w.Expect(w.Calls(startRefresh)).To(HaveLen(1))
}
