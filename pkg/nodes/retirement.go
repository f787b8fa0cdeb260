package nodes

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A ScheduledEvent is AWS's plan to retire, stop or restart an instance.
type ScheduledEvent struct {
	Code      types.EventCode
	NotBefore time.Time
}

// ScheduledEvents reads the next event of each of the region's instances. AWS announces them days ahead.
var ScheduledEvents = clients.Sweep[map[string]ScheduledEvent]{Resource: "scheduledEvents", Batch: 1, Polls: 10, Fetch: fetchEvents}

func fetchEvents(a *clients.Account) clients.Fetch[map[string]ScheduledEvent] {
	codes := []string{"instance-reboot", "system-reboot", "system-maintenance", "instance-retirement", "instance-stop"}
	return func(ctx context.Context, _ []string) (map[string]*map[string]ScheduledEvent, error) {
		next := map[string]ScheduledEvent{}
		pages := ec2.NewDescribeInstanceStatusPaginator(a.EC2, &ec2.DescribeInstanceStatusInput{
			Filters: []types.Filter{{Name: new("event.code"), Values: codes}}, MaxResults: new(int32(ec2PageSize)),
		})
		_, err := clients.EachPage(ctx, pages, func(page *ec2.DescribeInstanceStatusOutput) {
			for _, status := range page.InstanceStatuses {
				for _, e := range slices.DeleteFunc(status.Events, isOver) {
					id := plan.OrZero(status.InstanceId)
					if other, has := next[id]; !has || e.NotBefore.Before(other.NotBefore) {
						next[id] = ScheduledEvent{e.Code, *e.NotBefore}
					}
				}
			}
		})
		return map[string]*map[string]ScheduledEvent{clients.WholeRegion: &next}, err
	}
}

// saysOver matches the description of an event that AWS lists for up to a week after its end.
var saysOver = regexp.MustCompile(`^\[(Completed|Cancell?ed)\]`)

func isOver(e types.InstanceStatusEvent) bool {
	return e.NotBefore == nil || saysOver.MatchString(plan.OrZero(e.Description))
}

// A retirement is an instance that the replacement loop is to take before its scheduled event.
type retirement struct {
	Need
	event ScheduledEvent
	seen  time.Time
}

// readRetirements keeps the last read while a new one fails.
func (r *reconciliation) readRetirements() {
	events, err := ScheduledEvents.In(r.account).Get(r.target, clients.WholeRegion, checkInterval(r.Timing))
	if r.noteRefusal("cannot read scheduled events (ec2:DescribeInstanceStatus)", err); err == nil {
		before := r.retirements
		r.retirements = map[string]retirement{}
		for _, i := range r.group.Members {
			if e, has := plan.OrZero(events)[i.ID]; has && before[i.ID].event == e {
				r.retirements[i.ID] = before[i.ID]
			} else if has && !i.State.Leaving() {
				r.retirements[i.ID] = r.newRetirement(i.ID, e)
			}
		}
	}
	// A cancelled or postponed event takes its notice back, unless the instance is already on its way out.
	maps.DeleteFunc(r.notices, func(id string, n *notice) bool {
		return n.Reason == Retirement && !n.replaced && n.Need != r.retirements[id].Need
	})
	for id, due := range r.retirements {
		if r.notices[id] == nil && r.reached(due.lastCall(r.orderFor(id).Covered)) {
			r.notices[id] = &notice{Need: due.Need, seen: r.now}
		}
	}
}

func (r *reconciliation) newRetirement(id string, e ScheduledEvent) retirement {
	due := retirement{Need{Retirement, fmt.Sprintf("AWS has scheduled %s for %s", e.Code, stamp(e.NotBefore)), e.NotBefore}, e, r.now}
	if !due.Deadline.After(r.now) {
		due.Deadline = r.now.Add(spotWarning) // The instance still runs, so its pods get a moment to leave in order.
	}
	r.tell("ScheduledEvent", fmt.Sprintf("Instance %s is to be replaced, because %s", id, due.Cause))
	return due
}

// lastCall is when the loop has had its time, and the event becomes a notice. With a spare in place
// that costs nothing, so it comes early enough for long grace periods.
func (due retirement) lastCall(covered bool) time.Time {
	if covered {
		return due.Deadline.Add(-longestGrace)
	}
	return due.Deadline.Add(-min(spotWarning, due.Deadline.Sub(due.seen)/2))
}
