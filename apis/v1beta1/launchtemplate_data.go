package v1beta1

// LaunchTemplateData is the content of one version of a launch template.
// +kubebuilder:validation:XValidation:rule="[has(self.instanceType), has(self.instanceRequirements)].filter(x, x).size() <= 1",message="set only one of instanceType and instanceRequirements"
// +kubebuilder:validation:XValidation:rule="[has(self.userData), has(self.userDataSecretRef)].filter(x, x).size() <= 1",message="set only one of userData and userDataSecretRef"
// +kubebuilder:validation:XValidation:rule="[(has(self.securityGroupIDs) && size(self.securityGroupIDs) > 0), (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs) > 0), has(self.securityGroupIDSelector)].filter(x, x).size() <= 1",message="set only one of securityGroupIDs, securityGroupIDRefs and securityGroupIDSelector"
// +kubebuilder:validation:XValidation:rule="!has(self.networkInterfaces) || size(self.networkInterfaces) == 0 || !((has(self.securityGroupIDs) && size(self.securityGroupIDs) > 0) || (has(self.securityGroupIDRefs) && size(self.securityGroupIDRefs) > 0) || has(self.securityGroupIDSelector))",message="with networkInterfaces, AWS takes security groups only from each interface: move securityGroupIDs to the interface's groups",fieldPath=".networkInterfaces"
type LaunchTemplateData struct {
	// ImageID is an AMI's ID, or resolve:ssm: and the name or ARN of a parameter that holds
	// one. AWS reads the parameter at each launch, so its changes make no new version:
	// prefer imageFrom.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2100
	// +optional
	ImageID *string `json:"imageID,omitempty"`

	// InstanceType is a type such as m7i.large.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	InstanceType string `json:"instanceType,omitempty"`

	// InstanceRequirements choose instance types by their attributes.
	// +optional
	InstanceRequirements *InstanceRequirements `json:"instanceRequirements,omitempty"`

	// KeyName is the name of the key pair for SSH.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	KeyName *string `json:"keyName,omitempty"`

	// UserData is plain text of at most 16 KiB, which the provider encodes. It never appears
	// in status, events or logs.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	// +optional
	UserData *string `json:"userData,omitempty"`

	// UserDataSecretRef takes the user data, text or binary, from a Secret in this namespace.
	// A change to it makes a new version.
	// +optional
	UserDataSecretRef *UserDataSecretRef `json:"userDataSecretRef,omitempty"`

	// IAMInstanceProfile gives instances their role.
	// +optional
	IAMInstanceProfile *IAMInstanceProfile `json:"iamInstanceProfile,omitempty"`

	// SecurityGroupIDs lists the security groups of a template that has no networkInterfaces.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	SecurityGroupIDs []string `json:"securityGroupIDs,omitempty"`

	// SecurityGroupIDRefs names SecurityGroups to take securityGroupIDs from.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	SecurityGroupIDRefs []Reference `json:"securityGroupIDRefs,omitempty"`

	// SecurityGroupIDSelector selects SecurityGroups to take securityGroupIDs from.
	// +optional
	SecurityGroupIDSelector *Selector `json:"securityGroupIDSelector,omitempty"`

	// BlockDeviceMappings add to or change the image's disks. Devices that others added are
	// kept.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=deviceName
	// +optional
	BlockDeviceMappings []BlockDeviceMapping `json:"blockDeviceMappings,omitempty"`

	// NetworkInterfaces are the instance's interfaces. Those that others added are kept.
	// +kubebuilder:validation:MaxItems=128
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.deviceIndex == b.deviceIndex && a.?networkCardIndex.orValue(0) == b.?networkCardIndex.orValue(0)))",message="two interfaces have the same deviceIndex on the same network card"
	// +optional
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`

	// TagSpecifications tag what a launch creates. Tags that others added are kept.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=resourceType
	// +optional
	TagSpecifications []TagSpecification `json:"tagSpecifications,omitempty"`

	// MetadataOptions configure the instance metadata service.
	// +optional
	MetadataOptions *MetadataOptions `json:"metadataOptions,omitempty"`

	// Monitoring configures CloudWatch metrics.
	// +optional
	Monitoring *Monitoring `json:"monitoring,omitempty"`

	// Placement says where instances run.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// CPUOptions set cores, threads and processor features.
	// +optional
	CPUOptions *CPUOptions `json:"cpuOptions,omitempty"`

	// CreditSpecification sets the CPU credits of T types.
	// +optional
	CreditSpecification *CreditSpecification `json:"creditSpecification,omitempty"`

	// InstanceMarketOptions buy Spot instances or Capacity Blocks. A group with a mixed
	// instances policy cannot use a template that asks for Spot.
	// +optional
	InstanceMarketOptions *InstanceMarketOptions `json:"instanceMarketOptions,omitempty"`

	// CapacityReservationSpecification says how Capacity Reservations are used.
	// +optional
	CapacityReservationSpecification *TemplateCapacityReservation `json:"capacityReservationSpecification,omitempty"`

	// PrivateDNSNameOptions set the instance's host name.
	// +optional
	PrivateDNSNameOptions *PrivateDNSNameOptions `json:"privateDNSNameOptions,omitempty"`

	// NetworkPerformanceOptions share bandwidth between the network and EBS.
	// +optional
	NetworkPerformanceOptions *NetworkPerformanceOptions `json:"networkPerformanceOptions,omitempty"`

	// EnclaveOptions configure Nitro Enclaves.
	// +optional
	EnclaveOptions *EnclaveOptions `json:"enclaveOptions,omitempty"`

	// HibernationOptions prepare instances for hibernation, as a hibernated warm pool needs.
	// +optional
	HibernationOptions *HibernationOptions `json:"hibernationOptions,omitempty"`

	// MaintenanceOptions say what happens when the hardware fails.
	// +optional
	MaintenanceOptions *MaintenanceOptions `json:"maintenanceOptions,omitempty"`

	// LicenseSpecifications attach License Manager configurations. Those that others added are
	// kept.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=licenseConfigurationARN
	// +optional
	LicenseSpecifications []LicenseSpecification `json:"licenseSpecifications,omitempty"`

	// EBSOptimized gives dedicated bandwidth to EBS, on the types where that is a choice.
	// +optional
	EBSOptimized *bool `json:"ebsOptimized,omitempty"`

	// DisableAPIStop turns on stop protection.
	// +optional
	DisableAPIStop *bool `json:"disableAPIStop,omitempty"`

	// DisableAPITermination turns on termination protection, which does not hold against Auto
	// Scaling.
	// +optional
	DisableAPITermination *bool `json:"disableAPITermination,omitempty"`

	// InstanceInitiatedShutdownBehavior is what a shutdown from inside does. AWS's default is
	// stop.
	// +kubebuilder:validation:Enum=stop;terminate
	// +optional
	InstanceInitiatedShutdownBehavior string `json:"instanceInitiatedShutdownBehavior,omitempty"`
}

// A UserDataSecretRef names one key of a Secret in the template's namespace.
type UserDataSecretRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`

	// Key that holds the user data.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// An IAMInstanceProfile names an instance profile.
