package preview

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

const (
	concurrentDryRuns = 8
	strict            = client.FieldValidation(metav1.FieldValidationStrict)
)

// admit finds out how the API server would store each manifest.
func (p *preview) admit(ctx context.Context) {
	var runs errgroup.Group
	runs.SetLimit(concurrentDryRuns)
	finished := p.counter("Checking manifests", len(p.items))
	for k, it := range p.items {
		runs.Go(func() error {
			defer finished()
			var err error
			switch live := p.stored[k]; {
			case p.Delete && live == nil:
				it.note("it is not in the cluster, so there is nothing to delete")
			case p.Delete || it.pruned:
				it.resource, _ = live.DeepCopyObject().(engine.Resource)
				it.resource.SetDeletionTimestamp(new(metav1.Now()))
			default:
				if it.resource, err = p.dryRun(ctx, it.manifest.DeepCopy(), live); err != nil {
					it.fail(fmt.Errorf("%s: %w", it.manifest.Source, explainRefusal(err)))
				}
			}
			return nil
		})
	}
	_ = runs.Wait() // Each item has its own error.
	for k, it := range p.items {
		if it.resource != nil {
			p.expected[k], it.touched = it.resource, edited(p.stored[k], it.resource)
		}
	}
	if !p.Delete {
		p.checkProviderConfigs(ctx)
	}
}

// edited says whether the provider could tell two states of a resource apart. Labels count only through selectors.
func edited(before, after engine.Resource) bool {
	annotations := func(mg engine.Resource) map[string]string {
		all := maps.Clone(mg.GetAnnotations())
		delete(all, corev1.LastAppliedConfigAnnotation)
		return all
	}
	return before == nil || meta.WasDeleted(after) || before.GetGeneration() != after.GetGeneration() ||
		!maps.Equal(annotations(before), annotations(after))
}

func (p *preview) dryRun(ctx context.Context, u *unstructured.Unstructured, live engine.Resource) (engine.Resource, error) {
	for _, field := range []string{"labels", "annotations"} {
		// Reading or adding one would silently drop them all, the external name included.
		if value, _, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", field); value == nil {
			continue
		}
		if _, _, err := unstructured.NestedNullCoercingStringMap(u.Object, "metadata", field); err != nil {
			return nil, fmt.Errorf("metadata.%s: every value must be text, so put numbers and booleans in quotes", field)
		}
	}

	// A manifest that was saved from a cluster has these.
	delete(u.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	var err error
	if live == nil {
		err = p.dryCreate(ctx, u)
	} else {
		err = p.dryApply(ctx, u, live)
	}
	if err != nil {
		return nil, err
	}
	var mg engine.Resource = &v1beta1.AutoScalingGroup{}
	if u.GetKind() == v1beta1.LaunchTemplateKind {
		mg = &v1beta1.LaunchTemplate{}
	}
	encoded, err := u.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return mg, json.Unmarshal(encoded, mg)
}

func (p *preview) dryCreate(ctx context.Context, u *unstructured.Unstructured) error {
	namespace, name := u.GetNamespace(), u.GetName()
	err := p.Kube.Create(ctx, u, client.DryRunAll, strict)
	if !kerrors.IsNotFound(err) || !slices.ContainsFunc(p.inputs(namespaceKind, ""), named(namespace)) {
		return err
	}
	// The input creates the namespace, so another has to stand in for it.
	u.SetNamespace(metav1.NamespaceDefault)
	u.SetName("")
	u.SetGenerateName("plan-")
	err = p.Kube.Create(ctx, u, client.DryRunAll, strict)
	u.SetNamespace(namespace)
	u.SetName(name)
	return err
}

// dryApply merges a manifest the way that the resource was applied before. Only that
// way removes the fields that have left the manifest.
func (p *preview) dryApply(ctx context.Context, u *unstructured.Unstructured, live engine.Resource) error {
	author := authorOf(live)
	serverSide := p.FieldManager != "" || author.Operation == metav1.ManagedFieldsOperationApply
	if !serverSide {
		// kubectl always sends this annotation. With none, the patch would remove them all, and the record too.
		meta.AddAnnotations(u, map[string]string{corev1.LastAppliedConfigAnnotation: "{}"})
	}
	manifest, err := u.MarshalJSON()
	if err != nil {
		return err
	}
	if serverSide {
		return p.Kube.Patch(ctx, u, client.RawPatch(types.ApplyPatchType, manifest),
			client.DryRunAll, strict, client.ForceOwnership, client.FieldOwner(cmp.Or(p.FieldManager, author.Manager)))
	}
	current, err := json.Marshal(live)
	if err != nil {
		return err
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied(live), manifest, current)
	if err != nil {
		return errors.New("cannot merge it with the annotation " + corev1.LastAppliedConfigAnnotation) // The cause quotes both.
	}
	return p.Kube.Patch(ctx, u, client.RawPatch(types.MergePatchType, patch), client.DryRunAll, strict)
}

