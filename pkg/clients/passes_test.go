package clients_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestWhichOfAWSsErrorsPass(t *testing.T) {
	for name, tc := range map[string]struct {
		fault awssim.Fault
		want  bool
	}{
		"Throttle":          {awssim.Fault{Code: "Throttling"}, true},
		"Outage":            {awssim.Fault{Code: "ServiceUnavailable", Status: 503}, true},
		"Busy":              {awssim.Fault{Code: "ScalingActivityInProgress"}, true},
		"NewProfile":        {awssim.Fault{Code: "ValidationError", Message: "Invalid IAM Instance Profile name"}, true},
		"Denied":            {awssim.Fault{Code: "AccessDenied", Status: 403}, false},
		"QuotesAThrottle":   {awssim.Fault{Code: "ValidationError", Message: "the tag Throttling: is not valid"}, false},
		"NoRoleCouldBeMade": {awssim.Fault{Code: "ServiceLinkedRoleFailure", Status: 500}, false},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{}, func(f *fixture) {
				f.sim.Inject(tc.fault)
				_, err := f.account("g").AutoScaling.CreateAutoScalingGroup(f.ctx, newGroup("g"))
				f.Expect(err).To(HaveOccurred())
				f.Expect(plan.Passes(clients.Explain(err))).To(Equal(tc.want))
			})
		})
	}
}
