apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {namespace: default, name: drained}
spec:
  forProvider:
    region: eu-west-1
    minSize: 1
    maxSize: 1
    vpcZoneIdentifier: [subnet-0ccccccccccccccc1]
    launchTemplate:
      launchTemplateIDRef: {name: drained}
    nodes: {source: InCluster}
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {namespace: default, name: drained}
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData: {imageID: ami-0123456789abcdef0, instanceType: m7i.large}
