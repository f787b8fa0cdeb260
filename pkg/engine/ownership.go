package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// ErrNotOurs wraps the error for an AWS resource that must not be written.
var ErrNotOurs = errors.New("not managed")

// A Found is an AWS resource that has our name.
type Found struct {
	// Noun words it in errors.
	Noun string

	// ID tells it from an earlier or later one of the same name.
	ID string

	// Tag is its owner tag.
	Tag *string
}

// ownerTag returns a resource's value of the owner tag.
func ownerTag(mg Resource, clusterID string) string {
	if clusterID == "" {
		return plan.Owner(mg.GetNamespace(), mg.GetName())
	}
	return plan.Owner(mg.GetNamespace(), mg.GetName()+"@"+clusterID)
}

// OwnsSomething says whether deleting a resource could leave something of its own behind in AWS.
func OwnsSomething(mg Resource) bool {
	record, _ := plan.ParseRecord(mg.GetAnnotations()[plan.RecordAnnotation]) // The status tells too.
	return record.Owned || mg.GetResourceStatus().AccountID != ""
}

// Claim decides whether an AWS resource that exists may be managed.
func (p *Planning[R, S, W]) Claim(ctx context.Context, f Found) error {
	if ObservesOnly(p.Resource) {
		return nil // Anyone's resource may be observed.
	}
	if err := p.correctRecord(f); err != nil {
		return err
	}
	adopting, err := p.decideOwner(ctx, f)
	p.Tagged = f.Tag != nil && err == nil && !adopting
	switch {
	case err != nil:
		return err
	case adopting && p.Deleting && p.MayUpdate:
		// An adoption that never set our tag must not delete the AWS resource. But a
		// record means that we tried to set the tag, and a stale read could be hiding it.
		if p.recorded && !p.Settled {
			p.RequeueBy(p.Memory.settledAt)
			return clients.ErrPending
		}
		return ErrNotOurs
	case p.Deleting:
		if !adopting {
			// The deletion stores a record, which must not hide that the AWS resource is ours.
			p.Record.Owned, p.Record.ID = true, f.ID
		}
		return p.findSuccessor(ctx)
	case adopting:
		p.Record = p.adoptionRecord(f.ID)
	default:
		p.id, p.Record.Account, p.AccountID = f.ID, p.Account, p.Account
		p.own()
	}
	p.Adopting, p.NeedsFinalizer = adopting, true
	return nil
}

// decideOwner says whether the AWS resource is being adopted, and fails if it is not ours.
func (p *Planning[R, S, W]) decideOwner(ctx context.Context, f Found) (adopting bool, err error) {
	// Without a record, a status that has an account shows that it was ours, not only observed.
	inStatus := p.ShownID == f.ID
	known := p.Record.Owned && (inStatus || p.Record.ID == f.ID) || !p.recorded && inStatus && p.AccountID != ""
	if tag := plan.OrZero(f.Tag); f.Tag != nil && tag != p.Owner {
		if tag == ownerTag(p.Resource, "") && (known || p.Record.Owned) {
			p.Retagging = true // An earlier release tagged it, with no cluster ID.
			return false, nil
		}
		if p.Retagging, err = p.inherits(ctx, tag); p.Retagging || err != nil {
			return true, err
		}
	}
	adopting, err = plan.Claim{
		Noun: f.Noun, Name: p.Name, Owner: p.Owner, Tag: f.Tag,
		UserNamed: meta.GetExternalName(p.Resource) != "" && !p.Record.Named, Known: known,
	}.Decide()
	if err != nil {
		return false, fmt.Errorf("%w: %w", ErrNotOurs, err)
	}
	return adopting, nil
}

// own notes that the AWS resource is ours. Only now is the external name set: set
// earlier, it would read as the user's wish to adopt whatever has that name.
func (p *Planning[R, S, W]) own() {
	record := p.Record
	record.Owned, record.Named = true, record.Named || meta.GetExternalName(p.Resource) == ""
	p.ExternalName, p.AccountID = p.Name, cmp.Or(p.AccountID, record.Account)
	p.setRecord(record)
}
