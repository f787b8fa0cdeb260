package v1beta1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Conditions that the provider sets beside Ready and Synced.
const (
	// TypeReconciling and TypeStalled are what kstatus, and so Flux, reads: work is under way,
	// or a person must act. At most one is present, and only while it is true.
	TypeReconciling xpv2.ConditionType = "Reconciling"
	TypeStalled     xpv2.ConditionType = "Stalled"

	// TypeAtCapacity is True while healthy capacity meets the desired capacity.
	TypeAtCapacity xpv2.ConditionType = "AtCapacity"

	// TypeChangesHeld is True while a change waits for something that is under way.
	TypeChangesHeld xpv2.ConditionType = "ChangesHeld"

	// TypeDeletionBlocked is True while something stops a deletion.
	TypeDeletionBlocked xpv2.ConditionType = "DeletionBlocked"

	// TypeMaxSizeApplied is False while a gradual reduction of maxSize is under way.
	TypeMaxSizeApplied xpv2.ConditionType = "MaxSizeApplied"

	// TypeRolledOut is False while an instance refresh is due, running or failed.
	TypeRolledOut xpv2.ConditionType = "RolledOut"

	// TypeRecordReadable is False while the applied record cannot be read.
	TypeRecordReadable xpv2.ConditionType = "RecordReadable"
)

// ReasonWaiting is the reason of ChangesHeld while a change waits for something that is under way.
const ReasonWaiting xpv2.ConditionReason = "Waiting"

// ReasonUndrained is the reason of ChangesHeld while a change would end Kubernetes nodes
// that nothing drains. A person must act.
const ReasonUndrained xpv2.ConditionReason = "Undrained"

// AnnotationMoveToAccount names an AWS account that a resource may move to. What it has
// in its present account is left there.
const AnnotationMoveToAccount = Group + "/move-to-account"

// ResourceStatus is what all managed kinds add to Crossplane's status.
type ResourceStatus struct {
	// AccountID is the AWS account that the resource is in. Nothing is written to another.
	// +optional
	AccountID string `json:"accountID,omitempty"`

	// Creating is true while calls that belong to creation are still to be made.
	// +optional
	Creating bool `json:"creating,omitempty"`

	// Drift lists what differs between the spec and AWS, also when the management
	// policies forbid repairing it. It holds 50 entries at most.
	// +optional
	Drift []Drift `json:"drift,omitempty"`

	// References lists the values that references and selectors led to.
	// +optional
	References []ResolvedReference `json:"references,omitempty"`
}

// A Drift is one difference between the spec and AWS.
type Drift struct {
	// Path of the field in the resource's YAML. An entry of a keyed list has its
	// key in brackets.
	Path string `json:"path"`

	// Desired is the value that AWS should hold.
	Desired string `json:"desired"`

	// Observed is the value that AWS holds.
	Observed string `json:"observed"`
}
