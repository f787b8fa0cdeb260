package engine

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// formerName returns the AWS name that the resource had before its external name changed,
// until it is known that nothing of ours has that name.
func (e *Engine[R, O, W]) formerName() string {
	record, _ := plan.ParseRecord(e.resource.GetAnnotations()[plan.RecordAnnotation]) // The status tells too.
	name := record.Name
	if (name == "" || name == e.name) && e.resource.GetResourceStatus().AccountID != "" {
		name = e.kind.shownName(e.resource)
	}
	if name == e.name || name == e.Memory.releasedName || e.observeOnly() {
		return ""
	}
	return name
}

// guardFormerName returns an outcome that writes nothing while the AWS resource of the former
// name is ours. The new name may be a typing error, and following it would abandon that resource.
func (e *Engine[R, O, W]) guardFormerName(ctx context.Context) *Outcome[O, W] {
	former := *e
	if former.name = e.formerName(); former.name == "" {
		return nil
	}
	p := former.plan(ctx)
	p.remember()
	switch {
	case p.Verdict == Pending:
		return &p.Outcome
	case p.tagged && !p.ending:
		p.Steps, p.StoreRecord, p.ExternalName = nil, false, ""
		p.block("ExternalNameChanged", fmt.Errorf(
			"the external name is now %q, but this resource still owns %q in AWS, so nothing is written; "+
				"set the annotation %s back to %[2]q, or remove the AWS tag %[4]s from %[2]q to leave it behind",
			e.name, former.name, meta.AnnotationKeyExternalName, plan.OwnerTag))
		return &p.Outcome
	case p.unlisted && e.Clock.Now().Before(e.Memory.mayAppearUntil):
		p.awaitListing()
		return &p.Outcome
	case p.unlisted:
		if doubt := p.doubtAbsence(ctx); doubt != nil {
			return doubt
		}
	case !p.listed && e.Reader.Has(clients.Own):
		return &p.Outcome // AWS cannot be read, or the account has changed.
	}
	e.Memory.releasedName, e.Memory.presence = former.name, presence{}
	return nil
}
