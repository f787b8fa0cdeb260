package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// conclude ends a reconcile that the managed reconciler has no part in, as that would end it.
func (s *session[R, S, W]) conclude(ctx context.Context, failure error) error {
	mg := s.store.working
	if request, ok := meta.GetReconcileRequest(mg); ok {
		mg.GetManagedStatus().LastHandledReconcileAt = request
	}
	s.setSynced(failure)
	err := s.store.saveMetadata(ctx)
	s.publishes = err == nil
	return err
}

func (s *session[R, S, W]) setSynced(failure error) {
	synced := xpv2.ReconcileSuccess()
	if s.failure = failure; failure != nil {
		synced = xpv2.ReconcileError(failure)
	}
	stored := s.store.stored.GetCondition(xpv2.TypeSynced)
	// The managed reconciler words a failed call in its own way, which stands while the call waits for its retry.
	waits := failure != nil && s.outcome.Verdict == engine.Waiting && stored.Reason == synced.Reason
	if synced.ObservedGeneration = s.store.working.GetGeneration(); stored.Equal(synced) || waits {
		synced = stored // A new transition time would be a write at each reconcile.
	}
	s.store.working.SetConditions(synced)
}

// publish is the one place where a reconcile's status, events and metrics go out.
func (s *session[R, S, W]) publish(ctx context.Context) error {
	mg, problems := s.store.working, s.outcome.Problems
	for _, field := range s.outcome.Repaired {
		s.env.Repairs.WithLabelValues(s.kind.Name, field).Inc()
	}
	if s.outcome.Verdict != engine.Pending {
		for _, e := range s.outcome.Events {
			s.events.Event(mg, e)
		}
	}
	if !s.publishes || s.store.writes.finalized {
		return nil
	}
	if s.secretErr != nil {
		problems = append(slices.Clone(problems), engine.Problem{Reason: reasonCannotPublish, Err: s.secretErr})
		if mg.GetCondition(xpv2.TypeSynced).Status != corev1.ConditionFalse {
			s.setSynced(s.secretErr)
		}
	}
	s.warnOf(problems)
	// Where the managed reconciler fails by itself, it has refused the management policies.
	*mg.GetManagedStatus() = summarize(mg, failures{sync: cmp.Or(s.failure, errPolicies), deletion: s.outcome.Blocker}, time.Now())
	changed, err := s.store.saveStatus(ctx)
	if changed && s.kind.StatusChanged != nil {
		s.kind.StatusChanged(s.store.stored, mg)
	}
	return err
}

var errPolicies = errors.New("the management policies are refused")

// warnOf records one event for each problem, for as long as it lasts.
func (s *session[R, S, W]) warnOf(problems []engine.Problem) {
	// After a restart, only the stored condition shows what was said.
	news := s.store.stored.GetCondition(xpv2.TypeSynced).Message != s.store.working.GetCondition(xpv2.TypeSynced).Message
	var told []string
	for _, p := range problems {
		digest := plan.Digest(p.Error())
		if told = append(told, digest); p.Reason != "" && news && !slices.Contains(s.memory.told, digest) {
			s.events.Event(s.store.working, event.Warning(p.Reason, p))
		}
	}
	s.memory.told = told
}
