# The least that a group can launch from.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: minimal
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64
      instanceType: t3.micro
