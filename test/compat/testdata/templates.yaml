# The release's code made each `want`. Never change one: see digests_test.go.
# `carried` is what the version before holds, under the SDK's names.
Minimal:
  declared: {imageID: ami-1}
  want: {firstDescription: "Made by Crossplane (ea924576ac838d64)", nextDescription: "Made by Crossplane (a2fd7fba6bbbd02a)", clientToken: "uid-6-6-718e480e69c84e58"}
EmptyAndEscapedValues:
  declared: {
    keyName: "<a&b> \u00e9\u2028", userData: "#!/bin/sh\necho \u00e9", ebsOptimized: false, monitoring: {}, securityGroupIDs: [sg-2, sg-1],
    securityGroupIDRefs: [{name: nodes}], tagSpecifications: [{resourceType: volume, tags: [{key: z}, {key: a, value: ""}]}]}
  want: {firstDescription: "Made by Crossplane (648e5f2157da3083)", nextDescription: "Made by Crossplane (3021f0d8ea7dfd59)", clientToken: "uid-6-6-418603a86fdc2d84"}
InstanceType:
  declared: {
    imageID: "resolve:ssm:/nodes/ami", instanceType: m7i.large, keyName: ssh, userData: "#!/bin/sh",
    iamInstanceProfile: {arn: "arn:aws:iam::123456789012:instance-profile/nodes"}, securityGroupIDs: [sg-1, sg-2],
    blockDeviceMappings: [
      {deviceName: /dev/xvda, ebs: {volumeSize: 80, volumeType: gp3, iops: 4000, throughput: 200, encrypted: true, kmsKeyID: alias/k,
        snapshotID: snap-1, volumeInitializationRate: 100, deleteOnTermination: false}},
      {deviceName: /dev/xvdb, virtualName: ephemeral0}, {deviceName: /dev/xvdc, noDevice: ""}],
    tagSpecifications: [{resourceType: instance, tags: [{key: a, value: b}, {key: c, value: d}]}, {resourceType: volume, tags: [{key: e, value: f}]}],
    metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2, httpProtocolIPv6: enabled, instanceMetadataTags: disabled},
    monitoring: {enabled: false},
    placement: {groupName: spread, partitionNumber: 1, availabilityZone: eu-west-1a, tenancy: host, hostID: h-1, affinity: host},
    cpuOptions: {coreCount: 2, threadsPerCore: 1, amdSEVSNP: disabled, nestedVirtualization: enabled}, creditSpecification: {cpuCredits: standard},
    instanceMarketOptions: {marketType: spot, spotOptions: {maxPrice: "0.5", spotInstanceType: one-time, instanceInterruptionBehavior: terminate}},
    capacityReservationSpecification: {capacityReservationPreference: capacity-reservations-only, capacityReservationTarget: {capacityReservationID: cr-1}},
    privateDNSNameOptions: {hostnameType: resource-name, enableResourceNameDNSARecord: true, enableResourceNameDNSAAAARecord: false},
    enclaveOptions: {enabled: false}, hibernationOptions: {configured: true}, maintenanceOptions: {autoRecovery: disabled},
    licenseSpecifications: [{licenseConfigurationARN: "arn:licence"}],
    ebsOptimized: true, disableAPIStop: false, disableAPITermination: false, instanceInitiatedShutdownBehavior: terminate}
  want: {firstDescription: "Made by Crossplane (daa80a03e3667ec0)", nextDescription: "Made by Crossplane (8ded39c89d4512cd)", clientToken: "uid-6-6-010cfaba741cfaed"}
