package group

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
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

var launchFacet = facet{
	name: rollout.SourceVersions, read: readVersions, references: templateReferences, before: (*planner).planLaunch,
	after:   (*planner).checkSegments,
	actions: append(actions("UpdateAutoScalingGroup"), "ec2:DescribeLaunchTemplateVersions"),
}

func readVersions(ctx context.Context, r *clients.Reader, in *Input) (err error) {
	rollsOut := in.Spec.ForProvider.InstanceRefresh != nil
	in.Versions, err = template.ReadVersions(ctx, r, rollout.SourceVersions, catalogOf(*in).Query(rollsOut, in.Refreshes))
	if !rollsOut && !rollout.Runs(in.Record.Refresh) && !rollout.Driving(in.Record.Refresh) && !rollout.Stopped(in.Record.Refresh) {
		return nil // No rollout depends on it, so nothing waits for this read or fails with it.
	}
	return err
}

func catalogOf(in Input) rollout.Catalog {
	p := newPlanner(in)
	return p.catalog(p.declaredSource(p.launchSource()))
}

func (p *planner) catalog(declared rollout.Source) rollout.Catalog {
	return rollout.Catalog{
		Group: p.have, Declared: declared, Previous: rollout.PreviousSource(p.Record.Refresh), Versions: p.Versions,
		Known: p.KnownTemplates, ReconcileRequest: p.ReconcileRequest,
	}
}

// versionData returns what a version of the spec or the group holds, and asks for it if it
// was not read. It is not known until then, nor if AWS does not list the version.
func (p *planner) versionData(t *v1beta1.LaunchTemplateSpecification) (data rollout.Version, known bool) {
	p.read(rollout.SourceVersions)
	return p.catalog(rollout.Source{}).Data(t)
}

// planLaunch sends a changed launch source either in the update call or through a rollout.
func (p *planner) planLaunch() {
	p.launch = p.launchSource()
	if p.Record.Creating && p.liveSource() == (rollout.Source{}) {
		return // The create call carries the source.
	}
	catalog := p.catalog(p.declaredSource(p.launch))
	p.launch.Changes = append(p.launch.Changes, catalog.Renamed()...)
	if p.launchUnresolved() {
		p.launch = launch{changesUnits: p.launch.changesUnits, held: true}
	}
	p.planRollout(catalog)
	p.awaitWarmPool(catalog.Declared)
	// Refreshes are read first, because the last one's versions are read with the others.
	if !p.launchUnresolved() && !slices.Contains(p.Wants, rollout.SourceRefreshes) &&
		(catalog.DoubtsNames() || catalog.OtherVersionsRun()) {
		p.read(rollout.SourceVersions)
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
	before := split{
		plan.OrZero(now.OnDemandBaseCapacity), ptr.Deref(now.OnDemandPercentageAboveBaseCapacity, 100), len(now.DistributionSegments),
	}
	after := split{
		plan.OrZero(next.OnDemandBaseCapacity), ptr.Deref(next.OnDemandPercentageAboveBaseCapacity, 100), len(next.DistributionSegments),
	}
	allOnDemand := before.percentage == 100 && after.percentage == 100 && before.segments+after.segments == 0
	return max(plan.ReplacesInstances.If(before != after && !allOnDemand), plan.TerminatesInstances.If(l.changesUnits))
}

// template plans the group's main template, wherever the group has it now.
func (p *planner) template(
	d *plan.Delta, path string, declared, initial *v1beta1.LaunchTemplateSpecification,
) *types.LaunchTemplateSpecification {
	want := plan.OrZero(declared)
	have := plan.OrZero(cmp.Or(p.have.LaunchTemplate, mixedTemplate(p.have.MixedInstancesPolicy).LaunchTemplateSpecification))

	id, idChanged := plan.Field[string]{
		Name: path + ".launchTemplateID", Declared: want.LaunchTemplateID, Observed: have.LaunchTemplateID,
	}.Plan(p.ledger, d)
	name, nameChanged := plan.Field[string]{
		Name: path + ".launchTemplateName", Declared: want.LaunchTemplateName, Observed: have.LaunchTemplateName,
	}.Plan(p.ledger, d)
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

func (p *planner) liveSource() rollout.Source { return rollout.LiveSource(p.have) }

// declaredSource is what the group would have once l is applied.
func (p *planner) declaredSource(l launch) rollout.Source {
	if l.apply == nil {
		return p.liveSource()
	}
	in := l.request()
	return rollout.Source{
		LaunchTemplate:          sdk.To[*v1beta1.LaunchTemplateSpecification](in.LaunchTemplate),
		MixedInstancesPolicy:    sdk.To[*v1beta1.MixedInstancesPolicy](in.MixedInstancesPolicy),
		LaunchConfigurationName: in.LaunchConfigurationName,
	}
}

func (l launch) request() (in updateInput) {
	if l.apply != nil {
		l.apply(&in)
	}
	return in
}

// launchDigest fingerprints the declared launch source, however it was referred to.
func (p *planner) launchDigest() string {
	return digest.LaunchSource(sdk.To[updateInput](v1beta1.GroupSettings{
		LaunchTemplate: p.want.LaunchTemplate, MixedInstancesPolicy: p.want.MixedInstancesPolicy,
		LaunchConfigurationName: p.want.LaunchConfigurationName,
	}))
}

func templateReferences(b block) (all []reference.Field) {
	add := func(path string, t, live *v1beta1.LaunchTemplateSpecification, followVersion bool) {
		if t == nil {
			return
		}
		f := reference.One(b.Path+path+".launchTemplateID", reference.LaunchTemplate, &t.LaunchTemplateID, t.LaunchTemplateIDRef,
			t.LaunchTemplateIDSelector)
		if live != nil {
			f = f.WithLive(live.LaunchTemplateID, live.Version)
		}
		if followVersion {
			f = f.WithVersion(&t.Version)
		}
		all = append(all, f)
	}
	mixed, liveMixed := mixedTemplate(b.MixedInstancesPolicy), mixedTemplate(b.Live.MixedInstancesPolicy)
	add("launchTemplate", b.LaunchTemplate, b.Live.LaunchTemplate, b.FollowVersion)
	add("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification,
		liveMixed.LaunchTemplateSpecification, b.FollowVersion)
	for i, o := range mixed.Overrides {
		var live *v1beta1.LaunchTemplateSpecification
		if i < len(liveMixed.Overrides) {
			live = liveMixed.Overrides[i].LaunchTemplateSpecification
		}
		add(fmt.Sprintf("%s[%d].launchTemplateSpecification", overridesField, i), o.LaunchTemplateSpecification, live, true)
	}
	return all
}
