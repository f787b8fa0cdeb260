package targets

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Resource is one resource of a Kind, as its provider would report it.
type Resource struct {
	Kind            Kind
	Namespace, Name string // the namespace is ignored by cluster-scoped kinds
	Labels          map[string]string

	// Value is the AWS identifier. Without one, the resource is not ready.
	Value string
	// ExternalName is for a kind whose external name is not its Value.
	ExternalName string
	// Version is a launch template's latest version number.
	Version int64
}

// Object returns an empty object with the resource's kind and name.
func (r Resource) Object() *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(schema.GroupVersionKind{Group: r.Kind.Group, Version: r.Kind.Version, Kind: r.Kind.Kind})
	u.SetName(r.Name)
	if r.Kind.Namespaced {
		u.SetNamespace(r.Namespace)
	}
	return u
}

// Apply creates or updates the resource, and then its status.
func (r Resource) Apply(ctx context.Context, c client.Client) error {
	u := r.Object()
	u.SetLabels(r.Labels)
	// As in the real providers, the external name does not wait for AWS.
	meta.SetExternalName(u, cmp.Or(r.ExternalName, r.Value, r.Name))
	owner := client.FieldOwner("targets")
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(u), owner, client.ForceOwnership); err != nil {
		return fmt.Errorf("cannot apply %s %s: %w", r.Kind.Kind, r.Name, err)
	}

	u = r.Object()
	u.Object["status"] = r.status()
	if err := c.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(u), owner, client.ForceOwnership); err != nil {
		return fmt.Errorf("cannot apply the status of %s %s: %w", r.Kind.Kind, r.Name, err)
	}
	return nil
}

// Delete deletes the resource.
func (r Resource) Delete(ctx context.Context, c client.Client) error {
	if err := c.Delete(ctx, r.Object()); err != nil {
		return fmt.Errorf("cannot delete %s %s: %w", r.Kind.Kind, r.Name, err)
	}
	return nil
}

func (r Resource) status() map[string]any {
	ready := map[string]any{"type": "Ready", "status": "False", "reason": "Creating", "lastTransitionTime": "2026-01-01T00:00:00Z"}
	atProvider := map[string]any{}
	if r.Value != "" {
		ready["status"], ready["reason"] = "True", "Available"
		set(atProvider, r.Kind.ValuePath, r.Value)
	}
	if r.Version != 0 {
		set(atProvider, r.Kind.VersionPath, r.Version)
	}
	return map[string]any{"conditions": []any{ready}, "atProvider": atProvider}
}

func set(m map[string]any, path string, value any) {
	name, rest, nested := strings.Cut(path, ".")
	switch {
	case path == "":
	case nested:
		child, ok := m[name].(map[string]any)
		if !ok {
			child = map[string]any{}
			m[name] = child
		}
		set(child, rest, value)
	default:
		m[name] = value
	}
}
