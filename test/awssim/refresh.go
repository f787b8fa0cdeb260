package awssim

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A refresh replaces instances batch by batch: first on its way to the desired
// configuration, and then, if it is rolled back, on its way back.
type refresh struct {
	types.InstanceRefresh
	serial int64

	// rollback is set once a rollback is asked for. It is shown only when it has begun.
	rollback *types.RollbackDetails
	// forwardTotal is how many instances there were to replace before the rollback.
	forwardTotal int

	// The rest is about the current way, forward or back.
	begun            bool
	total, remaining int
	checkpoints      []int32       // Those not yet reached.
	interval         time.Duration // The share of Options.RefreshDuration that each instance takes.
	due              time.Time     // No batch starts sooner.
	dueReason        *string
	deadline         time.Time
	stall            stall
	lostReplacement  string   // Why a new instance of this batch was given up, if one was.
	awaited          []string // The IDs of the instances that a cancel waits for.
}

func (g *group) activeRefresh() *refresh {
	if n := len(g.refreshes) - 1; n >= 0 && g.refreshes[n].EndTime == nil {
		return &g.refreshes[n]
	}
	return nil
}

// rollingRefresh is the serial number of the refresh that new instances come
// from, or zero if none is on its way forward.
func (g *group) rollingRefresh() int64 {
	if f := g.activeRefresh(); f != nil && f.rollback == nil && f.Status != types.InstanceRefreshStatusCancelling {
		return f.serial
	}
	return 0
}

// launchesFrom is the desired configuration while a refresh moves towards one.
func (g *group) launchesFrom() launchSource {
	if f := g.activeRefresh(); g.rollingRefresh() != 0 && f.DesiredConfiguration != nil {
		return launchSource{template: f.DesiredConfiguration.LaunchTemplate, mixed: f.DesiredConfiguration.MixedInstancesPolicy}
	}
	return g.source
}

// pausingProcesses lists the suspended processes that a refresh needs.
func (g *group) pausingProcesses() []string {
	return slices.DeleteFunc([]string{processLaunch, processTerminate, processInstanceRefresh},
		func(p string) bool { return !g.isSuspended(p) })
}

func (g *group) refreshPaused() bool {
	return g.activeRefresh() != nil && len(g.pausingProcesses()) > 0
}

func (g *group) checkNoRefresh() *apiError {
	if g.activeRefresh() == nil {
		return nil
	}
	return refuse("InstanceRefreshInProgress", "An Instance Refresh is already in progress and blocks the execution of this request.")
}

// percentage is how far the refresh has come on its current way.
func (f *refresh) percentage() int32 {
	if f.total == 0 {
		return 100
	}
	return int32(100 * (f.total - f.remaining) / f.total)
}

func describeRefresh(f refresh) types.InstanceRefresh {
	out := f.InstanceRefresh
	switch {
	case f.StartTime == nil:
	case f.rollback == nil:
		out.PercentageComplete, out.InstancesToUpdate = new(f.percentage()), new(int32(f.remaining))
	default:
		// Both figures run back to where they were before the refresh.
		undone, notUpdated := int32(0), *f.rollback.InstancesToUpdateOnRollback
		if f.begun {
			undone, out.RollbackDetails = f.percentage(), f.rollback
		}
		out.PercentageComplete = new(*f.rollback.PercentageCompleteOnRollback * (100 - undone) / 100)
		out.InstancesToUpdate = new(notUpdated + (int32(f.forwardTotal)-notUpdated)*undone/100)
	}
	return out
}

// enqueue sets a refresh on a way, with the matching instances to replace.
func (r *Region) enqueue(g *group, f *refresh, match func(*instance) bool) {
	f.total = 0
	for n := range g.instances {
		i := &g.instances[n]
		ignored := i.protected && !i.warm() && f.Preferences.ScaleInProtectedInstances == types.ScaleInProtectedInstancesIgnore ||
			i.state == types.LifecycleStateStandby && f.Preferences.StandbyInstances == types.StandbyInstancesIgnore
		if i.queued = !ignored && !i.terminating() && !i.retained() && match(i); i.queued {
			f.total++
		}
	}
	f.begun, f.remaining, f.stall, f.lostReplacement = false, f.total, stall{}, ""
	f.interval = r.sim.opts.RefreshDuration / time.Duration(f.total+1)
	f.due, f.dueReason, f.deadline = r.now.Add(f.interval), nil, r.now.Add(refreshLimit)
}

// matches is the test of SkipMatching. It compares the numbers of template
// versions, and not their data.
func (r *Region) matches(g *group, f *refresh, i *instance) bool {
	target, err := r.blueprint(g, i.instanceType)
	if err != nil {
		return false
	}
	if f.Strategy == types.RefreshStrategyReplaceRootVolume {
		return target.overrideImage == i.overrideImage
	}
	target.weight = i.weight
	return *target == *i.blueprint
}

func (r *Region) endRefresh(g *group, f *refresh, status types.InstanceRefreshStatus, reason *string) {
	// AWS gives a refresh's times in whole seconds.
	f.Status, f.StatusReason, f.EndTime = status, reason, new(r.now.Truncate(time.Second))
	g.keepOutgoing()
	for n := range g.instances {
		g.instances[n].queued = false
	}
}

// succeed is the only way in which a group takes a desired configuration.
func (r *Region) succeed(g *group, f *refresh) {
	g.source = g.launchesFrom()
	r.endRefresh(g, f, types.InstanceRefreshStatusSuccessful, nil)
}

func (r *Region) failRefresh(g *group, f *refresh, reason string) {
	switch {
	case f.rollback != nil:
		r.endRefresh(g, f, types.InstanceRefreshStatusRollbackFailed, &reason)
	case *f.Preferences.AutoRollback && f.begun:
		r.rollBack(g, f, reason)
	default:
		r.endRefresh(g, f, types.InstanceRefreshStatusFailed, &reason)
	}
}

// rollBack replaces the instances that the refresh has brought in, and no others.
func (r *Region) rollBack(g *group, f *refresh, reason string) {
	f.rollback = &types.RollbackDetails{
		RollbackReason:               &reason,
		PercentageCompleteOnRollback: new(f.percentage()),
		InstancesToUpdateOnRollback:  new(int32(f.remaining)),
	}
	f.Status, f.StatusReason = types.InstanceRefreshStatusRollbackInProgress, &reason
	f.forwardTotal, f.checkpoints = f.total, nil
	g.keepOutgoing()
	r.enqueue(g, f, func(i *instance) bool { return i.launchedBy == f.serial })
}

// cancel stops a refresh or its rollback, and undoes nothing.
func (r *Region) cancel(g *group, f *refresh, wait bool) {
	if f.Status != types.InstanceRefreshStatusCancelling {
		f.Status, f.StatusReason = types.InstanceRefreshStatusCancelling, new("Cancelled due to user request.")
		f.due = r.now.Add(r.sim.opts.CancelDelay)
		f.awaited = mapped(g.instancesWhere(func(i *instance) bool { return i.path != nil }), func(i *instance) string { return i.id })
		g.keepOutgoing()
	}
	if !wait {
		f.StatusReason, f.awaited = new("Cancelled without waiting for ongoing instance launches and terminations due to user request."),
			nil
	}
}
