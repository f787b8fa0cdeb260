apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-autoscaling
  annotations:
    meta.crossplane.io/source: github.com/providerawsautoscaling/provider-aws-autoscaling
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: >-
      EC2 Auto Scaling groups and launch templates that can be shared with cluster-autoscaler.
    meta.crossplane.io/readme: |
      Manages EC2 Auto Scaling groups and launch templates. It enforces what you
      declare and leaves the rest alone, so cluster-autoscaler, scheduled actions
      and other controllers can write to the same group.
spec:
  crossplane:
    version: ">=v2.0.0-0"
  capabilities:
    - safe-start
