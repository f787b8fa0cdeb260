package awssim

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	lowestPrice            = "lowest-price"
	prioritized            = "prioritized"
	capacityAndPrioritized = "capacity-optimized-prioritized"
)

func (r *Region) acceptMixedPolicy(in, previous *types.MixedInstancesPolicy) (*types.MixedInstancesPolicy, *apiError) {
	old := valueOr(previous, types.MixedInstancesPolicy{})
	launch := valueOr(old.LaunchTemplate, types.LaunchTemplate{})
	patch := valueOr(in.LaunchTemplate, types.LaunchTemplate{})

	var err *apiError
	if patch.LaunchTemplateSpecification != nil || previous == nil {
		if launch.LaunchTemplateSpecification, err = r.acceptTemplate(patch.LaunchTemplateSpecification); err != nil {
			return nil, err
		}
	}
	for i := range patch.Overrides {
		if spec := &patch.Overrides[i].LaunchTemplateSpecification; *spec != nil {
			if *spec, err = r.acceptTemplate(*spec); err != nil {
				return nil, err
			}
		}
	}
	if patch.Overrides != nil {
		launch.Overrides = patch.Overrides
	}

	out := &types.MixedInstancesPolicy{LaunchTemplate: &launch}
	out.InstancesDistribution, err = acceptDistribution(
		valueOr(in.InstancesDistribution, types.InstancesDistribution{}),
		valueOr(old.InstancesDistribution, types.InstancesDistribution{}),
		r.requirements(launchSource{mixed: out}) != nil,
	)
	return out, cmp.Or(checkOverrides(launch), err)
}

func checkOverrides(launch types.LaunchTemplate) *apiError {
	weighted, byAttributes := 0, 0
	templates := map[string]bool{*launch.LaunchTemplateSpecification.LaunchTemplateId: true}
	for _, o := range launch.Overrides {
		if o.WeightedCapacity != nil {
			weighted++
			if err := checkRange("weightedCapacity", new(parseWeight(o.WeightedCapacity)), 1, 999); err != nil {
				return err
			}
		}
		if wanted := o.InstanceRequirements; wanted != nil {
			byAttributes++
			if err := cmp.Or(
				invalidIf(o.InstanceType != nil, "You cannot specify both InstanceType and InstanceRequirements in an override."),
				checkRequirements(wanted),
			); err != nil {
				return err
			}
		}
		if spec := o.LaunchTemplateSpecification; spec != nil {
			templates[*spec.LaunchTemplateId] = true
		}
	}
	return cmp.Or(
		checkCount("overrides", len(launch.Overrides), 40),
		invalidIf(weighted > 0 && weighted < len(launch.Overrides), "WeightedCapacity must be specified for all overrides or for none."),
		invalidIf(byAttributes > 4, "You can specify at most 4 sets of instance requirements."),
		invalidIf(len(templates) > 20, "You can specify at most 20 launch templates."),
	)
}

func checkRequirements(in *types.InstanceRequirements) *apiError {
	return cmp.Or(
		checkRequired("instanceRequirements.vCpuCount", in.VCpuCount != nil),
		checkRequired("instanceRequirements.memoryMiB", in.MemoryMiB != nil),
		invalidIf(len(in.AllowedInstanceTypes) > 0 && len(in.ExcludedInstanceTypes) > 0,
			"You cannot specify both AllowedInstanceTypes and ExcludedInstanceTypes."),
		invalidIf(in.SpotMaxPricePercentageOverLowestPrice != nil && in.MaxSpotPriceAsPercentageOfOptimalOnDemandPrice != nil,
			"You cannot specify both SpotMaxPricePercentageOverLowestPrice and MaxSpotPriceAsPercentageOfOptimalOnDemandPrice."),
	)
}

func acceptDistribution(in, previous types.InstancesDistribution, byAttributes bool) (*types.InstancesDistribution, *apiError) {
	d := &types.InstancesDistribution{
		OnDemandAllocationStrategy:          new(prioritized),
		OnDemandBaseCapacity:                aws.Int32(0),
		OnDemandPercentageAboveBaseCapacity: aws.Int32(100),
		SpotAllocationStrategy:              new(lowestPrice),
		SpotInstancePools:                   aws.Int32(2),
	}
	overlay(d, previous)
	if byAttributes {
		d.OnDemandAllocationStrategy = new(lowestPrice)
	}
	overlay(d, in)

	spot := *d.SpotAllocationStrategy
	if spot != lowestPrice {
		d.SpotInstancePools = nil
	}
	// Segments and the split between On-Demand and Spot each remove the other.
	// If a request has both, the split wins.
	if len(d.DistributionSegments) == 0 || in.OnDemandBaseCapacity != nil || in.OnDemandPercentageAboveBaseCapacity != nil {
		d.DistributionSegments = nil
	} else {
		d.OnDemandBaseCapacity, d.OnDemandPercentageAboveBaseCapacity = nil, nil
	}
	d.SpotMaxPrice = unless(d.SpotMaxPrice, "")
	price, malformed := strconv.ParseFloat(valueOr(d.SpotMaxPrice, "1"), 64)

	return d, cmp.Or(
		checkOneOf("OnDemandAllocationStrategy", d.OnDemandAllocationStrategy, prioritized, lowestPrice),
		checkOneOf("SpotAllocationStrategy", &spot, lowestPrice, "capacity-optimized", capacityAndPrioritized, "price-capacity-optimized"),
		checkAtLeast("onDemandBaseCapacity", d.OnDemandBaseCapacity, 0),
		checkRange("onDemandPercentageAboveBaseCapacity", d.OnDemandPercentageAboveBaseCapacity, 0, 100),
		checkRange("spotInstancePools", d.SpotInstancePools, 1, 20),
		invalidIf(in.SpotInstancePools != nil && spot != lowestPrice,
			"SpotInstancePools option is only available with the lowest-price allocation strategy."),
		invalidIf(malformed != nil || price < 0.001, "SpotMaxPrice must be a number of at least 0.001."),
		invalidIf(byAttributes && (*d.OnDemandAllocationStrategy == prioritized || spot == capacityAndPrioritized),
			"A prioritized allocation strategy cannot be used with InstanceRequirements."),
		checkSegments(in.DistributionSegments),
		invalidIf(d.DistributionSegments != nil && *d.OnDemandAllocationStrategy != prioritized,
			"DistributionSegments can be used only with the prioritized OnDemandAllocationStrategy."),
	)
}

func checkSegments(segments []types.DistributionSegment) *apiError {
	if len(segments) == 0 {
		return nil
	}
	order := segments[0].TargetCapacityTypes
	onDemand := slices.Index(order, types.TargetCapacityTypeOnDemand)
	return cmp.Or(
		checkCount("distributionSegments", len(segments), 1),
		checkRequired("targetCapacityTypes", len(order) > 0),
		invalidIf(onDemand >= 0 && onDemand < len(order)-1,
			"If 'on-demand' is specified in TargetCapacityTypes, it must be the last element."),
	)
}
