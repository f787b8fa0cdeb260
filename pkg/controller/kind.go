package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// An environment is what the controllers of all kinds share.
type environment struct {
	Manager     ctrl.Manager
	Options     controller.Options
	Timing      clients.Timing
	Secrets     *secrets.Cache
	Credentials *credentials.Resolver
	References  *reference.Resolver
	Pool        *clients.Pool
	Warnings    *nodes.Warnings

	// ClusterID returns the ID that is part of every owner tag.
	ClusterID func(context.Context) (string, error)

	// StateMetricInterval is how long a count of the resources is served before they are counted again.
	StateMetricInterval time.Duration

	// DisableManagementPolicies refuses each resource whose management policies are not the default.
	DisableManagementPolicies bool

	// ChangeLogger, if set, is told of each create, update and delete in AWS.
	ChangeLogger managed.ChangeLogger

	// Repairs counts repaired drift, by kind and field.
	Repairs *prometheus.CounterVec

	// Metrics is where a kind registers metrics of its own.
	Metrics prometheus.Registerer
}

// A kind is a kind of managed resource, with the type parameters of engine.Kind.
type kind[R engine.Resource, S, W any] struct {
	// Name is the Kubernetes kind.
	Name string

	// New returns an empty resource, and NewList an empty list of them.
	New     func() R
	NewList func() client.ObjectList

	// ConnectionDetails returns what is published of a resource that exists in AWS.
	ConnectionDetails func(R) connectionDetails

	// Engine returns the engine's kind for one resource.
	Engine func(wake.Target) engine.Kind[R, S, W]

	// LeavesTraces, if set, says whether orphaning a resource must first take something of ours off it.
	LeavesTraces func(R) bool

	// StatusChanged, if set, is called once for each change of the status that was stored.
	StatusChanged func(before, after R)

	// Idle, if set, is called for a resource that is paused or has no credentials.
	Idle func(wake.Target)

	// Forget, if set, releases what the kind keeps for a resource that is gone.
	Forget func(wake.Target)
}

// Setup adds the kind's controller to the manager.
func (k kind[R, S, W]) Setup(env environment) error {
	name := managed.ControllerName(k.Name)
	env.Options.Logger = env.Options.Logger.WithValues("controller", name)
	mgr, o := env.Manager, env.Options
	r := &reconciler[R, S, W]{
		kind: k, env: env,
		tracker: providerconfig.NewTracker(mgr.GetClient()),
		scheme:  runtime.NewScheme(),
		locks:   newWriteLocks(o.MaxConcurrentReconciles),
		// Deprecated, but Crossplane grants providers events in the core API group only.
		events:   event.NewAPIRecorder(mgr.GetEventRecorderFor(name)),
		memories: map[types.UID]*memory{},
		vanished: map[client.ObjectKey]vanished[R]{},
	}
	r.scheme.AddKnownTypes(v1beta1.SchemeGroupVersion, k.New())
	// The index is made at its first use. Here it would need a request to the API server,
	// and a failure in setup ends the provider.
	r.ensureIndex = sync.OnceValue(r.indexAWSNames)
	if err := env.Metrics.Register(r.newStateMetrics()); err != nil {
		return fmt.Errorf("cannot register the state metrics of %s: %w", k.Name, err)
	}

	queueing := o.ForControllerRuntime()
	queueing.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](env.Timing.FirstRetry,
		env.Timing.MaxRetry/5)
	err := ctrl.NewControllerManagedBy(mgr).Named(name).WithOptions(queueing).
		For(k.New(), builder.WithPredicates(predicate.Funcs{UpdateFunc: worthReconciling})).
		Watches(k.New(), handler.Funcs{UpdateFunc: r.onUpdate, DeleteFunc: r.onDelete}).
		WatchesRawSource(&r.queue).
		Complete(ratelimiter.NewReconciler(name, r, o.GlobalRateLimiter))
	if err != nil {
		return fmt.Errorf("cannot set up the %s controller: %w", k.Name, err)
	}
	return nil
}

// worthReconciling leaves out changes to the status and to the managed reconciler's own annotations.
func worthReconciling(e ctrlevent.UpdateEvent) bool {
	before, after := e.ObjectOld, e.ObjectNew
	annotations := func(o client.Object) map[string]string {
		a := maps.Clone(o.GetAnnotations())
		delete(a, meta.AnnotationKeyExternalCreatePending)
		delete(a, meta.AnnotationKeyExternalCreateSucceeded)
		delete(a, meta.AnnotationKeyExternalCreateFailed)
		return a
	}
	return before.GetResourceVersion() == after.GetResourceVersion() || // A resync.
		before.GetUID() != after.GetUID() ||
		before.GetGeneration() != after.GetGeneration() ||
		!maps.Equal(annotations(before), annotations(after)) ||
		(meta.WasDeleted(after) || !meta.FinalizerExists(after, managed.FinalizerName)) &&
			!slices.Equal(before.GetFinalizers(), after.GetFinalizers())
}
