package v1beta1

// MetadataOptions configure the instance metadata service.
type MetadataOptions struct {
	// HTTPEndpoint turns the service on or off.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +optional
	HTTPEndpoint string `json:"httpEndpoint,omitempty"`

	// HTTPTokens set to required allows IMDSv2 only.
	// +kubebuilder:validation:Enum=optional;required
	// +optional
	HTTPTokens string `json:"httpTokens,omitempty"`

	// HTTPPutResponseHopLimit is how far a token may travel. Pods outside the host's network
	// need 2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	HTTPPutResponseHopLimit *int32 `json:"httpPutResponseHopLimit,omitempty"`

	// HTTPProtocolIPv6 serves the metadata over IPv6 too.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +optional
	HTTPProtocolIPv6 string `json:"httpProtocolIPv6,omitempty"`

	// InstanceMetadataTags serves the instance's tags. AWS then refuses tag keys that hold a
	// slash, such as Kubernetes's.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +optional
	InstanceMetadataTags string `json:"instanceMetadataTags,omitempty"`
}

// Monitoring configures CloudWatch metrics.
type Monitoring struct {
	// Enabled sends metrics each minute instead of every five.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
}

// Placement says where instances run.
// +kubebuilder:validation:XValidation:rule="[has(self.groupName), has(self.groupNameRef), has(self.groupNameSelector), has(self.groupID)].filter(x, x).size() <= 1",message="set only one of groupName, groupNameRef, groupNameSelector and groupID"
// +kubebuilder:validation:XValidation:rule="[has(self.availabilityZone), has(self.availabilityZoneID)].filter(x, x).size() <= 1",message="set only one of availabilityZone and availabilityZoneID"
// +kubebuilder:validation:XValidation:rule="[has(self.hostID), has(self.hostResourceGroupARN)].filter(x, x).size() <= 1",message="set only one of hostID and hostResourceGroupARN"
type Placement struct {
	// GroupName is the name of a placement group.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	GroupName *string `json:"groupName,omitempty"`

	// GroupNameRef names a PlacementGroup to take groupName from.
	// +optional
	GroupNameRef *Reference `json:"groupNameRef,omitempty"`

	// GroupNameSelector selects a PlacementGroup to take groupName from.
	// +optional
	GroupNameSelector *Selector `json:"groupNameSelector,omitempty"`

	// GroupID is the ID of a placement group, as a shared one needs.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	GroupID *string `json:"groupID,omitempty"`

	// PartitionNumber is the partition of a partition placement group.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	PartitionNumber *int32 `json:"partitionNumber,omitempty"`

	// AvailabilityZone is the zone. A group uses its own zones instead.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	AvailabilityZone *string `json:"availabilityZone,omitempty"`

	// AvailabilityZoneID is the zone by ID.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	AvailabilityZoneID *string `json:"availabilityZoneID,omitempty"`

	// Tenancy says whether the hardware is shared.
	// +kubebuilder:validation:Enum=default;dedicated;host
	// +optional
	Tenancy string `json:"tenancy,omitempty"`

	// HostID is a Dedicated Host.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	HostID *string `json:"hostID,omitempty"`

	// HostResourceGroupARN is a group of Dedicated Hosts.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	HostResourceGroupARN *string `json:"hostResourceGroupARN,omitempty"`

	// Affinity is host to restart an instance on the same Dedicated Host, or default.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Affinity *string `json:"affinity,omitempty"`
}

// CPUOptions set cores, threads and processor features.
type CPUOptions struct {
	// CoreCount is the number of cores.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	CoreCount *int32 `json:"coreCount,omitempty"`

	// ThreadsPerCore is 1 to turn multithreading off.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ThreadsPerCore *int32 `json:"threadsPerCore,omitempty"`

	// AMDSEVSNP turns on AMD's memory encryption.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +optional
	AMDSEVSNP string `json:"amdSEVSNP,omitempty"`

	// NestedVirtualization lets the instance run virtual machines.
	// +kubebuilder:validation:Enum=enabled;disabled
	// +optional
	NestedVirtualization string `json:"nestedVirtualization,omitempty"`
}

