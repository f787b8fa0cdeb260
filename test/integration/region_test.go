package integration

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestAnErrorAboutSomethingMissingNamesTheRegion(t *testing.T) {
	w := world(t)
	for name, tc := range map[string]struct{ reason, spec string }{
		"template": {"AWS refuses the create.", "forProvider: {launchTemplate: {launchTemplateName: absent}}"},
		"version":  {"AWS has the template, and not this version.", `forProvider: {launchTemplate: {version: "9"}}`},
		"observed": {"The provider itself finds no group.", "managementPolicies: [Observe]"},
	} {
		w.ApplyGroup(name, tc.spec)
		w.Eventually(w.Watch(name)).Should(harness.HaveCondition(xpv2.TypeSynced, false, harness.Region), tc.reason)
	}

	w.SettleGroup("edited", "forProvider: {instanceRefresh: {}}")
	w.ApplyGroup("edited", "forProvider: {instanceRefresh: {}, launchTemplate: {launchTemplateName: absent}}")
	w.Eventually(w.Watch("edited")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "absent", harness.Region))

	w.Cloud.FailLaunches("short", "The key pair 'ops' does not exist.")
	w.ApplyGroup("short", "forProvider: {minSize: 1}")
	w.Eventually(w.Watch("short")).Should(harness.HaveCondition(v1beta1.TypeAtCapacity, false, "does not exist", harness.Region))
}

func TestOnlyAnErrorAboutSomethingMissingNamesTheRegion(t *testing.T) {
	for text, tc := range map[string]struct {
		reason string
		named  bool
	}{
		"InvalidAMIID.NotFound": {"EC2 says it in the code.", true},
		"ValidationError: Provided Target Groups may not be valid.": {"Auto Scaling calls what it cannot find invalid.", true},
		"Throttling: Rate exceeded":                                 {"Nothing is missing.", false},
	} {
		NewWithT(t).Expect(clients.WithRegion(text, harness.Region) != text).To(Equal(tc.named), tc.reason)
	}
}
