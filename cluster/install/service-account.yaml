# The provider's account. The RBAC in cluster/rbac, an IRSA trust policy and a Pod Identity
# association all need its name to be fixed. Leave this file out if eksctl or Terraform makes it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-aws-autoscaling
  namespace: crossplane-system
  # For IRSA:
  # annotations:
  #   eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/provider-aws-autoscaling
