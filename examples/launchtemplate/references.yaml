# Takes its identifiers from another AWS provider's resources, and waits until they
# are ready. It needs cluster/rbac/references.yaml.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: referring
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: ami-0123456789abcdef0
      instanceRequirements:
        vcpuCount: {min: 4, max: 16}
        memoryMiB: {min: 16384}
      iamInstanceProfile:
        arnRef: {name: nodes}
      networkInterfaces:
        - deviceIndex: 0
          associatePublicIPAddress: false
          groupSelector:
            matchLabels: {role: node}
