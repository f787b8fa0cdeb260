package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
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

// A store writes one resource in one reconcile, and only what has changed.
type store[R engine.Resource, S any] struct {
	kube client.Client

	// stored is the resource as the API server has it, and working is the copy that is edited.
	stored, working R

	status func(R) *S
	writes *writeLog
}

// SaveRecord implements engine.RecordStore.
func (s *store[R, S]) SaveRecord(ctx context.Context, r plan.Record) error {
	meta.AddAnnotations(s.working, map[string]string{plan.RecordAnnotation: r.String()})
	return s.saveMetadata(ctx)
}

// saveMetadata stores changed annotations and finalizers, unless someone else has
// changed the resource since it was read.
func (s *store[R, S]) saveMetadata(ctx context.Context) error {
	return s.patchMetadata(ctx, s.working.GetResourceVersion())
}

// saveMetadataRegardless stores annotations that tell what AWS has already done,
// which holds whatever else has changed.
func (s *store[R, S]) saveMetadataRegardless(ctx context.Context) error {
	return s.patchMetadata(ctx, "")
}

type metadataPatch struct {
	UID             types.UID         `json:"uid"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	Finalizers      *[]string         `json:"finalizers,omitempty"`
}

func (s *store[R, S]) patchMetadata(ctx context.Context, resourceVersion string) error {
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

	gvk, err := s.kube.GroupVersionKindFor(mg)
	if err != nil {
		return err
	}
	data, err := json.Marshal(map[string]metadataPatch{"metadata": patch})
	if err != nil {
		return err
	}
	got := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), Name: mg.GetName()}}
	got.SetGroupVersionKind(gvk)
	if err := s.kube.Patch(ctx, got, client.RawPatch(types.MergePatchType, data)); err != nil {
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

// saveStatus stores the status, and says whether it has changed. It is the last write of a reconcile.
func (s *store[R, S]) saveStatus(ctx context.Context) (changed bool, err error) {
	if equality.Semantic.DeepEqual(s.status(s.working), s.status(s.stored)) {
		return false, nil
	}
	// The client decodes the reply into what it sends, and the observation shares memory with the sweep.
	sent, _ := s.working.DeepCopyObject().(R)
	if err := s.kube.Status().Update(ctx, sent); err != nil {
		return false, err
	}
	s.writes.add(sent)
	return true, nil
}
