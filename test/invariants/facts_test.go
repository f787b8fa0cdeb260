package invariants

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	ownerTag = "autoscaling.aws.m.crossplane.io/owner"
	present  = "present"
)

// facts are settings by path, each one something that is owned as a whole. Specs,
// other parties' deeds and the simulator's state are all compared in this form.
type facts map[string]string

// defaults are what AWS means by an unset field, by its path or else its name.
var defaults = facts{
	"desiredCapacityType": "units", "capacityRebalance": "false", "defaultCooldown": "300", "defaultInstanceWarmup": "-1",
	"deletionProtection": "none",
	"healthCheckType":    "EC2", "healthCheckGracePeriod": "0", "terminateHookAbandon": "terminate", "minHealthyPercentage": "-1",
	"maxHealthyPercentage": "-1",
	"maxInstanceLifetime":  "0", "newInstancesProtectedFromScaleIn": "false", "serviceLinkedRoleARN": linkedRole,
	"terminationPolicies":          "[Default]",
	"capacityDistributionStrategy": "balanced-best-effort", "zonalShiftEnabled": "false", "capacityReservationPreference": "default",
	"version": "$Default", "onDemandBaseCapacity": "0", "onDemandPercentageAboveBaseCapacity": "100",
	"spotAllocationStrategy": "lowest-price", "spotInstancePools": "2",
	"bareMetal": "excluded", "burstablePerformance": "excluded", "localStorage": "included", "requireHibernateSupport": "false",
	"onDemandMaxPricePercentageOverLowestPrice": "20",
	"warmPool.minSize":                          "0", "maxGroupPreparedCapacity": "-1", "poolState": "Stopped", "reuseOnScaleIn": "false",
	"propagateAtLaunch": "false", "heartbeatTimeout": "3600", "defaultResult": "ABANDON", "timeZone": "UTC",
	"policyType": "SimpleScaling", "metricAggregationType": "Average", "disableScaleIn": "false", "period": "60", "returnData": "true",
	"mode": "ForecastOnly", "maxCapacityBreachBehavior": "HonorMaxCapacity", "schedulingBufferTime": "300", "networkCardIndex": "0",
}

func leaf(path string) string { return path[strings.LastIndex(path, ".")+1:] }

func defaultOf(path string) string { return cmp.Or(defaults[path], defaults[leaf(path)]) }

func (f facts) get(path string) string { return cmp.Or(f[path], defaultOf(path)) }

func (f facts) has(path string) bool {
	_, ok := f[path]
	return ok
}

// under returns the facts whose paths have a prefix.
func (f facts) under(prefix string) facts {
	out := maps.Clone(f)
	maps.DeleteFunc(out, func(path, _ string) bool { return !strings.HasPrefix(path, prefix) })
	return out
}

func entry(list, key string) string { return list + "[" + key + "]" }

// recast copies between API and SDK types, whose fields differ only in case.
func recast[To, From any](from From) (to To) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	if err != nil {
		panic(err)
	}
	return to
}

// flatten adds a fact for each leaf of a JSON tree.
func (f facts) flatten(path string, tree any) {
	if object, ok := tree.(map[string]any); ok && leaf(path) != "capacityReservationTarget" {
		for name, member := range object {
			f.flatten(strings.TrimPrefix(path+"."+name, "."), member)
		}
	} else if tree != nil {
		f[path] = spell(tree)
	}
}

// spell words a JSON tree without the members that are empty or at their default.
func spell(tree any) string {
	var parts []string
	switch v := tree.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if text := spell(v[name]); text != "" && text != defaults[name] {
				parts = append(parts, name+"="+text)
			}
		}
	case []any:
		for _, member := range v {
			parts = append(parts, spell(member))
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case string, bool:
		return fmt.Sprint(v)
	}
	if len(parts) == 0 {
		return ""
	}
	return fmt.Sprint(parts)
}

func groupFacts(settings v1beta1.GroupSettings) facts {
	s, f := settings.DeepCopy(), facts{}
	f.launch(s)
	f.autoscaler(s.ClusterAutoscaler)
	f.lists(s)
	if s.WarmPool != nil {
		f["warmPool"] = present
	}
	if s.HealthCheckType != nil {
		checks := slices.DeleteFunc(strings.Split(*s.HealthCheckType, ","), func(c string) bool { return c == "EC2" })
		slices.Sort(checks)
		*s.HealthCheckType = cmp.Or(strings.Join(checks, ","), "EC2")
	}
	drop(s, sources...)
	drop(s, "clusterAutoscaler", "tags", "targetGroupARNs", "loadBalancerNames", "trafficSources", "suspendedProcesses", "enabledMetrics",
		"notificationConfigurations", "lifecycleHooks", "scalingPolicies", "scheduledActions")
	f.flatten("", recast[any](s))
	return f
}

