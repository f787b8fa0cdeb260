package awssim

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A warmPool's instances are those of its group whose state begins with "Warmed:".
type warmPool struct {
	config  *types.WarmPoolConfiguration // Nil if the group has no pool.
	goneAt  time.Time                    // Set while it is being deleted.
	failure launchFailure
}

func (p warmPool) deleting() bool { return !p.goneAt.IsZero() }

// inPool reports whether the instance counts towards the size of the warm pool.
func (i *instance) inPool() bool { return i.warm() && !i.terminating() && !i.retained() }

// prepared reports whether the instance rests in the warm pool, ready for use.
func (i *instance) prepared() bool { return i.path == nil && i.inPool() }

func (g *group) desiredPoolSize() int32 {
	c := g.warmPool.config
	return max(*c.MinSize, valueOr(c.MaxGroupPreparedCapacity, g.maxSize)-g.desired)
}

func (g *group) missingFromPool() int64 {
	return int64(g.desiredPoolSize()) - int64(len(g.instancesWhere((*instance).inPool)))
}

// roomForReuse is how many instances may return to the pool on scale-in.
func (g *group) roomForReuse() int64 {
	c := g.warmPool.config
	if c == nil || c.InstanceReusePolicy == nil || !aws.ToBool(c.InstanceReusePolicy.ReuseOnScaleIn) {
		return 0
	}
	return g.missingFromPool()
}

// matchWarmPool launches or terminates towards the pool's size, and reports whether it did.
func (r *Region) matchWarmPool(g *group) bool {
	switch {
	case g.warmPool.config == nil:
		return false
	case g.warmPool.deleting():
		return r.drainWarmPool(g)
	}
	missing := g.missingFromPool()
	if missing > 0 && !g.isSuspended(processLaunch) {
		return r.launchUnits(g, missing, warming, &g.warmPool.failure)
	}
	g.warmPool.failure = launchFailure{}
	// While the group is short of capacity, the pool keeps instances for it.
	excess := -missing - max(0, g.missingCapacity())
	if excess <= 0 || g.isSuspended(processTerminate) {
		return false
	}
	for _, i := range g.instancesWhere((*instance).inPool)[:excess] {
		r.terminate(i, g, causeCapacity)
	}
	return true
}

// drainWarmPool ends a pool that is being deleted. Its hooks run, and run again
// for an instance that is retained.
func (r *Region) drainWarmPool(g *group) bool {
	staying := g.instancesWhere(func(i *instance) bool { return i.warm() && !i.terminating() })
	for _, i := range staying {
		r.terminate(i, g, causeUser)
	}
	if !g.warmPool.goneAt.After(r.now) && g.firstInstance((*instance).warm) == nil {
		g.warmPool = warmPool{}
	}
	return len(staying) > 0
}

// putWarmPool resets an omitted minimum, and keeps the rest.
func putWarmPool(q *request, g *group, in *autoscaling.PutWarmPoolInput) *apiError {
	c := valueOr(g.warmPool.config, types.WarmPoolConfiguration{PoolState: types.WarmPoolStateStopped})
	c.MinSize = aws.Int32(0)
	overlay(&c, convert[types.WarmPoolConfiguration](*in))
	c.MaxGroupPreparedCapacity = unless(c.MaxGroupPreparedCapacity, -1)
	g.warmPool.config = &c
	return cmp.Or(
		checkAtLeast("minSize", c.MinSize, 0),
		checkAtLeast("maxGroupPreparedCapacity", c.MaxGroupPreparedCapacity, -1),
		g.checkNoRefresh(),
		invalidIf(g.warmPool.deleting(), "The warm pool of %s is pending delete.", g.name),
		q.checkWarmPoolSource(&c, g.source),
	)
}

func deleteWarmPool(q *request, g *group, in *autoscaling.DeleteWarmPoolInput) *apiError {
	switch force := aws.ToBool(in.ForceDelete); {
	case g.warmPool.config == nil:
		return invalid("No warm pool found for Auto Scaling group '%s'.", g.name)
	case g.warmPool.deleting():
		return nil
	case !force && (len(g.holds) > 0 || g.firstInstance(func(i *instance) bool { return i.warm() && i.path != nil }) != nil):
		return activityInProgress()
	case !force && g.firstInstance((*instance).warm) != nil:
		return refuse("ResourceInUse", "You cannot delete a warm pool while there are instances in it.")
	}
	q.beginWarmPoolDeletion(g)
	return nil
}

func (r *Region) beginWarmPoolDeletion(g *group) {
	if g.warmPool.config == nil || g.warmPool.deleting() {
		return
	}
	c := *g.warmPool.config
	c.Status, c.MinSize, c.MaxGroupPreparedCapacity = types.WarmPoolStatusPendingDelete, aws.Int32(0), aws.Int32(0)
	g.warmPool = warmPool{config: &c, goneAt: r.now.Add(r.sim.opts.DeleteDelay)}
}

func describeWarmPool(q *request, _ *autoscaling.DescribeWarmPoolInput) (*autoscaling.DescribeWarmPoolOutput, *apiError) {
	g, err := q.read()
	if err != nil {
		return nil, err
	}
	found := g.describeInstances(true)
	slices.SortFunc(found, func(a, b types.Instance) int { return cmp.Compare(*a.InstanceId, *b.InstanceId) })
	page, next, err := paginate(q, instancePages, found, func(i types.Instance) string { return *i.InstanceId })
	return &autoscaling.DescribeWarmPoolOutput{WarmPoolConfiguration: g.warmPool.config, Instances: page, NextToken: next}, err
}
