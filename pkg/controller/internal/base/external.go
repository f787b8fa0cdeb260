package base

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/words"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const maxDrift = 50

// errStop ends a pass from Observe. A conflict is the one error on which the
// managed reconciler returns without an event or a status of its own.
var errStop = kerrors.NewConflict(schema.GroupResource{}, "", errors.New("pass stopped"))

// external is the managed reconciler's view of a pass. Observe is "the plan is
// empty", and Create, Update and Delete are "run the plan".
type external[R Resource, W any] struct {
	*reconciler[R, W]

	pass *Pass[R]
	view View[W]

	// steps are those of the plan that the management policies allow.
	steps []plan.Step[W]
}

func (e *external[R, W]) Observe(ctx context.Context, _ R) (managed.ExternalObservation, error) {
	p := e.pass
	err := e.lookFreshly(ctx)
	problem, isProblem := errors.AsType[*Problem](err)
	switch {
	case p.stop != notStopped:
		return managed.ExternalObservation{}, errStop
	case errors.Is(err, clients.ErrPending):
		p.stop = stoppedQuietly
		return managed.ExternalObservation{}, errStop
	case errors.Is(err, ErrNotOurs) && p.Deleting:
		return managed.ExternalObservation{}, nil
	case errors.Is(err, ErrNotOurs):
		return e.fail("NotOwned", err)
	case isProblem:
		return e.fail(problem.Reason, err)
	case err != nil:
		return managed.ExternalObservation{}, err
	case !e.view.Exists && !p.Deleting && !p.MayCreate:
		return e.fail("CannotObserveExternalResource", fmt.Errorf("external resource does not exist: AWS has none named %q in %s, and spec.managementPolicies does not allow Create",
			p.Name, e.kind.Region(p.Resource)))
	case len(e.steps) == 0 && e.view.Err != nil:
		return managed.ExternalObservation{}, e.view.Err
	case len(e.steps) == 0 && e.view.Exists && p.Deleting:
		// Only waiting. The sweep wakes us, with no event or retry in between.
		p.SetCondition(xpv2.TypeSynced, corev1.ConditionTrue, xpv2.ReasonReconcileSuccess, "")
		p.stop = stoppedWithStatus
		return managed.ExternalObservation{}, errStop
	}

	// Without the Update policy, what is left of creation still has to go through Create.
	p.creating = len(e.steps) > 0 && !p.Deleting && (!e.view.Exists || !p.MayUpdate)
	return managed.ExternalObservation{ResourceExists: e.view.Exists && !p.creating, ResourceUpToDate: e.view.Exists && len(e.steps) == 0}, nil
}

// fail reports an error as it is, without the managed reconciler's prefix.
// Whatever can mend it is watched; the recheck is only a safeguard.
func (e *external[R, W]) fail(reason event.Reason, err error) (managed.ExternalObservation, error) {
	p := e.pass
	if p.Resource.GetCondition(xpv2.TypeSynced).Message != err.Error() {
		e.events.Event(p.Resource, event.Warning(reason, err))
	}
	p.SetCondition(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError, err.Error())
	p.RecheckIn(e.env.Timing.MaxRetry)
	p.stop = stoppedWithStatus
	return managed.ExternalObservation{}, errStop
}

// lookFreshly looks until every step to run rests on reads that began in this pass.
func (e *external[R, W]) lookFreshly(ctx context.Context) error {
	p := e.pass
	fresh := map[string]bool{}
	for {
		err := e.look(ctx)
		_, read := p.sources[""]
		disowned := read && p.Deleting && errors.Is(err, ErrNotOurs)
		if disowned {
			e.view, e.steps = View[W]{}, nil
		} else if err != nil {
			return err
		}
		if !e.view.Exists && p.awaitListing(e.view.Plan.Record) {
			p.stop = stoppedQuietly
			return nil
		}
		if len(e.steps) == 0 {
			p.memory.attempt = attempt{}
			if !disowned && !e.restsOnAbsence() {
				break
			}
		} else if last := p.memory.attempt; last.digest == digest(e.steps) && time.Now().Before(last.retryAt) {
			p.RecheckIn(time.Until(last.retryAt))
			p.stop = stoppedWithStatus
			if last.err != nil && p.Resource.GetCondition(xpv2.TypeSynced).Status != corev1.ConditionFalse {
				p.SetCondition(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError, last.err.Error())
			}
			return nil
		}
		if p.release == nil {
			if p.release = e.turns.take(p.Account, p.Name, p.Target); p.release == nil {
				p.RecheckIn(e.env.Timing.Poll)
				p.stop = stoppedQuietly
				return nil
			}
		}
		if refreshed, err := e.refresh(ctx, fresh); err != nil {
			return err
		} else if !refreshed {
			break
		}
	}
	e.keepRecord()
	return nil
}

