package integration

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestTurningManagementPoliciesOffAllowsNoMoreWrites(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Sim.ResetCalls()
		s.apply("managementPolicies: []", tagged("team"))
		s.refuses("ReconcilePaused")
		s.apply("managementPolicies: [Observe]", tagged("team"))
		s.refuses("managementPolicies", "not enabled")

		gone := s.Delete(s.get())
		s.Consistently(gone).Should(BeFalse())
		s.Expect(s.Writes()).To(BeEmpty())
	}, harness.Options{Provider: func(o *controller.Options) { o.DisableManagementPolicies = true }})
}
