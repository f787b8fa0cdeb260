package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxRepeats is how often AWS may accept the same plan before that is an error.
const maxRepeats = 4

// An applying is an Outcome whose steps are being run.
type applying[R Resource, S, W any] struct {
	Planning[R, S, W]

	cause cause
	errs  []error

	// done holds the changes that were made, and rolled the paths of those that a rollout makes.
	done   []plan.Change
	rolled []string

	// failed holds the actions of the steps that failed.
	failed []string

	// touched holds the sources that AWS may have changed.
	touched []string
}

// Apply runs the steps of an outcome that Prepare returned. The record is stored before
// any call, so that a crash cannot leave something in AWS that it does not list. The
// caller stores the returned outcome, whose record says what the calls achieved.
func (e *Engine[R, S, W]) Apply(ctx context.Context, out Outcome[S, W]) Outcome[S, W] {
	a := &applying[R, S, W]{Planning: Planning[R, S, W]{Engine: e, Outcome: out}}
	a.Conditions, a.Events = slices.Clone(out.Conditions), slices.Clone(out.Events)
	a.cause = a.findCause()
	if err := a.runSteps(ctx); err != nil {
		a.errs = append(a.errs, err)
	}
	a.Memory.justReset = a.Record.JustReset
	a.readAgain()
	a.reportChanges()
	a.Memory.repairs.add(a.done, a.cause == causeDrift, a.Clock.Now())
	a.Err = a.scheduleRetry()
	switch out.Verdict {
	case Create:
		a.concludeCreate()
	case Delete:
		if clients.Busy(a.Err) {
			a.showDeletion(nil)
		}
	default:
	}
	a.Verdict = Applied
	return a.Outcome
}

// runSteps returns an error only if the record cannot be stored, which stops all further steps.
func (a *applying[R, S, W]) runSteps(ctx context.Context) error {
	if err := a.saveRecord(ctx, nil); err != nil {
		return err
	}
	for _, s := range a.Steps {
		for _, message := range keepIf(!s.NeedsAny(a.failed), s.Disruptions) {
			a.Warn(event.Warning("DisruptiveChange", errors.New(message)))
		}
		if err := a.runStep(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (a *applying[R, S, W]) runStep(ctx context.Context, s plan.Step[W]) error {
	if s.NeedsAny(a.failed) {
		a.refused(s)
		return nil
	}
	if s.Before != nil {
		if err := a.saveRecord(ctx, s.Before); err != nil {
			return err
		}
	}
	err := clients.Explain(s.Call(ctx, a.kind.Writer(a.Reader.Account)))
	a.logWrite(s, err)
	if clients.Rejected(err) {
		if a.editRecord(s.Rejected); clients.Denied(err) {
			a.editRecord(s.Denied)
		}
	} else {
		a.touched = append(a.touched, clients.Own, s.Source)
		a.Memory.settledAt = a.Clock.Now().Add(a.Timing.Lag)
	}

	switch {
	case err == nil:
		a.succeeded(s)
	case clients.MayTakePart(err) && len(s.Parts) > 0:
		for _, part := range s.Parts {
			if err := a.runStep(ctx, part); err != nil {
				return err
			}
		}
	default:
		if clients.Rejected(err) || s.Operation == "" {
			a.refused(s)
		}
		a.failed = append(a.failed, s.Action)
		a.errs = append(a.errs, fmt.Errorf("cannot %s%s: %w", s.Action, inBrackets(s.Changes), err))
	}
	return nil
}

func (a *applying[R, S, W]) succeeded(s plan.Step[W]) {
	a.editRecord(s.Succeeded)
	if a.Exists && !a.Deleting {
		a.editRecord(func(r *plan.Record) { r.Accepted(s.Changes) })
		a.done = append(a.done, s.Changes...)
	}
	if s.Rollout {
		a.rolled = append(a.rolled, plan.Paths(s.Changes)...)
	}
	if s.Deletes {
		a.Memory.mayAppearUntil, a.Memory.presence.ending = time.Time{}, true
	}
}

// refused notes that what AWS holds for the step's fields is still not ours.
func (a *applying[R, S, W]) refused(s plan.Step[W]) {
	if a.Exists && !a.Deleting {
		a.editRecord(func(r *plan.Record) { r.Refused(s.Changes) })
	}
}

func (a *applying[R, S, W]) editRecord(edit func(*plan.Record)) {
	if edit != nil {
		record := a.Record.Clone()
		edit(&record)
		a.setRecord(record)
	}
}

// saveRecord stores the record with an edit, and takes the edit back if that fails.
func (a *applying[R, S, W]) saveRecord(ctx context.Context, edit func(*plan.Record)) error {
	before := a.Record
	if a.editRecord(edit); !a.StoreRecord {
		return nil
	}
	err := a.Store.SaveRecord(ctx, a.Record)
	if err != nil {
		a.Record = before
	}
	return err
}

// readAgain discards the reads that the calls have outdated. The new ones wake the resource.
func (a *applying[R, S, W]) readAgain() {
	slices.Sort(a.touched)
	for _, source := range slices.Compact(a.touched) {
		a.Reader.Invalidate(source)
	}
}

// scheduleRetry sets when the same steps may run again, and returns the reconcile's error.
func (a *applying[R, S, W]) scheduleRetry() error {
	last := &a.Memory.attempt
	if d := fingerprint(a.Steps); last.digest != d {
		*last = attempt{digest: d}
	}
	last.count++

	wait := a.Timing.Backoff(last.count)
	if !slices.ContainsFunc(a.errs, func(err error) bool { return !clients.Busy(err) }) {
		wait = min(wait, a.Timing.Poll) // AWS refused nothing for good, so a long wait would only delay it.
	}
	last.retryAt = a.Clock.Now().Add(wait)

	errs := a.errs
	if len(errs) > 0 {
		a.RequeueBy(last.retryAt)
	} else if last.count > maxRepeats && len(a.done) > 0 {
		errs = []error{
			errors.New("AWS accepts each repair, but the difference remains: another party may be undoing it" + inBrackets(a.done)),
		}
	}
	last.err = plan.Join(append(errs, a.Err)...)
	return last.err
}

func (a *applying[R, S, W]) concludeCreate() {
	switch {
	case a.Exists:
	case a.firstCreate && clients.NameTakenBefore(a.Err):
		// What is there was not made by this create, so initProvider must not be sent to it.
		a.setRecord(plan.Record{Name: a.Name, Named: a.Record.Named, Account: a.Record.Account})
		a.Memory.mayAppearUntil = a.Clock.Now().Add(a.Timing.Lag)
	case !clients.Rejected(a.Err):
		a.Memory.mayAppearUntil, a.Memory.sentCreate = a.Clock.Now().Add(a.Timing.Lag), true
		a.Memory.presence = presence{listed: a.Memory.presence.listed}
	case a.firstAccount:
		a.editRecord(func(r *plan.Record) { r.Account = "" }) // Correcting the credentials is then no move.
	}
	if a.Err != nil {
		return
	}
	if created := a.Record.Recreated; !a.Exists && created != nil && a.Record.ID == "" {
		// With no ID to compare, only this reply shows that the old record is outdated.
		a.Record, a.RecordUnreadable = *created, false
	}
	a.own()
}

// fingerprint tells one list of steps from another. It is never stored.
func fingerprint[W any](steps []plan.Step[W]) string {
	var all []string
	for _, s := range steps {
		all = append(all, s.Action)
		for _, c := range s.Changes {
			all = append(all, c.Path, c.Desired, c.Observed)
		}
	}
	return plan.Digest(all)
}
