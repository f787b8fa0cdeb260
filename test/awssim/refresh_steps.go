package awssim

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// refreshLimit is how long a refresh may go on replacing instances, pauses included.
const refreshLimit = 14 * 24 * time.Hour

// stepRefresh moves the active refresh on, and reports whether it did.
func (r *Region) stepRefresh(g *group) bool {
	f := g.activeRefresh()
	if f == nil {
		return false
	}
	switch notDue := f.due.After(r.now); {
	case f.Status == types.InstanceRefreshStatusCancelling:
		if notDue || g.firstInstance(func(i *instance) bool { return i.path != nil && slices.Contains(f.awaited, i.id) }) != nil {
			return false
		}
		r.endRefresh(g, f, types.InstanceRefreshStatusCancelled, f.StatusReason)
	case f.Status == types.InstanceRefreshStatusBaking:
		if notDue {
			return false
		}
		r.succeed(g, f)
	case !f.deadline.After(r.now):
		r.failRefresh(g, f, "The instance refresh did not finish within 14 days.")
	case g.refreshPaused():
		f.StatusReason, f.stall = new("Paused due to the following suspended processes: "+strings.Join(g.pausingProcesses(), ", ")), stall{}
		return false
	case f.begun:
		return r.roll(g, f)
	case notDue:
		f.StatusReason = valueOr(f.rollback, types.RollbackDetails{}).RollbackReason
		return false
	default:
		r.beginRolling(f)
	}
	return true
}

func (r *Region) beginRolling(f *refresh) {
	f.begun = true
	if f.rollback == nil {
		f.Status, f.StartTime = types.InstanceRefreshStatusInProgress, new(r.now.Truncate(time.Second))
		return
	}
	details := *f.rollback
	details.RollbackStartTime = new(r.now)
	f.rollback = &details
}

// roll sees the last batch through, and then starts the next.
func (r *Region) roll(g *group, f *refresh) bool {
	if w, waits := r.waitForLaunches(g, f); waits {
		return r.await(g, f, w)
	}
	f.pass(stageLaunches)
	// An instance counts as replaced once its replacement is ready, although it may still be terminating.
	queue := g.instancesWhere(func(i *instance) bool { return i.queued })
	f.remaining, f.lostReplacement = len(queue), ""

	if w, waits := r.waitForTerminations(g); waits {
		return r.await(g, f, w)
	}
	f.pass(stageTerminations)

	switch {
	case f.due.After(r.now):
		f.StatusReason = f.dueReason
		return false
	case len(queue) == 0:
		r.finishRolling(g, f)
	case len(f.checkpoints) > 0 && f.percentage() >= f.checkpoints[0]:
		r.reachCheckpoint(g, f)
	default:
		return r.startBatch(g, f, queue)
	}
	return true
}

func (r *Region) reachCheckpoint(g *group, f *refresh) {
	for len(f.checkpoints) > 0 && f.percentage() >= f.checkpoints[0] {
		f.checkpoints = f.checkpoints[1:]
	}
	if len(f.checkpoints) == 0 {
		// The last checkpoint was under 100, so the rest stays as it is.
		r.finishRolling(g, f)
		return
	}
	f.due, f.dueReason = r.now.Add(duration(*f.Preferences.CheckpointDelay)), new("Waiting at a checkpoint.")
}

func (r *Region) finishRolling(g *group, f *refresh) {
	switch bake := aws.ToInt32(f.Preferences.BakeTime); {
	case f.rollback != nil:
		r.endRefresh(g, f, types.InstanceRefreshStatusRollbackSuccessful, nil)
	case bake > 0:
		f.Status, f.StatusReason = types.InstanceRefreshStatusBaking, new("Waiting for bake time to finish before continuing.")
		f.due = r.now.Add(duration(bake))
	default:
		r.succeed(g, f)
	}
}

// nextCandidates returns those of the queue that may go now. The instances in
// service come first, then those on standby, and then the warm pool.
func (f *refresh) nextCandidates(queue []*instance) []*instance {
	for _, eligible := range []func(*instance) bool{
		func(i *instance) bool { return i.inService() && f.obstacle(i) == "" },
		func(i *instance) bool { return !i.warm() && f.obstacle(i) == "" },
		(*instance).warm,
	} {
		candidates := slices.DeleteFunc(slices.Clone(queue), func(i *instance) bool { return !eligible(i) })
		if len(candidates) == 0 {
			continue
		}
		if len(f.checkpoints) > 0 {
			// A batch stops at the next checkpoint.
			atCheckpoint := (f.total*int(f.checkpoints[0]) + 99) / 100
			candidates = candidates[:min(len(candidates), atCheckpoint-(f.total-f.remaining))]
		}
		return candidates
	}
	return nil
}

// obstacle says why the refresh may not take an instance yet, if so.
func (f *refresh) obstacle(i *instance) string {
	switch {
	case i.state == types.LifecycleStateStandby && f.Preferences.StandbyInstances != types.StandbyInstancesTerminate:
		return i.id + " is in Standby."
	case i.protected && f.Preferences.ScaleInProtectedInstances != types.ScaleInProtectedInstancesRefresh:
		return i.id + " is protected. Remove instance scale-in protection to continue."
	}
	return ""
}

func (r *Region) startBatch(g *group, f *refresh, queue []*instance) bool {
	candidates := f.nextCandidates(queue)
	if len(candidates) == 0 {
		return r.await(g, f, wait{
			stage: stageBatch, limit: new(stallLimit),
			reason: "Waiting for remaining instances to be available. For example: " + f.obstacle(queue[0]),
		})
	}
	healthy := healthyRange{lowest: *f.Preferences.MinHealthyPercentage}
	var taken int
	switch first := candidates[0]; {
	case first.warm():
		taken = r.replaceBatch(g, candidates, healthy, g.desiredPoolSize(), causeRefresh)
	case !first.inService():
		taken = r.replaceBatch(g, candidates, healthy, g.desired, causeRefresh)
	case f.Strategy == types.RefreshStrategyReplaceRootVolume:
		batch, _ := healthy.batch(candidates, g.desired)
		if failure := r.replaceRootVolumes(g, batch); failure != "" {
			return r.await(g, f, r.launchRetry(stageBatch, failure))
		}
		taken = len(batch)
	default:
		healthy.highest = f.Preferences.MaxHealthyPercentage
		taken = r.replaceBatch(g, candidates, healthy, g.desired, causeRefresh)
	}
	f.pass(stageBatch)
	f.due, f.dueReason = r.now.Add(time.Duration(taken)*f.interval), nil
	return true
}

// replaceRootVolumes starts on the whole batch, or says why it cannot.
func (r *Region) replaceRootVolumes(g *group, batch []*instance) (failure string) {
	targets := make([]*blueprint, len(batch))
	for n, i := range batch {
		if targets[n], failure = r.nextLaunch(g, i.instanceType); failure != "" {
			return failure
		}
	}
	for n, i := range batch {
		i.becomes, i.queued, i.launchedBy = targets[n], false, g.rollingRefresh()
		r.begin(i, g, replacingRootVolume, causeRefresh)
	}
	return ""
}
