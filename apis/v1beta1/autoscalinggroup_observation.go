package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AutoScalingGroupObservation is a group as AWS describes it. Its size does not
// grow with the number of instances. Nested settings have no schema, so that the
// spec's validation cannot refuse a value that AWS holds.
type AutoScalingGroupObservation struct {
	// AutoScalingGroupName is the group's name in AWS.
	// +optional
	AutoScalingGroupName string `json:"autoScalingGroupName,omitempty"`

	// ARN is the group's ARN.
	// +optional
	ARN string `json:"arn,omitempty"`

	// CreatedTime is when the group was created.
	// +optional
	CreatedTime *metav1.Time `json:"createdTime,omitempty"`

	// Status is set only while AWS deletes the group.
	// +optional
	Status string `json:"status,omitempty"`

	// MinSize is the smallest size of the group.
	// +optional
	MinSize *int32 `json:"minSize,omitempty"`

	// MaxSize is the largest size of the group.
	// +optional
	MaxSize *int32 `json:"maxSize,omitempty"`

	// DesiredCapacity is the live size of the group, whoever set it.
	// +optional
	DesiredCapacity *int32 `json:"desiredCapacity,omitempty"`

	// DesiredCapacityType is the unit of the sizes.
	// +optional
	DesiredCapacityType *string `json:"desiredCapacityType,omitempty"`

	// HealthyCapacity is the capacity of healthy, in-service instances. Weights count.
	// +optional
	HealthyCapacity *int32 `json:"healthyCapacity,omitempty"`

	// Instances counts the group's instances by state.
	// +optional
	Instances *InstanceCounts `json:"instances,omitempty"`

	// LastLaunchFailure is AWS's reason for the last failed launch, while the group
	// is short of instances.
	// +optional
	LastLaunchFailure string `json:"lastLaunchFailure,omitempty"`

	// LaunchTemplate is the template in use. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	LaunchTemplate *LaunchTemplateSpecification `json:"launchTemplate,omitempty"`

	// LaunchTemplateVersion is the version of the main template, in launchTemplate or
	// in the mixed instances policy.
	// +optional
	LaunchTemplateVersion string `json:"launchTemplateVersion,omitempty"`

	// MixedInstancesPolicy is the policy in use. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	MixedInstancesPolicy *MixedInstancesPolicy `json:"mixedInstancesPolicy,omitempty"`

	// LaunchConfigurationName is the launch configuration in use.
	// +optional
	LaunchConfigurationName *string `json:"launchConfigurationName,omitempty"`

	// VPCZoneIdentifier lists the group's subnets.
	// +optional
	VPCZoneIdentifier []string `json:"vpcZoneIdentifier,omitempty"`

	// AvailabilityZones lists the group's zones.
	// +optional
	AvailabilityZones []string `json:"availabilityZones,omitempty"`

	// AvailabilityZoneIDs lists the IDs of the group's zones.
	// +optional
	AvailabilityZoneIDs []string `json:"availabilityZoneIDs,omitempty"`

	// AvailabilityZoneDistribution spreads capacity. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AvailabilityZoneDistribution *AvailabilityZoneDistribution `json:"availabilityZoneDistribution,omitempty"`

	// AvailabilityZoneImpairmentPolicy covers zonal shifts. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	AvailabilityZoneImpairmentPolicy *AvailabilityZoneImpairmentPolicy `json:"availabilityZoneImpairmentPolicy,omitempty"`

	// PlacementGroup is the placement group in use.
	// +optional
	PlacementGroup *string `json:"placementGroup,omitempty"`

	// CapacityRebalance says whether Spot instances at risk are replaced.
	// +optional
	CapacityRebalance *bool `json:"capacityRebalance,omitempty"`

	// CapacityReservationSpecification covers reservations. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	CapacityReservationSpecification *CapacityReservationSpecification `json:"capacityReservationSpecification,omitempty"`

	// Context is reserved by AWS.
	// +optional
	Context *string `json:"context,omitempty"`

	// DefaultCooldown is the pause, in seconds, between simple scaling activities.
	// +optional
	DefaultCooldown *int32 `json:"defaultCooldown,omitempty"`

	// DefaultInstanceWarmup is how many seconds a new instance warms up.
	// +optional
	DefaultInstanceWarmup *int32 `json:"defaultInstanceWarmup,omitempty"`

	// DeletionProtection says which deletions AWS refuses.
	// +optional
	DeletionProtection string `json:"deletionProtection,omitempty"`

	// HealthCheckType lists the health checks in use.
	// +optional
	HealthCheckType *string `json:"healthCheckType,omitempty"`

	// HealthCheckGracePeriod is how many seconds a new instance may be unhealthy.
	// +optional
	HealthCheckGracePeriod *int32 `json:"healthCheckGracePeriod,omitempty"`

	// InstanceLifecyclePolicy says when instances are kept. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	InstanceLifecyclePolicy *InstanceLifecyclePolicy `json:"instanceLifecyclePolicy,omitempty"`

	// InstanceMaintenancePolicy bounds replacements. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	InstanceMaintenancePolicy *InstanceMaintenancePolicy `json:"instanceMaintenancePolicy,omitempty"`

	// MaxInstanceLifetime is the age, in seconds, at which instances are replaced.
	// +optional
	MaxInstanceLifetime *int32 `json:"maxInstanceLifetime,omitempty"`

	// NewInstancesProtectedFromScaleIn says whether new instances are protected.
	// +optional
	NewInstancesProtectedFromScaleIn *bool `json:"newInstancesProtectedFromScaleIn,omitempty"`

	// ServiceLinkedRoleARN is the role that Auto Scaling acts as.
	// +optional
	ServiceLinkedRoleARN *string `json:"serviceLinkedRoleARN,omitempty"`

	// TerminationPolicies choose which instance goes first.
	// +optional
	TerminationPolicies []string `json:"terminationPolicies,omitempty"`

	// Tags lists all of the group's tags, whoever made them.
	// +optional
	Tags []ObservedTag `json:"tags,omitempty"`

	// TargetGroupARNs lists all attached target groups.
	// +optional
	TargetGroupARNs []string `json:"targetGroupARNs,omitempty"`

	// LoadBalancerNames lists all attached Classic Load Balancers.
	// +optional
	LoadBalancerNames []string `json:"loadBalancerNames,omitempty"`

	// TrafficSources lists the identifiers of all attached traffic sources.
	// +optional
	TrafficSources []string `json:"trafficSources,omitempty"`

	// SuspendedProcesses lists all suspended processes.
	// +optional
	SuspendedProcesses []string `json:"suspendedProcesses,omitempty"`

	// EnabledMetrics lists all enabled group metrics.
	// +optional
	EnabledMetrics []string `json:"enabledMetrics,omitempty"`

	// WarmPool is the warm pool's configuration. It has the shape of the spec's field.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	WarmPool *WarmPool `json:"warmPool,omitempty"`

	// WarmPoolSize is the number of instances in the warm pool.
	// +optional
	WarmPoolSize int32 `json:"warmPoolSize,omitempty"`

	// WarmPoolStatus is PendingDelete while AWS deletes the warm pool.
	// +optional
	WarmPoolStatus string `json:"warmPoolStatus,omitempty"`

	// ScalingPolicies gives the ARNs of the declared scaling policies.
	// +optional
	ScalingPolicies []ObservedScalingPolicy `json:"scalingPolicies,omitempty"`

	// InstanceRefresh is the last refresh that the provider started.
	// +optional
	InstanceRefresh *ObservedInstanceRefresh `json:"instanceRefresh,omitempty"`

	// Rollout is what the RolledOut condition rests on.
	// +optional
	Rollout *ObservedRollout `json:"rollout,omitempty"`
}

