package rollout

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

type (
	asg      = v1beta1.AutoScalingGroup
	template = v1beta1.LaunchTemplate
)

func rolledOut(generation int64, reason xpv2.ConditionReason) []xpv2.Condition {
	return []xpv2.Condition{{Type: v1beta1.TypeRolledOut, Reason: reason, ObservedGeneration: generation}}
}

// follower is rolled out to version 1 of the template nodes, whose ID is its name.
func follower(name string, wave int32) *asg {
	const templateName = "nodes"
	g := &asg{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, Generation: 1}}
	g.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	g.Spec.ForProvider.InstanceRefresh = &v1beta1.InstanceRefresh{Sequence: &v1beta1.RolloutSequence{Name: "prod", Wave: wave}}
	g.Spec.ForProvider.LaunchTemplate = &v1beta1.LaunchTemplateSpecification{LaunchTemplateIDRef: &v1beta1.Reference{Name: templateName}}
	g.Status.References = []v1beta1.ResolvedReference{{
		Path: "spec.forProvider.launchTemplate.launchTemplateID", APIGroup: v1beta1.Group, Namespace: "ns", Name: templateName,
		Value: templateName, Version: "1",
	}}
	g.Status.Conditions = rolledOut(1, v1beta1.ReasonUpToDate)
	g.Status.AtProvider.Rollout = &v1beta1.ObservedRollout{Templates: []string{templateName + ":1"}}
	return g
}

func TestBlocker(t *testing.T) {
	failed := func(g *asg) { g.Status.Conditions = rolledOut(1, v1beta1.ReasonFailed) }
	for name, tc := range map[string]struct {
		reason string
		edit   func(lower, upper *asg, t *template)
		blocks bool
	}{
		"RolledOut": {"Nothing is left to wait for.", func(_, _ *asg, _ *template) {}, false},
		"Failed":    {"A failure must not spread.", func(lower, _ *asg, _ *template) { failed(lower) }, true},
		"NoStatus": {"A group that was just restored may be behind.", func(lower, _ *asg, _ *template) {
			lower.Status = v1beta1.AutoScalingGroupStatus{}
		}, true},
		"GroupEdited": {"Its condition is about the previous spec.", func(lower, _ *asg, _ *template) { lower.Generation++ }, true},
		"TemplateEdited": {
			"Its template's edit has not become a version yet.", func(_, _ *asg, t *template) { t.Generation++ }, true,
		},
		"VersionUnseen": {
			"It has not learnt of its template's new version.",
			func(_, _ *asg, t *template) { t.Status.AtProvider.LatestVersion = 2 }, true,
		},
		"UpperKnowsMore": {
			"The later wave learnt of a version before the lower one and before the cache of templates.",
			func(_, upper *asg, _ *template) { upper.Status.References[0].Version = "2" }, true,
		},
		"UpperKnowsLess": {
			"The later wave would roll out a version that the lower one has already left.",
			func(lower, _ *asg, t *template) {
				t.Status.AtProvider.LatestVersion, lower.Status.AtProvider.Rollout.Templates = 2, []string{"nodes:2"}
			}, true,
		},
		"Pinned": {
			"A group with a version of its own will never take the new one.",
			func(lower, upper *asg, t *template) {
				lower.Spec.ForProvider.LaunchTemplate.Version, upper.Status.References[0].Version, t.Status.AtProvider.LatestVersion = new(
					"1"), "2", 2
			}, false,
		},
		"SameWave": {
			"Groups of one wave roll together.", func(lower, _ *asg, _ *template) {
				failed(lower)
				lower.Spec.ForProvider.InstanceRefresh.Sequence.Wave = 1
			}, false,
		},
		"OtherSequence": {
			"Sequences are independent.", func(lower, _ *asg, _ *template) {
				failed(lower)
				lower.Spec.ForProvider.InstanceRefresh.Sequence.Name = "dev"
			}, false,
		},
		"OtherNamespace": {
			"One tenant cannot hold another.", func(lower, _ *asg, _ *template) { failed(lower); lower.Namespace = "other" }, false,
		},
		"Observed": {
			"A group that may not be updated never rolls.",
			func(lower, _ *asg, _ *template) {
				lower.Status.Conditions, lower.Spec.ManagementPolicies = nil, xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
			}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			lower, upper := follower("canary", 0), follower("rest", 1)
			nodes := &template{ObjectMeta: metav1.ObjectMeta{Generation: 1}}
			nodes.Status.Conditions, nodes.Status.AtProvider = rolledOut(1, v1beta1.ReasonInProgress),
				v1beta1.LaunchTemplateObservation{ID: "nodes", LatestVersion: 1}
			tc.edit(lower, upper, nodes)
			got := LowerWaves(upper, []*asg{lower, upper}, Templates{{Namespace: "ns", Name: "nodes"}: nodes}).Blocker
			NewWithT(t).Expect(got != "").To(Equal(tc.blocks), "%s Got %q.", tc.reason, got)
		})
	}
}
