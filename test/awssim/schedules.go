package awssim

import (
	"cmp"
	"time"
	_ "time/tzdata" // Schedules name time zones, whatever the host has installed.

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/crontab"
)

// nextRun is an action's first recurrence after a moment, or zero if it has none.
func nextRun(a types.ScheduledUpdateGroupAction, after time.Time) (time.Time, *apiError) {
	zone := valueOr(a.TimeZone, "UTC")
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "" || zone == "Local" {
		return time.Time{}, invalid("The time zone is not a name from the IANA Time Zone database.")
	}
	if a.Recurrence == nil {
		return time.Time{}, nil
	}
	schedule, err := crontab.Parse(*a.Recurrence)
	if err != nil {
		return time.Time{}, invalid("Given recurrence string: %s is invalid: %v", *a.Recurrence, err)
	}
	next := schedule.Next(after.In(location)).UTC()
	if a.EndTime != nil && next.After(*a.EndTime) {
		return time.Time{}, nil
	}
	return next, nil
}

// setSchedule stores an action. Its start time is always its next run.
func (g *group) setSchedule(a types.ScheduledUpdateGroupAction, next time.Time) {
	a.StartTime, a.Time = &next, &next
	g.schedules[*a.ScheduledActionName] = a
}

// putSchedule replaces an action whole, and keeps its ARN.
func putSchedule(q *request, g *group, in *autoscaling.PutScheduledUpdateGroupActionInput) *apiError {
	a := convert[types.ScheduledUpdateGroupAction](*in)
	name := aws.ToString(a.ScheduledActionName)
	recurs, err := nextRun(a, q.now)
	start := valueOr(cmp.Or(a.StartTime, a.Time), recurs).Truncate(time.Second)
	if err := cmp.Or(
		checkName("scheduledActionName", a.ScheduledActionName),
		err,
		checkScheduledSizes(a),
		invalidIf(start.IsZero(), "Scheduled start time must be specified for an action that does not recur in the future."),
		invalidIf(!start.After(q.now), "Given start time is in the past"),
		invalidIf(a.EndTime != nil && a.EndTime.Before(start), "Given end time must be after the start time"),
	); err != nil {
		return err
	}
	for otherName, other := range g.schedules {
		if otherName != name && other.StartTime.Equal(start) {
			return refuse("AlreadyExists", "Scheduled action with this scheduled start time already exists")
		}
	}
	a.ScheduledActionARN = cmp.Or(g.schedules[name].ScheduledActionARN,
		q.newARN("scheduledUpdateGroupAction", g.name, ":scheduledActionName/"+name))
	g.setSchedule(a, start)
	return checkQuota("scheduled actions", len(g.schedules), q.sim.opts.Quotas.ScheduledActions)
}

func checkScheduledSizes(a types.ScheduledUpdateGroupAction) *apiError {
	above := func(x, y *int32) bool { return x != nil && y != nil && *x > *y }
	lowest := cmp.Or(a.MinSize, a.DesiredCapacity, a.MaxSize)
	return cmp.Or(
		invalidIf(lowest == nil, "At least one of the parameters MinSize, MaxSize or DesiredCapacity must be specified."),
		invalidIf(aws.ToInt32(lowest) < 0 || above(a.MinSize, a.MaxSize) || above(a.MinSize, a.DesiredCapacity) ||
			above(a.DesiredCapacity, a.MaxSize),
			"The sizes must satisfy 0 <= MinSize <= DesiredCapacity <= MaxSize."),
	)
}

func deleteSchedule(_ *request, g *group, in *autoscaling.DeleteScheduledActionInput) *apiError {
	return deleteChild(g.schedules, "Scheduled action", aws.ToString(in.ScheduledActionName))
}

// runSchedules runs the actions that are due, and reports whether any was.
func (r *Region) runSchedules(g *group) bool {
	changed := false
	for _, a := range valuesByKey(g.schedules) {
		if a.StartTime.After(r.now) {
			continue
		}
		changed = true
		name := *a.ScheduledActionName
		delete(g.schedules, name)
		if next, _ := nextRun(a, r.now); !next.IsZero() {
			g.setSchedule(a, next)
		}
		if g.isSuspended(processScheduledActions) {
			continue
		}
		if err := g.resize(a.MinSize, a.MaxSize, a.DesiredCapacity); err != nil {
			r.logActivity(g, "Executing scheduled action "+name, causeSchedule, types.ScalingActivityStatusCodeFailed, err.message)
		}
	}
	return changed
}

func describeSchedules(q *request, in *autoscaling.DescribeScheduledActionsInput) (*autoscaling.DescribeScheduledActionsOutput, *apiError) {
	groups, err := q.readOneOrAll(in.AutoScalingGroupName)
	if err = cmp.Or(err, checkCount("scheduledActionNames", len(in.ScheduledActionNames), 50)); err != nil {
		return nil, err
	}
	found := []types.ScheduledUpdateGroupAction{}
	for _, g := range groups {
		for _, a := range valuesByKey(g.schedules) {
			start := *a.StartTime
			inWindow := !start.Before(valueOr(in.StartTime, start)) && !start.After(valueOr(in.EndTime, start))
			// Names override the window.
			if selects(in.ScheduledActionNames, *a.ScheduledActionName) && (inWindow || len(in.ScheduledActionNames) > 0) {
				found = append(found, a)
			}
		}
	}
	page, next, err := paginate(q, standardPages, found, func(a types.ScheduledUpdateGroupAction) string {
		return childKey(*a.AutoScalingGroupName, *a.ScheduledActionName)
	})
	return &autoscaling.DescribeScheduledActionsOutput{ScheduledUpdateGroupActions: shuffle(q.sim, page), NextToken: next}, err
}
