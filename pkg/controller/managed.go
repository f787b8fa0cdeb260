package controller

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// A managedReconciler is crossplane-runtime's reconciler, with callbacks that go to one session at a time.
type managedReconciler[R engine.Resource, O, W any] struct {
	*managed.Reconciler

	withPolicies bool

	// These are set while it serves a session.
	session *session[R, O, W]
	client  struct{ client.Client }
	events  struct{ event.Recorder }
}

// runManaged runs a managed reconciler on the session. Making one is up to a tenth of
// a reconcile's garbage, so it is kept for the next session.
func (s *session[R, O, W]) runManaged(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	// An empty list of policies must pause the resource, even when management policies are disabled.
	withPolicies := !s.env.DisableManagementPolicies || len(s.store.stored.GetManagementPolicies()) == 0
	m, ok := s.idleManaged.Get().(*managedReconciler[R, O, W])
	if !ok || m.withPolicies != withPolicies {
		m = s.newManagedReconciler(withPolicies)
	}
	m.session, m.client.Client, m.events.Recorder = s, s.exit.client(s.store), s.exit.recorder(withoutGenericUpdates(s.events))
	result, err := m.Reconcile(ctx, req)
	m.session, m.client.Client, m.events.Recorder = nil, nil, nil
	s.idleManaged.Put(m)
	return result, err
}

func (r *reconciler[R, O, W]) newManagedReconciler(withPolicies bool) *managedReconciler[R, O, W] {
	m, o := &managedReconciler[R, O, W]{withPolicies: withPolicies}, r.env.Options
	options := []managed.ReconcilerOption{
		managed.WithTypedExternalConnector(managed.TypedExternalConnectorFn[R](func(ctx context.Context, mg R) (managed.TypedExternalClient[R], error) {
			return m.session.connect(ctx, mg)
		})),
		managed.WithChangeLogger(m),
		managed.WithLogger(o.Logger),
		managed.WithRecorder(&m.events),
		managed.WithProviderConfigUsageCleaner(r.tracker),
		managed.WithFinalizer(resource.FinalizerFns{
			AddFinalizerFn:    func(ctx context.Context, mg resource.Object) error { return m.session.addFinalizer(ctx, mg) },
			RemoveFinalizerFn: func(ctx context.Context, mg resource.Object) error { return m.session.removeFinalizer(ctx, mg) },
		}),
		managed.WithCriticalAnnotationUpdater(managed.CriticalAnnotationUpdateFn(func(ctx context.Context, _ client.Object) error {
			return m.session.store.saveMetadataRegardless(ctx)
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
	mgr := sessionManager{Manager: r.env.Manager, client: &m.client, scheme: r.scheme}
	m.Reconciler = managed.NewReconciler(mgr, resource.ManagedKind(v1beta1.SchemeGroupVersion.WithKind(r.kind.Name)), options...)
	return m
}

// Log implements managed.ChangeLogger.
func (m *managedReconciler[R, O, W]) Log(ctx context.Context, mg resource.Managed, op v1alpha1.OperationType, err error, details managed.AdditionalDetails) error {
	return m.session.Log(ctx, mg, op, err, details)
}
