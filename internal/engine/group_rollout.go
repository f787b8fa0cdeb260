package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/group"
)

// Peers finds the other groups that a group's rollout waits for.
type Peers interface{}

// addRolloutInput adds what a rollout depends on beside the group's spec and facets.
func (p *groupPlanning) addRolloutInput(_ context.Context, in *group.Input) error {
	in.Retry = p.resource.GetAnnotations()[v1beta1.AnnotationRetryInstanceRefresh]
	return nil
}

func (p *groupPlanning) showRollout(_ group.Input, result group.Result) {
	g, r := &p.Observation, result.Rollout
	if r == nil {
		g.InstanceRefresh = nil
		p.removeCondition(v1beta1.TypeRolledOut)
		return
	}
	if r.Ours != nil {
		g.InstanceRefresh = observeRefresh(r.Ours)
	}

	ours := plan.OrZero(g.InstanceRefresh)
	reason := ""
	if ours.StatusReason != "" {
		reason = ": " + ours.StatusReason
	}
	status, message := corev1.ConditionFalse, ""
	switch r.Phase {
	case group.PhaseSettled:
		status = corev1.ConditionTrue
	case group.PhaseStarting:
		message = "an instance refresh is being started"
		p.requeueIn(p.Timing.Lag / 2)
	case group.PhaseWaiting:
		message = "another party's instance refresh must end first"
	case group.PhaseRunning:
		message = fmt.Sprintf("instance refresh is %s, %d%% complete%s", ours.Status, ours.PercentageComplete, reason)
	case group.PhaseFailed:
		message = fmt.Sprintf("instance refresh ended as %s%s; to try again, change the launch source or give the annotation %s a new value",
			result.Record.Refresh.State, reason, v1beta1.AnnotationRetryInstanceRefresh)
	case group.PhaseStopped:
		message = "the launch source is left as it is until the applied record can be read"
	}
	p.setCondition(v1beta1.TypeRolledOut, status, xpv2.ConditionReason(r.Phase), message)

	// Each read of a refresh is a call for this group alone, so only its start is hurried.
	p.hurryIf(group.SourceRefreshes, r.Phase == group.PhaseStarting || r.Phase == group.PhaseRunning && ours.Status == string(types.InstanceRefreshStatusCancelling))
}

func observeRefresh(r *types.InstanceRefresh) *v1beta1.ObservedInstanceRefresh {
	seconds := func(t *time.Time) *metav1.Time {
		if t == nil {
			return nil
		}
		return new(metav1.Unix(t.Unix(), 0))
	}
	return &v1beta1.ObservedInstanceRefresh{
		InstanceRefreshID:  plan.OrZero(r.InstanceRefreshId),
		Status:             string(r.Status),
		StatusReason:       clients.Scrub(cmp.Or(plan.OrZero(plan.OrZero(r.RollbackDetails).RollbackReason), plan.OrZero(r.StatusReason))),
		PercentageComplete: plan.OrZero(r.PercentageComplete),
		InstancesToUpdate:  plan.OrZero(r.InstancesToUpdate),
		StartTime:          seconds(r.StartTime),
		EndTime:            seconds(r.EndTime),
	}
}
