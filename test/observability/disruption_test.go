package observability

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func (w world) disruptions(name string) []string {
	return slices.DeleteFunc(w.Events(name), func(e string) bool { return !strings.HasPrefix(e, "DisruptiveChange: ") })
}

func split(percentage string) string {
	return `forProvider: {launchTemplate: null, mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: ` +
		percentage + `},
		launchTemplate: {launchTemplateSpecification: {launchTemplateName: base, version: "1"}, overrides: [{instanceType: m5.large}]}}}`
}

const fourInstances = "initProvider: {desiredCapacity: 4}"

func TestAWarningComesBeforeAnEditThatTerminatesInstances(t *testing.T) {
	for _, c := range []struct{ name, before, after, field, effect string }{
		{"a lowered maxSize", "", "forProvider: {maxSize: 2}", "maxSize", "terminates instances"},
		{"a new lifetime", "", "forProvider: {maxInstanceLifetime: 86400}", "maxInstanceLifetime", "instances that are older"},
		{"a changed Spot split", split("100"), split("50"),
			"mixedInstancesPolicy.instancesDistribution.onDemandPercentageAboveBaseCapacity", "Spot"},
		{"a lost subnet", "", "forProvider: {vpcZoneIdentifier: [subnet-0a, subnet-0c]}", "vpcZoneIdentifier",
			"instances in subnet-0b without"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.SettleGroup("g", fourInstances, c.before)

			// AWS holds the call until the warning is stored.
			warned := make(chan struct{})
			w.Sim.Inject(awssim.Fault{Match: awssim.Operation(update), Hook: func(awssim.Call) {
				select {
				case <-warned:
				case <-t.Context().Done():
				}
			}})
			w.ApplyGroup("g", fourInstances, c.after, "forProvider: {defaultCooldown: 7}")
			w.Eventually(w.disruptions).WithArguments("g").Should(ConsistOf(And(
				HavePrefix("DisruptiveChange: spec.forProvider."+c.field+": "), ContainSubstring(c.effect),
				ContainSubstring("without draining"), Not(ContainSubstring("defaultCooldown")))))
			w.Expect(w.Events("g")).NotTo(ContainElement(HavePrefix("CannotUpdate")), "the call must still be under way")
			close(warned)
			w.Settle("g")
		})
	}
}

func TestAHarmlessEditDrawsNoWarning(t *testing.T) {
	w := newWorld(t)
	w.SettleGroup("g", fourInstances, "forProvider: {maxInstanceLifetime: 86400}")
	w.SettleGroup("g", fourInstances,
		"forProvider: {maxSize: 4, maxInstanceLifetime: 172800, vpcZoneIdentifier: [subnet-0a, subnet-0b, subnet-0c]}")
	w.Eventually(w.Events).WithArguments("g").Should(ContainElement(ContainSubstring("maxSize from 10 to 4")))
	w.Expect(w.disruptions("g")).To(BeEmpty())
}