// authorOf returns the field manager that applies a resource's manifest. Every manifest of a managed resource has the
// region, and nobody patches that. Of several, a server-side one and then the latest counts.
func authorOf(o metav1.Object) metav1.ManagedFieldsEntry {
	var author metav1.ManagedFieldsEntry
	for _, entry := range o.GetManagedFields() {
		spec, _ := ownedBy(entry)["spec"].(map[string]any)
		_, hasRegion, _ := unstructured.NestedFieldNoCopy(spec, "forProvider", "region")
		_, isManaged := o.(engine.Resource)
		// Crossplane itself applies spec.crossplane of a composite.
		delete(spec, "crossplane")
		if !hasRegion &&
			(isManaged || len(spec) == 0 || spec["forProvider"] != nil || entry.Operation != metav1.ManagedFieldsOperationApply) {
			continue
		}
		if author.Manager == "" || entry.Operation == metav1.ManagedFieldsOperationApply && author.Operation != entry.Operation ||
			author.Operation == entry.Operation && author.Time.Before(entry.Time) {
			author = entry
		}
	}
	return author
}

// ownedBy returns the fields that a manager owns, in the shape of a manifest whose values mean nothing.
func ownedBy(entry metav1.ManagedFieldsEntry) map[string]any {
	var fields map[string]any
	if encoded, err := json.Marshal(entry.FieldsV1); err != nil || json.Unmarshal(encoded, &fields) != nil {
		return nil
	}
	var shape func(map[string]any) map[string]any
	shape = func(fields map[string]any) map[string]any {
		out := map[string]any{}
		for key, inner := range fields {
			if name, ok := strings.CutPrefix(key, "f:"); ok {
				nested, _ := inner.(map[string]any)
				out[name] = shape(nested)
			}
		}
		return out
	}
	return shape(fields)
}

// lastApplied returns the previous manifest of a client-side apply. Helm keeps its own
// elsewhere, so the fields that it owns stand in for that.
func lastApplied(o metav1.Object) []byte {
	if annotation := o.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; annotation != "" {
		return []byte(annotation)
	}
	author := authorOf(o)
	if author.Manager == "" || author.Manager == "kubectl-create" {
		return nil // kubectl apply removes nothing from a resource that it did not apply.
	}
	encoded, _ := json.Marshal(map[string]any{"spec": ownedBy(author)["spec"]}) // Maps of maps always encode.
	return encoded
}

// labelsAfterApply returns a live object's labels once a manifest is applied to it.
func labelsAfterApply(live, manifest *unstructured.Unstructured) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, live.GetLabels())
	var previous metav1.PartialObjectMetadata
	_ = json.Unmarshal([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &previous) // Without one, no label is removed.
	owned, _, _ := unstructured.NestedMap(ownedBy(authorOf(live)), "metadata", "labels")
	maps.DeleteFunc(labels, func(key, _ string) bool { _, applied := previous.Labels[key]; return applied || owned[key] != nil })
	maps.Copy(labels, manifest.GetLabels())
	return labels
}

var (
	// quotedObject matches a value in the API server's errors that is a whole object or patch.
	quotedObject = regexp.MustCompile(`(?s)Invalid value: ("(map\[|\{)(\\.|[^"\\])*"|(map\[|\{).*(\]|\})): `)

	// quotedUserData matches what follows the path of the user data.
	quotedUserData = regexp.MustCompile(`(?s)\.userData[.:[].*`)
)

// explainRefusal words the API server's error without the user data that it may quote.
func explainRefusal(err error) error {
	text := quotedObject.ReplaceAllString(err.Error(), "")
	text = quotedUserData.ReplaceAllString(text, ".userData: must be text of 1 to 16384 characters")
	text = strings.TrimPrefix(text, ` "" is invalid: patch: `)
	if kerrors.IsForbidden(err) {
		text += "; a server-side dry run needs the same rights as kubectl apply"
	}
	return errors.New(text)
}

// checkProviderConfigs warns of configs that do not exist. It reads only their metadata.
func (p *preview) checkProviderConfigs(ctx context.Context) {
	missing := map[key]bool{}
	for k, it := range p.items {
		if it.resource == nil || it.pruned {
			continue
		}
		config := configOf(it.resource)
		if _, checked := missing[config]; !checked {
			o := &metav1.PartialObjectMetadata{}
			o.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(config.kind))
			missing[config] = !slices.ContainsFunc(p.inputs(o.GroupVersionKind().GroupKind(), config.Namespace), named(config.Name)) &&
				kerrors.IsNotFound(p.Kube.Get(ctx, config.ObjectKey, o))
		}
		if missing[config] {
			it.warn("spec.providerConfigRef: %s %s does not exist, and the provider does nothing until it does", config.kind, config.Name)
		}
		if live := p.stored[k]; live != nil && configOf(live) != config {
			it.warn("spec.providerConfigRef changes: the plan assumes that the new config is for the same AWS account")
		}
	}
}
