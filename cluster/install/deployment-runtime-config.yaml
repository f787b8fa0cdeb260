apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-autoscaling
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          # Crossplane grants this account its permissions, and neither creates nor owns it.
          serviceAccountName: provider-aws-autoscaling
          containers:
            - name: package-runtime
              # Two pods overlap during a rollout, and only one may write to AWS.
              args: [--leader-election]
              ports:
                - {name: health, containerPort: 8081}
              livenessProbe:
                httpGet: {path: /healthz, port: health}
              readinessProbe:
                httpGet: {path: /readyz, port: health}
              resources:
                requests: {cpu: 50m, memory: 128Mi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
