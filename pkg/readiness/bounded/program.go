package bounded

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// costLimit is what Kubernetes allows one CEL validation rule.
	costLimit = 1_000_000

	// maxNodes leaves room for any plain 4,096 bytes. Macros such as optMap can copy their target.
	maxNodes = 10_000

	// maxLoopDepth matters because each open loop over a map holds a copy of its keys.
	maxLoopDepth = 16

	// maxTypeNodes bounds what the type checker may build.
	maxTypeNodes = 30_000

	// These estimate the memory of a program, from above.
	programBytes = 16 << 10
	nodeBytes    = 320
)

// An Env compiles CEL over JSON objects.
type Env struct {
	env     *cel.Env
	regexps func(source string) (*Regexp, error)
}

// NewEnv returns an Env with the named variables. regexps compiles the argument
// of matches(): it is CompileSearch, behind a cache and a limit on length.
func NewEnv(regexps func(source string) (*Regexp, error), variables ...string) (*Env, error) {
	options := []cel.EnvOption{cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.ExpressionNodeLimit(maxNodes)}
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.MapType(cel.StringType, cel.DynType)))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, err
	}
	return &Env{env: env, regexps: regexps}, nil
}

// A Program is compiled CEL. It is safe for concurrent use.
type Program struct {
	program cel.Program
	size    int
}

// Compile returns the program and the type of its result, which is dyn if only a run can tell.
func (e *Env) Compile(source string) (*Program, *cel.Type, error) {
	tree, issues := e.env.Parse(source)
	if issues.Err() != nil {
		return nil, nil, firstIssue(issues)
	}
	s := shape{loops: map[int64]bool{}, loopConditions: map[int64]bool{}}
	if err := s.add(ast.NavigateAST(tree.NativeRep()), 0); err != nil {
		return nil, nil, err
	}
	result := cel.DynType
	// CEL runs without types too. It then finds a mistake only when it gets there.
	if s.typesAreSmall() {
		if tree, issues = e.env.Check(tree); issues.Err() != nil {
			return nil, nil, firstIssue(issues)
		}
		result = tree.OutputType()
	}
	program, err := e.env.Program(tree,
		cel.CostLimit(costLimit),
		cel.CostTrackerOptions(interpreter.OverloadCostTracker(constantCondition, noCost)),
		cel.CustomDecoratorV2(e.meterSteps(s)),
	)
	if err != nil {
		return nil, nil, err
	}
	return &Program{program: program, size: programBytes + s.nodes*nodeBytes + len(source)}, result, nil
}

// firstIssue is used because the whole report draws the source over several lines.
func firstIssue(issues *cel.Issues) error {
	first := issues.Errors()[0]
	return fmt.Errorf("%d:%d: %s", first.Location.Line(), first.Location.Column()+1, first.Message)
}

// Size estimates the bytes that p keeps.
func (p *Program) Size() int { return p.size }

// Variables gives the value of a variable, or false if there is none of that name.
type Variables func(name string) (*structpb.Struct, bool)

// Eval runs the program. It returns a LimitError if that takes too much, or if ctx ends.
func (p *Program) Eval(ctx context.Context, vars Variables) (ref.Val, error) {
	out, _, err := p.program.Eval(&activation{vars: vars, meter: meter{ctx: ctx}})
	if cancelled, ok := errors.AsType[interpreter.EvalCancelledError](err); ok {
		return nil, LimitError(cancelled.Message)
	}
	return out, err
}

// A shape is what a parsed expression is made of.
type shape struct {
	nodes                 int
	loops, loopConditions map[int64]bool

	// A wrapper can make a type one level deeper. A doubler is a map whose key
	// and value can both have the type of an earlier result, as in {x: x}.
	wrappers, doublers int
}

// copyingMessages copy or unpack their fields, out of the meter's sight.
var copyingMessages = []string{"google.protobuf.Any", "google.protobuf.ListValue", "google.protobuf.Struct", "google.protobuf.Value"}

func (s *shape) add(e ast.NavigableExpr, loopDepth int) error {
	if s.nodes++; s.nodes > maxNodes {
		return LimitError(fmt.Sprintf("its macros expand to more than %d terms", maxNodes))
	}
	if loopDepth > maxLoopDepth {
		return LimitError(fmt.Sprintf("its loops nest more than %d deep", maxLoopDepth))
	}

	var loopStep int64
	switch e.Kind() {
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		s.loops[e.ID()], s.loopConditions[loop.LoopCondition().ID()] = true, true
		loopStep = loop.LoopStep().ID()
	case ast.ListKind:
		s.wrappers++
	case ast.MapKind:
		s.wrappers++
		entries := e.AsMap().Entries()
		if len(entries) == 0 || entries[0].AsMapEntry().Key().Kind() != ast.LiteralKind {
			s.doublers++
		}
	case ast.CallKind:
		if slices.Contains([]string{"type", "of", "ofNonZeroValue"}, e.AsCall().FunctionName()) {
			s.wrappers++
		}
	case ast.StructKind:
		if name := strings.TrimPrefix(e.AsStruct().TypeName(), "."); slices.Contains(copyingMessages, name) {
			return LimitError(name + " cannot be built: write a list or a map")
		}
	}

	for _, child := range e.Children() {
		depth := loopDepth
		if child.ID() == loopStep {
			depth++
		}
		if err := s.add(child, depth); err != nil {
			return err
		}
	}
	return nil
}

// typesAreSmall reports whether it is safe to check types. The checker writes
// out the whole type of every node, and has no limit of its own.
func (s *shape) typesAreSmall() bool {
	return s.nodes*(s.wrappers+1) <= maxTypeNodes>>s.doublers
}
