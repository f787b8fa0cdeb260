package awssim

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	oneSourceMessage = "Valid requests must contain either LaunchTemplate, LaunchConfigurationName, " +
		"InstanceId or MixedInstancesPolicy parameter."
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

// choiceFor finds the choice with an instance type, and falls back on the first.
func (s launchSource) choiceFor(instanceType string) (choice types.LaunchTemplateOverrides, found bool) {
	choices := s.choices()
	n := slices.IndexFunc(choices, func(o types.LaunchTemplateOverrides) bool {
		return o.InstanceType != nil && *o.InstanceType == instanceType
	})
	return choices[max(n, 0)], n >= 0
}

func (s launchSource) distribution() types.InstancesDistribution {
	if s.mixed == nil {
		return types.InstancesDistribution{}
	}
	return *s.mixed.InstancesDistribution
}

func (s launchSource) usesAlias() bool {
	return slices.ContainsFunc(s.choices(), func(o types.LaunchTemplateOverrides) bool {
		return isAlias(valueOr(o.LaunchTemplateSpecification.Version, versionDefault))
	})
}

// changeSource checks nothing if no source is sent, so a group whose template
// has gone bad can still be resized.
func (q *request) changeSource(g *group, requested launchSource) *apiError {
	if requested == (launchSource{}) {
		return nil
	}
	source, err := q.acceptSource(requested, g.source.mixed)
	if err != nil {
		return err
	}
	if f := g.activeRefresh(); f != nil && f.DesiredConfiguration != nil && !reflect.DeepEqual(source, g.source) {
		return invalid("An active instance refresh with a desired configuration exists, so the launch source cannot be changed.")
	}
	g.source = source
	return q.checkSourceSuits(g, source)
}

// acceptSource validates a requested source and fills in what AWS echoes. A
// mixed policy inherits what it omits from the previous one.
func (q *request) acceptSource(s launchSource, previous *types.MixedInstancesPolicy) (launchSource, *apiError) {
	var err *apiError
	switch s {
	case launchSource{configuration: s.configuration}:
		config := q.launchConfigs[aws.ToString(s.configuration)]
		if config == nil {
			return s, launchConfigurationNotFound(s.configuration)
		}
		return s, q.checkProfile(aws.ToString(config.IamInstanceProfile))
	case launchSource{template: s.template}:
		s.template, err = q.acceptTemplate(s.template)
	case launchSource{mixed: s.mixed}:
		s.mixed, err = q.acceptMixedPolicy(s.mixed, previous)
	default:
		err = invalid(oneSourceMessage)
	}
	if err != nil {
		return s, err
	}
	for _, choice := range s.choices() {
		if err := q.acceptChoice(choice); err != nil {
			return s, err
		}
	}
	return s, nil
}

// acceptChoice is the dry run of a launch that AWS makes as the caller.
func (q *request) acceptChoice(choice types.LaunchTemplateOverrides) *apiError {
	v, err := q.launchable(choice)
	if err != nil {
		return err
	}
	if cmp.Or(
		q.authorizeIf(true, actionRunInstances),
		q.authorizeIf(v.LaunchTemplateData.IamInstanceProfile != nil, actionPassRole),
	) != nil {
		return templateRefused(refOf(v), TemplateAccessDenied)
	}
	if code := q.refusedVersions[refOf(v)]; code != "" {
		return templateRefused(refOf(v), code)
	}
	return q.authorizeIf(hasParameterImage(v.LaunchTemplateData), actionGetParameters)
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
