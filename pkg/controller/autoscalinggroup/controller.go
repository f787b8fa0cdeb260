// Package autoscalinggroup wires the group planner, the sweeps and the
// references into the managed reconciler.
package autoscalinggroup

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/group"
)

type (
	pass = base.Pass[*v1beta1.AutoScalingGroup]
	view = base.View[group.Writer]
)

// Setup adds the AutoScalingGroup controller.
func Setup(env base.Env) error {
	return base.Kind[*v1beta1.AutoScalingGroup, group.Writer]{
		Name:   v1beta1.AutoScalingGroupKind,
		New:    func() *v1beta1.AutoScalingGroup { return &v1beta1.AutoScalingGroup{} },
		Region: func(g *v1beta1.AutoScalingGroup) string { return g.Spec.ForProvider.Region },
		Writer: func(a *clients.Account) group.Writer { return a.AutoScaling },
		Look:   look,
	}.Setup(env)
}

// validName keeps a name that AWS would refuse from failing a whole batch. Old
// groups may have spaces.
var validName = regexp.MustCompile(`^[ -9;-~]{1,255}$`)

func look(ctx context.Context, p *pass) (view, error) {
	if !validName.MatchString(p.Name) {
		return view{}, fmt.Errorf("%w: metadata.annotations[crossplane.io/external-name]: a group's name has 1 to 255 printable ASCII characters, and no colon", base.ErrNotOurs)
	}
	g, err := base.Read(p, "", p.Account.Groups, p.Name)
	if err != nil {
		return view{}, fmt.Errorf("cannot describe the group: %w", err)
	}
	if g == nil {
		return lookMissing(ctx, p)
	}
	if g.Status != "" && !p.Deleting && (p.MayCreate || p.MayUpdate) {
		showMissing(p)
		p.Account.Groups.Hurry(p.Target, true)
		return view{}, &base.Problem{Reason: "NameInUse", Err: fmt.Errorf("AWS is deleting group %q; it cannot be updated, and its name is taken until it is gone", p.Name)}
	}

	if err := p.Claim("group", group.OwnerOf(g), p.Resource.Status.AtProvider.ARN == g.ARN); err != nil {
		showMissing(p)
		return view{}, err
	}
	showGroup(p, g)
	if p.Deleting {
		result := group.Delete(input(p), p.MayUpdate)
		p.Account.Groups.Hurry(p.Target, true)
		return view{Exists: true, Plan: result.Plan}, nil
	}
	return lookExisting(ctx, p)
}

func lookMissing(ctx context.Context, p *pass) (view, error) {
	showMissing(p)
	if p.Deleting || !p.MayCreate {
		return view{}, nil
	}
	in := input(p)
	if err := p.Resolve(ctx, allFields(&in.Spec, &in.Group)); err != nil {
		return view{}, err
	}
	result, err := group.Create(in)
	if err != nil {
		return view{}, &base.Problem{Reason: "CannotCreateExternalResource", Err: fmt.Errorf("cannot create the group: %w", err)}
	}
	return view{Plan: result.Plan}, nil
}

func lookExisting(ctx context.Context, p *pass) (view, error) {
	showCapacity(p)
	in := input(p)
	fields := enforcedFields
	if p.Record.Creating {
		fields, in.Have[group.SourceInitProvider] = allFields, true
	}
	if err := p.Resolve(ctx, fields(&in.Spec, &in.Group)); err != nil {
		return view{}, err
	}

	// Plan, read what the plan wants, and plan again. A source that cannot be read
	// is reported, and holds back only its own facet.
	var unread []error
	tried := map[string]bool{}
	for {
		result, more, pending := group.Update(in), false, false
		for _, source := range result.Wants {
			if tried[source] {
				continue
			}
			tried[source], more = true, true
			if err := read(ctx, p, source, &in); errors.Is(err, clients.ErrPending) {
				pending = true
			} else if err != nil {
				unread = append(unread, fmt.Errorf("cannot describe %s: %w", plan.Path(source), err))
			}
		}
		if pending {
			return view{}, clients.ErrPending
		}
		if !more {
			showPlan(p, in, result)
			return view{Exists: true, Plan: result.Plan, Err: base.Join(unread)}, nil
		}
	}
}

func input(p *pass) group.Input {
	in := group.Input{
		Name: p.Name, Owner: p.Owner, Spec: *p.Resource.Spec.DeepCopy(),
		Record: p.Record, RecordUnreadable: p.RecordUnreadable, Adopting: p.Adopting,
		Retry: p.Resource.GetAnnotations()[v1beta1.AnnotationRetryInstanceRefresh],
		Now:   time.Now(), Lag: p.Env.Timing.Lag, Settled: p.Settled,
		Group: p.Resource.Status.AtProvider, Have: map[string]bool{},
	}
	if !p.MayUpdate && in.Group.AutoScalingGroupName != "" {
		// Neither a missing owner tag nor a refresh is then this resource's business.
		in.Owner, in.Adopting, in.Spec.ForProvider.InstanceRefresh = "", false, nil
	}
	return in
}

func read(ctx context.Context, p *pass, source string, in *group.Input) error {
	var err error
	switch a := p.Account; source {
	case group.SourceHooks:
		in.Hooks, err = readList(p, source, a.Hooks)
	case group.SourcePolicies:
		in.Policies, err = readList(p, source, a.Policies)
	case group.SourceSchedules:
		in.Schedules, err = readList(p, source, a.Schedules)
	case group.SourceNotifications:
		in.Notifications, err = readList(p, source, a.Notifications)
	case group.SourceRefreshes:
		in.Refreshes, err = readList(p, source, a.Refreshes)
	case group.SourceInitProvider:
		in.Have[source] = resolveInitialLists(ctx, p, &in.Spec)
		return nil
	}
	in.Have[source] = err == nil
	return err
}

func readList[T any](p *pass, source string, c *clients.Cache[[]T]) ([]T, error) {
	list, err := base.Read(p, source, c, p.Name)
	return plan.OrZero(list), err
}
