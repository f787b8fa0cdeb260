package rollout

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A VersionRef names a version of a template. It has either the template's ID or its name.
type VersionRef struct {
	ID, Name, Version string
}

// A Version is what is kept of a template version. It holds no user data.
type Version struct {
	TemplateID, TemplateName string

	// Settings has a digest of each setting, and Digest is that of them all.
	Settings map[string]string
	Digest   string

	// Description is the version's own, if it has the form that the provider gives its versions.
	Description string

	// ParameterImage is true if the image is a Systems Manager parameter.
	ParameterImage bool

	// Spot is true if the version requests Spot instances.
	Spot bool

	// Requirements is set if the version selects instance types by their attributes.
	Requirements *types.InstanceRequirements
}

// A Versions holds the versions that AWS lists. A deleted one is absent.
type Versions map[VersionRef]Version

// IsAlias says whether a version is $Latest or $Default.
func IsAlias(version string) bool { return strings.HasPrefix(version, "$") }

// IsParameter says whether an image is a Systems Manager parameter.
func IsParameter(image *string) bool { return strings.HasPrefix(plan.OrZero(image), "resolve:ssm:") }

// Changes names the settings in which v differs from an earlier version, sorted.
func (v Version) Changes(earlier Version) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(v.Settings)), maps.Keys(earlier.Settings))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return v.Settings[name] == earlier.Settings[name] })
}

// A VersionQuery asks for versions. Resources that ask the same share one read.
type VersionQuery struct {
	// Names are asked for by the template's name.
	Names []Lookup

	// Awaited are asked for again while AWS does not list them, because they may be new.
	Awaited []VersionRef

	// Others are taken to be deleted if AWS does not list them.
	Others []VersionRef
}

// A Lookup asks which template has a name. That changes when a template is deleted and
// made again, so an answer stands only for an equal Lookup.
type Lookup struct {
	VersionRef

	// Expected is the ID that the group has for the name, if it has one. Another answer is not kept.
	Expected string

	// Trigger is whatever gave cause to ask.
	Trigger string

	// Repeat has the name looked up in every sweep.
	Repeat bool
}
