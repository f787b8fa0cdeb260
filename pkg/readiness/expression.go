package readiness

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness/bounded"
)

const (
	variableXR      = "xr"
	variableContext = "context"
	variableObject  = "object"
)

// An expression is compiled CEL.
type expression struct {
	*bounded.Program
	source string
}

func (e expression) eval(ctx context.Context, vars variables) (ref.Val, error) {
	out, err := e.Eval(ctx, vars.lookUp)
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

// evalReady says why vars.object is not ready, or returns "" if it is.
//
// A new resource has no status yet, so an expression that fails on it means
// "not ready". A fatal result would stop Crossplane from applying anything.
func (e expression) evalReady(ctx context.Context, vars variables) (string, error) {
	out, err := e.Eval(ctx, vars.lookUp)
	switch {
	case isLimit(err):
		return "", fmt.Errorf("cannot evaluate: %w", err)
	case err != nil:
		return "readyExpression " + e.failure(err), nil
	case out == types.True:
		return "", nil
	case out == types.False:
		return "readyExpression is false", nil
	case out == types.NullValue:
		return "readyExpression is null", nil
	}
	return "", fmt.Errorf("must give bool, not %s", out.Type().TypeName())
}

// failure quotes only the expression's own words, since CEL's errors can quote
// a value and the object may be a Secret.
func (e expression) failure(err error) string {
	message := err.Error()
	if key, ok := strings.CutPrefix(message, "no such key: "); ok && strings.Contains(e.source, key) {
		return "finds no key " + clip(key, maxNameLength)
	}
	for _, cause := range []string{
		"no such key", "no such overload", "no such attribute", "index out of bounds", "division by zero", "type conversion error",
	} {
		if strings.HasPrefix(message, cause) {
			return "fails: " + cause
		}
	}
	return "fails on a value that it reads"
}

// variables is what an expression sees.
type variables struct {
	xr, context, object *structpb.Struct
}

func (v variables) lookUp(name string) (*structpb.Struct, bool) {
	switch name {
	case variableXR:
		return v.xr, true
	case variableContext:
		return v.context, true
	case variableObject:
		return v.object, v.object != nil
	}
	return nil, false
}
