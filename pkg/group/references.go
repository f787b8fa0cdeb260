package group

import (
	"context"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// A block is a group's forProvider or initProvider.
type block struct {
	*v1beta1.GroupSettings

	// Path is the block's YAML path, with a trailing dot.
	Path string

	// Live is the group in AWS. It lets a reference keep its choice when the status is lost.
	Live *sdk.Group

	// FollowVersion has a reference to the main template also give its latest version.
	FollowVersion bool
}

// allReferences and enforcedReferences return fields that write into the input's spec.
func allReferences(in *Input) []reference.Field {
	return append(enforcedReferences(in), referencesOf(facets, initialBlock(in))...)
}

func enforcedReferences(in *Input) []reference.Field {
	// A version in initProvider says that the version is not to be enforced.
	versioned := plan.OrZero(mainTemplate(&in.Spec.InitProvider)).Version != nil
	return referencesOf(facets,
		block{GroupSettings: &in.Spec.ForProvider.GroupSettings, Path: "spec.forProvider.", Live: &in.Group, FollowVersion: !versioned})
}

func initialBlock(in *Input) block {
	return block{GroupSettings: &in.Spec.InitProvider, Path: "spec.initProvider.", Live: &in.Group, FollowVersion: true}
}

func referencesOf(facets []facet, b block) []reference.Field {
	var all []reference.Field
	for _, f := range facets {
		if f.references != nil {
			all = append(all, f.references(b)...)
		}
	}
	return all
}

// resolveInitialKeys finds out which entries of keyed lists initProvider holds, before
// one is removed. A failure holds back only that removal.
func (p *planning) resolveInitialKeys(ctx context.Context, in *Input) bool {
	keyed := slices.DeleteFunc(slices.Clone(facets), func(f facet) bool { return !f.keys })

	// The resolver watches only what it was last asked for, so the enforced references go along.
	unresolved := p.input()
	_, err := p.Resolver.Resolve(ctx, append(enforcedReferences(&unresolved), referencesOf(keyed, initialBlock(in))...), p.References)
	if err != nil && len(in.Unresolved) == 0 && p.MayUpdate {
		p.Report(engine.ReasonUnresolved,
			fmt.Errorf("%w; an entry that left forProvider stays in AWS until this is mended or removed, "+
				"because it may have moved to initProvider", err))
	}
	return err == nil
}

// References returns the fields of a copy of a group whose references the provider keeps resolving.
func References(g *v1beta1.AutoScalingGroup) []reference.Field {
	return enforcedReferences(&Input{Spec: *g.Spec.DeepCopy(), Group: sdk.Group{AutoScalingGroupObservation: g.Status.AtProvider}})
}
