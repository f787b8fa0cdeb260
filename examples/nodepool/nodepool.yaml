# docs/eks.md says where each value comes from, and what to apply first.
apiVersion: example.org/v1alpha1
kind: NodePool
metadata: {name: workers, namespace: default}
spec:
  region: eu-west-1
  clusterName: prod
  cluster: {version: "1.34", endpoint: "https://replace-me.example", certificateAuthority: cmVwbGFjZS1tZQ==, serviceCIDR: 172.20.0.0/16}
  instanceProfile: prod-nodes
  securityGroupIDs: [sg-0123456789abcdef0]
  family: AL2023
  instanceTypes: [m7i.large, m6i.large]
  labels: {pool: workers}
  taints: [{key: dedicated, value: workers, effect: NoSchedule}]
  minSizePerZone: 1
  maxSizePerZone: 10
  zones: [{name: eu-west-1a, subnetID: subnet-0aaaaaaaaaaaaaaaa}, {name: eu-west-1b, subnetID: subnet-0bbbbbbbbbbbbbbbb}]
