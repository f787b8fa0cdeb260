package awssim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// maxActivities is how many of a group's activities are remembered.
const maxActivities = 200

type activity struct {
	serial     int64
	group      string
	what       string
	instance   string
	status     types.ScalingActivityStatusCode
	message    string
	start, end time.Time
}

// A hold is an activity that runs until a test ends it.
type hold struct {
	activity int64
	refuses  []string
}

func activityInProgress() *apiError {
	return refuse("ScalingActivityInProgress", "A scaling activity is in progress and blocks this action.")
}

func (r *Region) beginActivity(g *group, what, instanceID string) int64 {
	a := activity{
		serial: r.nextSerial(), group: g.name, what: what, instance: instanceID,
		status: types.ScalingActivityStatusCodeInProgress, start: r.now,
	}
	g.activities = lastN(append(g.activities, a), maxActivities)
	return a.serial
}

func (r *Region) endActivity(g *group, serial int64, status types.ScalingActivityStatusCode, message string) {
	if n, ok := slices.BinarySearchFunc(g.activities, serial, func(a activity, s int64) int { return cmp.Compare(a.serial, s) }); ok {
		a := &g.activities[n]
		a.status, a.message, a.end = status, message, r.now
	}
}

func (a activity) id() string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", a.serial) }

func (a activity) describe() types.Activity {
	out := types.Activity{
		ActivityId:           new(a.id()),
		AutoScalingGroupName: &a.group,
		Description:          new(a.what + a.instance),
		Cause:                new("At " + a.start.Format(time.RFC3339) + " an activity was started in response to a change in the group."),
		StartTime:            &a.start,
		StatusCode:           a.status,
		StatusMessage:        optional(a.message),
		Progress:             aws.Int32(30),
	}
	if !a.end.IsZero() {
		out.EndTime, out.Progress = &a.end, aws.Int32(100)
	}
	return out
}

func describeActivities(q *request, in *autoscaling.DescribeScalingActivitiesInput) (*autoscaling.DescribeScalingActivitiesOutput, *apiError) {
	groups, err := q.readOneOrAll(in.AutoScalingGroupName)
	if err = cmp.Or(err, checkCount("activityIds", len(in.ActivityIds), 50)); err != nil {
		return nil, err
	}
	var found []activity
	for _, g := range groups {
		found = append(found, g.activities...)
	}
	if len(in.ActivityIds) > 0 {
		found = slices.DeleteFunc(found, func(a activity) bool { return !slices.Contains(in.ActivityIds, a.id()) })
	}
	for _, f := range in.Filters {
		excludes, err := activityFilter(f, in.AutoScalingGroupName != nil)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, excludes)
	}
	slices.SortFunc(found, func(a, b activity) int { return cmp.Compare(b.serial, a.serial) })
	page, next, err := paginate(q, pageSizes{100, 100}, found, func(a activity) string { return newestFirst(a.serial) })
	return &autoscaling.DescribeScalingActivitiesOutput{Activities: mapped(page, activity.describe), NextToken: next}, err
}

func activityFilter(f types.Filter, oneGroup bool) (excludes func(activity) bool, err *apiError) {
	name := aws.ToString(f.Name)
	bound, malformed := time.Parse(time.RFC3339, cmp.Or(f.Values...))
	switch {
	case name == "Status" && oneGroup:
		return func(a activity) bool { return !selects(f.Values, string(a.status)) }, nil
	case name == "StartTimeLowerBound" && malformed == nil:
		return func(a activity) bool { return a.start.Before(bound) }, nil
	case name == "StartTimeUpperBound" && malformed == nil:
		return func(a activity) bool { return a.start.After(bound) }, nil
	}
	return nil, invalid("The filter '%s' is not valid for this request.", name)
}
