# Lets the provider read the kinds that its references can point at. Crossplane
# grants a provider access to its own kinds only.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-aws-autoscaling-references
rules:
  - apiGroups: [ec2.aws.m.upbound.io, ec2.aws.upbound.io]
    resources: [launchtemplates, placementgroups, securitygroups, subnets]
    verbs: [list, watch]
  - apiGroups: [ec2.aws.crossplane.io]
    resources: [launchtemplates, securitygroups, subnets]
    verbs: [list, watch]
  - apiGroups: [elbv2.aws.m.upbound.io, elbv2.aws.upbound.io]
    resources: [lbtargetgroups]
    verbs: [list, watch]
  - apiGroups: [elbv2.aws.crossplane.io]
    resources: [targetgroups]
    verbs: [list, watch]
  - apiGroups: [elb.aws.m.upbound.io, elb.aws.upbound.io, elasticloadbalancing.aws.crossplane.io]
    resources: [elbs]
    verbs: [list, watch]
  - apiGroups: [iam.aws.m.upbound.io, iam.aws.upbound.io, iam.aws.crossplane.io]
    resources: [instanceprofiles, roles, servicelinkedroles]
    verbs: [list, watch]
  - apiGroups: [kms.aws.m.upbound.io, kms.aws.upbound.io, kms.aws.crossplane.io]
    resources: [keys]
    verbs: [list, watch]
  - apiGroups: [sns.aws.m.upbound.io, sns.aws.upbound.io, sns.aws.crossplane.io]
    resources: [topics]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-aws-autoscaling-references
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-aws-autoscaling-references
subjects:
  - kind: ServiceAccount
    namespace: crossplane-system
    name: provider-aws-autoscaling