// +kubebuilder:validation:XValidation:rule="[has(self.arn), has(self.arnRef), has(self.arnSelector), has(self.name), has(self.nameRef), has(self.nameSelector)].filter(x, x).size() == 1",message="set exactly one of arn, arnRef, arnSelector, name, nameRef and nameSelector"
type IAMInstanceProfile struct {
	// ARN of the instance profile.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	ARN *string `json:"arn,omitempty"`

	// ARNRef names an InstanceProfile to take arn from.
	// +optional
	ARNRef *Reference `json:"arnRef,omitempty"`

	// ARNSelector selects an InstanceProfile to take arn from.
	// +optional
	ARNSelector *Selector `json:"arnSelector,omitempty"`

	// Name of the instance profile.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Name *string `json:"name,omitempty"`

	// NameRef names an InstanceProfile to take name from.
	// +optional
	NameRef *Reference `json:"nameRef,omitempty"`

	// NameSelector selects an InstanceProfile to take name from.
	// +optional
	NameSelector *Selector `json:"nameSelector,omitempty"`
}

// A BlockDeviceMapping is one disk.
// +kubebuilder:validation:XValidation:rule="[has(self.ebs), has(self.virtualName), has(self.noDevice)].filter(x, x).size() <= 1",message="set only one of ebs, virtualName and noDevice"
type BlockDeviceMapping struct {
	// DeviceName is a name such as /dev/xvda.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	DeviceName string `json:"deviceName"`

	// EBS makes the device an EBS volume.
	// +optional
	EBS *EBSBlockDevice `json:"ebs,omitempty"`

	// VirtualName makes the device an instance store volume, such as ephemeral0.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	VirtualName *string `json:"virtualName,omitempty"`

	// NoDevice leaves out a device of the image, when it is the empty string.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	NoDevice *string `json:"noDevice,omitempty"`
}

