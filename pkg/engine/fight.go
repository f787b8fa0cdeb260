package engine

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// promptRepairs is how often a field is repaired at once. After that it is a fight.
	promptRepairs = 3

	// A fight is forgotten after this many of the longest waits have gone by without a repair.
	forgetAfterWaits = 4
)

// repairs holds the recent writes of each field, by its path.
type repairs map[string]*repair

// A repair counts how often another party has undone one value of a field.
type repair struct {
	// desired and observed are digests of the last write's two values.
	desired, observed string

	// shown is true if AWS has shown the last write. Until then a difference may be a stale read.
	shown bool

	count int
	at    time.Time
}

// add counts the changes that AWS has just accepted. The first write of a value counts only if it undoes drift.
func (r *repairs) add(changes []plan.Change, drift bool, now time.Time) {
	if *r == nil && len(changes) > 0 {
		*r = repairs{}
	}
	for _, c := range changes {
		next := &repair{desired: plan.Digest(c.Desired), observed: plan.Digest(c.Observed), at: now}
		if last := (*r)[c.Path]; last != nil && last.desired == next.desired {
			if next.count = last.count; last.shown || last.observed != next.observed {
				next.count++
			}
		} else if drift {
			next.count = 1
		}
		(*r)[c.Path] = next
	}
}

// observe notes which fields still differ, and forgets those that have long been left alone.
func (r repairs) observe(drift []plan.Change, now time.Time, t clients.Timing) {
	maps.DeleteFunc(r, func(_ string, last *repair) bool { return now.Sub(last.at) > forgetAfterWaits*t.MaxRetry })
	for path, last := range r {
		last.shown = last.shown || !slices.ContainsFunc(drift, func(c plan.Change) bool { return c.Path == path })
	}
}

// dueAt returns when a change may be made. In a fight the wait doubles with each repair.
func (r repairs) dueAt(c plan.Change, t clients.Timing) time.Time {
	last := r[c.Path]
	if last == nil || last.count < promptRepairs || last.desired != plan.Digest(c.Desired) {
		return time.Time{}
	}
	return last.at.Add(min(t.Lag<<min(last.count-promptRepairs, 8), t.MaxRetry))
}

// holdFights puts off the repairs that another party keeps undoing, and reports them.
func (p *Planning[R, S, W]) holdFights(result *plan.Plan[W]) {
	var fields []string
	for _, c := range changesOf(result.Steps) {
		if due := p.Memory.repairs.dueAt(c, p.Timing); p.Clock.Now().Before(due) {
			fields = append(fields, c.Path)
			p.RequeueBy(due)
		}
	}
	if len(fields) == 0 {
		return
	}
	result.Hold(func(c plan.Change) bool { return slices.Contains(fields, c.Path) })
	p.Report("FightDetected", fmt.Errorf(
		"%s: another party may be undoing it after each repair, so the provider backs off from the fight; stop that writer, "+
			"or stop declaring the field", v1beta1.BoundedList(fields, ", ", 3)))
}
