package v1beta1

import "encoding/json"

// ClusterAutoscaler describes the group to cluster-autoscaler. It becomes tags
// that are not propagated. An entry in tags with the same key wins.
type ClusterAutoscaler struct {
	// ClusterName is the cluster's name in the discovery tag
	// k8s.io/cluster-autoscaler/<clusterName>.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=102
	ClusterName string `json:"clusterName"`

	// Labels tells the autoscaler which labels a new node will have. It does not
	// label any node: the kubelet's flags must do that.
	// +kubebuilder:validation:MaxProperties=50
	// +kubebuilder:validation:XValidation:rule="self.all(k, size(k) > 0 && size(k) <= 82)",message="a label's name must have 1 to 82 characters, to fit in an AWS tag key"
	// +optional
	Labels map[string]TagValue `json:"labels,omitempty"`

	// Taints tells the autoscaler which taints a new node will have. It does not
	// taint any node.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=key
	// +optional
	Taints []Taint `json:"taints,omitempty"`

	// Resources tells the autoscaler of resources that it cannot work out from the
	// instance type, such as ephemeral-storage. Left out, memory is derived from
	// instanceRequirements of 2048 MiB or more.
	// +kubebuilder:validation:MaxProperties=50
	// +kubebuilder:validation:XValidation:rule="self.all(k, size(k) > 0 && size(k) <= 78)",message="a resource's name must have 1 to 78 characters, to fit in an AWS tag key"
	// +optional
	Resources map[string]Quantity `json:"resources,omitempty"`

	// Options override the autoscaler's flags for this group.
	// +optional
	Options *ClusterAutoscalerOptions `json:"options,omitempty"`

	// SuspendAZRebalance stops AWS from terminating undrained nodes to even out
	// zones. It is true unless set to false.
	// +optional
	SuspendAZRebalance *bool `json:"suspendAZRebalance,omitempty"`
}

// A TagValue is a string that fits in the value of an AWS tag.
// +kubebuilder:validation:MaxLength=256
type TagValue string

// A Quantity is a Kubernetes quantity, such as 2 or 100Gi. It is kept as written.
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE]|[eE][0-9]{1,2})?$`
type Quantity string

// UnmarshalJSON accepts a number as well as a string.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	var n json.Number
	if json.Unmarshal(data, &n) == nil {
		*q = Quantity(n)
		return nil
	}
	return json.Unmarshal(data, (*string)(q))
}

// A Taint is a Kubernetes node taint.
type Taint struct {
	// Key of the taint. 82 characters fit in an AWS tag key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=82
	Key string `json:"key"`

	// Value of the taint.
	// +kubebuilder:validation:MaxLength=239
	// +kubebuilder:validation:Pattern=`^[^:]*$`
	// +optional
	Value string `json:"value,omitempty"`

	// Effect of the taint on pods that do not tolerate it.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect string `json:"effect"`
}

// ClusterAutoscalerOptions override the autoscaler's flags for one group.
type ClusterAutoscalerOptions struct {
	// ScaleDownUtilizationThreshold is the share of a node, 0 to 1, under which it
	// may be removed.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	ScaleDownUtilizationThreshold *float64 `json:"scaleDownUtilizationThreshold,omitempty"`

	// ScaleDownGPUUtilizationThreshold is the same for nodes with GPUs.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	ScaleDownGPUUtilizationThreshold *float64 `json:"scaleDownGPUUtilizationThreshold,omitempty"`

	// ScaleDownUnneededTime is how long a node is unneeded before it is removed, such as 10m.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +optional
	ScaleDownUnneededTime *string `json:"scaleDownUnneededTime,omitempty"`

	// ScaleDownUnreadyTime is the same for nodes that are not ready.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +optional
	ScaleDownUnreadyTime *string `json:"scaleDownUnreadyTime,omitempty"`

	// IgnoreDaemonSetsUtilization leaves DaemonSet pods out of a node's utilization.
	// +optional
	IgnoreDaemonSetsUtilization *bool `json:"ignoreDaemonSetsUtilization,omitempty"`
}
