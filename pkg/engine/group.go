package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
)

type (
	// GroupKind is the kind of an AutoScalingGroup.
	GroupKind = Kind[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]

	// GroupOutcome is the outcome for an AutoScalingGroup.
	GroupOutcome = Outcome[v1beta1.AutoScalingGroupObservation, group.Writer]

	groupPlan = plan.Plan[group.Writer]
)

// A groupPlanning is the planning of one group.
type groupPlanning struct {
	*planning[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]

	peers Peers
	nodes nodeState

	// instances are kept out of the observation, so that the status stays bounded.
	instances []v1beta1.InstanceRecord
}

// Group returns the kind for AutoScalingGroups.
func Group(peers Peers) GroupKind {
	return GroupKind{
		Name:        v1beta1.AutoScalingGroupKind,
		Region:      func(g *v1beta1.AutoScalingGroup) string { return g.Spec.ForProvider.Region },
		Observation: func(g *v1beta1.AutoScalingGroup) *v1beta1.AutoScalingGroupObservation { return &g.Status.AtProvider },
		shownName:   func(g *v1beta1.AutoScalingGroup) string { return g.Status.AtProvider.AutoScalingGroupName },
		writer:      func(a *clients.Account) group.Writer { return a.AutoScaling },

		secondOpinion: (*clients.Account).GroupHasTags,
		beforeHarm:    []string{group.SourceHooks, group.SourceVersions},
		plan: func(ctx context.Context, p *planning[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupObservation, group.Writer]) (groupPlan, error) {
			return (&groupPlanning{planning: p, peers: peers}).planGroup(ctx)
		},
	}
}

var groupFacets = group.Facets()

// validGroupName keeps a name that AWS would refuse from failing a whole batch. Old
// groups may have spaces.
func validGroupName(name string) bool {
	return name != "" && len(name) <= 255 && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || r == ':' })
}

func (p *groupPlanning) planGroup(ctx context.Context) (groupPlan, error) {
	if !validGroupName(p.name) {
		return groupPlan{}, fmt.Errorf("%w: metadata.annotations[crossplane.io/external-name]: a group's name has 1 to 255 printable ASCII characters, and no colon", errNotOurs)
	}
	g, err := clients.Read(ctx, p.Reader, clients.Own, p.Reader.Account.Groups, p.name)
	if err != nil {
		return groupPlan{}, fmt.Errorf("cannot describe the group: %w", err)
	}
	if p.Observation.ARN != "" {
		p.shownID = plan.Digest(p.Observation.ARN)
	}
	if p.Record.Owned && p.knownAccount() == "" {
		p.AccountID = accountOf(p.Observation.ARN) // The first release kept the account only there.
	}
	if g == nil {
		if err := p.notFound(ctx); err != nil {
			return groupPlan{}, err
		}
		p.showNoGroup()
		return p.planCreate(ctx)
	}
	if err := p.foundIn(g.ARN); err != nil {
		return groupPlan{}, err
	}
	if p.ending = g.Status != ""; p.ending && !p.deleting && (p.mayCreate || p.mayUpdate) {
		p.showNoGroup()
		p.hurryIf(clients.Own, true)
		return groupPlan{}, blockedError{"NameInUse", fmt.Errorf("AWS is deleting group %q; it cannot be updated, and its name is taken until it is gone", p.name)}
	}
	if err := p.claim(ctx, found{noun: "group", id: plan.Digest(g.ARN), tag: group.OwnerOf(g)}); err != nil {
		p.showNoGroup()
		return groupPlan{}, err
	}

	p.showGroup(g)
	if p.deleting {
		p.hurryIf(clients.Own, true)
		if p.orphaning() {
			return p.planOrphan(ctx)
		}
		in := p.input()
		result, err := p.planWithReads(ctx, &in, func(in group.Input) group.Result { return group.Delete(in, p.mayUpdate) })
		return result.Plan, err
	}
	p.showCapacity(ctx)
	return p.planUpdate(ctx)
}

