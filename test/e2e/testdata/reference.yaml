apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {namespace: default, name: referrer}
spec:
  forProvider:
    region: eu-west-1
    minSize: 0
    maxSize: 1
    vpcZoneIdentifierRefs: [{name: private}]
    launchTemplate:
      launchTemplateIDRef: {name: referrer}
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {namespace: default, name: referrer}
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData: {imageID: ami-0123456789abcdef0, instanceType: m7i.large}
