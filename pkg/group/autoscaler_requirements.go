package group

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// specTags returns the tags of forProvider and initProvider, with the derived memory tag.
func (p *planner) specTags() (declared, initial []v1beta1.Tag, paths map[string]string) {
	declared, paths = allTags(&p.want.GroupSettings)
	initial, _ = allTags(p.init)
	all := union(declared, initial, tagKey)
	tag := p.derivedMemory()
	switch {
	case tag == nil || slices.ContainsFunc(all, func(t v1beta1.Tag) bool { return t.Key == memoryTag }):
	case len(all)+1 >= maxTags: // The owner tag takes one place.
		p.warn(plan.Path("clusterAutoscaler") + ": the group has no room for the tag " + memoryTag +
			", without which cluster-autoscaler computes a wrong memory size: remove a tag")
	case p.want.ClusterAutoscaler != nil:
		declared, paths[memoryTag] = append(declared, *tag), "clusterAutoscaler.resources[memory]"
	default:
		initial = append(initial, *tag)
	}
	return declared, initial, paths
}

// derivedMemory gives the least memory that the requirements allow. cluster-autoscaler
// works that out itself, but in bytes and in 32 bits, which overflows from 2 GiB.
func (p *planner) derivedMemory() *v1beta1.Tag {
	const overflowsFromMiB = 2048
	all, known := p.autoscalerRequirements()
	tag := v1beta1.Tag{Key: memoryTag, PropagateAtLaunch: new(false)}
	if len(all) > 0 {
		if least := slices.Min(
			mapped(all, func(r v1beta1.InstanceRequirements) int32 { return plan.OrZero(r.MemoryMiB.Min) })); least >= overflowsFromMiB {
			tag.Value = fmt.Sprintf("%dMi", least)
		}
	}
	if i := slices.IndexFunc(p.have.Tags, func(t v1beta1.ObservedTag) bool { return t.Key == memoryTag }); i >= 0 {
		switch ours, have := p.ledger.Applied.Has(plan.Key{List: "tags", Name: memoryTag}), p.have.Tags[i].Value; {
		case ours && !known:
			tag.Value = have
		case !ours && have != tag.Value:
			return nil // Another party has set it.
		}
	}
	if tag.Value == "" {
		return nil
	}
	return &tag
}

func (p *planner) warnOfUncountedGPUs() {
	all, _ := p.autoscalerRequirements()
	if slices.ContainsFunc(all, func(r v1beta1.InstanceRequirements) bool {
		return slices.Contains(r.AcceleratorManufacturers, "nvidia") && slices.Contains(r.AcceleratorTypes, "gpu") &&
			plan.OrZero(r.AcceleratorCount).Min == nil
	}) {
		p.warn(plan.Path("mixedInstancesPolicy") + ": instanceRequirements ask for NVIDIA GPUs and give no acceleratorCount.min, " +
			"on which some releases of cluster-autoscaler panic: set it")
	}
}

// autoscalerRequirements returns the requirements that cluster-autoscaler sizes a new node by:
// those of a mixed policy's overrides or, if it has none, of its template.
func (p *planner) autoscalerRequirements() (all []v1beta1.InstanceRequirements, known bool) {
	if p.want.ClusterAutoscaler == nil && (p.init.ClusterAutoscaler == nil || !p.ledger.Applied.Creating) ||
		p.want.LaunchTemplate != nil || p.want.LaunchConfigurationName != nil {
		return nil, true
	}
	declared, inherited := mixedTemplate(p.want.MixedInstancesPolicy), mixedTemplate(p.have.MixedInstancesPolicy)
	if p.liveSource() == (rollout.Source{}) { // The group is about to be created.
		inherited = mixedTemplate(p.init.MixedInstancesPolicy)
	}
	overrides := plan.OrZero(cmp.Or(plan.Ordered(declared.Overrides), plan.Ordered(inherited.Overrides)))
	if main := cmp.Or(declared.LaunchTemplateSpecification, inherited.LaunchTemplateSpecification); main != nil && len(overrides) == 0 {
		data, known := p.versionData(main)
		if data.Requirements != nil {
			all = append(all, sdk.To[v1beta1.InstanceRequirements](data.Requirements))
		}
		return all, known
	}
	for _, o := range overrides {
		if o.InstanceRequirements == nil {
			return nil, true // It then goes by the instance type.
		}
		all = append(all, *o.InstanceRequirements)
	}
	return all, true
}
