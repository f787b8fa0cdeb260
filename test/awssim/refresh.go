package awssim

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// stallLimit is how long a refresh waits for protected and standby instances.
const stallLimit = time.Hour

// A refresh replaces one instance at each of its evenly spaced steps.
type refresh struct {
	types.InstanceRefresh
	serial      int64
	queue       []string // The IDs of the instances still to replace.
	total       int
	checkpoints []int32 // Those not yet reached.
	interval    time.Duration
	due         time.Time
	giveUpAt    time.Time // Set while it is stalled.
}

func (g *group) activeRefresh() *refresh {
	if n := len(g.refreshes) - 1; n >= 0 && g.refreshes[n].EndTime == nil {
		return &g.refreshes[n]
	}
	return nil
}

func (g *group) checkNoRefresh() *apiError {
	if g.activeRefresh() == nil {
		return nil
	}
	return refuse("InstanceRefreshInProgress", "An Instance Refresh is already in progress and blocks the execution of this request.")
}

// launchesFrom is the desired configuration while a refresh moves towards one.
func (g *group) launchesFrom() launchSource {
	if f := g.activeRefresh(); f != nil && f.DesiredConfiguration != nil && f.RollbackDetails == nil {
		return launchSource{template: f.DesiredConfiguration.LaunchTemplate, mixed: f.DesiredConfiguration.MixedInstancesPolicy}
	}
	return g.source
}

func (f *refresh) percentage() int32 {
	switch {
	case f.total > 0:
		return int32(100 * (f.total - len(f.queue)) / f.total)
	case f.Status == types.InstanceRefreshStatusPending:
		return 0
	}
	return 100
}

func (f *refresh) remaining() *int32 {
	return new(int32(len(f.queue)))
}

func describeRefresh(f refresh) types.InstanceRefresh {
	out := f.InstanceRefresh
	if f.Status == types.InstanceRefreshStatusPending {
		return out
	}
	out.PercentageComplete, out.InstancesToUpdate = new(f.percentage()), f.remaining()
	if f.RollbackDetails != nil {
		// The percentage runs back down to zero.
		out.PercentageComplete = new(*f.RollbackDetails.PercentageCompleteOnRollback * (100 - f.percentage()) / 100)
	}
	return out
}

func (f *refresh) end(now time.Time, status types.InstanceRefreshStatus) {
	f.Status, f.EndTime = status, &now
}

// enqueue picks the instances that the group's active refresh replaces.
func (r *Region) enqueue(g *group, f *refresh, skipMatching bool) {
	// A source that cannot launch matches nothing, and fails at the first launch.
	target, _ := r.blueprint(g, g.launchesFrom())
	f.queue = nil
	for _, i := range g.instances {
		ignored := i.protected && f.Preferences.ScaleInProtectedInstances == types.ScaleInProtectedInstancesIgnore ||
			i.state == types.LifecycleStateStandby && f.Preferences.StandbyInstances == types.StandbyInstancesIgnore
		if !ignored && !i.terminating() && (!skipMatching || i.blueprint != target) {
			f.queue = append(f.queue, i.id)
		}
	}
	f.total = len(f.queue)
	f.interval = r.sim.opts.RefreshDuration / time.Duration(f.total+1)
	f.due, f.giveUpAt = r.now.Add(f.interval), time.Time{}
}

// stepRefresh moves the active refresh on, and reports whether it did.
func (r *Region) stepRefresh(g *group) bool {
	f := g.activeRefresh()
	switch {
	case f == nil || f.due.After(r.now):
		return false
	case f.Status == types.InstanceRefreshStatusCancelling:
		f.end(r.now, types.InstanceRefreshStatusCancelled)
	case f.Status == types.InstanceRefreshStatusPending:
		f.Status = types.InstanceRefreshStatusInProgress
	case f.Status == types.InstanceRefreshStatusBaking:
		r.succeed(g, f)
	default:
		return r.roll(g, f)
	}
	return true
}

