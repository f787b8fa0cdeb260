apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-readiness
  annotations:
    meta.crossplane.io/source: github.com/providerawsautoscaling/provider-aws-autoscaling
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: >-
      Keeps a composite resource from turning Ready before all its resources are rendered.
    meta.crossplane.io/readme: |
      Marks composed resources ready, and holds the composite back until the
      resources you expect are there: by count, name, pattern or CEL expression.
      It works with any provider, and with Kubernetes' own kinds.
spec:
  crossplane:
    version: ">=v2.0.0-0"
  capabilities:
    - composition
