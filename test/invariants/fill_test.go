package invariants

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// dice draw any API type by reflection, so that a new field is drawn as soon as it exists.
type dice struct{ *rapid.T }

// below is uniform, where rapid's own integers favour the ends of their range.
func (d dice) below(n int) int {
	v := 0
	for span := 1; span < n || span%n != 0 && span < 4*n; span *= 2 {
		if v *= 2; rapid.Bool().Draw(d.T, "bit") {
			v++
		}
	}
	return v % n
}

// oneIn shrinks towards false.
func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

func oneOf[T any](d dice, options ...T) T { return options[d.below(len(options))] }

// A slot is one field of a value.
type slot struct {
	reflect.Value

	name     string
	pool     []string
	optional bool
}

// slots lists a struct's fields, but for references: see referring.
func slots(v reflect.Value) []slot {
	var out []slot
	for f, field := range v.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		pool := cmp.Or(values[v.Type().Name()+"."+name], values[name])
		if t := element(f.Type); !f.Anonymous && pool != "-" && t != reflect.TypeFor[v1beta1.Reference]() &&
			t != reflect.TypeFor[v1beta1.Selector]() {
			out = append(out, slot{field, name, strings.Fields(pool), options != ""})
		}
	}
	return out
}

func slotsOf[T any](p *T, names ...string) []slot {
	return slices.DeleteFunc(slots(reflect.ValueOf(p).Elem()),
		func(s slot) bool { return len(names) > 0 && !slices.Contains(names, s.name) })
}

func element(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

func composite(t reflect.Type) bool {
	return element(t).Kind() == reflect.Struct && element(t) != reflect.TypeFor[metav1.Time]()
}

func (s slot) at(v reflect.Value) slot {
	s.Value = v
	return s
}

// fill replaces a field with a new value.
func (d dice) fill(s slot) {
	s.SetZero()
	switch {
	case s.Kind() == reflect.Pointer:
		s.Set(reflect.New(s.Type().Elem()))
		d.fill(s.at(s.Elem()))
	case s.Kind() == reflect.Slice:
		d.fillList(s)
	case s.Kind() == reflect.Map:
		s.Set(reflect.MakeMap(s.Type()))
		for range 1 + d.below(2) {
			v := reflect.New(s.Type().Elem()).Elem()
			d.fill(s.at(v))
			s.SetMapIndex(reflect.ValueOf(oneOf(d, "pool", "example.org/tier")), v)
		}
	case composite(s.Type()):
		for _, member := range slots(s.Value) {
			if !member.optional || !d.oneIn(3) {
				d.fill(member)
			}
		}
	case s.Kind() == reflect.Bool:
		s.SetBool(d.oneIn(2))
	case len(s.pool) == 0:
		panic(fmt.Sprintf("add the field %s to values", s.name))
	default:
		parse(s.Value, oneOf(d, s.pool...))
	}
}

// fillSome fills the required fields, and one in n of the others.
func (d dice) fillSome(n int, all []slot) {
	for _, s := range all {
		if !s.optional || d.oneIn(n) {
			d.fill(s)
		}
	}
}

func (d dice) fillList(s slot) {
	grow := func() reflect.Value {
		s.Set(reflect.Append(s.Value, reflect.Zero(s.Type().Elem())))
		return s.Index(s.Len() - 1)
	}
	if composite(s.Type()) {
		for range 1 + d.below(3) {
			d.fill(s.at(grow()))
		}
		return
	}
	sure, rarity := d.below(len(s.pool)), oneOf(d, 2, 8)
	for i, text := range s.pool {
		if i == sure || d.oneIn(rarity) {
			parse(grow(), text)
		}
	}
}

func parse(v reflect.Value, text string) {
	number, _ := strconv.ParseFloat(text, 64) // Only pools of numbers use it.
	switch {
	case v.Kind() == reflect.String:
		v.SetString(strings.Trim(text, `"`))
	case v.CanInt():
		v.SetInt(int64(number))
	case v.CanFloat():
		v.SetFloat(number)
	default:
		v.Set(reflect.ValueOf(metav1.Date(int(number), time.June, 1, 0, 0, 0, 0, time.UTC)))
	}
}

// mutate adds, removes or changes one thing, at any depth. It favours what is set.
func (d dice) mutate(all []slot) {
	if set := slices.DeleteFunc(slices.Clone(all), slot.IsZero); len(set) > 0 && !d.oneIn(3) {
		all = set
	}
	s := oneOf(d, all...)
	switch isList := s.Kind() == reflect.Slice; {
	case s.IsZero(), isList && s.Len() == 0:
		d.fill(s)
	case composite(s.Type()) && d.oneIn(2):
		inner := reflect.Indirect(s.Value)
		if isList {
			inner = s.Index(d.below(s.Len()))
		}
		d.mutate(slots(inner))
	case s.optional && d.oneIn(2):
		s.SetZero()
	default:
		d.fill(s)
	}
}

// need fills those of the named fields that are unset.
func need[T any](d dice, p *T, names ...string) {
	for _, s := range slotsOf(p, names...) {
		if s.IsZero() {
			d.fill(s)
		}
	}
}

func drop[T any](p *T, names ...string) {
	for _, s := range slotsOf(p, names...) {
		s.SetZero()
	}
}

// atMostOne keeps one of the named fields that are set, and says whether any is.
func atMostOne[T any](d dice, p *T, names ...string) bool {
	set := slices.DeleteFunc(slotsOf(p, names...), slot.IsZero)
	for len(set) > 1 {
		i := d.below(len(set))
		set[i].SetZero()
		set = slices.Delete(set, i, i+1)
	}
	return len(set) == 1
}

func exactlyOne[T any](d dice, p *T, names ...string) {
	if !atMostOne(d, p, names...) {
		need(d, p, oneOf(d, names...))
	}
}

// each visits every T within a value.
func each[T, Root any](root *Root, visit func(*T)) {
	walk(reflect.ValueOf(root), func(v reflect.Value) {
		if v.Type() == reflect.TypeFor[T]() {
			p, _ := reflect.TypeAssert[*T](v.Addr())
			visit(p)
		}
	})
}

func walk(v reflect.Value, visit func(reflect.Value)) {
	if v = reflect.Indirect(v); !v.IsValid() || !composite(v.Type()) {
		return
	}
	visit(v)
	if v.Kind() == reflect.Slice {
		for _, entry := range v.Seq2() {
			walk(entry, visit)
		}
		return
	}
	for _, field := range v.Fields() {
		walk(field, visit)
	}
}

// dropTwins removes list entries that repeat a key. An entry's first field is its key, if it is a string.
func dropTwins[Root any](root *Root) {
	walk(reflect.ValueOf(root), func(list reflect.Value) {
		if list.Kind() != reflect.Slice {
			return
		}
		kept, seen := reflect.Zero(list.Type()), map[string]bool{}
		for _, entry := range list.Seq2() {
			if key := reflect.Indirect(entry.Field(0)); key.Kind() == reflect.String {
				if seen[key.String()] {
					continue
				}
				seen[key.String()] = true
			}
			kept = reflect.Append(kept, entry)
		}
		list.Set(kept)
	})
}
