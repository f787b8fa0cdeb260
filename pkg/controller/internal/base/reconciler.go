package base

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/writelock"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
)

// A reconciler serves all resources of one kind.
type reconciler[R engine.Resource, O, W any] struct {
	kind    Kind[R, O, W]
	env     Env
	tracker *providerconfig.Tracker
	events  event.Recorder
	locks   *writelock.Locks
	queue   wake.Queue

	mu       sync.Mutex
	memories map[types.NamespacedName]*memory
}

// A memory is what is kept of one resource between reconciles.
type memory struct {
	uid    types.UID
	engine *engine.Memory
	writes writeLog
}

// Reconcile loads a resource, runs the managed reconciler on it, and says when to come back.
func (r *reconciler[R, O, W]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	target := r.queue.Target(req.NamespacedName)
	mg, wait, err := r.load(ctx, req.NamespacedName)
	switch {
	case kerrors.IsNotFound(err):
		r.forget(target)
		return reconcile.Result{}, nil
	case err != nil:
		return reconcile.Result{}, fmt.Errorf("cannot get %s: %w", r.kind.Name, err)
	case wait:
		return reconcile.Result{RequeueAfter: cacheRetry}, nil
	case r.memory(mg).writes.finalized:
		return reconcile.Result{}, nil
	}

	s := r.newSession(target, mg)
	defer s.close()
	return s.requeue(s.managedReconciler().Reconcile(ctx, req))
}

// load returns the resource with all of our own writes in it, because an outdated record
// could remove or repeat something. The cache is given a moment to catch up.
func (r *reconciler[R, O, W]) load(ctx context.Context, key client.ObjectKey) (mg R, wait bool, err error) {
	mg = r.kind.New()
	if err := r.env.Manager.GetClient().Get(ctx, key, mg); err != nil {
		return mg, false, err
	}
	switch writes := r.memory(mg).writes; {
	case writes.finalized || writes.shownBy(mg):
		return mg, false, nil
	case time.Since(writes.at) < cacheLag:
		return mg, true, nil
	}
	mg = r.kind.New()
	return mg, false, r.env.Manager.GetAPIReader().Get(ctx, key, mg)
}

func (r *reconciler[R, O, W]) memory(mg R) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(mg)
	if m := r.memories[key]; m == nil || m.uid != mg.GetUID() {
		r.memories[key] = &memory{uid: mg.GetUID(), engine: engine.NewMemory(mg, time.Now(), r.env.Timing.Lag)}
	}
	return r.memories[key]
}

func (r *reconciler[R, O, W]) forget(t wake.Target) {
	r.env.Pool.Forget(t)
	r.env.References.Forget(t)
	r.env.Credentials.Forget(t)
	r.env.Secrets.Forget(t)
	if r.kind.Forget != nil {
		r.kind.Forget(t)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.memories, t.NamespacedName)
}
