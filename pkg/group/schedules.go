package group

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

type schedule = v1beta1.ScheduledAction

// Schedules reads the scheduled actions of groups.
var Schedules = clients.Sweep[[]types.ScheduledUpdateGroupAction]{Resource: "schedules", Batch: math.MaxInt, Fetch: fetchSchedules}

var schedulesFacet = facet{
	name: SourceSchedules, after: (*planner).schedules,
	read:    readList(SourceSchedules, Schedules, func(in *Input) *[]types.ScheduledUpdateGroupAction { return &in.Schedules }),
	actions: actions("DescribeScheduledActions", "PutScheduledUpdateGroupAction", "DeleteScheduledAction"),
}

func (p *planner) schedules() {
	if !p.uses(SourceSchedules, len(p.want.ScheduledActions), len(p.init.ScheduledActions)) {
		if slices.Contains(p.Wants, SourceSchedules) {
			p.keep(scheduleStarts)
		}
		return
	}
	edits, remove := plan.Entries[schedule]{
		Name: SourceSchedules, Key: func(s schedule) string { return s.ScheduledActionName }, AfterCreate: true,
		Declared: p.want.ScheduledActions, Initial: p.init.ScheduledActions, Observed: sdk.To[[]schedule](p.Schedules),
		Settled: p.scheduleSettled,
	}.Plan(p.ledger)

	p.recordStarts(edits)

	var put, remade []plan.Edit[schedule]
	starts, mistyped := map[string]time.Time{}, false
	for _, e := range edits {
		switch unreadable := e.Entry.Recurrence != nil && runsOf(e.Entry) == nil; {
		case p.finished(e.Entry): // AWS refuses a put for the past.
			if e.Have != nil {
				remove = append(remove, e)
			}
			continue
		case unreadable:
			mistyped = true
		case e.Have != nil && p.dropsMember(e.Entry, *e.Have): // A put may keep the members that it leaves out.
			remade, e.Have = append(remade, e), nil
		}
		put, starts[e.Entry.ScheduledActionName] = append(put, e), p.nextRun(e.Entry)
	}

	// Two actions cannot share a start time, so whatever frees one goes first. But if a
	// recurrence is mistyped, AWS will refuse the new action, and the old ones stay.
	put, traded := inTurn(put, func(want, have schedule) bool {
		return have.StartTime != nil && have.StartTime.Time.Equal(starts[want.ScheduledActionName])
	})
	p.add(each(SourceSchedules, append(remade, traded...), p.deleteSchedule)...)
	p.replace(!mistyped, finishing(p.recordingStarts(put, each(SourceSchedules, put, p.putSchedule))),
		each(SourceSchedules, remove, p.deleteSchedule))
}

func (p *planner) putSchedule(e plan.Edit[schedule]) step {
	in := sdk.To[*autoscaling.PutScheduledUpdateGroupActionInput](e.Entry)
	in.AutoScalingGroupName = &p.Name
	if !p.ahead(e.Entry.StartTime) {
		in.StartTime = nil
	}
	s := plan.NewStep("put a scheduled action", Writer.PutScheduledUpdateGroupAction, in)
	// By the time that it runs, the group may be as large as its maximum.
	largest := max(plan.OrZero(p.have.MaxSize), plan.OrZero(p.want.MaxSize))
	s.Harm = plan.MayEndInstances.If(!p.Record.Creating &&
		min(ptr.Deref(in.DesiredCapacity, largest), ptr.Deref(in.MaxSize, largest)) < largest)
	return s
}

func (p *planner) deleteSchedule(e plan.Edit[schedule]) step {
	return plan.NewStep("delete a scheduled action", Writer.DeleteScheduledAction,
		&autoscaling.DeleteScheduledActionInput{AutoScalingGroupName: &p.Name, ScheduledActionName: &e.Entry.ScheduledActionName})
}

func (p *planner) scheduleSettled(want schedule, have *schedule) bool {
	if have == nil {
		return p.finished(want) // AWS stops listing an action that is done.
	}
	got := *have
	if want.Recurrence != nil {
		if !p.startsAsDeclared(want, got) {
			return false
		}
		want.StartTime, got.StartTime = nil, nil
	}
	for _, s := range []*schedule{&want, &got} {
		s.TimeZone = cmp.Or(s.TimeZone, new("UTC"))
	}
	return equality.Semantic.DeepEqual(want, got)
}

// nextRun is the start that AWS will give an action. It is zero if that is not known.
func (p *planner) nextRun(s schedule) time.Time {
	if p.ahead(s.StartTime) {
		return s.StartTime.Time
	}
	if runs := runsOf(s); runs != nil {
		return runs.Next(p.Now)
	}
	return time.Time{}
}

// finished says whether an action has no run left.
func (p *planner) finished(s schedule) bool {
	if s.Recurrence == nil {
		return !p.ahead(s.StartTime)
	}
	return s.EndTime != nil && (!p.ahead(s.EndTime) || p.nextRun(s).After(s.EndTime.Time))
}

func (p *planner) ahead(t *metav1.Time) bool { return t != nil && t.After(p.Now) }

// withSendableTimes returns a copy whose times are whole seconds with a year of four digits.
// With its zone's offset, a time that the API server accepts can lie outside those years.
func withSendableTimes(actions []schedule) []schedule {
	const lastSecond = 253402300799 // Of the year 9999.
	actions = slices.Clone(actions)
	for i := range actions {
		for _, t := range []**metav1.Time{&actions[i].StartTime, &actions[i].EndTime} {
			if *t != nil {
				*t = new(metav1.Unix(min(max((*t).Unix(), 0), lastSecond), 0))
			}
		}
	}
	return actions
}

func (p *planner) dropsMember(want, have schedule) bool {
	return want.MinSize == nil && have.MinSize != nil ||
		want.MaxSize == nil && have.MaxSize != nil ||
		want.DesiredCapacity == nil && have.DesiredCapacity != nil ||
		want.Recurrence == nil && have.Recurrence != nil ||
		want.TimeZone == nil && have.TimeZone != nil && *have.TimeZone != "UTC" ||
		want.EndTime == nil && have.EndTime != nil ||
		!p.ahead(want.StartTime) && p.awaitsOldStart(want, have)
}

func fetchSchedules(a *clients.Account) clients.Fetch[[]types.ScheduledUpdateGroupAction] {
	return regionOrEach(
		func(s types.ScheduledUpdateGroupAction) (*string, string) {
			return s.AutoScalingGroupName, aws.ToString(s.ScheduledActionName)
		},
		func(ctx context.Context, group *string, add func([]types.ScheduledUpdateGroupAction)) (int, error) {
			return clients.EachPage(ctx, autoscaling.NewDescribeScheduledActionsPaginator(a.AutoScaling,
				&autoscaling.DescribeScheduledActionsInput{AutoScalingGroupName: group, MaxRecords: aws.Int32(clients.PageSize)}),
				func(page *autoscaling.DescribeScheduledActionsOutput) { add(page.ScheduledUpdateGroupActions) })
		})
}
