package group

import (
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	drainHook     = `lifecycleHookName: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"`
	joinHook      = `lifecycleHookName: join, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"`
	hookDefaults  = ", heartbeatTimeout: 3600, defaultResult: ABANDON"
	drainHookSent = "LifecycleHookName=drain LifecycleTransition=autoscaling:EC2_INSTANCE_TERMINATING"
)

func TestHooks(t *testing.T) {
	run(t, Update, map[string]testCase{
		"Unused": {
			reason: "A facet that the group does not use costs no read.",
			args:   args{unread: []string{SourceHooks}},
		},
		"NotReadYet": {
			reason: "The plan asks for the read, and forgets nothing meanwhile.",
			args:   args{unread: []string{SourceHooks}, record: "keys: {lifecycleHooks: [drain]}"},
			want:   want{wants: []string{SourceHooks}, recorded: []string{"lifecycleHooks[drain]"}},
		},
		"DefaultsEchoed": {
			reason: "Each put publishes a test message, so AWS's defaults must not count as a difference.",
			args:   args{forProvider: "lifecycleHooks: [{" + drainHook + "}]", read: "hooks: [{" + drainHook + hookDefaults + "}]"},
			want:   want{recorded: []string{"lifecycleHooks[drain]"}},
		},
		"AnothersTargetIsKept": {
			reason: "A drainer may be listening on the target that the hook already has.",
			args: args{
				forProvider: "lifecycleHooks: [{" + drainHook + ", heartbeatTimeout: 60}]",
				read:        "hooks: [{" + drainHook + hookDefaults + ", notificationTargetARN: queue, roleARN: role}]",
			},
			want: want{recorded: []string{"lifecycleHooks[drain]"}, calls: []call{{
				operation: "PutLifecycleHook",
				params:    "DefaultResult=ABANDON HeartbeatTimeout=60 " + drainHookSent + " NotificationTargetARN=queue RoleARN=role",
			}}},
		},
		"LaunchHookRemovedWhileInUse": {
			reason: "AWS abandons the instances that wait in a launch hook when it is deleted.",
			args: args{
				read: "hooks: [{" + joinHook + "}]", record: "keys: {lifecycleHooks: [join]}",
				instances: []sdk.Instance{{ID: "i-1", InstanceDetails: &sdk.InstanceDetails{State: sdk.ParseState("Pending:Wait")}}},
			},
			want: want{calls: []call{{operation: "DeleteLifecycleHook", params: "LifecycleHookName=join", harm: plan.ReplacesInstances}}},
		},
	})
}

func TestWarmPool(t *testing.T) {
	run(t, Update, map[string]testCase{
		"Added": {
			reason: "A new pool gets only what is declared.",
			args:   args{forProvider: "warmPool: {minSize: 1}"},
			want: want{
				calls: []call{{operation: "PutWarmPool", params: "MinSize=1"}}, recorded: []string{"warmPool", "warmPool.minSize"},
			},
		},
		"SentWhole": {
			reason: "A put may reset the members that it leaves out.",
			args:   args{forProvider: "warmPool: {minSize: 2}", group: "warmPool: {minSize: 1, poolState: Running}, warmPoolSize: 6"},
			want: want{calls: []call{{operation: "PutWarmPool", params: "MinSize=2 PoolState=Running"}}, recorded: []string{
				"warmPool", "warmPool.minSize",
			}},
		},
		"RemovedWhileFull": {
			reason: "The pool is emptied first, because a forced delete would skip its hooks.",
			args:   args{group: "warmPool: {minSize: 1}, warmPoolSize: 6", record: "fields: [warmPool]"},
			want: want{
				calls: []call{
					{operation: "PutWarmPool", params: "MaxGroupPreparedCapacity=0 MinSize=0", harm: plan.TerminatesInstances},
				},
				recorded: []string{"warmPool", preparedField},
			},
		},
		"RemovedOnceEmpty": {
			reason: "An empty pool is deleted.",
			args:   args{group: "warmPool: {minSize: 0, maxGroupPreparedCapacity: 0}", record: "fields: [warmPool]"},
			want:   want{calls: []call{{operation: "DeleteWarmPool"}}, recorded: []string{preparedField}},
		},
		"DeclaredWhileLeaving": {
			reason: "AWS refuses a put until the old pool is gone.",
			args:   args{forProvider: "warmPool: {}", group: "warmPool: {}, warmPoolStatus: PendingDelete"},
			want:   want{held: []string{"warmPool"}, recorded: []string{"warmPool"}},
		},
	})
}

