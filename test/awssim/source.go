package awssim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	oneSourceMessage   = "Valid requests must contain either LaunchTemplate, LaunchConfigurationName, InstanceId or MixedInstancesPolicy parameter."
	badTemplateMessage = "You must use a valid fully-formed launch template. "
)

// A launchSource is what a group launches from. Exactly one member is set.
type launchSource struct {
	configuration *string
	template      *types.LaunchTemplateSpecification
	mixed         *types.MixedInstancesPolicy
}

// choices lists what the source may launch, by priority, each with its template.
func (s launchSource) choices() []types.LaunchTemplateOverrides {
	switch {
	case s.template != nil:
		return []types.LaunchTemplateOverrides{{LaunchTemplateSpecification: s.template}}
	case s.mixed == nil:
		return nil
	case len(s.mixed.LaunchTemplate.Overrides) == 0:
		return []types.LaunchTemplateOverrides{{LaunchTemplateSpecification: s.mixed.LaunchTemplate.LaunchTemplateSpecification}}
	}
	return mapped(s.mixed.LaunchTemplate.Overrides, func(o types.LaunchTemplateOverrides) types.LaunchTemplateOverrides {
		o.LaunchTemplateSpecification = cmp.Or(o.LaunchTemplateSpecification, s.mixed.LaunchTemplate.LaunchTemplateSpecification)
		return o
	})
}

func (r *Region) changeSource(g *group, requested launchSource) *apiError {
	if requested == (launchSource{}) {
		return nil
	}
	if f := g.activeRefresh(); f != nil && f.DesiredConfiguration != nil {
		return invalid("The launch source cannot be updated because there is an active instance refresh with a desired configuration.")
	}
	source, err := r.acceptSource(requested, g.source.mixed)
	if err != nil {
		return err
	}
	g.source = source
	if g.warmPool.config != nil {
		return checkWarmPoolSource(source)
	}
	return nil
}

// acceptSource validates a requested source and fills in what AWS echoes. A
// mixed policy inherits what it omits from the previous one.
func (r *Region) acceptSource(s launchSource, previous *types.MixedInstancesPolicy) (launchSource, *apiError) {
	var err *apiError
	switch s {
	case launchSource{configuration: s.configuration}:
		config := r.launchConfigs[aws.ToString(s.configuration)]
		if config == nil {
			return s, launchConfigurationNotFound(s.configuration)
		}
		return s, r.checkProfile(aws.ToString(config.IamInstanceProfile))
	case launchSource{template: s.template}:
		s.template, err = r.acceptTemplate(s.template)
	case launchSource{mixed: s.mixed}:
		s.mixed, err = r.acceptMixedPolicy(s.mixed, previous)
	default:
		err = invalid(oneSourceMessage)
	}
	if err != nil {
		return s, err
	}
	for _, choice := range s.choices() {
		if _, err := r.launchable(choice); err != nil {
			return s, err
		}
	}
	return s, nil
}

// acceptTemplate fills in both ID and name, and leaves the version as given.
func (r *Region) acceptTemplate(spec *types.LaunchTemplateSpecification) (*types.LaunchTemplateSpecification, *apiError) {
	if spec == nil || (spec.LaunchTemplateId == nil) == (spec.LaunchTemplateName == nil) {
		return nil, invalid("Valid requests must contain either launchTemplateId or LaunchTemplateName, but not both.")
	}
	if err := checkLength("launchTemplate.version", spec.Version, 1, 255); err != nil {
		return nil, err
	}
	t, err := r.findTemplate(spec.LaunchTemplateId, spec.LaunchTemplateName, view{})
	if err == nil {
		_, err = t.version(valueOr(spec.Version, versionDefault))
	}
	if err != nil {
		return nil, invalid("%s%s", badTemplateMessage, err.message)
	}
	return &types.LaunchTemplateSpecification{LaunchTemplateId: &t.id, LaunchTemplateName: &t.name, Version: spec.Version}, nil
}

// resolve finds the version that an accepted specification stands for now.
func (r *Region) resolve(spec *types.LaunchTemplateSpecification) (ec2types.LaunchTemplateVersion, *apiError) {
	t, err := r.findTemplate(spec.LaunchTemplateId, nil, view{})
	if err != nil {
		return ec2types.LaunchTemplateVersion{}, err
	}
	return t.version(valueOr(spec.Version, versionDefault))
}

