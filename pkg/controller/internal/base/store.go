package base

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// passManager gives the managed reconciler a client that works on the pass. Left
// alone, that reconciler updates whole objects, which rewrites a spec whose empty
// lists Go drops, and it writes the status on every pass.
type passManager[R Resource] struct{ ctrl.Manager }

func (m passManager[R]) GetClient() client.Client { return passClient[R]{m.Manager.GetClient()} }

type passClient[R Resource] struct{ client.Client }

func (c passClient[R]) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	mg, ok := o.(R)
	if !ok {
		return c.Client.Get(ctx, key, o, opts...)
	}
	p := passOf[R](ctx)
	reflect.ValueOf(mg).Elem().Set(reflect.ValueOf(p.stored.DeepCopyObject()).Elem())
	p.Resource = mg
	// Neither kind has connection details, and publishing none would cache every Secret.
	mg.SetWriteConnectionSecretToReference(nil)
	return nil
}

func (c passClient[R]) Update(ctx context.Context, o client.Object, opts ...client.UpdateOption) error {
	if _, ok := o.(R); !ok {
		return c.Client.Update(ctx, o, opts...)
	}
	return passOf[R](ctx).save(ctx)
}

func (c passClient[R]) Status() client.SubResourceWriter { return passStatus[R]{c.Client.Status()} }

type passStatus[R Resource] struct{ client.SubResourceWriter }

func (passStatus[R]) Update(ctx context.Context, _ client.Object, _ ...client.SubResourceUpdateOption) error {
	return passOf[R](ctx).saveStatus(ctx)
}

func addFinalizer[R Resource](ctx context.Context, o resource.Object) error {
	meta.AddFinalizer(o, managed.FinalizerName)
	p := passOf[R](ctx)
	if p.creating {
		return nil // It is stored with the annotation that precedes every create.
	}
	return p.save(ctx)
}

func removeFinalizer[R Resource](ctx context.Context, o resource.Object) error {
	meta.RemoveFinalizer(o, managed.FinalizerName)
	p := passOf[R](ctx)
	err := client.IgnoreNotFound(p.save(ctx))
	p.memory.finalized = err == nil
	return err
}

// save stores changed annotations and finalizers, unless someone else has
// changed the resource since it was read.
func (p *Pass[R]) save(ctx context.Context) error {
	return p.patchMetadata(ctx, p.Resource.GetResourceVersion())
}

// saveRegardless stores annotations that tell what AWS has already done.
func (p *Pass[R]) saveRegardless(ctx context.Context) error { return p.patchMetadata(ctx, "") }

func (p *Pass[R]) patchMetadata(ctx context.Context, resourceVersion string) error {
	mg := p.Resource
	var patch struct {
		Metadata struct {
			UID             types.UID         `json:"uid"`
			ResourceVersion string            `json:"resourceVersion,omitempty"`
			Annotations     map[string]string `json:"annotations,omitempty"`
			Finalizers      *[]string         `json:"finalizers,omitempty"`
		} `json:"metadata"`
	}
	m := &patch.Metadata
	m.UID, m.ResourceVersion, m.Annotations = mg.GetUID(), resourceVersion, map[string]string{}
	for key, value := range mg.GetAnnotations() {
		if p.stored.GetAnnotations()[key] != value {
			m.Annotations[key] = value
		}
	}
	if finalizers := mg.GetFinalizers(); !slices.Equal(finalizers, p.stored.GetFinalizers()) {
		m.Finalizers, m.ResourceVersion = &finalizers, mg.GetResourceVersion()
	}
	if len(m.Annotations) == 0 && m.Finalizers == nil {
		return nil
	}

	c := p.Env.Manager.GetClient()
	gvk, err := c.GroupVersionKindFor(mg)
	if err != nil {
		return err
	}
	data, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	got := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), Name: mg.GetName()}}
	got.SetGroupVersionKind(gvk)
	if err := c.Patch(ctx, got, client.RawPatch(types.MergePatchType, data)); err != nil {
		return fmt.Errorf("cannot store annotations and finalizers: %w", err)
	}
	for _, o := range []R{mg, p.stored} {
		copied := got.DeepCopy()
		o.SetResourceVersion(copied.ResourceVersion)
		o.SetAnnotations(copied.Annotations)
		o.SetFinalizers(copied.Finalizers)
	}
	p.memory.written, p.memory.writtenAt = got.ResourceVersion, time.Now()
	return nil
}

// saveStatus stores the status if it changed. It is the last write of a pass.
func (p *Pass[R]) saveStatus(ctx context.Context) error {
	status := func(mg R) reflect.Value { return reflect.ValueOf(mg).Elem().FieldByName("Status") }
	if equality.Semantic.DeepEqual(status(p.Resource).Interface(), status(p.stored).Interface()) {
		return nil
	}
	// The reply is decoded into what is sent, and the status shares memory with the sweep.
	sent, _ := p.Resource.DeepCopyObject().(R)
	if err := p.Env.Manager.GetClient().Status().Update(ctx, sent); err != nil {
		return err
	}
	p.memory.written, p.memory.writtenAt = sent.GetResourceVersion(), time.Now()
	return nil
}
