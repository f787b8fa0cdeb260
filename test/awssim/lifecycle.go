package awssim

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A path is a way from one lasting state to another. With launch hooks it takes
// LaunchDelay and then waits for them. With termination hooks it waits for
// them and then takes TerminateDelay.
type path struct {
	transition  string
	description string // Of its activity, without the instance's ID.
	// first is the state at the start, and wait the state while hooks hold it.
	first, wait types.LifecycleState
	// proceed follows termination hooks, and retained follows them in its place
	// if they are abandoned and the group retains such instances.
	proceed, retained types.LifecycleState
}

var (
	launching = &path{
		transition: transitionLaunching, description: "Launching a new EC2 instance: ",
		first: types.LifecycleStatePending, wait: types.LifecycleStatePendingWait,
	}
	warming = &path{
		transition: transitionLaunching, description: "Launching a new EC2 instance into warm pool: ",
		first: types.LifecycleStateWarmedPending, wait: types.LifecycleStateWarmedPendingWait,
	}
	terminating = &path{
		transition: transitionTerminating, description: "Terminating EC2 instance: ",
		first: types.LifecycleStateTerminating, wait: types.LifecycleStateTerminatingWait,
		proceed: types.LifecycleStateTerminatingProceed, retained: types.LifecycleStateTerminatingRetained,
	}
	warmTerminating = &path{
		transition: transitionTerminating, description: "Terminating EC2 instance from warm pool: ",
		first: types.LifecycleStateWarmedTerminating, wait: types.LifecycleStateWarmedTerminatingWait,
		proceed: types.LifecycleStateWarmedTerminatingProceed, retained: types.LifecycleStateWarmedTerminatingRetained,
	}
	returningToPool = &path{
		transition: transitionTerminating, description: "Returning EC2 instance to warm pool: ",
		first: types.LifecycleStateWarmedPending, wait: types.LifecycleStateWarmedPendingWait,
		proceed: types.LifecycleStateWarmedPendingProceed, retained: types.LifecycleStateWarmedPendingRetained,
	}
	replacingRootVolume = &path{
		transition: transitionTerminating, description: "Replacing the root volume of EC2 instance: ",
		first: types.LifecycleStateReplacingRootVolume, wait: types.LifecycleStateReplacingRootVolumeWait,
		proceed: types.LifecycleStateReplacingRootVolumeProceed,
	}
)

// enter starts an instance on a path, within the activity that it has.
func (r *Region) enter(i *instance, g *group, p *path) {
	i.path, i.state, i.actions = p, p.first, nil
	switch {
	case p.transition == transitionLaunching:
		i.due = r.now.Add(r.sim.opts.LaunchDelay)
		g.updateActivity(i.activity, types.ScalingActivityStatusCodePreInService)
	case p == terminating && r.sim.opts.DeregistrationDelay > 0:
		i.due, i.deregistering = r.now.Add(r.sim.opts.DeregistrationDelay), true
	default:
		r.meetTerminationHooks(i, g)
	}
}

func (r *Region) meetTerminationHooks(i *instance, g *group) {
	if i.deregistering = false; !r.awaitHooks(i, g) {
		i.due = r.now.Add(r.sim.opts.TerminateDelay)
	}
}

// begin starts an instance on a path, with a new activity.
func (r *Region) begin(i *instance, g *group, p *path, why cause) {
	i.activity = r.beginActivity(g, p.description, i, why)
	r.enter(i, g, p)
}

// rest leaves an instance in a state that lasts.
func (i *instance) rest(state types.LifecycleState) {
	i.state, i.path, i.actions, i.due, i.activity = state, nil, nil, time.Time{}, 0
}

// launch adds an instance to the group or to its warm pool.
func (r *Region) launch(g *group, b *blueprint, z zone, p *path) {
	g.instances = append(g.instances, instance{
		blueprint:  b,
		id:         r.sim.resourceID("i"),
		zone:       z,
		protected:  aws.ToBool(g.settings.NewInstancesProtectedFromScaleIn),
		launchedBy: g.rollingRefresh(),
	})
	r.begin(&g.instances[len(g.instances)-1], g, p, g.launchCause())
}

// terminate starts an instance on its way out, through any termination hooks.
// One that was retained meets them again.
func (r *Region) terminate(i *instance, g *group, why cause) {
	if i.terminating() {
		return
	}
	r.endActivity(g, i.activity, types.ScalingActivityStatusCodeCancelled, "The instance was terminated before it was in service.")
	i.queued, i.outgoing, i.spare = false, false, false
	if i.warm() {
		r.begin(i, g, warmTerminating, why)
	} else {
		r.begin(i, g, terminating, why)
	}
}

// proceed moves an instance on once no hook holds it.
func (r *Region) proceed(i *instance, g *group) {
	if i.path.transition == transitionLaunching {
		r.finish(i, g)
		return
	}
	i.state, i.actions, i.due = i.path.proceed, nil, r.now.Add(r.sim.opts.TerminateDelay)
	g.updateActivity(i.activity, types.ScalingActivityStatusCodeInProgress)
}

// abandon cuts off the hooks that hold an instance. A launch is given up, and
// a termination goes on unless the group retains the instance.
func (r *Region) abandon(i *instance, g *group, message string) {
	switch {
	case i.path.transition == transitionLaunching:
		r.endActivity(g, i.activity, types.ScalingActivityStatusCodeCancelled, message)
		i.activity = 0
		g.loseReplacement(i, message)
		r.terminate(i, g, causeLaunchFailure)
	case i.path.retained != "" && g.retainsAbandoned():
		r.endActivity(g, i.activity, types.ScalingActivityStatusCodeCancelled, message)
		i.rest(i.path.retained)
	default:
		r.proceed(i, g)
	}
}

func (g *group) retainsAbandoned() bool {
	triggers := g.settings.InstanceLifecyclePolicy.RetentionTriggers
	return triggers != nil && triggers.TerminateHookAbandon == types.RetentionActionRetain
}

// finish takes an instance to the end of its path.
func (r *Region) finish(i *instance, g *group) {
	if i.path == replacingRootVolume {
		i.blueprint, i.becomes = i.becomes, nil
		r.enter(i, g, launching)
		return
	}
	r.endActivity(g, i.activity, types.ScalingActivityStatusCodeSuccessful, "")
	switch i.path {
	case launching:
		i.inServiceAt, i.spare = r.now, false
		i.rest(types.LifecycleStateInService)
	case warming, returningToPool:
		i.rest(types.LifecycleState("Warmed:" + g.warmPool.config.PoolState))
	default:
		i.rest(types.LifecycleStateTerminated)
	}
}

// stepInstances moves on the instances that are due, and reports whether any was.
func (r *Region) stepInstances(g *group) bool {
	replaces := !g.isSuspended(processReplaceUnhealthy) && !g.isSuspended(processTerminate)
	changed := false
	for n := range g.instances {
		switch i := &g.instances[n]; {
		case r.meetFate(i, g):
		case i.unhealthy && replaces && (i.inService() || i.prepared()):
			g.loseReplacement(i, "A new instance did not pass its health checks.")
			r.terminate(i, g, causeUnhealthy)
		case i.due.IsZero() || i.due.After(r.now):
			continue
		case i.deregistering:
			r.meetTerminationHooks(i, g)
		case len(i.actions) > 0:
			r.timeOutAction(i, g)
		case i.path.transition != transitionLaunching || !r.awaitHooks(i, g):
			r.finish(i, g)
		}
		changed = true
	}
	if changed {
		g.dropTerminated()
	}
	return changed
}
