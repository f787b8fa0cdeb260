package group

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// The states of a recorded refresh, beside the statuses that AWS ends one with.
const (
	stateOwed    = "Owed"
	stateStarted = "Started"
)

// forgetAfter is how long a refresh that AWS gave an ID may go unlisted.
const forgetAfter = 10 * time.Minute

// A Phase is where a rollout stands.
type Phase string

// The phases of a rollout.
const (
	PhaseSettled  Phase = "UpToDate"
	PhaseStarting Phase = "Starting"
	PhaseWaiting  Phase = "WaitingForOtherRefresh"
	PhaseRunning  Phase = "InProgress"
	PhaseFailed   Phase = "Failed"
	PhaseStopped  Phase = "RecordUnreadable"
)

// A Rollout is the state of replacing instances after a change of launch source.
type Rollout struct {
	Phase Phase

	// Ours is the recorded refresh, if it was read.
	Ours *types.InstanceRefresh
}

// rollout decides how a changed launch source reaches AWS. It empties l where
// the update call must not carry it, and returns the refresh's own steps.
func (p *planner) rollout(l *launch) []step {
	next := &p.ledger.Next
	if p.want.InstanceRefresh == nil || l.apply == nil {
		next.Launch, next.Refresh = "", plan.Refresh{}
		return nil
	}
	p.Rollout = &Rollout{Phase: PhaseSettled}
	target, r := p.launchDigest(), &next.Refresh
	wait := func(phase Phase, steps ...step) []step {
		p.Rollout.Phase = phase
		p.hold(l.Changes...)
		*l = launch{}
		return steps
	}
	if p.RecordUnreadable {
		return wait(PhaseStopped)
	}
	if p.Adopting {
		next.Launch = target // Adoption never replaces an instance.
	}

	if p.follow(target) {
		if ours := p.Rollout.Ours; ours != nil {
			return wait(PhaseRunning, p.cancelIfOutdated(ours, target)...)
		}
		return wait(PhaseStarting)
	}
	if r.Target != target {
		// Instances that a refresh left halfway need one more, whatever the group says.
		mixed := r.Mixed && r.State == stateOwed || unfinished(r.State)
		if mixed {
			*r = plan.Refresh{Target: target, State: stateOwed, Mixed: true}
		} else if r.State != string(types.InstanceRefreshStatusSuccessful) {
			*r = plan.Refresh{}
		}
	}

	failed := unfinished(r.State) || r.State == string(types.InstanceRefreshStatusRollbackSuccessful)
	if failed && (p.Retry == "" || p.Retry == r.Retry) {
		return wait(PhaseFailed)
	}
	if !l.Changed() && target != next.Launch && r.State == string(types.InstanceRefreshStatusSuccessful) && p.since(r.At) < p.Lag {
		return wait(PhaseStarting) // The group may still be listed as it was before that refresh.
	}
	// If the spec did not change, someone else changed the group. That is
	// repaired in place, and replaces nothing.
	if !failed && r.State != stateOwed && (!l.Changed() || target == next.Launch) {
		next.Launch = target
		return nil
	}

	if !p.read(SourceRefreshes) || slices.Contains(p.Wants, SourceHooks) {
		return wait(PhaseStarting)
	}
	if slices.ContainsFunc(p.Refreshes, active) {
		return wait(PhaseWaiting)
	}
	if l.Changed() && (l.direct || l.changesUnits || p.unitChanges()) {
		// The group takes the source first, and the refresh follows on a later read.
		*r = plan.Refresh{Target: target, State: stateOwed, Mixed: r.Mixed}
		p.Rollout.Phase = PhaseStarting
		return nil
	}
	return wait(PhaseStarting, p.start(*l, target))
}

