package controller

import (
	"cmp"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// maxSummary bounds the message that Reconciling or Stalled repeats from another condition.
const maxSummary = 500

// failures are the errors behind Synced and DeletionBlocked.
type failures struct{ sync, deletion error }

// summarize returns a resource's status as it is to be stored: with Reconciling or Stalled
// derived from the other conditions, and with Synced first, because Argo CD stops at
// the first Ready=True. Summarizing a stored status again changes nothing.
func summarize(mg engine.Resource, f failures, now time.Time) xpv2.ManagedResourceStatus {
	status := *mg.GetManagedStatus().DeepCopy()
	if synced := status.GetCondition(xpv2.TypeSynced); synced.Reason == xpv2.ReasonReconcilePaused {
		// Nothing is observed during a pause, so the last summary stands. kstatus takes a
		// missing generation for the current one.
		status.ObservedGeneration = cmp.Or(status.ObservedGeneration, -1)
	} else {
		// The managed reconciler sets only Synced when it fails before the engine runs.
		status.ObservedGeneration = cmp.Or(max(status.ObservedGeneration, synced.ObservedGeneration), -1)
		status.Conditions = withSummary(status.Conditions, summary(mg, f), mg.GetGeneration(), now)
	}
	if i := slices.IndexFunc(status.Conditions, func(c xpv2.Condition) bool { return c.Type == xpv2.TypeSynced }); i > 0 {
		synced := status.Conditions[i]
		status.Conditions = slices.Insert(slices.Delete(status.Conditions, i, i+1), 0, synced)
	}
	return status
}

func withSummary(conditions []xpv2.Condition, c *xpv2.Condition, generation int64, now time.Time) []xpv2.Condition {
	since := metav1.NewTime(now)
	conditions = slices.DeleteFunc(conditions, func(old xpv2.Condition) bool {
		if c != nil && old.Type == c.Type {
			since = old.LastTransitionTime
		}
		return old.Type == v1beta1.TypeReconciling || old.Type == v1beta1.TypeStalled
	})
	if c == nil {
		return conditions
	}
	return append(conditions, xpv2.Condition{
		Type: c.Type, Status: corev1.ConditionTrue, Reason: c.Reason, Message: v1beta1.BoundedText(c.Message, maxSummary),
		LastTransitionTime: since, ObservedGeneration: generation,
	})
}

// summary returns the type, reason and message of Stalled or Reconciling, or nil if neither is true.
func summary(mg engine.Resource, f failures) *xpv2.Condition {
	if c := stalledBy(mg, f); c != nil {
		c.Type = v1beta1.TypeStalled
		return c
	}
	if c := workUnderWay(mg); c != nil {
		c.Type = v1beta1.TypeReconciling
		return c
	}
	return nil
}

// stalledBy returns the condition that a person must act on. Flux gives up on a stalled resource
// at once, so a failure that passes by itself must not stall.
func stalledBy(mg engine.Resource, f failures) *xpv2.Condition {
	synced, rolledOut := mg.GetCondition(xpv2.TypeSynced), mg.GetCondition(v1beta1.TypeRolledOut)
	record, capacity := mg.GetCondition(v1beta1.TypeRecordReadable), mg.GetCondition(v1beta1.TypeAtCapacity)
	blocked, cluster := mg.GetCondition(v1beta1.TypeDeletionBlocked), mg.GetCondition(v1beta1.TypeClusterReachable)

	held := mg.GetCondition(v1beta1.TypeChangesHeld)
	// An edit may be the remedy, and a deletion makes the other troubles moot.
	current := func(c xpv2.Condition) bool {
		return c.Status == corev1.ConditionFalse && c.ObservedGeneration == mg.GetGeneration() && !meta.WasDeleted(mg)
	}
	switch {
	case current(rolledOut) && slices.Contains([]xpv2.ConditionReason{
		v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable, v1beta1.ReasonInvalidWindow,
	}, rolledOut.Reason):
		return &rolledOut
	case synced.Status == corev1.ConditionFalse && !plan.Passes(f.sync):
		return &synced
	case blocked.Status == corev1.ConditionTrue && !plan.Passes(f.deletion):
		return &blocked
	case held.Reason == v1beta1.ReasonUndrained && held.ObservedGeneration == mg.GetGeneration():
		return &held
	case current(record):
		return &record
	case current(cluster) && nodes.NeedsPerson(cluster.Reason):
		return &cluster
	case current(capacity) && capacity.Reason == "LaunchSuspended" && mg.GetCondition(xpv2.TypeReady).Status == corev1.ConditionFalse:
		return &capacity
	}
	return nil
}

func workUnderWay(mg engine.Resource) *xpv2.Condition {
	synced, ready := mg.GetCondition(xpv2.TypeSynced), mg.GetCondition(xpv2.TypeReady)
	rolledOut, capacity := mg.GetCondition(v1beta1.TypeRolledOut), mg.GetCondition(v1beta1.TypeAtCapacity)
	maxSize, drift := mg.GetCondition(v1beta1.TypeMaxSizeApplied), mg.GetResourceStatus().Drift
	// A sync must not time out while a rollout waits for a person to resume it, or for the night.
	g, isGroup := mg.(*v1beta1.AutoScalingGroup)
	paused := rolledOut.Reason == v1beta1.ReasonPaused || rolledOut.Reason == v1beta1.ReasonWaitingForWindow ||
		isGroup && rollout.NextWindow(g) != nil
	held := mg.GetCondition(v1beta1.TypeChangesHeld)
	cluster := mg.GetCondition(v1beta1.TypeClusterReachable)

	switch {
	case synced.Status == corev1.ConditionFalse:
		return &xpv2.Condition{Reason: "Retrying", Message: synced.Message}
	case meta.WasDeleted(mg):
		return &xpv2.Condition{Reason: xpv2.ReasonDeleting, Message: mg.GetCondition(v1beta1.TypeDeletionBlocked).Message}
	case rolledOut.Status == corev1.ConditionFalse && !paused && rolledOut.Reason != v1beta1.ReasonOutdatedInstances:
		return &rolledOut
	case ready.Status != corev1.ConditionTrue:
		return &xpv2.Condition{Reason: cmp.Or(ready.Reason, xpv2.ReasonCreating), Message: cmp.Or(capacity.Message, ready.Message)}
	case cluster.Status == corev1.ConditionFalse:
		return &cluster
	case !v1beta1.MayUpdate(mg):
		return nil // Drift is only reported.
	case held.Status == corev1.ConditionTrue && !paused:
		return &held
	case maxSize.Status == corev1.ConditionFalse:
		return &maxSize
	case len(drift) > 0 && !paused:
		return &xpv2.Condition{
			Reason: "Updating", Message: "AWS does not show the declared " + v1beta1.BoundedList(plan.Paths(drift), ", ", 3) + " yet",
		}
	}
	return nil
}
