apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-autoscaling
spec:
  # Not published yet: run `make publish` and put your registry here.
  package: ghcr.io/providerawsautoscaling/provider-aws-autoscaling:v0.1.0
  runtimeConfigRef:
    name: provider-aws-autoscaling
