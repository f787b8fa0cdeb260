package template

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A merger lays the spec over a version by the rules for who owns a field, and
// notes what that changes. A template has over a hundred fields that all
// follow those rules, so it walks the API type instead of listing them.
type merger struct {
	plan.Delta

	ledger *plan.Ledger
	// spared are fields that stay although the spec has no value for them.
	spared []string
	// trusted means that the version is known to hold what is declared.
	trusted bool
	// version is the number of the version that the spec is laid over.
	version int64
}

// A place is one field of a version.
type place struct {
	name string       // its path under forProvider
	api  reflect.Type // its type in the API

	// These have the SDK's type. next starts as AWS's value, and is edited.
	declared, initial, next reflect.Value
}

func (m *merger) merge(declared, initial, next *data) {
	m.fields(place{
		name: dataField, api: reflect.TypeFor[v1beta1.LaunchTemplateData](),
		declared: reflect.ValueOf(declared).Elem(), initial: reflect.ValueOf(initial).Elem(), next: reflect.ValueOf(next).Elem(),
	})
}

// fields merges a struct.
func (m *merger) fields(p place) {
	for f := range indirect(p.api).Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		twin, ok := p.next.Type().FieldByNameFunc(func(s string) bool { return strings.EqualFold(s, name) })
		if !ok || slices.Contains(keyFields, name) {
			continue // A reference, or what identifies an entry.
		}
		i := twin.Index[0]
		child := place{
			name: p.name + "." + name, api: f.Type, declared: p.declared.Field(i), initial: p.initial.Field(i), next: p.next.Field(i),
		}
		switch t := twin.Type; {
		case child.declared.IsZero() && child.next.IsZero():
		case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
			m.block(child)
		case t == reflect.TypeFor[[]types.LaunchTemplateTagSpecificationRequest]():
			m.tagSpecifications(child)
		case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct &&
			t != reflect.TypeFor[[]types.PerformanceFactorReferenceRequest]():
			m.entries(child)
		default:
			m.value(child, plan.Key{Name: child.name})
		}
	}
}

// block merges an optional struct, which goes when its last field does.
func (m *merger) block(p place) {
	wasEmpty := contents(p.next).IsZero()
	inner := place{name: p.name, api: p.api, declared: contents(p.declared), initial: contents(p.initial), next: contents(p.next)}
	m.fields(inner)
	switch {
	case !inner.next.IsZero():
		p.next.Set(inner.next.Addr())
	case !wasEmpty:
		p.next.SetZero()
	}
}

// value merges what is owned as a whole.
func (m *merger) value(p place, key plan.Key) {
	switch {
	case !p.declared.IsZero():
		if m.trusted || reflect.DeepEqual(p.declared.Interface(), p.next.Interface()) {
			m.ledger.Confirm(key)
		} else {
			m.ledger.Claim(key, p.name, m.observed(p))
			m.note(p)
		}
		p.next.Set(p.declared)
	case m.removed(p, key):
		m.note(p)
		m.ReleaseAfter(m.ledger, key)
		p.next.SetZero()
	case p.initial.IsZero() && p.next.IsZero() && m.ledger.Applied.Has(key):
		m.ledger.Absent(key)
	}
}

// removed says whether an undeclared field is one that we applied and must take back.
func (m *merger) removed(p place, key plan.Key) bool {
	return p.initial.IsZero() && !p.next.IsZero() && m.ledger.Applied.Has(key) && !slices.Contains(m.spared, p.name) &&
		m.ledger.Owns(key, m.observed(p))
}

// observed fingerprints AWS's value for the record. Anyone who reads the resource sees
// that, so the number of the version stands in for the user data.
func (m *merger) observed(p place) string {
	if p.name == userDataField {
		return plan.Digest(m.version)
	}
	return plan.Digest(p.next.Interface())
}

// entries merges a keyed list. An entry's fields are owned one by one, but an
// entry that is removed from the spec goes whole.
func (m *merger) entries(p place) {
	eachEntry(p, func(e place, name string) {
		key := plan.Key{List: p.name, Name: name}
		switch before := len(m.Changes); {
		case e.next.Type() == reflect.TypeFor[types.Tag]():
			m.value(e, key)
		case !e.declared.IsZero() && e.next.IsZero():
			m.value(e, key)
			m.fields(e)
		case !e.declared.IsZero():
			observed := m.observed(e)
			m.fields(e)
			m.ledger.ClaimFor(key, m.Changes[before:], observed)
		case m.removed(e, key):
			// Its fields stay in the record until it has gone, but are one change.
			whole := e
			whole.next = clone(e.next)
			m.fields(whole)
			m.Changes = m.Changes[:before]
			m.value(e, key)
		}
	})
}

// tagSpecifications merges lists of tags. Nobody owns a list, so that other
// parties' tags outlast ours.
func (m *merger) tagSpecifications(p place) {
	eachEntry(p, func(e place, resourceType string) {
		m.fields(e)
		spec, _ := reflect.TypeAssert[*types.LaunchTemplateTagSpecificationRequest](e.next.Addr())
		if spec.ResourceType = types.ResourceType(resourceType); len(spec.Tags) == 0 {
			e.next.SetZero()
		}
	})
}

// eachEntry visits each key that is declared or observed, and rebuilds the list
// from the entries that are not zero afterwards.
func eachEntry(p place, visit func(e place, key string)) {
	var keys []string
	for _, list := range []reflect.Value{p.declared, p.next} {
		for _, entry := range list.Seq2() {
			keys = append(keys, keyOf(entry))
		}
	}
	slices.Sort(keys)

	merged := reflect.Zero(p.next.Type())
	for _, key := range slices.Compact(keys) {
		e := place{name: p.name + "[" + key + "]", api: p.api.Elem(), declared: entry(p.declared, key), initial: entry(p.initial, key),
			next: entry(p.next, key)}
		if visit(e, key); !e.next.IsZero() {
			merged = reflect.Append(merged, e.next)
		}
	}
	p.next.Set(merged)
}

func (m *merger) note(p place) {
	desired, observed := show(p.api, p.declared), show(p.api, p.next)
	if p.name == userDataField {
		// Not even a digest: user data is often a known script around a short secret.
		if !p.declared.IsZero() {
			desired = "<hidden>"
		}
		if !p.next.IsZero() {
			observed = "<hidden, and different>"
		}
	}
	m.Note(p.name, desired, observed)
}

// show words an SDK value as the API type would.
func show(api reflect.Type, v reflect.Value) string {
	if v.IsZero() {
		return plan.Unset
	}
	worded := reflect.New(api).Interface()
	// The SDK's types always encode, and decode into their API twins.
	encoded, _ := json.Marshal(v.Interface())
	_ = json.Unmarshal(encoded, worded)
	return plan.Show(&worded)
}

// entry returns a copy of a list's entry, which is zero if there is none.
func entry(list reflect.Value, key string) reflect.Value {
	found := reflect.New(list.Type().Elem()).Elem()
	for _, e := range list.Seq2() {
		if keyOf(e) == key {
			found.Set(e)
		}
	}
	return found
}

// contents returns a copy of the struct that a pointer points to, which is zero for nil.
func contents(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		return reflect.New(pointer.Type().Elem()).Elem()
	}
	return clone(pointer.Elem())
}

// clone is shallow, which is enough: merging replaces pointers and lists, and
// never writes through them.
func clone(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
