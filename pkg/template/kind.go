package template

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
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

type callPlan = plan.Plan[Writer]

// A Cluster finds what one template depends on in Kubernetes, beside its references.
type Cluster interface {
	// Followers returns the groups that follow the template. They must not be modified.
	Followers(ctx context.Context) ([]*v1beta1.AutoScalingGroup, error)

	// UserDataSecret returns the named Secret of the template's namespace. An empty
	// name says that the template uses none.
	UserDataSecret(ctx context.Context, name string) (secrets.Secret, error)

	// Users returns the groups that Uses gives one of the keys. They must not be modified.
	Users(ctx context.Context, keys []string) ([]*v1beta1.AutoScalingGroup, error)
}

type enginePlanning = engine.Planning[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateStatus, Writer]

// A planning is the planning of one launch template.
type planning struct {
	*engine.Planning[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateStatus, Writer]

	cluster Cluster
}

// Kind is the engine's kind for a LaunchTemplate.
type Kind = engine.Kind[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateStatus, Writer]

// NewKind returns the kind for one LaunchTemplate.
func NewKind(cluster Cluster) Kind {
	return Kind{
		Name:          v1beta1.LaunchTemplateKind,
		Region:        func(t *v1beta1.LaunchTemplate) string { return t.Spec.ForProvider.Region },
		Status:        func(t *v1beta1.LaunchTemplate) *v1beta1.LaunchTemplateStatus { return &t.Status },
		ShownName:     func(t *v1beta1.LaunchTemplate) string { return t.Status.AtProvider.LaunchTemplateName },
		Writer:        func(a *clients.Account) Writer { return a.EC2 },
		SecondOpinion: hasVersions,
		Plan: func(ctx context.Context, p *enginePlanning) (callPlan, error) {
			return (&planning{Planning: p, cluster: cluster}).planTemplate(ctx)
		},
	}
}

func (p *planning) planTemplate(ctx context.Context) (callPlan, error) {
	// The sweep finds templates with a filter, in which a name with * or ? would match others.
	if err := CheckName(p.Name); err != nil {
		return callPlan{}, fmt.Errorf("%w: %w", engine.ErrNotOurs, err)
	}
	t, err := clients.Read(ctx, p.Reader, clients.Own, Templates, p.Name)
	if err != nil {
		return callPlan{}, fmt.Errorf("cannot describe the launch template: %w", err)
	}
	if p.ShownID = p.Status.AtProvider.ID; t == nil {
		if err := p.NotFound(ctx); err != nil {
			return callPlan{}, err
		}
		p.showNoTemplate()
		return p.planCreate(ctx)
	}
	if err := p.FoundIn(plan.OrZero(t.CreatedBy)); err != nil {
		return callPlan{}, err
	}
	if err := p.Claim(ctx,
		engine.Found{Noun: "launch template", ID: plan.OrZero(t.LaunchTemplateId), Tag: OwnerOf(&t.LaunchTemplate)}); err != nil {
		p.showNoTemplate()
		return callPlan{}, err
	}

	p.Exists = true
	in := p.input()
	in.Template, in.Latest = t.LaunchTemplate, plan.OrZero(t.Latest)
	if p.Retagging {
		// The planner sets our owner tag where there is none.
		in.Template.Tags = slices.DeleteFunc(slices.Clone(t.Tags), func(t types.Tag) bool { return plan.OrZero(t.Key) == plan.OwnerTag })
	}
	if p.Orphaning() {
		return callPlan{}, nil
	}
	if p.Deleting {
		users, err := p.users(ctx, in)
		return Delete(in, users).Plan, err
	}
	return p.planUpdate(ctx, in)
}

// users words the groups that use the template. AWS also knows of those that have no
// resource here, but asking it lists the whole region, so that waits until no resource is left.
func (p *planning) users(ctx context.Context, in Input) ([]string, error) {
	keys := keysOf(p.Resource, p.Name, plan.OrZero(in.Template.LaunchTemplateId))
	groups, err := p.cluster.Users(ctx, keys)
	var names []string
	for _, g := range slices.DeleteFunc(groups, p.outOfReach) {
		names = append(names, v1beta1.AutoScalingGroupKind+" "+g.Namespace+"/"+g.Name)
	}
	if slices.Sort(names); err != nil || len(names) > 0 {
		return slices.Compact(names), err
	}
	inAWS, err := clients.Read(ctx, p.Reader, SourceUsers, Users, plan.OrZero(in.Template.LaunchTemplateId))
	if err != nil {
		return nil, fmt.Errorf("cannot list the groups that use the template: %w", err)
	}
	for _, name := range plan.OrZero(inAWS) {
		names = append(names, fmt.Sprintf("the group %q in AWS", name))
	}
	return names, nil
}

