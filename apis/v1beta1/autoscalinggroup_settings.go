package v1beta1

// GroupSettings describe the group in AWS.
// +kubebuilder:validation:XValidation:rule="!has(self.minSize) || !has(self.maxSize) || self.minSize <= self.maxSize",message="minSize must not be greater than maxSize",fieldPath=".minSize"
// +kubebuilder:validation:XValidation:rule="[has(self.launchTemplate), has(self.mixedInstancesPolicy), has(self.launchConfigurationName)].filter(x, x).size() <= 1",message="a group has one launch source: set only one of launchTemplate, mixedInstancesPolicy and launchConfigurationName"
// +kubebuilder:validation:XValidation:rule="[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier) > 0), (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs) > 0), has(self.vpcZoneIdentifierSelector)].filter(x, x).size() <= 1",message="set only one of vpcZoneIdentifier, vpcZoneIdentifierRefs and vpcZoneIdentifierSelector"
// +kubebuilder:validation:XValidation:rule="[(has(self.vpcZoneIdentifier) && size(self.vpcZoneIdentifier) > 0) || (has(self.vpcZoneIdentifierRefs) && size(self.vpcZoneIdentifierRefs) > 0) || has(self.vpcZoneIdentifierSelector), (has(self.availabilityZones) && size(self.availabilityZones) > 0), (has(self.availabilityZoneIDs) && size(self.availabilityZoneIDs) > 0)].filter(x, x).size() <= 1",message="set only one of vpcZoneIdentifier, availabilityZones and availabilityZoneIDs: AWS takes the zones from the subnets"
// +kubebuilder:validation:XValidation:rule="[has(self.placementGroup), has(self.placementGroupRef), has(self.placementGroupSelector)].filter(x, x).size() <= 1",message="set only one of placementGroup, placementGroupRef and placementGroupSelector"
// +kubebuilder:validation:XValidation:rule="[has(self.serviceLinkedRoleARN), has(self.serviceLinkedRoleARNRef), has(self.serviceLinkedRoleARNSelector)].filter(x, x).size() <= 1",message="set only one of serviceLinkedRoleARN, serviceLinkedRoleARNRef and serviceLinkedRoleARNSelector"
// +kubebuilder:validation:XValidation:rule="[(has(self.targetGroupARNs) && size(self.targetGroupARNs) > 0), (has(self.targetGroupARNRefs) && size(self.targetGroupARNRefs) > 0), has(self.targetGroupARNSelector)].filter(x, x).size() <= 1",message="set only one of targetGroupARNs, targetGroupARNRefs and targetGroupARNSelector"
// +kubebuilder:validation:XValidation:rule="[(has(self.loadBalancerNames) && size(self.loadBalancerNames) > 0), (has(self.loadBalancerNameRefs) && size(self.loadBalancerNameRefs) > 0), has(self.loadBalancerNameSelector)].filter(x, x).size() <= 1",message="set only one of loadBalancerNames, loadBalancerNameRefs and loadBalancerNameSelector"
// +kubebuilder:validation:XValidation:rule="!has(self.tags) || size(self.tags) <= 49",message="too many tags: AWS allows 50, and the provider's owner tag is one of them",fieldPath=".tags"
// +kubebuilder:validation:XValidation:rule="!has(self.clusterAutoscaler) || (has(self.tags) ? size(self.tags) : 0) + (has(self.clusterAutoscaler.labels) ? size(self.clusterAutoscaler.labels) : 0) + (has(self.clusterAutoscaler.taints) ? size(self.clusterAutoscaler.taints) : 0) + (has(self.clusterAutoscaler.resources) ? size(self.clusterAutoscaler.resources) : 0) + (has(self.clusterAutoscaler.options) ? [has(self.clusterAutoscaler.options.scaleDownUtilizationThreshold), has(self.clusterAutoscaler.options.scaleDownGPUUtilizationThreshold), has(self.clusterAutoscaler.options.scaleDownUnneededTime), has(self.clusterAutoscaler.options.scaleDownUnreadyTime), has(self.clusterAutoscaler.options.ignoreDaemonSetsUtilization)].filter(x, x).size() : 0) <= 47",message="too many tags: AWS allows 50, ownership and discovery take 3, and each label, taint, resource and option takes one beside those in tags",fieldPath=".clusterAutoscaler"
type GroupSettings struct {
	// MinSize is the smallest size of the group, in weight units if the overrides
	// have weights. AWS keeps it when it is removed.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MinSize *int32 `json:"minSize,omitempty"`

	// MaxSize is the largest size of the group. AWS keeps it when it is removed.
	// See maxSizeReduction before lowering it under the live size.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxSize *int32 `json:"maxSize,omitempty"`

	// DesiredCapacity is the size of the group. It starts at minSize if unset. It
	// is enforced only in forProvider with scalingMode Managed, and removing it
	// leaves the size as it stands.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	DesiredCapacity *int32 `json:"desiredCapacity,omitempty"`

	// DesiredCapacityType is the unit of the three sizes. vcpu and memory-mib need
	// instanceRequirements. AWS's default is units.
	// +kubebuilder:validation:Enum=units;vcpu;memory-mib
	// +optional
	DesiredCapacityType *string `json:"desiredCapacityType,omitempty"`

	// LaunchTemplate is the template that instances are launched from.
	// +optional
	LaunchTemplate *LaunchTemplateSpecification `json:"launchTemplate,omitempty"`

	// MixedInstancesPolicy launches several instance types, and Spot beside
	// On-Demand instances.
	// +optional
	MixedInstancesPolicy *MixedInstancesPolicy `json:"mixedInstancesPolicy,omitempty"`

	// LaunchConfigurationName is the legacy launch configuration that instances
	// are launched from.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	LaunchConfigurationName *string `json:"launchConfigurationName,omitempty"`

	// VPCZoneIdentifier lists the IDs of the subnets that instances are launched
	// in. AWS keeps them when the field is removed.
	// +kubebuilder:validation:MaxItems=320
	// +kubebuilder:validation:items:MaxLength=64
	// +kubebuilder:validation:items:Pattern=`^[^,\s]+$`
	// +optional
	VPCZoneIdentifier []string `json:"vpcZoneIdentifier,omitempty"`

	// VPCZoneIdentifierRefs names Subnets to take vpcZoneIdentifier from.
	// +kubebuilder:validation:MaxItems=320
	// +optional
	VPCZoneIdentifierRefs []Reference `json:"vpcZoneIdentifierRefs,omitempty"`

	// VPCZoneIdentifierSelector selects Subnets to take vpcZoneIdentifier from.
	// +optional
	VPCZoneIdentifierSelector *Selector `json:"vpcZoneIdentifierSelector,omitempty"`

	// AvailabilityZones lists the zones whose default subnets are used, in place of
	// vpcZoneIdentifier. AWS keeps them when the field is removed.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	AvailabilityZones []string `json:"availabilityZones,omitempty"`

	// AvailabilityZoneIDs is availabilityZones by zone ID, such as euw1-az1.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	AvailabilityZoneIDs []string `json:"availabilityZoneIDs,omitempty"`

	// AvailabilityZoneDistribution says how capacity is spread over zones.
	// +optional
	AvailabilityZoneDistribution *AvailabilityZoneDistribution `json:"availabilityZoneDistribution,omitempty"`

	// AvailabilityZoneImpairmentPolicy says what happens during a zonal shift.
	// +optional
	AvailabilityZoneImpairmentPolicy *AvailabilityZoneImpairmentPolicy `json:"availabilityZoneImpairmentPolicy,omitempty"`

	// PlacementGroup is the name of the placement group that instances are
	// launched in. Empty means none.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	PlacementGroup *string `json:"placementGroup,omitempty"`

	// PlacementGroupRef names a PlacementGroup to take placementGroup from.
	// +optional
	PlacementGroupRef *Reference `json:"placementGroupRef,omitempty"`

	// PlacementGroupSelector selects a PlacementGroup to take placementGroup from.
	// +optional
	PlacementGroupSelector *Selector `json:"placementGroupSelector,omitempty"`

	// CapacityRebalance replaces Spot instances that are at raised risk of
	// interruption. AWS's default is false.
	// +optional
	CapacityRebalance *bool `json:"capacityRebalance,omitempty"`

	// CapacityReservationSpecification says how Capacity Reservations are used.
	// +optional
	CapacityReservationSpecification *CapacityReservationSpecification `json:"capacityReservationSpecification,omitempty"`

	// Context is reserved by AWS. Set it only when AWS asks you to.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Context *string `json:"context,omitempty"`

	// DefaultCooldown is the pause, in seconds, between two simple scaling
	// activities. AWS's default is 300.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	DefaultCooldown *int32 `json:"defaultCooldown,omitempty"`

	// DefaultInstanceWarmup is how many seconds a new instance takes before its
	// metrics count. 0 differs from unset, which -1 stands for.
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	DefaultInstanceWarmup *int32 `json:"defaultInstanceWarmup,omitempty"`

	// DeletionProtection makes AWS refuse forced deletion, or any deletion, of the
	// group. AWS's default is none.
	// +kubebuilder:validation:Enum=none;prevent-force-deletion;prevent-all-deletion
	// +optional
	DeletionProtection *string `json:"deletionProtection,omitempty"`

	// HealthCheckType is EC2 (AWS's default), or any of EBS, ELB and VPC_LATTICE
	// joined by commas. EC2 checks always run.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^(EC2|EBS|ELB|VPC_LATTICE)(, ?(EC2|EBS|ELB|VPC_LATTICE))*$`
	// +optional
	HealthCheckType *string `json:"healthCheckType,omitempty"`

	// HealthCheckGracePeriod is how many seconds a new instance may be unhealthy
	// before it is replaced. AWS's default is 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	HealthCheckGracePeriod *int32 `json:"healthCheckGracePeriod,omitempty"`

	// InstanceLifecyclePolicy says when instances are kept instead of terminated.
	// +optional
	InstanceLifecyclePolicy *InstanceLifecyclePolicy `json:"instanceLifecyclePolicy,omitempty"`

	// InstanceMaintenancePolicy bounds healthy capacity while instances are replaced.
	// +optional
	InstanceMaintenancePolicy *InstanceMaintenancePolicy `json:"instanceMaintenancePolicy,omitempty"`

	// MaxInstanceLifetime replaces instances that are older than this many
	// seconds. Setting it can start replacements at once. AWS's default is 0: never.
	// +kubebuilder:validation:XValidation:rule="self == 0 || self >= 86400",message="maxInstanceLifetime must be 0, or at least 86400 (one day)"
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxInstanceLifetime *int32 `json:"maxInstanceLifetime,omitempty"`

	// NewInstancesProtectedFromScaleIn protects instances launched from now on
	// from scale-in. Protected instances block deletion. AWS's default is false.
	// +optional
	NewInstancesProtectedFromScaleIn *bool `json:"newInstancesProtectedFromScaleIn,omitempty"`

	// ServiceLinkedRoleARN is the role that Auto Scaling acts as. AWS's default is
	// AWSServiceRoleForAutoScaling.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1600
	// +optional
	ServiceLinkedRoleARN *string `json:"serviceLinkedRoleARN,omitempty"`

	// ServiceLinkedRoleARNRef names a ServiceLinkedRole to take serviceLinkedRoleARN from.
	// +optional
	ServiceLinkedRoleARNRef *Reference `json:"serviceLinkedRoleARNRef,omitempty"`

	// ServiceLinkedRoleARNSelector selects a ServiceLinkedRole to take serviceLinkedRoleARN from.
	// +optional
	ServiceLinkedRoleARNSelector *Selector `json:"serviceLinkedRoleARNSelector,omitempty"`

	// TerminationPolicies choose, in order, which instance goes first on scale-in:
	// Default, AllocationStrategy, ClosestToNextInstanceHour, NewestInstance,
	// OldestInstance, OldestLaunchConfiguration, OldestLaunchTemplate, or a Lambda
	// function's ARN. AWS's default is Default.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1600
	// +optional
	TerminationPolicies []string `json:"terminationPolicies,omitempty"`

	// Tags of the group. Tags that others made are left alone. Running instances
	// are not retagged.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.key == b.key))",message="duplicate tag key: each key may appear only once"
	// +listType=map
	// +listMapKey=key
	// +optional
	Tags []Tag `json:"tags,omitempty"`

	// ClusterAutoscaler sets the tags by which cluster-autoscaler finds the group
	// and scales it from zero. It needs scalingMode External.
	// +optional
	ClusterAutoscaler *ClusterAutoscaler `json:"clusterAutoscaler,omitempty"`

	// TargetGroupARNs lists the load balancer target groups that instances join.
	// Target groups that others attached are left alone.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=511
	// +optional
	TargetGroupARNs []string `json:"targetGroupARNs,omitempty"`

	// TargetGroupARNRefs names target groups to take targetGroupARNs from.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	TargetGroupARNRefs []Reference `json:"targetGroupARNRefs,omitempty"`

	// TargetGroupARNSelector selects target groups to take targetGroupARNs from.
	// +optional
	TargetGroupARNSelector *Selector `json:"targetGroupARNSelector,omitempty"`

	// LoadBalancerNames lists the Classic Load Balancers that instances join.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	LoadBalancerNames []string `json:"loadBalancerNames,omitempty"`

	// LoadBalancerNameRefs names ELBs to take loadBalancerNames from.
	// +kubebuilder:validation:MaxItems=50
	// +optional
	LoadBalancerNameRefs []Reference `json:"loadBalancerNameRefs,omitempty"`

	// LoadBalancerNameSelector selects ELBs to take loadBalancerNames from.
	// +optional
	LoadBalancerNameSelector *Selector `json:"loadBalancerNameSelector,omitempty"`

	// TrafficSources lists load balancers and target groups of any type. VPC
	// Lattice target groups can be attached only here.
	// +kubebuilder:validation:MaxItems=105
	// +optional
	TrafficSources []TrafficSource `json:"trafficSources,omitempty"`

	// SuspendedProcesses lists the processes to suspend. Those that others
	// suspended are left alone.
	// +kubebuilder:validation:MaxItems=9
	// +kubebuilder:validation:items:Enum=Launch;Terminate;AddToLoadBalancer;AlarmNotification;AZRebalance;HealthCheck;InstanceRefresh;ReplaceUnhealthy;ScheduledActions
	// +listType=set
	// +optional
	SuspendedProcesses []string `json:"suspendedProcesses,omitempty"`

	// EnabledMetrics lists the group metrics, such as GroupDesiredCapacity, that
	// are sent to CloudWatch each minute.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +listType=set
	// +optional
	EnabledMetrics []string `json:"enabledMetrics,omitempty"`

	// NotificationConfigurations send launches and terminations to SNS topics.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	NotificationConfigurations []NotificationConfiguration `json:"notificationConfigurations,omitempty"`

	// LifecycleHooks pause instances as they launch or terminate.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=lifecycleHookName
	// +optional
	LifecycleHooks []LifecycleHook `json:"lifecycleHooks,omitempty"`

	// WarmPool keeps initialised instances beside the group, for fast scale-out.
	// +optional
	WarmPool *WarmPool `json:"warmPool,omitempty"`

	// ScalingPolicies resize the group by metrics. Their ARNs are in
	// status.atProvider.scalingPolicies.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=policyName
	// +optional
	ScalingPolicies []ScalingPolicy `json:"scalingPolicies,omitempty"`

	// ScheduledActions resize the group at set times.
	// +kubebuilder:validation:MaxItems=125
	// +listType=map
	// +listMapKey=scheduledActionName
	// +optional
	ScheduledActions []ScheduledAction `json:"scheduledActions,omitempty"`
}

