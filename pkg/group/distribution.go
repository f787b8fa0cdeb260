package group

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	distributionField = "mixedInstancesPolicy.instancesDistribution."

	baseMember       = "onDemandBaseCapacity"
	percentageMember = "onDemandPercentageAboveBaseCapacity"
	segmentsMember   = "distributionSegments"

	lowestPrice = "lowest-price"
	prioritized = "prioritized"
)

func (p *planner) distribution(
	d *plan.Delta, main *types.LaunchTemplateSpecification, overrides, observedOverrides []override,
) *types.InstancesDistribution {
	w, i, h := p.declaredDistribution(), distributionOf(p.init.MixedInstancesPolicy), distributionOf(p.have.MixedInstancesPolicy)
	if samePrice(w.SpotMaxPrice, h.SpotMaxPrice) {
		h.SpotMaxPrice = w.SpotMaxPrice
	}
	out := &types.InstancesDistribution{
		OnDemandAllocationStrategy: member(p, d, "onDemandAllocationStrategy", w.OnDemandAllocationStrategy, i.OnDemandAllocationStrategy,
			h.OnDemandAllocationStrategy, onDemandDefault(overrides)),
		OnDemandBaseCapacity: member(p, d, baseMember, w.OnDemandBaseCapacity, i.OnDemandBaseCapacity, h.OnDemandBaseCapacity, 0),
		OnDemandPercentageAboveBaseCapacity: member(p, d, percentageMember,
			w.OnDemandPercentageAboveBaseCapacity, i.OnDemandPercentageAboveBaseCapacity, h.OnDemandPercentageAboveBaseCapacity, 100),
		SpotMaxPrice: member(p, d, "spotMaxPrice", w.SpotMaxPrice, i.SpotMaxPrice, h.SpotMaxPrice, ""),
		SpotAllocationStrategy: member(p, d, "spotAllocationStrategy", w.SpotAllocationStrategy, i.SpotAllocationStrategy,
			h.SpotAllocationStrategy, lowestPrice),
	}
	if w.OnDemandAllocationStrategy == nil && byRequirements(overrides) != byRequirements(observedOverrides) {
		out.OnDemandAllocationStrategy = new(onDemandDefault(overrides)) // The old default may not be allowed.
	}
	// AWS may echo a pool count under any strategy.
	if hasPools(out) || w.SpotInstancePools != nil {
		out.SpotInstancePools = member(p, d, "spotInstancePools", w.SpotInstancePools, i.SpotInstancePools, h.SpotInstancePools, 2)
	}
	segments := member(p, d, segmentsMember, plan.Ordered(w.DistributionSegments), plan.Ordered(i.DistributionSegments),
		plan.Ordered(h.DistributionSegments), []v1beta1.DistributionSegment{})
	out.DistributionSegments = sdk.To[[]types.DistributionSegment](segments)

	fitDistribution(out, w, byRequirements(overrides) || d.Changed() && p.templatesHaveRequirements(main, overrides))
	return out
}

// templatesHaveRequirements says whether a policy leaves the instance type to a template that selects it by attributes.
func (p *planner) templatesHaveRequirements(main *types.LaunchTemplateSpecification, overrides []override) bool {
	s := rollout.Source{MixedInstancesPolicy: &v1beta1.MixedInstancesPolicy{LaunchTemplate: &v1beta1.MixedLaunchTemplate{
		LaunchTemplateSpecification: sdk.To[*v1beta1.LaunchTemplateSpecification](main), Overrides: overrides,
	}}}
	return slices.ContainsFunc(s.Choices(), func(c override) bool {
		if c.InstanceType != nil {
			return false
		}
		data, _ := p.versionData(c.LaunchTemplateSpecification)
		return data.Requirements != nil
	})
}

