package engine

import (
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Verdict tells the caller what to do with an Outcome.
type Verdict string

// The verdicts.
const (
	// Pending means that nothing can be said yet. The outcome is not to be stored.
	Pending Verdict = "Pending"

	// Waiting means that nothing can be done yet: a retry is not due, or AWS is deleting.
	Waiting Verdict = "Waiting"

	// Blocked means that a person must mend what Err names.
	Blocked Verdict = "Blocked"

	// Failed means that Err kept the engine from planning.
	Failed Verdict = "Failed"

	// UpToDate means that there is no step to run. There may still be drift.
	UpToDate Verdict = "UpToDate"

	// Create, Update and Delete mean that the steps are to be applied. Create also
	// covers the calls that finish a creation, if the policies allow no update.
	Create Verdict = "Create"
	Update Verdict = "Update"
	Delete Verdict = "Delete"

	// Gone means that a deleted resource has nothing left in AWS.
	Gone Verdict = "Gone"

	// Applied means that the steps were run. Err names those that failed.
	Applied Verdict = "Applied"
)

// An Outcome is all that the engine found, decided and did.
type Outcome[S, W any] struct {
	Verdict Verdict

	// Err belongs in the Synced condition. Beside steps, it names what could not be read.
	Err error

	// Problems are those in Err that a person is told of with an event.
	Problems []Problem

	// Blocker is what stops a deletion.
	Blocker error

	// Exists is true if AWS lists a resource that we may show.
	Exists bool

	// Status is the kind's own part of the status. The fields below it make up the rest.
	Status     S
	AccountID  string
	Creating   bool
	Conditions []xpv2.Condition
	Drift      []v1beta1.Drift
	References []v1beta1.ResolvedReference

	// Steps are those that the management policies allow.
	Steps []plan.Step[W]

	// Record is what was applied. It is to be stored only if StoreRecord is true.
	Record      plan.Record
	StoreRecord bool

	// ExternalName is set once the AWS resource is known to be ours.
	ExternalName string

	// NeedsFinalizer is true if deleting the resource could leave something behind in AWS.
	NeedsFinalizer bool

	// Events are for the resource, and Repaired names each field whose drift was undone.
	Events   []event.Event
	Repaired []string

	// RequeueAt is when to reconcile again even if nothing changes, or zero for never.
	RequeueAt time.Time

	// Hurry lists the sources that are expected to change soon.
	Hurry []string

	// Adopting is true until a resource that we did not create has our owner tag.
	Adopting bool

	// Retagging is true if the AWS resource's owner tag is to be replaced with ours.
	Retagging bool

	// firstAccount is true if the planned create is what binds the resource to its account.
	firstAccount bool

	// firstCreate is true if no earlier create can have reached AWS.
	firstCreate bool

	// SecretDigest stands for what the spec took from a Secret.
	SecretDigest string

	// id tells the AWS resource from others of its name, and storedRecord is the annotation as it was read.
	id, storedRecord string

	// RecordUnreadable is true if the stored record must be left as it is.
	RecordUnreadable bool
}

// Write puts an outcome into a resource's status and annotations.
func (k Kind[R, S, W]) Write(out Outcome[S, W], mg R) {
	status, kept := mg.GetManagedStatus(), *mg.GetManagedStatus()
	*k.Status(mg) = out.Status
	*status = kept
	status.Conditions, status.ObservedGeneration = slices.Clone(out.Conditions), mg.GetGeneration()
	*mg.GetResourceStatus() = v1beta1.ResourceStatus{
		AccountID: out.AccountID, Creating: out.Creating, Drift: out.Drift, References: out.References,
	}
	if out.ExternalName != "" && meta.GetExternalName(mg) == "" {
		meta.SetExternalName(mg, out.ExternalName)
	}
	if out.StoreRecord {
		meta.AddAnnotations(mg, map[string]string{plan.RecordAnnotation: out.Record.String()})
	}
}

func (o *Outcome[S, W]) setRecord(r plan.Record) {
	if r.ID == "" && o.id != "" && r.String() != o.storedRecord {
		r.ID = o.id // The status has it too, so it is not worth a write of its own.
	}
	o.Record, o.StoreRecord, o.Creating = r, !o.RecordUnreadable, r.Creating
}

// RequeueBy makes sure that there is another reconcile by the given time.
func (o *Outcome[S, W]) RequeueBy(at time.Time) {
	if o.RequeueAt.IsZero() || at.Before(o.RequeueAt) {
		o.RequeueAt = at
	}
}
