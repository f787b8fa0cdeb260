package awssim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	// spotWarning is how long an instance outlives its notice, and requestLife how long its request is then listed.
	spotWarning = 2 * time.Minute
	requestLife = 4 * time.Hour
)

// A SpotNotice is the status that a Spot request shows first when AWS takes its instance back.
type SpotNotice string

// The notices.
const (
	// NoCapacity closes the request at once, while the instance runs on.
	NoCapacity           SpotNotice = "instance-terminated-no-capacity"
	MarkedForTermination SpotNotice = "marked-for-termination"
)

type spotNotice struct {
	code SpotNotice
	at   time.Time
}

// InterruptSpot gives a Spot instance its notice. It ends two minutes later, whatever hook holds it.
// With capacity rebalancing, the group launches a replacement and calls its hooks at once.
func (r *Region) InterruptSpot(instanceID string, code SpotNotice) error {
	return r.arrangeInstance(instanceID, func(g *group, i *instance) error {
		if !i.spot {
			return fmt.Errorf("cannot interrupt %s: it is no Spot instance", instanceID)
		}
		r.notices[instanceID], i.reclaimAt = spotNotice{code, r.now}, r.now.Add(spotWarning)
		if aws.ToBool(g.settings.CapacityRebalance) {
			r.terminate(i, g, causeSpot)
		}
		return nil
	})
}

// ScheduleEvent gives an instance a scheduled event, in place of any other. When its time comes, the group replaces the instance.
// A description that starts with [Completed] or [Canceled] is that of an event that is over.
func (r *Region) ScheduleEvent(instanceID string, code ec2types.EventCode, notBefore time.Time, description string) error {
	return r.arrangeInstance(instanceID, func(_ *group, i *instance) error {
		r.events[instanceID] = ec2types.InstanceStatusEvent{Code: code, NotBefore: &notBefore, Description: &description}
		if i.failsAt = notBefore; strings.HasPrefix(description, "[") {
			i.failsAt = time.Time{}
		}
		return nil
	})
}

func (r *Region) arrangeInstance(id string, change func(*group, *instance) error) (err error) {
	unlock := r.lock()
	name := r.groupOfInstance(id)
	unlock()
	missing := r.arrange(name, func(g *group) {
		if i := g.instance(id); i != nil {
			err = change(g, i)
		}
	})
	return errors.Join(missing, err)
}

// meetFate ends an instance whose notice or event is due, and reports whether it had one.
func (r *Region) meetFate(i *instance, g *group) bool {
	switch due := func(at time.Time) bool { return !at.IsZero() && !at.After(r.now) }; {
	case due(i.reclaimAt):
		r.terminate(i, g, causeUnhealthy)
		r.finish(i, g)
	case due(i.failsAt):
		i.unhealthy = true
	default:
		return false
	}
	i.reclaimAt, i.failsAt = time.Time{}, time.Time{}
	return true
}

// passesFilters reports whether an item passes EC2's filters. values has what it shows for each filter that the call knows.
func passesFilters(filters []ec2types.Filter, values map[string]string) (bool, *apiError) {
	for _, f := range filters {
		value, known := values[aws.ToString(f.Name)]
		if !known {
			return false, refuse("InvalidParameterValue", "The filter '%s' is invalid", aws.ToString(f.Name))
		}
		if !slices.Contains(f.Values, value) {
			return false, nil
		}
	}
	return true, nil
}

func describeSpotRequests(q *request, in *ec2.DescribeSpotInstanceRequestsInput) (*ec2.DescribeSpotInstanceRequestsOutput, *apiError) {
	all := map[string]ec2types.SpotInstanceRequest{}
	add := func(id string, state ec2types.SpotInstanceState, code string, at time.Time) {
		all[id] = ec2types.SpotInstanceRequest{
			SpotInstanceRequestId: new("sir-" + id[2:]), InstanceId: &id, State: state,
			Status: &ec2types.SpotInstanceStatus{Code: &code, UpdateTime: &at},
		}
	}
	for _, g := range q.visibleGroups(nil) {
		for _, i := range g.instancesWhere(func(i *instance) bool { return i.spot }) {
			add(i.id, ec2types.SpotInstanceStateActive, "fulfilled", i.inServiceAt)
		}
	}
	for id, n := range q.notices {
		switch age := q.now.Sub(n.at); {
		case age > requestLife:
		case n.code == NoCapacity:
			add(id, ec2types.SpotInstanceStateClosed, string(n.code), n.at)
		case age < spotWarning:
			add(id, ec2types.SpotInstanceStateActive, string(n.code), n.at)
		default:
			add(id, ec2types.SpotInstanceStateClosed, "instance-terminated-by-price", n.at.Add(spotWarning))
		}
	}
	var found []ec2types.SpotInstanceRequest
	for _, one := range valuesByKey(all) {
		passes, err := passesFilters(in.Filters,
			map[string]string{"instance-id": *one.InstanceId, "state": string(one.State), "status-code": *one.Status.Code})
		if err != nil {
			return nil, err
		} else if passes {
			found = append(found, one)
		}
	}
	page, next, err := paginate(q, ec2TagPages, found, func(one ec2types.SpotInstanceRequest) string { return *one.InstanceId })
	return &ec2.DescribeSpotInstanceRequestsOutput{SpotInstanceRequests: page, NextToken: next}, err
}

func describeInstanceStatus(q *request, in *ec2.DescribeInstanceStatusInput) (*ec2.DescribeInstanceStatusOutput, *apiError) {
	if len(in.InstanceIds) > 100 || len(in.InstanceIds) > 0 && in.MaxResults != nil {
		return nil, refuse("InvalidParameterCombination", "Give at most 100 instance IDs, or maxResults, and not both.")
	}
	found := map[string]ec2types.InstanceStatus{}
	for _, g := range q.visibleGroups(nil) {
		for _, i := range g.instancesWhere(func(i *instance) bool { return !i.warm() && selects(in.InstanceIds, i.id) }) {
			status := ec2types.InstanceStatus{InstanceId: &i.id, AvailabilityZone: &i.zone.name}
			if e, has := q.events[i.id]; has {
				status.Events = append(status.Events, e)
			}
			if passes, err := passesFilters(in.Filters, map[string]string{"event.code": string(q.events[i.id].Code)}); err != nil {
				return nil, err
			} else if passes {
				found[i.id] = status
			}
		}
	}
	page, next, err := paginate(q, ec2TagPages, valuesByKey(found), func(s ec2types.InstanceStatus) string { return *s.InstanceId })
	return &ec2.DescribeInstanceStatusOutput{InstanceStatuses: page, NextToken: next}, err
}