// fitDistribution takes out of a request the undeclared members that AWS would refuse
// beside the declared ones. AWS may keep a strategy that is left out, so that is replaced.
func fitDistribution(d *types.InstancesDistribution, declared v1beta1.InstancesDistribution, byAttributes bool) {
	noPriority := byAttributes || plan.OrZero(declared.OnDemandAllocationStrategy) == lowestPrice
	if len(declared.DistributionSegments) == 0 && len(d.DistributionSegments) > 0 && (splits(declared) || noPriority) {
		d.DistributionSegments = []types.DistributionSegment{}
	}
	segmented := len(d.DistributionSegments) > 0
	if segmented {
		d.OnDemandBaseCapacity, d.OnDemandPercentageAboveBaseCapacity = nil, nil // Sending either would remove the segments.
	}

	switch inherited := plan.OrZero(d.OnDemandAllocationStrategy); {
	case declared.OnDemandAllocationStrategy != nil:
	case inherited == lowestPrice && segmented:
		d.OnDemandAllocationStrategy = new(prioritized)
	case inherited == prioritized && byAttributes:
		d.OnDemandAllocationStrategy = new(lowestPrice)
	}
	switch {
	case declared.SpotAllocationStrategy != nil:
	case declared.SpotInstancePools != nil && !hasPools(d):
		d.SpotAllocationStrategy = new(lowestPrice)
	case plan.OrZero(d.SpotAllocationStrategy) == "capacity-optimized-prioritized" && byAttributes:
		d.SpotAllocationStrategy = new("capacity-optimized")
	}
	if !hasPools(d) {
		d.SpotInstancePools = nil
	}
}

// declaredDistribution keeps only one of the segments and the split between On-Demand
// and Spot, since each removes the other. As in AWS, a real split wins.
func (p *planner) declaredDistribution() v1beta1.InstancesDistribution {
	w := distributionOf(p.want.MixedInstancesPolicy)
	if splits(w) {
		w.DistributionSegments = nil
	} else if len(w.DistributionSegments) > 0 {
		w.OnDemandBaseCapacity, w.OnDemandPercentageAboveBaseCapacity = nil, nil
	}
	return w
}

// checkSegments reports declared segments that declaredDistribution had to leave out.
func (p *planner) checkSegments() {
	if w := distributionOf(p.want.MixedInstancesPolicy); splits(w) && len(w.DistributionSegments) > 0 {
		p.refuse("set distribution segments",
			"AWS takes them only in place of "+baseMember+" and "+percentageMember+": remove one or the other",
			plan.Change{
				Path: plan.Path(distributionField + segmentsMember), Desired: plan.Show(&w.DistributionSegments), Observed: plan.Unset,
			})
	}
}

// splits says whether the split between On-Demand and Spot differs from AWS's default.
func splits(d v1beta1.InstancesDistribution) bool {
	return plan.OrZero(d.OnDemandBaseCapacity) > 0 || buysSpot(d)
}

func buysSpot(d v1beta1.InstancesDistribution) bool {
	return ptr.Deref(d.OnDemandPercentageAboveBaseCapacity, 100) < 100
}

func hasPools(d *types.InstancesDistribution) bool {
	return cmp.Or(plan.OrZero(d.SpotAllocationStrategy), lowestPrice) == lowestPrice
}

// samePrice compares by value, in case AWS writes a price with other zeros.
func samePrice(a, b *string) bool {
	x, errX := strconv.ParseFloat(plan.OrZero(a), 64)
	y, errY := strconv.ParseFloat(plan.OrZero(b), 64)
	return errX == nil && errY == nil && x == y
}

func member[T any](p *planner, d *plan.Delta, name string, declared, initial, observed *T, reset T) *T {
	v, _ := plan.Field[T]{
		Name: distributionField + name, Declared: declared, Initial: initial, Observed: observed, Default: &reset,
	}.Plan(p.ledger, d)
	return v
}

func distributionOf(m *v1beta1.MixedInstancesPolicy) v1beta1.InstancesDistribution {
	return plan.OrZero(plan.OrZero(m).InstancesDistribution)
}

func onDemandDefault(overrides []override) string {
	if byRequirements(overrides) {
		return lowestPrice
	}
	return prioritized
}
