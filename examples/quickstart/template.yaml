apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: workers
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: ami-0123456789abcdef0
      instanceType: m7i.large
