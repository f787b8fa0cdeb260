package readiness

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/google/cel-go/cel"
)

const (
	// costLimit is what Kubernetes allows one CEL validation rule.
	costLimit = 1_000_000

	// interruptEvery is how many loop steps run between checks of the deadline.
	interruptEvery = 100
)

// A compiler compiles each pattern and expression once.
type compiler struct {
	patterns   *cache[*regexp.Regexp]
	conditions *cache[expression]
	counts     *cache[expression]
}

func newCompiler() (*compiler, error) {
	object := cel.MapType(cel.StringType, cel.DynType)
	env, err := cel.NewEnv(
		cel.Variable(variableXR, object),
		cel.Variable(variableContext, object),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
	)
	if err != nil {
		return nil, err
	}
	return &compiler{
		patterns: newCache(compilePattern),
		conditions: newCache(func(source string) (expression, error) {
			return compileExpression(env, source, cel.BoolType)
		}),
		counts: newCache(func(source string) (expression, error) {
			return compileExpression(env, source, cel.IntType, cel.UintType, cel.DoubleType, cel.StringType)
		}),
	}, nil
}

// compilePattern parses before it anchors, so that "a)|(b" cannot slip out of
// the anchors and errors quote what the user wrote.
func compilePattern(source string) (*regexp.Regexp, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("cannot compile: %s", clip(err.Error(), maxErrorLength))
	}
	re, err := regexp.Compile(`^(?:` + parsed.String() + `)$`)
	if err != nil {
		return nil, fmt.Errorf("cannot compile: %s", clip(err.Error(), maxErrorLength))
	}
	return re, nil
}

func compileExpression(env *cel.Env, source string, want ...*cel.Type) (expression, error) {
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		// The whole report draws the source over several lines, which a condition cannot show.
		first := issues.Errors()[0]
		return expression{}, fmt.Errorf("cannot compile: %d:%d: %s",
			first.Location.Line(), first.Location.Column()+1, clip(first.Message, maxErrorLength))
	}
	if got := ast.OutputType(); !got.IsExactType(cel.DynType) && !slices.ContainsFunc(want, func(t *cel.Type) bool { return t.IsExactType(got) }) {
		return expression{}, fmt.Errorf("must give %s, not %s", want[0], clip(got.String(), maxNameLength))
	}
	program, err := env.Program(ast, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(interruptEvery))
	if err != nil {
		return expression{}, fmt.Errorf("cannot compile: %s", clip(err.Error(), maxErrorLength))
	}
	return expression{program: program}, nil
}