// A Tag is a key and a value on a group.
type Tag struct {
	// Key of the tag.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="!self.lowerAscii().startsWith('aws:')",message="tag keys that start with aws: are reserved by AWS"
	// +kubebuilder:validation:XValidation:rule="self != 'autoscaling.aws.m.crossplane.io/owner'",message="the owner tag is set by the provider"
	Key string `json:"key"`

	// Value of the tag.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Value string `json:"value,omitempty"`

	// PropagateAtLaunch copies the tag to instances launched from now on. Left
	// out, it is false for a new tag and kept for an existing one.
	// +optional
	PropagateAtLaunch *bool `json:"propagateAtLaunch,omitempty"`
}

// AvailabilityZoneDistribution says how capacity is spread over zones.
type AvailabilityZoneDistribution struct {
	// CapacityDistributionStrategy says whether a launch that fails in one zone
	// may go to another. AWS's default is balanced-best-effort.
	// +kubebuilder:validation:Enum=balanced-only;balanced-best-effort;reservations-then-balanced
	// +optional
	CapacityDistributionStrategy string `json:"capacityDistributionStrategy,omitempty"`
}

// AvailabilityZoneImpairmentPolicy says what happens during a zonal shift.
type AvailabilityZoneImpairmentPolicy struct {
	// ZonalShiftEnabled lets the group take part in zonal shifts. AWS's default is false.
	// +optional
	ZonalShiftEnabled *bool `json:"zonalShiftEnabled,omitempty"`

	// ImpairedZoneHealthCheckBehavior says whether unhealthy instances in the
	// impaired zone are replaced. AWS keeps it when it is removed.
	// +kubebuilder:validation:Enum=ReplaceUnhealthy;IgnoreUnhealthy
	// +optional
	ImpairedZoneHealthCheckBehavior string `json:"impairedZoneHealthCheckBehavior,omitempty"`
}

