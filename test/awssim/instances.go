package awssim

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

type instance struct {
	blueprint
	id        string
	zone      zone
	state     types.LifecycleState
	unhealthy bool
	protected bool
	due       time.Time         // When the state ends by itself, or zero.
	activity  int64             // The serial number of its running activity, or zero.
	actions   []lifecycleAction // The hooks that it waits for, soonest first.
}

func (b blueprint) units() int32 { return max(b.weight, 1) }

func (i *instance) pending() bool { return strings.HasPrefix(string(i.state), "Pending") }

func (i *instance) terminating() bool { return strings.HasPrefix(string(i.state), "Terminat") }

// counts reports whether the instance counts towards the desired capacity.
func (i *instance) counts() bool { return i.pending() || i.state == types.LifecycleStateInService }

func describeInstance(i instance) types.Instance {
	out := types.Instance{
		InstanceId:              &i.id,
		InstanceType:            optional(i.instanceType),
		ImageId:                 optional(i.image),
		AvailabilityZone:        &i.zone.name,
		AvailabilityZoneId:      &i.zone.id,
		LifecycleState:          i.state,
		HealthStatus:            new("Healthy"),
		ProtectedFromScaleIn:    &i.protected,
		LaunchConfigurationName: optional(i.configuration),
	}
	if i.unhealthy {
		out.HealthStatus = new("Unhealthy")
	}
	if i.weight > 0 {
		out.WeightedCapacity = new(strconv.Itoa(int(i.weight)))
	}
	if i.templateID != "" {
		out.LaunchTemplate = &types.LaunchTemplateSpecification{
			LaunchTemplateId: &i.templateID, LaunchTemplateName: &i.template, Version: new(strconv.FormatInt(i.version, 10)),
		}
	}
	return out
}

func (g *group) instance(id string) *instance {
	for n := range g.instances {
		if g.instances[n].id == id {
			return &g.instances[n]
		}
	}
	return nil
}

func (r *Region) groupOfInstance(id string) string {
	for name, g := range r.groups.current {
		if g.instance(id) != nil {
			return name
		}
	}
	return ""
}

func (r *Region) launch(g *group, b blueprint) {
	id := r.sim.resourceID("i")
	g.instances = append(g.instances, instance{
		blueprint: b,
		id:        id,
		zone:      g.zones[len(g.instances)%len(g.zones)],
		state:     types.LifecycleStatePending,
		protected: aws.ToBool(g.settings.NewInstancesProtectedFromScaleIn),
		due:       r.now.Add(r.sim.opts.LaunchDelay),
		activity:  r.beginActivity(g, "Launching a new EC2 instance: ", id),
	})
}

// terminate starts an instance on its way out, through any termination hooks.
func (r *Region) terminate(i *instance, g *group) {
	if i.terminating() {
		return
	}
	r.endActivity(g, i.activity, types.ScalingActivityStatusCodeCancelled, "The instance was terminated before it was in service.")
	i.activity = r.beginActivity(g, "Terminating EC2 instance: ", i.id)
	if !r.awaitHooks(i, g, transitionTerminating, types.LifecycleStateTerminatingWait) {
		r.shutDown(i)
	}
}

func (r *Region) shutDown(i *instance) {
	i.state, i.actions, i.due = types.LifecycleStateTerminating, nil, r.now.Add(r.sim.opts.TerminateDelay)
}

// arrive ends an instance's activity in a state that lasts.
func (r *Region) arrive(i *instance, g *group, state types.LifecycleState) {
	r.endActivity(g, i.activity, types.ScalingActivityStatusCodeSuccessful, "")
	i.state, i.actions, i.due, i.activity = state, nil, time.Time{}, 0
}

// stepInstances moves on the instances that are due, and reports whether any was.
func (r *Region) stepInstances(g *group) bool {
	replaces := !g.isSuspended(processReplaceUnhealthy) && !g.isSuspended(processTerminate)
	changed := false
	for n := range g.instances {
		switch i := &g.instances[n]; {
		case i.unhealthy && replaces && i.state == types.LifecycleStateInService:
			r.terminate(i, g)
		case i.due.IsZero() || i.due.After(r.now):
			continue
		case len(i.actions) > 0:
			r.completeAction(i, g, i.actions[0].hook, i.actions[0].defaultResult)
		case i.terminating():
			r.arrive(i, g, types.LifecycleStateTerminated)
		case !r.awaitHooks(i, g, transitionLaunching, types.LifecycleStatePendingWait):
			r.arrive(i, g, types.LifecycleStateInService)
		}
		changed = true
	}
	g.instances = slices.DeleteFunc(g.instances, func(i instance) bool { return i.state == types.LifecycleStateTerminated })
	return changed
}
