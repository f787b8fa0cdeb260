# The runtime config of release d1ca960, under which Crossplane owns the ServiceAccount.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-autoscaling
spec:
  serviceAccountTemplate:
    metadata:
      # Crossplane's default name changes with every version. The reference RBAC,
      # an IRSA trust policy and a Pod Identity association all need a fixed one.
      name: provider-aws-autoscaling
      # For IRSA:
      # annotations:
      #   eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/provider-aws-autoscaling
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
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
