package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/facet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

type (
	// TemplateKind is the kind of a LaunchTemplate.
	TemplateKind = Kind[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateObservation, template.Writer]

	templatePlan = plan.Plan[template.Writer]
)

// A TemplateResolver finds what one template depends on in Kubernetes, beside its references.
type TemplateResolver interface {
	Followers

	// UserDataSecret returns the named Secret of the template's namespace. An empty
	// name says that the template uses none.
	UserDataSecret(ctx context.Context, name string) (secrets.Secret, error)

	// Users returns the groups that name the template. They must not be modified.
	Users(ctx context.Context, in template.Input) ([]*v1beta1.AutoScalingGroup, error)
}

// A templatePlanning is the planning of one launch template.
type templatePlanning struct {
	*planning[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateObservation, template.Writer]

	cluster TemplateResolver
}

// Template returns the kind for a LaunchTemplate.
func Template(cluster TemplateResolver) TemplateKind {
	return TemplateKind{
		Name:        v1beta1.LaunchTemplateKind,
		Region:      func(t *v1beta1.LaunchTemplate) string { return t.Spec.ForProvider.Region },
		Observation: func(t *v1beta1.LaunchTemplate) *v1beta1.LaunchTemplateObservation { return &t.Status.AtProvider },
		shownName:   func(t *v1beta1.LaunchTemplate) string { return t.Status.AtProvider.LaunchTemplateName },
		writer:      func(a *clients.Account) template.Writer { return a.EC2 },

		secondOpinion: (*clients.Account).TemplateHasVersions,
		plan: func(ctx context.Context, p *planning[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateObservation, template.Writer]) (templatePlan, error) {
			return (&templatePlanning{planning: p, cluster: cluster}).planTemplate(ctx)
		},
	}
}

var templateFacets = template.Facets()

func (p *templatePlanning) planTemplate(ctx context.Context) (templatePlan, error) {
	// The sweep finds templates with a filter, in which a name with * or ? would match others.
	if err := template.CheckName(p.name); err != nil {
		return templatePlan{}, fmt.Errorf("%w: %w", errNotOurs, err)
	}
	t, err := clients.Read(ctx, p.Reader, clients.Own, p.Reader.Account.Templates, p.name)
	if err != nil {
		return templatePlan{}, fmt.Errorf("cannot describe the launch template: %w", err)
	}
	if p.shownID = p.Observation.ID; t == nil {
		if err := p.notFound(ctx); err != nil {
			return templatePlan{}, err
		}
		p.showNoTemplate()
		return p.planCreate(ctx)
	}
	if err := p.foundIn(plan.OrZero(t.CreatedBy)); err != nil {
		return templatePlan{}, err
	}
	if err := p.claim(ctx, found{noun: "launch template", id: plan.OrZero(t.LaunchTemplateId), tag: template.OwnerOf(&t.LaunchTemplate)}); err != nil {
		p.showNoTemplate()
		return templatePlan{}, err
	}

	p.Exists = true
	in := p.input()
	in.Template, in.Latest = t.LaunchTemplate, plan.OrZero(t.Latest)
	if p.retagging {
		// The planner sets our owner tag where there is none.
		in.Template.Tags = slices.DeleteFunc(slices.Clone(t.Tags), func(t types.Tag) bool { return plan.OrZero(t.Key) == plan.OwnerTag })
	}
	if p.orphaning() {
		return templatePlan{}, nil
	}
	if p.deleting {
		users, err := p.users(ctx, in)
		return template.Delete(in, users).Plan, err
	}
	return p.planUpdate(ctx, in)
}

// users words the groups that use the template. AWS also knows of those that have no
// resource here, but asking it lists the whole region, so that waits until no resource is left.
func (p *templatePlanning) users(ctx context.Context, in template.Input) ([]string, error) {
	groups, err := p.cluster.Users(ctx, in)
	var names []string
	for _, g := range slices.DeleteFunc(groups, p.outOfReach) {
		names = append(names, v1beta1.AutoScalingGroupKind+" "+g.Namespace+"/"+g.Name)
	}
	if slices.Sort(names); err != nil || len(names) > 0 {
		return slices.Compact(names), err
	}
	inAWS, err := clients.Read(ctx, p.Reader, template.SourceUsers, p.Reader.Account.TemplateUsers, plan.OrZero(in.Template.LaunchTemplateId))
	if err != nil {
		return nil, fmt.Errorf("cannot list the groups that use the template: %w", err)
	}
	for _, name := range plan.OrZero(inAWS) {
		names = append(names, fmt.Sprintf("the group %q in AWS", name))
	}
	return names, nil
}