// restsOnAbsence says whether the pass would let go of something, for good,
// because a read does not show it.
func (e *external[R, W]) restsOnAbsence() bool {
	p := e.pass
	if p.Deleting {
		return !e.view.Exists && !p.memory.mayAppearUntil.IsZero()
	}
	return p.MayUpdate && p.Settled && len(e.view.Plan.Record.Absent) > 0
}

// refresh reads again the sources of the steps that are not fresh yet. The
// resource's own comes last, since it holds the live size.
func (e *external[R, W]) refresh(ctx context.Context, fresh map[string]bool) (refreshed bool, err error) {
	var names []string
	for _, s := range e.steps {
		if s.Source != "" {
			names = append(names, s.Source)
		}
	}
	for _, k := range e.view.Plan.Record.Absent {
		if k.List != "" && e.pass.Settled {
			names = append(names, k.List) // A list with a read of its own has that source's name.
		}
	}
	for _, name := range append(names, "") {
		if s, read := e.pass.sources[name]; read && !fresh[name] {
			if err := s.Refresh(ctx, s.name); err != nil {
				return false, fmt.Errorf("cannot read AWS before writing to it: %w", err)
			}
			fresh[name], refreshed = true, true
		}
	}
	return refreshed, nil
}

func (e *external[R, W]) look(ctx context.Context) error {
	p := e.pass
	view, err := e.kind.Look(ctx, p)
	if err != nil {
		return err
	}
	e.view, e.steps = view, nil
	switch {
	case !view.Exists && (p.Deleting || !p.MayCreate):
	case !view.Exists, p.Deleting, p.MayUpdate:
		e.steps = view.Plan.Steps
	case p.MayCreate && p.Record.Creating:
		e.steps = slices.DeleteFunc(slices.Clone(view.Plan.Steps), func(s plan.Step[W]) bool { return !s.FinishesCreate })
	}

	// What this look did not read is no longer worth a call.
	for _, w := range p.Account.Watches() {
		if !p.reads(w) {
			w.Forget(p.Target)
		}
	}

	status := p.Resource.GetResourceStatus()
	status.Drift = nil
	if !p.Deleting {
		drift := view.Plan.Drift()
		status.Drift = drift[:min(len(drift), maxDrift)]
		return nil
	}
	p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonDeleting, "")
	if blocked := len(view.Plan.Blockers) > 0; blocked || !clients.Busy(p.memory.attempt.err) || len(e.steps) == 0 {
		p.SetProblem(v1beta1.TypeDeletionBlocked, corev1.ConditionTrue, reasonBlocked, blocked, words.List(view.Plan.Blockers, "; ", 5))
	}
	return nil
}

const reasonBlocked xpv2.ConditionReason = "Blocked"

// keepRecord takes the plan's record, which is stored before any step runs. A
// plan that may not run claims nothing.
func (e *external[R, W]) keepRecord() {
	p := e.pass
	switch {
	case p.Deleting:
	case !e.view.Exists && len(e.steps) > 0:
		p.RecordUnreadable = false // There is nothing left that it could be about.
		p.setRecord(e.view.Plan.Record)
	case e.view.Exists && (p.MayUpdate || p.MayCreate && p.Record.Creating):
		record := e.view.Plan.Record
		if len(record.Absent) > 0 && !p.Settled {
			// What we applied a moment ago may not be listed yet.
			for _, k := range record.Absent {
				record.Add(k)
			}
			p.RecheckIn(time.Until(p.memory.settledAt))
		}
		p.setRecord(record)
	}
}

func (e *external[R, W]) Create(ctx context.Context, _ R) (managed.ExternalCreation, error) {
	p := e.pass
	err := e.run(ctx)
	if !e.view.Exists && !clients.Rejected(err) {
		p.memory.mayAppearUntil = time.Now().Add(e.env.Timing.Lag)
	}
	if err == nil {
		p.own()
	}
	return managed.ExternalCreation{}, err
}

func (e *external[R, W]) Update(ctx context.Context, _ R) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.run(ctx)
}

func (e *external[R, W]) Delete(ctx context.Context, _ R) (managed.ExternalDelete, error) {
	err := e.run(ctx)
	if clients.Busy(err) {
		e.pass.SetCondition(v1beta1.TypeDeletionBlocked, corev1.ConditionTrue, reasonBlocked, "a running activity must end first: "+err.Error())
	}
	return managed.ExternalDelete{}, err
}

func (*external[R, W]) Disconnect(context.Context) error { return nil }
