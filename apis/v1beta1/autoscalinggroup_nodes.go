package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The lifecycle hooks that the provider keeps on a group with nodes.
const (
	// DrainHook holds an instance while its node is drained.
	DrainHook = "crossplane-drain-node"
	// JoinHook holds a new instance out of service until its node is Ready.
	JoinHook = "crossplane-await-node"
)

// The conditions of a group with nodes.
const (
	// TypeClusterReachable is True while the provider can see and drain the group's nodes.
	TypeClusterReachable xpv2.ConditionType = "ClusterReachable"
	// TypeDrainBlocked is True while something is in the way of a drain.
	TypeDrainBlocked xpv2.ConditionType = "DrainBlocked"
)

// ReasonWaitingForNodes is the reason of RolledOut while the cluster or a node holds a rollout back.
const ReasonWaitingForNodes xpv2.ConditionReason = "WaitingForNodes"

// A ClusterSource is a way to reach a Kubernetes cluster.
type ClusterSource string

// The ways to reach a cluster.
const (
	ClusterSourceInCluster ClusterSource = "InCluster"
	ClusterSourceEKS       ClusterSource = "EKS"
	ClusterSourceSecret    ClusterSource = "Secret"
)

// Nodes says that a group's instances are Kubernetes nodes, and of which cluster.
// +kubebuilder:validation:XValidation:rule="has(self.kubeconfigSecretRef) == (self.source == 'Secret')",message="kubeconfigSecretRef is required with source: Secret, and allowed with no other",fieldPath=".kubeconfigSecretRef"
// +kubebuilder:validation:XValidation:rule="has(self.eksClusterName) == (self.source == 'EKS')",message="eksClusterName is required with source: EKS, and allowed with no other",fieldPath=".eksClusterName"
type Nodes struct {
	NodeCluster `json:",inline"`

	// DrainTimeout is how long a node's pods get to leave. Those that remain are
	// then deleted, and a running rollout stops. It lies between 1s and 12h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('12h')",message="must be a duration between 1s and 12h, such as 15m"
	// +kubebuilder:default="15m"
	// +optional
	DrainTimeout *metav1.Duration `json:"drainTimeout,omitempty"`

	// JoinTimeout is how long a new instance gets to become a Ready node. After
	// that it fails the rollout that launched it, or else is let through. It lies
	// between 1s and 12h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('12h')",message="must be a duration between 1s and 12h, such as 10m"
	// +kubebuilder:default="10m"
	// +optional
	JoinTimeout *metav1.Duration `json:"joinTimeout,omitempty"`
}

// A NodeCluster says how the cluster of a group's nodes is reached.
type NodeCluster struct {
	// Source is InCluster for the provider's own cluster, which needs a
	// ClusterProviderConfig; EKS to sign in with the group's AWS credentials; or
	// Secret for a kubeconfig.
	// +kubebuilder:validation:Enum=InCluster;EKS;Secret
	Source ClusterSource `json:"source"`

	// KubeconfigSecretRef names the kubeconfig for the source Secret. That must
	// use HTTPS, and hold its token or certificate inline.
	// +optional
	KubeconfigSecretRef *KubeconfigSecretRef `json:"kubeconfigSecretRef,omitempty"`

	// EKSClusterName names the cluster for the source EKS, in the group's region.
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^[0-9A-Za-z][A-Za-z0-9_-]*$`
	// +optional
	EKSClusterName string `json:"eksClusterName,omitempty"`
}

// A KubeconfigSecretRef names one key of a Secret in the group's namespace.
type KubeconfigSecretRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`

	// Key that holds the kubeconfig.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// NodesStatus is the state of a group's Kubernetes nodes.
type NodesStatus struct {
	// Ready counts the instances that are Ready nodes, and are not being drained.
	Ready int32 `json:"ready"`

	// Joining counts the new instances that are not Ready nodes yet.
	Joining int32 `json:"joining"`

	// Draining counts the instances that wait for their drain to end.
	Draining int32 `json:"draining"`

	// Marked counts the nodes that have a taint, label or annotation of the provider's.
	// +optional
	Marked int32 `json:"marked,omitempty"`

	// Drains lists the 20 oldest drains.
	// +optional
	Drains []NodeDrain `json:"drains,omitempty"`

	// Joins lists the 20 instances that have been joining longest.
	// +optional
	Joins []NodeJoin `json:"joins,omitempty"`

	// Cluster repeats the spec, so that the nodes can be cleaned up once nodes is removed there.
	Cluster NodeCluster `json:"cluster"`

	// DrainTimeout repeats the spec, for the drains that go on once nodes is removed there.
	// +optional
	DrainTimeout *metav1.Duration `json:"drainTimeout,omitempty"`

	// ConfirmedCluster is a digest of the address of the cluster that has shown a
	// node of this group. Only that cluster is believed when it shows none.
	// +optional
	ConfirmedCluster string `json:"confirmedCluster,omitempty"`
}

// A NodeDrain is one instance that waits for its node to be drained.
type NodeDrain struct {
	// InstanceID is the instance's ID in EC2.
	InstanceID string `json:"instanceID"`

	// Node is the node's name, if the cluster has shown it.
	// +optional
	Node string `json:"node,omitempty"`

	// StartTime is when the drain began.
	StartTime metav1.Time `json:"startTime"`

	// Deadline is when the pods that remain are deleted.
	Deadline metav1.Time `json:"deadline"`

	// Pods counts the pods that have yet to leave.
	// +optional
	Pods int32 `json:"pods,omitempty"`

	// BlockedBy says what is in the way, such as a pod and its disruption budget.
	// +optional
	BlockedBy string `json:"blockedBy,omitempty"`

	// WaitingFor says what else the drain waits for, such as pods that are shutting down.
	// +optional
	WaitingFor string `json:"waitingFor,omitempty"`
}

// A NodeJoin is one new instance that is not a Ready node yet.
type NodeJoin struct {
	// InstanceID is the instance's ID in EC2.
	InstanceID string `json:"instanceID"`

	// StartTime is when the wait began.
	StartTime metav1.Time `json:"startTime"`

	// Deadline is when the wait ends.
	Deadline metav1.Time `json:"deadline"`

	// LaunchedBy is Rollout or Rollback if one of the provider's launched the
	// instance. Such an instance never goes into service without a Ready node.
	// +optional
	LaunchedBy Launcher `json:"launchedBy,omitempty"`
}

// A Launcher is the part of a rollout that launched an instance.
type Launcher string

// The parts of a rollout that launch instances.
const (
	LaunchedByRollout  Launcher = "Rollout"
	LaunchedByRollback Launcher = "Rollback"
)
