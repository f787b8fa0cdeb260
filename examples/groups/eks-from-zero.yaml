# A self-managed EKS node group that cluster-autoscaler scales from zero. The
# labels and taints stand twice: the kubelet gives them to real nodes, and
# clusterAutoscaler tells the autoscaler of them while there is no node.
# Nothing drains or patches this group: examples/eks has groups with both.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata:
  name: batch
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    launchTemplateData:
      imageID: resolve:ssm:/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id
      instanceType: m7i.2xlarge
      iamInstanceProfile: {name: prod-nodes}
      securityGroupIDs: [sg-0123456789abcdef0]
      metadataOptions: {httpTokens: required}
      blockDeviceMappings:
        - deviceName: /dev/xvda
          ebs: {volumeSize: 100, volumeType: gp3, encrypted: true}
      userData: |
        apiVersion: node.eks.aws/v1alpha1
        kind: NodeConfig
        spec:
          cluster:
            name: prod
            apiServerEndpoint: https://replace-me.example
            certificateAuthority: cmVwbGFjZS1tZQ==
            cidr: 172.20.0.0/16
          kubelet:
            flags:
              - --node-labels=pool=batch
              - --register-with-taints=dedicated=batch:NoSchedule
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata:
  name: batch
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 40
    maxSizeReduction: Gradual
    launchTemplate:
      launchTemplateIDRef: {name: batch}
    # One zone: the autoscaler assumes that a new node is in the group's first.
    vpcZoneIdentifier: [subnet-0123456789abcdefa]
    # An edit that would end these nodes is held until you add nodes (see docs/nodes.md).
    tags:
      - {key: kubernetes.io/cluster/prod, value: owned, propagateAtLaunch: true}
    clusterAutoscaler:
      clusterName: prod
      labels: {pool: batch}
      taints:
        - {key: dedicated, value: batch, effect: NoSchedule}
      resources: {ephemeral-storage: 90Gi}
      options: {scaleDownUnneededTime: 5m}
