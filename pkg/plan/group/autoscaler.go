package group

import (
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	discoveryPrefix = "k8s.io/cluster-autoscaler/"
	templatePrefix  = discoveryPrefix + "node-template/"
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
		if value != plan.Unset && !slices.ContainsFunc(tags, func(t v1beta1.Tag) bool { return t.Key == key }) {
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

	const options = templatePrefix + "autoscaling-options/"
	o := plan.OrZero(a.Options)
	add(".options.scaleDownUtilizationThreshold", options+"scaledownutilizationthreshold", plan.Show(o.ScaleDownUtilizationThreshold))
	add(".options.scaleDownGPUUtilizationThreshold", options+"scaledowngpuutilizationthreshold", plan.Show(o.ScaleDownGPUUtilizationThreshold))
	add(".options.scaleDownUnneededTime", options+"scaledownunneededtime", plan.Show(o.ScaleDownUnneededTime))
	add(".options.scaleDownUnreadyTime", options+"scaledownunreadytime", plan.Show(o.ScaleDownUnreadyTime))
	add(".options.ignoreDaemonSetsUtilization", options+"ignoredaemonsetsutilization", plan.Show(o.IgnoreDaemonSetsUtilization))
	return tags, paths
}

// allSuspensions returns the suspended processes, with the one that clusterAutoscaler stands for.
func allSuspensions(s *v1beta1.GroupSettings) []string {
	if s.ClusterAutoscaler == nil || !ptr.Deref(s.ClusterAutoscaler.SuspendAZRebalance, true) {
		return s.SuspendedProcesses
	}
	return append(slices.Clone(s.SuspendedProcesses), "AZRebalance")
}
