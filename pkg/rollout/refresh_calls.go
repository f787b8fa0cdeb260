package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	actionStart  = "start an instance refresh"
	actionCancel = "cancel the instance refresh"
)

// start is the last stage. It starts the refresh that is due.
func (r *rollout) start() *Standing {
	switch {
	case r.record.State == stateInPlace:
		r.out.SendSource = true
		return stands(v1beta1.ReasonStarting, "the group is taking %s, and replaces no instance", r.describeDeclared())
	case !r.read(SourceRefreshes):
		return stands(v1beta1.ReasonStarting, "")
	case !r.versionsRead():
		return r.awaitVersions()
	}
	if standing := r.awaitListing(); standing != nil {
		return standing
	}
	if len(r.Refreshes) > 0 {
		r.record.After = plan.OrZero(r.Refreshes[0].InstanceRefreshId)
	}
	if r.want.Nodes != nil {
		return r.startDriving()
	}

	refusal := cmp.Or(r.refusesComparison(r.Declared), r.refusesComparison(LiveSource(r.Group)))
	direct := r.Launch.Direct || refusal != ""
	if r.Launch.Changed() && (direct || r.Launch.ChangesUnits) {
		// The group takes the source first, and the refresh follows on a later read. New
		// instances launch from it meanwhile, so going back may have to replace them.
		r.out.SendSource, r.record.Direct, r.record.Mixed = true, true, r.record.Mixed || !r.record.BeyondVersions
		return stands(v1beta1.ReasonStarting, "")
	}

	in := sdk.To[*autoscaling.StartInstanceRefreshInput](r.want.InstanceRefresh)
	if in.AutoScalingGroupName = &r.Name; r.record.Every && in.Preferences != nil {
		in.Preferences.SkipMatching = nil
	}
	if direct {
		r.dropUnsupported(in.Preferences, refusal)
		r.out.Steps = append(r.out.Steps, r.startStep(*in, nil))
	} else {
		r.out.Steps = append(r.out.Steps, r.startWithSource(in))
	}
	return stands(v1beta1.ReasonStarting, "")
}

// dropUnsupported leaves out the preferences that would make AWS refuse every start.
func (r *rollout) dropUnsupported(preferences *types.RefreshPreferences, reason string) {
	if preferences != nil {
		r.drop("autoRollback", &preferences.AutoRollback, reason)
		r.drop("skipMatching", &preferences.SkipMatching, reason)
	}
}

func (r *rollout) drop(name string, preference **bool, reason string) {
	if plan.OrZero(*preference) {
		*preference = nil
		r.out.Warnings = append(r.out.Warnings, fmt.Sprintf("%s is left out of this refresh: AWS does not support it while %s",
			plan.Path("instanceRefresh.preferences."+name), cmp.Or(reason, "the group has a launch configuration or instanceRequirements")))
	}
}

// startWithSource sends the source as the desired configuration. The group takes that only
// on success, which is what lets AWS roll back to the old one.
func (r *rollout) startWithSource(in *autoscaling.StartInstanceRefreshInput) step {
	preferences := plan.OrZero(in.Preferences)
	if hasAlias(LiveSource(r.Group)) {
		r.drop("autoRollback", &preferences.AutoRollback, "the group uses $Latest or $Default")
	}
	someAreCurrent := len(r.instances.current) > 0
	if preferences.SkipMatching == nil && someAreCurrent && !r.record.BeyondVersions && !r.record.Every &&
		in.Strategy != types.RefreshStrategyReplaceRootVolume {
		preferences.SkipMatching = new(true)
	}
	if in.Preferences != nil || preferences.SkipMatching != nil {
		in.Preferences = &preferences
	}

	declared := r.startStep(*in, r.Launch.Request)
	equal := r.asInstancesRun(r.Declared, r.instances.current)
	if !plan.OrZero(preferences.SkipMatching) || plan.Digest(equal) == plan.Digest(r.Declared) {
		return declared
	}
	s := r.startStep(*in, sdk.To[*types.DesiredConfiguration](equal))
	s.Parts = []step{declared} // The equal version may have been deleted since it was read.
	return s
}

func hasAlias(s Source) bool {
	return slices.ContainsFunc(s.templates(), func(t slot) bool { return IsAlias(versionOf(t.spec)) })
}

func (r *rollout) startStep(in autoscaling.StartInstanceRefreshInput, desired *types.DesiredConfiguration) step {
	in.DesiredConfiguration = desired
	r.record.ByName = sentTemplate(plan.OrZero(desired)).LaunchTemplateName != nil
	r.record.Request = requestDigest(desired, r.record.ByName)
	due := *r.record
	started := due
	started.State, started.At, started.Noticed = stateStarted, r.Now.Unix()+1, 0
	started.Direct = due.Direct || !r.groupDiffers()

	s, out := plan.NewStepWithOutput(actionStart, Writer.StartInstanceRefresh, &in, once)
	s.Source, s.Changes, s.Harm = SourceRefreshes, r.Launch.Changes, plan.ReplacesInstances
	// Instances must not be replaced before their hooks and load balancers are in place.
	s.Needs = r.Needs
	s.Before = editRefresh(func(r *plan.Refresh) { begin(r, started) })
	s.Succeeded = editRefresh(func(r *plan.Refresh) { r.ID = plan.OrZero(out.InstanceRefreshId) })
	s.Rejected = editRefresh(func(r *plan.Refresh) { begin(r, due) })
	return s
}

func (r *rollout) cancel() step {
	s := plan.NewStep(actionCancel, Writer.CancelInstanceRefresh,
		&autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &r.Name}, once)
	s.Source, s.Call = SourceRefreshes, unlessEnded(s.Call)
	return s
}

func (r *rollout) cancelSuperseded() step {
	s := r.cancel()
	// A cancelled refresh to the declared source counts as aborted, and is not tried
	// again. Clearing the target keeps our own cancellation from counting as that.
	s.Before = editRefresh(func(r *plan.Refresh) { r.Target = "" })
	return s
}

// abort rolls the refresh back where AWS can, and cancels it otherwise.
func (r *rollout) abort(ours *types.InstanceRefresh) step {
	// A rollback terminates instances, so it would have to wait for their hooks while the refresh went on.
	hooksInDoubt := r.HooksUnseen || r.Undrained()
	// A rollback leads to the group's own source, so it undoes nothing if the group has the new one.
	groupHasIt := r.record.Direct || r.record.Target == r.target && (!r.Launch.Changed() || r.versionsRead() && !r.groupDiffers())
	if ours.Status == types.InstanceRefreshStatusPending || !hasSource(ours) || hasAlias(LiveSource(r.Group)) || groupHasIt ||
		hooksInDoubt {
		return r.cancel()
	}
	s := plan.NewStep("roll back the instance refresh", Writer.RollbackInstanceRefresh,
		&autoscaling.RollbackInstanceRefreshInput{AutoScalingGroupName: &r.Name}, once)
	s.Source, s.Call, s.Harm = SourceRefreshes, unlessEnded(s.Call), plan.ReplacesInstances
	s.Parts = []step{r.cancel()}
	return s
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
