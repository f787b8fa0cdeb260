package base

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
)

// cacheLag is how long the informer is given to show our own write.
const cacheLag = 500 * time.Millisecond

type reconciler[R Resource, W any] struct {
	kind    Kind[R, W]
	env     Env
	managed *managed.Reconciler
	tracker *providerconfig.Tracker
	events  event.Recorder
	turns   *turns
	queue   wake.Queue

	mu       sync.Mutex
	memories map[types.NamespacedName]*memory
}

// Reconcile runs one pass of the managed reconciler, and decides when the next is due.
func (r *reconciler[R, W]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	t, mg := r.queue.Target(req.NamespacedName), r.kind.New()
	err := r.env.Manager.GetClient().Get(ctx, req.NamespacedName, mg)
	if kerrors.IsNotFound(err) {
		r.forget(t)
		return reconcile.Result{}, nil
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("cannot get %s: %w", r.kind.Name, err)
	}
	m := r.memory(mg)
	if m.finalized {
		return reconcile.Result{}, nil
	}

	// An outdated record could remove or repeat something.
	if order, err := resourceversion.CompareResourceVersion(mg.GetResourceVersion(), m.written); err == nil && order < 0 {
		if time.Since(m.writtenAt) < cacheLag {
			return reconcile.Result{RequeueAfter: cacheLag / 5}, nil
		}
		mg = r.kind.New()
		if err := r.env.Manager.GetAPIReader().Get(ctx, req.NamespacedName, mg); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		m = r.memory(mg)
	}

	p := &Pass[R]{Target: t, Env: &r.env, stored: mg, memory: m, events: r.events}
	defer p.endTurn()
	result, err := r.managed.Reconcile(context.WithValue(ctx, passKey{}, p), req)
	if p.Account == nil {
		// Paused, or without credentials: nothing should be read for it.
		r.env.Pool.Forget(t)
	}
	return p.result(ctx, result, err)
}

func (r *reconciler[R, W]) connect(ctx context.Context, mg R) (managed.TypedExternalClient[R], error) {
	p := passOf[R](ctx)
	if err := r.tracker.Track(ctx, mg); err != nil {
		return nil, err
	}
	id, err := r.env.Credentials.Resolve(ctx, p.Target, mg, r.kind.Region(mg))
	if err != nil {
		return nil, err
	}
	p.begin(r.env.Pool.Account(p.Target, id))
	return &external[R, W]{reconciler: r, pass: p}, nil
}

func (r *reconciler[R, W]) memory(mg R) *memory {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := client.ObjectKeyFromObject(mg)
	if m := r.memories[key]; m != nil && m.uid == mg.GetUID() {
		return m
	}
	if r.memories == nil {
		r.memories = map[types.NamespacedName]*memory{}
	}
	r.memories[key] = newMemory(mg, r.env.Timing)
	return r.memories[key]
}

func (r *reconciler[R, W]) forget(t wake.Target) {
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
