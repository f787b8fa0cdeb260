package preview

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// sortInput makes an item of each group and template, and keeps the other objects for references.
func (p *preview) sortInput(objects []manifests.Object) error {
	p.namespaces = map[string]bool{}
	if p.OnlyNamespace {
		p.namespaces[p.Namespace] = true
	}
	for _, o := range objects {
		gvk := o.GroupVersionKind()
		ours := gvk.Kind == v1beta1.AutoScalingGroupKind || gvk.Kind == v1beta1.LaunchTemplateKind
		switch namespace := o.GetNamespace(); {
		case gvk.Group == v1beta1.Group && !p.Kube.Scheme().Recognizes(gvk) || ours && o.GetAPIVersion() == v1beta1.Group:
			return fmt.Errorf("%s: the provider has no kind %s in %s; its kinds include %s and %s in %s",
				o.Source, gvk.Kind, o.GetAPIVersion(), v1beta1.AutoScalingGroupKind, v1beta1.LaunchTemplateKind, v1beta1.SchemeGroupVersion)
		case p.Delete && gvk.GroupKind() == namespaceKind:
			p.others, p.namespaces[o.GetName()] = append(p.others, o), true
			continue
		case !ours || gvk.Group != v1beta1.Group:
			if p.others = append(p.others, o); p.Prune != nil && p.isNamespaced(o) {
				p.namespaces[p.namespaceOf(o)] = true
			}
			continue
		case o.GetName() == "":
			return fmt.Errorf("%s: metadata.name is missing, or is not text", o.Source)
		case p.OnlyNamespace && namespace != "" && namespace != p.Namespace:
			return fmt.Errorf("%s: metadata.namespace is %s, but --namespace is %s; drop one of them", o.Source, namespace, p.Namespace)
		}
		o.SetNamespace(p.namespaceOf(o))
		it := &item{manifest: o, Resource: report.Resource{Kind: gvk.Kind, Namespace: o.GetNamespace(), Name: o.GetName(), InInput: true}}
		if first := p.items[it.key()]; first != nil {
			return fmt.Errorf("%s: %s %s is also in %s; keep one of them", o.Source, it.Kind, it.key().ObjectKey, first.manifest.Source)
		}
		p.items[it.key()], p.namespaces[it.Namespace] = it, true
	}
	return nil
}

func (p *preview) namespaceOf(o manifests.Object) string {
	return cmp.Or(o.GetNamespace(), p.Namespace)
}

// manifestsOf returns the input's objects of another kind. An empty namespace matches any.
func (p *preview) manifestsOf(kind schema.GroupKind, namespace string) []manifests.Object {
	return slices.DeleteFunc(slices.Clone(p.others), func(o manifests.Object) bool {
		return o.GroupVersionKind().GroupKind() != kind || namespace != "" && p.namespaceOf(o) != namespace
	})
}

// inputs returns those that are applied.
func (p *preview) inputs(kind schema.GroupKind, namespace string) []manifests.Object {
	if p.Delete {
		return nil
	}
	return p.manifestsOf(kind, namespace)
}

func named(name string) func(manifests.Object) bool {
	return func(o manifests.Object) bool { return o.GetName() == name }
}

// readCluster lists every group and template, or those of the input's namespaces if RBAC allows no more.
func (p *preview) readCluster(ctx context.Context) error {
	p.stored = map[key]engine.Resource{}
	err := p.readNamespace(ctx, "")
	if p.partial = kerrors.IsForbidden(err); p.partial {
		p.warnings = append(p.warnings,
			"you may not list groups and templates in all namespaces, so the plan misses any change to those in other namespaces")
		namespaces := maps.Clone(p.namespaces)
		if len(namespaces) == 0 {
			namespaces[p.Namespace] = true
		}
		for namespace := range namespaces {
			if err = p.readNamespace(ctx, namespace); err != nil {
				break
			}
		}
	}
	p.expected = maps.Clone(p.stored)
	return err
}

func (p *preview) readNamespace(ctx context.Context, namespace string) error {
	var groups v1beta1.AutoScalingGroupList
	var templates v1beta1.LaunchTemplateList
	groupsErr, templatesErr := p.Kube.List(ctx, &groups, client.InNamespace(namespace)),
		p.Kube.List(ctx, &templates, client.InNamespace(namespace))
	for kind, err := range map[string]error{v1beta1.AutoScalingGroupKind: groupsErr, v1beta1.LaunchTemplateKind: templatesErr} {
		// Crossplane may have activated one kind without the other.
		if unused := meta.IsNoMatchError(err) && len(p.itemsOf(kind)) == 0; err != nil && !unused {
			return err
		}
	}
	for i := range groups.Items {
		p.stored[keyOf(&groups.Items[i])] = &groups.Items[i]
	}
	for i := range templates.Items {
		p.stored[keyOf(&templates.Items[i])] = &templates.Items[i]
	}
	return nil
}

// expectedOf returns the resources of one type as they would be.
func expectedOf[R engine.Resource](p *preview) []R {
	var all []R
	for _, mg := range p.expected {
		if r, ok := mg.(R); ok {
			all = append(all, r)
		}
	}
	return all
}

