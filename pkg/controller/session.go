package controller

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// minPoll is the shortest interval that the poll-interval annotation can ask for.
const minPoll = time.Second

// A session is one reconcile of one resource. The managed reconciler calls its
// stages in this order: connect, Observe, addFinalizer, and one of Create, Update,
// Delete and removeFinalizer.
type session[R engine.Resource, O, W any] struct {
	*reconciler[R, O, W]

	target     wake.Target
	memory     *memory
	engineKind engine.Kind[R, O, W]
	store      *store[R, O]
	exit       earlyExit

	// engine is set by connect, and outcome by each later stage.
	engine  *engine.Engine[R, O, W]
	outcome engine.Outcome[O, W]

	// unlock is set while the session holds the write lock.
	unlock func()
}

// newSession returns a session that must be closed.
func (r *reconciler[R, O, W]) newSession(t wake.Target, mg R, m *memory) *session[R, O, W] {
	m.busy.Lock()
	kind := r.kind.Engine(t)
	return &session[R, O, W]{
		reconciler: r, target: t, memory: m, engineKind: kind,
		store: &store[R, O]{Client: r.env.Manager.GetClient(), stored: mg, observation: kind.Observation, writes: &m.writes, statusChanged: r.kind.StatusChanged},
	}
}

// connect finds the resource's AWS account, and makes the engine.
func (s *session[R, O, W]) connect(ctx context.Context, mg R) (managed.TypedExternalClient[R], error) {
	if err := s.restoreFinalizer(ctx, mg); err != nil {
		return nil, err
	}
	if err := s.tracker.Track(ctx, mg); err != nil {
		return nil, err
	}
	account, err := s.account(ctx, mg)
	if err != nil {
		return nil, err
	}
	return s, s.startEngine(ctx, account, s.store)
}

// restoreFinalizer puts back a finalizer that someone removed, even if AWS cannot be reached.
func (s *session[R, O, W]) restoreFinalizer(ctx context.Context, mg R) error {
	if meta.WasDeleted(mg) || meta.FinalizerExists(mg, managed.FinalizerName) || !engine.OwnsSomething(mg) {
		return nil
	}
	meta.AddFinalizer(mg, managed.FinalizerName)
	return s.store.saveMetadata(ctx)
}

func (s *session[R, O, W]) startEngine(ctx context.Context, account *clients.Account, records engine.RecordStore) error {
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
		Namesakes: func(ctx context.Context, awsName string) ([]engine.Resource, error) {
			return s.namesakes(ctx, mg.GetNamespace(), awsName)
		},
		Clock: clock.RealClock{}, Timing: s.env.Timing, Memory: s.memory.engine, Log: s.env.Options.Logger,
	})
	return nil
}

// Observe has the engine plan, and tells the managed reconciler which stage comes next.
func (s *session[R, O, W]) Observe(ctx context.Context, mg R) (managed.ExternalObservation, error) {
	s.outcome = s.engine.Prepare(ctx)
	s.engine.Reader.Hurry(s.outcome.Hurry)
	if s.outcome.Verdict == engine.Pending {
		return managed.ExternalObservation{}, s.exit.now(nil)
	}
	s.publish(mg)
	s.publishConnection(ctx, mg)

	switch s.outcome.Verdict {
	case engine.Waiting, engine.Blocked:
		return managed.ExternalObservation{}, s.exit.now(s.store.saveAll(ctx))
	case engine.Failed:
		return managed.ExternalObservation{}, s.outcome.Err
	case engine.Create, engine.Gone:
		return managed.ExternalObservation{ResourceExists: false}, nil
	default:
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: s.outcome.Verdict == engine.UpToDate}, nil
	}
}

func (s *session[R, O, W]) addFinalizer(ctx context.Context, mg resource.Object) error {
	meta.AddFinalizer(mg, managed.FinalizerName)
	if s.outcome.Verdict == engine.Create {
		return nil // The managed reconciler stores an annotation before every create, and the finalizer with it.
	}
	return s.store.saveMetadata(ctx)
}

// Create leaves the record to be stored with the annotation that follows every create.
func (s *session[R, O, W]) Create(ctx context.Context, mg R) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, s.apply(ctx, mg)
}

func (s *session[R, O, W]) Update(ctx context.Context, mg R) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, engine.Join(s.apply(ctx, mg), s.store.saveMetadataRegardless(ctx))
}

func (s *session[R, O, W]) Delete(ctx context.Context, mg R) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, engine.Join(s.apply(ctx, mg), s.store.saveMetadataRegardless(ctx))
}

func (s *session[R, O, W]) removeFinalizer(ctx context.Context, mg resource.Object) error {
	meta.RemoveFinalizer(mg, managed.FinalizerName)
	err := client.IgnoreNotFound(s.store.saveMetadata(ctx))
	s.store.writes.finalized = err == nil
	return err
}

func (*session[R, O, W]) Disconnect(context.Context) error { return nil }

func (s *session[R, O, W]) apply(ctx context.Context, mg R) error {
	s.outcome = s.engine.Apply(ctx, s.outcome)
	s.publish(mg)
	return s.outcome.Err
}

// publish turns the outcome into the resource's status and annotations, events and metrics.
func (s *session[R, O, W]) publish(mg R) {
	s.engineKind.Write(s.outcome, mg)
	if s.outcome.NeedsFinalizer {
		meta.AddFinalizer(mg, managed.FinalizerName)
	}
	for _, e := range s.outcome.Events {
		s.events.Event(mg, e)
	}
	for _, field := range s.outcome.Repaired {
		s.env.Repairs.WithLabelValues(s.kind.Name, field).Inc()
	}
}

// requeue replaces the managed reconciler's retry wherever the engine has said when to come back.
func (s *session[R, O, W]) requeue(result reconcile.Result, err error) (reconcile.Result, error) {
	if s.exit.taken {
		result, err = reconcile.Result{}, s.exit.err
	}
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

func (s *session[R, O, W]) close() {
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

func (s *session[R, O, W]) tryLock(name string) bool {
	if s.unlock == nil {
		s.unlock = s.locks.TryLock(s.engine.Reader.Account, name, s.target)
	}
	return s.unlock != nil
}

// Resolve implements engine.Resolver.
func (s *session[R, O, W]) Resolve(ctx context.Context, fields []reference.Field, previous []v1beta1.ResolvedReference) ([]v1beta1.ResolvedReference, error) {
	return s.env.References.Resolve(ctx, s.target, s.store.stored, fields, previous)
}