// An EBSBlockDevice is an EBS volume that is made at launch.
// +kubebuilder:validation:XValidation:rule="[has(self.kmsKeyID), has(self.kmsKeyIDRef), has(self.kmsKeyIDSelector)].filter(x, x).size() <= 1",message="set only one of kmsKeyID, kmsKeyIDRef and kmsKeyIDSelector"
// +kubebuilder:validation:XValidation:rule="!(has(self.kmsKeyID) || has(self.kmsKeyIDRef) || has(self.kmsKeyIDSelector)) || self.?encrypted.orValue(true)",message="kmsKeyID cannot be combined with encrypted: false",fieldPath=".kmsKeyID"
type EBSBlockDevice struct {
	// VolumeSize is the size in GiB.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	VolumeSize *int32 `json:"volumeSize,omitempty"`

	// VolumeType is a type such as gp3 or io2.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +optional
	VolumeType string `json:"volumeType,omitempty"`

	// IOPS is the number of I/O operations a second, for gp3, io1 and io2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	IOPS *int32 `json:"iops,omitempty"`

	// Throughput is in MiB/s, for gp3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Throughput *int32 `json:"throughput,omitempty"`

	// Encrypted encrypts the volume.
	// +optional
	Encrypted *bool `json:"encrypted,omitempty"`

	// KMSKeyID is the ID, alias or ARN of the key, which the group's service-linked role must
	// be allowed to use.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	KMSKeyID *string `json:"kmsKeyID,omitempty"`

	// KMSKeyIDRef names a KMS Key to take kmsKeyID from.
	// +optional
	KMSKeyIDRef *Reference `json:"kmsKeyIDRef,omitempty"`

	// KMSKeyIDSelector selects a KMS Key to take kmsKeyID from.
	// +optional
	KMSKeyIDSelector *Selector `json:"kmsKeyIDSelector,omitempty"`

	// SnapshotID is the snapshot that the volume is made from.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	// +optional
	SnapshotID *string `json:"snapshotID,omitempty"`

	// VolumeInitializationRate is how fast the snapshot is copied in, in MiB/s.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	VolumeInitializationRate *int32 `json:"volumeInitializationRate,omitempty"`

	// DeleteOnTermination deletes the volume with its instance.
	// +optional
	DeleteOnTermination *bool `json:"deleteOnTermination,omitempty"`
}

// A TagSpecification tags one sort of resource that a launch creates.
type TagSpecification struct {
	// ResourceType is instance, volume, network-interface or spot-instances-request.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self != 'launch-template'",message="the template's own tags go in tags, beside launchTemplateData"
	ResourceType string `json:"resourceType"`

	// Tags to apply.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=key
	Tags []TemplateTag `json:"tags"`
}

// A LicenseSpecification names a License Manager configuration.
type LicenseSpecification struct {
	// LicenseConfigurationARN is the configuration's ARN.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	LicenseConfigurationARN string `json:"licenseConfigurationARN"`
}
