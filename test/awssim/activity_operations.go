package awssim

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A groupActivity is an activity in a list that spans groups.
type groupActivity struct {
	*activity
	group *group
}

func describeActivities(
	q *request, in *autoscaling.DescribeScalingActivitiesInput,
) (*autoscaling.DescribeScalingActivitiesOutput, *apiError) {
	groups, err := q.groupsWithActivities(in)
	if err = cmp.Or(err, checkCount("activityIds", len(in.ActivityIds), 50)); err != nil {
		return nil, err
	}
	var found []groupActivity
	for _, g := range groups {
		for n := range g.activities {
			if a := &g.activities[n]; len(in.ActivityIds) == 0 || slices.Contains(in.ActivityIds, a.id()) {
				found = append(found, groupActivity{a, g})
			}
		}
	}
	for _, f := range in.Filters {
		excludes, err := activityFilter(f, in.AutoScalingGroupName != nil)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, excludes)
	}
	slices.SortFunc(found, func(a, b groupActivity) int { return cmp.Compare(b.serial, a.serial) })
	page, next, err := paginate(q, pageSizes{100, 100}, found, func(a groupActivity) string { return newestFirst(a.serial) })
	return &autoscaling.DescribeScalingActivitiesOutput{
		Activities: mapped(page, func(a groupActivity) types.Activity { return a.group.describeActivity(*a.activity) }),
		NextToken:  next,
	}, err
}

func (q *request) groupsWithActivities(in *autoscaling.DescribeScalingActivitiesInput) ([]*group, *apiError) {
	groups, err := q.readOneOrAll(in.AutoScalingGroupName)
	if !aws.ToBool(in.IncludeDeletedGroups) {
		return groups, err
	}
	if err != nil {
		groups = nil
	}
	for _, g := range q.deletedGroups {
		if valueOr(in.AutoScalingGroupName, g.name) == g.name {
			groups = append(groups, g)
		}
	}
	return groups, nil
}

func activityFilter(f types.Filter, oneGroup bool) (excludes func(groupActivity) bool, err *apiError) {
	name := aws.ToString(f.Name)
	bound, isTime := parseTimeBound(cmp.Or(f.Values...))
	start := func(a groupActivity) time.Time { return a.start.Truncate(time.Millisecond) }
	switch {
	case name == "Status" && oneGroup:
		return func(a groupActivity) bool { return !selects(f.Values, string(a.status)) }, nil
	case name == "StartTimeLowerBound" && isTime:
		return func(a groupActivity) bool { return start(a).Before(bound) }, nil
	case name == "StartTimeUpperBound" && isTime:
		return func(a groupActivity) bool { return start(a).After(bound) }, nil
	}
	return nil, invalid("The filter '%s' is not valid for this request.", name)
}

// parseTimeBound reads ISO 8601 as AWS does: to the millisecond, with a zone of
// at most 18 hours, with or without seconds, and with 24:00:00 for the end of a day.
func parseTimeBound(text string) (time.Time, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	var endOfDay time.Duration
	if strings.Contains(text, "T24:00:00") {
		text, endOfDay = strings.Replace(text, "T24", "T00", 1), 24*time.Hour
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, offset := t.Zone()
			return t.Add(endOfDay).Truncate(time.Millisecond), max(offset, -offset) <= 18*3600
		}
	}
	return time.Time{}, false
}
