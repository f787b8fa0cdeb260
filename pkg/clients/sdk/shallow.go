package sdk

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Shallow returns a faster To, for an SDK struct that every sweep converts. A field whose twin
// has the same type is assigned, and so shares memory with from. Only the others make the round trip.
func Shallow[T, F any]() func(from *F) *T {
	type twins struct{ to, from []int }
	var fields []twins
	for _, to := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(to.Tag.Get("json"), ",")
		if from, ok := reflect.TypeFor[F]().FieldByNameFunc(func(n string) bool { return strings.EqualFold(n, name) }); ok {
			fields = append(fields, twins{to: to.Index, from: from.Index})
		}
	}
	return func(from *F) *T {
		out := new(T)
		for _, f := range fields {
			switch source, target := reflect.ValueOf(from).Elem().FieldByIndex(f.from), reflect.ValueOf(out).Elem().FieldByIndex(f.to); {
			case source.IsZero():
			case source.Type() == target.Type():
				target.Set(source)
			default:
				must(out, json.Unmarshal(must(json.Marshal(source.Interface())), target.Addr().Interface()))
			}
		}
		return out
	}
}
