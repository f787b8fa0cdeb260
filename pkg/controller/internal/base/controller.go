// Package base runs a planner inside crossplane-runtime's managed reconciler.
// A kind says how to look at AWS and plan. This package does the rest: it keeps
// the record, rests each write on a fresh read, runs the steps, paces retries,
// and writes to Kubernetes only what changed, and never to the spec.
package base

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlevent "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// A Resource is a managed resource of this provider.
type Resource interface {
	resource.ModernManaged
	GetManagedStatus() *xpv2.ManagedResourceStatus
	GetResourceStatus() *v1beta1.ResourceStatus
}

// An Env is what the controllers of all kinds share.
type Env struct {
	Manager     ctrl.Manager
	Options     controller.Options
	Timing      clients.Timing
	Secrets     *secrets.Cache
	Credentials *credentials.Resolver
	References  *reference.Resolver
	Pool        *clients.Pool

	// Repairs counts repaired drift, by kind and field.
	Repairs *prometheus.CounterVec
}

// A Kind tells how to manage resources of type R through the SDK calls in W.
type Kind[R Resource, W any] struct {
	// Name is the Kubernetes kind.
	Name string

	// New returns an empty resource.
	New func() R

	// Region returns a resource's AWS region.
	Region func(R) string

	// Writer returns the client that steps are run with.
	Writer func(*clients.Account) W

	// Look reads AWS through Read, fills in the status, and plans: creation if the
	// AWS resource is missing, deletion if the pass is Deleting, else an update. It
	// must not write, and is called again after a fresh read before any step runs.
	Look func(context.Context, *Pass[R]) (View[W], error)

	// Forget, if set, releases what the kind keeps for a resource that is gone.
	Forget func(wake.Target)
}

// A View is what Look found.
type View[W any] struct {
	// Exists is true if AWS lists the resource.
	Exists bool

	// Plan is what to do. The management policies are applied to it afterwards.
	Plan plan.Plan[W]

	// Err is reported, but does not stop the plan.
	Err error
}

// Setup adds the kind's controller to the manager.
func (k Kind[R, W]) Setup(env Env) error {
	name := managed.ControllerName(k.Name)
	mgr, o := env.Manager, env.Options
	r := &reconciler[R, W]{
		kind: k, env: env,
		tracker: providerconfig.NewTracker(mgr.GetClient()),
		turns:   newTurns(o.MaxConcurrentReconciles),
		// Deprecated, but Crossplane grants providers events in the core API group only.
		events: event.NewAPIRecorder(mgr.GetEventRecorderFor(name)),
	}

	options := []managed.ReconcilerOption{
		managed.WithTypedExternalConnector(managed.TypedExternalConnectorFn[R](r.connect)),
		managed.WithManagementPolicies(),
		managed.WithLogger(o.Logger.WithValues("controller", name)),
		managed.WithRecorder(withoutGenericUpdates{r.events}),
		managed.WithProviderConfigUsageCleaner(r.tracker),
		managed.WithFinalizer(resource.FinalizerFns{AddFinalizerFn: addFinalizer[R], RemoveFinalizerFn: removeFinalizer[R]}),
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, _ client.Object) error {
			return passOf[R](ctx).saveRegardless(ctx)
		})),

		// The owner tag, not the external name, proves that a resource is ours, so
		// the name is set late and an interrupted create needs no person's help.
		managed.WithInitializers(),
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0), // See Pass.awaitListing.

		// Look resolves references, because that depends on what exists.
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(context.Context, resource.Managed) error { return nil })),

		// The sweep polls, and wakes only what changed.
		managed.WithPollIntervalHook(func(resource.Managed, time.Duration) time.Duration { return 0 }),
	}
	if o.MetricOptions != nil {
		options = append(options, managed.WithMetricRecorder(o.MetricOptions.MRMetrics))
	}
	r.managed = managed.NewReconciler(passManager[R]{mgr}, resource.ManagedKind(v1beta1.SchemeGroupVersion.WithKind(k.Name)), options...)

	queueing := o.ForControllerRuntime()
	queueing.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](env.Timing.FirstRetry, env.Timing.MaxRetry/5)
	err := ctrl.NewControllerManagedBy(mgr).Named(name).WithOptions(queueing).
		For(k.New(), builder.WithPredicates(predicate.Funcs{UpdateFunc: worthReconciling})).
		WatchesRawSource(&r.queue).
		Complete(ratelimiter.NewReconciler(name, r, o.GlobalRateLimiter))
	if err != nil {
		return fmt.Errorf("cannot set up the %s controller: %w", k.Name, err)
	}
	return nil
}

// worthReconciling leaves out changes to the status and to the managed reconciler's own notes.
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
		meta.WasDeleted(after) && !slices.Equal(before.GetFinalizers(), after.GetFinalizers())
}