// CapacityReservationSpecification says how Capacity Reservations are used.
// +kubebuilder:validation:XValidation:rule="!has(self.capacityReservationTarget) || self.?capacityReservationPreference.orValue('unset') != 'none'",message="capacityReservationTarget cannot be combined with the preference none"
type CapacityReservationSpecification struct {
	// CapacityReservationPreference says whether instances must, may or must not
	// use a reservation. With default, the launch template decides.
	// +kubebuilder:validation:Enum=capacity-reservations-only;capacity-reservations-first;none;default
	// +optional
	CapacityReservationPreference string `json:"capacityReservationPreference,omitempty"`

	// CapacityReservationTarget names the reservations to use.
	// +optional
	CapacityReservationTarget *CapacityReservationTarget `json:"capacityReservationTarget,omitempty"`
}

// CapacityReservationTarget names Capacity Reservations.
type CapacityReservationTarget struct {
	// CapacityReservationIDs lists reservations by ID.
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	CapacityReservationIDs []string `json:"capacityReservationIDs,omitempty"`

	// CapacityReservationResourceGroupARNs lists resource groups of reservations.
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=1600
	// +optional
	CapacityReservationResourceGroupARNs []string `json:"capacityReservationResourceGroupARNs,omitempty"`
}

// InstanceLifecyclePolicy says when instances are kept instead of terminated.
type InstanceLifecyclePolicy struct {
	// RetentionTriggers are the events that keep an instance.
	// +optional
	RetentionTriggers *RetentionTriggers `json:"retentionTriggers,omitempty"`
}

