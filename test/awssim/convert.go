package awssim

import (
	"reflect"
	"time"
)

// convert deep-copies the fields that two types share by name. The SDK has a
// request and a response twin of many shapes.
func convert[To, From any](from From) To {
	var to To
	copyValue(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from))
	return to
}

func copyValue(to, from reflect.Value) {
	switch {
	case from.IsZero():
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		copyValue(to.Elem(), from.Elem())
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			copyValue(to.Index(i), from.Index(i))
		}
	case to.Kind() == reflect.Struct && to.Type() != reflect.TypeFor[time.Time]():
		for i := range to.NumField() {
			field := to.Type().Field(i)
			if twin := from.FieldByName(field.Name); field.IsExported() && twin.IsValid() {
				copyValue(to.Field(i), twin)
			}
		}
	default:
		to.Set(from.Convert(to.Type()))
	}
}

// overlay sets each field of the struct that the patch sets. A field is set
// when it is not nil, so zero and false are values.
func overlay[T any](base *T, patch T) {
	to, from := reflect.ValueOf(base).Elem(), reflect.ValueOf(patch)
	for i := range to.NumField() {
		if !from.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
}

// emptied returns a reply with the same lists, each empty, and nothing else.
func emptied[Output any](out *Output) *Output {
	empty := new(Output)
	to, from := reflect.ValueOf(empty).Elem(), reflect.ValueOf(out).Elem()
	for i := range to.NumField() {
		if field := from.Field(i); field.Kind() == reflect.Slice {
			to.Field(i).Set(reflect.MakeSlice(field.Type(), 0, 0))
		}
	}
	return empty
}

// unless is nil when p holds the value that stands for "unset".
func unless[T comparable](p *T, unset T) *T {
	if p != nil && *p == unset {
		return nil
	}
	return p
}

// valueOr is what p points to, or the fallback.
func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// optional points to v, unless v is zero.
func optional[T comparable](v T) *T {
	var zero T
	return unless(&v, zero)
}
