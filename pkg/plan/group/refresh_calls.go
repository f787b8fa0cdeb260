package group

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

func (p *planner) start(l launch, target string) step {
	in := convert.To[*autoscaling.StartInstanceRefreshInput](p.want.InstanceRefresh)
	in.AutoScalingGroupName = &p.Name
	if !l.direct {
		// The group takes a desired configuration only on success, which is what
		// lets AWS roll back to the old one.
		var source updateInput
		l.apply(&source)
		in.DesiredConfiguration = &types.DesiredConfiguration{LaunchTemplate: source.LaunchTemplate, MixedInstancesPolicy: source.MixedInstancesPolicy}
	}

	previous := p.ledger.Next.Refresh
	started := plan.Refresh{Target: target, State: stateStarted, At: p.Now.Unix() + 1, Retry: p.Retry, Mixed: previous.Mixed || unfinished(previous.State)}
	started.ByName = sentTemplate(plan.OrZero(in.DesiredConfiguration)).LaunchTemplateName != nil
	started.Request = requestDigest(in.DesiredConfiguration, started.ByName)
	if len(p.Refreshes) > 0 {
		started.After = plan.OrZero(p.Refreshes[0].InstanceRefreshId)
	}
	var id string
	return step{
		Action: "start an instance refresh", Source: SourceRefreshes, Changes: l.Changes,
		// Instances must not be replaced before their hooks and load balancers are in place.
		Needs: []string{actionPutHook, actionAttach},
		Call: func(ctx context.Context, w Writer) error {
			out, err := w.StartInstanceRefresh(ctx, in, once)
			id = plan.OrZero(plan.OrZero(out).InstanceRefreshId)
			return err
		},
		Before:    func(r *plan.Record) { r.Refresh = started },
		Succeeded: func(r *plan.Record) { r.Refresh.ID = id },
		Rejected:  func(r *plan.Record) { r.Refresh = previous },
	}
}

func (p *planner) cancelIfOutdated(ours *types.InstanceRefresh, target string) []step {
	if p.ledger.Next.Refresh.Target == target || ours.Status == types.InstanceRefreshStatusCancelling || ours.Status == types.InstanceRefreshStatusRollbackInProgress {
		return nil
	}
	return []step{{
		Action: "cancel the outdated instance refresh", Source: SourceRefreshes,
		Call: func(ctx context.Context, w Writer) error {
			_, err := w.CancelInstanceRefresh(ctx, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &p.Name}, once)
			if _, ended := errors.AsType[*types.ActiveInstanceRefreshNotFoundFault](err); ended {
				return nil
			}
			return err
		},
		// Without a target, the cancellation can never be taken for a failure.
		Before: func(r *plan.Record) { r.Refresh.Target = "" },
	}}
}

// once turns off the SDK's retries for calls that are not idempotent.
func once(o *autoscaling.Options) { o.RetryMaxAttempts = 1 }
