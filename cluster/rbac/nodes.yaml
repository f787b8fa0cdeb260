# Lets the provider drain nodes, for groups that have spec.forProvider.nodes.
# Apply it to the cluster that the nodes join. The binding suits source: InCluster.
# For Secret or EKS, bind the role to the kubeconfig's user or the access entry's group.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-aws-autoscaling-nodes
rules:
  # To find an instance's node, to cordon, label and taint it, and to delete it once its instance is gone.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch, delete]
  # Pods are deleted only at another party's deadline, or when they are not Ready on a node that is rolled back.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # To wait for the volumes of evicted pods to detach.
  - apiGroups: [storage.k8s.io]
    resources: [volumeattachments]
    verbs: [list]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get]
  # To tell which pods are bound to a zone.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
  # To tell an owner that has shrunk from one whose pods are missing.
  - apiGroups: [apps]
    resources: [replicasets, statefulsets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-aws-autoscaling-nodes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-aws-autoscaling-nodes
subjects:
  - kind: ServiceAccount
    namespace: crossplane-system
    name: provider-aws-autoscaling
