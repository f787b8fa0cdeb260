package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

const (
	awsNameIndex = "awsName"

	// orphanMemory is how long a resource that was orphaned can still hand over.
	orphanMemory = 10 * time.Minute
)

// An orphan is a resource that is gone, and whose policies left its AWS resource in place.
// Crossplane lets it go at once, so a successor may never see it being deleted.
type orphan[R engine.Resource] struct {
	resource R
	until    time.Time
}

// indexAWSNames leaves out the resources that have their own name in AWS. Most do, the
// cache finds them without an index, and an entry costs 700 bytes.
func (r *reconciler[R, S, W]) indexAWSNames() error {
	return r.env.Manager.GetFieldIndexer().IndexField(context.Background(), r.kind.New(), awsNameIndex, func(o client.Object) []string {
		if mg, _ := o.(R); engine.AWSName(mg) != mg.GetName() {
			return []string{engine.AWSName(mg)}
		}
		return nil
	})
}

// sameName returns the resources of a namespace that have an AWS name, and the recent orphans
// that had it. They share memory with the cache.
func (r *reconciler[R, S, W]) sameName(ctx context.Context, namespace, awsName string) ([]engine.Resource, error) {
	if err := r.ensureIndex(); err != nil {
		return nil, fmt.Errorf("cannot index %s by external name: %w", r.kind.Name, err)
	}
	list := r.kind.NewList()
	err := r.env.Manager.GetCache().List(ctx, list, client.InNamespace(namespace), client.MatchingFields{awsNameIndex: awsName},
		client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, err
	}
	var all []engine.Resource
	err = kmeta.EachListItem(list, func(o runtime.Object) error {
		mg, _ := o.(R)
		all = append(all, mg)
		return nil
	})
	if err != nil {
		return nil, err
	}
	named := r.kind.New()
	err = r.env.Manager.GetCache().Get(ctx, client.ObjectKey{Namespace: namespace, Name: awsName}, named, client.UnsafeDisableDeepCopy)
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if err == nil && engine.AWSName(named) == awsName {
		all = append(all, named)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.orphans = slices.DeleteFunc(r.orphans, func(o orphan[R]) bool { return time.Now().After(o.until) })
	for _, o := range r.orphans {
		if o.resource.GetNamespace() == namespace && engine.AWSName(o.resource) == awsName {
			all = append(all, o.resource)
		}
	}
	return all, nil
}

func (r *reconciler[R, S, W]) rememberOrphan(mg R) {
	if meta.WasDeleted(mg) && !v1beta1.MayDelete(mg) && engine.OwnsSomething(mg) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.orphans = append(r.orphans, orphan[R]{resource: mg, until: time.Now().Add(orphanMemory)})
	}
}

// wakeSameName has the other side of a hand-over reconciled when one side changes.
func (r *reconciler[R, S, W]) wakeSameName(ctx context.Context, mg R, q queue) {
	all, _ := r.sameName(ctx, mg.GetNamespace(), engine.AWSName(mg)) // Both sides also come back by themselves.
	for _, other := range all {
		if other.GetUID() != mg.GetUID() {
			q.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(other)})
		}
	}
}
