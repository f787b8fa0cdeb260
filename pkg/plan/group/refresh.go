package group

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/digest"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// The states of a recorded refresh, beside the statuses that AWS ends one with.
const (
	stateOwed    = "Owed"
	stateStarted = "Started"
)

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

// RolloutInput is the part of Input that only rollouts depend on.
type RolloutInput struct {
	// Retry is the value of the annotation that retries a failed refresh.
	Retry string
}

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
	wanted := p.want.InstanceRefresh != nil
	stop := func() []step {
		next.Launch, next.Refresh, p.Rollout = "", plan.Refresh{}, nil
		return nil
	}
	// A refresh of ours that still runs is followed to its end, so that reverting
	// the edit that asked for it cancels it.
	if l.apply == nil || !wanted && next.Refresh.State != stateStarted {
		return stop()
	}
	p.Rollout = &Rollout{Phase: PhaseSettled}
	target, r := p.launchDigest(), &next.Refresh
	wait := func(phase Phase, steps ...step) []step {
		p.Rollout.Phase = phase
		p.hold(l.Changes...)
		*l = launch{changesUnits: l.changesUnits, held: l.Changed()}
		return steps
	}
	if p.RecordUnreadable {
		return wait(PhaseStopped)
	}
	// Adoption never replaces an instance, and neither does trading an alias for
	// the version number that refreshes need.
	if p.Adopting || next.Launch == "" && *r == (plan.Refresh{}) && onlyPinsAliases(l.Changes) {
		next.Launch = target
	}

	if p.follow(target) {
		if ours := p.Rollout.Ours; ours != nil {
			return wait(PhaseRunning, p.cancelIfOutdated(ours, target)...)
		}
		return wait(PhaseStarting)
	}
	if !wanted {
		return stop()
	}
	if r.State == stateOwed && !l.Changed() && target != next.Launch {
		r.Target = target // The spec now names the same source another way, such as by ID in place of name.
	}
	if r.Target != target {
		// A refresh that stopped halfway left instances on two sources. They need another
		// refresh, even if the group itself already has the declared source.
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

func onlyPinsAliases(changes []plan.Change) bool {
	return !slices.ContainsFunc(changes, func(c plan.Change) bool {
		return !strings.HasSuffix(c.Path, ".version") || !strings.HasPrefix(c.Observed, "$") && c.Observed != plan.Unset
	})
}

func (p *planner) since(unix int64) time.Duration { return p.Now.Sub(time.Unix(unix, 0)) }

// launchDigest fingerprints the declared launch source, however it was referred to.
func (p *planner) launchDigest() string {
	return digest.LaunchSource(convert.To[updateInput](v1beta1.GroupSettings{
		LaunchTemplate: p.want.LaunchTemplate, MixedInstancesPolicy: p.want.MixedInstancesPolicy, LaunchConfigurationName: p.want.LaunchConfigurationName,
	}))
}

func active(r types.InstanceRefresh) bool {
	return !unfinished(string(r.Status)) && r.Status != types.InstanceRefreshStatusSuccessful && r.Status != types.InstanceRefreshStatusRollbackSuccessful
}

// unfinished says whether a refresh ended with instances on both launch sources.
func unfinished(state string) bool {
	s := types.InstanceRefreshStatus(state)
	return s == types.InstanceRefreshStatusFailed || s == types.InstanceRefreshStatusCancelled || s == types.InstanceRefreshStatusRollbackFailed
}
