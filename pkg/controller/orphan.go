package controller

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// leavesHooks says whether the engine must run for an orphaned resource, which the managed reconciler would let go at once.
func (s *session[R, O, W]) leavesHooks() bool {
	mg := s.store.stored
	return meta.WasDeleted(mg) && !v1beta1.MayDelete(mg) && !meta.IsPaused(mg) && !s.env.DisableManagementPolicies && engine.LeavesHooks(mg)
}

// orphan takes our hooks and marks off a group that stays in AWS, and then lets its resource go.
func (s *session[R, O, W]) orphan(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	mg := s.kind.New()
	if err := s.store.Get(ctx, req.NamespacedName, mg); err != nil {
		return reconcile.Result{}, err
	}
	_, err := s.connect(ctx, mg)
	if credentials.Missing(err) {
		s.events.Event(mg, event.Warning("HooksLeftBehind", fmt.Errorf("the hooks of spec.forProvider.nodes stay on the group: %w", err)))
		return s.runManaged(ctx, req)
	}
	if err == nil {
		s.outcome = s.engine.Prepare(ctx)
		s.engine.Reader.Hurry(s.outcome.Hurry)
		switch s.outcome.Verdict {
		case engine.Pending:
			return reconcile.Result{}, nil
		case engine.Gone:
			return s.runManaged(ctx, req)
		case engine.Delete:
			s.outcome = s.engine.Apply(ctx, s.outcome)
		default:
		}
		s.publish(mg)
		err = s.outcome.Err
	}
	if err != nil {
		err = fmt.Errorf("%w; to let the resource go with its hooks left on the group, set spec.managementPolicies to [Observe]", err)
		mg.SetConditions(xpv2.ReconcileError(err).WithObservedGeneration(mg.GetGeneration()))
	}
	return reconcile.Result{}, cmp.Or(s.store.saveAll(ctx), err)
}
