package controller

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// A reconciler serves all resources of one kind.
type reconciler[R engine.Resource, S, W any] struct {
	kind    kind[R, S, W]
	env     environment
	tracker *providerconfig.Tracker
	events  event.Recorder
	locks   *writeLocks
	queue   wake.Queue

	// scheme holds this kind alone, because each new managed reconciler makes an
	// object of every kind in its scheme.
	scheme *runtime.Scheme

	// idleManaged holds the managed reconcilers that no session is using.
	idleManaged sync.Pool

	// ensureIndex runs indexAWSNames once.
	ensureIndex func() error

	mu       sync.Mutex
	memories map[types.UID]*memory
	vanished map[client.ObjectKey]vanished[R]
	orphans  []orphan[R]
}

// A memory is what is kept of one resource between reconciles.
type memory struct {
	// busy is held during a reconcile, because a resource that vanished has a second queue key.
	busy sync.Mutex

	engine   *engine.Memory
	writes   writeLog
	identity lastIdentity

	// told has a digest of each lasting problem that has had its event.
	told []string
}

// Reconcile loads a resource, runs the managed reconciler on it, and says when to come back.
func (r *reconciler[R, S, W]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	target := r.queue.Target(req.NamespacedName)
	if v, ok := r.vanishedAt(req.NamespacedName); ok {
		return r.cleanUp(ctx, target, v)
	}
	mg, wait, err := r.load(ctx, req.NamespacedName)
	switch {
	case kerrors.IsNotFound(err):
		r.forget(target)
		return reconcile.Result{}, nil
	case err != nil:
		return reconcile.Result{}, fmt.Errorf("cannot get %s: %w", r.kind.Name, err)
	case wait:
		return reconcile.Result{RequeueAfter: cacheRetry}, nil
	}

	s := r.newSession(target, mg, r.memoryOf(mg))
	defer s.close()
	if s.memory.writes.finalized {
		return reconcile.Result{}, nil
	}
	return s.run(ctx, req)
}

// load returns the resource with all of our own writes in it, because an outdated record
// could remove or repeat something. The cache is given a moment to catch up.
func (r *reconciler[R, S, W]) load(ctx context.Context, key client.ObjectKey) (mg R, wait bool, err error) {
	mg = r.kind.New()
	if err := r.env.Manager.GetClient().Get(ctx, key, mg); err != nil {
		return mg, false, err
	}
	switch writes := r.memoryOf(mg).writes; {
	case writes.finalized || writes.shownBy(mg):
		return mg, false, nil
	case time.Since(writes.at) < cacheLag:
		return mg, true, nil
	}
	mg = r.kind.New()
	return mg, false, r.env.Manager.GetAPIReader().Get(ctx, key, mg)
}

func (r *reconciler[R, S, W]) memoryOf(mg R) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.memories[mg.GetUID()] == nil {
		r.memories[mg.GetUID()] = &memory{engine: engine.NewMemory(mg, time.Now(), r.env.Timing.Lag)}
	}
	return r.memories[mg.GetUID()]
}

// takeMemory removes and returns the memory of a resource that is gone, if it had one.
func (r *reconciler[R, S, W]) takeMemory(uid types.UID) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.memories[uid]
	delete(r.memories, uid)
	return m
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

func (r *reconciler[R, S, W]) onUpdate(ctx context.Context, e ctrlevent.UpdateEvent, q queue) {
	if e.ObjectOld.GetUID() != e.ObjectNew.GetUID() {
		r.takeMemory(e.ObjectOld.GetUID()) // The watch missed a deletion.
	}
	if before, ok := e.ObjectOld.(R); ok && before.GetResourceVersion() != e.ObjectNew.GetResourceVersion() && worthReconciling(e) {
		r.wakeSameName(ctx, before, q)
	}
}

func (r *reconciler[R, S, W]) onDelete(ctx context.Context, e ctrlevent.DeleteEvent, q queue) {
	mg, ok := e.Object.(R)
	if !ok {
		return
	}
	// After a gap in the watch, mg is only the last state that was seen, which proves nothing.
	if m := r.takeMemory(mg.GetUID()); m != nil && !e.DeleteStateUnknown {
		r.noticeVanishing(mg, m, q)
		r.rememberOrphan(mg)
	}
	r.wakeSameName(ctx, mg, q)
}

func (r *reconciler[R, S, W]) forget(t wake.Target) {
	r.env.Pool.Forget(t)
	r.env.References.Forget(t)
	r.env.Credentials.Forget(t)
	r.env.Secrets.Forget(t)
	if r.kind.Forget != nil {
		r.kind.Forget(t)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.vanished, t.NamespacedName)
}