func (p *planning) planCreate(ctx context.Context) (callPlan, error) {
	if p.Deleting || !p.MayCreate {
		return callPlan{}, nil
	}
	in := p.input()
	if err := p.resolveData(ctx, in.Spec.ForProvider.LaunchTemplateData, in.Spec.InitProvider.LaunchTemplateData); err != nil {
		return callPlan{}, err
	}
	if err := p.followImage(ctx, &in, types.LaunchTemplateVersion{}); err != nil {
		return callPlan{}, err
	}
	result, err := Create(in)
	if err != nil {
		return callPlan{},
			engine.Problem{Reason: "CannotCreateExternalResource", Err: fmt.Errorf("cannot create the launch template: %w", err)}
	}
	return result.Plan, nil
}

func (p *planning) planUpdate(ctx context.Context, in Input) (callPlan, error) {
	if Stale(in) {
		p.HurryIf(clients.Own, true)
		p.RequeueIn(p.Timing.Lag / 2)
		return callPlan{}, clients.ErrPending
	}
	// Groups roll their nodes to status.atProvider.latestVersion, so it stays until a plan says otherwise.
	shown := p.Status.AtProvider
	if p.Status.AtProvider = Observation(in); shown.ID == p.Status.AtProvider.ID {
		p.Status.AtProvider.LatestVersion = shown.LatestVersion
	}
	p.SetCondition(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")

	var err error
	if in.DataUnresolved, err = p.resolveSomeData(ctx, in.Spec.ForProvider.LaunchTemplateData); err != nil {
		return callPlan{}, err
	}
	if err := p.readBase(ctx, &in); err != nil {
		return callPlan{}, err
	}
	base := plan.OrZero(in.Base)
	if in.Base == nil {
		// No version of ours is left, and another party's image must not be taken for the one in use.
		base.LaunchTemplateData = &types.ResponseLaunchTemplateData{
			ImageId: cmp.Or(plan.NonZero(plan.OrZero(plan.OrZero(p.Status.Image).Current).ID),
				plan.OrZero(in.Latest.LaunchTemplateData).ImageId),
		}
	}
	if err := p.followImage(ctx, &in, base); err != nil {
		return callPlan{}, err
	}
	result := Update(in)
	if !result.Outdated || !p.MayUpdate && result.BaseVersion > 0 {
		p.Status.AtProvider.LatestVersion = result.BaseVersion
	}
	return result.Plan, p.showRollout(ctx, in, result)
}

// readBase finds the version that the next one is built on. For a template that was
// never ours, that is the latest: whoever manages it decides what it holds.
func (p *planning) readBase(ctx context.Context, in *Input) (err error) {
	known := &in.Record.Versions
	if !p.Adopting && engine.OwnsSomething(p.Resource) {
		// The status outlives the record. An earlier release took over every version that it saw.
		known.Base = cmp.Or(max(known.Base, p.Status.AtProvider.LatestVersion), in.Record.Newest.Number)
	}
	if neverOurs := !p.MayUpdate && !p.Tagged && !engine.OwnsSomething(p.Resource); neverOurs || LatestIsBase(*in) {
		in.Base = &in.Latest
		return nil
	}
	if in.Base, err = readBase(ctx, p.Reader, sourceBaseVersion, in.Template, *known); err != nil {
		return fmt.Errorf("cannot describe the last version that the provider made: %w", err)
	}
	return nil
}

// resolveSomeData is resolveData for a template that exists. A broken reference or
// Secret is reported, and holds back only the next version.
func (p *planning) resolveSomeData(ctx context.Context, declared *v1beta1.LaunchTemplateData) (unresolved bool, err error) {
	broken, err := p.ResolveSome(ctx, dataReferences(declaredDataPath, declared))
	if err != nil {
		return false, err
	}
	err = p.readUserData(ctx, declaredDataPath, declared)
	if blocked, ok := errors.AsType[engine.Problem](err); ok && !p.Adopting {
		p.Report(blocked.Reason, blocked.Err)
		return true, nil
	}
	return len(broken) > 0, err
}

const declaredDataPath, initialDataPath = "spec.forProvider.launchTemplateData.", "spec.initProvider.launchTemplateData."

// resolveData writes into the data all that comes from other resources.
func (p *planning) resolveData(ctx context.Context, declared, initial *v1beta1.LaunchTemplateData) error {
	if err := p.Resolve(ctx, append(dataReferences(declaredDataPath, declared), dataReferences(initialDataPath, initial)...)); err != nil {
		return err
	}
	if hasUserData(declared) {
		return p.readUserData(ctx, declaredDataPath, declared)
	}
	return p.readUserData(ctx, initialDataPath, initial)
}

func (p *planning) input() Input {
	return Input{
		Name: p.Name, Owner: p.Owner, UID: string(p.Resource.GetUID()), Spec: *p.Resource.Spec.DeepCopy(),
		Record: p.Record, Adopting: p.Adopting, ReadOnly: !p.MayUpdate,
		Now: p.Clock.Now(), Lag: p.Timing.Lag,
	}
}
