package awssim

import (
	"cmp"
	"time"
)

// stallLimit is how long a refresh waits without progress before it fails.
const stallLimit = time.Hour

// A stage is a point in a batch at which a refresh may have to wait.
type stage int

const (
	stageBatch stage = iota + 1
	stageLaunches
	stageTerminations
)

// A wait is what holds a refresh back.
type wait struct {
	stage  stage
	reason string
	// limit is nil if the wait ends by itself, and may take any time.
	limit *time.Duration
	// failure is the reason to fail with, if it is not the wait's own.
	failure string
}

// A stall is the time that a refresh has spent at one stage, in waits that have a limit.
type stall struct {
	stage    stage
	since    time.Time
	giveUpAt time.Time // Zero during a wait that has no limit.
}

// pass ends the stall at a stage that no longer holds the refresh back.
func (f *refresh) pass(s stage) {
	if f.stall.stage == s {
		f.stall = stall{}
	}
}

// await shows a wait, and fails the refresh if it has lasted too long. It
// reports whether it failed it.
func (r *Region) await(g *group, f *refresh, w wait) bool {
	f.StatusReason, f.stall.giveUpAt = &w.reason, time.Time{}
	if w.limit == nil {
		return false
	}
	if f.stall.stage != w.stage {
		f.stall = stall{stage: w.stage, since: r.now}
	}
	if f.stall.giveUpAt = f.stall.since.Add(*w.limit); f.stall.giveUpAt.After(r.now) {
		return false
	}
	r.failRefresh(g, f, cmp.Or(w.failure, "Timed out after an hour without progress. "+w.reason))
	return true
}

func (r *Region) launchRetry(s stage, failure string) wait {
	return wait{stage: s, reason: failure, failure: failure, limit: &r.sim.opts.LaunchRetryDuration}
}

// loseReplacement tells the active refresh that an instance was given up before
// it was ready. The group launches another, and the hour runs on.
func (g *group) loseReplacement(i *instance, why string) {
	if f := g.activeRefresh(); f != nil && !i.queued {
		f.lostReplacement = why
	}
}

// hookLimit is the limit of a wait for the instances that match.
func (r *Region) hookLimit(g *group, match func(*instance) bool) *time.Duration {
	if r.sim.opts.HooksExtendRefresh || g.firstInstance(func(i *instance) bool { return match(i) && len(i.actions) > 0 }) == nil {
		return nil
	}
	return new(stallLimit)
}

// waitForLaunches lasts until every new instance is in service and warmed up.
func (r *Region) waitForLaunches(g *group, f *refresh) (w wait, waits bool) {
	if g.failure.reason != "" {
		return r.launchRetry(stageLaunches, g.failure.reason), true
	}
	warmup := g.warmup()
	i := g.firstInstance(func(i *instance) bool { return i.arriving() || r.warmingUp(i, warmup) })
	if i == nil {
		return wait{}, false
	}
	w = wait{
		stage: stageLaunches, limit: r.hookLimit(g, (*instance).arriving),
		reason: "Waiting for instances to warm up before continuing. For example: " + i.id + " is warming up.",
	}
	if f.lostReplacement != "" {
		w.limit, w.failure = new(stallLimit), "No healthy instance could be launched for an hour. "+f.lostReplacement
	}
	return w, true
}

// waitForTerminations lasts until every terminating instance is gone or retained.
func (r *Region) waitForTerminations(g *group) (w wait, waits bool) {
	i := g.firstInstance((*instance).terminating)
	if i == nil {
		return wait{}, false
	}
	return wait{
		stage: stageTerminations, limit: r.hookLimit(g, (*instance).terminating),
		reason: "Waiting for terminating instances before continuing. For example: " + i.id + " is terminating.",
	}, true
}
