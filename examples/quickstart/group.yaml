apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: workers
  namespace: default
spec:
  initProvider:
    desiredCapacity: 2
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 10
    launchTemplate:
      launchTemplateIDRef: {name: workers}
    vpcZoneIdentifier: [subnet-0123456789abcdefa, subnet-0123456789abcdefb]
    # An edit that would end these nodes is held until you add nodes (see docs/nodes.md).
    clusterAutoscaler:
      clusterName: prod
