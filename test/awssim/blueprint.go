package awssim

import (
	"cmp"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// A blueprint is what an instance was launched from, with aliases resolved.
// Instances share one, so it is never changed.
type blueprint struct {
	configuration string
	templateID    string
	versionRef
	instanceType string
	// overrideImage is the image of a mixed policy's override. AWS does not
	// show an image that comes from the template.
	overrideImage string
	weight        int32 // Zero if the group has no weights.
	spot          bool
}

func (b *blueprint) units() int32 { return max(b.weight, 1) }

// launchable makes the checks that EC2 leaves out when a template is created.
func (r *Region) launchable(choice types.LaunchTemplateOverrides) (ec2types.LaunchTemplateVersion, *apiError) {
	v, err := r.resolve(choice.LaunchTemplateSpecification)
	if err != nil {
		return v, invalid("%s%s", badTemplateMessage, err.message)
	}
	profile := valueOr(v.LaunchTemplateData.IamInstanceProfile, ec2types.LaunchTemplateIamInstanceProfileSpecification{})
	return v, cmp.Or(
		invalidIf(cmp.Or(choice.ImageId, v.LaunchTemplateData.ImageId) == nil, "%sThe request must contain the parameter ImageId",
			badTemplateMessage),
		r.checkProfile(aws.ToString(cmp.Or(profile.Name, profile.Arn))),
		checkVolumes(v.LaunchTemplateData),
	)
}

func (r *Region) checkProfile(profile string) *apiError {
	return invalidIf(r.refusedProfiles[lastSegment(profile)].After(r.now) || r.inOtherPartition(profile),
		"Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", profile)
}

// blueprint is what the group would launch now. That is the choice with the
// given instance type if there is one, and otherwise the first, as capacity
// never runs out unless a test says so.
func (r *Region) blueprint(g *group, instanceType string) (*blueprint, *apiError) {
	s := g.launchesFrom()
	if s.configuration != nil {
		config := valueOr(r.launchConfigs[*s.configuration], autoscaling.CreateLaunchConfigurationInput{})
		return &blueprint{configuration: *s.configuration, instanceType: aws.ToString(config.InstanceType)}, nil
	}
	choice, _ := s.choiceFor(instanceType)
	v, err := r.launchable(choice)
	if err != nil {
		return nil, err
	}
	b := &blueprint{
		templateID:    *v.LaunchTemplateId,
		versionRef:    refOf(v),
		instanceType:  cmp.Or(aws.ToString(choice.InstanceType), string(v.LaunchTemplateData.InstanceType), "m5.large"),
		overrideImage: aws.ToString(choice.ImageId),
		weight:        parseWeight(choice.WeightedCapacity),
	}
	// Any share of Spot makes every instance a Spot one.
	split := valueOr(valueOr(s.mixed, types.MixedInstancesPolicy{}).InstancesDistribution, types.InstancesDistribution{})
	b.spot = valueOr(split.OnDemandPercentageAboveBaseCapacity, 100) < 100 ||
		valueOr(v.LaunchTemplateData.InstanceMarketOptions,
			ec2types.LaunchTemplateInstanceMarketOptions{}).MarketType == ec2types.MarketTypeSpot
		// No instance is smaller than an m5.large, or than was asked for.
	wanted := valueOr(r.requirements(s), types.InstanceRequirements{})
	switch aws.ToString(g.settings.DesiredCapacityType) {
	case "vcpu":
		b.weight = max(2, aws.ToInt32(valueOr(wanted.VCpuCount, types.VCpuCountRequest{}).Min))
	case "memory-mib":
		b.weight = max(8192, aws.ToInt32(valueOr(wanted.MemoryMiB, types.MemoryMiBRequest{}).Min))
	}
	return b, nil
}

// nextLaunch is the group's blueprint, or why a launch from it would fail.
func (r *Region) nextLaunch(g *group, instanceType string) (b *blueprint, failure string) {
	b, err := r.blueprint(g, instanceType)
	if err != nil {
		return nil, err.message
	}
	return b, cmp.Or(r.groupFailures[g.name], r.versionFailures[b.versionRef])
}

// parseWeight is zero for a weight that is absent or no number.
func parseWeight(s *string) int32 {
	weight, err := strconv.ParseInt(aws.ToString(s), 10, 32)
	if err != nil {
		return 0
	}
	return int32(weight)
}
