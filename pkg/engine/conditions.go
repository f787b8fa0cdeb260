package engine

import (
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const reasonBlocked xpv2.ConditionReason = "Blocked"

func (p *planning[R, O, W]) condition(t xpv2.ConditionType) xpv2.Condition {
	return (&xpv2.ConditionedStatus{Conditions: p.Conditions}).GetCondition(t)
}

// setCondition sets a condition for the resource's generation.
func (p *planning[R, O, W]) setCondition(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	s := xpv2.ConditionedStatus{Conditions: p.Conditions}
	s.SetConditions(xpv2.Condition{
		Type: t, Status: status, Reason: reason, Message: message,
		LastTransitionTime: metav1.NewTime(p.Clock.Now()), ObservedGeneration: p.resource.GetGeneration(),
	})
	p.Conditions = s.Conditions
}

func (p *planning[R, O, W]) removeCondition(types ...xpv2.ConditionType) {
	p.Conditions = slices.DeleteFunc(p.Conditions, func(c xpv2.Condition) bool { return slices.Contains(types, c.Type) })
}

// requeueIn asks for another reconcile even if nothing changes.
func (p *planning[R, O, W]) requeueIn(d time.Duration) { p.requeueBy(p.Clock.Now().Add(d)) }
