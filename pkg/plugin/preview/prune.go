package preview

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
)

// isNamespaced goes by the manifest for a kind that the cluster does not have yet.
func (p *preview) isNamespaced(o manifests.Object) bool {
	namespaced, err := p.Kube.IsObjectNamespaced(o.Unstructured)
	return namespaced || err != nil && o.GetNamespace() != ""
}

// prunable leaves out what a composition or another controller made, which was never in any input.
func (p *preview) prunable(live metav1.Object) bool {
	return p.Prune != nil && p.namespaces[live.GetNamespace()] && p.Prune.Matches(labels.Set(live.GetLabels())) &&
		metav1.GetControllerOf(live) == nil
}

// addPruned deletes the groups and templates that the input lacks. kubectl also skips a manifest that its selector does
// not match, and so prunes its resource. If it matches none, the labels come from a tool such as Flux, which skips nothing.
func (p *preview) addPruned() {
	matches := func(o manifests.Object) bool { return p.Prune.Matches(labels.Set(o.GetLabels())) }
	filters := p.Prune != nil && (slices.ContainsFunc(p.others, matches) ||
		slices.ContainsFunc(p.itemsOf(""), func(it *item) bool { return matches(it.manifest) }))
	for k, live := range p.stored {
		if it := p.items[k]; !p.prunable(live) || it != nil && (!filters || matches(it.manifest)) {
			continue
		} else if it != nil {
			it.warn("its manifest lacks the labels of --selector, so kubectl apply --prune deletes it")
		}
		p.add(live).pruned = true
	}
}

var namespaceKind = schema.GroupKind{Kind: "Namespace"}

// addContents deletes the groups and templates of the namespaces that are deleted.
func (p *preview) addContents() {
	for k, live := range p.stored {
		if p.Delete && slices.ContainsFunc(p.manifestsOf(namespaceKind, ""), named(k.Namespace)) {
			p.add(live).pruned = true
		}
	}
}

// removes says whether a live object of another kind is deleted or pruned.
func (p *preview) removes(live *unstructured.Unstructured) bool {
	listed := slices.ContainsFunc(p.manifestsOf(live.GroupVersionKind().GroupKind(), live.GetNamespace()), named(live.GetName()))
	return listed && p.Delete || !listed && p.prunable(live)
}

// successorOf returns the item that would take over the AWS resource of one that is deleted, if there is one.
func (p *preview) successorOf(old *item) *item {
	if !old.deleted() {
		return nil
	}
	for _, it := range p.items {
		if it.resource != nil && !it.deleted() && sharesName(it.resource, old.resource) {
			return it
		}
	}
	return nil
}

// sharesName says whether one resource can hand its AWS resource over to another.
func sharesName(a, b engine.Resource) bool {
	return keyOf(a).kind == keyOf(b).kind && a.GetNamespace() == b.GetNamespace() && regionOf(a) == regionOf(b) &&
		engine.AWSName(a) == engine.AWSName(b)
}
