package group

import (
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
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

// removalsWait holds removals from a list while a reference could stand for
// the entry: one in forProvider that did not resolve, or one in initProvider,
// where the entry may have moved.
func (p *planner) removalsWait(unresolved func(*v1beta1.GroupSettings) bool, changes []plan.Change) bool {
	const reason = "until the references of the list under %s resolve, since one of them may stand for the entry: mend or remove them"
	switch {
	case len(changes) == 0:
		return false
	case unresolved(&p.want.GroupSettings):
		p.wait(fmt.Sprintf(reason, "spec.forProvider"), changes...)
	case unresolved(p.init) && !p.read(SourceInitProvider):
		p.wait(fmt.Sprintf(reason, "spec.initProvider"), changes...)
	default:
		return false
	}
	return true
}

func changesOf[T any](edits []plan.Edit[T]) (all []plan.Change) {
	for _, e := range edits {
		all = append(all, e.Changes...)
	}
	return all
}

// inTurn orders puts that compete for something which only one entry may have, such as a
// start time. Each follows the put that frees what it takes. Where entries trade places,
// one of them must be deleted first.
func inTurn[T any](put []plan.Edit[T], takes func(want, have T) bool) (ordered, deleteFirst []plan.Edit[T]) {
	holders := make([][]int, len(put))
	for i, e := range put {
		for j, other := range put {
			if i != j && other.Have != nil && takes(e.Entry, *other.Have) {
				holders[i] = append(holders[i], j)
			}
		}
	}
	visited, freed := make([]bool, len(put)), make([]bool, len(put))
	var visit func(i int)
	visit = func(i int) {
		visited[i] = true
		for _, j := range holders[i] {
			if !visited[j] {
				visit(j)
			} else if !freed[j] {
				freed[j], deleteFirst = true, append(deleteFirst, put[j])
			}
		}
		freed[i], ordered = true, append(ordered, put[i])
	}
	for i := range put {
		if !visited[i] {
			visit(i)
		}
	}
	return ordered, deleteFirst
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
