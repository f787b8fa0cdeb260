package group

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	discoveryPrefix = "k8s.io/cluster-autoscaler/"
	templatePrefix  = discoveryPrefix + "node-template/"
	memoryTag       = templatePrefix + "resources/memory"
)

// allTags returns a copy of the tags, then those that clusterAutoscaler stands
// for, and for each of the latter the field that it comes from.
func allTags(s *v1beta1.GroupSettings) (tags []v1beta1.Tag, paths map[string]string) {
	tags = slices.Clone(s.Tags)
	a := s.ClusterAutoscaler
	if a == nil {
		return tags, nil
	}
	paths = map[string]string{}
	add := func(field, key, value string) {
		if !slices.ContainsFunc(tags, func(t v1beta1.Tag) bool { return t.Key == key }) {
			tags = append(tags, v1beta1.Tag{Key: key, Value: value, PropagateAtLaunch: new(false)})
			paths[key] = "clusterAutoscaler" + field
		}
	}

	add("", discoveryPrefix+"enabled", "true")
	add(".clusterName", discoveryPrefix+a.ClusterName, "owned")
	for _, name := range slices.Sorted(maps.Keys(a.Labels)) {
		add(".labels["+name+"]", templatePrefix+"label/"+name, string(a.Labels[name]))
	}
	for _, t := range a.Taints {
		add(".taints["+t.Key+"]", templatePrefix+"taint/"+t.Key, t.Value+":"+t.Effect)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Resources)) {
		add(".resources["+name+"]", templatePrefix+"resources/"+name, string(a.Resources[name]))
	}

	option := func(name string, set bool, value string) {
		if set {
			add(".options."+name, templatePrefix+"autoscaling-options/"+strings.ToLower(name), value)
		}
	}
	o := plan.OrZero(a.Options)
	option("scaleDownUtilizationThreshold", o.ScaleDownUtilizationThreshold != nil, plan.Show(o.ScaleDownUtilizationThreshold))
	option("scaleDownGPUUtilizationThreshold", o.ScaleDownGPUUtilizationThreshold != nil, plan.Show(o.ScaleDownGPUUtilizationThreshold))
	option("scaleDownUnneededTime", o.ScaleDownUnneededTime != nil, plan.Show(o.ScaleDownUnneededTime))
	option("scaleDownUnreadyTime", o.ScaleDownUnreadyTime != nil, plan.Show(o.ScaleDownUnreadyTime))
	option("ignoreDaemonSetsUtilization", o.IgnoreDaemonSetsUtilization != nil, plan.Show(o.IgnoreDaemonSetsUtilization))
	return tags, paths
}

// allSuspensions returns the suspended processes, with the one that clusterAutoscaler stands for.
func allSuspensions(s *v1beta1.GroupSettings) []string {
	if s.ClusterAutoscaler == nil || !ptr.Deref(s.ClusterAutoscaler.SuspendAZRebalance, true) {
		return s.SuspendedProcesses
	}
	return append(slices.Clone(s.SuspendedProcesses), "AZRebalance")
}
