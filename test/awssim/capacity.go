package awssim

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A launchFailure is why a group stays under its desired capacity.
type launchFailure struct {
	reason  string
	backoff time.Duration
	retryAt time.Time
}

// resize patches the sizes. A desired capacity that is not given follows the
// bounds, and one that is given must lie within them.
func (g *group) resize(minSize, maxSize, desired *int32) *apiError {
	lowest, highest := valueOr(minSize, g.minSize), valueOr(maxSize, g.maxSize)
	size := valueOr(desired, min(max(g.desired, lowest), highest))
	if err := cmp.Or(
		checkAtLeast("minSize", minSize, 0),
		invalidIf(lowest > highest, "Max bound, %d, must be greater than or equal to min bound, %d", highest, lowest),
		invalidIf(size < lowest || size > highest, "Desired capacity:%d must be between the specified min size:%d and max size:%d", size, lowest, highest),
	); err != nil {
		return err
	}
	g.minSize, g.maxSize, g.desired = lowest, highest, size
	return nil
}

func setDesiredCapacity(q *request, g *group, in *autoscaling.SetDesiredCapacityInput) *apiError {
	size := aws.ToInt32(in.DesiredCapacity)
	if err := cmp.Or(
		checkRequired("desiredCapacity", in.DesiredCapacity != nil),
		invalidIf(size > g.maxSize, "New SetDesiredCapacity value %d is above max value %d for the AutoScalingGroup.", size, g.maxSize),
		invalidIf(size < g.minSize, "New SetDesiredCapacity value %d is below min value %d for the AutoScalingGroup.", size, g.minSize),
	); err != nil {
		return err
	}
	if aws.ToBool(in.HonorCooldown) && g.scaledAt.Add(duration(*g.settings.DefaultCooldown)).After(q.now) {
		return activityInProgress()
	}
	g.desired = size
	return nil
}

// matchCapacity launches or terminates towards the desired capacity, and
// reports whether it did.
func (r *Region) matchCapacity(g *group) bool {
	missing := g.desired
	for i := range g.instances {
		if g.instances[i].counts() {
			missing -= g.instances[i].units()
		}
	}
	if missing > 0 && !g.isSuspended(processLaunch) {
		return r.scaleOut(g, missing)
	}
	g.failure = launchFailure{}
	return missing < 0 && !g.isSuspended(processTerminate) && r.scaleIn(g, -missing)
}

// nextLaunch is what the group would launch now, or why that would fail.
func (r *Region) nextLaunch(g *group) (b blueprint, failure string) {
	b, err := r.blueprint(g, g.launchesFrom())
	if err != nil {
		return b, err.message
	}
	return b, cmp.Or(r.groupFailures[g.name], r.versionFailures[b.versionRef])
}

func (r *Region) scaleOut(g *group, missing int32) bool {
	b, reason := r.nextLaunch(g)
	room := r.sim.opts.Quotas.InstancesPerGroup - len(g.instances)
	if room <= 0 {
		reason = "You have requested more vCPU capacity than your current vCPU limit allows. Launching EC2 instance failed."
	}
	if reason != "" {
		r.failLaunch(g, reason)
		return false
	}
	g.failure, g.scaledAt = launchFailure{}, r.now
	for ; missing > 0 && room > 0; missing, room = missing-b.units(), room-1 {
		r.launch(g, b)
	}
	return true
}

// failLaunch records a failed attempt, unless it is too soon for another.
func (r *Region) failLaunch(g *group, reason string) {
	if reason == g.failure.reason && g.failure.retryAt.After(r.now) {
		return
	}
	backoff := min(max(2*g.failure.backoff, time.Minute), time.Hour)
	g.failure = launchFailure{reason: reason, backoff: backoff, retryAt: r.now.Add(backoff)}
	serial := r.beginActivity(g, "Launching a new EC2 instance.  Status Reason: "+reason, "")
	r.endActivity(g, serial, types.ScalingActivityStatusCodeFailed, reason)
}

// scaleIn never goes under the desired capacity. Of the termination policies
// it knows only NewestInstance, and otherwise takes the oldest.
func (r *Region) scaleIn(g *group, excess int32) bool {
	order := slices.All(g.instances)
	if g.settings.TerminationPolicies[0] == "NewestInstance" {
		order = slices.Backward(g.instances)
	}
	changed := false
	for n, i := range order {
		if i.counts() && !i.protected && i.units() <= excess {
			r.terminate(&g.instances[n], g)
			excess -= i.units()
			changed, g.scaledAt = true, r.now
		}
	}
	return changed
}
