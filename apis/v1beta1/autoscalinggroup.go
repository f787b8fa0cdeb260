package v1beta1

import (
	"encoding/json"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// AutoScalingGroupKind is the kind of an AutoScalingGroup.
const AutoScalingGroupKind = "AutoScalingGroup"

// AnnotationRetryInstanceRefresh asks for a failed instance refresh to be tried
// again, once for each new value.
const AnnotationRetryInstanceRefresh = Group + "/retry-instance-refresh"

// A ScalingMode says who sets a group's desired capacity.
type ScalingMode string

// The scaling modes.
const (
	ScalingModeManaged  ScalingMode = "Managed"
	ScalingModeExternal ScalingMode = "External"
)

// A MaxSizeReduction says how a maximum under the live size is applied.
type MaxSizeReduction string

// The ways to lower a maximum.
const (
	MaxSizeReductionImmediate MaxSizeReduction = "Immediate"
	MaxSizeReductionGradual   MaxSizeReduction = "Gradual"
)

// AutoScalingGroupParameters are the enforced settings of a group, and how the
// provider treats it.
// +kubebuilder:validation:XValidation:rule="!has(self.desiredCapacity) || self.scalingMode == 'External' || ((!has(self.minSize) || self.desiredCapacity >= self.minSize) && (!has(self.maxSize) || self.desiredCapacity <= self.maxSize))",message="desiredCapacity must lie between minSize and maxSize",fieldPath=".desiredCapacity"
// +kubebuilder:validation:XValidation:rule="!has(self.clusterAutoscaler) || self.scalingMode == 'External'",message="clusterAutoscaler needs scalingMode: External, so that the provider never undoes the autoscaler's work",fieldPath=".clusterAutoscaler"
// +kubebuilder:validation:XValidation:rule="!has(self.instanceRefresh) || !has(self.launchTemplate) || (has(self.launchTemplate.version) ? !self.launchTemplate.version.startsWith('$') : !has(self.launchTemplate.launchTemplateID) && !has(self.launchTemplate.launchTemplateName))",message="instanceRefresh needs a version number, or a reference with no version: under $Latest or $Default (also meant by leaving the version out) a new version does not change the group, so nothing would start a refresh or roll one back",fieldPath=".launchTemplate.version"
// +kubebuilder:validation:XValidation:rule="!has(self.instanceRefresh) || self.?mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.optMap(t, has(t.version) ? !t.version.startsWith('$') : !has(t.launchTemplateID) && !has(t.launchTemplateName)).orValue(true)",message="instanceRefresh needs a version number, or a reference with no version: under $Latest or $Default (also meant by leaving the version out) a new version does not change the group, so nothing would start a refresh or roll one back",fieldPath=".mixedInstancesPolicy.launchTemplate.launchTemplateSpecification.version"
// +kubebuilder:validation:XValidation:rule="!has(self.instanceRefresh) || !self.?mixedInstancesPolicy.?launchTemplate.?overrides.hasValue() || self.mixedInstancesPolicy.launchTemplate.overrides.all(o, !has(o.launchTemplateSpecification) || (has(o.launchTemplateSpecification.version) ? !o.launchTemplateSpecification.version.startsWith('$') : !has(o.launchTemplateSpecification.launchTemplateID) && !has(o.launchTemplateSpecification.launchTemplateName)))",message="instanceRefresh needs a version number, or a reference with no version, in each override's template: under $Latest or $Default (also meant by leaving the version out) a new version does not change the group, so nothing would start a refresh or roll one back",fieldPath=".mixedInstancesPolicy.launchTemplate.overrides"
// +kubebuilder:validation:XValidation:rule="!(self.?instanceRefresh.?preferences.?autoRollback.orValue(false) || self.?instanceRefresh.?preferences.?skipMatching.orValue(false)) || !(has(self.launchConfigurationName) || (self.?mixedInstancesPolicy.?launchTemplate.?overrides.hasValue() && self.mixedInstancesPolicy.launchTemplate.overrides.exists(o, has(o.instanceRequirements))))",message="AWS supports neither autoRollback nor skipMatching for a group with instanceRequirements or a launch configuration",fieldPath=".instanceRefresh.preferences"
// +kubebuilder:validation:XValidation:rule="!has(self.nodes) || !has(self.lifecycleHooks) || size(self.lifecycleHooks) <= 48 && !self.lifecycleHooks.exists(h, h.lifecycleHookName in ['crossplane-drain-node', 'crossplane-await-node'])",message="nodes reserves the hooks crossplane-drain-node and crossplane-await-node: declare neither, and at most 48 others",fieldPath=".lifecycleHooks"
// +kubebuilder:validation:XValidation:rule="!has(self.nodes) || self.?instanceRefresh.?strategy.orValue('Rolling') == 'Rolling'",message="ReplaceRootVolume cannot be used with nodes, because the node could not be given back: use Rolling",fieldPath=".instanceRefresh.strategy"
type AutoScalingGroupParameters struct {
	// Region is the AWS region of the group. It cannot be changed.
	// +kubebuilder:validation:Pattern=`^[a-z]+(-[a-z]+)+-[0-9]+$`
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="region cannot be changed: a group cannot move, so make a new resource"
	Region string `json:"region"`

	// ScalingMode says who sets the desired capacity. Managed enforces
	// desiredCapacity if forProvider has it. External sends it on create and
	// never again, which is what an autoscaler needs.
	// +kubebuilder:validation:Enum=Managed;External
	// +kubebuilder:default=Managed
	// +optional
	ScalingMode ScalingMode `json:"scalingMode,omitempty"`

	// MaxSizeReduction says what happens when maxSize is under the live size.
	// Immediate (the default) applies it, and AWS terminates instances at once
	// (draining them needs nodes). Gradual lowers the maximum only as far as the live size, and
	// follows that size down.
	// +kubebuilder:validation:Enum=Immediate;Gradual
	// +optional
	MaxSizeReduction MaxSizeReduction `json:"maxSizeReduction,omitempty"`

	// ForceDelete deletes the group together with its instances, ignoring
	// scale-in protection and terminateHookAbandon: retain. AWS still waits for
	// termination hooks. Without it, deletion shrinks the group to zero and waits
	// until it is empty.
	// +optional
	ForceDelete *bool `json:"forceDelete,omitempty"`

	// SkipZonalShiftValidation lets a group with zonal shift use load balancers
	// that have cross-zone balancing turned off.
	// +optional
	SkipZonalShiftValidation *bool `json:"skipZonalShiftValidation,omitempty"`

	// InstanceRefresh replaces running instances when the launch source changes.
	// Without it, only new instances use the new source. AWS does not drain
	// Kubernetes nodes: set nodes for that.
	// +optional
	InstanceRefresh *InstanceRefresh `json:"instanceRefresh,omitempty"`

	// Nodes says that the instances are Kubernetes nodes. The provider then drains
	// each before it ends, replaces them itself in a rollout, and acts on Spot notices
	// and scheduled events.
	// +optional
	Nodes *Nodes `json:"nodes,omitempty"`

	// AllowUndrained lets an edit end Kubernetes nodes although nothing drains them.
	// Without it such an edit is held, in a group that has clusterAutoscaler or a
	// cluster's tags, and neither nodes nor a termination hook.
	// +optional
	AllowUndrained bool `json:"allowUndrained,omitempty"`

	GroupSettings `json:",inline"`
}

// AutoScalingGroupSpec is the desired state of a group.
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || has(self.forProvider.minSize) || self.?initProvider.?minSize.hasValue()",message="minSize is required, in forProvider or initProvider",fieldPath=".forProvider.minSize"
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || has(self.forProvider.maxSize) || self.?initProvider.?maxSize.hasValue()",message="maxSize is required, in forProvider or initProvider",fieldPath=".forProvider.maxSize"
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || has(self.forProvider.launchTemplate) || has(self.forProvider.mixedInstancesPolicy) || has(self.forProvider.launchConfigurationName) || (has(self.initProvider) && (has(self.initProvider.launchTemplate) || has(self.initProvider.mixedInstancesPolicy) || has(self.initProvider.launchConfigurationName)))",message="a launch source is required: set one of launchTemplate, mixedInstancesPolicy and launchConfigurationName",fieldPath=".forProvider"
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || !(has(self.forProvider.launchTemplate) || self.?initProvider.?launchTemplate.hasValue()) || [self.forProvider.?launchTemplate.?launchTemplateID.hasValue(), self.forProvider.?launchTemplate.?launchTemplateName.hasValue(), self.forProvider.?launchTemplate.?launchTemplateIDRef.hasValue(), self.forProvider.?launchTemplate.?launchTemplateIDSelector.hasValue(), self.?initProvider.?launchTemplate.?launchTemplateID.hasValue(), self.?initProvider.?launchTemplate.?launchTemplateName.hasValue(), self.?initProvider.?launchTemplate.?launchTemplateIDRef.hasValue(), self.?initProvider.?launchTemplate.?launchTemplateIDSelector.hasValue()].exists(x, x)",message="say which template: set one of launchTemplateID, launchTemplateName, launchTemplateIDRef and launchTemplateIDSelector",fieldPath=".forProvider.launchTemplate"
// +kubebuilder:validation:XValidation:rule="!self.managementPolicies.exists(p, p == '*' || p == 'Create') || !has(self.forProvider.mixedInstancesPolicy) || self.forProvider.mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.hasValue() || self.?initProvider.?mixedInstancesPolicy.?launchTemplate.?launchTemplateSpecification.hasValue()",message="a mixed instances policy needs launchTemplate.launchTemplateSpecification",fieldPath=".forProvider.mixedInstancesPolicy"
// +kubebuilder:validation:XValidation:rule="!(has(self.forProvider.clusterAutoscaler) || self.?initProvider.?clusterAutoscaler.hasValue()) || !((has(self.forProvider.scalingPolicies) && size(self.forProvider.scalingPolicies) > 0) || (self.?initProvider.?scalingPolicies.hasValue() && size(self.initProvider.scalingPolicies) > 0))",message="clusterAutoscaler cannot be combined with scalingPolicies: both would set the group's size",fieldPath=".forProvider.clusterAutoscaler"
// +kubebuilder:validation:XValidation:rule="!self.?initProvider.?clusterAutoscaler.hasValue() || self.forProvider.scalingMode == 'External'",message="clusterAutoscaler needs scalingMode: External, so that the provider never undoes the autoscaler's work",fieldPath=".initProvider.clusterAutoscaler"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.desiredCapacity) || self.forProvider.scalingMode == 'External' || !((has(self.forProvider.scalingPolicies) && self.forProvider.scalingPolicies.exists(p, p.?enabled.orValue(true) && (!has(p.predictiveScalingConfiguration) || p.predictiveScalingConfiguration.?mode.orValue('unset') == 'ForecastAndScale'))) || (self.?initProvider.?scalingPolicies.hasValue() && self.initProvider.scalingPolicies.exists(p, p.?enabled.orValue(true) && (!has(p.predictiveScalingConfiguration) || p.predictiveScalingConfiguration.?mode.orValue('unset') == 'ForecastAndScale'))))",message="a scaling policy would fight the enforced desiredCapacity: move desiredCapacity to initProvider",fieldPath=".forProvider.desiredCapacity"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.maxSize) || !((has(self.forProvider.scalingPolicies) && self.forProvider.scalingPolicies.exists(p, p.?predictiveScalingConfiguration.?maxCapacityBreachBehavior.orValue('unset') == 'IncreaseMaxCapacity')) || (self.?initProvider.?scalingPolicies.hasValue() && self.initProvider.scalingPolicies.exists(p, p.?predictiveScalingConfiguration.?maxCapacityBreachBehavior.orValue('unset') == 'IncreaseMaxCapacity')))",message="a policy with IncreaseMaxCapacity would fight the enforced maxSize: move maxSize to initProvider",fieldPath=".forProvider.maxSize"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.desiredCapacity) || self.forProvider.scalingMode == 'External' || [self.forProvider.desiredCapacity].all(d, (!has(self.forProvider.scheduledActions) || self.forProvider.scheduledActions.all(a, a.?desiredCapacity.orValue(d) == d && a.?minSize.orValue(d) <= d && a.?maxSize.orValue(d) >= d)) && (!self.?initProvider.?scheduledActions.hasValue() || self.initProvider.scheduledActions.all(a, a.?desiredCapacity.orValue(d) == d && a.?minSize.orValue(d) <= d && a.?maxSize.orValue(d) >= d)))",message="a scheduled action would fight the enforced desiredCapacity: move desiredCapacity to initProvider",fieldPath=".forProvider.desiredCapacity"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.minSize) || ((!has(self.forProvider.scheduledActions) || self.forProvider.scheduledActions.all(a, !has(a.minSize) || a.minSize == self.forProvider.minSize)) && (!self.?initProvider.?scheduledActions.hasValue() || self.initProvider.scheduledActions.all(a, !has(a.minSize) || a.minSize == self.forProvider.minSize)))",message="a scheduled action would fight the enforced minSize: move minSize to initProvider",fieldPath=".forProvider.minSize"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.maxSize) || ((!has(self.forProvider.scheduledActions) || self.forProvider.scheduledActions.all(a, !has(a.maxSize) || a.maxSize == self.forProvider.maxSize)) && (!self.?initProvider.?scheduledActions.hasValue() || self.initProvider.scheduledActions.all(a, !has(a.maxSize) || a.maxSize == self.forProvider.maxSize)))",message="a scheduled action would fight the enforced maxSize: move maxSize to initProvider",fieldPath=".forProvider.maxSize"
// +kubebuilder:validation:XValidation:rule="!has(self.forProvider.nodes) || self.forProvider.nodes.source != 'InCluster' || !has(self.providerConfigRef) || self.providerConfigRef.kind == 'ClusterProviderConfig'",message="InCluster acts with the provider's own identity, so it needs a ClusterProviderConfig: use Secret or EKS",fieldPath=".forProvider.nodes.source"
type AutoScalingGroupSpec struct {
	xpv2.ManagedResourceSpec `json:",inline"`

	// ForProvider holds the settings that are sent on create and enforced
	// afterwards. A setting that is removed goes back to AWS's default once. One
	// that was never here is left alone.
	ForProvider AutoScalingGroupParameters `json:"forProvider"`

	// InitProvider holds settings that are sent on create and never again.
	// forProvider wins where both have one.
	// +optional
	InitProvider GroupSettings `json:"initProvider,omitzero"`
}

// AutoScalingGroupStatus is the observed state of a group.
type AutoScalingGroupStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`
	ResourceStatus             `json:",inline"`

	// AtProvider is the group as AWS last described it.
	// +optional
	AtProvider AutoScalingGroupObservation `json:"atProvider,omitzero"`

	// Nodes is the state of the group's Kubernetes nodes, if the spec has nodes.
	// +optional
	Nodes *NodesStatus `json:"nodes,omitempty"`
}

// An AutoScalingGroup is an EC2 Auto Scaling group. The provider owns exactly
// the settings that are declared, so other parties can own the rest.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.forProvider.desiredCapacity,statuspath=.status.atProvider.desiredCapacity
// +kubebuilder:resource:scope=Namespaced,shortName=asg,categories={crossplane,managed,aws}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="MODE",type=string,JSONPath=".spec.forProvider.scalingMode"
// +kubebuilder:printcolumn:name="MIN",type=integer,JSONPath=".status.atProvider.minSize"
// +kubebuilder:printcolumn:name="DESIRED",type=integer,JSONPath=".status.atProvider.desiredCapacity"
// +kubebuilder:printcolumn:name="MAX",type=integer,JSONPath=".status.atProvider.maxSize"
// +kubebuilder:printcolumn:name="HEALTHY",type=integer,JSONPath=".status.atProvider.healthyCapacity"
// +kubebuilder:printcolumn:name="VERSION",type=string,JSONPath=".status.atProvider.launchTemplateVersion"
// +kubebuilder:printcolumn:name="OUTDATED",type=integer,JSONPath=".status.atProvider.instances.outdated"
// +kubebuilder:printcolumn:name="ROLLOUT",type=string,JSONPath=".status.conditions[?(@.type=='RolledOut')].reason"
// +kubebuilder:printcolumn:name="NODES",type=string,JSONPath=".status.nodes.summary"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".metadata.annotations.crossplane\\.io/external-name",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type AutoScalingGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the desired state of the group.
	Spec AutoScalingGroupSpec `json:"spec"`

	// Status is the observed state of the group.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status AutoScalingGroupStatus `json:"status,omitzero"`
}

// UnmarshalJSON reads a null instanceRefresh as an empty one, in a group that has had
// rollouts. Server-side apply stores null for an object whose last field it removes.
func (g *AutoScalingGroup) UnmarshalJSON(data []byte) error {
	type plain AutoScalingGroup
	if err := kjson.Unmarshal(data, (*plain)(g)); err != nil || g.Spec.ForProvider.InstanceRefresh != nil ||
		g.Status.AtProvider.Rollout == nil {
		return err
	}
	var stored struct {
		Spec struct {
			ForProvider struct{ InstanceRefresh json.RawMessage }
		}
	}
	err := json.Unmarshal(data, &stored)
	if stored.Spec.ForProvider.InstanceRefresh != nil {
		g.Spec.ForProvider.InstanceRefresh = &InstanceRefresh{}
	}
	return err
}

// GetManagedStatus returns Crossplane's part of the status.
func (g *AutoScalingGroup) GetManagedStatus() *xpv2.ManagedResourceStatus {
	return &g.Status.ManagedResourceStatus
}

// GetResourceStatus returns the part of the status that all managed kinds share.
func (g *AutoScalingGroup) GetResourceStatus() *ResourceStatus { return &g.Status.ResourceStatus }

// GetLastHandledReconcileAt returns the last reconcile request that was handled.
func (g *AutoScalingGroup) GetLastHandledReconcileAt() string {
	return g.Status.LastHandledReconcileAt
}

// SetLastHandledReconcileAt records that a reconcile request was handled.
func (g *AutoScalingGroup) SetLastHandledReconcileAt(token string) {
	g.Status.LastHandledReconcileAt = token
}

// AutoScalingGroupList is a list of AutoScalingGroups.
// +kubebuilder:object:root=true
type AutoScalingGroupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AutoScalingGroup `json:"items"`
}

func init() { register(&AutoScalingGroup{}, &AutoScalingGroupList{}) }
