package group

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

type (
	// Kind is the engine's kind for an AutoScalingGroup.
	Kind = engine.Kind[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupStatus, Writer]

	// Outcome is the engine's outcome for an AutoScalingGroup.
	Outcome = engine.Outcome[v1beta1.AutoScalingGroupStatus, Writer]

	callPlan = plan.Plan[Writer]
)

type enginePlanning = engine.Planning[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupStatus, Writer]

// A planning is the planning of one group.
type planning struct {
	*engine.Planning[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupStatus, Writer]

	peers Peers
	nodes nodeState

	// instances are kept out of the observation, so that the status stays bounded.
	instances []sdk.Instance
}

// NewKind returns the kind for one AutoScalingGroup. Without link, as in a preview, its nodes are not looked after.
func NewKind(peers Peers, link nodes.Link) Kind {
	return Kind{
		Name:          v1beta1.AutoScalingGroupKind,
		Region:        func(g *v1beta1.AutoScalingGroup) string { return g.Spec.ForProvider.Region },
		Status:        func(g *v1beta1.AutoScalingGroup) *v1beta1.AutoScalingGroupStatus { return &g.Status },
		ShownName:     func(g *v1beta1.AutoScalingGroup) string { return g.Status.AtProvider.AutoScalingGroupName },
		Writer:        func(a *clients.Account) Writer { return a.AutoScaling },
		SecondOpinion: hasTags,
		BeforeHarm:    []string{SourceHooks, rollout.SourceVersions},
		Plan: func(ctx context.Context, base *enginePlanning) (callPlan, error) {
			p := &planning{Planning: base, peers: peers}
			if link == nil {
				return p.planGroup(ctx)
			}
			return p.planWithNodes(ctx, link)
		},
	}
}

// validGroupName keeps a name that AWS would refuse from failing a whole batch. Old
// groups may have spaces.
func validGroupName(name string) bool {
	return name != "" && len(name) <= 255 && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || r == ':' })
}

func (p *planning) planGroup(ctx context.Context) (callPlan, error) {
	if !validGroupName(p.Name) {
		return callPlan{},
			fmt.Errorf("%w: metadata.annotations[crossplane.io/external-name]: a group's name has 1 to 255 printable ASCII characters, "+
				"and no colon", engine.ErrNotOurs)
	}
	g, err := clients.Read(ctx, p.Reader, clients.Own, clients.Groups, p.Name)
	if err != nil {
		return callPlan{}, fmt.Errorf("cannot describe the group: %w", err)
	}
	if p.Status.AtProvider.ARN != "" {
		p.ShownID = plan.Digest(p.Status.AtProvider.ARN)
	}
	if p.Record.Owned && p.KnownAccount() == "" {
		p.AccountID = engine.AccountOf(p.Status.AtProvider.ARN) // The first release kept the account only there.
	}
	if g == nil {
		if err := p.NotFound(ctx); err != nil {
			return callPlan{}, err
		}
		p.showNoGroup()
		return p.planCreate(ctx)
	}
	if err := p.FoundIn(g.ARN); err != nil {
		return callPlan{}, err
	}
	if p.Ending = g.Status != ""; p.Ending && !p.Deleting && (p.MayCreate || p.MayUpdate) {
		p.showNoGroup()
		p.HurryIf(clients.Own, true)
		return callPlan{}, engine.Problem{Reason: "NameInUse",
			Err: plan.Passing(fmt.Errorf("AWS is deleting group %q; it cannot be updated, and its name is taken until it is gone", p.Name))}
	}
	if err := p.Claim(ctx, engine.Found{Noun: "group", ID: plan.Digest(g.ARN), Tag: OwnerOf(g.Tags)}); err != nil {
		p.showNoGroup()
		return callPlan{}, err
	}

	p.showGroup(g)
	if p.Deleting {
		p.HurryIf(clients.Own, true)
		if p.Orphaning() {
			return p.planOrphan(ctx)
		}
		in := p.input()
		result, err := p.planWithReads(ctx, &in, func(in Input) Result { return Delete(in, p.MayUpdate) })
		return result.Plan, err
	}
	p.showCapacity(ctx)
	p.showReady()
	return p.planUpdate(ctx)
}

