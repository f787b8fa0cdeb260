package digest

// launchSource is the part of the release's v1beta1.GroupSettings that it hashed.
type launchSource struct {
	LaunchTemplate          *templateSpecification `json:"launchTemplate,omitempty"`
	MixedInstancesPolicy    *mixedInstancesPolicy  `json:"mixedInstancesPolicy,omitempty"`
	LaunchConfigurationName *string                `json:"launchConfigurationName,omitempty"`

	// DeletionProtection is always empty. The release hashed the SDK's unset value for it.
	DeletionProtection string `json:"deletionProtection"`
}

type templateSpecification struct {
	LaunchTemplateID   *string `json:"launchTemplateID,omitempty"`
	LaunchTemplateName *string `json:"launchTemplateName,omitempty"`
	Version            *string `json:"version,omitempty"`
}

type mixedInstancesPolicy struct {
	LaunchTemplate *struct {
		LaunchTemplateSpecification *templateSpecification `json:"launchTemplateSpecification,omitempty"`
		Overrides                   []struct {
			InstanceType                *string                `json:"instanceType,omitempty"`
			InstanceRequirements        *instanceRequirements  `json:"instanceRequirements,omitempty"`
			WeightedCapacity            *string                `json:"weightedCapacity,omitempty"`
			LaunchTemplateSpecification *templateSpecification `json:"launchTemplateSpecification,omitempty"`
			ImageID                     *string                `json:"imageID,omitempty"`
		} `json:"overrides,omitempty"`
	} `json:"launchTemplate,omitempty"`
	InstancesDistribution *struct {
		OnDemandAllocationStrategy          *string `json:"onDemandAllocationStrategy,omitempty"`
		OnDemandBaseCapacity                *int32  `json:"onDemandBaseCapacity,omitempty"`
		OnDemandPercentageAboveBaseCapacity *int32  `json:"onDemandPercentageAboveBaseCapacity,omitempty"`
		SpotAllocationStrategy              *string `json:"spotAllocationStrategy,omitempty"`
		SpotInstancePools                   *int32  `json:"spotInstancePools,omitempty"`
		SpotMaxPrice                        *string `json:"spotMaxPrice,omitempty"`
		DistributionSegments                []struct {
			TargetCapacityTypes []string `json:"targetCapacityTypes"`
		} `json:"distributionSegments,omitempty"`
	} `json:"instancesDistribution,omitempty"`
}

type instanceRequirements struct {
	VCPUCount                  span[int32]    `json:"vcpuCount"`
	MemoryMiB                  span[int32]    `json:"memoryMiB"`
	MemoryGiBPerVCPU           *span[float64] `json:"memoryGiBPerVCPU,omitempty"`
	CPUManufacturers           []string       `json:"cpuManufacturers,omitempty"`
	InstanceGenerations        []string       `json:"instanceGenerations,omitempty"`
	AllowedInstanceTypes       []string       `json:"allowedInstanceTypes,omitempty"`
	ExcludedInstanceTypes      []string       `json:"excludedInstanceTypes,omitempty"`
	BareMetal                  string         `json:"bareMetal,omitempty"`
	BurstablePerformance       string         `json:"burstablePerformance,omitempty"`
	RequireHibernateSupport    *bool          `json:"requireHibernateSupport,omitempty"`
	LocalStorage               string         `json:"localStorage,omitempty"`
	LocalStorageTypes          []string       `json:"localStorageTypes,omitempty"`
	TotalLocalStorageGB        *span[float64] `json:"totalLocalStorageGB,omitempty"`
	BaselineEBSBandwidthMbps   *span[int32]   `json:"baselineEBSBandwidthMbps,omitempty"`
	BaselinePerformanceFactors *struct {
		CPU *struct {
			References []struct {
				InstanceFamily string `json:"instanceFamily"`
			} `json:"references,omitempty"`
		} `json:"cpu,omitempty"`
	} `json:"baselinePerformanceFactors,omitempty"`
	NetworkBandwidthGbps                           *span[float64] `json:"networkBandwidthGbps,omitempty"`
	NetworkInterfaceCount                          *span[int32]   `json:"networkInterfaceCount,omitempty"`
	AcceleratorCount                               *span[int32]   `json:"acceleratorCount,omitempty"`
	AcceleratorManufacturers                       []string       `json:"acceleratorManufacturers,omitempty"`
	AcceleratorNames                               []string       `json:"acceleratorNames,omitempty"`
	AcceleratorTypes                               []string       `json:"acceleratorTypes,omitempty"`
	AcceleratorTotalMemoryMiB                      *span[int32]   `json:"acceleratorTotalMemoryMiB,omitempty"`
	OnDemandMaxPricePercentageOverLowestPrice      *int32         `json:"onDemandMaxPricePercentageOverLowestPrice,omitempty"`
	SpotMaxPricePercentageOverLowestPrice          *int32         `json:"spotMaxPricePercentageOverLowestPrice,omitempty"`
	MaxSpotPriceAsPercentageOfOptimalOnDemandPrice *int32         `json:"maxSpotPriceAsPercentageOfOptimalOnDemandPrice,omitempty"`
}

type span[N int32 | float64] struct {
	Min *N `json:"min,omitempty"`
	Max *N `json:"max,omitempty"`
}
