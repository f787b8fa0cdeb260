package engine

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The ConfigMap whose UID is the cluster's ID. The API server assigns that UID, so a copy of
// the cluster's manifests has another. Its namespace is one that every cluster has and keeps.
const (
	ClusterNamespace = metav1.NamespaceSystem
	ClusterConfigMap = "provider-aws-autoscaling-cluster-id"
	// ClusterFlagKey holds the provider's --cluster-id, if it has one, so that the plugin knows it.
	ClusterFlagKey = "override"
)

// ClusterIDIn returns the cluster's ID, given its ConfigMap.
func ClusterIDIn(c *corev1.ConfigMap) string { return cmp.Or(c.Data[ClusterFlagKey], string(c.UID)) }
