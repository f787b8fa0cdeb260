package readiness

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/readiness/v1beta1"
)

// Nothing validates a function's input before it arrives, and the JSON
// decoders cannot say which list entry was wrong, so this file decodes by hand.
// Errors do not quote values: the context may hold secrets.

// A decoder stores the value found at a path, or says what is wrong with it.
type decoder func(path *field.Path, v *structpb.Value) error

func decodeSettings(in *structpb.Struct) (v1beta1.Settings, error) {
	var s v1beta1.Settings
	err := decodeFields(nil, in, map[string]decoder{
		"apiVersion":            oneOf(new(string), v1beta1.APIVersion),
		"kind":                  oneOf(new(string), v1beta1.Kind),
		"metadata":              func(*field.Path, *structpb.Value) error { return nil },
		"expectedResourceCount": count(&s.ExpectedResourceCount),
		"expectedResourceNames": list(&s.ExpectedResourceNames, text),
		"expectations":          list(&s.Expectations, expectation),
		"requireSynced":         boolean(&s.RequireSynced),
		"requireAllReady":       boolean(&s.RequireAllReady),
		"markOnly":              boolean(&s.MarkOnly),
	})
	return s, err
}

func expectation(e *v1beta1.Expectation) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		if v.GetStructValue() == nil {
			return fmt.Errorf("%s: must be an object", path)
		}
		err := decodeFields(path, v.GetStructValue(), map[string]decoder{
			"name":            text(&e.Name),
			"pattern":         text(&e.Pattern),
			"count":           count(&e.Count),
			"countExpression": text(&e.CountExpression),
			"when":            text(&e.When),
			"readyWhen":       oneOf(&e.ReadyWhen, v1beta1.ReadyWhenReady, v1beta1.ReadyWhenExists),
			"readyExpression": text(&e.ReadyExpression),
		})
		switch {
		case err != nil:
			return err
		case (e.Name == "") == (e.Pattern == ""):
			return fmt.Errorf("%s: must have exactly one of name and pattern", path)
		case e.Count != nil && e.CountExpression != "":
			return fmt.Errorf("%s: must have at most one of count and countExpression", path)
		case e.ReadyWhen != "" && e.ReadyExpression != "":
			return fmt.Errorf("%s: must have at most one of readyWhen and readyExpression", path)
		case e.Name != "" && e.Count != nil:
			return fmt.Errorf("%s: goes with pattern, not with name", path.Child("count"))
		case e.Name != "" && e.CountExpression != "":
			return fmt.Errorf("%s: goes with pattern, not with name", path.Child("countExpression"))
		}
		return nil
	}
}

// decodeFields goes in name order, so that the same fault is reported each time.
func decodeFields(path *field.Path, in *structpb.Struct, fields map[string]decoder) error {
	for _, name := range slices.Sorted(maps.Keys(in.GetFields())) {
		decode, known := fields[name]
		if !known {
			return fmt.Errorf("%s: unknown field, want one of %s",
				path.Child(clip(name, maxNameLength)), strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		// A template that ranges over nothing leaves a key with no value.
		if v := in.GetFields()[name]; !isNull(v) {
			if err := decode(path.Child(name), v); err != nil {
				return err
			}
		}
	}
	return nil
}

func isNull(v *structpb.Value) bool {
	_, null := v.GetKind().(*structpb.Value_NullValue)
	return null || v.GetKind() == nil
}

// maxReserved keeps a long list of bad entries from taking memory before the first is refused.
const maxReserved = 1 << 14

func list[T any](out *[]T, entry func(*T) decoder) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		if v.GetListValue() == nil {
			return fmt.Errorf("%s: must be a list", path)
		}
		values := v.GetListValue().GetValues()
		*out = make([]T, 0, min(len(values), maxReserved))
		for i, value := range values {
			*out = append(*out, *new(T))
			if err := entry(&(*out)[i])(path.Index(i), value); err != nil {
				return err
			}
		}
		return nil
	}
}

func text(out *string) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		if *out = v.GetStringValue(); *out == "" {
			return fmt.Errorf("%s: must be a string that is not empty", path)
		}
		return nil
	}
}

func oneOf[T ~string](out *T, allowed ...T) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		if *out = T(v.GetStringValue()); !slices.Contains(allowed, *out) {
			return fmt.Errorf("%s: must be one of %q", path, allowed)
		}
		return nil
	}
}

func boolean(out **bool) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		b, ok := v.GetKind().(*structpb.Value_BoolValue)
		if !ok {
			return fmt.Errorf("%s: must be true or false, without quotes", path)
		}
		*out = new(b.BoolValue)
		return nil
	}
}

func count(out **intstr.IntOrString) decoder {
	return func(path *field.Path, v *structpb.Value) error {
		n, err := int32(0), errNotWhole
		switch k := v.GetKind().(type) {
		case *structpb.Value_NumberValue:
			n, err = countFromNumber(k.NumberValue)
		case *structpb.Value_StringValue:
			n, err = countFromString(k.StringValue)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		*out = new(intstr.FromInt32(n))
		return nil
	}
}

var errNotWhole = errors.New("must be a whole number")

func countFromNumber(n float64) (int32, error) {
	switch {
	case n != math.Trunc(n):
		return 0, errNotWhole
	case n < 0:
		return 0, errors.New("must not be negative")
	case n > math.MaxInt32:
		return 0, fmt.Errorf("must be at most %d", math.MaxInt32)
	}
	return int32(n), nil
}

// countFromString takes "3.0" and "1e+06" too, since templates see every
// number as a float and print it as one.
func countFromString(s string) (int32, error) {
	n, err := strconv.ParseFloat(s, 64)
	if err != nil || strings.Trim(s, "0123456789.eE+-") != "" {
		return 0, errNotWhole
	}
	return countFromNumber(n)
}
