package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxDrift is how many differences a status lists.
const maxDrift = 50

// A planning is an Outcome that is being worked out.
type planning[R Resource, O, W any] struct {
	*Engine[R, O, W]
	Outcome[O, W]

	// planned is true if there is a plan, even an empty one. next is its record.
	planned bool
	next    plan.Record

	// recorded is true if the resource has a record that can be read.
	recorded bool

	// listed or unlisted is true once AWS was read. ending is true if it is deleting the resource.
	listed, unlisted, ending bool

	// account is the AWS account that the credentials are for, if that is known.
	account string

	// shownID is the ID of the AWS resource that the stored status shows, if any.
	shownID string

	// successor names the resource that is taking over what this one would delete.
	successor string
	// predecessor is the deleted resource that this one is taking over from, if any.
	predecessor Resource
	// tagged is true if the AWS resource has this resource's owner tag.
	tagged bool

	// warnings tell of accepted settings that will not work as the user may expect.
	warnings []string

	// disowned is true if AWS lists a resource of this name that is not ours to delete.
	disowned bool

	// problems are what a person must mend. They hold back no step.
	problems []blockedError
}

// A blockedError is one that retrying will not mend. It becomes the Synced
// condition's whole message, and one warning event.
type blockedError struct {
	reason event.Reason
	error
}

func (e blockedError) Unwrap() error { return e.error }

// Plan says what a reconcile would do, from what the reader already has. It changes
// nothing: not AWS, the resource, the stored record or the memory.
func (e *Engine[R, O, W]) Plan(ctx context.Context) Outcome[O, W] {
	p := e.plan(ctx)
	p.takeRecord()
	return p.Outcome
}

// begin returns a planning whose outcome is the stored status.
func (e *Engine[R, O, W]) begin() *planning[R, O, W] {
	mg, status := e.resource, e.resource.GetResourceStatus()
	return &planning[R, O, W]{Engine: e, Outcome: Outcome[O, W]{
		Observation: *e.kind.Observation(mg), Conditions: slices.Clone(mg.GetManagedStatus().Conditions),
		AccountID: status.AccountID, Creating: status.Creating, Drift: status.Drift, References: status.References, Nodes: NodesOf(mg),
	}}
}

func (e *Engine[R, O, W]) plan(ctx context.Context) *planning[R, O, W] {
	p := e.begin()
	p.readRecord()
	p.removeCondition(v1beta1.TypeChangesHeld)
	result, err := e.kind.plan(ctx, p)

	blocked, isBlocked := errors.AsType[blockedError](err)
	switch {
	case err == nil:
		p.accept(result)
	case errors.Is(err, clients.ErrPending):
		p.Verdict = Pending
	case errors.Is(err, errNotOurs) && e.deleting:
		// AWS was not even read if the name is one that it would refuse.
		p.Verdict, p.disowned = Gone, e.Reader.Has(clients.Own)
		p.planned = p.disowned
	case errors.Is(err, errNotOurs):
		p.block("NotOwned", err)
	case isBlocked:
		p.block(blocked.reason, err)
	default:
		p.Verdict, p.Err = Failed, err
	}
	return p
}

// accept turns the kind's plan into steps, drift and a verdict.
func (p *planning[R, O, W]) accept(result plan.Plan[W]) {
	switch {
	case p.successor != "":
		result = p.awaitSuccessor()
	case p.Exists && !p.deleting:
		p.holdFights(&result)
	}
	p.planned, p.next, p.Steps, p.Drift = true, result.Record, p.allowed(result.Steps), nil
	if p.deleting {
		p.showDeletion(result.Blockers)
	} else if p.Exists {
		drift := result.Drift()
		p.Drift = drift[:min(len(drift), maxDrift)]
	}

	switch idle := len(p.Steps) == 0; {
	case p.deleting && !p.Exists, p.orphaning() && idle && p.Err == nil && len(result.Blockers) == 0:
		p.Verdict = Gone
	case !p.Exists && !p.mayCreate:
		p.block("CannotObserveExternalResource", fmt.Errorf(
			"external resource does not exist: AWS has none named %q in %s, and spec.managementPolicies does not allow Create", p.name, p.kind.Region(p.resource)))
	case idle && p.Err != nil:
		p.Verdict = Failed
	case idle && len(p.problems) > 0:
		p.Verdict = Blocked
		p.requeueIn(p.Timing.MaxRetry)
	case idle && p.deleting:
		p.Verdict = Waiting
		p.setCondition(xpv2.TypeSynced, corev1.ConditionTrue, xpv2.ReasonReconcileSuccess, "")
	case idle:
		p.Verdict = UpToDate
	case p.deleting:
		p.Verdict = Delete
	case p.Exists && p.mayUpdate:
		p.Verdict = Update
	default:
		p.Verdict = Create
	}
	p.showProblems()
}

