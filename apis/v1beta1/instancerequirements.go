package v1beta1

// InstanceRequirements choose instance types by their attributes.
// +kubebuilder:validation:XValidation:rule="[(has(self.allowedInstanceTypes) && size(self.allowedInstanceTypes) > 0), (has(self.excludedInstanceTypes) && size(self.excludedInstanceTypes) > 0)].filter(x, x).size() <= 1",message="set only one of allowedInstanceTypes and excludedInstanceTypes"
// +kubebuilder:validation:XValidation:rule="[has(self.spotMaxPricePercentageOverLowestPrice), has(self.maxSpotPriceAsPercentageOfOptimalOnDemandPrice)].filter(x, x).size() <= 1",message="set only one of spotMaxPricePercentageOverLowestPrice and maxSpotPriceAsPercentageOfOptimalOnDemandPrice"
type InstanceRequirements struct {
	// VCPUCount is the range of vCPUs. Its min is required.
	// +kubebuilder:validation:XValidation:rule="has(self.min)",message="min is required"
	VCPUCount IntRange `json:"vcpuCount"`

	// MemoryMiB is the range of memory. Its min is required.
	// +kubebuilder:validation:XValidation:rule="has(self.min)",message="min is required"
	MemoryMiB IntRange `json:"memoryMiB"`

	// MemoryGiBPerVCPU is the range of memory for each vCPU.
	// +optional
	MemoryGiBPerVCPU *FloatRange `json:"memoryGiBPerVCPU,omitempty"`

	// CPUManufacturers limits the CPU's maker: intel, amd, amazon-web-services or apple.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	CPUManufacturers []string `json:"cpuManufacturers,omitempty"`

	// InstanceGenerations limits the generation of instance types.
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:Enum=current;previous
	// +optional
	InstanceGenerations []string `json:"instanceGenerations,omitempty"`

	// AllowedInstanceTypes lists the only types to consider. * is a wildcard, as in m7*.
	// +kubebuilder:validation:MaxItems=400
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=30
	// +optional
	AllowedInstanceTypes []string `json:"allowedInstanceTypes,omitempty"`

	// ExcludedInstanceTypes lists types never to use. * is a wildcard.
	// +kubebuilder:validation:MaxItems=400
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=30
	// +optional
	ExcludedInstanceTypes []string `json:"excludedInstanceTypes,omitempty"`

	// BareMetal says whether bare metal types are used. AWS's default is excluded.
	// +kubebuilder:validation:Enum=included;excluded;required
	// +optional
	BareMetal string `json:"bareMetal,omitempty"`

	// BurstablePerformance says whether T types are used. AWS's default is excluded.
	// +kubebuilder:validation:Enum=included;excluded;required
	// +optional
	BurstablePerformance string `json:"burstablePerformance,omitempty"`

	// RequireHibernateSupport allows only types that can hibernate.
	// +optional
	RequireHibernateSupport *bool `json:"requireHibernateSupport,omitempty"`

	// LocalStorage says whether types with instance storage are used. AWS's default is included.
	// +kubebuilder:validation:Enum=included;excluded;required
	// +optional
	LocalStorage string `json:"localStorage,omitempty"`

	// LocalStorageTypes limits the kind of instance storage.
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:Enum=hdd;ssd
	// +optional
	LocalStorageTypes []string `json:"localStorageTypes,omitempty"`

	// TotalLocalStorageGB is the range of instance storage.
	// +optional
	TotalLocalStorageGB *FloatRange `json:"totalLocalStorageGB,omitempty"`

	// BaselineEBSBandwidthMbps is the range of baseline bandwidth to EBS.
	// +optional
	BaselineEBSBandwidthMbps *IntRange `json:"baselineEBSBandwidthMbps,omitempty"`

	// BaselinePerformanceFactors allows only types that are as fast as a given family.
	// +optional
	BaselinePerformanceFactors *BaselinePerformanceFactors `json:"baselinePerformanceFactors,omitempty"`

	// NetworkBandwidthGbps is the range of network bandwidth.
	// +optional
	NetworkBandwidthGbps *FloatRange `json:"networkBandwidthGbps,omitempty"`

	// NetworkInterfaceCount is the range of network interfaces.
	// +optional
	NetworkInterfaceCount *IntRange `json:"networkInterfaceCount,omitempty"`

	// AcceleratorCount is the range of accelerators. A max of 0 excludes them.
	// +optional
	AcceleratorCount *IntRange `json:"acceleratorCount,omitempty"`

	// AcceleratorManufacturers limits the accelerator's maker, such as nvidia.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	AcceleratorManufacturers []string `json:"acceleratorManufacturers,omitempty"`

	// AcceleratorNames limits the accelerator's model, such as a100.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	AcceleratorNames []string `json:"acceleratorNames,omitempty"`

	// AcceleratorTypes limits the kind of accelerator, such as gpu, fpga or inference.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=64
	// +optional
	AcceleratorTypes []string `json:"acceleratorTypes,omitempty"`

	// AcceleratorTotalMemoryMiB is the range of accelerator memory.
	// +optional
	AcceleratorTotalMemoryMiB *IntRange `json:"acceleratorTotalMemoryMiB,omitempty"`

	// OnDemandMaxPricePercentageOverLowestPrice excludes On-Demand types that cost this much
	// more than the cheapest match. AWS's default is 20.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	OnDemandMaxPricePercentageOverLowestPrice *int32 `json:"onDemandMaxPricePercentageOverLowestPrice,omitempty"`

	// SpotMaxPricePercentageOverLowestPrice excludes Spot types that cost this much more
	// than the cheapest match.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	SpotMaxPricePercentageOverLowestPrice *int32 `json:"spotMaxPricePercentageOverLowestPrice,omitempty"`

	// MaxSpotPriceAsPercentageOfOptimalOnDemandPrice excludes Spot types that cost more than
	// this share of the cheapest match's On-Demand price.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	MaxSpotPriceAsPercentageOfOptimalOnDemandPrice *int32 `json:"maxSpotPriceAsPercentageOfOptimalOnDemandPrice,omitempty"`
}

// An IntRange bounds a whole number.
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || self.min <= self.max",message="min must not be greater than max"
type IntRange struct {
	// Min is the least allowed. Left out, there is no lower bound.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Min *int32 `json:"min,omitempty"`

	// Max is the most allowed. Left out, there is no upper bound.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Max *int32 `json:"max,omitempty"`
}

// A FloatRange bounds a number.
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || self.min <= self.max",message="min must not be greater than max"
type FloatRange struct {
	// Min is the least allowed. Left out, there is no lower bound.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Min *float64 `json:"min,omitempty"`

	// Max is the most allowed. Left out, there is no upper bound.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Max *float64 `json:"max,omitempty"`
}

// BaselinePerformanceFactors allow only types that are as fast as a given family.
type BaselinePerformanceFactors struct {
	// CPU sets the baseline for CPU performance.
	// +optional
	CPU *CPUPerformanceFactor `json:"cpu,omitempty"`
}

// A CPUPerformanceFactor is a baseline for CPU performance.
type CPUPerformanceFactor struct {
	// References names the family to compare with. AWS takes one.
	// +kubebuilder:validation:MaxItems=10
	// +optional
	References []PerformanceFactorReference `json:"references,omitempty"`
}

// A PerformanceFactorReference names an instance family.
type PerformanceFactorReference struct {
	// InstanceFamily is a family such as c6i.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	InstanceFamily string `json:"instanceFamily"`
}
