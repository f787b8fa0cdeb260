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

// errNotOurs wraps the error for an AWS resource that must not be written.
var errNotOurs = errors.New("not managed")

// A found is an AWS resource that has our name.
type found struct {
	// noun words it in errors.
	noun string

	// id tells it from an earlier or later one of the same name.
	id string

	// tag is its owner tag.
	tag *string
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

// claim decides whether an AWS resource that exists may be managed.
func (p *planning[R, O, W]) claim(ctx context.Context, f found) error {
	if p.observeOnly() {
		return nil // Anyone's resource may be observed.
	}
	if err := p.correctRecord(f); err != nil {
		return err
	}
	adopting, err := p.decideOwner(ctx, f)
	p.tagged = f.tag != nil && err == nil && !adopting
	switch {
	case err != nil:
		return err
	case adopting && p.deleting && p.mayUpdate:
		// An adoption that never set our tag must not delete the AWS resource. But a
		// record means that we tried to set the tag, and a stale read could be hiding it.
		if p.recorded && !p.settled {
			p.requeueBy(p.Memory.settledAt)
			return clients.ErrPending
		}
		return errNotOurs
	case p.deleting:
		if !adopting {
			// The deletion stores a record, which must not hide that the AWS resource is ours.
			p.Record.Owned, p.Record.ID = true, f.id
		}
		return p.findSuccessor(ctx)
	case adopting:
		p.Record = p.adoptionRecord(f.id)
	default:
		p.id, p.Record.Account, p.AccountID = f.id, p.account, p.account
		p.own()
	}
	p.adopting, p.NeedsFinalizer = adopting, true
	return nil
}

// decideOwner says whether the AWS resource is being adopted, and fails if it is not ours.
func (p *planning[R, O, W]) decideOwner(ctx context.Context, f found) (adopting bool, err error) {
	// Without a record, a status that has an account shows that it was ours, not only observed.
	inStatus := p.shownID == f.id
	known := p.Record.Owned && (inStatus || p.Record.ID == f.id) || !p.recorded && inStatus && p.AccountID != ""
	if tag := plan.OrZero(f.tag); f.tag != nil && tag != p.owner {
		if tag == ownerTag(p.resource, "") && (known || p.Record.Owned) {
			p.retagging = true // An earlier release tagged it, with no cluster ID.
			return false, nil
		}
		if p.retagging, err = p.inherits(ctx, tag); p.retagging || err != nil {
			return true, err
		}
	}
	adopting, err = plan.Claim{
		Noun: f.noun, Name: p.name, Owner: p.owner, Tag: f.tag,
		UserNamed: meta.GetExternalName(p.resource) != "" && !p.Record.Named, Known: known,
	}.Decide()
	if err != nil {
		return false, fmt.Errorf("%w: %w", errNotOurs, err)
	}
	return adopting, nil
}

// own notes that the AWS resource is ours. Only now is the external name set: set
// earlier, it would read as the user's wish to adopt whatever has that name.
func (p *planning[R, O, W]) own() {
	record := p.Record
	record.Owned, record.Named = true, record.Named || meta.GetExternalName(p.resource) == ""
	p.ExternalName, p.AccountID = p.name, cmp.Or(p.AccountID, record.Account)
	p.setRecord(record)
}
