package group

import (
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestOwnerTag(t *testing.T) {
	untagged := func(in *Input) { in.Group.Tags = nil }
	stamp := call{
		operation: "CreateOrUpdateTags", params: "Tags.1.Key=" + plan.OwnerTag + " Tags.1.PropagateAtLaunch=false Tags.1.Value=ns/g",
	}
	run(t, Update, map[string]testCase{
		"Removed": {
			reason: "A lost owner tag is drift like any other.",
			args:   args{forProvider: "maxSize: 20", edit: untagged},
			want:   want{calls: append([]call{stamp}, update("MaxSize=20", plan.Harmless)...), recorded: []string{"maxSize"}},
		},
		"Adopting": {
			reason: "Two resources may be adopting the group, so nothing else is written until a read shows our tag.",
			args:   args{forProvider: "maxSize: 20", edit: func(in *Input) { untagged(in); in.Adopting = true }},
			want:   want{calls: []call{stamp}, held: []string{"maxSize"}, recorded: []string{"maxSize"}},
		},
	})
}

func TestTags(t *testing.T) {
	run(t, Update, map[string]testCase{
		"OthersStay": {
			reason: "A tag that the record does not list is another party's.",
			args:   args{group: "tags: [{key: theirs, value: a}]"},
		},
		"Replace": {
			reason: "New tags come first, and an old one is deleted by its key alone.",
			args:   args{forProvider: "tags: [{key: b, value: x}]", group: "tags: [{key: a, value: x}]", record: "keys: {tags: [a]}"},
			want: want{recorded: []string{"tags[b]"}, calls: []call{
				{operation: "CreateOrUpdateTags", params: "Tags.1.Key=b Tags.1.PropagateAtLaunch=false Tags.1.Value=x"},
				{operation: "DeleteTags", params: "Tags.1.Key=a", needs: []string{"set tags"}},
			}},
		},
		"PropagationIsKept": {
			reason: "Declaring only a tag's value does not stop its propagation.",
			args:   args{forProvider: "tags: [{key: a, value: new}]", group: "tags: [{key: a, value: old, propagateAtLaunch: true}]"},
			want: want{calls: []call{
				{operation: "CreateOrUpdateTags", params: "Tags.1.Key=a Tags.1.PropagateAtLaunch=true Tags.1.Value=new"},
			}, recorded: []string{"tags[a]"}},
		},
		"ClusterAutoscaler": {
			reason: "The block stands for the discovery tags, and for suspending AZRebalance.",
			args: args{forProvider: "clusterAutoscaler: {clusterName: prod}",
				group: "tags: [{key: k8s.io/cluster-autoscaler/enabled, value: 'true'}]"},
			want: want{
				calls: []call{
					{operation: "SuspendProcesses", params: "ScalingProcesses.1=AZRebalance"},
					{operation: "CreateOrUpdateTags",
						params: "Tags.1.Key=k8s.io/cluster-autoscaler/prod Tags.1.PropagateAtLaunch=false Tags.1.Value=owned"},
				},
				recorded: []string{
					"suspendedProcesses[AZRebalance]", "tags[k8s.io/cluster-autoscaler/enabled]", "tags[k8s.io/cluster-autoscaler/prod]",
				},
			},
		},
	})
}

func TestProcessesAndMetrics(t *testing.T) {
	run(t, Update, map[string]testCase{
		"OnlyOursAreResumed": {
			reason: "An empty list would resume every process, an operator's included.",
			args:   args{group: "suspendedProcesses: [AZRebalance, Launch]", record: "keys: {suspendedProcesses: [AZRebalance]}"},
			want:   want{calls: []call{{operation: "ResumeProcesses", params: "ScalingProcesses.1=AZRebalance"}}},
		},
		"ResumeReleasesAScaleIn": {
			reason: "The group is over its size only because Terminate was suspended.",
			args:   args{group: "suspendedProcesses: [Terminate], healthyCapacity: 6", record: "keys: {suspendedProcesses: [Terminate]}"},
			want: want{
				calls: []call{{operation: "ResumeProcesses", params: "ScalingProcesses.1=Terminate", harm: plan.TerminatesInstances}},
			},
		},
		"Metrics": {
			reason: "Only the metrics that differ are named, and another party's stay.",
			args: args{
				forProvider: "enabledMetrics: [New]", group: "enabledMetrics: [Old, Theirs]", record: "keys: {enabledMetrics: [Old]}",
			},
			want: want{recorded: []string{"enabledMetrics[New]"}, calls: []call{
				{operation: "EnableMetricsCollection", params: "Granularity=1Minute Metrics.1=New"},
				{operation: "DisableMetricsCollection", params: "Metrics.1=Old"},
			}},
		},
	})
}

func TestAttachments(t *testing.T) {
	run(t, Update, map[string]testCase{
		"Replace": {
			reason: "The old target group stays unless the new one is attached, so that traffic always has a way in.",
			args: args{
				forProvider: "targetGroupARNs: [new]", group: "targetGroupARNs: [old, theirs]", record: "keys: {targetGroupARNs: [old]}",
			},
			want: want{recorded: []string{"targetGroupARNs[new]"}, calls: []call{
				{operation: "AttachLoadBalancerTargetGroups", params: "TargetGroupARNs.1=new"},
				{operation: "DetachLoadBalancerTargetGroups", params: "TargetGroupARNs.1=old", needs: []string{actionAttach}},
			}},
		},
		"MovedBetweenLists": {
			reason: "AWS lists a target group as a traffic source too, so moving it in the spec changes nothing.",
			args: args{forProvider: "trafficSources: [{identifier: tg}]", group: "targetGroupARNs: [tg], trafficSources: [tg]",
				record: "keys: {targetGroupARNs: [tg]}"},
			want: want{recorded: []string{"trafficSources[tg]"}},
		},
		"UnresolvedReference": {
			reason: "The reference that gave no value may stand for the balancer.",
			args: args{forProvider: "loadBalancerNameRefs: [{name: lb}]", group: "loadBalancerNames: [lb]",
				record: "keys: {loadBalancerNames: [lb]}"},
			want: want{held: []string{"loadBalancerNames[lb]"}, recorded: []string{"loadBalancerNames[lb]"}},
		},
	})
}

func TestNotifications(t *testing.T) {
	const listed = "notifications: [{topicARN: t, notificationType: a}, {topicARN: t, notificationType: b}]"
	run(t, Update, map[string]testCase{
		"TypesAreASet": {
			reason: "AWS lists a row for each type.",
			args:   args{forProvider: "notificationConfigurations: [{topicARN: t, notificationTypes: [b, a]}]", read: listed},
			want:   want{recorded: []string{"notificationConfigurations[t]"}},
		},
		"TypeRemoved": {
			reason: "A put replaces all of a topic's types.",
			args:   args{forProvider: "notificationConfigurations: [{topicARN: t, notificationTypes: [a]}]", read: listed},
			want: want{calls: []call{{operation: "PutNotificationConfiguration", params: "NotificationTypes.1=a TopicARN=t"}},
				recorded: []string{"notificationConfigurations[t]"}},
		},
		"Removed": {
			reason: "A topic that we applied is deleted.",
			args:   args{read: listed, record: "keys: {notificationConfigurations: [t]}"},
			want:   want{calls: []call{{operation: "DeleteNotificationConfiguration", params: "TopicARN=t"}}},
		},
	})
}
