package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxDrift is how many differences a status lists.
const maxDrift = 50

// A Planning is an Outcome that is being worked out.
type Planning[R Resource, S, W any] struct {
	*Engine[R, S, W]
	Outcome[S, W]

	// planned is true if there is a plan, even an empty one. next is its record.
	planned bool
	next    plan.Record

	// recorded is true if the resource has a record that can be read.
	recorded bool

	// Listed or unlisted is true once AWS was read. Ending is true if it is deleting the resource.
	Listed, unlisted, Ending bool

	// Account is the AWS account that the credentials are for, if that is known.
	Account string

	// ShownID is the ID of the AWS resource that the stored status shows, if any.
	ShownID string

	// successor names the resource that is taking over what this one would delete.
	successor string
	// Predecessor is the deleted resource that this one is taking over from, if any.
	Predecessor Resource
	// Tagged is true if the AWS resource has this resource's owner tag.
	Tagged bool

	// Warnings tell of accepted settings that will not work as the user may expect.
	Warnings []string

	// disowned is true if AWS lists a resource of this name that is not ours to delete.
	disowned bool
}

// A Problem is an error that trying again at once will not mend.
type Problem struct {
	// Reason is that of the problem's warning event. Without one there is no event.
	Reason event.Reason
	Err    error
}

func (e Problem) Error() string { return e.Err.Error() }

func (e Problem) Unwrap() error { return e.Err }

// Plan says what a reconcile would do, from what the reader already has. It changes
// nothing: not AWS, the resource, the stored record or the memory.
func (e *Engine[R, S, W]) Plan(ctx context.Context) Outcome[S, W] {
	p := e.plan(ctx)
	p.takeRecord()
	return p.Outcome
}

// begin returns a planning whose outcome is the stored status.
func (e *Engine[R, S, W]) begin() *Planning[R, S, W] {
	mg, status := e.Resource, e.Resource.GetResourceStatus()
	return &Planning[R, S, W]{Engine: e, Outcome: Outcome[S, W]{
		Status: *e.kind.Status(mg), Conditions: slices.Clone(mg.GetManagedStatus().Conditions),
		AccountID: status.AccountID, Creating: status.Creating, Drift: status.Drift, References: status.References,
	}}
}

func (e *Engine[R, S, W]) plan(ctx context.Context) *Planning[R, S, W] {
	p := e.begin()
	p.readRecord()
	p.RemoveCondition(v1beta1.TypeChangesHeld)
	result, err := e.kind.Plan(ctx, p)

	blocked, isBlocked := errors.AsType[Problem](err)
	switch {
	case err == nil:
		p.accept(result)
	case errors.Is(err, clients.ErrPending):
		p.Verdict = Pending
	case errors.Is(err, ErrNotOurs) && e.Deleting:
		// AWS was not even read if the name is one that it would refuse.
		p.Verdict, p.disowned = Gone, e.Reader.Has(clients.Own)
		p.planned = p.disowned
	case errors.Is(err, ErrNotOurs):
		p.block("NotOwned", err)
	case isBlocked:
		p.block(blocked.Reason, err)
	default:
		p.Verdict, p.Err = Failed, err
	}
	return p
}

// accept turns the kind's plan into steps, drift and a verdict.
func (p *Planning[R, S, W]) accept(result plan.Plan[W]) {
	switch {
	case p.successor != "":
		result = p.awaitSuccessor()
	case p.Exists && !p.Deleting:
		p.holdFights(&result)
	}
	p.planned, p.next, p.Steps, p.Drift = true, result.Record, p.allowed(result.Steps), nil
	if p.Deleting {
		p.showDeletion(result.Blockers)
	} else if p.Exists {
		drift := result.Drift()
		p.Drift = drift[:min(len(drift), maxDrift)]
	}

	switch idle := len(p.Steps) == 0; {
	case p.Deleting && !p.Exists, p.Orphaning() && idle && p.Err == nil && len(result.Blockers) == 0:
		p.Verdict = Gone
	case !p.Exists && !p.MayCreate:
		p.block("CannotObserveExternalResource", fmt.Errorf(
			"external resource does not exist: AWS has none named %q in %s, and spec.managementPolicies does not allow Create", p.Name,
			p.kind.Region(p.Resource)))
		return
	case idle && p.Err != nil:
		p.Verdict = Failed
	case idle && len(p.Problems) > 0:
		p.Verdict = Blocked
		p.RequeueIn(p.Timing.MaxRetry)
	case idle && p.Deleting:
		p.Verdict = Waiting
	case idle:
		p.Verdict = UpToDate
	case p.Deleting:
		p.Verdict = Delete
	case p.Exists && p.MayUpdate:
		p.Verdict = Update
	default:
		p.Verdict = Create
	}
	p.showProblems()
}

// Report adds a problem, and lets the steps go on.
func (p *Planning[R, S, W]) Report(reason event.Reason, err error) {
	p.Problems = append(p.Problems, Problem{reason, err})
}

func (p *Planning[R, S, W]) showProblems() {
	if len(p.Problems) > 0 {
		errs := []error{p.Err}
		for _, problem := range p.Problems {
			errs = append(errs, problem)
		}
		p.Err = plan.Join(errs...)
	}
}

// allowed applies the management policies to a plan's steps.
func (p *Planning[R, S, W]) allowed(steps []plan.Step[W]) []plan.Step[W] {
	switch {
	case p.Deleting:
		return keepIf(p.Exists && (p.MayDelete || p.MayUpdate), steps) // With only Update, the group is orphaned.
	case !p.Exists:
		return keepIf(p.MayCreate, steps)
	case p.MayUpdate:
		return steps
	default:
		finishing := slices.DeleteFunc(slices.Clone(steps), func(s plan.Step[W]) bool { return !s.FinishesCreate })
		return keepIf(p.MayCreate && p.Record.Creating, finishing)
	}
}

func keepIf[T any](keep bool, list []T) []T {
	if keep {
		return list
	}
	return nil
}

// block ends a planning with a problem. Whatever can mend it is watched, so the requeue is only a safeguard.
func (p *Planning[R, S, W]) block(reason event.Reason, err error) {
	p.Verdict, p.Err, p.Problems = Blocked, err, []Problem{{reason, err}}
	p.RequeueIn(p.Timing.MaxRetry)
}

// HurryIf has a source read at the fast pace if it is expected to change soon.
func (p *Planning[R, S, W]) HurryIf(source string, soon bool) {
	if soon {
		p.Hurry = append(p.Hurry, source)
	}
}
