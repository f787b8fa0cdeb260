package awssim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// The rules here judge a launch source by the template versions that it stands
// for now, and beside the rest of its group.

// anyTemplate reports whether one of the source's versions has a property.
func (r *Region) anyTemplate(s launchSource, has func(*ec2types.ResponseLaunchTemplateData) bool) bool {
	return slices.ContainsFunc(s.choices(), func(choice types.LaunchTemplateOverrides) bool {
		v, err := r.resolve(choice.LaunchTemplateSpecification)
		return err == nil && has(v.LaunchTemplateData)
	})
}

func hasParameterImage(data *ec2types.ResponseLaunchTemplateData) bool {
	return strings.HasPrefix(aws.ToString(data.ImageId), "resolve:ssm:")
}

func requestsSpot(data *ec2types.ResponseLaunchTemplateData) bool {
	return data.InstanceMarketOptions != nil && data.InstanceMarketOptions.MarketType == ec2types.MarketTypeSpot
}

// requirements is nil unless the source selects instance types by attributes.
func (r *Region) requirements(s launchSource) *types.InstanceRequirements {
	for _, choice := range s.choices() {
		if choice.InstanceRequirements != nil {
			return choice.InstanceRequirements
		}
		v, err := r.resolve(choice.LaunchTemplateSpecification)
		if err == nil && choice.InstanceType == nil && v.LaunchTemplateData.InstanceRequirements != nil {
			return convert[*types.InstanceRequirements](v.LaunchTemplateData.InstanceRequirements)
		}
	}
	return nil
}

// checkSourceSuits checks a source that the group is about to take.
func (r *Region) checkSourceSuits(g *group, s launchSource) *apiError {
	if s.mixed != nil && r.anyTemplate(s, requestsSpot) {
		return refuse("InvalidQueryParameter",
			"Incompatible launch template: one that requests Spot Instances (InstanceMarketOptions) cannot be part of a mixed "+
				"instances policy.")
	}
	return cmp.Or(
		invalidIf(r.requirements(s) != nil && r.anyTemplate(s, hasParameterImage),
			"A launch template with a Systems Manager parameter cannot be used with attribute-based instance type selection."),
		g.checkReservationPreference(s),
		r.checkWarmPoolSource(g.warmPool.config, s),
	)
}

func (g *group) checkReservationPreference(s launchSource) *apiError {
	preference := g.settings.CapacityReservationSpecification.CapacityReservationPreference
	return invalidIf(s.distribution().DistributionSegments != nil && preference != types.CapacityReservationPreferenceDefault,
		"DistributionSegments can be used only with the CapacityReservationPreference default.")
}

// checkWarmPoolSource holds for a pool that is being deleted too.
func (r *Region) checkWarmPoolSource(pool *types.WarmPoolConfiguration, s launchSource) *apiError {
	if pool == nil {
		return nil
	}
	d := s.distribution()
	return cmp.Or(
		invalidIf(s.mixed != nil && s.choices()[0].WeightedCapacity != nil, "A warm pool cannot be used with instance weights."),
		invalidIf(valueOr(d.OnDemandPercentageAboveBaseCapacity, 100) < 100 ||
			r.anyTemplate(s, requestsSpot), "A warm pool cannot be used with Spot Instances."),
		invalidIf(d.DistributionSegments != nil, "A warm pool cannot be used with DistributionSegments."),
		invalidIf(r.anyTemplate(s, hasParameterImage),
			"A warm pool cannot be used with a launch template that has a Systems Manager parameter."),
		invalidIf(pool.PoolState == types.WarmPoolStateHibernated && r.anyTemplate(s, lacksEncryptedRoot),
			"For hibernation, the root device volume must be encrypted."),
	)
}
