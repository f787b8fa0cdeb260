// Command nullable lets server-side apply empty the objects and keyed lists of a CRD's spec.
//
// When an apply removes the last field of an object, or the last entry of a keyed list, the
// API server is left with null, which it refuses unless the schema allows it. Go reads that
// null as absent. A type for which absent and empty differ is marked atomic instead.
package main

import (
	"fmt"
	"os"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"
)

func main() {
	for _, path := range os.Args[1:] {
		if err := rewrite(path); err != nil {
			fmt.Fprintln(os.Stderr, "nullable:", err)
			os.Exit(1)
		}
	}
}

func rewrite(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The library's type would add an empty status.
	var crd struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta                  `json:"metadata"`
		Spec            extv1.CustomResourceDefinitionSpec `json:"spec"`
	}
	if err := yaml.UnmarshalStrict(data, &crd); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, version := range crd.Spec.Versions {
		allowNullBelow(version.Schema.OpenAPIV3Schema.Properties["spec"])
	}
	if data, err = yaml.Marshal(crd); err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte("---\n"), data...), 0o644)
}

func allowNullBelow(parent extv1.JSONSchemaProps) {
	if parent.Items != nil {
		parent = *parent.Items.Schema
	}
	for name, s := range parent.Properties {
		if !mergedByParts(s) {
			continue
		}
		mayBeEmpty := len(s.Required) == 0 && s.MinProperties == nil && s.MinItems == nil
		s.Nullable = mayBeEmpty && s.Default == nil && !slices.Contains(parent.Required, name)
		parent.Properties[name] = s
		allowNullBelow(s)
	}
}

func mergedByParts(s extv1.JSONSchemaProps) bool {
	return s.Type == "object" && ptr.Deref(s.XMapType, "") != "atomic" || s.Type == "array" && ptr.Deref(s.XListType, "atomic") != "atomic"
}