func (r *Region) roll(g *group, f *refresh) bool {
	f.queue = slices.DeleteFunc(slices.Clone(f.queue), func(id string) bool {
		i := g.instance(id)
		return i == nil || i.terminating()
	})
	switch {
	case slices.ContainsFunc([]string{processInstanceRefresh, processLaunch, processTerminate}, g.isSuspended):
		f.StatusReason = new("Paused because a process that it needs is suspended.")
		return false
	case g.failure.reason != "":
		r.failRefresh(g, f, g.failure.reason)
	case slices.ContainsFunc(g.instances, func(i instance) bool { return i.pending() }):
		f.StatusReason = new("Waiting for instances to warm up before continuing.")
		return false
	case len(f.queue) == 0:
		r.finishRolling(g, f)
	case len(f.checkpoints) > 0 && f.percentage() >= f.checkpoints[0]:
		if f.checkpoints = f.checkpoints[1:]; len(f.checkpoints) == 0 {
			// The last checkpoint was under 100, so the rest stays as it is.
			r.succeed(g, f)
			break
		}
		f.StatusReason, f.due = new("Waiting at a checkpoint."), r.now.Add(duration(*f.Preferences.CheckpointDelay))
	default:
		return r.replaceNext(g, f)
	}
	return true
}

func (r *Region) replaceNext(g *group, f *refresh) bool {
	for _, id := range f.queue {
		i := g.instance(id)
		if i.protected && f.Preferences.ScaleInProtectedInstances != types.ScaleInProtectedInstancesRefresh ||
			i.state == types.LifecycleStateStandby && f.Preferences.StandbyInstances != types.StandbyInstancesTerminate {
			continue
		}
		if f.Strategy == types.RefreshStrategyReplaceRootVolume {
			return r.replaceRootVolume(g, f, i)
		}
		r.terminate(i, g)
		f.replaced(id, r.now)
		return true
	}
	f.giveUpAt = earliest(f.giveUpAt, r.now.Add(stallLimit))
	if f.giveUpAt.After(r.now) {
		f.StatusReason = new("Waiting for instances that are protected from scale in or in Standby.")
		return false
	}
	r.failRefresh(g, f, "Timed out waiting for instances that are protected from scale in or in Standby.")
	return true
}

func (r *Region) replaceRootVolume(g *group, f *refresh, i *instance) bool {
	b, reason := r.nextLaunch(g)
	if reason != "" {
		r.failRefresh(g, f, reason)
		return true
	}
	i.blueprint = b
	f.replaced(i.id, r.now)
	return true
}

func (f *refresh) replaced(id string, now time.Time) {
	f.queue = slices.DeleteFunc(f.queue, func(other string) bool { return other == id })
	f.StatusReason, f.due, f.giveUpAt = nil, now.Add(f.interval), time.Time{}
}

func (r *Region) finishRolling(g *group, f *refresh) {
	switch bake := aws.ToInt32(f.Preferences.BakeTime); {
	case f.RollbackDetails != nil:
		f.StatusReason = f.RollbackDetails.RollbackReason
		f.end(r.now, types.InstanceRefreshStatusRollbackSuccessful)
	case bake > 0:
		f.Status, f.StatusReason, f.due = types.InstanceRefreshStatusBaking, nil, r.now.Add(duration(bake))
	default:
		r.succeed(g, f)
	}
}

// succeed is the only way in which a group takes a desired configuration.
func (r *Region) succeed(g *group, f *refresh) {
	g.source, f.StatusReason = g.launchesFrom(), nil
	f.end(r.now, types.InstanceRefreshStatusSuccessful)
}

func (r *Region) failRefresh(g *group, f *refresh, reason string) {
	f.StatusReason = &reason
	switch {
	case f.RollbackDetails != nil:
		f.end(r.now, types.InstanceRefreshStatusRollbackFailed)
	case aws.ToBool(f.Preferences.AutoRollback):
		r.rollBack(g, f, reason)
	default:
		f.end(r.now, types.InstanceRefreshStatusFailed)
	}
}

func (r *Region) rollBack(g *group, f *refresh, reason string) {
	f.RollbackDetails = &types.RollbackDetails{
		RollbackReason:               &reason,
		RollbackStartTime:            new(r.now),
		PercentageCompleteOnRollback: new(f.percentage()),
		InstancesToUpdateOnRollback:  f.remaining(),
	}
	f.Status, f.checkpoints = types.InstanceRefreshStatusRollbackInProgress, nil
	r.enqueue(g, f, true)
}
