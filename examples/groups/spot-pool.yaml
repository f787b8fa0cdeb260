# A Spot pool. Its types have one shape, because the autoscaler assumes the first.
# For instances that join EKS, take the template and the nodes block from examples/eks.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: spot
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: ami-0123456789abcdef0
      iamInstanceProfile: {name: prod-nodes}
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: spot
  namespace: default
spec:
  initProvider:
    desiredCapacity: 3
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 60
    mixedInstancesPolicy:
      launchTemplate:
        launchTemplateSpecification:
          launchTemplateIDRef: {name: spot}
        overrides:
          - instanceType: m7i.xlarge
          - instanceType: m6i.xlarge
          - instanceType: m6a.xlarge
      instancesDistribution:
        onDemandPercentageAboveBaseCapacity: 0
        spotAllocationStrategy: price-capacity-optimized
    vpcZoneIdentifier: [subnet-0123456789abcdefa, subnet-0123456789abcdefb]
    # An edit that would end these nodes is held until you add nodes (see docs/nodes.md).
    clusterAutoscaler:
      clusterName: prod
      labels: {capacity: spot}
