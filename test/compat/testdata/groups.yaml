# The release's code made each `want`. Never change one: see digests_test.go.
# A source that AWS cannot take as a refresh's desired configuration has no request.
TemplateByID:
  source: {launchTemplate: {launchTemplateID: lt-1, version: "2"}}
  want: {launch: "8f4642ee9a99f665", request: "a31cbfed56900455"}
TemplateByReference:
  source: {launchTemplate: {launchTemplateID: lt-1, launchTemplateIDRef: {name: nodes}, version: "2"}, maxSize: 5, deletionProtection: none}
  want: {launch: "8f4642ee9a99f665", request: "a31cbfed56900455"}
TemplateByName:
  source: {launchTemplate: {launchTemplateName: nodes}}
  want: {launch: "90f552de5264a997", request: "132f6a8b033411fd"}
LaunchConfiguration:
  source: {launchConfigurationName: "<old & plain>"}
  want: {launch: "753e3b077f9f41f6"}
MixedTypes:
  source:
    mixedInstancesPolicy:
      launchTemplate:
        launchTemplateSpecification: {launchTemplateID: lt-1, version: "2"}
        overrides:
        - {instanceType: m7i.large, imageID: ami-1}
        - {instanceType: m7g.large, launchTemplateSpecification: {launchTemplateName: arm, version: "3"}}
      instancesDistribution: {onDemandAllocationStrategy: prioritized, onDemandBaseCapacity: 0, onDemandPercentageAboveBaseCapacity: 25,
        spotAllocationStrategy: lowest-price, spotInstancePools: 3, spotMaxPrice: "", distributionSegments: [{targetCapacityTypes: [on-demand]}]}
  want: {launch: "53b501477eb4d29b", request: "4a0ac6d95969b04c"}
MixedWeights:
  source:
    mixedInstancesPolicy:
      launchTemplate:
        launchTemplateSpecification: {launchTemplateName: nodes, version: "2"}
        overrides: [{instanceType: m7i.large, weightedCapacity: "1"}, {instanceType: m7i.xlarge, weightedCapacity: "2"}]
      instancesDistribution: {}
  want: {launch: "fd716e275d7fb0cd"}
MixedRequirements:
  source:
    mixedInstancesPolicy:
      launchTemplate:
        launchTemplateSpecification: {launchTemplateID: lt-1, version: "2"}
        overrides:
        - instanceRequirements: {vcpuCount: {min: 0, max: 8}, memoryMiB: {min: 1, max: 2}, memoryGiBPerVCPU: {min: 0.5, max: 4}, cpuManufacturers: [amd, intel],
          instanceGenerations: [current], allowedInstanceTypes: ["m7*"], bareMetal: excluded, burstablePerformance: included, requireHibernateSupport: false,
          localStorage: required, localStorageTypes: [ssd], totalLocalStorageGB: {min: 1, max: 2}, baselineEBSBandwidthMbps: {min: 1, max: 2},
          baselinePerformanceFactors: {cpu: {references: [{instanceFamily: c6i}]}}, networkBandwidthGbps: {min: 1, max: 2}, networkInterfaceCount: {min: 1, max: 2},
          acceleratorCount: {min: 0, max: 0}, acceleratorManufacturers: [nvidia], acceleratorNames: [a100], acceleratorTypes: [gpu],
          acceleratorTotalMemoryMiB: {min: 1, max: 2}, onDemandMaxPricePercentageOverLowestPrice: 20, spotMaxPricePercentageOverLowestPrice: 50}
        - instanceRequirements: {vcpuCount: {min: 1}, memoryMiB: {min: 1}, excludedInstanceTypes: ["t*"], acceleratorCount: {},
          maxSpotPriceAsPercentageOfOptimalOnDemandPrice: 90}
  want: {launch: "41e5df2275927a3d"}
