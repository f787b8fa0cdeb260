package providerconfig

import (
	"context"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	kmeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A usageReconciler frees the usages that no resource will: those of a resource
// that went without a last reconcile, or was restored with a new UID.
type usageReconciler struct{ usages }

// mayBeAbandoned picks the usages that the garbage collector has deleted, or never will.
func mayBeAbandoned(usage client.Object) bool {
	return holds(usage) && (meta.WasDeleted(usage) || metav1.GetControllerOfNoCopy(usage) == nil)
}

func (r *usageReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	usage := &v1beta1.ProviderConfigUsage{}
	if err := r.client.Get(ctx, req.NamespacedName, usage); err != nil || !mayBeAbandoned(usage) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	released, err := r.releaseIfAbandoned(ctx, usage)
	if err != nil || released {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: recheck}, nil
}

type usages struct {
	client client.Client
	// live bypasses the cache, whose "not found" may only mean "not yet".
	live client.Reader
}

func (u usages) releaseIfAbandoned(ctx context.Context, usage *v1beta1.ProviderConfigUsage) (bool, error) {
	if needed, err := u.needed(ctx, usage); err != nil || needed {
		return false, err
	}
	return true, release(ctx, u.client, usage)
}

// needed says whether the resource behind a usage may still call AWS.
func (u usages) needed(ctx context.Context, usage *v1beta1.ProviderConfigUsage) (bool, error) {
	ref, user := usage.ResourceReference, &metav1.PartialObjectMetadata{}
	if ref.GroupVersionKind().Group != v1beta1.Group || ref.Name == "" {
		return false, nil
	}
	user.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(ref.Kind))
	err := u.live.Get(ctx, client.ObjectKey{Namespace: usage.Namespace, Name: ref.Name}, user)
	if kerrors.IsNotFound(err) || kmeta.IsNoMatchError(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("cannot get %s %s/%s: %w", ref.Kind, usage.Namespace, ref.Name, err)
	}
	return string(user.UID) == usage.Name && !finished(user), nil
}

// finished says whether a resource is deleted and past its last call to AWS.
func finished(mg metav1.Object) bool {
	return meta.WasDeleted(mg) && len(meta.NonGCFinalizers(mg)) == 0
}

// holds says whether a usage still counts.
func holds(usage client.Object) bool {
	return meta.FinalizerExists(usage, resource.ProviderConfigUsageFinalizer)
}

// release stops a usage from counting, and leaves it to the garbage collector:
// Crossplane does not let a provider delete its own kinds.
func release(ctx context.Context, c client.Client, usage *v1beta1.ProviderConfigUsage) error {
	patch := client.MergeFrom(usage.DeepCopy())
	if !controllerutil.RemoveFinalizer(usage, resource.ProviderConfigUsageFinalizer) {
		return nil
	}
	if err := c.Patch(ctx, usage, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot remove the finalizer of ProviderConfigUsage %s: %w", usage.Name, err)
	}
	return nil
}
