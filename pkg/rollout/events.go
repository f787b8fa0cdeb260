package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	reasonStarted   event.Reason = "RolloutStarted"
	reasonSucceeded event.Reason = "RolloutSucceeded"
	reasonFailed    event.Reason = "RolloutFailed"
	reasonAborted   event.Reason = "RolloutAborted"
)

// Events returns the events for a change of a group's status. Deriving them from
// the stored status records each once, however often a reconcile is repeated.
func Events(before, after *v1beta1.AutoScalingGroup) []event.Event {
	old, now := plan.OrZero(before.Status.AtProvider.InstanceRefresh), plan.OrZero(after.Status.AtProvider.InstanceRefresh)
	was, is := before.GetCondition(v1beta1.TypeRolledOut), after.GetCondition(v1beta1.TypeRolledOut)
	if was.Reason == "" {
		return nil // The status was lost, so what it shows now is no news.
	}

	var events []event.Event
	started := now.InstanceRefreshID != "" && now.InstanceRefreshID != old.InstanceRefreshID
	if started {
		events = append(events, event.Normal(reasonStarted, "Started "+describeRollout(now)))
	}
	switch {
	case now.Result != "" && (started || old.Result == "" && old.EndTime == nil):
		events = append(events, endEvent(now, after.Spec.ForProvider.Nodes != nil))
	case is.Reason == v1beta1.ReasonAborted && was.Reason != v1beta1.ReasonAborted && was.Reason != v1beta1.ReasonFailed:
		events = append(events, event.Warning(reasonAborted, errors.New(is.Message))) // It had no refresh yet.
	}
	return events
}

func endEvent(r v1beta1.ObservedInstanceRefresh, hasNodes bool) event.Event {
	ended := fmt.Sprintf("%s; it ended as %s%s", describeRollout(r), r.Status, afterColon(r.StatusReason))
	switch r.Result {
	case v1beta1.RolloutSucceeded:
		return event.Normal(reasonSucceeded, "Finished "+describeRollout(r))
	case v1beta1.RolloutSuperseded:
		if !hasNodes && strings.HasPrefix(r.InstanceRefreshID, drivenPrefix) {
			return event.Normal(reasonAborted, plan.Path("nodes")+" was removed, which cancelled "+describeRollout(r))
		}
		return event.Normal(reasonAborted, "The launch source changed again, which cancelled "+describeRollout(r))
	case v1beta1.RolloutAborted:
		return event.Warning(reasonAborted, errors.New("Aborted "+ended))
	default:
		return event.Warning(reasonFailed, errors.New("Could not finish "+ended))
	}
}

// describeRollout has no versions for a refresh that the release started.
func describeRollout(r v1beta1.ObservedInstanceRefresh) string {
	return fmt.Sprintf("instance refresh %s from %s to %s (cause: %s)", r.InstanceRefreshID,
		cmp.Or(r.From, "the earlier launch source"), cmp.Or(r.To, "the declared one"), cmp.Or(r.Cause, "the launch source changed"))
}
