# A team's own keys, from a Secret in its namespace. Its resources set
# providerConfigRef: {kind: ProviderConfig, name: team}.
apiVersion: autoscaling.aws.m.crossplane.io/v1beta1
kind: ProviderConfig
metadata:
  name: team
  namespace: default
spec:
  credentials:
    source: Secret
    secretRef: {name: aws, key: credentials}
