package group

import (
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// For a recurring action AWS reports the next run as the start, so a late one may be a
// start time or only a sign that the action has run. scheduleStarts tells the two apart. It
// records each declared start that AWS has taken, as "<digest> <action's name>".
const scheduleStarts = "scheduleStarts"

func startKey(s schedule) plan.Key {
	return plan.Key{List: scheduleStarts, Name: plan.Digest(s.StartTime) + " " + s.ScheduledActionName}
}

func (p *planner) recordedStarts(s schedule) (keys []plan.Key) {
	for _, mark := range p.ledger.Applied.Keys[scheduleStarts] {
		if _, name, _ := strings.Cut(mark, " "); name == s.ScheduledActionName {
			keys = append(keys, plan.Key{List: scheduleStarts, Name: mark})
		}
	}
	return keys
}

// recordStarts records the future starts of settled actions. An action that is edited keeps its old one until the call succeeds.
func (p *planner) recordStarts(edits []plan.Edit[schedule]) {
	for _, s := range p.want.ScheduledActions {
		i := slices.IndexFunc(edits, func(e plan.Edit[schedule]) bool { return e.Entry.ScheduledActionName == s.ScheduledActionName })
		if i >= 0 {
			for _, key := range p.recordedStarts(s) {
				edits[i].ReleaseAfter(p.ledger, key)
			}
		} else if s.Recurrence != nil && p.ahead(s.StartTime) {
			p.ledger.Next.Add(startKey(s))
		}
	}
}

// recordingStarts has the step of each put record a future start once AWS has taken it.
func (p *planner) recordingStarts(put []plan.Edit[schedule], steps []step) []step {
	for i, e := range put {
		if e.Entry.Recurrence != nil && p.ahead(e.Entry.StartTime) {
			steps[i].Succeeded = func(r *plan.Record) {
				e.Release(r)
				r.Add(startKey(e.Entry))
			}
		}
	}
	return steps
}

// startsAsDeclared judges the start of a recurring action.
func (p *planner) startsAsDeclared(want, have schedule) bool {
	switch runs := runsOf(want); {
	case have.StartTime == nil:
		return true
	case !p.ahead(want.StartTime):
		return !p.awaitsOldStart(want, have)
	case have.StartTime.Before(want.StartTime):
		return false
	case runs == nil || have.StartTime.Equal(want.StartTime):
		return true
	case p.ledger.Applied.Has(startKey(want)):
		// AWS held this start, so any later run shows only that its clock has passed it.
		return have.StartTime.Time.Equal(runs.Next(have.StartTime.Add(-time.Second)))
	default:
		return have.StartTime.Time.Equal(runs.Next(want.StartTime.Time))
	}
}

// awaitsOldStart says whether AWS skips runs to wait for a start that was declared before.
func (p *planner) awaitsOldStart(want, have schedule) bool {
	old := slices.ContainsFunc(p.recordedStarts(want), func(k plan.Key) bool { return k != startKey(want) })
	runs := runsOf(have)
	return old && runs != nil && have.StartTime != nil && !have.StartTime.Time.Equal(runs.Next(p.Now))
}

// runsOf returns nil unless the action has a recurrence and a time zone that AWS would take.
func runsOf(s schedule) cron.Schedule {
	zone := sdk.ParseZone(plan.OrZero(s.TimeZone))
	if runs := sdk.ParseCron(plan.OrZero(s.Recurrence), zone); runs != nil && zone != nil {
		return runs
	}
	return nil
}