func TestPolicies(t *testing.T) {
	const (
		simple   = "adjustmentType: ChangeInCapacity, scalingAdjustment: 1"
		tracking = "policyType: TargetTrackingScaling, targetTrackingConfiguration: {targetValue: 50, predefinedMetricSpecification: " +
			"{predefinedMetricType: ASGAverageCPUUtilization}}"
	)
	run(t, Update, map[string]testCase{
		"DefaultsEchoed": {
			reason: "AWS fills in the type and enables the policy.",
			args: args{forProvider: "scalingPolicies: [{policyName: p, " + simple + "}]",
				read: "policies: [{policyName: p, policyType: SimpleScaling, enabled: true, " + simple + "}]"},
			want: want{recorded: []string{"scalingPolicies[p]"}},
		},
		"Renamed": {
			reason: "AWS allows one policy for each metric, so the old one goes first.",
			args: args{forProvider: "scalingPolicies: [{policyName: new, " + tracking + "}]", read: "policies: [{policyName: old, " +
				tracking + "}]", record: "keys: {scalingPolicies: [old]}"},
			want: want{recorded: []string{"scalingPolicies[new]"}, calls: []call{
				{operation: "DeletePolicy", params: "PolicyName=old"},
				{operation: "PutScalingPolicy", params: "Enabled=true PolicyName=new PolicyType=TargetTrackingScaling " +
					"TargetTrackingConfiguration.PredefinedMetricSpecification.PredefinedMetricType=ASGAverageCPUUtilization " +
					"TargetTrackingConfiguration.TargetValue=50",
					harm: plan.MayEndInstances},
			}},
		},
		"InitialWhileCreating": {
			reason: "The create call cannot carry a policy, so initProvider's follows it.",
			args:   args{initProvider: "scalingPolicies: [{policyName: p, " + simple + "}]", record: "creating: true"},
			want: want{calls: []call{
				{operation: "PutScalingPolicy", params: "AdjustmentType=ChangeInCapacity Enabled=true PolicyName=p ScalingAdjustment=1"},
			}},
		},
	})
}

func TestSchedules(t *testing.T) {
	const daily = `scheduledActionName: s, recurrence: "0 7 * * *", minSize: 1`
	recorded := []string{"scheduledActions[s]"}
	run(t, Update, map[string]testCase{
		"NextRunEchoed": {
			reason: "AWS reports a recurring action's next run as its start.",
			args: args{
				forProvider: "scheduledActions: [{" + daily + "}]", read: "schedules: [{" + daily + `, startTime: "2030-01-02T07:00:00Z"}]`,
			},
			want: want{recorded: recorded},
		},
		"Finished": {
			reason: "AWS stops listing an action that has run, and refuses one in the past.",
			args:   args{forProvider: `scheduledActions: [{scheduledActionName: s, startTime: "2029-01-01T00:00:00Z", minSize: 1}]`},
			want:   want{recorded: recorded},
		},
		"MemberDropped": {
			reason: "A put may keep the members that it leaves out, so the action is made anew.",
			args: args{forProvider: "scheduledActions: [{" + daily + "}]", read: "schedules: [{" + daily +
				`, maxSize: 5, startTime: "2030-01-02T07:00:00Z"}]`},
			want: want{recorded: recorded, calls: []call{
				{operation: "DeleteScheduledAction", params: "ScheduledActionName=s"},
				{operation: "PutScheduledUpdateGroupAction", params: "MinSize=1 Recurrence=0 7 * * * ScheduledActionName=s"},
			}},
		},
	})
}
