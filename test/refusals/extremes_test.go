package refusals

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

func TestExtremeValuesSettle(t *testing.T) {
	const (
		most  = "2147483647"
		last  = `"9999-12-31T23:59:59.999999999-23:59"`
		first = `"0000-01-01T00:00:00+23:59"`
		zero  = `"0001-01-01T00:00:00Z"`
	)
	daily := every("0 7 * * *")
	for caseName, fields := range map[string]string{
		"Seconds": "defaultCooldown: " + most + ", defaultInstanceWarmup: " + most + ", healthCheckGracePeriod: " + most +
			", maxInstanceLifetime: " + most,
		"Sizes":      "maxSize: " + most + ", " + mixed(oneType, "onDemandBaseCapacity: "+most),
		"LastEnd":    schedules(daily + ", endTime: " + last),
		"LastStart":  schedules(daily+", startTime: "+last, `startTime: "9999-12-31T00:00:00Z"`),
		"FirstStart": schedules(daily+", startTime: "+first, "startTime: "+first, "startTime: "+zero),
		"FirstEnd":   schedules(daily+", endTime: "+first, daily+", endTime: "+zero),
		"Fraction":   schedules(`startTime: "2031-01-01T00:00:00.999Z"`, daily+`, startTime: "2032-01-01T00:00:00.5Z"`),
		"Floats": `scalingPolicies: [{policyName: t, policyType: TargetTrackingScaling, targetTrackingConfiguration: {targetValue: ` +
			`1.7e+308, predefinedMetricSpecification: {predefinedMetricType: ASGAverageCPUUtilization}}},
  {policyName: s, policyType: StepScaling, adjustmentType: ChangeInCapacity, stepAdjustments: [{metricIntervalLowerBound: 5.0e-324, ` +
			`scalingAdjustment: -2147483648}]}]`,
		"Memory": "clusterAutoscaler: {clusterName: c}, " +
			mixed("{instanceRequirements: {vcpuCount: {min: "+most+"}, memoryMiB: {min: "+most+"}}}", ""),
	} {
		for _, when := range []string{"Created", "Initial", "Edited"} {
			t.Run(caseName+when, func(t *testing.T) {
				f := newFixture(t)
				if when == "Edited" {
					f.settle()
				}
				// The fixture's own edit would take the values through Go's encoder, which the API server does not.
				block := &f.Resource.Spec.ForProvider.GroupSettings
				if when == "Initial" {
					block = &f.Resource.Spec.InitProvider
				}
				f.Expect(yaml.Unmarshal([]byte("{"+fields+"}"), block)).To(Succeed())
				f.Resource.Generation++
				f.settle()
			})
		}
	}
}
