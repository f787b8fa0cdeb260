package base

import (
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

func (p *Pass[R]) readRecord() {
	record, err := plan.ParseRecord(p.Resource.GetAnnotations()[plan.RecordAnnotation])
	if record.Name != p.Name {
		record = plan.Record{Name: p.Name} // What was applied to another says nothing about this one.
	}
	record.Named = record.Named && meta.GetExternalName(p.Resource) != ""
	p.Record, p.RecordUnreadable = record, err != nil
	p.SetProblem(v1beta1.TypeRecordReadable, corev1.ConditionFalse, "Unreadable", err != nil, fmt.Sprintf(
		"cannot read the annotation %s: %v; until it is restored or removed, nothing is removed from AWS or reset", plan.RecordAnnotation, err))
}

// ErrNotOurs wraps the error for an AWS resource that must not be written.
var ErrNotOurs = errors.New("not managed")

// Claim decides whether an AWS resource that exists may be managed. tag is its
// owner tag. same says whether it is the very one in the status, by ID. Return
// its error from Look.
func (p *Pass[R]) Claim(noun string, tag *string, same bool) error {
	named := meta.GetExternalName(p.Resource) != ""
	if !p.MayCreate && !p.MayUpdate && !p.MayDelete {
		return nil // Anything may be looked at.
	}
	adopting, err := plan.Claim{
		Noun: noun, Name: p.Name, Owner: p.Owner, Tag: tag,
		UserNamed: named && !p.Record.Named,
		Known:     same && p.Record.Owned,
	}.Decide()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotOurs, err)
	}
	if adopting && p.Deleting && p.MayUpdate {
		// Deleting an adoption that never went through must not take the AWS resource
		// along. With a record, though, our tag may only be missing from a stale read.
		if _, recorded := p.Resource.GetAnnotations()[plan.RecordAnnotation]; recorded && !p.Settled {
			p.RecheckIn(time.Until(p.memory.settledAt))
			return clients.ErrPending
		}
		return ErrNotOurs
	}
	if p.Adopting = adopting; adopting {
		p.Record = plan.Record{Name: p.Name}
	}
	if !p.Deleting {
		meta.AddFinalizer(p.Resource, managed.FinalizerName)
		if !adopting {
			p.own()
		}
	}
	return nil
}

// own notes that the AWS resource is ours, and only now sets the external name.
func (p *Pass[R]) own() {
	if meta.GetExternalName(p.Resource) == "" {
		meta.SetExternalName(p.Resource, p.Name)
		p.Record.Named = true
	}
	p.Record.Owned = true
	p.setRecord(p.Record)
}

func (p *Pass[R]) setRecord(r plan.Record) {
	p.Record = r
	if !p.RecordUnreadable {
		meta.AddAnnotations(p.Resource, map[string]string{plan.RecordAnnotation: r.String()})
	}
}