func (p *planning) planCreate(ctx context.Context) (callPlan, error) {
	if p.Deleting || !p.MayCreate {
		return callPlan{}, nil
	}
	in := p.input()
	if err := p.Resolve(ctx, allReferences(&in)); err != nil {
		return callPlan{}, err
	}
	result, err := Create(in)
	if err != nil {
		return callPlan{}, engine.Problem{Reason: "CannotCreateExternalResource", Err: fmt.Errorf("cannot create the group: %w", err)}
	}
	p.Warnings = result.Warnings
	return result.Plan, nil
}

func (p *planning) planUpdate(ctx context.Context) (callPlan, error) {
	in, references := p.input(), enforcedReferences
	if p.Record.Creating {
		references = allReferences
	}
	var err error
	if in.Unresolved, err = p.ResolveSome(ctx, references(&in)); err != nil {
		return callPlan{}, err
	}
	if p.Record.Creating {
		in.Have[SourceInitProvider] = len(in.Unresolved) == 0
	}
	if err := p.addRolloutInput(ctx, &in); err != nil {
		return callPlan{}, err
	}
	result, err := p.planWithReads(ctx, &in, Update)
	if err != nil {
		return callPlan{}, err
	}
	p.Warnings = result.Warnings
	p.showHeld(result)
	for _, f := range facets {
		if f.status != nil {
			f.status(p, in, result)
		}
	}
	p.nodes.planned, p.nodes.result = &in, result
	return result.Plan, nil
}

// planWithReads plans, reads the facets that the plan asks for, and plans again. A facet
// that cannot be read is reported, and holds back only what depends on it.
func (p *planning) planWithReads(ctx context.Context, in *Input, planner func(Input) Result) (Result, error) {
	var errs []error
	for {
		result := planner(*in)
		unread := slices.DeleteFunc(slices.Clone(result.Wants), func(source string) bool { _, tried := in.Have[source]; return tried })
		if len(unread) == 0 {
			p.Err = plan.Join(errs...)
			return result, nil
		}
		for _, source := range unread {
			errs = append(errs, p.read(ctx, source, in))
		}
		// Only now, so that all of these reads are queued together.
		if errors.Is(errors.Join(errs...), clients.ErrPending) {
			return Result{}, clients.ErrPending
		}
	}
}

// read adds one source to the input, and notes there whether that worked.
func (p *planning) read(ctx context.Context, source string, in *Input) error {
	if _, tried := in.Have[source]; tried {
		return nil
	}
	if source == SourceInitProvider {
		in.Have[source] = p.resolveInitialKeys(ctx, in)
		return nil
	}
	i := slices.IndexFunc(facets, func(f facet) bool { return f.name == source })
	err := facets[i].read(ctx, p.Reader, in)
	if in.Have[source] = err == nil; err != nil {
		return fmt.Errorf("cannot describe %s: %w", plan.Path(source), err)
	}
	return nil
}

func (p *planning) input() Input {
	in := Input{
		Name: p.Name, Owner: p.Owner, Spec: *p.Resource.Spec.DeepCopy(),
		Record: p.Record, RecordUnreadable: p.RecordUnreadable, Adopting: p.Adopting,
		Now: p.Clock.Now(), Lag: p.Timing.Lag, Settled: p.Settled,
		Group: sdk.Group{AutoScalingGroupObservation: p.Status.AtProvider}, Have: map[string]bool{},
	}
	in.Group.Members, in.Nodes = p.instances, p.nodes.input
	in.Nodes.HooksUnrecorded, in.Nodes.KnowsCluster = p.hooksUnrecorded(), p.storedNodes() != nil
	in.Inherited = p.Predecessor != nil
	if p.Retagging {
		// The planner sets our owner tag where there is none.
		in.Group.Tags = slices.DeleteFunc(slices.Clone(in.Group.Tags), func(t v1beta1.ObservedTag) bool { return t.Key == plan.OwnerTag })
	}
	if p.Exists && !p.MayUpdate {
		// Without the Update policy, a missing owner tag is no drift and no refresh is due.
		in.Owner, in.Adopting, in.Spec.ForProvider.InstanceRefresh = "", false, nil
	}
	return in
}
