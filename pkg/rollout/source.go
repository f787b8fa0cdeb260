package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Source is a launch source: of the spec, the group or a refresh. One member is set.
type Source struct {
	LaunchTemplate          *v1beta1.LaunchTemplateSpecification `json:"launchTemplate,omitempty"`
	MixedInstancesPolicy    *v1beta1.MixedInstancesPolicy        `json:"mixedInstancesPolicy,omitempty"`
	LaunchConfigurationName *string                              `json:"launchConfigurationName,omitempty"`
}

// A slot is one place in a source that names a template.
type slot struct {
	path string
	spec *v1beta1.LaunchTemplateSpecification
}

// LiveSource returns the source that a group has.
func LiveSource(g *sdk.Group) Source {
	return Source{g.LaunchTemplate, g.MixedInstancesPolicy, g.LaunchConfigurationName}
}

// TemplatesIn returns each place where a launch source names a template.
func TemplatesIn(
	top *v1beta1.LaunchTemplateSpecification, policy *v1beta1.MixedInstancesPolicy,
) (all []*v1beta1.LaunchTemplateSpecification) {
	for _, t := range (Source{top, policy, nil}).templates() {
		all = append(all, t.spec)
	}
	return all
}

func sourceOf(c *types.DesiredConfiguration) Source { return sdk.To[Source](c) }

type override = v1beta1.LaunchTemplateOverride

func (s Source) mixed() v1beta1.MixedLaunchTemplate {
	return plan.OrZero(plan.OrZero(s.MixedInstancesPolicy).LaunchTemplate)
}

func (s Source) clone() Source {
	return Source{s.LaunchTemplate.DeepCopy(), s.MixedInstancesPolicy.DeepCopy(), s.LaunchConfigurationName}
}

// templates lists the main template, and then those of the overrides.
func (s Source) templates() []slot {
	mixed := s.mixed()
	all := []slot{{"launchTemplate", s.LaunchTemplate}, {
		"mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification,
	}}
	for i, o := range mixed.Overrides {
		if o.LaunchTemplateSpecification != nil {
			all = append(all, slot{fmt.Sprintf("mixedInstancesPolicy.launchTemplate.overrides[%d].launchTemplateSpecification", i),
				o.LaunchTemplateSpecification})
		}
	}
	return slices.DeleteFunc(all, func(t slot) bool { return t.spec == nil })
}

// at returns the template in the slot with the given path, or nil.
func (s Source) at(path string) *v1beta1.LaunchTemplateSpecification {
	for _, t := range s.templates() {
		if t.path == path {
			return t.spec
		}
	}
	return nil
}

// Choices lists what the source may launch, each with its template. A launch configuration has none.
func (s Source) Choices() []v1beta1.LaunchTemplateOverride {
	mixed := s.mixed()
	all := slices.Clone(mixed.Overrides)
	if len(all) == 0 {
		all = []override{{LaunchTemplateSpecification: s.LaunchTemplate}}
	}
	for i := range all {
		if all[i].LaunchTemplateSpecification == nil {
			all[i].LaunchTemplateSpecification = mixed.LaunchTemplateSpecification
		}
	}
	return slices.DeleteFunc(all, func(o override) bool { return o.LaunchTemplateSpecification == nil })
}

func (c Catalog) usesAlias() bool {
	return slices.ContainsFunc(c.Declared.templates(), func(t slot) bool { return IsAlias(c.version(t.spec).number) })
}

// differsFromSpec says whether a source differs from the declared one. Templates in
// the same slot count as equal if alike says so.
func (r *rollout) differsFromSpec(s Source, alike func(declared, other version) bool) bool {
	s = s.clone()
	for _, t := range s.templates() {
		if want := r.Declared.at(t.path); want != nil && alike(r.version(want), r.version(t.spec)) {
			*t.spec = *want
		}
	}
	return r.Launch.Differs(s)
}

// dataDigest fingerprints a source by the data of its versions. It is empty if one was not read.
func (c Catalog) dataDigest(s Source) string {
	s = s.clone()
	for _, t := range s.templates() {
		data := c.Versions[c.version(t.spec).ref()].Digest
		if data == "" {
			return ""
		}
		*t.spec = v1beta1.LaunchTemplateSpecification{Version: &data}
	}
	return digest.LaunchSource(sdk.To[autoscaling.UpdateAutoScalingGroupInput](s))
}

// refusesComparison says why AWS takes neither a desired configuration nor SkipMatching
// for a refresh from or to a source, if so.
func (c Catalog) refusesComparison(s Source) string {
	for _, o := range s.Choices() {
		switch v, _ := c.Data(o.LaunchTemplateSpecification); {
		case v.ParameterImage || IsParameter(o.ImageID):
			return "the image is a Systems Manager parameter"
		case o.InstanceRequirements != nil || o.InstanceType == nil && v.Requirements != nil:
			return "instance types are selected by instanceRequirements"
		}
	}
	return ""
}

// lastWithSource returns the newest refresh that has a desired configuration.
func lastWithSource(history []types.InstanceRefresh) *types.InstanceRefresh {
	if i := slices.IndexFunc(history, func(r types.InstanceRefresh) bool { return hasSource(&r) }); i >= 0 {
		return &history[i]
	}
	return nil
}

func hasSource(r *types.InstanceRefresh) bool {
	c := plan.OrZero(r.DesiredConfiguration)
	return c.LaunchTemplate != nil || c.MixedInstancesPolicy != nil
}

// ComparableOverride fills a copy of o with AWS's defaults, and names its
// template the way that like does.
func ComparableOverride(o, like v1beta1.LaunchTemplateOverride) v1beta1.LaunchTemplateOverride {
	o = *o.DeepCopy()
	if t := o.LaunchTemplateSpecification; t != nil {
		named := v1beta1.LaunchTemplateSpecification{LaunchTemplateID: t.LaunchTemplateID}
		if plan.OrZero(like.LaunchTemplateSpecification).LaunchTemplateName != nil {
			named = v1beta1.LaunchTemplateSpecification{LaunchTemplateName: t.LaunchTemplateName}
		}
		named.Version = cmp.Or(t.Version, new("$Default"))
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
		for _, span := range []**v1beta1.IntRange{
			&r.BaselineEBSBandwidthMbps, &r.NetworkInterfaceCount, &r.AcceleratorCount, &r.AcceleratorTotalMemoryMiB,
		} {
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
