// Package sdk holds what all users of the AWS SDK share, and makes no call: AWS's shapes as
// the provider keeps them, copies between those and the API's, and checks of replies.
package sdk

import (
	"encoding/json"
	"fmt"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// API fields have AWS's names in another case, and JSON matches names without
// regard to case, so one round trip replaces a mapping for each field. The
// coverage tests fail for a field that does not find its twin.

// To returns a deep copy of from as a T. Fields that T lacks are dropped. It
// panics if two fields of the same name have different types, which no input
// can cause.
func To[T, F any](from F) T {
	return decode[T](must(json.Marshal(from)))
}

// Overlay returns base with every field that top sets replaced. Objects are
// merged field by field, and lists are replaced whole.
func Overlay[T any](base, top T) T {
	if reflect.ValueOf(&base).Elem().IsZero() {
		return To[T](top) // The merge is most of the cost, and initProvider is often empty.
	}
	return decode[T](must(jsonpatch.MergePatch(must(json.Marshal(base)), must(json.Marshal(top)))))
}

func decode[T any](data []byte) T {
	var out T
	err := json.Unmarshal(data, &out)
	return must(out, err)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("cannot convert to %T: %w", v, err))
	}
	return v
}
