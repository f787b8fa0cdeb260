package compat

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestCRDs(t *testing.T) {
	today := readCRDs(t, stack.Root())
	for name, was := range readCRDs(t, releaseRoot(t)) {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			now, ok := today[name]
			g.Expect(ok).To(BeTrue(), "the CRD is gone")
			g.Expect(now.Scope).To(Equal(was.Scope))
			g.Expect(now.Names.Kind).To(Equal(was.Names.Kind))
			g.Expect(now.Names.ShortNames).To(ContainElements(was.Names.ShortNames))
			g.Expect(now.Names.Categories).To(ContainElements(was.Names.Categories))
			for _, version := range was.Versions {
				i := slices.IndexFunc(now.Versions,
					func(v extv1.CustomResourceDefinitionVersion) bool { return v.Name == version.Name && v.Served })
				g.Expect(i).NotTo(Equal(-1), "%s is not served", version.Name)
				compareVersion(t, version, now.Versions[i])
			}
		})
	}
}

func readCRDs(t *testing.T, root string) map[string]extv1.CustomResourceDefinitionSpec {
	t.Helper()
	g := NewWithT(t)
	all := map[string]extv1.CustomResourceDefinitionSpec{}
	for _, folder := range crdFolders {
		files, err := filepath.Glob(filepath.Join(root, folder, "*.yaml"))
		g.Expect(files, err).NotTo(BeEmpty(), folder)
		for _, file := range files {
			var crd extv1.CustomResourceDefinition
			g.Expect(yaml.UnmarshalStrict(read(t, file), &crd)).To(Succeed(), file)
			all[crd.Name] = crd.Spec
		}
	}
	return all
}

func compareVersion(t *testing.T, was, now extv1.CustomResourceDefinitionVersion) {
	for _, column := range was.AdditionalPrinterColumns {
		if !slices.ContainsFunc(now.AdditionalPrinterColumns, func(c extv1.CustomResourceColumnDefinition) bool {
			return c.Name == column.Name && c.JSONPath == column.JSONPath && c.Priority <= column.Priority
		}) {
			t.Errorf("the column %s no longer shows %s", column.Name, column.JSONPath)
		}
	}
	var none extv1.CustomResourceSubresources
	if (ptr.Deref(was.Subresources, none).Status == nil) != (ptr.Deref(now.Subresources, none).Status == nil) {
		t.Error("the status subresource came or went")
	}

	// The status as a whole may gain a default: that stands only until the provider writes one.
	schema := now.Schema.OpenAPIV3Schema.DeepCopy()
	if status := property(schema, "status"); status != nil {
		status.Default = was.Schema.OpenAPIV3Schema.Properties["status"].Default
		schema.Properties["status"] = *status
	}
	compareField(t, was.Name, was.Schema.OpenAPIV3Schema, schema)
}

// compareField reports whatever would refuse, drop or change a value that the release took.
func compareField(t *testing.T, path string, was, now *extv1.JSONSchemaProps) {
	if was == nil {
		return
	}
	if now == nil {
		t.Errorf("%s is gone", path)
		return
	}
	for problem, found := range map[string]bool{
		"has another type":                now.Type != was.Type || now.Format != was.Format,
		"has another default":             !sameJSON(ptr.Deref(was.Default, extv1.JSON{}), ptr.Deref(now.Default, extv1.JSON{})),
		"has another pattern":             now.Pattern != "" && now.Pattern != was.Pattern,
		"is newly limited to some values": len(was.Enum) == 0 && len(now.Enum) > 0,
		"has a lower maximum": lowered(was.Maximum, now.Maximum) || lowered(was.MaxLength, now.MaxLength) ||
			lowered(was.MaxItems, now.MaxItems) || lowered(was.MaxProperties, now.MaxProperties),
		"has a higher minimum": raised(was.Minimum, now.Minimum) || raised(was.MinLength, now.MinLength) ||
			raised(was.MinItems, now.MinItems) || raised(was.MinProperties, now.MinProperties),
		"is another kind of list": ptr.Deref(was.XListType, "atomic") != ptr.Deref(now.XListType, "atomic") ||
			!slices.Equal(was.XListMapKeys, now.XListMapKeys),
	} {
		if found {
			t.Errorf("%s %s", path, problem)
		}
	}
	for _, value := range was.Enum {
		if len(now.Enum) > 0 && !slices.ContainsFunc(now.Enum, func(v extv1.JSON) bool { return sameJSON(v, value) }) {
			t.Errorf("%s no longer takes %s", path, value.Raw)
		}
	}
	for _, name := range now.Required {
		if !slices.Contains(was.Required, name) {
			t.Errorf("%s.%s is newly required", path, name)
		}
	}

	for name := range was.Properties {
		compareField(t, path+"."+name, property(was, name), property(now, name))
	}
	compareField(t, path+"[]", listEntry(was), listEntry(now))
	compareField(t, path+".*", mapValue(was), mapValue(now))
}

func property(s *extv1.JSONSchemaProps, name string) *extv1.JSONSchemaProps {
	if p, ok := s.Properties[name]; ok {
		return &p
	}
	return nil
}

func listEntry(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	return ptr.Deref(s.Items, extv1.JSONSchemaPropsOrArray{}).Schema
}

func mapValue(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	return ptr.Deref(s.AdditionalProperties, extv1.JSONSchemaPropsOrBool{}).Schema
}

func sameJSON(a, b extv1.JSON) bool { return bytes.Equal(a.Raw, b.Raw) }

func lowered[N int64 | float64](was, now *N) bool { return now != nil && (was == nil || *now < *was) }

func raised[N int64 | float64](was, now *N) bool { return now != nil && (was == nil || *now > *was) }
