package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// ReasonUnresolved is the reason of the event for a broken reference. It is Crossplane's own.
const ReasonUnresolved event.Reason = "CannotResolveResourceReferences"

// Resolve resolves references, and shows them in the status. Its error stops all writes.
func (p *Planning[R, S, W]) Resolve(ctx context.Context, fields []reference.Field) error {
	before := p.References
	var err error
	if p.References, err = p.Resolver.Resolve(ctx, fields, before); p.Exists {
		p.warnOfLostResources(before)
	}
	if err != nil {
		return Problem{ReasonUnresolved, err}
	}
	return nil
}

// ResolveSome is resolve for an AWS resource that exists. It reports broken references,
// and returns their fields' paths, so that the plan can go on without them.
func (p *Planning[R, S, W]) ResolveSome(ctx context.Context, fields []reference.Field) (unresolved []string, err error) {
	err = p.Resolve(ctx, fields)
	// An adoption with a broken reference sets no tag, so that it can be deleted without harm.
	if broken, ok := errors.AsType[*reference.UnresolvedError](err); ok && !p.Adopting {
		p.Report(ReasonUnresolved, broken)
		return broken.Paths, nil
	}
	return nil, err
}

// warnOfLostResources names what a selector chose before and no longer does. A changed
// label elsewhere is enough to take a subnet or a target group from a running group.
func (p *Planning[R, S, W]) warnOfLostResources(before []v1beta1.ResolvedReference) {
	for _, old := range before {
		sameQuery := func(r v1beta1.ResolvedReference) bool { return r.Path == old.Path && r.Fingerprint == old.Fingerprint }
		stillThere := func(r v1beta1.ResolvedReference) bool {
			return r.Path == old.Path && (r.Value == old.Value || r.Name == old.Name && r.Namespace == old.Namespace)
		}
		if slices.ContainsFunc(p.References, sameQuery) && !slices.ContainsFunc(p.References, stillThere) {
			p.Events = append(p.Events, event.Warning("SelectorLostResource", fmt.Errorf(
				"%s: the selector no longer chooses %s %s (%s)", old.Path, old.Kind, path.Join(old.Namespace, old.Name), old.Value)))
		}
	}
}
