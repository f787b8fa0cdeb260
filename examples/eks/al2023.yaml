# Amazon Linux 2023 nodes for the EKS cluster prod. The autoscaler grows the group from zero, the provider
# drains it, and it takes each new image at night. docs/eks.md says where each value comes from.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {name: al2023, namespace: default}
spec:
  forProvider:
    region: eu-west-1
    imageFrom:
      ssmParameter: /aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id
    launchTemplateData:
      instanceType: m7i.large
      iamInstanceProfile: {name: prod-nodes}
      securityGroupIDs: [sg-0123456789abcdef0]
      # One hop keeps the node's role from pods that are not on the host's network.
      metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 1}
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
              - --node-labels=pool=al2023
              - --register-with-taints=dedicated=al2023:NoSchedule
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: al2023, namespace: default}
spec:
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 20
    launchTemplate:
      launchTemplateIDRef: {name: al2023}
    # One zone: the autoscaler assumes that a new node is in the group's first.
    vpcZoneIdentifier: [subnet-0123456789abcdefa]
    tags:
      - {key: kubernetes.io/cluster/prod, value: owned, propagateAtLaunch: true}
    # The autoscaler cannot read user data, so keep these labels and taints the same as those above.
    clusterAutoscaler:
      clusterName: prod
      labels: {pool: al2023}
      taints: [{key: dedicated, value: al2023, effect: NoSchedule}]
      resources: {ephemeral-storage: 90Gi}
    nodes: {source: EKS, eksClusterName: prod}
    instanceRefresh:
      windows:
        - {schedule: "0 2 * * MON-THU", duration: 4h, timeZone: Europe/Berlin}
