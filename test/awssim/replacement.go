package awssim

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// Refreshes, the maximum lifetime and rebalancing replace instances in the same
// two ways. An instance is either terminated, and the group launches another
// because it is short; or it is marked as outgoing, which takes it out of the
// count, and is terminated once the group is at its capacity without it.

// A healthyRange bounds the capacity during replacements, in percent.
type healthyRange struct {
	lowest  int32
	highest *int32 // Nil unless it was given. That is not the same as 100.
}

// maintenanceRange is the group's maintenance policy, or AWS's default.
func (g *group) maintenanceRange() healthyRange {
	p := valueOr(g.settings.InstanceMaintenancePolicy, types.InstanceMaintenancePolicy{MinHealthyPercentage: aws.Int32(90)})
	return healthyRange{*p.MinHealthyPercentage, p.MaxHealthyPercentage}
}

// batch picks as many candidates as a capacity of the given size allows, and
// at least one: those to take out at once, and those to replace first.
func (h healthyRange) batch(candidates []*instance, size int32) (atOnce, afterLaunch []*instance) {
	below := int64(size) * int64(100-h.lowest) / 100
	above := int64(size) * int64(valueOr(h.highest, 100)-100) / 100
	for _, i := range candidates {
		switch units := int64(i.units()); {
		case units <= below:
			below -= units
			atOnce = append(atOnce, i)
		case units <= above:
			above -= units
			afterLaunch = append(afterLaunch, i)
		}
	}
	switch {
	case len(atOnce)+len(afterLaunch) > 0:
		return atOnce, afterLaunch
	case h.highest != nil:
		return nil, candidates[:1]
	}
	return candidates[:1], nil
}

// replaceBatch starts to replace some of the candidates, and returns how many.
func (r *Region) replaceBatch(g *group, candidates []*instance, h healthyRange, size int32, why cause) int {
	atOnce, afterLaunch := h.batch(candidates, size)
	for _, i := range atOnce {
		r.terminate(i, g, why)
	}
	g.replaceAfterLaunch(afterLaunch, why)
	return len(atOnce) + len(afterLaunch)
}

func (g *group) replaceAfterLaunch(instances []*instance, why cause) {
	for _, i := range instances {
		i.outgoing, g.outgoingCause = true, why
	}
}

func (g *group) outgoingCapacity() int64 {
	return g.capacity(func(i *instance) bool { return i.outgoing })
}

// warmup is how long a new instance is in service before it counts as ready.
func (g *group) warmup() time.Duration {
	if f := g.activeRefresh(); f != nil {
		return duration(*f.Preferences.InstanceWarmup)
	}
	return duration(aws.ToInt32(g.settings.DefaultInstanceWarmup))
}

// warmingUp is false for an instance that is to be replaced, however new it is.
func (r *Region) warmingUp(i *instance, warmup time.Duration) bool {
	return i.inService() && !i.queued && !i.outgoing && i.inServiceAt.Add(warmup).After(r.now)
}

// retireOutgoing terminates the outgoing instances whose replacements are ready,
// and reports whether there were any.
func (r *Region) retireOutgoing(g *group) bool {
	if g.outgoingCause == "" || g.isSuspended(processTerminate) || g.refreshPaused() {
		return false
	}
	outgoing := g.instancesWhere(func(i *instance) bool { return i.outgoing })
	if len(outgoing) == 0 {
		g.outgoingCause = ""
		return false
	}
	warmup := g.warmup()
	surplus := g.capacity(func(i *instance) bool { return i.inService() && !r.warmingUp(i, warmup) }) - int64(g.desired)
	changed := false
	for _, i := range outgoing {
		if units := int64(i.units()); units <= surplus {
			r.terminate(i, g, g.outgoingCause)
			surplus, changed = surplus-units, true
		}
	}
	return changed
}

// keepOutgoing calls off the replacements that have not ended an instance yet.
// The launches under way go on, and no instance is scaled in for one of them
// until it is in service.
func (g *group) keepOutgoing() {
	kept := g.outgoingCapacity()
	for n := range g.instances {
		g.instances[n].outgoing = false
	}
	excess := min(kept, -g.missingCapacity())
	for _, i := range slices.Backward(g.instancesWhere(func(i *instance) bool { return i.path == launching && i.counts() })) {
		if units := int64(i.units()); units <= excess {
			i.spare, excess = true, excess-units
		}
	}
}

// expiry is when an instance reaches the maximum lifetime, or zero for never.
func (g *group) expiry(i *instance) time.Time {
	if g.settings.MaxInstanceLifetime == nil || !i.inService() || i.protected {
		return time.Time{}
	}
	return i.inServiceAt.Add(duration(*g.settings.MaxInstanceLifetime))
}

// replaceExpired starts to replace instances that are past the maximum lifetime,
// once nothing else is under way, and reports whether it did.
func (r *Region) replaceExpired(g *group) bool {
	if g.settings.MaxInstanceLifetime == nil || g.activeRefresh() != nil || g.failure.reason != "" ||
		g.isSuspended(processLaunch) || g.isSuspended(processTerminate) {
		return false
	}
	warmup := g.warmup()
	if g.firstInstance(func(i *instance) bool { return !i.warm() && i.path != nil || i.outgoing || r.warmingUp(i, warmup) }) != nil {
		return false
	}
	expired := g.instancesWhere(func(i *instance) bool {
		at := g.expiry(i)
		return !at.IsZero() && !at.After(r.now)
	})
	return len(expired) > 0 && r.replaceBatch(g, expired, g.maintenanceRange(), g.desired, causeLifetime) > 0
}
