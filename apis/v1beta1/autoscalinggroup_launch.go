package v1beta1

// A LaunchTemplateSpecification names one version of a launch template.
// +kubebuilder:validation:XValidation:rule="[has(self.launchTemplateID), has(self.launchTemplateName), has(self.launchTemplateIDRef), has(self.launchTemplateIDSelector)].filter(x, x).size() <= 1",message="set only one of launchTemplateID, launchTemplateName, launchTemplateIDRef and launchTemplateIDSelector"
// +kubebuilder:validation:MinProperties=1
type LaunchTemplateSpecification struct {
	// LaunchTemplateID is the ID of the template.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	LaunchTemplateID *string `json:"launchTemplateID,omitempty"`

	// LaunchTemplateIDRef names a LaunchTemplate to take launchTemplateID from.
	// +optional
	LaunchTemplateIDRef *Reference `json:"launchTemplateIDRef,omitempty"`

	// LaunchTemplateIDSelector selects a LaunchTemplate to take launchTemplateID from.
	// +optional
	LaunchTemplateIDSelector *Selector `json:"launchTemplateIDSelector,omitempty"`

	// LaunchTemplateName is the template's name in AWS.
	// +kubebuilder:validation:MinLength=3
	// +kubebuilder:validation:MaxLength=128
	// +optional
	LaunchTemplateName *string `json:"launchTemplateName,omitempty"`

	// Version is a version number, $Latest or $Default. Left out beside a
	// reference or selector, it follows the template's latest version number.
	// Otherwise AWS's default is $Default.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([1-9][0-9]*|\$Latest|\$Default)$`
	// +optional
	Version *string `json:"version,omitempty"`
}

// A MixedInstancesPolicy launches several instance types and purchase options.
type MixedInstancesPolicy struct {
	// LaunchTemplate is the template, and the instance types that override it.
	// +optional
	LaunchTemplate *MixedLaunchTemplate `json:"launchTemplate,omitempty"`

	// InstancesDistribution splits capacity between On-Demand and Spot. Changing
	// the split can make AWS replace running instances.
	// +optional
	InstancesDistribution *InstancesDistribution `json:"instancesDistribution,omitempty"`
}

// A MixedLaunchTemplate is a template, and the instance types that override it.
type MixedLaunchTemplate struct {
	// LaunchTemplateSpecification is the template for overrides that name none.
	// +optional
	LaunchTemplateSpecification *LaunchTemplateSpecification `json:"launchTemplateSpecification,omitempty"`

	// Overrides lists instance types in order of priority. The list is enforced as a whole.
	// +kubebuilder:validation:MaxItems=40
	// +kubebuilder:validation:XValidation:rule="self.all(o, has(o.weightedCapacity)) || self.all(o, !has(o.weightedCapacity))",message="weightedCapacity must be on all overrides or on none"
	// +optional
	Overrides []LaunchTemplateOverride `json:"overrides,omitempty"`
}

// A LaunchTemplateOverride is one instance type, or one set of requirements.
// +kubebuilder:validation:XValidation:rule="!has(self.instanceType) || !has(self.instanceRequirements)",message="set only one of instanceType and instanceRequirements"
// +kubebuilder:validation:XValidation:rule="!has(self.launchTemplateSpecification) || has(self.launchTemplateSpecification.launchTemplateID) || has(self.launchTemplateSpecification.launchTemplateName) || has(self.launchTemplateSpecification.launchTemplateIDRef) || has(self.launchTemplateSpecification.launchTemplateIDSelector)",message="say which template: set one of launchTemplateID, launchTemplateName, launchTemplateIDRef and launchTemplateIDSelector",fieldPath=".launchTemplateSpecification"
type LaunchTemplateOverride struct {
	// InstanceType, such as m7i.large.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	InstanceType *string `json:"instanceType,omitempty"`

	// InstanceRequirements chooses instance types by their attributes.
	// +optional
	InstanceRequirements *InstanceRequirements `json:"instanceRequirements,omitempty"`

	// WeightedCapacity is how many units, "1" to "999", an instance of this type
	// counts for. cluster-autoscaler does not understand weights.
	// +kubebuilder:validation:MaxLength=3
	// +kubebuilder:validation:Pattern=`^[1-9][0-9]{0,2}$`
	// +optional
	WeightedCapacity *string `json:"weightedCapacity,omitempty"`

	// LaunchTemplateSpecification is a template for this override alone.
	// +optional
	LaunchTemplateSpecification *LaunchTemplateSpecification `json:"launchTemplateSpecification,omitempty"`

	// ImageID is the AMI for this override. The ReplaceRootVolume refresh strategy
	// needs it on every override.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	ImageID *string `json:"imageID,omitempty"`
}

// InstancesDistribution splits capacity between On-Demand and Spot.
// +kubebuilder:validation:XValidation:rule="!has(self.spotInstancePools) || self.?spotAllocationStrategy.orValue('lowest-price') == 'lowest-price'",message="spotInstancePools applies only to the spotAllocationStrategy lowest-price",fieldPath=".spotInstancePools"
type InstancesDistribution struct {
	// OnDemandAllocationStrategy orders instance types for On-Demand launches.
	// AWS's default is prioritized, or lowest-price with instanceRequirements.
	// +kubebuilder:validation:Enum=prioritized;lowest-price
	// +optional
	OnDemandAllocationStrategy *string `json:"onDemandAllocationStrategy,omitempty"`

	// OnDemandBaseCapacity is the capacity that is always On-Demand. AWS's default is 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	OnDemandBaseCapacity *int32 `json:"onDemandBaseCapacity,omitempty"`

	// OnDemandPercentageAboveBaseCapacity is the On-Demand share of the rest. AWS's
	// default is 100; 0 is all Spot.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	OnDemandPercentageAboveBaseCapacity *int32 `json:"onDemandPercentageAboveBaseCapacity,omitempty"`

	// SpotAllocationStrategy chooses Spot pools. AWS's default is lowest-price, and
	// it recommends price-capacity-optimized.
	// +kubebuilder:validation:Enum=lowest-price;capacity-optimized;capacity-optimized-prioritized;price-capacity-optimized
	// +optional
	SpotAllocationStrategy *string `json:"spotAllocationStrategy,omitempty"`

	// SpotInstancePools is how many of the cheapest pools lowest-price uses. AWS's default is 2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=20
	// +optional
	SpotInstancePools *int32 `json:"spotInstancePools,omitempty"`

	// SpotMaxPrice is the most to pay for a unit and hour, such as "0.12". Empty,
	// AWS's default, is the On-Demand price.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([0-9]*\.?[0-9]+)?$`
	// +optional
	SpotMaxPrice *string `json:"spotMaxPrice,omitempty"`

	// DistributionSegments prefer reserved capacity of several types. AWS takes one
	// segment, in place of onDemandBaseCapacity and onDemandPercentageAboveBaseCapacity.
	// +kubebuilder:validation:MaxItems=20
	// +optional
	DistributionSegments []DistributionSegment `json:"distributionSegments,omitempty"`
}

// A DistributionSegment orders capacity types.
type DistributionSegment struct {
	// TargetCapacityTypes lists capacity types in order of priority.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:Enum=on-demand-capacity-reservation;capacity-block;interruptible-capacity-reservation;on-demand
	TargetCapacityTypes []string `json:"targetCapacityTypes"`
}