// follow updates the record from AWS, and says whether our refresh may still be running.
func (p *planner) follow(target string) bool {
	next := &p.ledger.Next
	r := &next.Refresh
	shown := plan.OrZero(p.have.InstanceRefresh)
	if r.State != stateStarted && (r.ID == "" || shown.InstanceRefreshID == r.ID && shown.Status == r.State) {
		return false
	}
	if !p.read(SourceRefreshes) {
		return r.State == stateStarted
	}
	ours := p.findOurs(*r)
	p.Rollout.Ours = ours
	if r.State != stateStarted {
		return false
	}

	switch {
	case ours != nil:
		r.ID, r.After = plan.OrZero(ours.InstanceRefreshId), ""
		if active(*ours) {
			return true
		}
		r.State = string(ours.Status)
		if ours.Status == types.InstanceRefreshStatusSuccessful {
			next.Launch, r.Mixed, r.At = r.Target, false, p.Now.Unix()+1
			if r.Target != target {
				// It outran a change of mind. The group may not show that yet.
				*r = plan.Refresh{Target: target, State: stateOwed, Mixed: true}
			}
		}
	case r.ID == "" && !p.Settled, r.ID != "" && p.since(r.At) < forgetAfter:
		return true
	case r.ID == "":
		r.State = stateOwed // The call never reached AWS.
	default:
		*r = plan.Refresh{}
	}
	return false
}

func (p *planner) since(unix int64) time.Duration { return p.Now.Sub(time.Unix(unix, 0)) }

// findOurs finds the recorded refresh. Without an ID, as after a crash, it is
// the first since the call that has the marks of our request.
func (p *planner) findOurs(r plan.Refresh) *types.InstanceRefresh {
	var ours *types.InstanceRefresh
	for i, candidate := range p.Refreshes {
		id := plan.OrZero(candidate.InstanceRefreshId)
		if id == r.ID {
			return &p.Refreshes[i]
		}
		if id == r.After {
			break
		}
		if r.ID == "" && r.Request == requestDigest(candidate.DesiredConfiguration, r.ByName) {
			ours = &p.Refreshes[i]
		}
	}
	return ours
}

// requestDigest fingerprints the members of a desired configuration that AWS
// echoes as they were sent.
func requestDigest(c *types.DesiredConfiguration, byName bool) string {
	config := plan.OrZero(c)
	mixed := plan.OrZero(plan.OrZero(config.MixedInstancesPolicy).LaunchTemplate)
	t := sentTemplate(config)
	marks := []*string{t.LaunchTemplateId, t.Version}
	if byName {
		marks[0] = t.LaunchTemplateName
	}
	for _, o := range mixed.Overrides {
		marks = append(marks, o.InstanceType)
	}
	return plan.Digest(marks)
}

func sentTemplate(c types.DesiredConfiguration) types.LaunchTemplateSpecification {
	if c.LaunchTemplate != nil {
		return *c.LaunchTemplate
	}
	return plan.OrZero(plan.OrZero(plan.OrZero(c.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification)
}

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

// launchDigest fingerprints the declared launch source, however it was referred to.
func (p *planner) launchDigest() string {
	source := convert.To[updateInput](v1beta1.GroupSettings{
		LaunchTemplate: p.want.LaunchTemplate, MixedInstancesPolicy: p.want.MixedInstancesPolicy, LaunchConfigurationName: p.want.LaunchConfigurationName,
	})
	// The API type omits unset fields, so fields added later leave the digest as it is.
	return plan.Digest(convert.To[v1beta1.GroupSettings](source))
}

func active(r types.InstanceRefresh) bool {
	return !unfinished(string(r.Status)) && r.Status != types.InstanceRefreshStatusSuccessful && r.Status != types.InstanceRefreshStatusRollbackSuccessful
}

// unfinished says whether a refresh ended with instances on both launch sources.
func unfinished(state string) bool {
	s := types.InstanceRefreshStatus(state)
	return s == types.InstanceRefreshStatusFailed || s == types.InstanceRefreshStatusCancelled || s == types.InstanceRefreshStatusRollbackFailed
}
