package wire

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A node is one segment of the dotted parameter names.
type node struct {
	value    string
	children map[string]*node
}

func tree(params url.Values) *node {
	root := &node{}
	for key := range params {
		n := root
		for part := range strings.SplitSeq(key, ".") {
			if n.children == nil {
				n.children = map[string]*node{}
			}
			if n.children[part] == nil {
				n.children[part] = &node{}
			}
			n = n.children[part]
		}
		n.value = params.Get(key)
	}
	return root
}

// Decode builds an SDK input from a request's parameters. A list that was sent
// empty is empty and not nil, since AWS tells the two apart.
func Decode[Input any](p Protocol, params url.Values) (*Input, error) {
	in := new(Input)
	return in, p.decode(tree(params), reflect.ValueOf(in).Elem(), member{})
}

func (p Protocol) decode(n *node, v reflect.Value, m member) error {
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return p.decode(n, v.Elem(), m)
	case v.Kind() == reflect.Slice:
		return p.decodeList(n, v, m)
	case v.Kind() == reflect.Struct && v.Type() != timeType:
		for _, field := range p.members(v.Type()) {
			if child := n.children[field.request]; child != nil {
				if err := p.decode(child, v.Field(field.index), field); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if err := decodeScalar(n.value, v); err != nil {
		return fmt.Errorf("value '%s' at '%s' is malformed: %w", n.value, m.request, err)
	}
	// EC2 accepts values that its model does not list, such as new instance types.
	if p == AWSQuery && !inEnum(v) {
		return fmt.Errorf("value '%s' at '%s' failed to satisfy constraint: Member must satisfy enum value set", n.value, m.request)
	}
	return nil
}

func (p Protocol) decodeList(n *node, v reflect.Value, m member) error {
	entries := n.children
	if wrapper := entries[m.item]; p == AWSQuery && wrapper != nil {
		entries = wrapper.children
	}
	v.Set(reflect.MakeSlice(v.Type(), 0, len(entries)))
	// An entry with no members leaves a gap in the numbering.
	for _, index := range sortedIndexes(entries) {
		entry := reflect.New(v.Type().Elem()).Elem()
		if err := p.decode(entries[index], entry, m); err != nil {
			return err
		}
		v.Set(reflect.Append(v, entry))
	}
	return nil
}

func sortedIndexes(entries map[string]*node) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
}

func decodeScalar(s string, v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(s)
		return nil
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(s)
		v.SetBool(b)
		return err
	case v.CanInt():
		i, err := strconv.ParseInt(s, 10, v.Type().Bits())
		v.SetInt(i)
		return err
	case v.CanFloat():
		f, err := strconv.ParseFloat(s, v.Type().Bits())
		v.SetFloat(f)
		return err
	case v.Type() == timeType:
		t, err := time.Parse(time.RFC3339, s)
		v.Set(reflect.ValueOf(t.UTC()))
		return err
	}
	return fmt.Errorf("cannot decode a %s", v.Type())
}

// inEnum reports whether v is a value of its SDK enum, or no enum at all.
func inEnum(v reflect.Value) bool {
	method := v.MethodByName("Values")
	if !method.IsValid() {
		return true
	}
	for _, known := range method.Call(nil)[0].Seq2() {
		if known.String() == v.String() {
			return true
		}
	}
	return false
}