// InstanceCounts counts a group's instances.
type InstanceCounts struct {
	// Total counts all instances outside the warm pool.
	Total int32 `json:"total"`

	// InService counts instances in service, healthy or not.
	InService int32 `json:"inService"`

	// Unhealthy counts instances that fail their health checks.
	Unhealthy int32 `json:"unhealthy"`

	// Pending counts instances that are launching.
	Pending int32 `json:"pending"`

	// Standby counts instances in standby.
	Standby int32 `json:"standby"`

	// Terminating counts instances that are terminating.
	Terminating int32 `json:"terminating"`

	// TerminatingWait counts terminating instances that a lifecycle hook holds.
	TerminatingWait int32 `json:"terminatingWait"`

	// Retained counts instances that the lifecycle policy kept.
	Retained int32 `json:"retained"`

	// Protected counts instances that are protected from scale-in.
	Protected int32 `json:"protected"`

	// Outdated counts live instances that do not run the declared launch source.
	// Versions with equal data are the same. It is absent under $Latest or $Default,
	// unless a LaunchTemplate resource says which version that is.
	// +optional
	Outdated *int32 `json:"outdated,omitempty"`
}

// An ObservedTag is a tag as AWS holds it.
type ObservedTag struct {
	// Key of the tag.
	Key string `json:"key"`

	// Value of the tag.
	Value string `json:"value"`

	// PropagateAtLaunch says whether new instances get the tag.
	PropagateAtLaunch bool `json:"propagateAtLaunch"`
}

// An ObservedScalingPolicy gives the ARN that a CloudWatch alarm needs.
type ObservedScalingPolicy struct {
	// PolicyName is the policy's name.
	PolicyName string `json:"policyName"`

	// PolicyARN is the policy's ARN.
	PolicyARN string `json:"policyARN"`
}

// An ObservedInstanceRefresh is the progress or result of an instance refresh.
type ObservedInstanceRefresh struct {
	// InstanceRefreshID is the refresh's ID.
	InstanceRefreshID string `json:"instanceRefreshID"`

	// Status is AWS's status, such as InProgress, Successful or RollbackSuccessful.
	Status string `json:"status"`

	// StatusReason is AWS's explanation of the status.
	// +optional
	StatusReason string `json:"statusReason,omitempty"`

	// Result is Succeeded, Failed, Aborted or Superseded. It is absent until the refresh has ended.
	// +optional
	Result RolloutResult `json:"result,omitempty"`

	// From names the versions that the refresh replaces.
	// +optional
	From string `json:"from,omitempty"`

	// To names the versions that it rolls out.
	// +optional
	To string `json:"to,omitempty"`

	// Cause says why it was started.
	// +optional
	Cause string `json:"cause,omitempty"`

	// PercentageComplete is how far the refresh has come.
	PercentageComplete int32 `json:"percentageComplete"`

	// InstancesToUpdate counts the instances still to be replaced.
	InstancesToUpdate int32 `json:"instancesToUpdate"`

	// StartTime is when the refresh began.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// EndTime is when the refresh ended.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
}
