apiVersion: v1
kind: Secret
metadata: {namespace: crossplane-system, name: aws}
stringData:
  credentials: |
    [default]
    aws_access_key_id = AKIAPROVIDER
    aws_secret_access_key = simulated
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata: {name: default}
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: aws, key: credentials}
  endpoint: {url: "ENDPOINT"}
