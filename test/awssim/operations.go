package awssim

import "github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"

type service struct {
	name       string
	protocol   wire.Protocol
	operations map[string]handler
}

// services is keyed by API version, which even an unsigned request carries.
var services = map[string]service{
	"2011-01-01": {ServiceAutoScaling, wire.AWSQuery, map[string]handler{
		"CreateAutoScalingGroup":    handle(createGroup),
		"UpdateAutoScalingGroup":    handleEdit(updateGroup),
		"DeleteAutoScalingGroup":    handleEdit(deleteGroup),
		"DescribeAutoScalingGroups": handle(describeGroups),
		"CreateLaunchConfiguration": handle(createLaunchConfiguration),
		"DeleteLaunchConfiguration": handle(deleteLaunchConfiguration),

		"SetDesiredCapacity":                  handleEdit(setDesiredCapacity),
		"TerminateInstanceInAutoScalingGroup": handle(terminateInstances),
		"SetInstanceProtection":               handleEdit(setInstanceProtection),
		"SetInstanceHealth":                   handle(setInstanceHealth),
		"EnterStandby":                        handle(enterStandby),
		"ExitStandby":                         handle(exitStandby),
		"DescribeAutoScalingInstances":        handle(describeInstances),
		"DescribeScalingActivities":           handle(describeActivities),

		"CreateOrUpdateTags": handle(putGroupTags),
		"DeleteTags":         handle(deleteGroupTags),
		"DescribeTags":       handle(describeTags),

		"AttachLoadBalancers":              handleEdit(attachLoadBalancers),
		"DetachLoadBalancers":              handleEdit(detachLoadBalancers),
		"DescribeLoadBalancers":            handle(describeLoadBalancers),
		"AttachLoadBalancerTargetGroups":   handleEdit(attachTargetGroups),
		"DetachLoadBalancerTargetGroups":   handleEdit(detachTargetGroups),
		"DescribeLoadBalancerTargetGroups": handle(describeTargetGroups),
		"AttachTrafficSources":             handleEdit(attachTrafficSources),
		"DetachTrafficSources":             handleEdit(detachTrafficSources),
		"DescribeTrafficSources":           handle(describeTrafficSources),

		"SuspendProcesses":         handleEdit(suspendProcesses),
		"ResumeProcesses":          handleEdit(resumeProcesses),
		"EnableMetricsCollection":  handleEdit(enableMetrics),
		"DisableMetricsCollection": handleEdit(disableMetrics),

		"PutNotificationConfiguration":       handleEdit(putNotification),
		"DeleteNotificationConfiguration":    handleEdit(deleteNotification),
		"DescribeNotificationConfigurations": handle(describeNotifications),

		"PutLifecycleHook":               handleEdit(putHook),
		"DeleteLifecycleHook":            handleEdit(deleteHook),
		"DescribeLifecycleHooks":         handle(describeHooks),
		"CompleteLifecycleAction":        handleEdit(completeLifecycleAction),
		"RecordLifecycleActionHeartbeat": handleEdit(recordHeartbeat),

		"PutScalingPolicy": handle(putPolicy),
		"ExecutePolicy":    handleEdit(executePolicy),
		"DeletePolicy":     handle(deletePolicy),
		"DescribePolicies": handle(describePolicies),

		"PutScheduledUpdateGroupAction": handleEdit(putSchedule),
		"DeleteScheduledAction":         handleEdit(deleteSchedule),
		"DescribeScheduledActions":      handle(describeSchedules),

		"PutWarmPool":      handleEdit(putWarmPool),
		"DeleteWarmPool":   handleEdit(deleteWarmPool),
		"DescribeWarmPool": handle(describeWarmPool),

		"StartInstanceRefresh":      handle(startRefresh),
		"CancelInstanceRefresh":     handle(cancelRefresh),
		"RollbackInstanceRefresh":   handle(rollbackRefresh),
		"DescribeInstanceRefreshes": handle(describeRefreshes),
	}},
	"2016-11-15": {ServiceEC2, wire.EC2Query, map[string]handler{
		"CreateLaunchTemplate":    idempotent(handle(createTemplate)),
		"ModifyLaunchTemplate":    idempotent(handle(modifyTemplate)),
		"DeleteLaunchTemplate":    handle(deleteTemplate),
		"DescribeLaunchTemplates": handle(describeTemplates),

		"CreateLaunchTemplateVersion":    idempotent(handle(createVersion)),
		"DeleteLaunchTemplateVersions":   handle(deleteVersions),
		"DescribeLaunchTemplateVersions": handle(describeVersions),

		"CreateTags":                   handle(putTemplateTags),
		"DeleteTags":                   handle(deleteTemplateTags),
		"DescribeTags":                 handle(describeTemplateTags),
		"DescribeSpotInstanceRequests": handle(describeSpotRequests),
		"DescribeInstanceStatus":       handle(describeInstanceStatus),
		"DescribeImages":               handle(describeImages),
	}},
	"2015-12-01": {ServiceELB, wire.AWSQuery, map[string]handler{"DescribeTargetHealth": handle(describeTargetHealth)}},
	"2011-06-15": {ServiceSTS, wire.AWSQuery, map[string]handler{
		"AssumeRole":                handle(assumeRole),
		"AssumeRoleWithWebIdentity": handle(assumeRoleWithWebIdentity),
		"GetCallerIdentity":         handle(getCallerIdentity),
	}},
}
