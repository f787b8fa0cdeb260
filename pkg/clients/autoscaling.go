package clients

import (
	"context"
	"math"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

const (
	// pageSize is the most that a describe returns, and the most groups it may name.
	pageSize = 100

	// childNames is the most names that any other describe takes.
	childNames = 50

	// slowPolls is how many polls apart the reads are that cost a call for each group.
	slowPolls = 10
)

// AutoScalingReader lists every Auto Scaling call that reads.
type AutoScalingReader interface {
	autoscaling.DescribeAutoScalingGroupsAPIClient
	autoscaling.DescribePoliciesAPIClient
	autoscaling.DescribeScheduledActionsAPIClient
	autoscaling.DescribeNotificationConfigurationsAPIClient
	autoscaling.DescribeInstanceRefreshesAPIClient
	autoscaling.DescribeScalingActivitiesAPIClient
	DescribeLifecycleHooks(context.Context, *autoscaling.DescribeLifecycleHooksInput, ...func(*autoscaling.Options)) (*autoscaling.DescribeLifecycleHooksOutput, error)
}

func (a *Account) watchGroups(api AutoScalingReader) {
	a.Groups = newCache(a, sweepOptions{resource: "groups", batch: pageSize}, fetchGroups(api))
	a.Policies = newCache(a, sweepOptions{resource: "policies", batch: math.MaxInt}, fetchPolicies(api))
	a.Schedules = newCache(a, sweepOptions{resource: "schedules", batch: math.MaxInt}, fetchSchedules(api))
	a.Notifications = newCache(a, sweepOptions{resource: "notifications", batch: childNames}, fetchNotifications(api))
	a.Hooks = newCache(a, sweepOptions{resource: "hooks", batch: 1, polls: slowPolls}, fetchHooks(api))
	a.Refreshes = newCache(a, sweepOptions{resource: "refreshes", batch: 1}, fetchRefreshes(api))
	a.LaunchFailures = newCache(a, sweepOptions{resource: "activities", batch: math.MaxInt, lazy: true}, fetchLaunchFailures(api))
}

type paginator[O any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*autoscaling.Options)) (O, error)
}

// eachPage visits pages until AWS gives no token, and returns how many there were.
func eachPage[O any](ctx context.Context, p paginator[O], visit func(O)) (int, error) {
	pages := 0
	for ; p.HasMorePages(); pages++ {
		page, err := p.NextPage(ctx)
		if err != nil {
			return pages, err
		}
		visit(page)
	}
	return pages, nil
}
