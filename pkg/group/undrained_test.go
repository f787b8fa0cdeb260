package group

import (
	"slices"
	"testing"
)

func TestHoldUndrained(t *testing.T) {
	const (
		tagged     = "tags: [{key: kubernetes.io/cluster/prod, value: owned}], instances: {total: 4}, vpcZoneIdentifier: [a]"
		theirHook  = `hooks: [{LifecycleHookName: theirs, LifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]`
		launchHook = `hooks: [{LifecycleHookName: theirs, LifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"}]`
		tracking   = "targetValue: 50, predefinedMetricSpecification: {predefinedMetricType: ASGAverageCPUUtilization}"
	)
	for name, tc := range map[string]struct {
		args
		held bool
	}{
		"LowerMaximum":   {args{forProvider: "maxSize: 2"}, true},
		"LowerSize":      {args{forProvider: "desiredCapacity: 3"}, true},
		"Lifetime":       {args{forProvider: "maxInstanceLifetime: 86400"}, true},
		"LostSubnet":     {args{forProvider: "vpcZoneIdentifier: [b]"}, true},
		"GainedSubnet":   {args{forProvider: "vpcZoneIdentifier: [a, b]"}, true},
		"NewHealthCheck": {args{forProvider: "healthCheckType: ELB"}, true},
		"ScheduledScaleIn": {
			args{forProvider: `scheduledActions: [{scheduledActionName: s, desiredCapacity: 0, recurrence: "0 0 * * *"}]`}, true,
		},
		"PolicyThatScalesIn": {
			args{forProvider: "scalingPolicies: [{policyName: p, targetTrackingConfiguration: {" + tracking + "}}]"}, true,
		},
		"OnlyALaunchHook":  {args{forProvider: "maxSize: 2", read: launchHook}, true},
		"HookBeingRemoved": {args{forProvider: "maxSize: 2", read: theirHook, record: "keys: {lifecycleHooks: [theirs]}"}, true},
		"HooksUnread":      {args{forProvider: "maxSize: 2", unread: []string{SourceHooks}}, true},
		"AutoscalersTag":   {args{forProvider: "maxSize: 2", group: "tags: [{key: k8s.io/cluster-autoscaler/enabled}]"}, true},

		"Allowed":           {args{forProvider: "maxSize: 2, allowUndrained: true"}, false},
		"AnotherPartysHook": {args{forProvider: "maxSize: 2", read: theirHook}, false},
		"NoNodeTags":        {args{forProvider: "maxSize: 2", group: "tags: [{key: team}]"}, false},
		"MaximumAboveSize":  {args{forProvider: "maxSize: 5"}, false},
		"Gradual":           {args{forProvider: "maxSize: 2, maxSizeReduction: Gradual"}, false},
		"NoRebalancing":     {args{forProvider: "vpcZoneIdentifier: [a, b]", group: "suspendedProcesses: [AZRebalance]"}, false},
		"ScheduledMinimum": {
			args{forProvider: `scheduledActions: [{scheduledActionName: s, minSize: 5, recurrence: "0 0 * * *"}]`}, false,
		},
		"PolicyThatOnlyGrows": {args{
			forProvider: "scalingPolicies: [{policyName: p, targetTrackingConfiguration: {disableScaleIn: true, " + tracking + "}}]",
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			edits := tc.group
			tc.group = tagged
			in := tc.input(t)
			if edits != "" {
				decode(t, edits, &in.Group)
			}
			result := Update(in)
			if result.Undrained != tc.held || tc.held && slices.ContainsFunc(result.Steps, harmful) || !tc.held && len(result.Steps) == 0 {
				t.Errorf("want held %t, got %t with %d steps: %v", tc.held, result.Undrained, len(result.Steps), result.Waiting)
			}
		})
	}
}
