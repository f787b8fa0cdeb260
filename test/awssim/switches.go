package awssim

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// Processes and metrics are both sets of switches, for which no list means all.

const (
	processLaunch           = "Launch"
	processTerminate        = "Terminate"
	processInstanceRefresh  = "InstanceRefresh"
	processReplaceUnhealthy = "ReplaceUnhealthy"
	processScheduledActions = "ScheduledActions"
	processAZRebalance      = "AZRebalance"
)

var (
	allProcesses = []string{
		processLaunch, processTerminate, processInstanceRefresh, processReplaceUnhealthy, processScheduledActions,
		processAZRebalance, "AddToLoadBalancer", "AlarmNotification", "HealthCheck",
		// AWS documents nine processes, yet suspends and lists this one too.
		"RemoveFromLoadBalancerLowPriority",
	}
	allMetrics = []string{
		"GroupMinSize", "GroupMaxSize", "GroupDesiredCapacity",
		"GroupInServiceInstances", "GroupPendingInstances", "GroupStandbyInstances", "GroupTerminatingInstances", "GroupTotalInstances",
		"GroupInServiceCapacity", "GroupPendingCapacity", "GroupStandbyCapacity", "GroupTerminatingCapacity", "GroupTotalCapacity",
		"WarmPoolDesiredCapacity", "WarmPoolWarmedCapacity", "WarmPoolPendingCapacity", "WarmPoolTerminatingCapacity",
		"WarmPoolTotalCapacity",
		"GroupAndWarmPoolDesiredCapacity", "GroupAndWarmPoolTotalCapacity",
		"GroupTerminatingRetainedInstances", "GroupTerminatingRetainedCapacity", "WarmPoolPendingRetainedCapacity",
		"WarmPoolTerminatingRetainedCapacity",
	}
)

func (g *group) isSuspended(process string) bool {
	_, ok := g.suspended[process]
	return ok
}

func eachSwitch(member string, listed, all []string, flip func(name string)) *apiError {
	for _, name := range all {
		if selects(listed, name) {
			flip(name)
		}
	}
	return checkAllOf(member, listed, all)
}

func suspendProcesses(q *request, g *group, in *autoscaling.SuspendProcessesInput) *apiError {
	return eachSwitch("ScalingProcesses", in.ScalingProcesses, allProcesses, func(name string) {
		g.suspended[name] = types.SuspendedProcess{
			ProcessName: &name, SuspensionReason: new("User suspended at " + q.now.Format(time.RFC3339)),
		}
	})
}

func resumeProcesses(_ *request, g *group, in *autoscaling.ResumeProcessesInput) *apiError {
	return eachSwitch("ScalingProcesses", in.ScalingProcesses, allProcesses, func(name string) { delete(g.suspended, name) })
}

func enableMetrics(_ *request, g *group, in *autoscaling.EnableMetricsCollectionInput) *apiError {
	return cmp.Or(
		checkOneOf("Granularity", new(aws.ToString(in.Granularity)), "1Minute"),
		eachSwitch("Metrics", in.Metrics, allMetrics, func(name string) {
			g.metrics[name] = types.EnabledMetric{Metric: &name, Granularity: in.Granularity}
		}),
	)
}

func disableMetrics(_ *request, g *group, in *autoscaling.DisableMetricsCollectionInput) *apiError {
	return eachSwitch("Metrics", in.Metrics, allMetrics, func(name string) { delete(g.metrics, name) })
}