InterfacesAndRequirements:
  declared: {
    iamInstanceProfile: {name: nodes}, placement: {groupID: pg-1, availabilityZoneID: euw1-az1, hostResourceGroupARN: "arn:hosts"},
    capacityReservationSpecification: {capacityReservationTarget: {capacityReservationResourceGroupARN: "arn:reservations"}},
    networkInterfaces: [{deviceIndex: 0, networkCardIndex: 0, interfaceType: efa, description: primary, groups: [sg-1, sg-2], subnetID: subnet-1,
      associatePublicIPAddress: false, associateCarrierIPAddress: false, deleteOnTermination: true, secondaryPrivateIPAddressCount: 0,
      ipv4PrefixCount: 1, ipv6AddressCount: 1, ipv6PrefixCount: 1, primaryIPv6: true, enaQueueCount: 4,
      enaSRDSpecification: {enaSRDEnabled: true, enaSRDUDPSpecification: {enaSRDUDPEnabled: true}},
      connectionTrackingSpecification: {tcpEstablishedTimeout: 60, udpStreamTimeout: 60, udpTimeout: 30}},
      {deviceIndex: 1, networkCardIndex: 1, networkInterfaceID: eni-1}],
    instanceRequirements: {vcpuCount: {min: 0, max: 8}, memoryMiB: {min: 1, max: 2}, memoryGiBPerVCPU: {min: 0.5, max: 4}, cpuManufacturers: [amd, intel],
      instanceGenerations: [current], allowedInstanceTypes: ["m7*"], bareMetal: excluded, burstablePerformance: included, requireHibernateSupport: false,
      localStorage: required, localStorageTypes: [ssd], totalLocalStorageGB: {min: 1, max: 2}, baselineEBSBandwidthMbps: {min: 1, max: 2},
      baselinePerformanceFactors: {cpu: {references: [{instanceFamily: c6i}]}}, networkBandwidthGbps: {min: 1, max: 2}, networkInterfaceCount: {min: 1, max: 2},
      acceleratorCount: {min: 0, max: 0}, acceleratorManufacturers: [nvidia], acceleratorNames: [a100], acceleratorTypes: [gpu],
      acceleratorTotalMemoryMiB: {min: 1, max: 2}, onDemandMaxPricePercentageOverLowestPrice: 20, spotMaxPricePercentageOverLowestPrice: 50}}
  want: {firstDescription: "Made by Crossplane (e017e464a864627e)", nextDescription: "Made by Crossplane (21479f4a62bcd3a9)", clientToken: "uid-6-6-985459c72f2a1f6f"}
ExcludedTypes:
  declared: {
    instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}, excludedInstanceTypes: ["t*"], maxSpotPriceAsPercentageOfOptimalOnDemandPrice: 90}}
  want: {firstDescription: "Made by Crossplane (24cf69a3857ded6c)", nextDescription: "Made by Crossplane (19ebe7f33403ced4)", clientToken: "uid-6-6-c34f7a333975fc3b"}
SettingsWithNoAPIField:
  declared: {imageID: ami-1}
  carried: {
    KernelId: aki-1, RamDiskId: ari-1, SecurityGroups: [b, a], NetworkPerformanceOptions: {BandwidthWeighting: vpc-1},
    ElasticGpuSpecifications: [{Type: eg1.medium}], ElasticInferenceAccelerators: [{Type: eia1.medium, Count: 1}],
    InstanceMarketOptions: {MarketType: spot, SpotOptions: {BlockDurationMinutes: 60, ValidUntil: "2030-01-02T03:04:05Z"}},
    Placement: {SpreadDomain: d}, BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {EbsCardIndex: 1}}],
    SecondaryInterfaces: [{DeviceIndex: 1, InterfaceType: secondary, PrivateIpAddresses: [{PrivateIpAddress: 10.0.0.2}]}],
    NetworkInterfaces: [{DeviceIndex: 0, PrivateIpAddress: 10.0.0.1, PrivateIpAddresses: [{Primary: true, PrivateIpAddress: 10.0.0.1}],
      Ipv4Prefixes: [{Ipv4Prefix: 10.0.1.0/28}], Ipv6Addresses: [{Ipv6Address: "fd00::1"}], Ipv6Prefixes: [{Ipv6Prefix: "fd00::/80"}]}]}
  want: {firstDescription: "Made by Crossplane (ea924576ac838d64)", nextDescription: "Made by Crossplane (a2fd7fba6bbbd02a)", clientToken: "uid-6-6-53c19f28af1f224a"}