// A resolver answers the engine's questions about Kubernetes for one resource.
type resolver struct {
	*preview

	resource engine.Resource
}

func (r resolver) Resolve(
	ctx context.Context, fields []reference.Field, previous []v1beta1.ResolvedReference,
) ([]v1beta1.ResolvedReference, error) {
	return r.references.Resolve(ctx, r.resource, fields, previous)
}

// SaveRecord has nothing to do: the record comes back in the outcome.
func (resolver) SaveRecord(context.Context, plan.Record) error { return nil }

func (r resolver) sameName(_ context.Context, awsName string) (all []engine.Resource, _ error) {
	own := keyOf(r.resource)
	for k, mg := range r.expected {
		if k.kind == own.kind && k.Namespace == own.Namespace && engine.AWSName(mg) == awsName {
			all = append(all, mg)
		}
	}
	return all, nil
}

func (r resolver) Templates(_ context.Context, region string, names []string) (known []rollout.KnownTemplate, _ error) {
	if len(names) == 0 {
		return nil, nil
	}
	for _, t := range expectedOf[*v1beta1.LaunchTemplate](r.preview) {
		if o := &t.Status.AtProvider; t.Spec.ForProvider.Region == region && slices.Contains(names, o.LaunchTemplateName) {
			known = append(known,
				rollout.KnownTemplate{ID: o.ID, Name: o.LaunchTemplateName, Latest: o.LatestVersion, Default: o.DefaultVersion})
		}
	}
	slices.SortFunc(known, func(a, b rollout.KnownTemplate) int { return cmp.Compare(a.ID, b.ID) })
	return known, nil
}

// LowerWaves names no wave to wait for, so that the plan shows what the later ones will do. A lower
// group that has come to rest, and that the input leaves alone, still holds back what it gave up on.
func (r resolver) LowerWaves(_ context.Context, g *v1beta1.AutoScalingGroup, _ bool) (rollout.Wave, error) {
	lower := rollout.LowerWaves(g, expectedOf[*v1beta1.AutoScalingGroup](r.preview), nil).Lower
	for i := range lower {
		k := key{v1beta1.AutoScalingGroupKind, client.ObjectKey{Namespace: g.Namespace, Name: lower[i].Name}}
		rests := lower[i].Stopped || r.expected[k].GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonUpToDate
		if it := r.items[k]; !rests || it != nil && it.touched {
			lower[i].Stopped, lower[i].Trials = false, plan.Trials{Proofs: lower[i].Proofs + 1}
		}
	}
	return rollout.Wave{Lower: lower}, nil
}

// Followers names none, so that the plan shows an image that waits only until they have finished with the last.
func (resolver) Followers(context.Context) ([]*v1beta1.AutoScalingGroup, error) { return nil, nil }

func (r resolver) Users(_ context.Context, keys []string) (users []*v1beta1.AutoScalingGroup, _ error) {
	for _, g := range expectedOf[*v1beta1.AutoScalingGroup](r.preview) {
		if slices.ContainsFunc(template.Uses(g), func(used string) bool { return slices.Contains(keys, used) }) {
			users = append(users, g)
		}
	}
	return users, nil
}

var secretKind = schema.GroupKind{Kind: "Secret"}

// UserDataSecret prefers the input's Secret to the cluster's.
func (r resolver) UserDataSecret(ctx context.Context, name string) (secrets.Secret, error) {
	data, err := r.secretData(ctx, name)
	return secrets.Secret{Data: data}, err
}

func (r resolver) secretData(ctx context.Context, name string) (map[string][]byte, error) {
	if name == "" {
		return nil, nil
	}
	inputs := r.inputs(secretKind, r.resource.GetNamespace())
	i := slices.IndexFunc(inputs, named(name))
	if i < 0 {
		var secret corev1.Secret
		err := r.Kube.Get(ctx, client.ObjectKey{Namespace: r.resource.GetNamespace(), Name: name}, &secret)
		return secret.Data, err
	}

	// These errors would quote the Secret.
	encoded, _, dataErr := unstructured.NestedNullCoercingStringMap(inputs[i].Object, "data")
	plain, _, textErr := unstructured.NestedNullCoercingStringMap(inputs[i].Object, "stringData")
	if dataErr != nil || textErr != nil {
		return nil, fmt.Errorf("%s: every value of a Secret must be text", inputs[i].Source)
	}
	data := map[string][]byte{}
	for key, value := range encoded {
		var err error
		if data[key], err = base64.StdEncoding.DecodeString(value); err != nil {
			return nil, fmt.Errorf("%s: data[%s] is not in base64", inputs[i].Source, key)
		}
	}
	for key, value := range plain {
		data[key] = []byte(value)
	}
	return data, nil
}

// HasLaterWave implements group.Peers. A trial's instance is no disruption.
func (resolver) HasLaterWave(context.Context, *v1beta1.AutoScalingGroup) (bool, error) {
	return false, nil
}
