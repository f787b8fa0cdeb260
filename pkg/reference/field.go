package reference

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A Field is one place in a spec that can take its value from other resources.
type Field struct {
	path     string
	target   Target
	refs     []v1beta1.Reference
	selector *v1beta1.Selector

	// One of value and values is set.
	value   **string
	values  *[]string
	version **string

	liveValue, liveVersion string
}

// One describes a field that holds one identifier. The path is the field's full
// YAML path; its reference and selector are its siblings <name>Ref and <name>Selector.
func One(path string, t Target, value **string, ref *v1beta1.Reference, sel *v1beta1.Selector) Field {
	f := Field{path: path, target: t, value: value, selector: sel}
	if ref != nil {
		f.refs = []v1beta1.Reference{*ref}
	}
	return f
}

// Many describes a field that holds a list of identifiers. Its references and
// selector are its siblings <singular>Refs and <singular>Selector.
func Many(path string, t Target, values *[]string, refs []v1beta1.Reference, sel *v1beta1.Selector) Field {
	return Field{path: path, target: t, values: values, refs: refs, selector: sel}
}

// WithVersion makes the field also fill *version, if that is nil, with the
// referenced launch template's latest version number.
func (f Field) WithVersion(version **string) Field {
	f.version = version
	return f
}

// WithLive tells what AWS holds for the field. If the status is lost, a selector
// keeps that choice and a pin that version, so that no node is replaced.
func (f Field) WithLive(value, version *string) Field {
	f.liveValue, f.liveVersion = ptr.Deref(value, ""), ptr.Deref(version, "")
	return f
}

func (f *Field) wantsVersion() bool {
	return f.version != nil && *f.version == nil
}

// queries returns a query for each of the field's references, or one for its selector.
func (f *Field) queries(owner client.Object, previous []v1beta1.ResolvedReference) []*query {
	if len(f.refs) == 0 && f.selector == nil {
		return nil
	}
	stem := f.path[strings.LastIndexByte(f.path, '.')+1:]
	if f.values != nil {
		stem = strings.TrimSuffix(stem, "s")
	}
	if len(f.refs) == 0 {
		return []*query{selectorQuery(f, stem+"Selector", owner).remember(previous)}
	}
	queries := make([]*query, len(f.refs))
	for i, ref := range f.refs {
		label := stem + "Ref"
		if f.values != nil {
			label = fmt.Sprintf("%sRefs[%d]", stem, i)
		}
		queries[i] = referenceQuery(f, label, ref, owner).remember(previous)
	}
	return queries
}

// set writes what was resolved into the spec.
func (f *Field) set(resolved []v1beta1.ResolvedReference) {
	if len(resolved) == 0 {
		return
	}
	if f.values == nil {
		*f.value = new(resolved[0].Value)
		if f.wantsVersion() && resolved[0].Version != "" {
			*f.version = new(resolved[0].Version)
		}
		return
	}
	values := make([]string, 0, len(resolved))
	for _, r := range resolved {
		if !slices.Contains(values, r.Value) {
			values = append(values, r.Value)
		}
	}
	*f.values = values
}
