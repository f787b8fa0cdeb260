package template

import (
	"cmp"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// The three ways in which a group can name a template.
func byID(id string) string                    { return "id:" + id }
func byName(region, name string) string        { return "name:" + region + "/" + name }
func byResource(namespace, name string) string { return "resource:" + namespace + "/" + name }

// keysOf returns each key by which a group can use a template.
func keysOf(t *v1beta1.LaunchTemplate, awsName, id string) []string {
	return []string{byID(id), byName(t.Spec.ForProvider.Region, awsName), byResource(t.Namespace, t.Name)}
}

// Uses lists the templates that a group has in AWS, or is about to, by the keys of keysOf.
func Uses(g *v1beta1.AutoScalingGroup) []string {
	spec, have := &g.Spec, &g.Status.AtProvider
	live := rollout.TemplatesIn(have.LaunchTemplate, have.MixedInstancesPolicy)
	wanted := rollout.TemplatesIn(spec.ForProvider.LaunchTemplate, spec.ForProvider.MixedInstancesPolicy)
	if have.AutoScalingGroupName == "" {
		wanted = append(wanted, rollout.TemplatesIn(spec.InitProvider.LaunchTemplate, spec.InitProvider.MixedInstancesPolicy)...)
	}

	var keys []string
	for _, t := range slices.Concat(live, wanted) {
		switch ref := t.LaunchTemplateIDRef; {
		case t.LaunchTemplateID != nil:
			keys = append(keys, byID(*t.LaunchTemplateID))
		case t.LaunchTemplateName != nil && !hasID(live, *t.LaunchTemplateName):
			keys = append(keys, byName(spec.ForProvider.Region, *t.LaunchTemplateName))
		case ref != nil && cmp.Or(ref.APIGroup, v1beta1.Group) == v1beta1.Group:
			keys = append(keys, byResource(cmp.Or(ref.Namespace, g.Namespace), ref.Name))
		}
	}
	for _, r := range g.Status.References {
		if strings.HasSuffix(r.Path, ".launchTemplateID") {
			keys = append(keys, byID(r.Value))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// hasID says whether AWS has told which template a name stands for. Until then it
// may be ours, although the group may also be in another account.
func hasID(live []*v1beta1.LaunchTemplateSpecification, name string) bool {
	return slices.ContainsFunc(live, func(t *v1beta1.LaunchTemplateSpecification) bool {
		return t.LaunchTemplateID != nil && plan.OrZero(t.LaunchTemplateName) == name
	})
}
