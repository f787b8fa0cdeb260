package readiness

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/readiness/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness/bounded"
)

// A compiler compiles each pattern and expression once.
type compiler struct {
	patterns   *cache[*bounded.Regexp]
	conditions *cache[expression]
	counts     *cache[expression]
	readiness  *cache[expression]
}

func newCompiler() (*compiler, error) {
	searches := regexpCache(bounded.CompileSearch)
	env, err := bounded.NewEnv(searches.get, variableXR, variableContext)
	if err != nil {
		return nil, err
	}
	objectEnv, err := bounded.NewEnv(searches.get, variableXR, variableContext, variableObject)
	if err != nil {
		return nil, err
	}
	return &compiler{
		patterns:   regexpCache(bounded.CompileWhole),
		conditions: expressionCache(env, cel.BoolType),
		counts:     expressionCache(env, cel.IntType, cel.UintType, cel.DoubleType, cel.StringType),
		readiness:  expressionCache(objectEnv, cel.BoolType),
	}, nil
}

func regexpCache(compile func(source string) (*bounded.Regexp, error)) *cache[*bounded.Regexp] {
	return newCache(func(source string) (*bounded.Regexp, error) {
		re, err := compile(source)
		if err != nil {
			return nil, compileError(err)
		}
		return re, nil
	})
}

func expressionCache(env *bounded.Env, want ...*cel.Type) *cache[expression] {
	return newCache(func(source string) (expression, error) {
		program, got, err := env.Compile(source)
		if err != nil {
			return expression{}, compileError(err)
		}
		if !got.IsExactType(cel.DynType) && !slices.ContainsFunc(want, func(t *cel.Type) bool { return t.IsExactType(got) }) {
			return expression{}, fmt.Errorf("must give %s, not %s", want[0], clip(got.String(), maxNameLength))
		}
		return expression{Program: program, source: source}, nil
	})
}

// compileError keeps only the start of err, because the cache keeps failures too.
func compileError(err error) error {
	if isLimit(err) {
		return fmt.Errorf("cannot compile: %w", err)
	}
	return fmt.Errorf("cannot compile: %s", clip(err.Error(), maxErrorLength))
}

func isLimit(err error) bool {
	return errors.As(err, new(bounded.LimitError))
}

// A compiledExpectation has a zero value for each field that is not set.
type compiledExpectation struct {
	v1beta1.Expectation

	matcher              *bounded.Regexp
	counter, when, ready expression
}

// compileExpectation compiles every field whatever `when` says, so that a typo
// shows on the first composite and not on the first that turns the expectation on.
func (c *compiler) compileExpectation(e v1beta1.Expectation) (out compiledExpectation, err error) {
	out.Expectation = e
	if e.Pattern != "" {
		if out.matcher, err = c.patterns.get(e.Pattern); err != nil {
			return out, fmt.Errorf("pattern: %w", err)
		}
	}
	if e.CountExpression != "" {
		if out.counter, err = c.counts.get(e.CountExpression); err != nil {
			return out, fmt.Errorf("countExpression: %w", err)
		}
	}
	if e.When != "" {
		if out.when, err = c.conditions.get(e.When); err != nil {
			return out, fmt.Errorf("when: %w", err)
		}
	}
	if e.ReadyExpression != "" {
		if out.ready, err = c.readiness.get(e.ReadyExpression); err != nil {
			return out, fmt.Errorf("readyExpression: %w", err)
		}
	}
	return out, nil
}

func (e *compiledExpectation) test() test {
	switch {
	case e.ReadyExpression != "":
		return testExpression
	case e.ReadyWhen == v1beta1.ReadyWhenExists:
		return testExists
	}
	return testStatus
}