// launchable makes the checks that EC2 leaves out when a template is created.
func (r *Region) launchable(choice types.LaunchTemplateOverrides) (ec2types.LaunchTemplateVersion, *apiError) {
	v, err := r.resolve(choice.LaunchTemplateSpecification)
	if err != nil {
		return v, invalid("%s%s", badTemplateMessage, err.message)
	}
	profile := valueOr(v.LaunchTemplateData.IamInstanceProfile, ec2types.LaunchTemplateIamInstanceProfileSpecification{})
	return v, cmp.Or(
		invalidIf(cmp.Or(choice.ImageId, v.LaunchTemplateData.ImageId) == nil, "%sThe request must contain the parameter ImageId", badTemplateMessage),
		r.checkProfile(aws.ToString(cmp.Or(profile.Name, profile.Arn))),
	)
}

func (r *Region) checkProfile(profile string) *apiError {
	return invalidIf(r.refusedProfiles[lastSegment(profile)].After(r.now),
		"Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", profile)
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

// A blueprint is what an instance was launched from, with aliases resolved.
type blueprint struct {
	configuration string
	templateID    string
	versionRef
	instanceType string
	image        string
	weight       int32 // Zero if the group has no weights.
}

// blueprint is what the group would launch from a source now: always its first
// choice, as capacity never runs out unless a test says so.
func (r *Region) blueprint(g *group, s launchSource) (blueprint, *apiError) {
	if s.configuration != nil {
		config := valueOr(r.launchConfigs[*s.configuration], autoscaling.CreateLaunchConfigurationInput{})
		return blueprint{configuration: *s.configuration, instanceType: aws.ToString(config.InstanceType), image: aws.ToString(config.ImageId)}, nil
	}
	choice := s.choices()[0]
	v, err := r.launchable(choice)
	if err != nil {
		return blueprint{}, err
	}
	b := blueprint{
		templateID:   *v.LaunchTemplateId,
		versionRef:   versionRef{*v.LaunchTemplateName, *v.VersionNumber},
		instanceType: cmp.Or(aws.ToString(choice.InstanceType), string(v.LaunchTemplateData.InstanceType), "m5.large"),
		image:        *cmp.Or(choice.ImageId, v.LaunchTemplateData.ImageId),
		weight:       parseWeight(choice.WeightedCapacity),
	}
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

// parseWeight is zero for a weight that is absent or no number.
func parseWeight(s *string) int32 {
	weight, err := strconv.ParseInt(aws.ToString(s), 10, 32)
	if err != nil {
		return 0
	}
	return int32(weight)
}

// irreversibility says why a refresh could not return to the source, if so.
func (r *Region) irreversibility(s launchSource) string {
	for _, choice := range s.choices() {
		spec := choice.LaunchTemplateSpecification
		if isAlias(valueOr(spec.Version, versionDefault)) {
			return "the group uses the $Latest or $Default version of a launch template"
		}
		if v, err := r.resolve(spec); err == nil && strings.HasPrefix(aws.ToString(v.LaunchTemplateData.ImageId), "resolve:ssm:") {
			return "the group's launch template uses a Systems Manager parameter instead of an AMI ID"
		}
	}
	return ""
}

func launchConfigurationNotFound(name *string) *apiError {
	return invalid("Launch configuration name not found - A launch configuration with the name: %s does not exist", aws.ToString(name))
}

func createLaunchConfiguration(q *request, in *autoscaling.CreateLaunchConfigurationInput) (*none, *apiError) {
	if err := cmp.Or(
		checkName("launchConfigurationName", in.LaunchConfigurationName),
		invalidIf(in.InstanceId == nil && (in.ImageId == nil || in.InstanceType == nil),
			"Valid requests must contain either the InstanceID parameter or both the ImageId and InstanceType parameters."),
		q.checkProfile(aws.ToString(in.IamInstanceProfile)),
	); err != nil {
		return nil, err
	}
	name := *in.LaunchConfigurationName
	if q.launchConfigs[name] != nil {
		return nil, refuse("AlreadyExists", "Launch Configuration by this name already exists - A launch configuration already exists with the name %s", name)
	}
	q.launchConfigs[name] = in
	return &none{}, nil
}

func deleteLaunchConfiguration(q *request, in *autoscaling.DeleteLaunchConfigurationInput) (*none, *apiError) {
	name := aws.ToString(in.LaunchConfigurationName)
	if q.launchConfigs[name] == nil {
		return nil, launchConfigurationNotFound(&name)
	}
	if slices.ContainsFunc(q.groups.list(nil, view{}), func(g *group) bool { return aws.ToString(g.source.configuration) == name }) {
		return nil, refuse("ResourceInUse", "Cannot delete launch configuration %s because it is attached to an AutoScalingGroup", name)
	}
	delete(q.launchConfigs, name)
	return &none{}, nil
}
