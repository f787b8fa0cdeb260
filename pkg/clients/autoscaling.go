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

func (a *Account) watchGroups() {
	a.Groups = groupSweep("groups", pageSize, fetchGroups).In(a)
	a.Policies = groupSweep("policies", math.MaxInt, fetchPolicies).In(a)
	a.Schedules = groupSweep("schedules", math.MaxInt, fetchSchedules).In(a)
	a.Notifications = groupSweep("notifications", childNames, fetchNotifications).In(a)
	a.Refreshes = groupSweep("refreshes", 1, fetchRefreshes).In(a)

	a.TemplateUsers = groupSweep("templateUsers", math.MaxInt, fetchTemplateUsers).In(a)

	hooks := groupSweep("hooks", 1, fetchHooks)
	hooks.Polls = slowPolls
	a.Hooks = hooks.In(a)

	failures := groupSweep("activities", math.MaxInt, fetchLaunchFailures)
	failures.Lazy = true
	a.LaunchFailures = failures.In(a)
}

func groupSweep[T any](resource string, batch int, fetch func(AutoScalingReader) Fetch[T]) Sweep[T] {
	return Sweep[T]{Resource: resource, Batch: batch, Fetch: func(a *Account) Fetch[T] { return fetch(a.AutoScaling) }}
}

type paginator[O any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*autoscaling.Options)) (O, error)
}

// eachPage visits pages until AWS gives no token, and returns how many there were.
func eachPage[O any](ctx context.Context, p paginator[O], visit func(O), opts ...func(*autoscaling.Options)) (int, error) {
	pages := 0
	for ; p.HasMorePages(); pages++ {
		page, err := p.NextPage(ctx, opts...)
		if err != nil {
			return pages, err
		}
		visit(page)
	}
	return pages, nil
}
