package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// cacheLag is how long the informer is given to show our own write.
	cacheLag = 500 * time.Millisecond

	// cacheRetry is the wait before the informer is asked again.
	cacheRetry = cacheLag / 5
)

// A writeLog remembers our last write to one resource.
type writeLog struct {
	resourceVersion string
	at              time.Time

	// finalized is true once our finalizer has been removed.
	finalized bool
}

func (l *writeLog) add(o metav1.Object) { l.resourceVersion, l.at = o.GetResourceVersion(), time.Now() }

func (l writeLog) shownBy(o metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(o.GetResourceVersion(), l.resourceVersion)
	return err != nil || order >= 0
}

// A store is the managed reconciler's client for one reconcile. Left alone, that
// reconciler updates whole objects, which rewrites a spec whose empty lists Go drops,
// and it writes the status every time. A store writes only what has changed.
type store[R engine.Resource, O any] struct {
	client.Client

	// stored is the resource as the API server has it, and working is the managed reconciler's copy.
	stored, working R

	observation   func(R) *O
	writes        *writeLog
	statusChanged func(before, after R)

	// connectionErr is why the connection Secret cannot be written.
	connectionErr error
}

// A sessionManager is the manager as the managed reconciler sees it.
type sessionManager struct {
	ctrl.Manager

	client client.Client
	scheme *runtime.Scheme
}

func (m sessionManager) GetClient() client.Client   { return m.client }
func (m sessionManager) GetScheme() *runtime.Scheme { return m.scheme }

func (s *store[R, O]) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	mg, ok := o.(R)
	if !ok {
		return s.Client.Get(ctx, key, o, opts...)
	}
	reflect.ValueOf(mg).Elem().Set(reflect.ValueOf(s.stored.DeepCopyObject()).Elem())
	// The session publishes the connection details. The managed reconciler would cache every Secret.
	mg.SetWriteConnectionSecretToReference(nil)
	s.working = mg
	return nil
}

func (s *store[R, O]) Update(ctx context.Context, o client.Object, opts ...client.UpdateOption) error {
	if _, ok := o.(R); !ok {
		return s.Client.Update(ctx, o, opts...)
	}
	return s.saveMetadata(ctx)
}

func (s *store[R, O]) Status() client.SubResourceWriter { return statusWriter{save: s.saveStatus} }

// A statusWriter has only Update, which is all that the managed reconciler calls.
type statusWriter struct {
	client.SubResourceWriter

	save func(context.Context) error
}

func (w statusWriter) Update(ctx context.Context, _ client.Object, _ ...client.SubResourceUpdateOption) error {
	return w.save(ctx)
}

// SaveRecord implements engine.RecordStore.
func (s *store[R, O]) SaveRecord(ctx context.Context, r plan.Record) error {
	meta.AddAnnotations(s.working, map[string]string{plan.RecordAnnotation: r.String()})
	return s.saveMetadata(ctx)
}

// saveAll stores the metadata and the status, in place of the managed reconciler.
func (s *store[R, O]) saveAll(ctx context.Context) error {
	if request, ok := meta.GetReconcileRequest(s.working); ok {
		s.working.GetManagedStatus().LastHandledReconcileAt = request
	}
	if err := s.saveMetadata(ctx); err != nil {
		return err
	}
	return s.saveStatus(ctx)
}

// saveMetadata stores changed annotations and finalizers, unless someone else has
// changed the resource since it was read.
func (s *store[R, O]) saveMetadata(ctx context.Context) error {
	return s.patchMetadata(ctx, s.working.GetResourceVersion())
}

// saveMetadataRegardless stores annotations that tell what AWS has already done,
// which holds whatever else has changed.
func (s *store[R, O]) saveMetadataRegardless(ctx context.Context) error {
	return s.patchMetadata(ctx, "")
}

type metadataPatch struct {
	UID             types.UID         `json:"uid"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	Finalizers      *[]string         `json:"finalizers,omitempty"`
}

func (s *store[R, O]) patchMetadata(ctx context.Context, resourceVersion string) error {
	mg := s.working
	patch := metadataPatch{UID: mg.GetUID(), ResourceVersion: resourceVersion, Annotations: map[string]string{}}
	for key, value := range mg.GetAnnotations() {
		if s.stored.GetAnnotations()[key] != value {
			patch.Annotations[key] = value
		}
	}
	if finalizers := mg.GetFinalizers(); !slices.Equal(finalizers, s.stored.GetFinalizers()) {
		// A merge patch replaces the whole list, so it must not overwrite a newer one.
		patch.Finalizers, patch.ResourceVersion = &finalizers, mg.GetResourceVersion()
	}
	if len(patch.Annotations) == 0 && patch.Finalizers == nil {
		return nil
	}

	gvk, err := s.GroupVersionKindFor(mg)
	if err != nil {
		return err
	}
	data, err := json.Marshal(map[string]metadataPatch{"metadata": patch})
	if err != nil {
		return err
	}
	got := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), Name: mg.GetName()}}
	got.SetGroupVersionKind(gvk)
	if err := s.Patch(ctx, got, client.RawPatch(types.MergePatchType, data)); err != nil {
		return fmt.Errorf("cannot store annotations and finalizers: %w", err)
	}
	for _, o := range []R{mg, s.stored} {
		copied := got.DeepCopy()
		o.SetResourceVersion(copied.ResourceVersion)
		o.SetAnnotations(copied.Annotations)
		o.SetFinalizers(copied.Finalizers)
	}
	s.writes.add(got)
	return nil
}

// saveStatus stores the status if it changed. It is the last write of a reconcile.
func (s *store[R, O]) saveStatus(ctx context.Context) error {
	s.showConnectionError()
	*s.working.GetManagedStatus() = engine.Summarize(s.working, time.Now())
	same := equality.Semantic.DeepEqual
	if same(s.working.GetManagedStatus(), s.stored.GetManagedStatus()) && same(s.working.GetResourceStatus(), s.stored.GetResourceStatus()) &&
		same(s.observation(s.working), s.observation(s.stored)) && same(engine.NodesOf(s.working), engine.NodesOf(s.stored)) {
		return nil
	}
	// The client decodes the reply into what it sends, and the observation shares memory with the sweep.
	sent, _ := s.working.DeepCopyObject().(R)
	if err := s.Client.Status().Update(ctx, sent); err != nil {
		return err
	}
	s.writes.add(sent)
	if s.statusChanged != nil {
		s.statusChanged(s.stored, sent)
	}
	return nil
}
