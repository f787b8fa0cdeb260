package group

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const overridesField = "mixedInstancesPolicy.launchTemplate.overrides"

type override = v1beta1.LaunchTemplateOverride

// mixedPolicy plans the policy member by member, but sends it whole: AWS does
// not promise to keep members that are left out.
func (p *planner) mixedPolicy() launch {
	var l launch
	want, init, have := mixedTemplate(p.want.MixedInstancesPolicy), mixedTemplate(p.init.MixedInstancesPolicy), mixedTemplate(p.have.MixedInstancesPolicy)
	template := p.template(&l.Delta, "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", want.LaunchTemplateSpecification, init.LaunchTemplateSpecification)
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
		v, _ := plan.Field[[]override]{Name: overridesField, Initial: plan.Ordered(init), Observed: plan.Ordered(have), Default: &[]override{}}.Plan(p.ledger, d)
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
		if w == nil || h == nil || !equality.Semantic.DeepEqual(comparableOverride(*w, *w), comparableOverride(*h, *w)) {
			d.Note(fmt.Sprintf("%s[%d]", overridesField, i), plan.Show(w), plan.Show(h))
		}
	}
	p.ledger.ClaimFor(plan.Key{Name: overridesField}, d.Changes[before:], plan.Digest(append([]override{}, have...)))
	return want
}

// comparableOverride fills a copy of o with AWS's defaults, and names its
// template the way that like does.
func comparableOverride(o, like override) override {
	o = *o.DeepCopy()
	if t := o.LaunchTemplateSpecification; t != nil {
		named := v1beta1.LaunchTemplateSpecification{LaunchTemplateID: t.LaunchTemplateID}
		if plan.OrZero(like.LaunchTemplateSpecification).LaunchTemplateName != nil {
			named = v1beta1.LaunchTemplateSpecification{LaunchTemplateName: t.LaunchTemplateName}
		}
		named.Version = cmp.Or(t.Version, new(defaultVersion))
		o.LaunchTemplateSpecification = &named
	}
	if r := o.InstanceRequirements; r != nil {
		r.BareMetal = cmp.Or(r.BareMetal, "excluded")
		r.BurstablePerformance = cmp.Or(r.BurstablePerformance, "excluded")
		r.LocalStorage = cmp.Or(r.LocalStorage, "included")
		r.RequireHibernateSupport = cmp.Or(r.RequireHibernateSupport, new(false))
		r.OnDemandMaxPricePercentageOverLowestPrice = cmp.Or(r.OnDemandMaxPricePercentageOverLowestPrice, new(int32(20)))
		for _, set := range []*[]string{
			&r.CPUManufacturers, &r.InstanceGenerations, &r.AllowedInstanceTypes, &r.ExcludedInstanceTypes,
			&r.LocalStorageTypes, &r.AcceleratorManufacturers, &r.AcceleratorNames, &r.AcceleratorTypes,
		} {
			*set = plan.OrZero(plan.Set(*set))
		}
		// AWS does not echo an object that has no members.
		for _, span := range []**v1beta1.IntRange{&r.BaselineEBSBandwidthMbps, &r.NetworkInterfaceCount, &r.AcceleratorCount, &r.AcceleratorTotalMemoryMiB} {
			*span = plan.NonZero(plan.OrZero(*span))
		}
		for _, span := range []**v1beta1.FloatRange{&r.MemoryGiBPerVCPU, &r.TotalLocalStorageGB, &r.NetworkBandwidthGbps} {
			*span = plan.NonZero(plan.OrZero(*span))
		}
		if len(plan.OrZero(plan.OrZero(r.BaselinePerformanceFactors).CPU).References) == 0 {
			r.BaselinePerformanceFactors = nil
		}
	}
	return o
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
			return w.InstanceType != nil && *w.InstanceType == plan.OrZero(h.InstanceType) && plan.OrZero(w.WeightedCapacity) != plan.OrZero(h.WeightedCapacity)
		})
	})
}
