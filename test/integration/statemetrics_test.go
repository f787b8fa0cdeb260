package integration

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// states returns a function that scrapes a kind's state metrics.
func states(w *harness.World, kind string) func() map[string]float64 {
	return func() map[string]float64 {
		families, err := w.Metrics.Gather()
		w.Expect(err).NotTo(HaveOccurred())
		found := map[string]float64{}
		for _, family := range families {
			state, ok := strings.CutPrefix(family.GetName(), "crossplane_managed_resource_")
			for _, m := range family.GetMetric() {
				if ok && m.Gauge != nil && m.Label[0].GetName() == "gvk" &&
					m.Label[0].GetValue() == "autoscaling.aws.m.crossplane.io/v1beta1, Kind="+kind {
					found[state] = m.Gauge.GetValue()
				}
			}
		}
		return found
	}
}

func haveStates(exists, ready, synced float64) OmegaMatcher {
	return Equal(map[string]float64{"exists": exists, "ready": ready, "synced": synced})
}

func TestStateMetricsFollowTheFleetWithNoRequest(t *testing.T) {
	w := world(t)
	groups, templates := states(w, "AutoScalingGroup"), states(w, "LaunchTemplate")
	w.Eventually(groups).Should(haveStates(0, 0, 0))

	launchTemplate{w, "nodes"}.settle(1)
	w.SettleGroup("fine")
	w.SettleGroup("paused")
	w.Eventually(groups).Should(haveStates(2, 2, 2))
	w.Annotate(w.Group("paused"), "crossplane.io/paused", "true")
	w.ApplyGroup("new", "managementPolicies: []")
	w.Eventually(groups).Should(haveStates(3, 2, 1))
	w.Eventually(templates).Should(haveStates(1, 1, 1))

	w.Eventually(w.Delete(w.Group("new"))).Should(BeTrue())
	w.Waits()
	w.Requests.Reset()
	w.Consistently(groups).Should(haveStates(2, 2, 1))
	w.Expect(w.Requests.All()).To(BeEmpty())
}

func TestStateMetricsAreCountedOnceAnInterval(t *testing.T) {
	w := world(t, harness.Options{Provider: func(o *controller.Options) { o.StateMetricInterval = time.Hour }})
	groups := states(w, "AutoScalingGroup")
	w.Eventually(groups).Should(haveStates(0, 0, 0))
	w.SettleGroup("g")
	w.Expect(groups()).To(haveStates(0, 0, 0))
}
