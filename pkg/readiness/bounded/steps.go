package bounded

import (
	"errors"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

// meterSteps wraps each step of a program that can build a value. A wrapper has
// the interface of the step inside it, by which CEL works out the cost.
func (e *Env) meterSteps(s shape) interpreter.InterpretableDecoratorV2 {
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		// Selecting a field builds nothing.
		if _, ok := step.(interpreter.InterpretableAttribute); ok {
			return step, nil
		}
		if s.loops[step.ID()] {
			return loop{step}, nil
		}
		if s.loopConditions[step.ID()] {
			overload := overloads.NotStrictlyFalse
			if _, ok := step.(interpreter.InterpretableConst); ok {
				overload = constantCondition
			}
			return loopCondition{step, overload, []interpreter.InterpretableV2{step}}, nil
		}
		switch step := step.(type) {
		case interpreter.InterpretableConstructor:
			return literal{step}, nil
		case interpreter.InterpretableCall:
			switch args := step.Args(); {
			case step.Function() == operators.Add:
				return binaryCall{step, args[0], args[1], add}, nil
			case step.Function() == overloads.Matches && len(args) == 2:
				return binaryCall{step, args[0], args[1], e.matches}, nil
			}
			return call{step}, nil
		}
		return step, nil
	}
}

// A call is a function whose result is at most a few times the size of its
// arguments, so it is enough to count it afterwards.
type call struct{ interpreter.InterpretableCall }

func (c call) Eval(vars interpreter.Activation) ref.Val { return c.Exec(interpreter.AsFrame(vars)) }

func (c call) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	out := c.InterpretableCall.Exec(frame)
	if err, ok := out.(*types.Err); ok {
		meterOf(frame).buildError(err)
		return out
	}
	switch c.Function() {
	case overloads.TypeConvertString, overloads.TypeConvertBytes:
		meterOf(frame).build(textLength(out))
	case "optional.unwrap", "unwrapOpt":
		if list, ok := out.(traits.Lister); ok {
			meterOf(frame).build(length(list) * valueBytes)
		}
	case operators.Equals, operators.NotEquals, operators.In:
		// These cost little, but may have compared large objects.
		meterOf(frame).checkDeadline()
	}
	return out
}

// A binaryCall is a function that must be checked before it runs.
type binaryCall struct {
	interpreter.InterpretableCall
	left, right interpreter.InterpretableV2
	apply       func(m *meter, left, right ref.Val) ref.Val
}

func (c binaryCall) Eval(vars interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(vars))
}

func (c binaryCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	left := c.left.Exec(frame)
	if types.IsError(left) {
		return left
	}
	right := c.right.Exec(frame)
	if types.IsError(right) {
		return right
	}
	return c.apply(meterOf(frame), left, right)
}

func add(m *meter, left, right ref.Val) ref.Val {
	adder, ok := left.(traits.Adder)
	if !ok {
		return types.NewErr("no such overload: %s", operators.Add)
	}
	m.build(textLength(left) + textLength(right))
	out := adder.Add(right)
	switch out.(type) {
	case traits.MutableLister:
		// This is a loop's result so far. It is measured once, when the loop ends.
		m.build(valueBytes)
	case traits.Lister:
		m.measure(out)
	}
	return out
}

func (e *Env) matches(m *meter, left, right ref.Val) ref.Val {
	text, isText := left.(types.String)
	source, isSource := right.(types.String)
	if !isText || !isSource {
		return types.NewErr("no such overload: %s", overloads.Matches)
	}
	m.checkDeadline()
	matched := false
	re, err := e.regexps(string(source))
	if err == nil {
		matched, err = re.Match(string(text))
	}
	if _, ok := errors.AsType[LimitError](err); ok {
		stop("matches: " + err.Error())
	}
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Bool(matched)
}

// A literal builds a list, a map or a message.
type literal struct {
	interpreter.InterpretableConstructor
}

func (l literal) Eval(vars interpreter.Activation) ref.Val { return l.Exec(interpreter.AsFrame(vars)) }

func (l literal) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	out, m := l.InterpretableConstructor.Exec(frame), meterOf(frame)
	switch v := out.(type) {
	case *types.Err:
		m.buildError(v)
	case traits.Lister:
		m.build(length(v) * valueBytes)
	case traits.Mapper:
		m.build(length(v) * mapEntryBytes)
	}
	m.measure(out)
	return out
}

// A loop is a macro such as map or all.
type loop struct{ interpreter.InterpretableV2 }

func (l loop) Eval(vars interpreter.Activation) ref.Val { return l.Exec(interpreter.AsFrame(vars)) }

func (l loop) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	out := l.InterpretableV2.Exec(frame)
	meterOf(frame).measure(out)
	return out
}

// A loopCondition runs before each iteration.
//
// CEL's cost tracker keeps the values of every iteration until the loop ends,
// and searches them at each step. It does drop the arguments of a call, and all
// that came after them. So the condition poses as a call whose argument is its
// own last result, which drops the previous iteration.
type loopCondition struct {
	interpreter.InterpretableV2
	overload string
	self     []interpreter.InterpretableV2
}

// constantCondition is the overload of a condition that costs nothing in CEL, as that of map does.
const constantCondition = "constant_loop_condition"

func noCost([]ref.Val, ref.Val) *uint64 { return new(uint64) }

func (loopCondition) Function() string                      { return operators.NotStrictlyFalse }
func (c loopCondition) OverloadID() string                  { return c.overload }
func (c loopCondition) Args() []interpreter.InterpretableV2 { return c.self }

func (c loopCondition) Eval(vars interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(vars))
}

func (c loopCondition) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	meterOf(frame).checkDeadline()
	return c.InterpretableV2.Exec(frame)
}
