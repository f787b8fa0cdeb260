package controller

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	// minPoll is the shortest interval that the poll-interval annotation can ask for.
	minPoll = time.Second

	// planTimeout is what the managed reconciler allows its own stages.
	planTimeout = time.Minute
)

// A session is one reconcile of one resource.
type session[R engine.Resource, S, W any] struct {
	*reconciler[R, S, W]

	target     wake.Target
	memory     *memory
	engineKind engine.Kind[R, S, W]
	store      *store[R, S]

	// engine is set by connect, and outcome by each later stage.
	engine  *engine.Engine[R, S, W]
	outcome engine.Outcome[S, W]

	// connectErr is why there is no engine, and secretErr why the connection Secret cannot be written.
	connectErr, secretErr error

	// failure is the last error that the managed reconciler was given.
	failure error

	// publishes is true once there is a status to store.
	publishes bool

	// unlock is set while the session holds the write lock.
	unlock func()
}

// newSession returns a session that must be closed.
func (r *reconciler[R, S, W]) newSession(t wake.Target, mg R, m *memory) *session[R, S, W] {
	m.busy.Lock()
	kind := r.kind.Engine(t)
	working, _ := mg.DeepCopyObject().(R)
	return &session[R, S, W]{
		reconciler: r, target: t, memory: m, engineKind: kind,
		store: &store[R, S]{kube: r.env.Manager.GetClient(), stored: mg, working: working, status: kind.Status, writes: &m.writes},
	}
}

// run has the engine plan. The managed reconciler takes it from there, unless there is nothing to
// say or do yet, which it cannot be told. Whichever way it ends, the outcome is published once.
func (s *session[R, S, W]) run(ctx context.Context, req reconcile.Request) (result reconcile.Result, err error) {
	defer func() { result, err = s.requeue(result, cmp.Or(s.publish(ctx), err)) }()
	mg := s.store.working
	if !s.reachesAWS(mg) {
		return s.runManaged(ctx, req)
	}
	planCtx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	if s.connectErr = s.connect(planCtx, mg); s.connectErr == nil {
		s.outcome = s.engine.Prepare(planCtx)
		if s.engine.Reader.Hurry(s.outcome.Hurry); s.outcome.Verdict == engine.Pending {
			return reconcile.Result{}, nil
		}
		s.takeOutcome()
		s.publishConnection(planCtx, mg)
	}
	switch verdict := s.outcome.Verdict; {
	case orphaned(mg) && verdict != engine.Gone:
		return s.orphan(planCtx, req)
	case verdict == engine.Waiting || verdict == engine.Blocked:
		return reconcile.Result{}, s.conclude(ctx, s.outcome.Err)
	}
	return s.runManaged(ctx, req)
}

func orphaned(mg engine.Resource) bool { return meta.WasDeleted(mg) && !v1beta1.MayDelete(mg) }

// orphan takes what is ours off an AWS resource that stays. The managed reconciler would let its resource go at once.
func (s *session[R, S, W]) orphan(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if credentials.Missing(s.connectErr) {
		s.events.Event(s.store.stored,
			event.Warning("HooksLeftBehind", fmt.Errorf("the hooks of spec.forProvider.nodes stay on the group: %w", s.connectErr)))
		return s.runManaged(ctx, req)
	}
	if s.outcome.Verdict == engine.Delete {
		_ = s.apply(ctx) // The outcome has the error too.
	}
	err := cmp.Or(s.connectErr, s.outcome.Err)
	if err != nil {
		err = fmt.Errorf("%w; to let the resource go with its hooks left on the group, set spec.managementPolicies to [Observe]", err)
	}
	return reconcile.Result{}, cmp.Or(s.conclude(ctx, err), err)
}

// connect finds the resource's AWS account, and makes the engine.
func (s *session[R, S, W]) connect(ctx context.Context, mg R) error {
	if err := s.restoreFinalizer(ctx, mg); err != nil {
		return err
	}
	if err := s.tracker.Track(ctx, mg); err != nil {
		return err
	}
	account, err := s.account(ctx, mg)
	if err != nil {
		return err
	}
	return s.startEngine(ctx, account, s.store)
}

// restoreFinalizer puts back a finalizer that someone removed, even if AWS cannot be reached.
func (s *session[R, S, W]) restoreFinalizer(ctx context.Context, mg R) error {
	if meta.WasDeleted(mg) || meta.FinalizerExists(mg, managed.FinalizerName) || !engine.OwnsSomething(mg) {
		return nil
	}
	meta.AddFinalizer(mg, managed.FinalizerName)
	return s.store.saveMetadata(ctx)
}

func (s *session[R, S, W]) startEngine(ctx context.Context, account *clients.Account, records engine.RecordStore) error {
	clusterID, err := s.env.ClusterID(ctx)
	if err != nil {
		return err
	}
	mg, every := s.store.stored, s.env.Timing.Poll
	if d, ok := meta.GetPollInterval(mg); ok {
		every = max(d, minPoll)
	}
	s.engine = engine.New(s.engineKind, mg, engine.Env{
		Reader:   &clients.Reader{Account: account, Target: s.target, Every: every},
		Resolver: s, Store: records, TryLock: s.tryLock, ClusterID: clusterID,
		Warn: func(e event.Event) { s.events.Event(mg, e) },
		SameName: func(ctx context.Context, awsName string) ([]engine.Resource, error) {
			return s.sameName(ctx, mg.GetNamespace(), awsName)
		},
		Clock: clock.RealClock{}, Timing: s.env.Timing, Memory: s.memory.engine, Log: s.env.Options.Logger,
	})
	return nil
}

func (s *session[R, S, W]) apply(ctx context.Context) error {
	s.outcome = s.engine.Apply(ctx, s.outcome)
	s.takeOutcome()
	return s.outcome.Err
}

// takeOutcome puts the outcome into the working copy.
func (s *session[R, S, W]) takeOutcome() {
	s.engineKind.Write(s.outcome, s.store.working)
	if s.outcome.NeedsFinalizer {
		meta.AddFinalizer(s.store.working, managed.FinalizerName)
	}
}

// requeue replaces the managed reconciler's retry wherever the engine has said when to come back.
func (s *session[R, S, W]) requeue(result reconcile.Result, err error) (reconcile.Result, error) {
	switch {
	case kerrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: cacheRetry}, nil
	case err != nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	case !result.IsZero() && s.outcome.Verdict != engine.Applied:
		return result, nil
	case !s.outcome.RequeueAt.IsZero():
		return reconcile.Result{RequeueAfter: max(time.Until(s.outcome.RequeueAt), time.Millisecond)}, nil
	}
	return reconcile.Result{}, nil
}

func (s *session[R, S, W]) close() {
	defer s.memory.busy.Unlock()
	if s.unlock != nil {
		s.unlock()
	}
	if s.engine == nil {
		s.env.Pool.Forget(s.target) // It is paused or has no credentials, so nothing should be read for it.
		if s.kind.Idle != nil {
			s.kind.Idle(s.target)
		}
	}
}

func (s *session[R, S, W]) tryLock(name string) bool {
	if s.unlock == nil {
		s.unlock = s.locks.TryLock(s.engine.Reader.Account, name, s.target)
	}
	return s.unlock != nil
}

// Resolve implements engine.Resolver.
func (s *session[R, S, W]) Resolve(
	ctx context.Context, fields []reference.Field, previous []v1beta1.ResolvedReference,
) ([]v1beta1.ResolvedReference, error) {
	return s.env.References.Resolve(ctx, s.target, s.store.stored, fields, previous)
}
