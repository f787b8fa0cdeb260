package group

import (
	"cmp"
	"slices"
	_ "time/tzdata" // The image has no zone files.

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

type schedule = v1beta1.ScheduledAction

func (p *planner) schedules() {
	if !p.uses(SourceSchedules, len(p.want.ScheduledActions), len(p.init.ScheduledActions)) {
		return
	}
	edits, remove := plan.Entries[schedule]{
		Name: SourceSchedules, Key: func(s schedule) string { return s.ScheduledActionName }, AfterCreate: true,
		Declared: p.want.ScheduledActions, Initial: p.init.ScheduledActions, Observed: convert.To[[]schedule](p.Schedules),
		Settled: p.scheduleSettled,
	}.Plan(p.ledger)

	var put []plan.Edit[schedule]
	for _, e := range edits {
		finished := p.finished(e.Entry)
		// A put may keep the members that it leaves out, and is refused for the past.
		if e.Have != nil && (finished || dropsMember(e.Entry, *e.Have)) {
			remove = append(remove, e)
		}
		if !finished {
			put = append(put, e)
		}
	}

	// Two actions cannot share a start time, so removals go first and free theirs. But
	// if a new action's recurrence is mistyped, AWS will refuse it, and the old one stays.
	mistyped := slices.ContainsFunc(put, func(e plan.Edit[schedule]) bool { return e.Entry.Recurrence != nil && runsOf(e.Entry) == nil })
	p.replace(!mistyped,
		finishing(each(SourceSchedules, put, func(e plan.Edit[schedule]) step {
			in := convert.To[*autoscaling.PutScheduledUpdateGroupActionInput](e.Entry)
			in.AutoScalingGroupName = &p.Name
			if !p.ahead(e.Entry.StartTime) {
				in.StartTime = nil
			}
			return sdkcall.Step("put a scheduled action", Writer.PutScheduledUpdateGroupAction, in)
		})),
		each(SourceSchedules, remove, func(e plan.Edit[schedule]) step {
			return sdkcall.Step("delete a scheduled action", Writer.DeleteScheduledAction,
				&autoscaling.DeleteScheduledActionInput{AutoScalingGroupName: &p.Name, ScheduledActionName: &e.Entry.ScheduledActionName})
		}))
}

func (p *planner) scheduleSettled(want schedule, have *schedule) bool {
	if have == nil {
		return p.finished(want) // AWS stops listing an action that is done.
	}
	got := *have
	if want.Recurrence != nil {
		// AWS reports the next run as the start, which is wrong only if too early.
		if p.ahead(want.StartTime) && got.StartTime != nil && got.StartTime.Unix() < want.StartTime.Unix() {
			return false
		}
		want.StartTime, got.StartTime = nil, nil
	}
	for _, s := range []*schedule{&want, &got} {
		s.TimeZone = cmp.Or(s.TimeZone, new("UTC"))
		s.StartTime, s.EndTime = toSecond(s.StartTime), toSecond(s.EndTime)
	}
	return equality.Semantic.DeepEqual(want, got)
}

// finished says whether an action has no run left.
func (p *planner) finished(s schedule) bool {
	if s.Recurrence == nil {
		return !p.ahead(s.StartTime)
	}
	if s.EndTime == nil {
		return false
	}
	next := p.Now
	if p.ahead(s.StartTime) {
		next = s.StartTime.Time
	} else if runs := runsOf(s); runs != nil {
		next = runs.Next(p.Now)
	}
	return next.After(s.EndTime.Time)
}

// runsOf returns nil for a recurrence or time zone that does not parse.
func runsOf(s schedule) cron.Schedule {
	runs, err := cron.ParseStandard("CRON_TZ=" + cmp.Or(plan.OrZero(s.TimeZone), "UTC") + " " + *s.Recurrence)
	if err != nil {
		return nil
	}
	return runs
}

func (p *planner) ahead(t *metav1.Time) bool { return t != nil && t.After(p.Now) }

func toSecond(t *metav1.Time) *metav1.Time {
	if t == nil {
		return nil
	}
	return new(metav1.Unix(t.Unix(), 0))
}

func dropsMember(want, have schedule) bool {
	return want.MinSize == nil && have.MinSize != nil ||
		want.MaxSize == nil && have.MaxSize != nil ||
		want.DesiredCapacity == nil && have.DesiredCapacity != nil ||
		want.Recurrence == nil && have.Recurrence != nil ||
		want.TimeZone == nil && have.TimeZone != nil && *have.TimeZone != "UTC" ||
		want.EndTime == nil && have.EndTime != nil
}
