package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// slowestSweep keeps a long --poll from missing the whole time that an instance waits.
	slowestSweep = 2 * time.Minute
	// fastSweep is the interval while instances are expected to enter a hook.
	fastSweep = 3 * time.Second
)

type instance = sdk.Instance

func inService(i instance) bool { return i.State.Serving() }

// readInstances says whether AWS has shown the group yet. While a read is pending or
// fails, the last one stands, so that heartbeats and evictions go on.
func (r *reconciliation) readInstances() bool {
	g, err := clients.Groups.In(r.account).Get(r.target, r.work.Name, r.sweepInterval())
	switch {
	case err != nil:
	case g != nil && g.ARN == r.arn:
		r.group, r.missingSince = g, time.Time{}
		// What was just read decides how soon to read again.
		_, _ = clients.Groups.In(r.account).Get(r.target, r.work.Name, r.sweepInterval())
	default:
		if r.missingSince = cmp.Or(r.missingSince, r.now); r.reached(r.missingSince.Add(r.Timing.Lag)) {
			r.group = &sdk.Group{}
		}
	}
	if r.group == nil {
		return false
	}
	r.complete = r.readWarmPool() && err == nil
	r.instances = r.group.Members
	if len(r.warm) > 0 {
		// An instance that moves between the two can be in both. The group is read more often.
		r.instances = slices.Concat(r.instances, r.warm)
		slices.SortStableFunc(r.instances, func(a, b instance) int { return cmp.Compare(a.ID, b.ID) })
		r.instances = slices.CompactFunc(r.instances, func(a, b instance) bool { return a.ID == b.ID })
	}
	r.noteUnserved()
	return true
}

func (r *reconciliation) sweepInterval() time.Duration {
	rolling := r.orders.Run != "" && !r.orders.Resting || r.orders.JoinHook > JoinHookOpen ||
		slices.ContainsFunc(r.draining(), func(d *drain) bool { return d.awaitsNode })
	aboutToWait := slices.ContainsFunc(plan.OrZero(r.group).Members,
		func(i instance) bool { return i.State.Name == types.LifecycleStateTerminating })
	if rolling || aboutToWait {
		return min(r.Timing.Poll/6, fastSweep)
	}
	return min(r.Timing.Poll, slowestSweep)
}

// readWarmPool says whether it is known what the warm pool holds.
func (r *reconciliation) readWarmPool() bool {
	if r.group.WarmPool == nil {
		r.warm = nil
		if r.watchesPool {
			clients.WarmInstances.In(r.account).Forget(r.target)
		}
		r.watchesPool = false
		return true
	}
	r.watchesPool = true
	warm, err := clients.WarmInstances.In(r.account).Get(r.target, r.work.Name, min(r.Timing.Poll, slowestSweep))
	switch {
	case err == nil:
		r.warm = plan.OrZero(warm)
	case !errors.Is(err, clients.ErrPending):
		r.warmErr = fmt.Errorf("cannot read the warm pool (autoscaling:DescribeWarmPool): %w", err)
	}
	return err == nil
}

func (r *reconciliation) noteUnserved() {
	for _, i := range r.instances {
		if i.State.Joining() {
			r.unserved[i.ID] = true
		}
	}
	maps.DeleteFunc(r.unserved, func(id string, _ bool) bool {
		i, listed := find(r.instances, id)
		return !listed || inService(i)
	})
}

// find searches a list that is sorted by ID.
func find(instances []instance, id string) (instance, bool) {
	n, found := slices.BinarySearchFunc(instances, id, func(i instance, id string) int { return cmp.Compare(i.ID, id) })
	if !found {
		return instance{}, false
	}
	return instances[n], true
}