func (f facts) launch(s *v1beta1.GroupSettings) {
	each(s, func(t *v1beta1.LaunchTemplateSpecification) {
		t.LaunchTemplateName, t.LaunchTemplateID = cmp.Or(t.LaunchTemplateName, t.LaunchTemplateID), nil
	})
	t := s.LaunchTemplate
	switch m := s.MixedInstancesPolicy; {
	case s.LaunchConfigurationName != nil:
		f["launch"] = "configuration " + *s.LaunchConfigurationName
	case t != nil:
		f["launch"] = "template " + *t.LaunchTemplateName
	case m != nil:
		t = m.LaunchTemplate.LaunchTemplateSpecification
		f["launch"] = "mixed " + *t.LaunchTemplateName
		f.flatten("launch.overrides", recast[any](m.LaunchTemplate.Overrides))
		f.flatten("launch", recast[any](m.InstancesDistribution))
	}
	if t != nil && t.Version != nil {
		f["launch.version"] = *t.Version
	}
}

func (f facts) tag(key, value string, propagate *bool) {
	if key == ownerTag {
		return
	}
	f[entry("tags", key)] = strconv.Quote(value)
	if propagate != nil {
		f[entry("tags", key)+".propagateAtLaunch"] = strconv.FormatBool(*propagate)
	}
}

func (f facts) autoscaler(a *v1beta1.ClusterAutoscaler) {
	if a == nil {
		return
	}
	tag := func(key, value string) { f.tag("k8s.io/cluster-autoscaler/"+key, value, new(false)) }
	tag("enabled", "true")
	tag(a.ClusterName, "owned")
	for name, value := range a.Labels {
		tag("node-template/label/"+name, string(value))
	}
	for name, value := range a.Resources {
		tag("node-template/resources/"+name, string(value))
	}
	for _, t := range a.Taints {
		tag("node-template/taint/"+t.Key, t.Value+":"+t.Effect)
	}
	for name, value := range recast[map[string]any](a.Options) {
		tag("node-template/autoscaling-options/"+strings.ToLower(name), spell(value))
	}
	if ptr.Deref(a.SuspendAZRebalance, true) {
		f[entry("suspended", "AZRebalance")] = present
	}
}

func (f facts) lists(s *v1beta1.GroupSettings) {
	for _, t := range s.Tags {
		f.tag(t.Key, t.Value, t.PropagateAtLaunch)
	}
	attached := slices.Concat(s.TargetGroupARNs, s.LoadBalancerNames)
	for _, t := range s.TrafficSources {
		attached = append(attached, *t.Identifier)
	}
	for list, keys := range map[string][]string{"attached": attached, "suspended": s.SuspendedProcesses, "metrics": s.EnabledMetrics} {
		for _, key := range keys {
			f[entry(list, key)] = present
		}
	}
	for _, n := range s.NotificationConfigurations {
		f[entry("notifications", *n.TopicARN)] = fmt.Sprint(n.NotificationTypes)
	}
	for _, h := range s.LifecycleHooks {
		path := entry("hooks", h.LifecycleHookName)
		f.flatten(path+".roleARN", recast[any](h.RoleARN))
		f.flatten(path+".notificationMetadata", recast[any](h.NotificationMetadata))
		f.flatten(path+".notificationTargetARN", recast[any](h.NotificationTargetARN))
		h.RoleARN, h.NotificationMetadata, h.NotificationTargetARN = nil, nil, nil
		f[path] = spell(recast[any](h))
	}
	for _, p := range s.ScalingPolicies {
		if ptr.Deref(p.Enabled, false) {
			p.Enabled = nil
		}
		f[entry("policies", p.PolicyName)] = spell(recast[any](p))
	}
	for _, a := range s.ScheduledActions {
		if a.Recurrence != nil {
			a.StartTime = nil // AWS shows the next run there.
		}
		f[entry("schedules", a.ScheduledActionName)] = spell(recast[any](a))
	}
}

// liveGroupFacts reads a simulated group. It leaves out the placements that AWS derives from the given one.
func liveGroupFacts(g awssim.Group, placement string) facts {
	described := g.AutoScalingGroup
	described.VPCZoneIdentifier, described.SuspendedProcesses, described.EnabledMetrics, described.Instances = nil, nil, nil, nil
	s := recast[v1beta1.GroupSettings](described)
	s.VPCZoneIdentifier = strings.Split(aws.ToString(g.VPCZoneIdentifier), ",")
	drop(&s, slices.DeleteFunc(slices.Clone(placements), func(p string) bool { return p == placement })...)
	for _, p := range g.SuspendedProcesses {
		s.SuspendedProcesses = append(s.SuspendedProcesses, *p.ProcessName)
	}
	for _, m := range g.EnabledMetrics {
		s.EnabledMetrics = append(s.EnabledMetrics, *m.Metric)
	}
	byTopic := map[string][]string{}
	for _, n := range g.Notifications {
		byTopic[*n.TopicARN] = append(byTopic[*n.TopicARN], *n.NotificationType)
	}
	for topic, kinds := range byTopic {
		s.NotificationConfigurations = append(s.NotificationConfigurations,
			v1beta1.NotificationConfiguration{TopicARN: &topic, NotificationTypes: slices.Sorted(slices.Values(kinds))})
	}
	s.WarmPool = recast[*v1beta1.WarmPool](g.WarmPoolConfiguration)
	s.LifecycleHooks = recast[[]v1beta1.LifecycleHook](g.LifecycleHooks)
	s.ScalingPolicies = recast[[]v1beta1.ScalingPolicy](g.Policies)
	s.ScheduledActions = recast[[]v1beta1.ScheduledAction](g.ScheduledActions)
	return groupFacts(s)
}
