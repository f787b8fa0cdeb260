package awssim

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A warmPool is always at its size. Its instances are not simulated one by one.
type warmPool struct {
	config *types.WarmPoolConfiguration // Nil if the group has no pool.
	goneAt time.Time                    // Set while it is being deleted.
}

func (g *group) warmPoolSize() int32 {
	c := g.warmPool.config
	return max(*c.MinSize, valueOr(c.MaxGroupPreparedCapacity, g.maxSize)-g.desired)
}

func (g *group) dropWarmPool(now time.Time) {
	if at := g.warmPool.goneAt; !at.IsZero() && !at.After(now) {
		g.warmPool = warmPool{}
	}
}

func checkWarmPoolSource(s launchSource) *apiError {
	if s.mixed == nil {
		return nil
	}
	return cmp.Or(
		invalidIf(s.choices()[0].WeightedCapacity != nil, "A warm pool cannot be used with instance weights."),
		invalidIf(*s.mixed.InstancesDistribution.OnDemandPercentageAboveBaseCapacity < 100, "A warm pool cannot be used with Spot Instances."),
	)
}

// putWarmPool resets an omitted minimum and state, and keeps the rest.
func putWarmPool(_ *request, g *group, in *autoscaling.PutWarmPoolInput) *apiError {
	c := valueOr(g.warmPool.config, types.WarmPoolConfiguration{})
	c.MinSize, c.PoolState = aws.Int32(0), types.WarmPoolStateStopped
	overlay(&c, convert[types.WarmPoolConfiguration](*in))
	c.MaxGroupPreparedCapacity = unless(c.MaxGroupPreparedCapacity, -1)
	g.warmPool.config = &c
	return cmp.Or(
		checkAtLeast("minSize", c.MinSize, 0),
		checkAtLeast("maxGroupPreparedCapacity", c.MaxGroupPreparedCapacity, -1),
		g.checkNoRefresh(),
		invalidIf(!g.warmPool.goneAt.IsZero(), "The warm pool of %s is pending delete.", g.name),
		checkWarmPoolSource(g.source),
	)
}

func deleteWarmPool(q *request, g *group, in *autoscaling.DeleteWarmPoolInput) *apiError {
	switch force := aws.ToBool(in.ForceDelete); {
	case g.warmPool.config == nil:
		return invalid("No warm pool found for Auto Scaling group %s", g.name)
	case !g.warmPool.goneAt.IsZero():
		return nil
	case !force && len(g.holds) > 0:
		return activityInProgress()
	case !force && g.warmPoolSize() > 0:
		return refuse("ResourceInUse", "You cannot delete a warm pool while there are instances in it.")
	}
	c := *g.warmPool.config
	c.Status = types.WarmPoolStatusPendingDelete
	g.warmPool = warmPool{config: &c, goneAt: q.now.Add(q.sim.opts.DeleteDelay)}
	return nil
}

func describeWarmPool(q *request, _ *autoscaling.DescribeWarmPoolInput) (*autoscaling.DescribeWarmPoolOutput, *apiError) {
	g, err := q.read()
	if err != nil {
		return nil, err
	}
	return &autoscaling.DescribeWarmPoolOutput{WarmPoolConfiguration: g.warmPool.config}, nil
}
