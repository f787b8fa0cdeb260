package engine

import (
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// errNotOurs wraps the error for an AWS resource that must not be written.
var errNotOurs = errors.New("not managed")

func (p *planning[R, O, W]) readRecord() {
	record, err := plan.ParseRecord(p.resource.GetAnnotations()[plan.RecordAnnotation])
	if record.Name != p.name {
		record = plan.Record{Name: p.name} // The external name changed, so the record is about another AWS resource.
	}
	record.Named = record.Named && meta.GetExternalName(p.resource) != ""
	p.Record, p.recordUnreadable = record, err != nil
	if err == nil {
		p.removeCondition(v1beta1.TypeRecordReadable)
		return
	}
	p.setCondition(v1beta1.TypeRecordReadable, corev1.ConditionFalse, "Unreadable", fmt.Sprintf(
		"cannot read the annotation %s: %v; until it is restored or removed, nothing is removed from AWS or reset", plan.RecordAnnotation, err))
}

// claim decides whether an AWS resource that exists may be managed. tag is its owner
// tag, and inStatus is true if the status has this very resource's ID.
func (p *planning[R, O, W]) claim(noun string, tag *string, inStatus bool) error {
	if !p.mayCreate && !p.mayUpdate && !p.mayDelete {
		return nil // Anyone's resource may be observed.
	}
	adopting, err := plan.Claim{
		Noun: noun, Name: p.name, Owner: p.owner, Tag: tag,
		UserNamed: meta.GetExternalName(p.resource) != "" && !p.Record.Named,
		Known:     inStatus && p.Record.Owned,
	}.Decide()
	if err != nil {
		return fmt.Errorf("%w: %w", errNotOurs, err)
	}
	if adopting && p.deleting && p.mayUpdate {
		// An adoption that never set our tag must not delete the AWS resource. But a
		// record means that we tried to set the tag, and a stale read could be hiding it.
		if _, recorded := p.resource.GetAnnotations()[plan.RecordAnnotation]; recorded && !p.settled {
			p.requeueBy(p.Memory.settledAt)
			return clients.ErrPending
		}
		return errNotOurs
	}
	p.adopting, p.NeedsFinalizer = adopting, !p.deleting
	switch {
	case adopting:
		p.Record = plan.Record{Name: p.name}
	case !p.deleting:
		p.own()
	}
	return nil
}

// own notes that the AWS resource is ours. Only now is the external name set: set
// earlier, it would read as the user's wish to adopt whatever has that name.
func (p *planning[R, O, W]) own() {
	record := p.Record
	record.Owned, record.Named = true, record.Named || meta.GetExternalName(p.resource) == ""
	p.ExternalName = p.name
	p.setRecord(record)
}

// takeRecord makes the plan's record the one to store. A plan that the management
// policies do not let run applies nothing, and so records nothing.
func (p *planning[R, O, W]) takeRecord() {
	switch {
	case !p.planned || p.deleting:
	case !p.Exists && len(p.Steps) > 0:
		p.recordUnreadable = false // What it was about is gone.
		p.setRecord(p.next)
	case p.Exists && (p.mayUpdate || p.mayCreate && p.Record.Creating):
		if len(p.next.Absent) > 0 && !p.settled {
			// What we applied a moment ago may not be listed yet, so it stays recorded.
			for _, k := range p.next.Absent {
				p.next.Add(k)
			}
			p.requeueBy(p.Memory.settledAt)
		}
		p.setRecord(p.next)
	}
}
