package group

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	overridesField    = "mixedInstancesPolicy.launchTemplate.overrides"
	distributionField = "mixedInstancesPolicy.instancesDistribution."
	lowestPrice       = "lowest-price"
)

type override = v1beta1.LaunchTemplateOverride

// mixedPolicy plans the policy member by member, but sends it whole: AWS does
// not promise to keep members that are left out.
func (p *planner) mixedPolicy() launch {
	var l launch
	want, init, have := mixedTemplate(p.want.MixedInstancesPolicy), mixedTemplate(p.init.MixedInstancesPolicy), mixedTemplate(p.have.MixedInstancesPolicy)
	template := p.template(&l.Delta, "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", want.LaunchTemplateSpecification, init.LaunchTemplateSpecification)
	overrides := p.overrides(&l.Delta, want.Overrides, init.Overrides, have.Overrides)
	distribution := p.distribution(&l.Delta, overrides, have.Overrides)
	if p.have.MixedInstancesPolicy == nil && !l.Changed() {
		l.Note("mixedInstancesPolicy", plan.Show(p.want.MixedInstancesPolicy), plan.Unset)
	}

	l.direct = byRequirements(overrides) || byRequirements(have.Overrides)
	l.changesUnits = reweighted(overrides, have.Overrides)
	l.harm = p.sourceHarm(l, *distribution)
	l.apply = func(in *updateInput) {
		sent := convert.To[[]types.LaunchTemplateOverrides](overrides)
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

// overrides plans the list as a whole, since its order is its priority.
func (p *planner) overrides(d *plan.Delta, want, init, have []override) []override {
	if len(want) == 0 {
		v, _ := plan.Field[[]override]{Name: overridesField, Initial: plan.Ordered(init), Observed: plan.Ordered(have), Default: &[]override{}}.Plan(p.ledger, d)
		return plan.OrZero(v)
	}
	p.ledger.Next.Add(plan.Key{Name: overridesField})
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

func (p *planner) distribution(d *plan.Delta, overrides, observedOverrides []override) *types.InstancesDistribution {
	of := func(m *v1beta1.MixedInstancesPolicy) v1beta1.InstancesDistribution {
		return plan.OrZero(plan.OrZero(m).InstancesDistribution)
	}
	w, i, h := of(p.want.MixedInstancesPolicy), of(p.init.MixedInstancesPolicy), of(p.have.MixedInstancesPolicy)
	out := &types.InstancesDistribution{
		OnDemandAllocationStrategy:          member(p, d, "onDemandAllocationStrategy", w.OnDemandAllocationStrategy, i.OnDemandAllocationStrategy, h.OnDemandAllocationStrategy, onDemandDefault(overrides)),
		OnDemandBaseCapacity:                member(p, d, "onDemandBaseCapacity", w.OnDemandBaseCapacity, i.OnDemandBaseCapacity, h.OnDemandBaseCapacity, 0),
		OnDemandPercentageAboveBaseCapacity: member(p, d, "onDemandPercentageAboveBaseCapacity", w.OnDemandPercentageAboveBaseCapacity, i.OnDemandPercentageAboveBaseCapacity, h.OnDemandPercentageAboveBaseCapacity, 100),
		SpotMaxPrice:                        member(p, d, "spotMaxPrice", w.SpotMaxPrice, i.SpotMaxPrice, h.SpotMaxPrice, ""),
	}
	if w.OnDemandAllocationStrategy == nil && byRequirements(overrides) != byRequirements(observedOverrides) {
		out.OnDemandAllocationStrategy = new(onDemandDefault(overrides)) // The old default may not be allowed.
	}

	// AWS echoes a pool count under any strategy, but takes it only with this one.
	out.SpotAllocationStrategy = member(p, d, "spotAllocationStrategy", w.SpotAllocationStrategy, i.SpotAllocationStrategy, h.SpotAllocationStrategy, lowestPrice)
	if cmp.Or(plan.OrZero(out.SpotAllocationStrategy), lowestPrice) == lowestPrice || w.SpotInstancePools != nil {
		out.SpotInstancePools = member(p, d, "spotInstancePools", w.SpotInstancePools, i.SpotInstancePools, h.SpotInstancePools, 2)
	}

	segments := member(p, d, "distributionSegments", plan.Ordered(w.DistributionSegments), plan.Ordered(i.DistributionSegments), plan.Ordered(h.DistributionSegments), []v1beta1.DistributionSegment{})
	out.DistributionSegments = convert.To[[]types.DistributionSegment](segments)
	return out
}

func member[T any](p *planner, d *plan.Delta, name string, declared, initial, observed *T, reset T) *T {
	v, _ := plan.Field[T]{Name: distributionField + name, Declared: declared, Initial: initial, Observed: observed, Default: &reset}.Plan(p.ledger, d)
	return v
}

func mixedTemplate(m *v1beta1.MixedInstancesPolicy) v1beta1.MixedLaunchTemplate {
	return plan.OrZero(plan.OrZero(m).LaunchTemplate)
}

func byRequirements(overrides []override) bool {
	return slices.ContainsFunc(overrides, func(o override) bool { return o.InstanceRequirements != nil })
}

func onDemandDefault(overrides []override) string {
	if byRequirements(overrides) {
		return lowestPrice
	}
	return "prioritized"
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
