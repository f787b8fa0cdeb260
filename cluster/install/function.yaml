apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-readiness
spec:
  # Not published yet: run `make publish` and put your registry here.
  package: ghcr.io/providerawsautoscaling/function-readiness:v0.1.0
  runtimeConfigRef:
    name: function-readiness
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-readiness
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          # The function never calls the API server.
          automountServiceAccountToken: false
          containers:
            - name: package-runtime
              readinessProbe:
                tcpSocket: {port: 9443}
              resources:
                requests: {cpu: 50m, memory: 64Mi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
