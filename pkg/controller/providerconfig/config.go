package providerconfig

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

const (
	inUseFinalizer = "in-use.crossplane.io"
	// namedUsers is how many users a condition names.
	namedUsers = 3
)

// A configReconciler counts the users of one kind of config, and holds a
// deleted config until it has none. It writes only what has changed.
type configReconciler struct {
	usages
	kind      string
	newConfig func() resource.ProviderConfig
}

func (r *configReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	pc := r.newConfig()
	err := r.client.Get(ctx, req.NamespacedName, pc)
	switch {
	case err != nil:
	case meta.WasDeleted(pc):
		err = r.finalize(ctx, pc)
		if err == nil && meta.FinalizerExists(pc, inUseFinalizer) {
			return reconcile.Result{RequeueAfter: recheck}, nil
		}
	default:
		err = r.count(ctx, pc)
	}
	// After a conflict, the event for the newer version brings us back.
	return reconcile.Result{}, resource.IgnoreAny(err, kerrors.IsNotFound, kerrors.IsConflict)
}

func (r *configReconciler) count(ctx context.Context, pc resource.ProviderConfig) error {
	if controllerutil.AddFinalizer(pc, inUseFinalizer) {
		if err := r.client.Update(ctx, pc); err != nil {
			return fmt.Errorf("cannot add the finalizer: %w", err)
		}
	}
	users, err := r.usersOf(ctx, r.client, pc)
	if err != nil {
		return err
	}
	return r.report(ctx, pc, len(users))
}

func (r *configReconciler) finalize(ctx context.Context, pc resource.ProviderConfig) error {
	if !meta.FinalizerExists(pc, inUseFinalizer) {
		return nil
	}
	// The cache can show that the config is in use. Only the API server can show that it is not.
	for _, reader := range []client.Reader{r.client, r.live} {
		users, err := r.usersOf(ctx, reader, pc)
		if err != nil {
			return err
		}
		// One real user is enough to block, so the others are not looked up.
		for i := range users {
			released, err := r.releaseIfAbandoned(ctx, users[i].DeepCopy())
			if err != nil {
				return err
			}
			if !released {
				return r.report(ctx, pc, len(users[i:]), providerconfig.Terminating().WithMessage(blockedBy(users[i:])))
			}
		}
	}
	meta.RemoveFinalizer(pc, inUseFinalizer)
	if err := r.client.Update(ctx, pc); err != nil {
		return fmt.Errorf("cannot remove the finalizer: %w", err)
	}
	return nil
}

// usersOf returns the usages of a config. They share memory with the cache.
func (r *configReconciler) usersOf(ctx context.Context, reader client.Reader, pc client.Object) ([]v1beta1.ProviderConfigUsage, error) {
	ref := xpv2.ProviderConfigReference{Kind: r.kind, Name: pc.GetName()}
	list := &v1beta1.ProviderConfigUsageList{}
	err := reader.List(ctx, list, client.InNamespace(pc.GetNamespace()), client.MatchingLabels(labelsFor(ref)),
		client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, fmt.Errorf("cannot list usages: %w", err)
	}
	return slices.DeleteFunc(list.Items,
		func(u v1beta1.ProviderConfigUsage) bool { return u.ProviderConfigReference != ref || !holds(&u) }), nil
}

func (r *configReconciler) report(ctx context.Context, pc resource.ProviderConfig, users int, conditions ...xpv2.Condition) error {
	differs := func(c xpv2.Condition) bool { return !pc.GetCondition(c.Type).Equal(c) }
	if pc.GetUsers() == int64(users) && !slices.ContainsFunc(conditions, differs) {
		return nil
	}
	pc.SetUsers(int64(users))
	pc.SetConditions(conditions...)
	if err := r.client.Status().Update(ctx, pc); err != nil {
		return fmt.Errorf("cannot update the status: %w", err)
	}
	return nil
}

func blockedBy(users []v1beta1.ProviderConfigUsage) string {
	names := make([]string, len(users))
	for i, u := range users {
		names[i] = u.ResourceReference.Kind + " " + u.Namespace + "/" + u.ResourceReference.Name
	}
	slices.Sort(names)
	return "Deletion waits until these resources are deleted or use another config: " + v1beta1.BoundedList(names, ", ", namedUsers)
}