// CreditSpecification sets the CPU credits of T types.
type CreditSpecification struct {
	// CPUCredits is unlimited to burst beyond the earned credits, at a price.
	// +kubebuilder:validation:Enum=standard;unlimited
	CPUCredits string `json:"cpuCredits"`
}

// InstanceMarketOptions buy instances other than On-Demand.
// +kubebuilder:validation:XValidation:rule="!has(self.spotOptions) || self.marketType == 'spot'",message="spotOptions needs marketType: spot",fieldPath=".spotOptions"
type InstanceMarketOptions struct {
	// MarketType is a market such as spot or capacity-block.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	MarketType string `json:"marketType"`

	// SpotOptions configure Spot requests.
	// +optional
	SpotOptions *SpotOptions `json:"spotOptions,omitempty"`
}

// SpotOptions configure Spot requests.
type SpotOptions struct {
	// MaxPrice is the most to pay for an hour, in dollars. AWS's default is the On-Demand
	// price.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^[0-9]*\.?[0-9]+$`
	// +optional
	MaxPrice *string `json:"maxPrice,omitempty"`

	// SpotInstanceType is the kind of request. Groups support one-time only.
	// +kubebuilder:validation:Enum=one-time;persistent
	// +optional
	SpotInstanceType string `json:"spotInstanceType,omitempty"`

	// InstanceInterruptionBehavior is what an interruption does. Groups support terminate
	// only.
	// +kubebuilder:validation:Enum=terminate;stop;hibernate
	// +optional
	InstanceInterruptionBehavior string `json:"instanceInterruptionBehavior,omitempty"`
}

// TemplateCapacityReservation says how instances use Capacity Reservations.
// +kubebuilder:validation:XValidation:rule="!has(self.capacityReservationTarget) || !has(self.capacityReservationPreference) || !(self.capacityReservationPreference in ['open', 'none'])",message="capacityReservationTarget cannot be combined with the preference open or none"
type TemplateCapacityReservation struct {
	// CapacityReservationPreference says whether instances must, may or must not use a
	// reservation.
	// +kubebuilder:validation:Enum=capacity-reservations-only;open;none
	// +optional
	CapacityReservationPreference string `json:"capacityReservationPreference,omitempty"`

	// CapacityReservationTarget names the reservation to use.
	// +optional
	CapacityReservationTarget *TemplateReservationTarget `json:"capacityReservationTarget,omitempty"`
}

// TemplateReservationTarget names a Capacity Reservation or a group of them.
// +kubebuilder:validation:XValidation:rule="has(self.capacityReservationID) != has(self.capacityReservationResourceGroupARN)",message="set exactly one of capacityReservationID and capacityReservationResourceGroupARN"
type TemplateReservationTarget struct {
	// CapacityReservationID is one reservation.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	CapacityReservationID *string `json:"capacityReservationID,omitempty"`

	// CapacityReservationResourceGroupARN is a resource group of reservations.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	CapacityReservationResourceGroupARN *string `json:"capacityReservationResourceGroupARN,omitempty"`
}

// EnclaveOptions configure Nitro Enclaves.
type EnclaveOptions struct {
	// Enabled lets the instance run enclaves.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
}

// HibernationOptions prepare instances for hibernation.
type HibernationOptions struct {
	// Configured lets the instance hibernate.
	// +optional
	Configured *bool `json:"configured,omitempty"`
}

// MaintenanceOptions say what happens when the hardware fails.
type MaintenanceOptions struct {
	// AutoRecovery set to disabled stops AWS from moving the instance to other hardware.
	// +kubebuilder:validation:Enum=default;disabled
	// +optional
	AutoRecovery string `json:"autoRecovery,omitempty"`
}
