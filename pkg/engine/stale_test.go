package engine_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// AWS takes a mixed instances policy whole, so an update carries the members that it does not change.
func TestAStaleReadDoesNotBringBackAFieldThatWasReset(t *testing.T) {
	f := newFixture(t)
	f.edit(`launchTemplate: null, mixedInstancesPolicy: {
    launchTemplate: {launchTemplateSpecification: {launchTemplateName: base}, overrides: [{instanceType: m5.large}]},
    instancesDistribution: {onDemandBaseCapacity: 2}}`)
	f.settle()
	f.sim.Advance(time.Hour)

	f.edit("mixedInstancesPolicy: {launchTemplate: {overrides: [{instanceType: c5.large}]}, instancesDistribution: null}")
	f.Expect(f.Reconcile().Err).NotTo(HaveOccurred())
	f.sim.Advance(5 * time.Second)
	mend := f.sim.Inject(awssim.Fault{Stale: 10 * time.Second})
	f.Expect(f.Reconcile().Steps).NotTo(BeEmpty(), "the read shows the old overrides, so the update is sent again")
	mend()

	f.settle()
	live, _ := f.sim.Region(region).Group("g")
	f.Expect(live.MixedInstancesPolicy.InstancesDistribution.OnDemandBaseCapacity).To(HaveValue(BeZero()))
}
