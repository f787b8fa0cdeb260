package controller

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// This file holds all that works around crossplane-runtime's managed reconciler. Left alone, that:
//
//   - updates whole objects, which rewrites a spec whose empty lists Go drops;
//   - writes the status at every reconcile, with no Stalled or Reconciling in it;
//   - reads the resource from a cache that may lack our last write;
//   - caches every Secret in the cluster, to publish connection details;
//   - records an event for an update that does not say what changed.
//
// It has no option for any of these, so it gets a client and a recorder that lead to the session.

// A managedReconciler is crossplane-runtime's reconciler, with callbacks that go to one session at a time.
type managedReconciler[R engine.Resource, S, W any] struct {
	inner        *managed.Reconciler
	withPolicies bool
	*session[R, S, W]
}

// withPolicies says whether management policies count. An empty list pauses a resource even when they are disabled.
func (s *session[R, S, W]) withPolicies() bool {
	return !s.env.DisableManagementPolicies || len(s.store.stored.GetManagementPolicies()) == 0
}

// reachesAWS says whether the engine is to run: whether the managed reconciler would connect, or an orphan must be cleaned.
func (s *session[R, S, W]) reachesAWS(mg R) bool {
	// The resolver builds a table of all valid policies, so the default is not put to it.
	if policies := mg.GetManagementPolicies(); !slices.Equal(policies, xpv2.ManagementPolicies{xpv2.ManagementActionAll}) {
		if p := managed.NewManagementPoliciesResolver(s.withPolicies(), policies); p.IsPaused() || p.Validate() != nil {
			return false
		}
	}
	return !meta.IsPaused(mg) && (!orphaned(mg) || s.kind.LeavesTraces != nil && s.kind.LeavesTraces(mg))
}

// runManaged runs a managed reconciler on the session. Making one is up to a tenth of
// a reconcile's garbage, so it is kept for the next session.
func (s *session[R, S, W]) runManaged(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	m, ok := s.idleManaged.Get().(*managedReconciler[R, S, W])
	if !ok || m.withPolicies != s.withPolicies() {
		m = s.newManagedReconciler(s.withPolicies())
	}
	m.session = s
	result, err := m.inner.Reconcile(ctx, req)
	m.session = nil
	s.idleManaged.Put(m)
	return result, err
}

func (r *reconciler[R, S, W]) newManagedReconciler(withPolicies bool) *managedReconciler[R, S, W] {
	m, o := &managedReconciler[R, S, W]{withPolicies: withPolicies}, r.env.Options
	options := []managed.ReconcilerOption{
		managed.WithTypedExternalConnector(
			managed.TypedExternalConnectorFn[R](func(context.Context, R) (managed.TypedExternalClient[R], error) {
				return m, m.fail(m.connectErr)
			})),
		managed.WithChangeLogger(m),
		managed.WithLogger(o.Logger),
		managed.WithRecorder(withoutUpdates{r.events}),
		managed.WithProviderConfigUsageCleaner(r.tracker),
		managed.WithFinalizer(m),
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, _ client.Object) error {
			return m.fail(m.store.saveMetadataRegardless(ctx))
		})),

		// The owner tag, not the external name, proves that a resource is ours. So the
		// engine sets that name, and needs no person's help after an interrupted create.
		managed.WithInitializers(),
		managed.WithDeterministicExternalName(true),
		managed.WithCreationGracePeriod(0),

		// The engine resolves references, because which ones it needs depends on what exists.
		managed.WithReferenceResolver(managed.ReferenceResolverFn(func(context.Context, resource.Managed) error { return nil })),

		// The sweep polls, and wakes only what changed.
		managed.WithPollIntervalHook(func(resource.Managed, time.Duration) time.Duration { return 0 }),
	}
	if withPolicies {
		options = append(options, managed.WithManagementPolicies())
	}
	if o.MetricOptions != nil {
		options = append(options, managed.WithMetricRecorder(o.MetricOptions.MRMetrics))
	}
	mgr := sessionManager{Manager: r.env.Manager, client: sessionClient[R, S, W]{r.env.Manager.GetClient(), m}, scheme: r.scheme}
	m.inner = managed.NewReconciler(mgr, resource.ManagedKind(v1beta1.SchemeGroupVersion.WithKind(r.kind.Name)), options...)
	return m
}

