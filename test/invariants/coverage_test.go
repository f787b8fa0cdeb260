package invariants

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A property says nothing about a field that it never draws.
func TestEverythingIsDrawn(t *testing.T) {
	t.Parallel()
	missing := map[string]bool{}
	fields("forProvider", reflect.TypeFor[v1beta1.AutoScalingGroupParameters](), missing)
	fields("initProvider", reflect.TypeFor[v1beta1.GroupSettings](), missing)
	fields("template.forProvider", reflect.TypeFor[v1beta1.TemplateSettings](), missing)
	fields("template.initProvider", reflect.TypeFor[v1beta1.TemplateSettings](), missing)
	// A template's references and its Secret have tests of their own.
	maps.DeleteFunc(missing, func(path string, _ bool) bool {
		return strings.HasPrefix(path, "template.") && (strings.Contains(path, "SecretRef") || strings.HasSuffix(path, "Ref") ||
			strings.HasSuffix(path, "Refs") || strings.HasSuffix(path, "Selector"))
	})
	// values names the tests that draw these.
	for _, prefix := range []string{"nodes", "instanceRefresh.windows", "instanceRefresh.freezes"} {
		maps.DeleteFunc(missing, func(path string, _ bool) bool { return strings.HasPrefix(path, "forProvider."+prefix) })
	}
	policies := map[string]bool{}

	specs := rapid.Custom(func(t *rapid.T) groupSpec {
		d := dice{t}
		s := d.group(d.shape())
		oneOf(d, byValue, byReference, bySelector).refer(&s)
		return s
	})
	templates := rapid.Custom(func(t *rapid.T) templateSpec {
		s := dice{t}.template()
		dice{t}.widen([]*templateSpec{&s})
		return s
	})
	const enough = 5000
	for seed := 0; seed < enough && (len(missing) > 0 || len(policies) < len(policySets)); seed++ {
		s := specs.Example(seed)
		crossOff("forProvider", reflect.ValueOf(s.ForProvider), missing)
		crossOff("initProvider", reflect.ValueOf(s.InitProvider), missing)
		template := templates.Example(seed)
		crossOff("template.forProvider", reflect.ValueOf(template.ForProvider.TemplateSettings), missing)
		crossOff("template.initProvider", reflect.ValueOf(template.InitProvider), missing)
		policies[fmt.Sprint(s.ManagementPolicies)] = true
	}
	g := NewWithT(t)
	g.Expect(slices.Sorted(maps.Keys(missing))).To(BeEmpty(), "these fields are never drawn")
	g.Expect(policies).To(HaveLen(len(policySets)))
}

func child(path string, f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return strings.TrimSuffix(path+"."+name, ".")
}

// branches is false for values, and for references, whose options have tests of their own.
func branches(t reflect.Type) bool {
	return composite(t) && element(t) != reflect.TypeFor[v1beta1.Reference]() && element(t) != reflect.TypeFor[v1beta1.Selector]()
}

func fields(path string, t reflect.Type, all map[string]bool) {
	if !branches(t) {
		all[path] = true
		return
	}
	for f := range element(t).Fields() {
		fields(child(path, f), f.Type, all)
	}
}

func crossOff(path string, v reflect.Value, missing map[string]bool) {
	switch {
	case v.IsZero():
	case !branches(v.Type()):
		delete(missing, path)
	case v.Kind() == reflect.Slice:
		for _, entry := range v.Seq2() {
			crossOff(path, entry, missing)
		}
	default:
		for f, field := range reflect.Indirect(v).Fields() {
			crossOff(child(path, f), field, missing)
		}
	}
}
