package integration

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestOnlyARefusalBySTSStalls(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		fault awssim.Fault
		want  xpv2.ConditionType
	}{
		"Throttled":   {awssim.Fault{Code: "Throttling"}, "Reconciling"},
		"Unavailable": {awssim.Fault{Code: "ServiceUnavailable", Status: 503}, "Reconciling"},
		"Denied":      {awssim.Fault{Code: "AccessDenied", Status: 403}, "Stalled"},
	} {
		t.Run(name, func(t *testing.T) {
			w := world(t)
			tc.fault.Match = awssim.Operation("AssumeRole")
			w.Sim.Inject(tc.fault)
			w.Apply(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ProviderConfig, metadata: {name: role},
  spec: {credentials: {source: Secret, secretRef: {name: default, key: credentials}},
    assumeRoleChain: [{roleARN: "arn:aws:iam::123456789012:role/nodes"}]}}`)
			w.ApplyGroup("g", "providerConfigRef: {name: role}")
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, tc.fault.Code))
			w.Expect(w.Group("g")).To(harness.HaveCondition(tc.want, true))
		})
	}
}
