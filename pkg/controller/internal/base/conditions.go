package base

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
)

// A Problem is an error from Look that becomes the Synced condition's whole message.
type Problem struct {
	// Reason is that of the warning event.
	Reason event.Reason
	Err    error
}

func (e *Problem) Error() string { return e.Err.Error() }
func (e *Problem) Unwrap() error { return e.Err }

// SetCondition sets a condition for the resource's generation.
func (p *Pass[R]) SetCondition(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, message string) {
	c := xpv2.Available() // For its transition time.
	c.Type, c.Status, c.Reason, c.Message = t, status, reason, message
	p.Resource.SetConditions(c.WithObservedGeneration(p.Resource.GetGeneration()))
}

// SetProblem sets a condition while a problem is present, and removes it otherwise.
func (p *Pass[R]) SetProblem(t xpv2.ConditionType, status corev1.ConditionStatus, reason xpv2.ConditionReason, present bool, message string) {
	if present {
		p.SetCondition(t, status, reason, message)
	} else {
		p.RemoveCondition(t)
	}
}

// RemoveCondition removes a condition that no longer applies.
func (p *Pass[R]) RemoveCondition(t xpv2.ConditionType) {
	s := p.Resource.GetManagedStatus()
	s.Conditions = slices.DeleteFunc(s.Conditions, func(c xpv2.Condition) bool { return c.Type == t })
}

// ShowMissing says in the status that there is no AWS resource of ours.
func (p *Pass[R]) ShowMissing() {
	p.Resource.GetResourceStatus().Drift = nil
	switch {
	case p.Deleting:
	case p.MayCreate:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonCreating, "")
	default:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonUnavailable, "")
	}
}
