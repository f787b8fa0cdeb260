package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// RollsOut says whether the provider replaces a group's instances when its launch source changes.
func RollsOut(g *v1beta1.AutoScalingGroup) bool {
	f := &g.Spec.ForProvider
	return f.InstanceRefresh != nil && (f.LaunchTemplate != nil || f.MixedInstancesPolicy != nil || f.LaunchConfigurationName != nil) &&
		v1beta1.MayUpdate(g)
}

// Followed returns the references through which a group takes each new version of a
// template. One that has not been resolved yet has no value.
func Followed(g *v1beta1.AutoScalingGroup) []v1beta1.ResolvedReference {
	var all []v1beta1.ResolvedReference
	add := func(path string, t *v1beta1.LaunchTemplateSpecification) {
		if t == nil || t.Version != nil || t.LaunchTemplateIDRef == nil && t.LaunchTemplateIDSelector == nil {
			return
		}
		ref := plan.OrZero(t.LaunchTemplateIDRef)
		if policy := cmp.Or(ref.Policy,
			plan.OrZero(t.LaunchTemplateIDSelector).Policy); plan.OrZero(plan.OrZero(policy).Resolve) == "IfNotPresent" {
			return
		}
		path = plan.Path(path + ".launchTemplateID")
		i := slices.IndexFunc(g.Status.References, func(r v1beta1.ResolvedReference) bool {
			return r.Path == path && (ref.Name == "" || r.Name == ref.Name)
		})
		if i >= 0 {
			all = append(all, g.Status.References[i])
		} else if ref.Name != "" {
			all = append(all, v1beta1.ResolvedReference{
				APIGroup: cmp.Or(ref.APIGroup, v1beta1.Group), Namespace: cmp.Or(ref.Namespace, g.Namespace), Name: ref.Name,
			})
		}
	}

	declared, initial := &g.Spec.ForProvider, &g.Spec.InitProvider
	mixed := plan.OrZero(plan.OrZero(declared.MixedInstancesPolicy).LaunchTemplate)
	// A version in initProvider says that the main template's version is not enforced.
	if plan.OrZero(initial.LaunchTemplate).Version == nil &&
		plan.OrZero(plan.OrZero(plan.OrZero(initial.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification).Version == nil {
		add("launchTemplate", declared.LaunchTemplate)
		add("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification)
	}
	for i, o := range mixed.Overrides {
		add(fmt.Sprintf("mixedInstancesPolicy.launchTemplate.overrides[%d].launchTemplateSpecification", i), o.LaunchTemplateSpecification)
	}
	return all
}

// FollowedTemplates names the LaunchTemplates of this provider that a group follows.
func FollowedTemplates(g *v1beta1.AutoScalingGroup) []types.NamespacedName {
	var all []types.NamespacedName
	for _, ref := range Followed(g) {
		if ref.APIGroup == v1beta1.Group {
			all = append(all, keyOf(ref))
		}
	}
	return all
}

func keyOf(ref v1beta1.ResolvedReference) types.NamespacedName {
	return types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
}

// reason returns where a group's rollout stands. It is Starting if the status is about
// an earlier spec, or not about each of the given template versions.
func reason(g *v1beta1.AutoScalingGroup, templates ...string) xpv2.ConditionReason {
	c, shown := g.GetCondition(v1beta1.TypeRolledOut), plan.OrZero(g.Status.AtProvider.Rollout).Templates
	if c.ObservedGeneration != g.Generation || c.Reason == "" || g.Status.AtProvider.Rollout == nil ||
		slices.ContainsFunc(templates, func(t string) bool { return !slices.Contains(shown, t) }) {
		return v1beta1.ReasonStarting
	}
	return c.Reason
}

func latest(t v1beta1.LaunchTemplateObservation) string {
	return v1beta1.TemplateVersion(t.ID, strconv.FormatInt(t.LatestVersion, 10))
}

// byGravity lists reasons, the gravest first. Any other ranks as InProgress.
var byGravity = []xpv2.ConditionReason{
	v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable, v1beta1.ReasonInvalidWindow, v1beta1.ReasonInProgress,
	v1beta1.ReasonPaused, v1beta1.ReasonOutdatedInstances, v1beta1.ReasonWaitingForWave, v1beta1.ReasonWaitingForWindow,
	v1beta1.ReasonUpToDate,
}

// A laggard is a group that is not rolled out.
type laggard struct {
	*v1beta1.AutoScalingGroup

	reason xpv2.ConditionReason
}

// newLaggard merges the reasons that pass quickly, so that those who quote it seldom write their status.
func newLaggard(g *v1beta1.AutoScalingGroup, reason xpv2.ConditionReason) laggard {
	switch {
	case !slices.Contains(byGravity, reason):
		reason = v1beta1.ReasonInProgress
	case reason == v1beta1.ReasonWaitingForWave && NextWindow(g) != nil:
		reason = v1beta1.ReasonWaitingForWindow
	}
	return laggard{g, reason}
}

// NextWindow returns nil unless a group's rollout waits for nothing but a window.
func NextWindow(g *v1beta1.AutoScalingGroup) *metav1.Time {
	return plan.OrZero(g.Status.AtProvider.Rollout).NextWindow
}

func stoppedBelow(g *v1beta1.AutoScalingGroup) bool {
	return plan.OrZero(g.Status.AtProvider.Rollout).StoppedBelow
}

// firstOpening returns nil unless all of the groups wait for nothing but windows.
func firstOpening(all []laggard) (first *metav1.Time) {
	for _, g := range all {
		opening := NextWindow(g.AutoScalingGroup)
		if g.reason != v1beta1.ReasonWaitingForWindow || opening == nil || meta.WasDeleted(g) {
			return nil
		}
		if first == nil || opening.Before(first) {
			first = opening
		}
	}
	return first
}

func gravestFirst(a, b laggard) int {
	return cmp.Or(cmp.Compare(slices.Index(byGravity, a.reason), slices.Index(byGravity, b.reason)), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name))
}

// SameProgress says whether two statuses of a group tell its peers the same.
func SameProgress(before, after *v1beta1.AutoScalingGroup) bool {
	return newLaggard(before, reason(before)).reason == newLaggard(after, reason(after)).reason &&
		before.Status.AccountID == after.Status.AccountID && stoppedBelow(before) == stoppedBelow(after) &&
		trialsOf(before) == trialsOf(after) && NextWindow(before).Equal(NextWindow(after)) &&
		slices.Equal(plan.OrZero(before.Status.AtProvider.Rollout).Templates, plan.OrZero(after.Status.AtProvider.Rollout).Templates)
}
