// Package versions reads what launch template versions hold, so that rollouts can
// compare them by their data. A version never changes, so each is read once.
package versions

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// A Ref names a version of a template. It has either the template's ID or its name.
type Ref struct {
	ID, Name, Version string
}

// A Version is what is kept of a template version. It holds no user data.
type Version struct {
	TemplateID, TemplateName string

	// Settings has a digest of each setting, and Digest is that of them all.
	Settings map[string]string
	Digest   string

	// Description is the version's own.
	Description string

	// ParameterImage is true if the image is a Systems Manager parameter.
	ParameterImage bool

	// Spot is true if the version requests Spot instances.
	Spot bool

	// Requirements is set if the version selects instance types by their attributes.
	Requirements *types.InstanceRequirements
}

// A Set holds the versions that AWS lists. A deleted one is absent.
type Set map[Ref]Version

// IsAlias says whether a version is $Latest or $Default.
func IsAlias(version string) bool { return strings.HasPrefix(version, "$") }

// IsParameter says whether an image is a Systems Manager parameter.
func IsParameter(image *string) bool { return strings.HasPrefix(plan.OrZero(image), "resolve:ssm:") }

// Of returns what is kept of a described version.
func Of(v types.LaunchTemplateVersion) Version {
	data, settings := plan.OrZero(v.LaunchTemplateData), template.Settings(v.LaunchTemplateData)
	return Version{
		TemplateID: plan.OrZero(v.LaunchTemplateId), TemplateName: plan.OrZero(v.LaunchTemplateName),
		Settings: settings, Digest: plan.Digest(settings), Description: plan.OrZero(v.VersionDescription),
		ParameterImage: IsParameter(data.ImageId), Requirements: data.InstanceRequirements,
		Spot: plan.OrZero(data.InstanceMarketOptions).MarketType == types.MarketTypeSpot,
	}
}

// Changes names the settings in which v differs from an earlier version, sorted.
func (v Version) Changes(earlier Version) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(v.Settings)), maps.Keys(earlier.Settings))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return v.Settings[name] == earlier.Settings[name] })
}

// MadeOutside says whether another party made v. Each of the provider's versions has a
// description of its own, so one that repeats an earlier version's is a copy.
func (v Version) MadeOutside(earlier Version) bool {
	return !template.DescribedAsOurs(v.Description) || v.Description == earlier.Description
}