func (p *templatePlanning) planCreate(ctx context.Context) (templatePlan, error) {
	if p.deleting || !p.mayCreate {
		return templatePlan{}, nil
	}
	in := p.input()
	if err := p.resolveData(ctx, in.Spec.ForProvider.LaunchTemplateData, in.Spec.InitProvider.LaunchTemplateData); err != nil {
		return templatePlan{}, err
	}
	result, err := template.Create(in)
	if err != nil {
		return templatePlan{}, blockedError{"CannotCreateExternalResource", fmt.Errorf("cannot create the launch template: %w", err)}
	}
	return result.Plan, nil
}

func (p *templatePlanning) planUpdate(ctx context.Context, in template.Input) (templatePlan, error) {
	if template.Stale(in) {
		p.hurryIf(clients.Own, true)
		p.requeueIn(p.Timing.Lag / 2)
		return templatePlan{}, clients.ErrPending
	}
	// Groups roll their nodes to status.atProvider.latestVersion, so it stays until a plan says otherwise.
	shown := p.Observation
	if p.Observation = template.Observation(in); shown.ID == p.Observation.ID {
		p.Observation.LatestVersion = shown.LatestVersion
	}
	p.setCondition(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")

	var err error
	if in.DataUnresolved, err = p.resolveSomeData(ctx, in.Spec.ForProvider.LaunchTemplateData); err != nil {
		return templatePlan{}, err
	}
	if err := p.readBase(ctx, &in); err != nil {
		return templatePlan{}, err
	}
	result := template.Update(in)
	if !result.Outdated || !p.mayUpdate && result.BaseVersion > 0 {
		p.Observation.LatestVersion = result.BaseVersion
	}
	return result.Plan, p.showRollout(ctx, in, result)
}

// readBase finds the version that the next one is built on. For a template that was
// never ours, that is the latest: whoever manages it decides what it holds.
func (p *templatePlanning) readBase(ctx context.Context, in *template.Input) (err error) {
	known := &in.Record.Versions
	if !p.adopting && OwnsSomething(p.resource) {
		// The status outlives the record. An earlier release took over every version that it saw.
		known.Base = cmp.Or(max(known.Base, p.Observation.LatestVersion), in.Record.Newest.Number)
	}
	if neverOurs := !p.mayUpdate && !p.tagged && !OwnsSomething(p.resource); neverOurs || template.LatestIsBase(*in) {
		in.Base = &in.Latest
		return nil
	}
	if in.Base, err = versions.ReadBase(ctx, p.Reader, sourceBaseVersion, in.Template, *known); err != nil {
		return fmt.Errorf("cannot describe the last version that the provider made: %w", err)
	}
	return nil
}

// resolveSomeData is resolveData for a template that exists. A broken reference or
// Secret is reported, and holds back only the next version.
func (p *templatePlanning) resolveSomeData(ctx context.Context, declared *v1beta1.LaunchTemplateData) (unresolved bool, err error) {
	broken, err := p.resolveSome(ctx, dataReferences(declaredDataPath, declared))
	if err != nil {
		return false, err
	}
	err = p.readUserData(ctx, declaredDataPath, declared)
	if blocked, ok := errors.AsType[blockedError](err); ok && !p.adopting {
		p.needsPerson(blocked.reason, blocked.error)
		return true, nil
	}
	return len(broken) > 0, err
}

const declaredDataPath, initialDataPath = forProvider + "launchTemplateData.", initProvider + "launchTemplateData."

// resolveData writes into the data all that comes from other resources.
func (p *templatePlanning) resolveData(ctx context.Context, declared, initial *v1beta1.LaunchTemplateData) error {
	if err := p.resolve(ctx, append(dataReferences(declaredDataPath, declared), dataReferences(initialDataPath, initial)...)); err != nil {
		return err
	}
	if hasUserData(declared) {
		return p.readUserData(ctx, declaredDataPath, declared)
	}
	return p.readUserData(ctx, initialDataPath, initial)
}

func dataReferences(path string, d *v1beta1.LaunchTemplateData) []reference.Field {
	if d == nil {
		return nil
	}
	return referencesOf(templateFacets, facet.TemplateBlock{LaunchTemplateData: d, Path: path})
}

func (p *templatePlanning) input() template.Input {
	return template.Input{
		Name: p.name, Owner: p.owner, UID: string(p.resource.GetUID()), Spec: *p.resource.Spec.DeepCopy(),
		Record: p.Record, Adopting: p.adopting, ReadOnly: !p.mayUpdate,
		Now: p.Clock.Now(), Lag: p.Timing.Lag,
	}
}
