package readiness

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/readiness/v1beta1"
)

// rules are the input and the context merged, with every expression evaluated.
type rules struct {
	// expecting is true if anything was declared, even if no `when` holds now.
	expecting bool

	count    *int
	names    map[string]nameRule
	patterns []patternRule

	requireSynced   bool
	requireAllReady bool
}

type nameRule struct {
	existenceIsEnough bool
}

type patternRule struct {
	source            string
	matcher           *regexp.Regexp
	count             int
	existenceIsEnough bool
}

func resolve(ctx context.Context, c *compiler, req *fnv1.RunFunctionRequest) (*rules, error) {
	r := &rules{names: map[string]nameRule{}}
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
	if s.ExpectedResourceCount != nil {
		r.count = new(s.ExpectedResourceCount.IntValue())
	}
	for _, name := range s.ExpectedResourceNames {
		r.addName(name, false)
	}
	for i, e := range s.Expectations {
		if err := r.addExpectation(ctx, c, vars, e); err != nil {
			return fmt.Errorf("expectations[%d].%w", i, err)
		}
	}
	return nil
}

func (r *rules) addName(name string, existenceIsEnough bool) {
	r.names[name] = nameRule{existenceIsEnough: existenceIsEnough || r.names[name].existenceIsEnough}
}

// addExpectation returns errors that start with the name of the field at fault.
func (r *rules) addExpectation(ctx context.Context, c *compiler, vars variables, e v1beta1.Expectation) error {
	p := patternRule{source: e.Pattern, count: 1, existenceIsEnough: e.ReadyWhen == v1beta1.ReadyWhenExists}
	if e.Count != nil {
		p.count = e.Count.IntValue()
	}

	// Compile before looking at `when`, so that a typo shows on the first
	// composite and not on the first one that turns the expectation on.
	var err error
	if e.Pattern != "" {
		if p.matcher, err = c.patterns.get(e.Pattern); err != nil {
			return fmt.Errorf("pattern: %w", err)
		}
	}
	var counter expression
	if e.CountExpression != "" {
		if counter, err = c.counts.get(e.CountExpression); err != nil {
			return fmt.Errorf("countExpression: %w", err)
		}
	}

	if e.When != "" {
		when, err := c.conditions.get(e.When)
		if err != nil {
			return fmt.Errorf("when: %w", err)
		}
		applies, err := when.evalBool(ctx, vars)
		if err != nil {
			return fmt.Errorf("when: %w", err)
		}
		if !applies {
			return nil
		}
	}

	if e.Name != "" {
		r.addName(e.Name, p.existenceIsEnough)
		return nil
	}
	if e.CountExpression != "" {
		if p.count, err = counter.evalCount(ctx, vars); err != nil {
			return fmt.Errorf("countExpression: %w", err)
		}
	}
	r.patterns = append(r.patterns, p)
	return nil
}

// existenceIsEnough reports whether any rule for name has readyWhen: Exists.
func (r *rules) existenceIsEnough(name string) bool {
	for _, p := range r.patterns {
		if p.existenceIsEnough && p.matcher.MatchString(name) {
			return true
		}
	}
	return r.names[name].existenceIsEnough
}