// RetentionTriggers are the events that keep an instance.
type RetentionTriggers struct {
	// TerminateHookAbandon says what happens when a termination hook is abandoned.
	// Retained instances are still billed. AWS's default is terminate.
	// +kubebuilder:validation:Enum=retain;terminate
	// +optional
	TerminateHookAbandon string `json:"terminateHookAbandon,omitempty"`
}

// InstanceMaintenancePolicy bounds healthy capacity while instances are replaced.
// +kubebuilder:validation:XValidation:rule="(self.minHealthyPercentage == -1 && self.maxHealthyPercentage == -1) || (self.minHealthyPercentage >= 0 && self.maxHealthyPercentage >= 100 && self.maxHealthyPercentage - self.minHealthyPercentage <= 100)",message="minHealthyPercentage must be 0 to 100 and maxHealthyPercentage 100 to 200, at most 100 apart; or both -1 for no policy"
type InstanceMaintenancePolicy struct {
	// MinHealthyPercentage is the share of the desired capacity that stays in service.
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=100
	MinHealthyPercentage int32 `json:"minHealthyPercentage"`

	// MaxHealthyPercentage is the share of the desired capacity that may run at once.
	// +kubebuilder:validation:Minimum=-1
	// +kubebuilder:validation:Maximum=200
	MaxHealthyPercentage int32 `json:"maxHealthyPercentage"`
}
