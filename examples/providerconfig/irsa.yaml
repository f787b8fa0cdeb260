# The pod's own role, which then assumes one in another account.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: production
spec:
  credentials:
    source: IRSA
  assumeRoleChain:
    - roleARN: arn:aws:iam::111122223333:role/nodes
      externalID: production
