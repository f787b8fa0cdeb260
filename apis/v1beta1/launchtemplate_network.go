package v1beta1

// A NetworkInterface is an interface that is made at launch.
// +kubebuilder:validation:XValidation:rule="[(has(self.groups) && size(self.groups) > 0), (has(self.groupRefs) && size(self.groupRefs) > 0), has(self.groupSelector)].filter(x, x).size() <= 1",message="set only one of groups, groupRefs and groupSelector"
// +kubebuilder:validation:XValidation:rule="[has(self.subnetID), has(self.subnetIDRef), has(self.subnetIDSelector)].filter(x, x).size() <= 1",message="set only one of subnetID, subnetIDRef and subnetIDSelector"
type NetworkInterface struct {
	// DeviceIndex is the interface's place on its network card. The primary interface has 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	DeviceIndex int32 `json:"deviceIndex"`

	// NetworkCardIndex is the network card. AWS's default is 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	NetworkCardIndex *int32 `json:"networkCardIndex,omitempty"`

	// InterfaceType is interface (AWS's default), efa or efa-only.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +optional
	InterfaceType *string `json:"interfaceType,omitempty"`

	// Description of the interface.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Description *string `json:"description,omitempty"`

	// Groups lists the IDs of the interface's security groups.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	Groups []string `json:"groups,omitempty"`

	// GroupRefs names SecurityGroups to take groups from.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	GroupRefs []Reference `json:"groupRefs,omitempty"`

	// GroupSelector selects SecurityGroups to take groups from.
	// +optional
	GroupSelector *Selector `json:"groupSelector,omitempty"`

	// SubnetID is the interface's subnet. A group uses its own subnets instead.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	SubnetID *string `json:"subnetID,omitempty"`

	// SubnetIDRef names a Subnet to take subnetID from.
	// +optional
	SubnetIDRef *Reference `json:"subnetIDRef,omitempty"`

	// SubnetIDSelector selects a Subnet to take subnetID from.
	// +optional
	SubnetIDSelector *Selector `json:"subnetIDSelector,omitempty"`

	// NetworkInterfaceID attaches an existing interface, which only one instance can have.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	NetworkInterfaceID *string `json:"networkInterfaceID,omitempty"`

	// AssociatePublicIPAddress gives a public IPv4 address. Left out, the subnet decides.
	// +optional
	AssociatePublicIPAddress *bool `json:"associatePublicIPAddress,omitempty"`

	// AssociateCarrierIPAddress gives a carrier address in a Wavelength Zone.
	// +optional
	AssociateCarrierIPAddress *bool `json:"associateCarrierIPAddress,omitempty"`

	// DeleteOnTermination deletes the interface with its instance.
	// +optional
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`

	// SecondaryPrivateIPAddressCount is the number of further private IPv4 addresses.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	SecondaryPrivateIPAddressCount *int32 `json:"secondaryPrivateIPAddressCount,omitempty"`

	// IPv4PrefixCount is the number of delegated IPv4 prefixes.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	IPv4PrefixCount *int32 `json:"ipv4PrefixCount,omitempty"`

	// IPv6AddressCount is the number of IPv6 addresses.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	IPv6AddressCount *int32 `json:"ipv6AddressCount,omitempty"`

	// IPv6PrefixCount is the number of delegated IPv6 prefixes.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	IPv6PrefixCount *int32 `json:"ipv6PrefixCount,omitempty"`

	// PrimaryIPv6 makes the first IPv6 address permanent.
	// +optional
	PrimaryIPv6 *bool `json:"primaryIPv6,omitempty"`

	// ENAQueueCount is the number of ENA queues.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	ENAQueueCount *int32 `json:"enaQueueCount,omitempty"`

	// ENASRDSpecification configures ENA Express.
	// +optional
	ENASRDSpecification *ENASRDSpecification `json:"enaSRDSpecification,omitempty"`

	// ConnectionTrackingSpecification sets how long idle connections are tracked.
	// +optional
	ConnectionTrackingSpecification *ConnectionTrackingSpecification `json:"connectionTrackingSpecification,omitempty"`
}

// ENASRDSpecification configures ENA Express.
type ENASRDSpecification struct {
	// ENASRDEnabled turns ENA Express on.
	// +optional
	ENASRDEnabled *bool `json:"enaSRDEnabled,omitempty"`

	// ENASRDUDPSpecification configures it for UDP.
	// +optional
	ENASRDUDPSpecification *ENASRDUDPSpecification `json:"enaSRDUDPSpecification,omitempty"`
}

// ENASRDUDPSpecification configures ENA Express for UDP.
type ENASRDUDPSpecification struct {
	// ENASRDUDPEnabled sends UDP through ENA Express too.
	// +optional
	ENASRDUDPEnabled *bool `json:"enaSRDUDPEnabled,omitempty"`
}

// ConnectionTrackingSpecification sets how long idle connections are tracked.
type ConnectionTrackingSpecification struct {
	// TCPEstablishedTimeout is in seconds, for established TCP connections.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	TCPEstablishedTimeout *int32 `json:"tcpEstablishedTimeout,omitempty"`

	// UDPStreamTimeout is in seconds, for UDP flows with more than one exchange.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	UDPStreamTimeout *int32 `json:"udpStreamTimeout,omitempty"`

	// UDPTimeout is in seconds, for other UDP flows.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	UDPTimeout *int32 `json:"udpTimeout,omitempty"`
}

// PrivateDNSNameOptions set an instance's host name.
type PrivateDNSNameOptions struct {
	// HostnameType bases the name on the IPv4 address or on the instance's ID.
	// +kubebuilder:validation:Enum=ip-name;resource-name
	// +optional
	HostnameType string `json:"hostnameType,omitempty"`

	// EnableResourceNameDNSARecord answers A queries for the name that is based on the ID.
	// +optional
	EnableResourceNameDNSARecord *bool `json:"enableResourceNameDNSARecord,omitempty"`

	// EnableResourceNameDNSAAAARecord answers AAAA queries for that name.
	// +optional
	EnableResourceNameDNSAAAARecord *bool `json:"enableResourceNameDNSAAAARecord,omitempty"`
}

// NetworkPerformanceOptions share bandwidth between the network and EBS.
type NetworkPerformanceOptions struct {
	// BandwidthWeighting raises the baseline bandwidth of the network (vpc-1) or of EBS
	// (ebs-1) at the other's cost, on the instance types that support it.
	// +kubebuilder:validation:Enum=default;vpc-1;ebs-1
	// +optional
	BandwidthWeighting string `json:"bandwidthWeighting,omitempty"`
}
