package group

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/harm"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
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
	s, out := sdkcall.StepWithOutput("start an instance refresh", Writer.StartInstanceRefresh, in, once)
	s.Source, s.Changes, s.Harm = SourceRefreshes, l.Changes, harm.ReplacesInstances
	// Instances must not be replaced before their hooks and load balancers are in place.
	s.Needs = []string{actionPutHook, actionAttach}
	s.Before = func(r *plan.Record) { r.Refresh = started }
	s.Succeeded = func(r *plan.Record) { r.Refresh.ID = plan.OrZero(out.InstanceRefreshId) }
	s.Rejected = func(r *plan.Record) { r.Refresh = previous }
	return s
}

func (p *planner) cancelIfOutdated(ours *types.InstanceRefresh, target string) []step {
	if p.ledger.Next.Refresh.Target == target || ours.Status == types.InstanceRefreshStatusCancelling || ours.Status == types.InstanceRefreshStatusRollbackInProgress {
		return nil
	}
	s := sdkcall.Step("cancel the outdated instance refresh", Writer.CancelInstanceRefresh, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &p.Name}, once)
	s.Source, s.Call = SourceRefreshes, unlessEnded(s.Call)
	// A cancelled refresh to the declared source counts as a failure, and is not tried
	// again. Clearing the target keeps our own cancellation from counting as one.
	s.Before = func(r *plan.Record) { r.Refresh.Target = "" }
	return []step{s}
}

// unlessEnded makes it no error that the refresh has ended since it was read.
func unlessEnded(call func(context.Context, Writer) error) func(context.Context, Writer) error {
	return func(ctx context.Context, w Writer) error {
		err := call(ctx, w)
		if _, ended := errors.AsType[*types.ActiveInstanceRefreshNotFoundFault](err); ended {
			return nil
		}
		return err
	}
}

// once turns off the SDK's retries for calls that are not idempotent.
func once(o *autoscaling.Options) { o.RetryMaxAttempts = 1 }
