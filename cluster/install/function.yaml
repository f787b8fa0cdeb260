apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-readiness
spec:
  # Not published yet: run `make publish` and put your registry here.
  package: ghcr.io/providerawsautoscaling/function-readiness:v0.1.0