// fail keeps an error's type, because the managed reconciler keeps only its text.
func (m *managedReconciler[R, S, W]) fail(err error) error {
	m.failure = cmp.Or(err, m.failure)
	return err
}

// Observe says which stage the outcome calls for.
func (m *managedReconciler[R, S, W]) Observe(context.Context, R) (managed.ExternalObservation, error) {
	switch verdict := m.outcome.Verdict; verdict {
	case engine.Failed:
		return managed.ExternalObservation{}, m.fail(m.outcome.Err)
	case engine.Create, engine.Gone:
		return managed.ExternalObservation{}, nil
	default:
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: verdict == engine.UpToDate}, nil
	}
}

// Create leaves the record to be stored with the annotation that follows every create.
func (m *managedReconciler[R, S, W]) Create(ctx context.Context, _ R) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, m.fail(m.apply(ctx))
}

func (m *managedReconciler[R, S, W]) Update(ctx context.Context, _ R) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, m.fail(plan.Join(m.apply(ctx), m.store.saveMetadataRegardless(ctx)))
}

func (m *managedReconciler[R, S, W]) Delete(ctx context.Context, _ R) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, m.fail(plan.Join(m.apply(ctx), m.store.saveMetadataRegardless(ctx)))
}

func (*managedReconciler[R, S, W]) Disconnect(context.Context) error { return nil }

func (m *managedReconciler[R, S, W]) AddFinalizer(ctx context.Context, mg resource.Object) error {
	meta.AddFinalizer(mg, managed.FinalizerName)
	if m.outcome.Verdict == engine.Create {
		return nil // The managed reconciler stores an annotation before every create, and the finalizer with it.
	}
	return m.fail(m.store.saveMetadata(ctx))
}

func (m *managedReconciler[R, S, W]) RemoveFinalizer(ctx context.Context, mg resource.Object) error {
	meta.RemoveFinalizer(mg, managed.FinalizerName)
	err := client.IgnoreNotFound(m.store.saveMetadata(ctx))
	m.store.writes.finalized = err == nil
	return m.fail(err)
}

// A sessionManager is the manager as the managed reconciler sees it.
type sessionManager struct {
	ctrl.Manager

	client client.Client
	scheme *runtime.Scheme
}

func (m sessionManager) GetClient() client.Client   { return m.client }
func (m sessionManager) GetScheme() *runtime.Scheme { return m.scheme }

// A sessionClient gives the managed reconciler the session's working copy, which is all that it gets or updates.
type sessionClient[R engine.Resource, S, W any] struct {
	client.Client

	m *managedReconciler[R, S, W]
}

func (c sessionClient[R, S, W]) Get(_ context.Context, _ client.ObjectKey, o client.Object, _ ...client.GetOption) error {
	reflect.ValueOf(o).Elem().Set(reflect.ValueOf(c.m.store.working).Elem())
	c.m.store.working, _ = o.(R)
	c.m.store.working.SetWriteConnectionSecretToReference(nil)
	return nil
}

func (c sessionClient[R, S, W]) Update(ctx context.Context, _ client.Object, _ ...client.UpdateOption) error {
	return c.m.fail(c.m.store.saveMetadata(ctx))
}

func (c sessionClient[R, S, W]) Status() client.SubResourceWriter {
	return statusWriter{asked: &c.m.publishes}
}

// A statusWriter leaves the write to the session. Update is all that the managed reconciler calls.
type statusWriter struct {
	client.SubResourceWriter

	asked *bool
}

func (w statusWriter) Update(context.Context, client.Object, ...client.SubResourceUpdateOption) error {
	*w.asked = true
	return nil
}

// withoutUpdates drops the managed reconciler's event for an update. The engine's has the same reason.
type withoutUpdates struct{ event.Recorder }

func (r withoutUpdates) Event(o runtime.Object, e event.Event) {
	if e.Reason != engine.ReasonUpdated {
		r.Recorder.Event(o, e)
	}
}

func (r withoutUpdates) WithAnnotations(keysAndValues ...string) event.Recorder {
	return withoutUpdates{r.Recorder.WithAnnotations(keysAndValues...)}
}
