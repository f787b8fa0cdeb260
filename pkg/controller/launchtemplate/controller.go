// Package launchtemplate wires the template planner, the sweep, the references
// and the user data's Secret into the managed reconciler.
package launchtemplate

import (
	"context"
	"fmt"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/template"
)

type (
	pass = base.Pass[*v1beta1.LaunchTemplate]
	view = base.View[template.Writer]
)

// Setup adds the LaunchTemplate controller.
func Setup(env base.Env) error {
	u := &users{cache: env.Manager.GetCache()}
	return base.Kind[*v1beta1.LaunchTemplate, template.Writer]{
		Name:   v1beta1.LaunchTemplateKind,
		New:    func() *v1beta1.LaunchTemplate { return &v1beta1.LaunchTemplate{} },
		Region: func(t *v1beta1.LaunchTemplate) string { return t.Spec.ForProvider.Region },
		Writer: func(a *clients.Account) template.Writer { return a.EC2 },
		Look:   func(ctx context.Context, p *pass) (view, error) { return look(ctx, p, u) },
		Forget: u.forget,
	}.Setup(env)
}

func look(ctx context.Context, p *pass, u *users) (view, error) {
	// In a sweep's filter, a name with * or ? would be a pattern.
	if err := template.CheckName(p.Name); err != nil {
		return view{}, fmt.Errorf("%w: %w", base.ErrNotOurs, err)
	}
	t, err := base.Read(p, "", p.Account.Templates, p.Name)
	if err != nil {
		return view{}, fmt.Errorf("cannot describe the launch template: %w", err)
	}
	p.Account.Templates.Hurry(p.Target, false)
	if t == nil {
		return lookMissing(ctx, p)
	}

	shown := p.Resource.Status.AtProvider
	if err := p.Claim("launch template", template.OwnerOf(&t.LaunchTemplate), shown.ID == plan.OrZero(t.LaunchTemplateId)); err != nil {
		showMissing(p)
		return view{}, err
	}
	in := input(p)
	in.Template, in.Latest = t.LaunchTemplate, plan.OrZero(t.Latest)
	if !p.Deleting {
		return lookExisting(ctx, p, in)
	}
	groups, err := u.of(ctx, p.Target, in)
	return view{Exists: true, Plan: template.Delete(in, groups).Plan}, err
}

func lookMissing(ctx context.Context, p *pass) (view, error) {
	showMissing(p)
	if p.Deleting || !p.MayCreate {
		return view{}, nil
	}
	in := input(p)
	if err := resolve(ctx, p, &in.Spec, true); err != nil {
		return view{}, err
	}
	result, err := template.Create(in)
	if err != nil {
		return view{}, &base.Problem{Reason: "CannotCreateExternalResource", Err: fmt.Errorf("cannot create the launch template: %w", err)}
	}
	return view{Plan: result.Plan}, nil
}

func lookExisting(ctx context.Context, p *pass, in template.Input) (view, error) {
	if template.Stale(in) {
		p.Account.Templates.Hurry(p.Target, true)
		p.RecheckIn(p.Env.Timing.Lag / 2)
		return view{}, clients.ErrPending
	}

	// Groups roll their nodes to latestVersion, so it moves only to a version that
	// is known to match the spec, unless nothing could be done about a mismatch.
	shown, observed := &p.Resource.Status.AtProvider, template.Observation(in)
	latest := observed.LatestVersion
	switch {
	case !p.MayUpdate:
	case shown.ID == observed.ID:
		observed.LatestVersion = shown.LatestVersion
	default:
		observed.LatestVersion = 0
	}
	*shown = observed
	p.SetCondition(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")

	if err := resolve(ctx, p, &in.Spec, false); err != nil {
		return view{}, err
	}
	result := template.Update(in)
	if !result.Outdated {
		shown.LatestVersion = latest
	}
	return view{Exists: true, Plan: result.Plan}, nil
}

func input(p *pass) template.Input {
	return template.Input{
		Name: p.Name, Owner: p.Owner, UID: string(p.Resource.GetUID()), Spec: *p.Resource.Spec.DeepCopy(),
		Record: p.Record, Adopting: p.Adopting, ReadOnly: !p.MayUpdate,
		Now: time.Now(), Lag: p.Env.Timing.Lag,
	}
}

// showMissing empties the status of a resource that has no template.
func showMissing(p *pass) {
	p.Resource.Status.AtProvider = v1beta1.LaunchTemplateObservation{}
	p.ShowMissing()
}
