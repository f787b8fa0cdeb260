// Package providerconfig records which resources use each provider config,
// counts them in its status, and keeps a config that is in use from being deleted.
//
// It keeps to the finalizers, labels and condition of crossplane-runtime's
// reconciler. That reconciler is not used because it writes twice for every
// usage, and never frees a usage whose config does not exist.
package providerconfig

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

const (
	// countDelay is how long changes gather before a config's users are counted again.
	countDelay = 2 * time.Second
	// recheck is how often a blocked deletion checks the resource that blocks it.
	recheck = 30 * time.Second
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Setup adds a controller for each kind of config, and one for usages.
func Setup(mgr ctrl.Manager, o controller.Options) error {
	u := usages{client: mgr.GetClient(), live: mgr.GetAPIReader()}
	for kind, newConfig := range map[string]func() resource.ProviderConfig{
		v1beta1.ClusterProviderConfigKind: func() resource.ProviderConfig { return &v1beta1.ClusterProviderConfig{} },
		v1beta1.ProviderConfigKind:        func() resource.ProviderConfig { return &v1beta1.ProviderConfig{} },
	} {
		err := ctrl.NewControllerManagedBy(mgr).
			Named(providerconfig.ControllerName(kind)).
			WithOptions(o.ForControllerRuntime()).
			For(newConfig(), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
			// Our own status write comes back as an event, and must not start the next count at once.
			Watches(newConfig(), later(func(pc client.Object) (client.ObjectKey, bool) { return client.ObjectKeyFromObject(pc), true })).
			Watches(&v1beta1.ProviderConfigUsage{}, later(configOf(kind))).
			Complete(&configReconciler{usages: u, kind: kind, newConfig: newConfig})
		if err != nil {
			return fmt.Errorf("cannot set up the %s controller: %w", kind, err)
		}
	}
	err := ctrl.NewControllerManagedBy(mgr).
		Named(providerconfig.ControllerName(v1beta1.ProviderConfigUsageKind)).
		WithOptions(o.ForControllerRuntime()).
		For(&v1beta1.ProviderConfigUsage{}, builder.WithPredicates(predicate.NewPredicateFuncs(mayBeAbandoned))).
		Complete(&usageReconciler{usages: u})
	if err != nil {
		return fmt.Errorf("cannot set up the %s controller: %w", v1beta1.ProviderConfigUsageKind, err)
	}
	return nil
}

// configOf maps a usage to its config, if that is of the given kind.
func configOf(kind string) func(client.Object) (client.ObjectKey, bool) {
	return func(o client.Object) (client.ObjectKey, bool) {
		usage, ok := o.(*v1beta1.ProviderConfigUsage)
		if !ok || usage.ProviderConfigReference.Kind != kind {
			return client.ObjectKey{}, false
		}
		key := client.ObjectKey{Name: usage.ProviderConfigReference.Name}
		if kind == v1beta1.ProviderConfigKind {
			key.Namespace = usage.Namespace
		}
		return key, true
	}
}

// later queues an object's config after countDelay. The queue keeps only the
// earliest request for a config, so a burst of events costs one count.
func later(config func(client.Object) (client.ObjectKey, bool)) handler.EventHandler {
	add := func(q queue, objects ...client.Object) {
		for _, o := range objects {
			if key, ok := config(o); ok {
				q.AddAfter(reconcile.Request{NamespacedName: key}, countDelay)
			}
		}
	}
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { add(q, e.Object) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { add(q, e.ObjectOld, e.ObjectNew) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { add(q, e.Object) },
	}
}
