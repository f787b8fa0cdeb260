package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func (p *Planning[R, S, W]) readRecord() {
	annotation := p.Resource.GetAnnotations()[plan.RecordAnnotation]
	record, err := plan.ParseRecord(annotation)
	if record.Name != p.Name {
		// The external name changed, so the record is about another AWS resource.
		record = plan.Record{Name: p.Name, Account: record.Account}
	}
	record.Named = record.Named && meta.GetExternalName(p.Resource) != ""
	if !p.Settled {
		record.JustReset = p.Memory.justReset
	}
	p.Record, p.storedRecord, p.recorded, p.RecordUnreadable = record, annotation, annotation != "" && err == nil, err != nil
	if err == nil {
		p.RemoveCondition(v1beta1.TypeRecordReadable)
		return
	}
	p.SetCondition(v1beta1.TypeRecordReadable, corev1.ConditionFalse, "Unreadable", fmt.Sprintf(
		"cannot read the annotation %s: %v; until it is restored or removed, nothing is removed from AWS or reset",
		plan.RecordAnnotation, err))
}

// correctRecord drops from the record what AWS or the status contradicts.
func (p *Planning[R, S, W]) correctRecord(f Found) error {
	r, inStatus := &p.Record, p.ShownID == f.ID
	switch replaced := r.ID != "" && r.ID != f.ID; {
	case replaced && r.Recreated != nil:
		*r = r.Recreated.Clone()
	case replaced && !p.Settled && !inStatus:
		// A stale read can still show the AWS resource that was there before.
		p.RequeueBy(p.Memory.settledAt)
		return clients.ErrPending
	case replaced:
		*r = plan.Record{Name: p.Name, Named: r.Named}
	case p.Settled:
		r.Recreated = nil
	}

	// The status can show that creation ended after this record was written. One without
	// an account is the first release's, which does not tell.
	if inStatus && p.AccountID != "" && !p.Creating {
		r.Creating = false
	}
	return nil
}

// takeRecord makes the plan's record the one to store. A plan that the management
// policies do not let run applies nothing, and so records nothing.
func (p *Planning[R, S, W]) takeRecord() {
	switch {
	case !p.planned || p.Deleting:
	case !p.Exists && len(p.Steps) > 0:
		p.takeCreateRecord()
	case p.Exists && (p.MayUpdate || p.MayCreate && p.Record.Creating):
		p.next.KeepProposed(changesOf(p.Steps), p.Record)
		if len(p.next.Absent) > 0 && !p.Settled {
			// What we applied a moment ago may not be listed yet, so it stays recorded.
			for _, k := range p.next.Absent {
				p.next.Add(k)
			}
			p.RequeueBy(p.Memory.settledAt)
		}
		p.setRecord(p.next)
	}
}

// keepNewlyAbsent keeps the keys that only the last read lacks: one reply is not enough to forget them.
func (p *Planning[R, S, W]) keepNewlyAbsent(absentBefore []plan.Key) {
	for _, k := range p.next.Absent {
		if !slices.Contains(absentBefore, k) {
			p.next.Add(k)
			p.RequeueIn(p.Timing.FirstRetry)
		}
	}
}

// takeCreateRecord keeps the record of a resource that is created again, in case it is still there.
func (p *Planning[R, S, W]) takeCreateRecord() {
	record := p.createRecord()
	p.firstAccount, p.firstCreate = p.KnownAccount() == "", !p.hadOne() && len(p.Record.Fields) == 0
	if p.hadOne() && !p.Memory.presence.ending {
		created := record
		record = p.Record.Clone()
		record.ID, record.Owned, record.Account, record.Recreated = cmp.Or(record.ID, p.ShownID), record.Owned ||
			!p.recorded, p.Account, &created
	} else {
		p.RecordUnreadable = false // What it was about is gone.
	}
	p.setRecord(record)
}

// createRecord returns the record of what the planned create applies. All of that is
// ours if the AWS resource comes to exist with our tag.
func (p *Planning[R, S, W]) createRecord() plan.Record {
	record := p.next
	record.Account, record.Unconfirmed, record.Proposed = p.Account, nil, nil
	return record
}

func changesOf[W any](steps []plan.Step[W]) []plan.Change {
	var all []plan.Change
	for _, s := range steps {
		all = append(all, s.Changes...)
	}
	return all
}
