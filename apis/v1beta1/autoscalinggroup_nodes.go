package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The provider's lifecycle hooks on a group with nodes.
const (
	// DrainHook holds an instance while its node is drained.
	DrainHook = "crossplane-drain-node"
	// JoinHook is the launch hook of release 5844098. The provider deletes it.
	JoinHook = "crossplane-await-node"
)

// AnnotationReplaceInstances lists instances of a group with nodes to replace, as IDs with commas between them.
const AnnotationReplaceInstances = Group + "/replace-instances"

// The conditions of a group with nodes.
const (
	// TypeClusterReachable is True while the provider can see and drain the group's nodes.
	TypeClusterReachable xpv2.ConditionType = "ClusterReachable"
	// TypeDrainBlocked is True while something is in the way of a drain.
	TypeDrainBlocked xpv2.ConditionType = "DrainBlocked"
	// TypeNodesReady is False while an instance in service has no node, or one that is not Ready.
	TypeNodesReady xpv2.ConditionType = "NodesReady"
	// TypeInterruptionsHandled is present, and False, while AWS refuses a call that Spot notices or scheduled events need.
	TypeInterruptionsHandled xpv2.ConditionType = "InterruptionsHandled"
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

	// DrainTimeout is how long a node's pods get to leave when another party ends its
	// instance. Those that remain are then deleted. A drain that the provider began deletes
	// none, and stalls the group instead. It lies between 1s and 12h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('12h')",message="must be a duration between 1s and 12h, such as 15m"
	// +kubebuilder:default="15m"
	// +optional
	DrainTimeout *metav1.Duration `json:"drainTimeout,omitempty"`

	// JoinTimeout is how long a new instance gets to become a usable node, and a pod on
	// it to become Ready. After that the rollout fails. It lies between 1s and 12h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('12h')",message="must be a duration between 1s and 12h, such as 10m"
	// +kubebuilder:default="10m"
	// +optional
	JoinTimeout *metav1.Duration `json:"joinTimeout,omitempty"`

	// Repair replaces a node that stays not Ready, and an instance that has not joined
	// within joinTimeout. It does nothing while over 20% of the group is unhealthy.
	// +optional
	Repair *NodeRepair `json:"repair,omitempty"`
}

// NodeRepair says when a node counts as dead.
type NodeRepair struct {
	// After is how long a node may be not Ready. It lies between 1s and 168h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <= duration('168h')",message="must be a duration between 1s and 168h, such as 15m"
	// +kubebuilder:default="15m"
	// +optional
	After *metav1.Duration `json:"after,omitempty"`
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

	// Summary is Ready against the instances that are not leaving, as in 3/4.
	// +optional
	Summary string `json:"summary,omitempty"`

	// Joining counts the new instances that are not usable nodes yet.
	Joining int32 `json:"joining"`

	// Draining counts the nodes that are being drained.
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

	// Baseline says how the workloads stood before the running replacement moved their pods.
	// +optional
	Baseline *Baseline `json:"baseline,omitempty"`

	// Repairs counts the repairs since the group was last healthy for an hour.
	// +optional
	Repairs *Repairs `json:"repairs,omitempty"`

	// HadSpotShare is true while instances may run that were launched when the group had a share of Spot.
	// +optional
	HadSpotShare bool `json:"hadSpotShare,omitempty"`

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

// Repairs is a series of repairs, which slows down and stops if the replacements fail too.
type Repairs struct {
	// Attempts counts the first repair, and each repair of an instance that came after it.
	Attempts int32 `json:"attempts"`

	// FirstTime is when the first repair began.
	FirstTime metav1.Time `json:"firstTime"`

	// LastTime is when the last repair began.
	LastTime metav1.Time `json:"lastTime"`

	// Source is a digest of the group's launch source. Another source starts a new series.
	Source string `json:"source"`

	// Instances lists those whose repair has begun, until they are gone.
	// +optional
	Instances []string `json:"instances,omitempty"`
}

// A Baseline is what the pods are compared with while nodes are replaced.
type Baseline struct {
	// Replacement names the replacement that the baseline is for.
	Replacement string `json:"replacement"`

	// Workloads lists up to 300 of those with pods on the group's nodes.
	// +optional
	Workloads []BaselineWorkload `json:"workloads,omitempty"`
}

// A BaselineWorkload is one revision of the owner of some pods.
type BaselineWorkload struct {
	WorkloadRevision `json:",inline"`

	// Ready counts its pods that were Ready, on any node.
	// +optional
	Ready int32 `json:"ready,omitempty"`

	// Failing counts those that were not.
	// +optional
	Failing int32 `json:"failing,omitempty"`
}

// A WorkloadRevision names one revision of the owner of some pods.
type WorkloadRevision struct {
	// Kind is the owner's, such as ReplicaSet.
	Kind string `json:"kind"`

	// Namespace is the owner's.
	Namespace string `json:"namespace"`

	// Name is the owner's.
	Name string `json:"name"`

	// Hash is the revision in the pods' labels, if they have one.
	// +optional
	Hash string `json:"hash,omitempty"`
}

// A NodeDrain is one node that is being drained.
type NodeDrain struct {
	// InstanceID is the instance's ID in EC2.
	InstanceID string `json:"instanceID"`

	// Node is the node's name, if the cluster has shown it.
	// +optional
	Node string `json:"node,omitempty"`

	// Cause says why the node is to go.
	// +optional
	Cause string `json:"cause,omitempty"`

	// StartTime is when the drain began.
	StartTime metav1.Time `json:"startTime"`

	// Deadline is when no pod may remain. A drain has one only if another party has set that.
	// +optional
	Deadline *metav1.Time `json:"deadline,omitempty"`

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

// A NodeJoin is one new instance that is not a usable node yet.
type NodeJoin struct {
	// InstanceID is the instance's ID in EC2.
	InstanceID string `json:"instanceID"`

	// StartTime is when the wait began.
	StartTime metav1.Time `json:"startTime"`

	// Deadline is when the wait ends.
	Deadline metav1.Time `json:"deadline"`

	// LaunchedBy is Rollout or Rollback if the instance was launched during one of the provider's.
	// +optional
	LaunchedBy Launcher `json:"launchedBy,omitempty"`

	// WaitingFor says what the node lacks.
	// +optional
	WaitingFor string `json:"waitingFor,omitempty"`
}

// A Launcher is the part of a rollout that launched an instance.
type Launcher string

// The parts of a rollout that launch instances.
const (
	LaunchedByRollout  Launcher = "Rollout"
	LaunchedByRollback Launcher = "Rollback"
)
