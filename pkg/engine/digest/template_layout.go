package digest

import "time"

// versionRequest is CreateLaunchTemplateVersionInput as the release's SDK had it.
//
//nolint:revive // The digest holds the SDK's spelling of each name.
type versionRequest struct {
	LaunchTemplateData *templateData
	ClientToken        *string
	DryRun             *bool
	LaunchTemplateId   *string
	LaunchTemplateName *string
	ResolveAlias       *bool
	SourceVersion      *string
	VersionDescription *string
}

// templateData is RequestLaunchTemplateData as the release's SDK had it.
//
//nolint:revive // The digest holds the SDK's spelling of each name.
type templateData struct {
	BlockDeviceMappings []struct {
		DeviceName *string
		Ebs        *struct {
			DeleteOnTermination      *bool
			EbsCardIndex             *int32
			Encrypted                *bool
			Iops                     *int32
			KmsKeyId                 *string
			SnapshotId               *string
			Throughput               *int32
			VolumeInitializationRate *int32
			VolumeSize               *int32
			VolumeType               string
		}
		NoDevice    *string
		VirtualName *string
	}
	CapacityReservationSpecification *struct {
		CapacityReservationPreference string
		CapacityReservationTarget     *struct{ CapacityReservationId, CapacityReservationResourceGroupArn *string }
	}
	CpuOptions *struct {
		AmdSevSnp            string
		CoreCount            *int32
		NestedVirtualization string
		ThreadsPerCore       *int32
	}
	CreditSpecification          *struct{ CpuCredits *string }
	DisableApiStop               *bool
	DisableApiTermination        *bool
	EbsOptimized                 *bool
	ElasticGpuSpecifications     []struct{ Type *string }
	ElasticInferenceAccelerators []struct {
		Type  *string
		Count *int32
	}
	EnclaveOptions                    *struct{ Enabled *bool }
	HibernationOptions                *struct{ Configured *bool }
	IamInstanceProfile                *struct{ Arn, Name *string }
	ImageId                           *string
	InstanceInitiatedShutdownBehavior string
	InstanceMarketOptions             *struct {
		MarketType  string
		SpotOptions *struct {
			BlockDurationMinutes         *int32
			InstanceInterruptionBehavior string
			MaxPrice                     *string
			SpotInstanceType             string
			ValidUntil                   *time.Time
		}
	}
	InstanceRequirements *struct {
		MemoryMiB                  *struct{ Min, Max *int32 }
		VCpuCount                  *struct{ Min, Max *int32 }
		AcceleratorCount           *struct{ Max, Min *int32 }
		AcceleratorManufacturers   []string
		AcceleratorNames           []string
		AcceleratorTotalMemoryMiB  *struct{ Max, Min *int32 }
		AcceleratorTypes           []string
		AllowedInstanceTypes       []string
		BareMetal                  string
		BaselineEbsBandwidthMbps   *struct{ Max, Min *int32 }
		BaselinePerformanceFactors *struct {
			Cpu *struct {
				References []struct{ InstanceFamily *string }
			}
		}
		BurstablePerformance                           string
		CpuManufacturers                               []string
		ExcludedInstanceTypes                          []string
		InstanceGenerations                            []string
		LocalStorage                                   string
		LocalStorageTypes                              []string
		MaxSpotPriceAsPercentageOfOptimalOnDemandPrice *int32
		MemoryGiBPerVCpu                               *struct{ Max, Min *float64 }
		NetworkBandwidthGbps                           *struct{ Max, Min *float64 }
		NetworkInterfaceCount                          *struct{ Max, Min *int32 }
		OnDemandMaxPricePercentageOverLowestPrice      *int32
		RequireEncryptionInTransit                     *bool
		RequireHibernateSupport                        *bool
		SpotMaxPricePercentageOverLowestPrice          *int32
		TotalLocalStorageGB                            *struct{ Max, Min *float64 }
	}
	InstanceType          string
	KernelId              *string
	KeyName               *string
	LicenseSpecifications []struct{ LicenseConfigurationArn *string }
	MaintenanceOptions    *struct{ AutoRecovery string }
	MetadataOptions       *struct {
		HttpEndpoint            string
		HttpProtocolIpv6        string
		HttpPutResponseHopLimit *int32
		HttpTokens              string
		InstanceMetadataTags    string
	}
	Monitoring *struct {
		Enabled           *bool
		MetricCategoryIds []string
	}
	NetworkInterfaces []struct {
		AssociateCarrierIpAddress       *bool
		AssociatePublicIpAddress        *bool
		ConnectionTrackingSpecification *struct {
			TcpEstablishedTimeout *int32
			UdpStreamTimeout      *int32
			UdpTimeout            *int32
		}
		DeleteOnTermination *bool
		Description         *string
		DeviceIndex         *int32
		EnaQueueCount       *int32
		EnaSrdSpecification *struct {
			EnaSrdEnabled          *bool
			EnaSrdUdpSpecification *struct{ EnaSrdUdpEnabled *bool }
		}
		Groups             []string
		InterfaceType      *string
		Ipv4PrefixCount    *int32
		Ipv4Prefixes       []struct{ Ipv4Prefix *string }
		Ipv6AddressCount   *int32
		Ipv6Addresses      []struct{ Ipv6Address *string }
		Ipv6PrefixCount    *int32
		Ipv6Prefixes       []struct{ Ipv6Prefix *string }
		NetworkCardIndex   *int32
		NetworkInterfaceId *string
		PrimaryIpv6        *bool
		PrivateIpAddress   *string
		PrivateIpAddresses []struct {
			Primary          *bool
			PrivateIpAddress *string
		}
		SecondaryPrivateIpAddressCount *int32
		SubnetId                       *string
	}
	NetworkPerformanceOptions *struct{ BandwidthWeighting string }
	Operator                  *struct{ Principal *string }
	Placement                 *struct {
		Affinity             *string
		AvailabilityZone     *string
		AvailabilityZoneId   *string
		GroupId              *string
		GroupName            *string
		HostId               *string
		HostResourceGroupArn *string
		PartitionNumber      *int32
		SpreadDomain         *string
		Tenancy              string
	}
	PrivateDnsNameOptions *struct {
		EnableResourceNameDnsAAAARecord *bool
		EnableResourceNameDnsARecord    *bool
		HostnameType                    string
	}
	RamDiskId           *string
	SecondaryInterfaces []struct {
		DeleteOnTermination   *bool
		DeviceIndex           *int32
		InterfaceType         string
		NetworkCardIndex      *int32
		PrivateIpAddressCount *int32
		PrivateIpAddresses    []struct{ PrivateIpAddress *string }
		SecondarySubnetId     *string
	}
	SecurityGroupIds  []string
	SecurityGroups    []string
	TagSpecifications []struct {
		ResourceType string
		Tags         []struct{ Key, Value *string }
	}
	UserData *string
}
