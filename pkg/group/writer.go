package group

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

type option = func(*autoscaling.Options)

// Writer lists every Auto Scaling call that a plan can make.
type Writer interface {
	CreateAutoScalingGroup(context.Context, *autoscaling.CreateAutoScalingGroupInput, ...option) (*autoscaling.CreateAutoScalingGroupOutput, error)
	UpdateAutoScalingGroup(context.Context, *autoscaling.UpdateAutoScalingGroupInput, ...option) (*autoscaling.UpdateAutoScalingGroupOutput, error)
	DeleteAutoScalingGroup(context.Context, *autoscaling.DeleteAutoScalingGroupInput, ...option) (*autoscaling.DeleteAutoScalingGroupOutput, error)
	CreateOrUpdateTags(context.Context, *autoscaling.CreateOrUpdateTagsInput, ...option) (*autoscaling.CreateOrUpdateTagsOutput, error)
	DeleteTags(context.Context, *autoscaling.DeleteTagsInput, ...option) (*autoscaling.DeleteTagsOutput, error)
	AttachLoadBalancerTargetGroups(context.Context, *autoscaling.AttachLoadBalancerTargetGroupsInput, ...option) (*autoscaling.AttachLoadBalancerTargetGroupsOutput, error)
	DetachLoadBalancerTargetGroups(context.Context, *autoscaling.DetachLoadBalancerTargetGroupsInput, ...option) (*autoscaling.DetachLoadBalancerTargetGroupsOutput, error)
	AttachLoadBalancers(context.Context, *autoscaling.AttachLoadBalancersInput, ...option) (*autoscaling.AttachLoadBalancersOutput, error)
	DetachLoadBalancers(context.Context, *autoscaling.DetachLoadBalancersInput, ...option) (*autoscaling.DetachLoadBalancersOutput, error)
	AttachTrafficSources(context.Context, *autoscaling.AttachTrafficSourcesInput, ...option) (*autoscaling.AttachTrafficSourcesOutput, error)
	DetachTrafficSources(context.Context, *autoscaling.DetachTrafficSourcesInput, ...option) (*autoscaling.DetachTrafficSourcesOutput, error)
	SuspendProcesses(context.Context, *autoscaling.SuspendProcessesInput, ...option) (*autoscaling.SuspendProcessesOutput, error)
	ResumeProcesses(context.Context, *autoscaling.ResumeProcessesInput, ...option) (*autoscaling.ResumeProcessesOutput, error)
	EnableMetricsCollection(context.Context, *autoscaling.EnableMetricsCollectionInput, ...option) (*autoscaling.EnableMetricsCollectionOutput, error)
	DisableMetricsCollection(context.Context, *autoscaling.DisableMetricsCollectionInput, ...option) (*autoscaling.DisableMetricsCollectionOutput, error)
	PutNotificationConfiguration(context.Context, *autoscaling.PutNotificationConfigurationInput, ...option) (*autoscaling.PutNotificationConfigurationOutput, error)
	DeleteNotificationConfiguration(context.Context, *autoscaling.DeleteNotificationConfigurationInput, ...option) (*autoscaling.DeleteNotificationConfigurationOutput, error)
	PutLifecycleHook(context.Context, *autoscaling.PutLifecycleHookInput, ...option) (*autoscaling.PutLifecycleHookOutput, error)
	DeleteLifecycleHook(context.Context, *autoscaling.DeleteLifecycleHookInput, ...option) (*autoscaling.DeleteLifecycleHookOutput, error)
	PutWarmPool(context.Context, *autoscaling.PutWarmPoolInput, ...option) (*autoscaling.PutWarmPoolOutput, error)
	DeleteWarmPool(context.Context, *autoscaling.DeleteWarmPoolInput, ...option) (*autoscaling.DeleteWarmPoolOutput, error)
	PutScalingPolicy(context.Context, *autoscaling.PutScalingPolicyInput, ...option) (*autoscaling.PutScalingPolicyOutput, error)
	DeletePolicy(context.Context, *autoscaling.DeletePolicyInput, ...option) (*autoscaling.DeletePolicyOutput, error)
	PutScheduledUpdateGroupAction(context.Context, *autoscaling.PutScheduledUpdateGroupActionInput, ...option) (*autoscaling.PutScheduledUpdateGroupActionOutput, error)
	DeleteScheduledAction(context.Context, *autoscaling.DeleteScheduledActionInput, ...option) (*autoscaling.DeleteScheduledActionOutput, error)
	StartInstanceRefresh(context.Context, *autoscaling.StartInstanceRefreshInput, ...option) (*autoscaling.StartInstanceRefreshOutput, error)
	CancelInstanceRefresh(context.Context, *autoscaling.CancelInstanceRefreshInput, ...option) (*autoscaling.CancelInstanceRefreshOutput, error)
}