func (p *groupPlanning) planCreate(ctx context.Context) (groupPlan, error) {
	if p.deleting || !p.mayCreate {
		return groupPlan{}, nil
	}
	in := p.input()
	if err := p.resolve(ctx, allReferences(&in)); err != nil {
		return groupPlan{}, err
	}
	result, err := group.Create(in)
	if err != nil {
		return groupPlan{}, blockedError{"CannotCreateExternalResource", fmt.Errorf("cannot create the group: %w", err)}
	}
	p.warnings = result.Warnings
	return result.Plan, nil
}

func (p *groupPlanning) planUpdate(ctx context.Context) (groupPlan, error) {
	in, references := p.input(), enforcedReferences
	if p.Record.Creating {
		references = allReferences
	}
	var err error
	if in.Unresolved, err = p.resolveSome(ctx, references(&in)); err != nil {
		return groupPlan{}, err
	}
	if p.Record.Creating {
		in.Have[group.SourceInitProvider] = len(in.Unresolved) == 0
	}
	if err := p.addRolloutInput(ctx, &in); err != nil {
		return groupPlan{}, err
	}
	result, err := p.planWithReads(ctx, &in, group.Update)
	if err != nil {
		return groupPlan{}, err
	}
	p.warnings = result.Warnings
	p.showHeld(result.Waiting, result.Undrained)
	p.showPlan(in, result)
	p.nodes.planned, p.nodes.result = &in, result
	return result.Plan, nil
}

// planWithReads plans, reads the facets that the plan asks for, and plans again. A facet
// that cannot be read is reported, and holds back only what depends on it.
func (p *groupPlanning) planWithReads(ctx context.Context, in *group.Input, planner func(group.Input) group.Result) (group.Result, error) {
	var errs []error
	for {
		result := planner(*in)
		unread := slices.DeleteFunc(slices.Clone(result.Wants), func(source string) bool { _, tried := in.Have[source]; return tried })
		if len(unread) == 0 {
			p.Err = Join(errs...)
			return result, nil
		}
		for _, source := range unread {
			errs = append(errs, p.read(ctx, source, in))
		}
		// Only now, so that all of these reads are queued together.
		if errors.Is(errors.Join(errs...), clients.ErrPending) {
			return group.Result{}, clients.ErrPending
		}
	}
}

// read adds one source to the input, and notes there whether that worked.
func (p *groupPlanning) read(ctx context.Context, source string, in *group.Input) error {
	if _, tried := in.Have[source]; tried {
		return nil
	}
	if source == group.SourceInitProvider {
		in.Have[source] = p.resolveInitialKeys(ctx, in)
		return nil
	}
	i := slices.IndexFunc(groupFacets, func(f groupFacet) bool { return f.Name == source })
	err := groupFacets[i].Read(ctx, p.Reader, source, in)
	if in.Have[source] = err == nil; err != nil {
		return fmt.Errorf("cannot describe %s: %w", plan.Path(source), err)
	}
	return nil
}

func (p *groupPlanning) input() group.Input {
	in := group.Input{
		Name: p.name, Owner: p.owner, Spec: *p.resource.Spec.DeepCopy(),
		Record: p.Record, RecordUnreadable: p.recordUnreadable, Adopting: p.adopting,
		Now: p.Clock.Now(), Lag: p.Timing.Lag, Settled: p.settled,
		Group: p.Observation, Have: map[string]bool{},
	}
	in.Group.InstanceRecords, in.Nodes = p.instances, p.nodes.input
	in.Nodes.HooksUnrecorded, in.Nodes.KnowsCluster = p.hooksUnrecorded(), p.storedNodes() != nil
	in.Inherited = p.predecessor != nil
	if p.retagging {
		// The planner sets our owner tag where there is none.
		in.Group.Tags = slices.DeleteFunc(slices.Clone(in.Group.Tags), func(t v1beta1.ObservedTag) bool { return t.Key == plan.OwnerTag })
	}
	if p.Exists && !p.mayUpdate {
		// Without the Update policy, a missing owner tag is no drift and no refresh is owed.
		in.Owner, in.Adopting, in.Spec.ForProvider.InstanceRefresh = "", false, nil
	}
	return in
}
