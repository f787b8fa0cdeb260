package readiness

import (
	"context"
	"errors"
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/readiness/v1beta1"
)

// rules are the input and the context merged, and applied to the desired
// resources. Each pattern and expression is run as soon as it is read, so a
// request holds only a few compiled ones, however many it has.
type rules struct {
	req       *fnv1.RunFunctionRequest
	resources []resource

	// expecting is true if anything was declared, even if no `when` holds now.
	expecting bool

	count *int
	names map[string]test

	// shortPatterns describes each pattern that has too few matches. It is a
	// set because the input and the context may both give the same pattern.
	shortPatterns map[string]bool

	// rejected says, by name, why a readyExpression does not hold.
	rejected map[string]string

	requireSynced   bool
	requireAllReady bool
	markOnly        bool
}

func resolve(ctx context.Context, c *compiler, req *fnv1.RunFunctionRequest) (*rules, error) {
	r := &rules{
		req: req, resources: desiredResources(req),
		names: map[string]test{}, shortPatterns: map[string]bool{}, rejected: map[string]string{},
	}
	vars := variables{xr: req.GetObserved().GetComposite().GetResource(), context: req.GetContext()}

	if err := r.add(ctx, c, vars, req.GetInput()); err != nil {
		return nil, fmt.Errorf("invalid input: %w", err)
	}

	v := req.GetContext().GetFields()[v1beta1.ContextKey]
	if isNull(v) {
		return r, nil
	}
	err := errors.New("must be an object")
	if v.GetStructValue() != nil {
		err = r.add(ctx, c, vars, v.GetStructValue())
	}
	if err != nil {
		return nil, fmt.Errorf("invalid context key %q: %w", v1beta1.ContextKey, err)
	}
	return r, nil
}

// add merges settings into r: scalars override, and lists add.
func (r *rules) add(ctx context.Context, c *compiler, vars variables, in *structpb.Struct) error {
	s, err := decodeSettings(in)
	if err != nil {
		return err
	}

	r.expecting = r.expecting || s.ExpectedResourceCount != nil || len(s.ExpectedResourceNames)+len(s.Expectations) > 0
	r.requireSynced = ptr.Deref(s.RequireSynced, r.requireSynced)
	r.requireAllReady = ptr.Deref(s.RequireAllReady, r.requireAllReady)
	r.markOnly = ptr.Deref(s.MarkOnly, r.markOnly)
	if s.ExpectedResourceCount != nil {
		r.count = new(s.ExpectedResourceCount.IntValue())
	}
	for _, name := range s.ExpectedResourceNames {
		r.addName(name, testStatus)
	}
	for i, e := range s.Expectations {
		if ctx.Err() != nil {
			return fmt.Errorf("expectations[%d]: %w", i, context.Cause(ctx))
		}
		if err := r.addExpectation(ctx, c, vars, e); err != nil {
			return fmt.Errorf("expectations[%d].%w", i, err)
		}
	}
	return nil
}

func (r *rules) addName(name string, t test) { r.names[name] = max(r.names[name], t) }

// addExpectation returns errors that start with the name of the field at fault.
func (r *rules) addExpectation(ctx context.Context, c *compiler, vars variables, in v1beta1.Expectation) error {
	e, err := c.compileExpectation(in)
	if err != nil {
		return err
	}
	if e.When != "" {
		applies, err := e.when.evalBool(ctx, vars)
		if err != nil {
			return fmt.Errorf("when: %w", err)
		}
		if !applies {
			return nil
		}
	}
	if e.Pattern != "" {
		return r.addPattern(ctx, vars, &e)
	}
	r.addName(e.Name, e.test())
	return r.runReadyExpression(ctx, vars, &e, e.Name)
}

func (r *rules) addPattern(ctx context.Context, vars variables, e *compiledExpectation) (err error) {
	count := 1
	if e.Count != nil {
		count = e.Count.IntValue()
	}
	if e.CountExpression != "" {
		if count, err = e.counter.evalCount(ctx, vars); err != nil {
			return fmt.Errorf("countExpression: %w", err)
		}
	}

	matches := 0
	for i := range r.resources {
		if ctx.Err() != nil {
			return fmt.Errorf("pattern: %w", context.Cause(ctx))
		}
		res := &r.resources[i]
		matched, err := e.matcher.Match(res.name)
		if err != nil {
			return fmt.Errorf("pattern: %w", err)
		}
		if !matched || (res.sequencerUsage && !asksForUsages(e.Pattern)) {
			continue
		}
		matches++
		res.test = max(res.test, e.test())
		if err := r.runReadyExpression(ctx, vars, e, res.name); err != nil {
			return err
		}
	}
	if matches < count {
		r.shortPatterns[clip(fmt.Sprintf("%d of %d matching %q", count-matches, count, e.Pattern), maxNameLength)] = true
	}
	return nil
}

// runReadyExpression keeps the first reason why the named resource is not ready.
func (r *rules) runReadyExpression(ctx context.Context, vars variables, e *compiledExpectation, name string) error {
	if e.ReadyExpression == "" || r.rejected[name] != "" {
		return nil
	}
	observed := r.req.GetObserved().GetResources()[name]
	if _, desired := r.req.GetDesired().GetResources()[name]; !desired || observed == nil {
		return nil
	}
	vars.object = observed.GetResource()
	why, err := e.ready.evalReady(ctx, vars)
	if err != nil {
		return fmt.Errorf("readyExpression: %w", err)
	}
	if why != "" {
		r.rejected[name] = why
	}
	return nil
}
