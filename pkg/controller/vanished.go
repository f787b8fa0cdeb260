package controller

import (
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A vanished is a resource that the API server removed although it had our finalizer.
//
// The API server checks for finalizers when a DELETE arrives, and not again. A finalizer
// that is stored while admission webhooks hold the request is therefore ignored. What was
// created for the resource meanwhile is deleted from this copy, in memory.
type vanished[R engine.Resource] struct {
	resource R
	memory   *memory
}

func (r *reconciler[R, S, W]) noticeVanishing(last R, m *memory, q queue) {
	if meta.WasDeleted(last) || !meta.FinalizerExists(last, managed.FinalizerName) || !v1beta1.MayDelete(last) {
		return
	}
	mg, _ := last.DeepCopyObject().(R)
	mg.SetDeletionTimestamp(new(metav1.Now()))

	// No resource can have this name, and a new one may take the old name at any moment.
	key := client.ObjectKey{Namespace: mg.GetNamespace(), Name: mg.GetName() + "/" + string(mg.GetUID())}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.vanished[key] = vanished[R]{resource: mg, memory: m}
	q.Add(reconcile.Request{NamespacedName: key})
}

func (r *reconciler[R, S, W]) vanishedAt(key client.ObjectKey) (vanished[R], bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	v, ok := r.vanished[key]
	return v, ok
}

// cleanUp runs one reconcile of a vanished resource's deletion.
func (r *reconciler[R, S, W]) cleanUp(ctx context.Context, t wake.Target, v vanished[R]) (reconcile.Result, error) {
	s := r.newSession(t, v.resource, v.memory)
	defer s.close()
	// What was only adopted was there before the resource, and stays.
	if !v.memory.engine.SentCreate() || s.replaced(ctx) {
		r.forget(t)
		return reconcile.Result{}, nil
	}

	if err := s.startEngine(ctx, s.lastAccount(), noStore{}); err != nil {
		return reconcile.Result{}, err
	}
	out := s.engine.Prepare(ctx)
	s.engine.Reader.Hurry(out.Hurry)
	if out.Verdict == engine.Delete {
		out = s.engine.Apply(ctx, out)
		s.logCleanUp(ctx, out)
	}
	switch {
	case out.Verdict == engine.Gone:
		r.forget(t)
		return reconcile.Result{}, nil
	case out.Err != nil:
		r.env.Options.Logger.Info("Cannot yet delete what was created for a resource that is gone",
			"kind", r.kind.Name, "resource", client.ObjectKeyFromObject(v.resource).String(), "externalName", engine.AWSName(v.resource),
			"error", out.Err.Error())
	}
	return reconcile.Result{RequeueAfter: r.env.Timing.Poll}, nil
}

// replaced says whether a new resource of the same name holds the AWS resource. It has the same owner tag.
func (s *session[R, S, W]) replaced(ctx context.Context) bool {
	old := s.store.stored
	all, _ := s.sameName(ctx, old.GetNamespace(), engine.AWSName(old)) // The engine reports the same error.
	return slices.ContainsFunc(all, func(other engine.Resource) bool {
		mg, _ := other.(R)
		return mg.GetName() == old.GetName() && s.engineKind.Region(mg) == s.engineKind.Region(old) && !meta.WasDeleted(mg) &&
			engine.OwnsSomething(mg)
	})
}

// noStore is the record store of a resource that no longer exists.
type noStore struct{}

func (noStore) SaveRecord(context.Context, plan.Record) error { return nil }
