package rollout

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// explain fills in the status of the refresh, and what the standing leaves to that.
func (r *rollout) explain() {
	s := &r.out.Standing
	switch shown := plan.OrZero(r.Group.InstanceRefresh); {
	case r.record.Driven != 0:
		r.out.Refresh = r.showDriven(shown)
	case r.ours != nil:
		r.out.Refresh = r.observeRefresh(*r.record, shown)
	case !r.Have[SourceRefreshes] || shown.EndTime != nil || shown.InstanceRefreshID == r.record.ID:
		r.out.Refresh = r.Group.InstanceRefresh // Otherwise AWS no longer lists it, so its end will never be seen.
	}
	ours := plan.OrZero(r.out.Refresh)
	switch s.RecheckIn = cmp.Or(s.RecheckIn, r.recheck); s.Reason {
	case v1beta1.ReasonStarting:
		s.Message, s.RecheckIn = cmp.Or(s.Message, "an instance refresh is being started"), min(cmp.Or(s.RecheckIn, r.Lag), r.Lag/2)
	case v1beta1.ReasonInProgress:
		s.Message = cmp.Or(s.Message,
			fmt.Sprintf("instance refresh is %s, %d%% complete%s", ours.Status, ours.PercentageComplete, afterColon(ours.StatusReason)))
	case v1beta1.ReasonFailed, v1beta1.ReasonAborted:
		verb := "failed"
		if s.Reason == v1beta1.ReasonAborted {
			verb = "was aborted"
		}
		s.Message = cmp.Or(s.Message,
			fmt.Sprintf("the rollout %s, and its instance refresh ended as %s%s", verb, r.record.State, afterColon(ours.StatusReason))) +
			"; to try again, change the launch source or give the annotation " + v1beta1.AnnotationRetryInstanceRefresh + " a new value"
		s.NeedsPerson = true
	}
}

func afterColon(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}

// observeRefresh keeps what was said of the refresh before, because the record moves on.
func (r *rollout) observeRefresh(record plan.Refresh, shown v1beta1.ObservedInstanceRefresh) *v1beta1.ObservedInstanceRefresh {
	seconds := func(t *time.Time) *metav1.Time {
		if t == nil {
			return nil
		}
		return new(metav1.Unix(t.Unix(), 0))
	}
	ours := r.ours
	if shown.InstanceRefreshID != plan.OrZero(ours.InstanceRefreshId) {
		shown = v1beta1.ObservedInstanceRefresh{}
	}
	if record.ID != plan.OrZero(ours.InstanceRefreshId) {
		record = plan.Refresh{}
	}
	return &v1beta1.ObservedInstanceRefresh{
		InstanceRefreshID: plan.OrZero(ours.InstanceRefreshId),
		Status:            string(ours.Status),
		StatusReason: cmp.Or(record.Failure,
			sdk.Scrub(cmp.Or(plan.OrZero(plan.OrZero(ours.RollbackDetails).RollbackReason), plan.OrZero(ours.StatusReason)))),
		Result:             cmp.Or(shown.Result, r.ended),
		From:               cmp.Or(shown.From, record.From),
		To:                 cmp.Or(shown.To, record.To),
		Cause:              cmp.Or(shown.Cause, record.Cause),
		PercentageComplete: plan.OrZero(ours.PercentageComplete),
		InstancesToUpdate:  plan.OrZero(ours.InstancesToUpdate),
		StartTime:          seconds(ours.StartTime),
		EndTime:            seconds(ours.EndTime),
	}
}