// needsPerson sets Synced to False with an error that retrying will not mend, and lets
// the steps go on. With a reason, there is also a warning event when the error is new.
func (p *planning[R, O, W]) needsPerson(reason event.Reason, err error) {
	p.problems = append(p.problems, blockedError{reason, err})
}

func (p *planning[R, O, W]) showProblems() {
	if len(p.problems) == 0 {
		return
	}
	errs := []error{p.Err}
	for _, problem := range p.problems {
		if problem.reason != "" && !strings.Contains(p.condition(xpv2.TypeSynced).Message, strings.TrimSuffix(problem.Error(), ".")) {
			p.Events = append(p.Events, event.Warning(problem.reason, problem))
		}
		errs = append(errs, problem)
	}
	p.Err = Join(errs...)
	p.setCondition(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError, p.Err.Error())
}

// allowed applies the management policies to a plan's steps.
func (p *planning[R, O, W]) allowed(steps []plan.Step[W]) []plan.Step[W] {
	switch {
	case p.deleting:
		return keepIf(p.Exists && (p.mayDelete || p.mayUpdate), steps) // With only Update, the group is orphaned.
	case !p.Exists:
		return keepIf(p.mayCreate, steps)
	case p.mayUpdate:
		return steps
	default:
		finishing := slices.DeleteFunc(slices.Clone(steps), func(s plan.Step[W]) bool { return !s.FinishesCreate })
		return keepIf(p.mayCreate && p.Record.Creating, finishing)
	}
}

func keepIf[T any](keep bool, list []T) []T {
	if keep {
		return list
	}
	return nil
}

// block reports an error that a person must mend. Whatever can mend it is watched,
// so the requeue is only a safeguard.
func (p *planning[R, O, W]) block(reason event.Reason, err error) {
	if p.condition(xpv2.TypeSynced).Message != err.Error() {
		p.Events = append(p.Events, event.Warning(reason, err))
	}
	p.Verdict, p.Err = Blocked, err
	p.setCondition(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError, err.Error())
	p.requeueIn(p.Timing.MaxRetry)
}

func (p *planning[R, O, W]) showDeletion(blockers []string) {
	p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonDeleting, "")
	switch {
	case len(blockers) > 0:
		p.setCondition(v1beta1.TypeDeletionBlocked, corev1.ConditionTrue, reasonBlocked, v1beta1.BoundedList(blockers, "; ", 5))
	case len(p.Steps) > 0 && clients.Busy(p.Memory.attempt.err):
		// Only the refused call shows that an activity is in the way, so what Apply said stands.
	default:
		p.removeCondition(v1beta1.TypeDeletionBlocked)
	}
}

// showMissing empties the status of a resource that has nothing of ours in AWS.
func (p *planning[R, O, W]) showMissing() {
	p.Observation, p.Drift = *new(O), nil
	switch {
	case p.deleting:
	case p.mayCreate:
		p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonCreating, "")
	default:
		p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonUnavailable, "")
	}
}

// showHeld says what the changes that are held back wait for.
func (p *planning[R, O, W]) showHeld(reasons []string, undrained bool) {
	reason := xpv2.ConditionReason("Waiting")
	if undrained {
		reason = v1beta1.ReasonUndrained
	}
	if len(reasons) > 0 && p.mayUpdate {
		p.setCondition(v1beta1.TypeChangesHeld, corev1.ConditionTrue, reason, v1beta1.BoundedList(reasons, "; ", 5))
	}
}

// hurryIf has a source read at the fast pace if it is expected to change soon.
func (p *planning[R, O, W]) hurryIf(source string, soon bool) {
	if soon {
		p.Hurry = append(p.Hurry, source)
	}
}
