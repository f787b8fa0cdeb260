package providerconfig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A Tracker keeps one ProviderConfigUsage for each managed resource, named by
// its UID. Call Track from Connect, and give the Tracker to
// managed.WithProviderConfigUsageCleaner.
type Tracker struct{ client client.Client }

var (
	_ resource.ModernTracker              = (*Tracker)(nil)
	_ resource.ProviderConfigUsageCleaner = (*Tracker)(nil)
)

// NewTracker returns a Tracker. The client should read from a cache, as the manager's does.
func NewTracker(c client.Client) *Tracker { return &Tracker{client: c} }

// Track records that mg uses the config it names, whether or not that exists. It
// costs one write for a new resource or a changed reference, and otherwise none.
func (t *Tracker) Track(ctx context.Context, mg resource.ModernManaged) error {
	ref := mg.GetProviderConfigReference()
	if ref == nil {
		return errors.New("spec.providerConfigRef: must name a provider config")
	}
	if finished(mg) {
		return nil
	}
	current := &v1beta1.ProviderConfigUsage{}
	err := t.client.Get(ctx, usageKey(mg), current)
	switch {
	case kerrors.IsNotFound(err):
		err = t.create(ctx, mg, *ref)
	case err == nil &&
		(current.ProviderConfigReference != *ref || !labelsFor(*ref).AsSelectorPreValidated().Matches(labels.Set(current.Labels))):
		err = t.repoint(ctx, mg, *ref)
	}
	if err != nil {
		return fmt.Errorf("cannot record the use of %s %s: %w", ref.Kind, ref.Name, err)
	}
	return nil
}

func (t *Tracker) create(ctx context.Context, mg resource.Managed, ref xpv2.ProviderConfigReference) error {
	gvk, err := t.client.GroupVersionKindFor(mg)
	if err != nil {
		return err
	}
	usage := usageOf(mg)
	usage.Labels = labelsFor(ref)
	usage.Finalizers = []string{resource.ProviderConfigUsageFinalizer}
	usage.OwnerReferences = []metav1.OwnerReference{meta.AsController(meta.TypedReferenceTo(mg, gvk))}
	usage.ProviderConfigReference = ref
	usage.ResourceReference = xpv2.TypedReference{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Name: mg.GetName()}

	err = t.client.Create(ctx, usage)
	switch {
	case kerrors.IsAlreadyExists(err):
		// The cache is behind, and the reference may have changed since.
		return t.repoint(ctx, mg, ref)
	case kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		// Nothing can be created here any more, and that must not block mg's deletion.
		return nil
	}
	return err
}

// repoint needs no current version of the usage, so a cache that lags cannot fail it.
func (t *Tracker) repoint(ctx context.Context, mg resource.Managed, ref xpv2.ProviderConfigReference) error {
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta            `json:"metadata"`
		Ref      xpv2.ProviderConfigReference `json:"providerConfigRef"`
	}{metav1.ObjectMeta{Labels: labelsFor(ref)}, ref})
	if err != nil {
		return err
	}
	return t.client.Patch(ctx, usageOf(mg), client.RawPatch(types.MergePatchType, patch))
}

// Protect has nothing to do: Track creates a usage with its finalizer, which saves a write.
func (*Tracker) Protect(context.Context, resource.Managed) error { return nil }

// Untrack releases mg's usage.
func (t *Tracker) Untrack(ctx context.Context, mg resource.Managed) error {
	// The cache may not have the usage yet, so it is taken to be as Track made it.
	usage := usageOf(mg)
	usage.Finalizers = []string{resource.ProviderConfigUsageFinalizer}
	return release(ctx, t.client, usage)
}

func usageKey(mg resource.Managed) client.ObjectKey {
	return client.ObjectKey{Namespace: mg.GetNamespace(), Name: string(mg.GetUID())}
}

func usageOf(mg resource.Managed) *v1beta1.ProviderConfigUsage {
	key := usageKey(mg)
	return &v1beta1.ProviderConfigUsage{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
}

// labelsFor returns the labels of a config's usages. A name can be longer than a label allows.
func labelsFor(ref xpv2.ProviderConfigReference) labels.Set {
	set := labels.Set{xpv2.LabelKeyProviderKind: ref.Kind, xpv2.LabelKeyProviderName: ref.Name}
	for key, value := range set {
		if len(validation.IsValidLabelValue(value)) > 0 {
			set[key] = ""
		}
	}
	return set
}
