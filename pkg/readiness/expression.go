package readiness

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	variableXR      = "xr"
	variableContext = "context"
)

// An expression is compiled CEL.
type expression struct {
	program cel.Program
}

func (e expression) eval(ctx context.Context, vars variables) (ref.Val, error) {
	out, _, err := e.program.ContextEval(ctx, vars)
	if err == nil {
		return out, nil
	}
	hint := ""
	if strings.HasPrefix(err.Error(), "no such key") {
		hint = " (guard a field that may be absent with has(), or use .?field.orValue())"
	}
	return nil, fmt.Errorf("cannot evaluate: %s%s", clip(err.Error(), maxErrorLength), hint)
}

func (e expression) evalBool(ctx context.Context, vars variables) (bool, error) {
	out, err := e.eval(ctx, vars)
	if err != nil {
		return false, err
	}
	b, ok := out.(types.Bool)
	if !ok {
		return false, fmt.Errorf("must give bool, not %s", out.Type().TypeName())
	}
	return bool(b), nil
}

func (e expression) evalCount(ctx context.Context, vars variables) (int, error) {
	out, err := e.eval(ctx, vars)
	if err != nil {
		return 0, err
	}
	var n int32
	switch v := out.(type) {
	case types.Int:
		n, err = countFromNumber(float64(v))
	case types.Uint:
		n, err = countFromNumber(float64(v))
	case types.Double:
		n, err = countFromNumber(float64(v))
	case types.String:
		n, err = countFromString(string(v))
	default:
		return 0, fmt.Errorf("must give int, not %s", out.Type().TypeName())
	}
	if err != nil {
		return 0, fmt.Errorf("its result %w", err)
	}
	return int(n), nil
}

// variables is what an expression sees. It is a cel.Activation.
type variables struct {
	xr, context *structpb.Struct
}

func (v variables) ResolveName(name string) (any, bool) {
	switch name {
	case variableXR:
		return jsonAdapter{}.NativeToValue(v.xr), true
	case variableContext:
		return jsonAdapter{}.NativeToValue(v.context), true
	}
	return nil, false
}

func (variables) Parent() cel.Activation { return nil }

// jsonAdapter shows whole numbers to CEL as ints. Protobuf carries every number
// as a double, and CEL has no double + int, so `xr.spec.replicas + 1` would fail.
type jsonAdapter struct{}

func (a jsonAdapter) NativeToValue(value any) ref.Val {
	switch v := value.(type) {
	case *structpb.Struct:
		if v == nil {
			v = &structpb.Struct{}
		}
		return types.NewJSONStruct(a, v)
	case *structpb.Value:
		switch k := v.GetKind().(type) {
		case *structpb.Value_StructValue:
			return a.NativeToValue(k.StructValue)
		case *structpb.Value_ListValue:
			return types.NewJSONList(a, k.ListValue)
		case *structpb.Value_NumberValue:
			// Above 2^53 a double no longer holds every integer.
			if n := k.NumberValue; n == math.Trunc(n) && math.Abs(n) <= 1<<53 {
				return types.Int(n)
			}
		}
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}
