package clients

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// recentRefreshes is how far back a group's refreshes are read. Only one runs at
// a time, so the one that matters is among the newest.
const recentRefreshes = 20

// children gathers the children of some groups, sorted by a key.
type children[T any] struct {
	byGroup map[string]*[]T
	keys    func(T) (group *string, key string)
}

func newChildren[T any](names []string, keys func(T) (group *string, key string)) children[T] {
	c := children[T]{byGroup: make(map[string]*[]T, len(names)), keys: keys}
	for _, name := range names {
		c.byGroup[name] = new([]T)
	}
	return c
}

func (c children[T]) add(items []T) {
	for _, item := range items {
		group, _ := c.keys(item)
		if list := c.byGroup[aws.ToString(group)]; list != nil {
			*list = append(*list, item)
		}
	}
}

func (c children[T]) sorted() map[string]*[]T {
	for _, list := range c.byGroup {
		slices.SortFunc(*list, func(a, b T) int {
			_, x := c.keys(a)
			_, y := c.keys(b)
			return cmp.Compare(x, y)
		})
	}
	return c.byGroup
}

// regionOrEach lists the whole region, or each group, whichever took fewer calls last time.
func regionOrEach[T any](keys func(T) (*string, string), list func(ctx context.Context, group *string, add func([]T)) (pages int, err error)) Fetch[[]T] {
	regionPages := 1 // Only the cache's one sweeper touches this.
	return func(ctx context.Context, names []string) (map[string]*[]T, error) {
		c := newChildren(names, keys)
		if len(names) > regionPages {
			pages, err := list(ctx, nil, c.add)
			regionPages = max(pages, 1)
			return c.sorted(), err
		}
		for _, name := range names {
			if _, err := list(ctx, &name, c.add); err != nil && !groupMissing(err) {
				return nil, err
			}
		}
		return c.sorted(), nil
	}
}

func fetchPolicies(api AutoScalingReader) Fetch[[]types.ScalingPolicy] {
	return regionOrEach(
		func(p types.ScalingPolicy) (*string, string) {
			return p.AutoScalingGroupName, aws.ToString(p.PolicyName)
		},
		func(ctx context.Context, group *string, add func([]types.ScalingPolicy)) (int, error) {
			return eachPage(ctx, autoscaling.NewDescribePoliciesPaginator(api,
				&autoscaling.DescribePoliciesInput{AutoScalingGroupName: group, MaxRecords: aws.Int32(pageSize)}),
				func(page *autoscaling.DescribePoliciesOutput) {
					for i := range page.ScalingPolicies {
						page.ScalingPolicies[i].Alarms = nil // AWS remakes these as it likes.
					}
					add(page.ScalingPolicies)
				})
		})
}

func fetchSchedules(api AutoScalingReader) Fetch[[]types.ScheduledUpdateGroupAction] {
	return regionOrEach(
		func(s types.ScheduledUpdateGroupAction) (*string, string) {
			return s.AutoScalingGroupName, aws.ToString(s.ScheduledActionName)
		},
		func(ctx context.Context, group *string, add func([]types.ScheduledUpdateGroupAction)) (int, error) {
			return eachPage(ctx, autoscaling.NewDescribeScheduledActionsPaginator(api,
				&autoscaling.DescribeScheduledActionsInput{AutoScalingGroupName: group, MaxRecords: aws.Int32(pageSize)}),
				func(page *autoscaling.DescribeScheduledActionsOutput) { add(page.ScheduledUpdateGroupActions) })
		})
}

func fetchNotifications(api AutoScalingReader) Fetch[[]types.NotificationConfiguration] {
	return func(ctx context.Context, names []string) (map[string]*[]types.NotificationConfiguration, error) {
		c := newChildren(names, func(n types.NotificationConfiguration) (*string, string) {
			return n.AutoScalingGroupName, aws.ToString(n.TopicARN) + " " + aws.ToString(n.NotificationType)
		})
		_, err := eachPage(ctx, autoscaling.NewDescribeNotificationConfigurationsPaginator(api,
			&autoscaling.DescribeNotificationConfigurationsInput{AutoScalingGroupNames: names, MaxRecords: aws.Int32(pageSize)}),
			func(page *autoscaling.DescribeNotificationConfigurationsOutput) {
				c.add(page.NotificationConfigurations)
			})
		return c.sorted(), err
	}
}

// fetchHooks takes one name.
func fetchHooks(api AutoScalingReader) Fetch[[]types.LifecycleHook] {
	return func(ctx context.Context, names []string) (map[string]*[]types.LifecycleHook, error) {
		out, err := api.DescribeLifecycleHooks(ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: &names[0]})
		if err != nil {
			return nil, err
		}
		c := newChildren(names, func(h types.LifecycleHook) (*string, string) { return &names[0], aws.ToString(h.LifecycleHookName) })
		c.add(out.LifecycleHooks)
		return c.sorted(), nil
	}
}

// fetchRefreshes takes one name. It keeps AWS's order, which is newest first.
func fetchRefreshes(api AutoScalingReader) Fetch[[]types.InstanceRefresh] {
	return func(ctx context.Context, names []string) (map[string]*[]types.InstanceRefresh, error) {
		var recent []types.InstanceRefresh
		pages := autoscaling.NewDescribeInstanceRefreshesPaginator(api,
			&autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &names[0], MaxRecords: aws.Int32(recentRefreshes)})
		for pages.HasMorePages() && len(recent) < recentRefreshes {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			recent = append(recent, page.InstanceRefreshes...)
		}
		return map[string]*[]types.InstanceRefresh{names[0]: &recent}, nil
	}
}
