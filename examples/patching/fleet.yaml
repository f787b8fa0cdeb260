# A fleet that patches itself: three groups follow EKS's image in waves, at night. docs/patching.md explains it.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {name: prod-nodes}
spec:
  forProvider:
    region: eu-west-1
    imageFrom:
      ssmParameter: /aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id
      minAge: 72h
    launchTemplateData:
      instanceType: m7i.large
      iamInstanceProfile: {name: prod-nodes}
      securityGroupIDs: [sg-0123456789abcdef0]
      tagSpecifications:
        - {resourceType: instance, tags: [{key: kubernetes.io/cluster/prod, value: owned}]}
      # docs/eks.md says where these values come from.
      userData: |
        apiVersion: node.eks.aws/v1alpha1
        kind: NodeConfig
        spec:
          cluster:
            name: prod
            apiServerEndpoint: https://replace-me.example
            certificateAuthority: cmVwbGFjZS1tZQ==
            cidr: 172.20.0.0/16
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: canary, labels: {fleet: prod}}
spec:
  initProvider: {desiredCapacity: 1}
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 1
    maxSize: 5
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    launchTemplate:
      launchTemplateIDRef: {name: prod-nodes}
    clusterAutoscaler: {clusterName: prod}
    nodes: {source: EKS, eksClusterName: prod, repair: {}}
    instanceRefresh:
      sequence: {name: prod, wave: 0}
      # The pods judge the image for this long before the next wave starts.
      preferences: {bakeTime: 900}
      windows:
        - {schedule: "0 2 * * MON-THU", duration: 4h, timeZone: Europe/Berlin}
      freezes:
        - {from: "2027-11-25T00:00:00Z", until: "2027-11-30T00:00:00Z"}
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: apps, labels: {fleet: prod}}
spec:
  initProvider: {desiredCapacity: 3}
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 1
    maxSize: 15
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    launchTemplate:
      launchTemplateIDRef: {name: prod-nodes}
    clusterAutoscaler: {clusterName: prod}
    nodes: {source: EKS, eksClusterName: prod, repair: {}}
    instanceRefresh:
      sequence: {name: prod, wave: 1}
      windows:
        - {schedule: "0 2 * * MON-THU", duration: 4h, timeZone: Europe/Berlin}
      freezes:
        - {from: "2027-11-25T00:00:00Z", until: "2027-11-30T00:00:00Z"}
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: stateful, labels: {fleet: prod}}
spec:
  initProvider: {desiredCapacity: 2}
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 1
    maxSize: 10
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    launchTemplate:
      launchTemplateIDRef: {name: prod-nodes}
    clusterAutoscaler: {clusterName: prod}
    nodes: {source: EKS, eksClusterName: prod, repair: {}}
    instanceRefresh:
      sequence: {name: prod, wave: 2}
      windows:
        - {schedule: "0 2 * * MON-THU", duration: 4h, timeZone: Europe/Berlin}
      freezes:
        - {from: "2027-11-25T00:00:00Z", until: "2027-11-30T00:00:00Z"}
