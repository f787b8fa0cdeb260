package preview

import (
	"cmp"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// noteStuckWaves tells a rollout that a lower wave will keep it waiting until a person acts.
func (p *preview) noteStuckWaves() {
	stuck := slices.DeleteFunc(expectedOf[*v1beta1.AutoScalingGroup](p), func(g *v1beta1.AutoScalingGroup) bool {
		reason, it := g.GetCondition(v1beta1.TypeRolledOut).Reason, p.items[keyOf(g)]
		if reason == v1beta1.ReasonOutdatedInstances {
			// The forecast ends a refresh without replacing its instances.
			return it != nil && (it.rolls || it.underWay)
		}
		return !slices.Contains([]xpv2.ConditionReason{
			v1beta1.ReasonPaused, v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable, v1beta1.ReasonInvalidWindow,
		}, reason)
	})
	slices.SortFunc(stuck, func(a, b *v1beta1.AutoScalingGroup) int { return cmp.Compare(a.Name, b.Name) })
	for k, it := range p.items {
		g, ok := it.resource.(*v1beta1.AutoScalingGroup)
		if !ok || !it.rolls {
			continue
		}
		i := slices.IndexFunc(stuck, func(lower *v1beta1.AutoScalingGroup) bool { return rollout.Precedes(lower, g) })
		if i < 0 {
			continue
		}
		it.warn("its rollout starts only once group %s in wave %d is rolled out, and that one is %s",
			stuck[i].Name, rollout.Sequence(stuck[i]).Wave, stuck[i].GetCondition(v1beta1.TypeRolledOut).Reason)

		// A rollout that was waiting already, and that goes on waiting, is not this input's doing.
		if it.touched || it.replacesAtOnce || p.stored[k].GetCondition(v1beta1.TypeRolledOut).Reason != v1beta1.ReasonWaitingForWave {
			continue
		}
		it.disruptions = slices.DeleteFunc(it.disruptions, func(d report.Disruption) bool { return d.Effect == report.Replace })
		if it.Action = report.Wait; !it.InInput {
			delete(p.items, k)
		}
	}
}

// delayLaterWaves has a rollout wait for the windows of the lower waves, and then for its own.
func (p *preview) delayLaterWaves() {
	var rolling []*v1beta1.AutoScalingGroup
	for _, it := range p.items {
		if g, ok := it.resource.(*v1beta1.AutoScalingGroup); ok && len(it.disruptions) > 0 && rollout.Sequence(g).Name != "" {
			rolling = append(rolling, g)
		}
	}
	slices.SortFunc(rolling, func(a, b *v1beta1.AutoScalingGroup) int {
		return cmp.Compare(rollout.Sequence(a).Wave, rollout.Sequence(b).Wave)
	})
	for _, g := range rolling {
		it := p.items[keyOf(g)]
		for _, lower := range rolling {
			if opening := p.items[keyOf(lower)].notBefore; it.rolls && rollout.Precedes(lower, g) && opening.After(it.notBefore) {
				it.notBefore = it.calendar.Opening(opening)
			}
		}
	}
}
