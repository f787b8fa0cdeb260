package forecast

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// writeChildren covers the lists that have a read of their own.
func (r *Region) writeChildren(input any) any {
	hookKey := func(h types.LifecycleHook) *string { return h.LifecycleHookName }
	policyKey := func(p types.ScalingPolicy) *string { return p.PolicyName }
	scheduleKey := func(s types.ScheduledUpdateGroupAction) *string { return s.ScheduledActionName }
	topicKey := func(n types.NotificationConfiguration) *string { return n.TopicARN }

	switch in := input.(type) {
	case *autoscaling.PutLifecycleHookInput:
		hook := sdk.To[types.LifecycleHook](in)
		hook.NotificationTargetARN = plan.NonZero(plan.OrZero(hook.NotificationTargetARN))
		put(r.hooks, in.AutoScalingGroupName, hookKey, in.LifecycleHookName, hook)
		return &autoscaling.PutLifecycleHookOutput{}
	case *autoscaling.DeleteLifecycleHookInput:
		put(r.hooks, in.AutoScalingGroupName, hookKey, in.LifecycleHookName)
		return &autoscaling.DeleteLifecycleHookOutput{}
	case *autoscaling.PutScalingPolicyInput:
		put(r.policies, in.AutoScalingGroupName, policyKey, in.PolicyName, sdk.To[types.ScalingPolicy](in))
		return &autoscaling.PutScalingPolicyOutput{}
	case *autoscaling.DeletePolicyInput:
		put(r.policies, in.AutoScalingGroupName, policyKey, in.PolicyName)
		return &autoscaling.DeletePolicyOutput{}
	case *autoscaling.PutScheduledUpdateGroupActionInput:
		put(r.schedules, in.AutoScalingGroupName, scheduleKey, in.ScheduledActionName, sdk.To[types.ScheduledUpdateGroupAction](in))
		return &autoscaling.PutScheduledUpdateGroupActionOutput{}
	case *autoscaling.DeleteScheduledActionInput:
		put(r.schedules, in.AutoScalingGroupName, scheduleKey, in.ScheduledActionName)
		return &autoscaling.DeleteScheduledActionOutput{}
	case *autoscaling.PutNotificationConfigurationInput:
		var rows []types.NotificationConfiguration
		for _, t := range in.NotificationTypes {
			rows = append(rows, types.NotificationConfiguration{TopicARN: in.TopicARN, NotificationType: &t})
		}
		put(r.notifications, in.AutoScalingGroupName, topicKey, in.TopicARN, rows...)
		return &autoscaling.PutNotificationConfigurationOutput{}
	case *autoscaling.DeleteNotificationConfigurationInput:
		put(r.notifications, in.AutoScalingGroupName, topicKey, in.TopicARN)
		return &autoscaling.DeleteNotificationConfigurationOutput{}
	}
	return nil
}

// put replaces the entries that have a key. With no entries, it deletes them.
func put[T any](s *store[[]T], group *string, keyOf func(T) *string, key *string, entries ...T) {
	s.edit(group, func(list *[]T) {
		*list = replaced(*list, func(e T) bool { return plan.OrZero(keyOf(e)) == *key }, entries...)
	})
}
