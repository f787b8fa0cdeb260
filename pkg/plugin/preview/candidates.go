package preview

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

type listKey struct {
	kind      schema.GroupKind
	namespace string
}

type listing struct {
	items []unstructured.Unstructured
	err   error
}

// storedCandidates lists a kind for references, as it is now. It asks the API server once.
func (p *preview) storedCandidates(ctx context.Context, kind schema.GroupKind, namespace string) ([]reference.Candidate, error) {
	l, read := p.lists[listKey{kind, namespace}]
	if !read {
		var list unstructured.UnstructuredList
		mapping, err := p.Kube.RESTMapper().RESTMapping(kind)
		if err == nil {
			list.SetGroupVersionKind(mapping.GroupVersionKind.GroupVersion().WithKind(kind.Kind + "List"))
			err = p.Kube.List(ctx, &list, client.InNamespace(namespace))
		}
		l = listing{list.Items, err}
		p.lists[listKey{kind, namespace}] = l
	}
	all := make([]reference.Candidate, len(l.items))
	for i := range l.items {
		all[i].Unstructured = &l.items[i]
	}
	return all, l.err
}

// candidates lists a kind for references, as it would be once the input is applied.
func (p *preview) candidates(ctx context.Context, kind schema.GroupKind, namespace string) ([]reference.Candidate, error) {
	stored, err := p.storedCandidates(ctx, kind, namespace)
	if err != nil {
		return nil, err
	}
	// A kind that the input has none of is taken to be applied from elsewhere, and so is not pruned.
	byName, managedHere := map[string]reference.Candidate{}, len(p.manifestsOf(kind, namespace)) > 0
	for _, c := range stored {
		if !managedHere || !p.removes(c.Unstructured) {
			byName[c.GetName()] = c
		}
	}
	for _, o := range p.inputs(kind, namespace) {
		u := byName[o.GetName()].DeepCopy()
		if u == nil {
			u = o.DeepCopy()
			delete(u.Object, "status") // The API server would drop it.
		}
		u.SetLabels(labelsAfterApply(u, o.Unstructured))
		byName[o.GetName()] = reference.Candidate{Unstructured: u, Placeholder: forecast.Unknown(kind.Kind + " " + o.GetName())}
	}
	for _, k := range p.keysIn(kind, namespace) {
		delete(byName, k.Name)
		if mg := p.expected[k]; mg != nil {
			fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg)
			if err != nil {
				return nil, err
			}
			byName[k.Name] = reference.Candidate{Unstructured: &unstructured.Unstructured{Object: fields}}
		}
	}
	return slices.Collect(maps.Values(byName)), nil
}

// keysIn returns the keys of the items of a kind in a namespace.
func (p *preview) keysIn(kind schema.GroupKind, namespace string) (keys []key) {
	for k := range p.items {
		if kind.Group == v1beta1.Group && k.kind == kind.Kind && k.Namespace == namespace {
			keys = append(keys, k)
		}
	}
	return keys
}
