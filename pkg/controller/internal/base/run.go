package base

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/words"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// maxRepeats is how often AWS may accept the same plan before that is an error.
const maxRepeats = 4

// An outcome is what running some steps did.
type outcome struct {
	done   []plan.Change
	errs   []error
	failed []string

	// touched holds the sources that AWS may have changed.
	touched []string
}

// run makes the calls, and has what they touched read again.
func (e *external[R, W]) run(ctx context.Context) error {
	p := e.pass
	var o outcome
	for _, s := range e.steps {
		if slices.ContainsFunc(s.Needs, func(action string) bool { return slices.Contains(o.failed, action) }) {
			continue
		}
		if err := e.runStep(ctx, s, &o); err != nil {
			o.errs = append(o.errs, err)
			break
		}
	}
	slices.Sort(o.touched)
	for _, name := range slices.Compact(o.touched) {
		s := p.sources[name]
		s.Invalidate(s.name)
		s.ask()
	}
	e.report(o.done)

	// Creation's record is stored with the annotation that follows it.
	if !p.creating {
		if err := p.saveRegardless(ctx); err != nil {
			o.errs = append(o.errs, err)
		}
	}
	p.wrote = true
	return e.pace(o)
}

// runStep returns an error only if no further step may run.
func (e *external[R, W]) runStep(ctx context.Context, s plan.Step[W], o *outcome) error {
	p := e.pass
	edit := func(change func(*plan.Record)) {
		if change != nil {
			record := p.Record.Clone()
			change(&record)
			p.setRecord(record)
		}
	}
	if s.Before != nil {
		before := p.Record
		edit(s.Before)
		if err := p.save(ctx); err != nil {
			p.setRecord(before)
			return err
		}
	}

	err := clients.Explain(s.Call(ctx, e.kind.Writer(p.Account)))
	if clients.Rejected(err) {
		edit(s.Rejected)
	} else {
		o.touched = append(o.touched, "", s.Source)
		p.memory.settledAt = time.Now().Add(e.env.Timing.Lag)
	}
	switch {
	case err == nil:
		edit(s.Succeeded)
		o.done = append(o.done, s.Changes...)
		e.warn(s.Warning)
		if s.Deletes {
			p.memory.mayAppearUntil = time.Time{}
		}
	case clients.Invalid(err) && len(s.Parts) > 0:
		for _, part := range s.Parts {
			if err := e.runStep(ctx, part, o); err != nil {
				return err
			}
		}
	default:
		o.failed = append(o.failed, s.Action)
		o.errs = append(o.errs, fmt.Errorf("cannot %s%s: %w", s.Action, paths(s.Changes), err))
	}
	return nil
}

// pace sets when the same plan may run again, and returns the pass's error.
func (e *external[R, W]) pace(o outcome) error {
	p, timing := e.pass, e.env.Timing
	a := &p.memory.attempt
	if d := digest(e.steps); a.digest != d {
		*a = attempt{digest: d}
	}
	a.count++

	wait := timing.Backoff(a.count)
	if !slices.ContainsFunc(o.errs, func(err error) bool { return !clients.Busy(err) }) {
		wait = min(wait, timing.Poll) // Nothing is wrong with the plan.
	}
	a.retryAt = time.Now().Add(wait)
	if len(o.errs) > 0 {
		p.RecheckIn(wait)
	} else if a.count > maxRepeats && len(o.done) > 0 && !p.Deleting {
		o.errs = append(o.errs, errors.New("AWS accepts each repair, but the difference remains: another party may be undoing it"+paths(o.done)))
	}
	if e.view.Err != nil {
		o.errs = append(o.errs, e.view.Err)
	}
	a.err = Join(o.errs)
	return a.err
}

func digest[W any](steps []plan.Step[W]) string {
	var all []string
	for _, s := range steps {
		all = append(all, s.Action)
		for _, c := range s.Changes {
			all = append(all, c.Path, c.Desired, c.Observed)
		}
	}
	return plan.Digest(all)
}

func paths(changes []plan.Change) string {
	if len(changes) == 0 {
		return ""
	}
	all := make([]string, len(changes))
	for i, c := range changes {
		all[i] = c.Path
	}
	return " (" + words.List(all, ", ", 3) + ")"
}

// An errorList reads as one bounded line.
type errorList []error

func (l errorList) Unwrap() []error { return l }

func (l errorList) Error() string {
	all := make([]string, len(l))
	for i, err := range l {
		all[i] = strings.TrimSuffix(err.Error(), ".")
	}
	return words.List(all, "; ", 5)
}

// Join makes one error of several, on one line. It returns nil for none.
func Join(errs []error) error {
	if len(errs) == 0 {
		return nil
	}
	return errorList(errs)
}
