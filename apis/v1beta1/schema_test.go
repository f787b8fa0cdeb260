package v1beta1_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// eachField visits every schema in the generated CRDs, below the object's metadata.
func eachField(t *testing.T, visit func(kind, path string, s extv1.JSONSchemaProps)) {
	t.Helper()
	g := NewWithT(t)
	files, err := filepath.Glob("../../package/provider/crds/*.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files).To(HaveLen(5))
	for _, file := range files {
		data, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		var crd extv1.CustomResourceDefinition
		g.Expect(yaml.Unmarshal(data, &crd)).To(Succeed())

		var walk func(path string, s extv1.JSONSchemaProps)
		walk = func(path string, s extv1.JSONSchemaProps) {
			visit(crd.Spec.Names.Kind, path, s)
			for name, p := range s.Properties {
				if path+name != "metadata" {
					walk(strings.TrimPrefix(path+"."+name, "."), p)
				}
			}
			if s.Items != nil {
				walk(path+"[]", *s.Items.Schema)
			}
			if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
				walk(path+"[]", *s.AdditionalProperties.Schema)
			}
		}
		walk("", *crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
}

func TestKubectlExplainsEveryField(t *testing.T) {
	eachField(t, func(kind, path string, s extv1.JSONSchemaProps) {
		if s.Description == "" && !strings.HasSuffix(path, "[]") {
			t.Errorf("%s %s has no description", kind, path)
		}
	})
}

// The API server does not enforce the int32 format, and one object that Go
// cannot decode would stop the informer for every tenant.
func TestEverySettingIsBounded(t *testing.T) {
	eachField(t, func(kind, path string, s extv1.JSONSchemaProps) {
		// These have Crossplane's own types.
		theirs := []string{"spec.providerConfigRef", "spec.writeConnectionSecretToRef", "spec.managementPolicies"}
		if !strings.HasPrefix(path, "spec.") || strings.HasSuffix(path, "matchLabels[]") ||
			slices.ContainsFunc(theirs, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return
		}
		bounded := true
		switch {
		case len(s.Enum) > 0:
		case s.Format == "int32":
			bounded = s.Minimum != nil && *s.Minimum >= math.MinInt32 && s.Maximum != nil && *s.Maximum <= math.MaxInt32
		case s.Format == "date-time":
			bounded = s.Pattern != ""
		case s.Type == "string":
			bounded = s.MaxLength != nil
		case s.Type == "array":
			bounded = s.MaxItems != nil
		case s.AdditionalProperties != nil:
			bounded = s.MaxProperties != nil
		}
		if !bounded {
			t.Errorf("%s %s has no limit", kind, path)
		}
	})
}
