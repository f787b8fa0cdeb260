package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A rename makes a second resource for one AWS name, and deletes the first. The second
// then sets the owner tag, which proves that its credentials reach the same AWS resource.
// Until then the first deletes nothing.

// inherits says whether the owner tag is that of a resource in our namespace that was deleted.
// If so, that resource becomes the predecessor.
func (p *Planning[R, S, W]) inherits(ctx context.Context, tag string) (bool, error) {
	if p.Deleting || !p.MayUpdate {
		return false, nil
	}
	others, err := p.sameName(ctx)
	owners := slices.DeleteFunc(others, func(o R) bool {
		return tag != ownerTag(o, p.ClusterID) && (tag != ownerTag(o, "") || !OwnsSomething(o))
	})
	// A resource of the same name can have been made again since one was orphaned.
	if len(owners) == 0 || slices.ContainsFunc(owners, func(o R) bool { return !meta.WasDeleted(o) }) {
		return false, err
	}
	p.Predecessor = owners[len(owners)-1]
	return true, err
}

// adoptionRecord starts the record of an adopted AWS resource. A predecessor hands on where
// its rollout stands and which template versions it trusted, but no field.
func (p *Planning[R, S, W]) adoptionRecord(id string) plan.Record {
	record := plan.Record{Name: p.Name, ID: id, Account: p.Record.Account}
	if p.Predecessor != nil {
		theirs, _ := plan.ParseRecord(p.Predecessor.GetAnnotations()[plan.RecordAnnotation]) // Without one it hands on nothing.
		record.Launch, record.Refresh, record.Versions = theirs.Launch, theirs.Refresh, theirs.Versions
	}
	return record
}

// findSuccessor finds a resource that is waiting to take over what we would delete.
func (p *Planning[R, S, W]) findSuccessor(ctx context.Context) error {
	others, err := p.sameName(ctx)
	for _, o := range others {
		record, _ := plan.ParseRecord(o.GetAnnotations()[plan.RecordAnnotation]) // Without one it owns nothing.
		hasItsOwn := record.Owned && record.Name == p.Name && record.Account != p.Account
		if !meta.WasDeleted(o) && !hasItsOwn && v1beta1.MayUpdate(o) {
			p.successor = o.GetName()
		}
	}
	return err
}

// awaitSuccessor is the plan for a deletion that has become a hand-over.
func (p *Planning[R, S, W]) awaitSuccessor() plan.Plan[W] {
	return plan.Plan[W]{Record: p.Record, Blockers: []error{plan.Passing(fmt.Errorf(
		"%s %s has the same external name, and is taking over; if that lasts, mend or delete it", p.kind.Name, p.successor))}}
}

// sameName returns the other resources of our namespace that have our AWS name and region.
func (p *Planning[R, S, W]) sameName(ctx context.Context) ([]R, error) {
	if p.SameName == nil {
		return nil, nil
	}
	all, err := p.SameName(ctx, p.Name)
	if err != nil {
		return nil, fmt.Errorf("cannot list the resources with the same external name: %w", err)
	}
	var others []R
	for _, mg := range all {
		if o, ok := mg.(R); ok && o.GetUID() != p.Resource.GetUID() && p.kind.Region(o) == p.kind.Region(p.Resource) {
			others = append(others, o)
		}
	}
	return others, nil
}
