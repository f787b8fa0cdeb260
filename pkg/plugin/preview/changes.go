package preview

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

// hidden is the planner's word for user data.
const hidden = "<hidden>"

func (it *item) addWrite(operation, description string, changes []plan.Change, region *forecast.Region) {
	if len(changes) == 1 && changes[0].Path == plan.WholeResource && changes[0].Observed == plan.Unset {
		changes = append(slices.Clone(changes), it.declared()...)
	}
	it.Writes = append(it.Writes, report.Write{Operation: operation, Description: description, Changes: it.changes(changes, region)})
}

func (it *item) changes(changes []plan.Change, region *forecast.Region) []report.Change {
	value := func(shown string) *string {
		if shown == plan.Unset {
			return nil
		}
		return &shown
	}
	out := make([]report.Change, len(changes))
	for i, c := range changes {
		out[i] = report.Change{
			Path: c.Path, Before: value(c.Observed), After: value(c.Desired),
			KnownAfterApply: forecast.HasUnknown(c.Desired) || it.isNewVersion(c, region),
		}
	}
	return out
}

// isNewVersion says whether a change leads to a template version that AWS has yet to number.
func (it *item) isNewVersion(c plan.Change, region *forecast.Region) bool {
	if t, ok := it.resource.(*v1beta1.LaunchTemplate); ok {
		return c.Path == plan.Path("defaultVersion") && region.IsNewVersion(t.Status.AtProvider.ID, c.Desired)
	}
	return slices.ContainsFunc(it.resource.GetResourceStatus().References, func(ref v1beta1.ResolvedReference) bool {
		block := strings.TrimSuffix(ref.Path, "launchTemplateID")
		return region.IsNewVersion(ref.Value, ref.Version) &&
			(c.Path == block+"version" && c.Desired == ref.Version ||
				strings.HasPrefix(block, c.Path+".") && strings.Contains(c.Desired, `"version":"`+ref.Version+`"`))
	})
}

var referring = regexp.MustCompile(`(Refs?|Selector)$`)

// declared lists the fields of a resource that is created, with what its references led to.
func (it *item) declared() []plan.Change {
	values := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch fields, isObject := value.(map[string]any); {
		case strings.HasSuffix(path, ".launchTemplateData.userData") || strings.HasSuffix(path, ".userDataSecretRef"):
			values[strings.TrimSuffix(path, "SecretRef")] = hidden
		case referring.MatchString(path):
		case isObject && len(fields) > 0:
			for name, inner := range fields {
				walk(path+"."+name, inner)
			}
		case value != nil:
			values[path] = plan.Show(&value)
		}
	}
	spec := sdk.To[struct{ Spec map[string]any }](it.resource).Spec
	walk("spec.forProvider", spec["forProvider"])
	walk("spec.initProvider", spec["initProvider"])

	resolved := map[string][]string{}
	for _, ref := range it.resource.GetResourceStatus().References {
		resolved[ref.Path] = append(resolved[ref.Path], ref.Value)
		if path := strings.TrimSuffix(ref.Path, "launchTemplateID") + "version"; ref.Version != "" && values[path] == "" {
			values[path] = ref.Version
		}
	}
	for path, all := range resolved {
		values[path] = strings.Join(all, ", ")
	}
	var changes []plan.Change
	for _, path := range slices.Sorted(maps.Keys(values)) {
		changes = append(changes, plan.Change{Path: path, Observed: plan.Unset, Desired: values[path]})
	}
	return changes
}
