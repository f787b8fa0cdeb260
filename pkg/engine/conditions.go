package engine

import (
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Condition returns a condition as it now stands.
func (p *Planning[R, S, W]) Condition(t xpv2.ConditionType) xpv2.Condition {
	return (&xpv2.ConditionedStatus{Conditions: p.Conditions}).GetCondition(t)
}

// SetCondition sets a condition for the resource's generation.
func (p *Planning[R, S, W]) SetCondition(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	s := xpv2.ConditionedStatus{Conditions: p.Conditions}
	s.SetConditions(xpv2.Condition{
		Type: t, Status: status, Reason: reason, Message: message,
		LastTransitionTime: metav1.NewTime(p.Clock.Now()), ObservedGeneration: p.Resource.GetGeneration(),
	})
	p.Conditions = s.Conditions
}

// RemoveCondition takes conditions out of the status.
func (p *Planning[R, S, W]) RemoveCondition(types ...xpv2.ConditionType) {
	p.Conditions = slices.DeleteFunc(p.Conditions, func(c xpv2.Condition) bool { return slices.Contains(types, c.Type) })
}

// RequeueIn asks for another reconcile even if nothing changes.
func (p *Planning[R, S, W]) RequeueIn(d time.Duration) { p.RequeueBy(p.Clock.Now().Add(d)) }

// ShowMissing sets Ready for a resource that has nothing of ours in AWS.
func (p *Planning[R, S, W]) ShowMissing() {
	p.Drift = nil
	switch {
	case p.Deleting:
	case p.MayCreate:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonCreating, "")
	default:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonUnavailable, "")
	}
}

// showDeletion sets Ready and DeletionBlocked for a resource that is deleted.
func (p *Planning[R, S, W]) showDeletion(blockers []error) {
	p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonDeleting, "")
	// Only a refused call shows that an activity is in the way.
	if last := p.Memory.attempt.err; len(blockers) == 0 && len(p.Steps) > 0 && clients.Busy(last) {
		blockers = []error{fmt.Errorf("a running activity must end first: %w", last)}
	}
	if p.Blocker = plan.Join(blockers...); p.Blocker != nil {
		p.SetCondition(v1beta1.TypeDeletionBlocked, corev1.ConditionTrue, "Blocked", p.Blocker.Error())
	} else {
		p.RemoveCondition(v1beta1.TypeDeletionBlocked)
	}
}
