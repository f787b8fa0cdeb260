# Static keys, used by every resource that names no other config.
apiVersion: v1
kind: Secret
metadata:
  name: aws
  namespace: crossplane-system
stringData:
  credentials: |
    [default]
    aws_access_key_id = AKIAREPLACEME0000000
    aws_secret_access_key = replace-me
---
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: aws, key: credentials}
