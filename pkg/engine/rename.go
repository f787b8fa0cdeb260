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
func (e *Engine[R, S, W]) formerName() string {
	record, _ := plan.ParseRecord(e.Resource.GetAnnotations()[plan.RecordAnnotation]) // The status tells too.
	name := record.Name
	if (name == "" || name == e.Name) && e.Resource.GetResourceStatus().AccountID != "" {
		name = e.kind.ShownName(e.Resource)
	}
	if name == e.Name || name == e.Memory.releasedName || ObservesOnly(e.Resource) {
		return ""
	}
	return name
}

// guardFormerName returns an outcome that writes nothing while the AWS resource of the former
// name is ours. The new name may be a typing error, and following it would abandon that resource.
func (e *Engine[R, S, W]) guardFormerName(ctx context.Context) *Outcome[S, W] {
	former := *e
	if former.Name = e.formerName(); former.Name == "" {
		return nil
	}
	p := former.plan(ctx)
	p.remember()
	switch {
	case p.Verdict == Pending:
		return &p.Outcome
	case p.Tagged && !p.Ending:
		p.Steps, p.StoreRecord, p.ExternalName = nil, false, ""
		p.block("ExternalNameChanged", fmt.Errorf(
			"the external name is now %q, but this resource still owns %q in AWS, so nothing is written; "+
				"set the annotation %s back to %[2]q, or remove the AWS tag %[4]s from %[2]q to leave it behind",
			e.Name, former.Name, meta.AnnotationKeyExternalName, plan.OwnerTag))
		return &p.Outcome
	case p.unlisted && e.Clock.Now().Before(e.Memory.mayAppearUntil):
		p.awaitListing()
		return &p.Outcome
	case p.unlisted:
		if doubt := p.doubtAbsence(ctx); doubt != nil {
			return doubt
		}
	case !p.Listed && e.Reader.Has(clients.Own):
		return &p.Outcome // AWS cannot be read, or the account has changed.
	}
	e.Memory.releasedName, e.Memory.presence = former.Name, presence{}
	return nil
}
