package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/facet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	forProvider  = "spec.forProvider."
	initProvider = "spec.initProvider."
)

type groupFacet = facet.Facet[group.Input, facet.GroupBlock]

// allReferences and enforcedReferences return fields that write into the input's spec.
func allReferences(in *group.Input) []reference.Field {
	return append(enforcedReferences(in), referencesOf(groupFacets, initialBlock(in))...)
}

func enforcedReferences(in *group.Input) []reference.Field {
	// A version in initProvider says that the version is not to be enforced.
	initial := in.Spec.InitProvider
	versioned := plan.OrZero(initial.LaunchTemplate).Version != nil ||
		plan.OrZero(plan.OrZero(plan.OrZero(initial.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification).Version != nil
	return referencesOf(groupFacets, facet.GroupBlock{GroupSettings: &in.Spec.ForProvider.GroupSettings, Path: forProvider, Live: &in.Group, FollowVersion: !versioned})
}

func initialBlock(in *group.Input) facet.GroupBlock {
	return facet.GroupBlock{GroupSettings: &in.Spec.InitProvider, Path: initProvider, Live: &in.Group, FollowVersion: true}
}

func referencesOf[Input, Block any](facets []facet.Facet[Input, Block], b Block) []reference.Field {
	var all []reference.Field
	for _, f := range facets {
		if f.References != nil {
			all = append(all, f.References(b)...)
		}
	}
	return all
}

// resolveInitialKeys finds out which entries of keyed lists initProvider holds, before
// one is removed. A failure holds back only that removal.
func (p *groupPlanning) resolveInitialKeys(ctx context.Context, in *group.Input) bool {
	keyed := slices.DeleteFunc(slices.Clone(groupFacets), func(f groupFacet) bool { return !f.Keys })

	// The resolver watches only what it was last asked for, so the enforced references go along.
	unresolved := p.input()
	_, err := p.Resolver.Resolve(ctx, append(enforcedReferences(&unresolved), referencesOf(keyed, initialBlock(in))...), p.References)
	if err != nil && len(in.Unresolved) == 0 && p.mayUpdate {
		p.needsPerson(reasonUnresolved, fmt.Errorf("%w; an entry that left forProvider stays in AWS until this is mended or removed, because it may have moved to initProvider", err))
	}
	return err == nil
}
