package awssim

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A launchFailure is why a group or its warm pool stays under its size.
type launchFailure struct {
	reason  string
	backoff time.Duration
	retryAt time.Time
}

// missingCapacity is negative if the group is above its desired capacity.
func (g *group) missingCapacity() int64 { return int64(g.desired) - g.capacity((*instance).counts) }

// matchCapacity launches or terminates towards the desired capacity, and
// reports whether it did.
func (r *Region) matchCapacity(g *group) bool {
	missing := g.missingCapacity()
	if missing > 0 && g.refreshPaused() {
		// A paused refresh launches nothing more for the instances that it was replacing.
		missing = max(0, missing-g.outgoingCapacity())
	}
	if missing >= 0 {
		g.scaleInStopped = false
	}
	if missing > 0 && !g.isSuspended(processLaunch) {
		return r.promote(g, missing) || r.launchUnits(g, missing, launching, &g.failure)
	}
	g.failure = launchFailure{}
	return missing < 0 && !g.isSuspended(processTerminate) && r.scaleIn(g, -missing)
}

// promote brings instances of the warm pool into service, and reports whether it
// had any. It leaves those that the active refresh is going to replace.
func (r *Region) promote(g *group, missing int64) bool {
	if g.warmPool.config == nil {
		return false
	}
	ready := g.instancesWhere(func(i *instance) bool { return i.prepared() && !i.queued })
	for _, i := range ready[:min(int64(len(ready)), missing)] {
		i.protected = aws.ToBool(g.settings.NewInstancesProtectedFromScaleIn)
		i.activity = r.beginActivity(g, "Launching a new EC2 instance from warm pool: ", i, g.launchCause())
		r.enter(i, g, launching)
		g.scaledAt = r.now
	}
	return len(ready) > 0
}

func (g *group) launchCause() cause {
	if g.activeRefresh() != nil {
		return causeRefresh
	}
	return causeCapacity
}

// launchUnits launches into the group or its warm pool, and reports whether it could.
func (r *Region) launchUnits(g *group, missing int64, p *path, failure *launchFailure) bool {
	b, reason := r.nextLaunch(g, "")
	room := r.sim.opts.Quotas.InstancesPerGroup - len(g.instances)
	if room <= 0 {
		reason = "You have requested more vCPU capacity than your current vCPU limit allows. Launching EC2 instance failed."
	}
	if reason != "" {
		r.failLaunch(g, failure, reason)
		return false
	}
	*failure = launchFailure{}
	inPool := p == warming
	if !inPool {
		g.scaledAt = r.now
	}
	sizes := g.zoneSizes(func(i *instance) bool { return inPool && i.inPool() || !inPool && i.counts() })
	for ; missing > 0 && room > 0; missing, room = missing-int64(b.units()), room-1 {
		z := g.emptiestZone(sizes)
		sizes[z]++
		r.launch(g, b, z, p)
	}
	return true
}

// failLaunch records a failed attempt, unless it is too soon for another.
func (r *Region) failLaunch(g *group, failure *launchFailure, reason string) {
	if reason == failure.reason && failure.retryAt.After(r.now) {
		return
	}
	backoff := min(max(2*failure.backoff, time.Minute), time.Hour)
	*failure = launchFailure{reason: reason, backoff: backoff, retryAt: r.now.Add(backoff)}
	r.logActivity(g, "Launching a new EC2 instance", g.launchCause(), types.ScalingActivityStatusCodeFailed, reason)
}

// scaleIn never goes under the desired capacity.
func (r *Region) scaleIn(g *group, excess int64) bool {
	changed, metProtection := false, false
	reuse := g.roomForReuse()
	for _, i := range g.scaleInOrder() {
		switch {
		case int64(i.units()) > excess:
			continue
		case i.protected && i.inService(): // Protection begins only once an instance is in service.
			metProtection = true
			continue
		case reuse > 0 && i.inService():
			reuse--
			r.begin(i, g, returningToPool, causeCapacity)
		default:
			r.terminate(i, g, causeCapacity)
		}
		excess -= int64(i.units())
		changed, g.scaledAt = true, r.now
	}
	if !changed && metProtection && !g.scaleInStopped {
		g.scaleInStopped = true
		r.logActivity(g, "Could not scale to desired capacity because all remaining instances are protected from scale-in.",
			causeCapacity, types.ScalingActivityStatusCodeCancelled, "")
	}
	return changed
}

// scaleInOrder knows only NewestInstance of the termination policies, and
// otherwise takes the oldest. During a refresh it takes first what is still
// launching, so that no fewer instances serve, and then what is to be replaced.
func (g *group) scaleInOrder() []*instance {
	order := g.instancesWhere((*instance).counts)
	if g.settings.TerminationPolicies[0] == "NewestInstance" {
		slices.Reverse(order)
	}
	if g.activeRefresh() == nil {
		return order
	}
	rank := func(i *instance) int {
		switch {
		case i.path == launching:
			return 0
		case i.queued:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(order, func(a, b *instance) int { return cmp.Compare(rank(a), rank(b)) })
	return order
}
