package importer

import (
	"reflect"
	"slices"
	"strings"
)

// omit unsets a field that has its default.
func omit[T comparable](field **T, defaultValue T) {
	if *field != nil && **field == defaultValue {
		*field = nil
	}
}

// omitText is omit for a field whose empty value means unset.
func omitText(field *string, defaultValue string) {
	if *field == defaultValue {
		*field = ""
	}
}

// meaningfulWhenEmpty lists the fields whose presence is their value.
var meaningfulWhenEmpty = []string{"NoDevice", "WarmPool", "Label"}

// prune unsets the empty texts, lists and objects that AWS echoes, and the API refuses.
func prune(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		prune(v.Elem())
		if kind := v.Elem().Kind(); (kind == reflect.String || kind == reflect.Struct) && v.Elem().IsZero() && v.CanSet() {
			v.SetZero()
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case !field.IsExported():
			case !slices.Contains(meaningfulWhenEmpty, field.Name):
				prune(value)
			case !value.IsNil():
				prune(value.Elem())
			}
		}
	case reflect.Slice:
		for _, entry := range v.Seq2() {
			prune(entry)
		}
		if v.Len() == 0 {
			v.SetZero()
		}
	default:
	}
}

// lacking names the settings of an SDK value for which the API type T has no field.
// It skips the SDK's fields that have the given names.
func lacking[T, S any](sdk S, skip ...string) []string {
	var paths []string
	var walk func(path string, v reflect.Value, api reflect.Type)
	walk = func(path string, v reflect.Value, api reflect.Type) {
		for api.Kind() == reflect.Pointer || api.Kind() == reflect.Slice {
			api = api.Elem()
		}
		switch v = reflect.Indirect(v); {
		case v.Kind() == reflect.Slice:
			for _, entry := range v.Seq2() {
				walk(path, entry, api)
			}
		case v.Kind() == reflect.Struct && api.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				if !field.IsExported() || unset(value) || slices.Contains(skip, field.Name) {
					continue
				}
				if twin, ok := api.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, field.Name) }); ok {
					walk(path+field.Name+".", value, twin.Type)
				} else {
					paths = append(paths, path+field.Name)
				}
			}
		}
	}
	walk("", reflect.ValueOf(sdk), reflect.TypeFor[T]())
	slices.Sort(paths)
	return slices.Compact(paths)
}

func unset(v reflect.Value) bool {
	v = reflect.Indirect(v)
	return !v.IsValid() || v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
}

func noteLacking(note noter, paths []string) {
	if len(paths) > 0 {
		note("left out, because the API has no field for it: %s; AWS keeps it as it is", strings.Join(paths, ", "))
	}
}
