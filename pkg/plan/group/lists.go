package group

import (
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

func itself(s string) string { return s }

// names is a keyed list whose entries are their own keys, and that the create
// call cannot carry whole.
func names(list string, declared, initial, observed []string) plan.Entries[string] {
	return plan.Entries[string]{Name: list, Key: itself, Declared: declared, Initial: initial, Observed: observed, AfterCreate: true}
}

func added[T any](put []plan.Edit[T]) int {
	n := 0
	for _, e := range put {
		if e.Have == nil {
			n++
		}
	}
	return n
}

// replace adds new entries before it removes old ones, and removes none if that
// fails, so that the group is never without either. The exception is a list
// that has no room for both.
func (p *planner) replace(removeFirst bool, put, remove []step) {
	if removeFirst {
		p.add(slices.Concat(remove, put)...)
		return
	}
	if len(put) > 0 {
		remove = needing(put[0].Action, remove)
	}
	p.add(slices.Concat(put, remove)...)
}

func needing(action string, steps []step) []step {
	for i := range steps {
		steps[i].Needs = append(steps[i].Needs, action)
	}
	return steps
}

// each makes one step for each edit of a list that has a read of its own.
func each[T any](source string, edits []plan.Edit[T], one func(plan.Edit[T]) step) []step {
	steps := make([]step, len(edits))
	for i, e := range edits {
		steps[i] = one(e)
		steps[i].Source, steps[i].Changes, steps[i].Succeeded = source, e.Changes, e.Release
	}
	return steps
}

// finishing marks steps that the create call cannot carry.
func finishing(steps []step) []step {
	for i := range steps {
		steps[i].FinishesCreate = true
	}
	return steps
}

// unlessUnresolved holds removals from a list while a reference could stand for
// the entry: an optional one in forProvider that did not resolve, or one in
// initProvider, where the entry may have moved.
func (p *planner) unlessUnresolved(unresolved func(*v1beta1.GroupSettings) bool, remove []step) []step {
	if len(remove) == 0 || !unresolved(&p.want.GroupSettings) && (!unresolved(p.init) || p.read(SourceInitProvider)) {
		return remove
	}
	for _, s := range remove {
		p.hold(s.Changes...)
	}
	return nil
}

// union returns top, and the entries of base whose keys top lacks.
func union[T any](top, base []T, key func(T) string) []T {
	var out []T
	for _, e := range slices.Concat(top, base) {
		if !slices.ContainsFunc(out, func(o T) bool { return key(o) == key(e) }) {
			out = append(out, e)
		}
	}
	return out
}

func mapped[T, U any](in []T, f func(T) U) []U {
	out := make([]U, len(in))
	for i, v := range in {
		out[i] = f(v)
	}
	return out
}
