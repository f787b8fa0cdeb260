# Apply functions.yaml, definition.yaml and composition.yaml first. The
# resources use the ClusterProviderConfig named default.
apiVersion: example.org/v1alpha1
kind: NodePool
metadata:
  name: workers
  namespace: default
spec:
  region: eu-west-1
  clusterName: prod
  imageID: ami-0123456789abcdef0
  instanceType: m7i.large
  minSizePerZone: 1
  maxSizePerZone: 10
  zones:
    - {name: eu-west-1a, subnetID: subnet-0aaaaaaaaaaaaaaaa}
    - {name: eu-west-1b, subnetID: subnet-0bbbbbbbbbbbbbbbb}
