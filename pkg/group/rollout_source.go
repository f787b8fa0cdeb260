package group

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A source is a launch source: of the spec, the group or a refresh. One member is set.
type source struct {
	LaunchTemplate          *v1beta1.LaunchTemplateSpecification
	MixedInstancesPolicy    *v1beta1.MixedInstancesPolicy
	LaunchConfigurationName *string
}

// A slot is one place in a source that names a template.
type slot struct {
	path string
	spec *v1beta1.LaunchTemplateSpecification
}

func sourceOf(c *types.DesiredConfiguration) source { return sdk.To[source](c) }

func (p *planner) liveSource() source {
	return source{p.have.LaunchTemplate, p.have.MixedInstancesPolicy, p.have.LaunchConfigurationName}
}

// declaredSource is what the group would have once l is applied.
func (p *planner) declaredSource(l launch) source {
	if l.apply == nil {
		return p.liveSource()
	}
	var in updateInput
	l.apply(&in)
	return source{
		sdk.To[*v1beta1.LaunchTemplateSpecification](in.LaunchTemplate),
		sdk.To[*v1beta1.MixedInstancesPolicy](in.MixedInstancesPolicy),
		sdk.To[*string](in.LaunchConfigurationName),
	}
}

// launchDigest fingerprints the declared launch source, however it was referred to.
func (p *planner) launchDigest() string {
	return digest.LaunchSource(sdk.To[updateInput](v1beta1.GroupSettings{
		LaunchTemplate: p.want.LaunchTemplate, MixedInstancesPolicy: p.want.MixedInstancesPolicy, LaunchConfigurationName: p.want.LaunchConfigurationName,
	}))
}

func (s source) clone() source {
	return source{s.LaunchTemplate.DeepCopy(), s.MixedInstancesPolicy.DeepCopy(), s.LaunchConfigurationName}
}

// templates lists the main template, and then those of the overrides.
func (s source) templates() []slot {
	mixed := mixedTemplate(s.MixedInstancesPolicy)
	all := []slot{{"launchTemplate", s.LaunchTemplate}, {"mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification}}
	for i, o := range mixed.Overrides {
		if o.LaunchTemplateSpecification != nil {
			all = append(all, slot{fmt.Sprintf("%s[%d].launchTemplateSpecification", overridesField, i), o.LaunchTemplateSpecification})
		}
	}
	return slices.DeleteFunc(all, func(t slot) bool { return t.spec == nil })
}

// at returns the template in the slot with the given path, or nil.
func (s source) at(path string) *v1beta1.LaunchTemplateSpecification {
	for _, t := range s.templates() {
		if t.path == path {
			return t.spec
		}
	}
	return nil
}

// choices lists what the source may launch, each with its template. A launch configuration has none.
func (s source) choices() []override {
	mixed := mixedTemplate(s.MixedInstancesPolicy)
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

func (p *planner) usesAlias(s source) bool {
	return slices.ContainsFunc(s.templates(), func(t slot) bool { return versions.IsAlias(p.version(t.spec).number) })
}

// differsFromSpec says whether a source differs from the declared one. Templates in
// the same slot count as equal if alike says so.
func (p *planner) differsFromSpec(s, declared source, alike func(declared, other version) bool) bool {
	s = s.clone()
	for _, t := range s.templates() {
		if want := declared.at(t.path); want != nil && alike(p.version(want), p.version(t.spec)) {
			*t.spec = *want
		}
	}
	in := p.Input
	in.Group = v1beta1.AutoScalingGroupObservation{LaunchTemplate: s.LaunchTemplate, MixedInstancesPolicy: s.MixedInstancesPolicy, LaunchConfigurationName: s.LaunchConfigurationName}
	l := newPlanner(in).launchSource()
	return l.Changed()
}

// dataDigest fingerprints a source by the data of its versions. It is empty if one was not read.
func (p *planner) dataDigest(s source) string {
	s = s.clone()
	for _, t := range s.templates() {
		data := p.Versions[p.version(t.spec).ref()].Digest
		if data == "" {
			return ""
		}
		*t.spec = v1beta1.LaunchTemplateSpecification{Version: &data}
	}
	return digest.LaunchSource(sdk.To[updateInput](s))
}

// refusesComparison says why AWS takes neither a desired configuration nor SkipMatching
// for a refresh from or to a source, if so.
func (p *planner) refusesComparison(s source) string {
	for _, c := range s.choices() {
		switch v, _ := p.versionData(c.LaunchTemplateSpecification); {
		case v.ParameterImage || versions.IsParameter(c.ImageID):
			return "the image is a Systems Manager parameter"
		case c.InstanceRequirements != nil || c.InstanceType == nil && v.Requirements != nil:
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
