package awssim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// maxActivities is how many of a group's activities are remembered.
const maxActivities = 200

// AWS sends this status while a termination hook holds an instance, although
// the SDK does not list it.
const statusMidTerminatingLifecycleAction types.ScalingActivityStatusCode = "MidTerminatingLifecycleAction"

// A cause is what an activity was started in response to.
type cause string

const (
	causeCapacity      cause = "a difference between desired and actual capacity"
	causeRefresh       cause = "an instance refresh"
	causeUser          cause = "a user request"
	causeUnhealthy     cause = "a failed health check"
	causeLaunchFailure cause = "a launch failure"
	causeLifetime      cause = "a maximum instance lifetime"
	causeRebalance     cause = "an imbalance between Availability Zones"
	causeSchedule      cause = "a scheduled action"
	causeSpot          cause = "an EC2 Spot Instance interruption notice"
)

type activity struct {
	serial     int64
	what       string
	instance   string
	zone       zone
	cause      cause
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

// beginActivity returns the serial number of a new activity, whose instance may be nil.
func (r *Region) beginActivity(g *group, what string, i *instance, why cause) int64 {
	a := activity{serial: r.nextSerial(), what: what, cause: why, status: types.ScalingActivityStatusCodeInProgress, start: r.now}
	if i != nil {
		a.instance, a.zone = i.id, i.zone
	}
	g.activities = lastN(append(g.activities, a), maxActivities)
	return a.serial
}

// activity is nil for one that is forgotten.
func (g *group) activity(serial int64) *activity {
	if n, ok := slices.BinarySearchFunc(g.activities, serial, func(a activity, s int64) int { return cmp.Compare(a.serial, s) }); ok {
		return &g.activities[n]
	}
	return nil
}

func (g *group) updateActivity(serial int64, status types.ScalingActivityStatusCode) {
	if a := g.activity(serial); a != nil {
		a.status = status
	}
}

func (r *Region) endActivity(g *group, serial int64, status types.ScalingActivityStatusCode, message string) {
	if a := g.activity(serial); a != nil {
		a.status, a.message, a.end = status, message, r.now
	}
}

// logActivity records an activity that is over as soon as it begins.
func (r *Region) logActivity(g *group, what string, why cause, status types.ScalingActivityStatusCode, message string) {
	r.endActivity(g, r.beginActivity(g, what, nil, why), status, message)
}

func (a activity) id() string { return fmt.Sprintf("00000000-0000-4000-8000-%012x", a.serial) }

func (a activity) progress() int32 {
	switch {
	case !a.end.IsZero():
		return 100
	case a.status == types.ScalingActivityStatusCodeMidLifecycleAction:
		return 40
	case a.status == statusMidTerminatingLifecycleAction:
		return 60
	}
	return 30
}

func (g *group) describeActivity(a activity) types.Activity {
	out := types.Activity{
		ActivityId:            new(a.id()),
		AutoScalingGroupName:  &g.name,
		AutoScalingGroupARN:   g.settings.AutoScalingGroupARN,
		AutoScalingGroupState: new("InService"),
		Description:           new(a.what + a.instance),
		Cause:                 new(fmt.Sprintf("At %s an activity was started in response to %s.", a.start.Format(time.RFC3339), a.cause)),
		Details:               new("{}"),
		StartTime:             &a.start,
		StatusCode:            a.status,
		StatusMessage:         optional(a.message),
		Progress:              aws.Int32(a.progress()),
	}
	if a.instance != "" {
		*out.Details = fmt.Sprintf(`{"Availability Zone ID":%q,"Availability Zone":%q}`, a.zone.id, a.zone.name)
	}
	if a.message != "" {
		*out.Description += ".  Status Reason: " + a.message
	}
	if !a.end.IsZero() {
		// AWS gives the start in milliseconds and the end in seconds, so the end may come first.
		out.EndTime = new(a.end.Truncate(time.Second))
	}
	if g.deleted {
		out.AutoScalingGroupState = new("Deleted")
	}
	return out
}
