package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Templates holds LaunchTemplates. One that does not exist is absent or nil.
type Templates map[types.NamespacedName]*v1beta1.LaunchTemplate

// Sequence returns a group's place in a sequence, which has no name if it is in none.
func Sequence(g *v1beta1.AutoScalingGroup) v1beta1.RolloutSequence {
	return plan.OrZero(plan.OrZero(g.Spec.ForProvider.InstanceRefresh).Sequence)
}

// Precedes says whether a group is in a lower wave of g's sequence.
func Precedes(other, g *v1beta1.AutoScalingGroup) bool {
	theirs, ours := Sequence(other), Sequence(g)
	return other.Namespace == g.Namespace && other.Name != g.Name && theirs.Name == ours.Name && theirs.Wave < ours.Wave && RollsOut(other)
}

// LowerWaves says where the lower waves of g's sequence stand. templates must hold those that they follow.
func LowerWaves(g *v1beta1.AutoScalingGroup, others []*v1beta1.AutoScalingGroup, templates Templates) Wave {
	all := lagging(g, others, templates)
	wave := Wave{Blocker: blocker(all), NextWindow: plan.OrZero(firstOpening(all)).Time}
	for _, other := range others {
		if Precedes(other, g) {
			r := waveReason(other, Followed(g), templates)
			stopped := r == v1beta1.ReasonFailed || r == v1beta1.ReasonAborted
			wave.Lower = append(wave.Lower, LowerGroup{Name: other.Name, Stopped: stopped, Trials: trialsOf(other)})
		}
	}
	slices.SortFunc(wave.Lower, func(a, b LowerGroup) int { return cmp.Compare(a.Name, b.Name) })
	return wave
}

func trialsOf(g *v1beta1.AutoScalingGroup) plan.Trials {
	var copied plan.Record
	_ = json.Unmarshal([]byte(plan.OrZero(g.Status.AtProvider.Rollout).Record), &copied) // A group without one has tried nothing.
	return copied.Refresh.Trials
}

// lagging returns the groups of the lower waves that are not rolled out.
func lagging(g *v1beta1.AutoScalingGroup, others []*v1beta1.AutoScalingGroup, templates Templates) (behind []laggard) {
	own := Followed(g)
	for _, other := range others {
		if !Precedes(other, g) {
			continue
		}
		if r := waveReason(other, own, templates); r != v1beta1.ReasonUpToDate || meta.WasDeleted(other) {
			behind = append(behind, newLaggard(other, r))
		}
	}
	return behind
}

// blocker words the group to wait for, if there is one.
func blocker(behind []laggard) string {
	if len(behind) == 0 {
		return ""
	}
	first := slices.MinFunc(behind, func(a, b laggard) int {
		if x, y := Sequence(a.AutoScalingGroup).Wave, Sequence(b.AutoScalingGroup).Wave; x != y {
			return int(x - y)
		}
		return gravestFirst(a, b)
	})
	place := Sequence(first.AutoScalingGroup)
	if meta.WasDeleted(first) {
		first.reason = "being deleted"
	}
	return fmt.Sprintf("group %s (%s) in wave %d of sequence %s", first.Name, first.reason, place.Wave, place.Name)
}

// waveReason says where a lower group stands. Its condition counts only if it is about the
// newest version of each template that it follows, and about the versions in own.
func waveReason(lower *v1beta1.AutoScalingGroup, own []v1beta1.ResolvedReference, templates Templates) xpv2.ConditionReason {
	var wanted []string
	for _, ref := range Followed(lower) {
		for _, shared := range own {
			if shared.APIGroup == ref.APIGroup && keyOf(shared) == keyOf(ref) && shared.Version != "" {
				wanted = append(wanted, v1beta1.TemplateVersion(shared.Value, shared.Version))
			}
		}
		if t := templates[keyOf(ref)]; t != nil && ref.APIGroup == v1beta1.Group {
			if !Versioned(t) {
				return v1beta1.ReasonWaitingForVersion
			}
			wanted = append(wanted, latest(t.Status.AtProvider))
		}
	}
	return reason(lower, wanted...)
}

// Versioned says whether a template's last edit has become the version that its status shows.
func Versioned(t *v1beta1.LaunchTemplate) bool {
	c := t.GetCondition(v1beta1.TypeRolledOut)
	return c.ObservedGeneration == t.Generation && c.Reason != v1beta1.ReasonWaitingForVersion
}

// Reason says where a group's rollout stands, as a later wave would judge it: its
// condition counts only once it is about the spec and the templates' newest versions.
func Reason(g *v1beta1.AutoScalingGroup, templates Templates) xpv2.ConditionReason {
	return waveReason(g, nil, templates)
}
