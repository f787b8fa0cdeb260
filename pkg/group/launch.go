package group

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const defaultVersion = "$Default"

// A launch is the part that sets the launch source. Its apply sets the whole
// source whether or not it changed, and is nil if none is declared.
type launch struct {
	part

	// changesUnits is true if instances will count for another capacity.
	changesUnits bool

	// direct is true if AWS cannot take the source as a refresh's desired configuration.
	direct bool

	// held is true if a change must wait for a refresh, and was taken out of part.
	held bool
}

// planLaunch sends a changed launch source either in the update call or through a refresh.
func (p *planner) planLaunch() {
	p.launch = p.launchSource()
	if p.Record.Creating && p.liveSource() == (source{}) {
		return // The create call carries the source.
	}
	declared := p.declaredSource(p.launch)
	p.followNames(&p.launch, declared)
	if p.launchUnresolved() {
		p.launch = launch{changesUnits: p.launch.changesUnits, held: true}
	}
	p.planRollout(declared)

	// Refreshes are read first, because the last one's versions are read with the others.
	if !p.launchUnresolved() && !slices.Contains(p.Wants, SourceRefreshes) && (p.doubtsNames(declared) || p.otherVersionsRun(declared)) {
		p.versionsRead()
	}
}

// launchSource plans the one source that forProvider declares. A group cannot be
// without one, so a source that is removed stays as it is.
func (p *planner) launchSource() launch {
	var l launch
	switch {
	case p.want.MixedInstancesPolicy != nil:
		return p.mixedPolicy()
	case p.want.LaunchTemplate != nil:
		t := p.template(&l.Delta, "launchTemplate", p.want.LaunchTemplate, p.init.LaunchTemplate)
		l.apply = func(in *updateInput) { in.LaunchTemplate = t }
		l.direct = byRequirements(mixedTemplate(p.have.MixedInstancesPolicy).Overrides)
		if p.have.LaunchTemplate == nil && !l.Changed() {
			l.Note("launchTemplate", plan.Show(p.want.LaunchTemplate), plan.Unset)
		}
	case p.want.LaunchConfigurationName != nil:
		l.direct = true
		l.part = setting(p, "launchConfigurationName", p.want.LaunchConfigurationName, nil, p.have.LaunchConfigurationName, nil,
			func(in *updateInput, v *string) { in.LaunchConfigurationName = v })
	default:
		return l
	}
	l.changesUnits = l.Changed() && weighted(mixedTemplate(p.have.MixedInstancesPolicy).Overrides)
	l.harm = p.sourceHarm(l, types.InstancesDistribution{})
	return l
}

// sourceHarm grades a change of launch source that is made without a refresh. Only
// new instances use the source, but AWS replaces running ones to reach a new split
// between On-Demand and Spot, and scales in if new weights make them count for more.
func (p *planner) sourceHarm(l launch, next types.InstancesDistribution) plan.Harm {
	type split struct {
		base, percentage int32
		segments         int
	}
	now := plan.OrZero(plan.OrZero(p.have.MixedInstancesPolicy).InstancesDistribution)
	before := split{plan.OrZero(now.OnDemandBaseCapacity), ptr.Deref(now.OnDemandPercentageAboveBaseCapacity, 100), len(now.DistributionSegments)}
	after := split{plan.OrZero(next.OnDemandBaseCapacity), ptr.Deref(next.OnDemandPercentageAboveBaseCapacity, 100), len(next.DistributionSegments)}
	allOnDemand := before.percentage == 100 && after.percentage == 100 && before.segments+after.segments == 0
	return max(plan.ReplacesInstances.If(before != after && !allOnDemand), plan.TerminatesInstances.If(l.changesUnits))
}

// template plans the group's main template, wherever the group has it now.
func (p *planner) template(d *plan.Delta, path string, declared, initial *v1beta1.LaunchTemplateSpecification) *types.LaunchTemplateSpecification {
	want := plan.OrZero(declared)
	have := plan.OrZero(cmp.Or(p.have.LaunchTemplate, mixedTemplate(p.have.MixedInstancesPolicy).LaunchTemplateSpecification))

	id, idChanged := plan.Field[string]{Name: path + ".launchTemplateID", Declared: want.LaunchTemplateID, Observed: have.LaunchTemplateID}.Plan(p.ledger, d)
	name, nameChanged := plan.Field[string]{Name: path + ".launchTemplateName", Declared: want.LaunchTemplateName, Observed: have.LaunchTemplateName}.Plan(p.ledger, d)
	version := plan.Field[string]{Name: path + ".version", Declared: want.Version, Observed: have.Version, Default: new(defaultVersion)}
	if initial != nil {
		version.Initial = mentioned(initial.Version, initial.LaunchTemplateIDRef, initial.LaunchTemplateIDSelector)
	}
	if declared == nil || want.LaunchTemplateID == nil && (want.LaunchTemplateIDRef != nil || want.LaunchTemplateIDSelector != nil) {
		version.Default = nil // The template is removed or unresolved, so it stays, and so does its version.
	}

	// AWS echoes both the ID and the name, and refuses a request with both.
	out := &types.LaunchTemplateSpecification{LaunchTemplateId: id}
	if want.LaunchTemplateName != nil || id == nil {
		out = &types.LaunchTemplateSpecification{LaunchTemplateName: name}
	}
	out.Version, _ = version.Plan(p.ledger, d)
	if want.Version == nil && (idChanged || nameChanged) {
		out.Version = new(defaultVersion) // The observed version is another template's.
	}
	return out
}
