package v1beta1

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AnnotationAbortInstanceRefresh stops a rollout, once for each new value. It goes back where it can.
const AnnotationAbortInstanceRefresh = Group + "/abort-instance-refresh"

// AnnotationRestart replaces every instance as a rollout, once for each new value.
const AnnotationRestart = Group + "/restart"

// The reasons of the RolledOut condition. A template shows the gravest of its followers'.
const (
	// ReasonUpToDate is the only reason with which the condition is True.
	ReasonUpToDate xpv2.ConditionReason = "UpToDate"

	// With these, work is under way.
	ReasonStarting               xpv2.ConditionReason = "Starting"
	ReasonInProgress             xpv2.ConditionReason = "InProgress"
	ReasonWaitingForOtherRefresh xpv2.ConditionReason = "WaitingForOtherRefresh"
	ReasonWaitingForWave         xpv2.ConditionReason = "WaitingForWave"
	ReasonWaitingForVersion      xpv2.ConditionReason = "WaitingForVersion"

	// ReasonWaitingForWindow means that only the time of day is in the way, which counts as healthy.
	ReasonWaitingForWindow xpv2.ConditionReason = "WaitingForWindow"

	// With these, nothing is wrong and nothing happens until a person asks.
	ReasonPaused            xpv2.ConditionReason = "Paused"
	ReasonOutdatedInstances xpv2.ConditionReason = "OutdatedInstances"

	// With these, a person must act.
	ReasonFailed           xpv2.ConditionReason = "Failed"
	ReasonAborted          xpv2.ConditionReason = "Aborted"
	ReasonRecordUnreadable xpv2.ConditionReason = "RecordUnreadable"
	ReasonInvalidWindow    xpv2.ConditionReason = "InvalidWindow"
)

// A RolloutResult is how a rollout ended.
type RolloutResult string

// The results of a rollout.
const (
	RolloutSucceeded RolloutResult = "Succeeded"
	RolloutFailed    RolloutResult = "Failed"

	// RolloutAborted means that a person stopped it, with the annotation or in AWS.
	RolloutAborted RolloutResult = "Aborted"

	// RolloutSuperseded means that the provider cancelled it because the launch source changed again, or nodes was removed.
	RolloutSuperseded RolloutResult = "Superseded"
)

// An ObservedRollout is what the RolledOut condition rests on.
type ObservedRollout struct {
	// Templates lists the declared template versions that the condition is about, as ID:version.
	// +optional
	Templates []string `json:"templates,omitempty"`

	// NextWindow is set while the rollout waits only for a window, its own or a lower
	// wave's. It is the earliest time at which the rollout can go on.
	// +optional
	NextWindow *metav1.Time `json:"nextWindow,omitempty"`

	// StoppedBelow is true while the rollout waits because a lower wave's failed or was aborted.
	// +optional
	StoppedBelow bool `json:"stoppedBelow,omitempty"`

	// Record is a copy of the rollout's part of the applied record. It outlives
	// kubectl replace, which removes that annotation. Its format is private.
	// +optional
	Record string `json:"record,omitempty"`
}

// TemplateVersion returns an entry of ObservedRollout's Templates.
func TemplateVersion(id, version string) string { return id + ":" + version }
