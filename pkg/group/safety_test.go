package group

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestHarmOfResuming(t *testing.T) {
	instances := func(healthy bool, zones ...string) []sdk.Instance {
		return mapped(zones, func(zone string) sdk.Instance {
			return sdk.Instance{
				ID: "i", InstanceDetails: &sdk.InstanceDetails{State: sdk.ParseState("InService"), Zone: zone, Healthy: healthy},
			}
		})
	}
	resuming := func(reason, process string, records []sdk.Instance, level plan.Harm) testCase {
		return testCase{
			reason: reason,
			args: args{group: "availabilityZones: [a, b], suspendedProcesses: [" + process + "]", record: "keys: {suspendedProcesses: [" +
				process + "]}", instances: records},
			want: want{calls: []call{{operation: "ResumeProcesses", params: "ScalingProcesses.1=" + process, harm: level}}},
		}
	}
	run(t, Update, map[string]testCase{
		"Uneven":    resuming("AWS moves instances to the emptier zone.", "AZRebalance", instances(true, "a", "a"), plan.ReplacesInstances),
		"Even":      resuming("A difference of one is as even as it gets.", "AZRebalance", instances(true, "a", "a", "b"), plan.Harmless),
		"Unhealthy": resuming("AWS replaces what was spared.", "ReplaceUnhealthy", instances(false, "a"), plan.ReplacesInstances),
		"Healthy":   resuming("There is nothing to replace.", "ReplaceUnhealthy", instances(true, "a"), plan.Harmless),
	})
}

func TestAwaitHooks(t *testing.T) {
	const declared = "lifecycleHooks: [{" + drainHook + "}]"
	put := call{operation: "PutLifecycleHook", params: "DefaultResult=ABANDON HeartbeatTimeout=3600 " + drainHookSent}
	run(t, Update, map[string]testCase{
		"OnlyTheHarmfulProcessWaits": {
			reason: "Launches are urgent, and end no instance.",
			args: args{
				forProvider: declared, group: "healthyCapacity: 5, suspendedProcesses: [Launch, Terminate]",
				record: "keys: {suspendedProcesses: [Launch, Terminate]}",
			},
			want: want{
				calls:    []call{{operation: "ResumeProcesses", params: "ScalingProcesses.1=Launch"}, put},
				held:     []string{"suspendedProcesses[Terminate]"},
				recorded: []string{"lifecycleHooks[drain]", "suspendedProcesses[Terminate]"},
			},
		},
		"TheOldHookStaysForItsInstances": {
			reason: "Deleting a hook lets the instances that wait in it go.",
			args: args{
				forProvider: declared, read: "hooks: [{" + strings.Replace(drainHook, "drain", "old", 1) + "}]",
				record:    "keys: {lifecycleHooks: [old]}",
				instances: []sdk.Instance{{ID: "i-1", InstanceDetails: &sdk.InstanceDetails{State: sdk.ParseState("Terminating:Wait")}}},
			},
			want: want{calls: []call{put}, held: []string{"lifecycleHooks[old]"}, recorded: []string{
				"lifecycleHooks[drain]", "lifecycleHooks[old]",
			}},
		},
		"EmptyGroup": {
			reason: "With no instance there is nothing to protect.",
			args:   args{forProvider: declared + ", maxInstanceLifetime: 86400", group: "desiredCapacity: 0"},
			want: want{
				calls:    append([]call{put}, update("MaxInstanceLifetime=86400", plan.ReplacesInstances)...),
				recorded: []string{"lifecycleHooks[drain]", "maxInstanceLifetime"},
			},
		},
	})
}

func TestPoliciesThatTradeMetrics(t *testing.T) {
	tracking := func(name, metric string) string {
		return "{policyName: " + name + ", policyType: TargetTrackingScaling, targetTrackingConfiguration: {targetValue: 50, " +
			"predefinedMetricSpecification: {predefinedMetricType: " + metric + "}}}"
	}
	for name, tc := range map[string]struct {
		reason, first, second string
		want                  []string
	}{
		"Shifted": {"The policy that frees a metric goes first.", "B", "Z", []string{"PutScalingPolicy b", "PutScalingPolicy a"}},
		"Traded": {"Neither metric is free, so one policy is made anew.", "B", "X", []string{
			"DeletePolicy a", "PutScalingPolicy b", "PutScalingPolicy a",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := Update(args{
				forProvider: "scalingPolicies: [" + tracking("a", tc.first) + ", " + tracking("b", tc.second) + "]",
				read:        "policies: [" + tracking("a", "X") + ", " + tracking("b", "B") + "]",
			}.input(t))
			NewWithT(t).Expect(mapped(r.Steps, func(s step) string {
				_, key, _ := strings.Cut(s.Changes[0].Path, "[")
				return s.Operation + " " + strings.TrimSuffix(key, "]")
			})).To(Equal(tc.want), tc.reason)
		})
	}
}

func TestWarnings(t *testing.T) {
	const autoscaled = "clusterAutoscaler: {clusterName: c}, "
	needing := func(members string) string {
		return "mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateID: lt-1}, overrides: " +
			"[{instanceRequirements: {vcpuCount: {min: 2}, memoryMiB: {min: 4096}" + members + "}}]}}"
	}
	const gpus = ", acceleratorManufacturers: [nvidia], acceleratorTypes: [gpu]"
	numbered := func(format string, n int) string {
		return strings.Join(mapped(strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"[:n], ""),
			func(key string) string { return strings.Replace(format, "?", key, 1) }), ", ")
	}
	for name, tc := range map[string]struct{ reason, fields, want string }{
		"NoGPUCount":   {"The autoscaler reads the count without a check.", autoscaled + needing(gpus), "acceleratorCount.min"},
		"OnlyAMaximum": {"It reads the minimum.", autoscaled + needing(gpus+", acceleratorCount: {max: 4}"), "acceleratorCount.min"},
		"Counted":      {"It has what it needs.", autoscaled + needing(gpus+", acceleratorCount: {min: 1}"), ""},
		"NoAutoscaler": {"AWS needs no count.", needing(gpus), ""},
		"NoRoom": {"A 51st tag would have the create refused.", autoscaled + needing("") + ", tags: [" + numbered("{key: k?}", 47) +
			"]", "no room for the tag"},
		"IdleRole": {"The role is declared, but left out.", "lifecycleHooks: [{" + drainHook + ", roleARN: r}]",
			"lifecycleHooks[drain].roleARN: it is not sent"},
		"LateLaunchHook": {"The create call takes five.", "lifecycleHooks: [" +
			numbered("{"+strings.Replace(joinHook, "join", "h?", 1)+"}", 6) + "]", "launch hook hf may miss"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			r, err := Create(args{forProvider: tc.fields}.input(t))
			g.Expect(err).NotTo(HaveOccurred())
			if tc.want == "" {
				g.Expect(r.Warnings).To(BeEmpty(), tc.reason)
			} else {
				g.Expect(r.Warnings).To(ConsistOf(ContainSubstring(tc.want)), tc.reason)
			}
		})
	}
}

func TestAPriceIsComparedByValue(t *testing.T) {
	priced := func(price string) string {
		return `mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateID: lt-1}}, instancesDistribution: ` +
			`{spotMaxPrice: "` + price + `"}}`
	}
	g := NewWithT(t)
	g.Expect(Update(args{forProvider: priced(".50"), group: priced("0.5")}.input(t)).Steps).To(BeEmpty())
	g.Expect(Update(args{forProvider: priced("0.6"), group: priced("0.5")}.input(t)).Steps).To(HaveLen(1))
}
