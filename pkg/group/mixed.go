package group

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const overridesField = "mixedInstancesPolicy.launchTemplate.overrides"

type override = v1beta1.LaunchTemplateOverride

// mixedPolicy plans the policy member by member, but sends it whole: AWS does
// not promise to keep members that are left out.
func (p *planner) mixedPolicy() launch {
	var l launch
	want, init, have := mixedTemplate(p.want.MixedInstancesPolicy), mixedTemplate(p.init.MixedInstancesPolicy),
		mixedTemplate(p.have.MixedInstancesPolicy)
	template := p.template(&l.Delta, "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", want.LaunchTemplateSpecification,
		init.LaunchTemplateSpecification)
	overrides := p.overrides(&l.Delta, resolvedOverrides(want.Overrides, have.Overrides), init.Overrides, have.Overrides)
	distribution := p.distribution(&l.Delta, template, overrides, have.Overrides)
	if p.have.MixedInstancesPolicy == nil && !l.Changed() {
		l.Note("mixedInstancesPolicy", plan.Show(p.want.MixedInstancesPolicy), plan.Unset)
	}

	l.direct = byRequirements(overrides) || byRequirements(have.Overrides)
	l.changesUnits = reweighted(overrides, have.Overrides)
	l.harm = p.sourceHarm(l, *distribution)
	l.apply = func(in *updateInput) {
		sent := sdk.To[[]types.LaunchTemplateOverrides](overrides)
		for _, o := range sent {
			if t := o.LaunchTemplateSpecification; t != nil && t.LaunchTemplateId != nil {
				t.LaunchTemplateName = nil
			}
		}
		in.MixedInstancesPolicy = &types.MixedInstancesPolicy{
			LaunchTemplate:        &types.LaunchTemplate{LaunchTemplateSpecification: template, Overrides: sent},
			InstancesDistribution: distribution,
		}
	}
	return l
}

// resolvedOverrides deals with an override whose own template is an optional reference that
// did not resolve. It keeps the template that it has in AWS, or is left out: the group's
// main template may be for another architecture.
func resolvedOverrides(want, have []override) (resolved []override) {
	for _, o := range want {
		if t := o.LaunchTemplateSpecification; t != nil && t.LaunchTemplateID == nil && t.LaunchTemplateName == nil {
			i := slices.IndexFunc(have, func(h override) bool {
				return h.LaunchTemplateSpecification != nil && plan.OrZero(h.InstanceType) == plan.OrZero(o.InstanceType)
			})
			if i < 0 {
				continue
			}
			o.LaunchTemplateSpecification = have[i].LaunchTemplateSpecification
		}
		resolved = append(resolved, o)
	}
	return resolved
}

// overrides plans the list as a whole, since its order is its priority.
func (p *planner) overrides(d *plan.Delta, want, init, have []override) []override {
	if len(want) == 0 {
		v, _ := plan.Field[[]override]{
			Name: overridesField, Initial: plan.Ordered(init), Observed: plan.Ordered(have), Default: &[]override{},
		}.Plan(p.ledger, d)
		return plan.OrZero(v)
	}
	before := len(d.Changes)
	for i := range max(len(want), len(have)) {
		var w, h *override
		if i < len(want) {
			w = &want[i]
		}
		if i < len(have) {
			h = &have[i]
		}
		if w == nil || h == nil || !equality.Semantic.DeepEqual(rollout.ComparableOverride(*w, *w), rollout.ComparableOverride(*h, *w)) {
			d.Note(fmt.Sprintf("%s[%d]", overridesField, i), plan.Show(w), plan.Show(h))
		}
	}
	p.ledger.ClaimFor(plan.Key{Name: overridesField}, d.Changes[before:], plan.Digest(append([]override{}, have...)))
	return want
}

func mixedTemplate(m *v1beta1.MixedInstancesPolicy) v1beta1.MixedLaunchTemplate {
	return plan.OrZero(plan.OrZero(m).LaunchTemplate)
}

func byRequirements(overrides []override) bool {
	return slices.ContainsFunc(overrides, func(o override) bool { return o.InstanceRequirements != nil })
}

func weighted(overrides []override) bool {
	return slices.ContainsFunc(overrides, func(o override) bool { return o.WeightedCapacity != nil })
}

// reweighted says whether weights come, go, or change for a type that stays.
func reweighted(want, have []override) bool {
	return weighted(want) != weighted(have) || slices.ContainsFunc(want, func(w override) bool {
		return slices.ContainsFunc(have, func(h override) bool {
			return w.InstanceType != nil && *w.InstanceType == plan.OrZero(h.InstanceType) &&
				plan.OrZero(w.WeightedCapacity) != plan.OrZero(h.WeightedCapacity)
		})
	})
}
