package bounded

import (
	"math"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
)

// meterVariable carries the meter to each step. No expression can spell it.
const meterVariable = "#meter"

// An activation is the state of one evaluation.
type activation struct {
	vars  Variables
	meter meter
}

func (a *activation) ResolveName(name string) (any, bool) {
	if name == meterVariable {
		return &a.meter, true
	}
	v, ok := a.vars(name)
	if !ok {
		return nil, false
	}
	return jsonAdapter{}.NativeToValue(v), true
}

func (*activation) Parent() cel.Activation { return nil }

func meterOf(frame *interpreter.ExecutionFrame) *meter {
	m, _ := frame.ResolveName(meterVariable)
	return m.(*meter)
}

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
