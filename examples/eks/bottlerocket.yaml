# Bottlerocket nodes for the EKS cluster prod. The autoscaler grows the group from zero, the provider
# drains it, and it takes each new image at night. docs/eks.md says where each value comes from.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: LaunchTemplate
metadata: {name: bottlerocket, namespace: default}
spec:
  forProvider:
    region: eu-west-1
    imageFrom:
      ssmParameter: /aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id
    launchTemplateData:
      instanceType: m7i.large
      iamInstanceProfile: {name: prod-nodes}
      securityGroupIDs: [sg-0123456789abcdef0]
      # One hop keeps the node's role from pods that are not on the host's network.
      metadataOptions: {httpTokens: required, httpPutResponseHopLimit: 1}
      blockDeviceMappings:
        # Images and pods are on the second disk. The first holds only the system.
        - deviceName: /dev/xvdb
          ebs: {volumeSize: 100, volumeType: gp3, encrypted: true}
      userData: |
        [settings.kubernetes]
        cluster-name = "prod"
        api-server = "https://replace-me.example"
        cluster-certificate = "cmVwbGFjZS1tZQ=="
        # The tenth address of the cluster's service range.
        cluster-dns-ip = "172.20.0.10"

        [settings.kubernetes.node-labels]
        "pool" = "bottlerocket"

        [settings.kubernetes.node-taints]
        "dedicated" = ["bottlerocket:NoSchedule"]
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: AutoScalingGroup
metadata: {name: bottlerocket, namespace: default}
spec:
  forProvider:
    region: eu-west-1
    scalingMode: External
    minSize: 0
    maxSize: 20
    launchTemplate:
      launchTemplateIDRef: {name: bottlerocket}
    # One zone: the autoscaler assumes that a new node is in the group's first.
    vpcZoneIdentifier: [subnet-0123456789abcdefa]
    tags:
      - {key: kubernetes.io/cluster/prod, value: owned, propagateAtLaunch: true}
    # The autoscaler cannot read user data, so keep these labels and taints the same as those above.
    clusterAutoscaler:
      clusterName: prod
      labels: {pool: bottlerocket}
      taints: [{key: dedicated, value: bottlerocket, effect: NoSchedule}]
      resources: {ephemeral-storage: 90Gi}
    nodes: {source: EKS, eksClusterName: prod}
    instanceRefresh:
      windows:
        - {schedule: "0 2 * * MON-THU", duration: 4h, timeZone: Europe/Berlin}
