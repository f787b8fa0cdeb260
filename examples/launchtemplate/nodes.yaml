# Kubernetes nodes whose user data is in a Secret. Editing the Secret makes a new version.
# The user data suits EKS's Amazon Linux 2023 image. docs/eks.md says where its values come from.
apiVersion: v1
kind: Secret
metadata:
  name: nodes-user-data
  namespace: default
stringData:
  user-data: |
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
kind: LaunchTemplate
metadata:
  name: nodes
  namespace: default
spec:
  forProvider:
    region: eu-west-1
    defaultVersion: $Latest
    tags:
      - {key: team, value: platform}
    launchTemplateData:
      imageID: ami-0123456789abcdef0
      instanceType: m7i.large
      userDataSecretRef: {name: nodes-user-data, key: user-data}
      iamInstanceProfile: {name: nodes}
      securityGroupIDs: [sg-0123456789abcdef0]
      metadataOptions:
        httpTokens: required
        httpPutResponseHopLimit: 2
      blockDeviceMappings:
        - deviceName: /dev/xvda
          ebs: {volumeSize: 80, volumeType: gp3, encrypted: true, deleteOnTermination: true}
      tagSpecifications:
        - resourceType: volume
          tags:
            - {key: team, value: platform}
