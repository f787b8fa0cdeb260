package awssim

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// An instance is a member of a group or of its warm pool.
type instance struct {
	*blueprint
	id    string
	zone  zone
	state types.LifecycleState

	path     *path             // Nil while its state lasts.
	due      time.Time         // When the state ends by itself, or zero.
	activity int64             // The serial number of its running activity, or zero.
	actions  []lifecycleAction // The hooks that it waits for.

	inServiceAt time.Time
	// reclaimAt is when Spot takes it back, and failsAt when its scheduled event starts.
	reclaimAt, failsAt time.Time
	launchedBy         int64      // The serial number of the refresh that brought it in, or zero.
	becomes            *blueprint // Set while its root volume is being replaced.

	unhealthy bool
	protected bool
	// deregistering is set while it is Terminating, and has yet to meet its hooks.
	deregistering bool
	// queued is set while the active refresh has yet to replace it.
	queued bool
	// outgoing is set while it serves only until its replacement is ready.
	outgoing bool
	// spare is set while it launches to replace an instance that now stays.
	spare bool
}

func (i *instance) warm() bool { return strings.HasPrefix(string(i.state), "Warmed:") }

func (i *instance) retained() bool { return strings.HasSuffix(string(i.state), ":Retained") }

func (i *instance) inService() bool { return i.state == types.LifecycleStateInService }

func (i *instance) terminating() bool { return i.path == terminating || i.path == warmTerminating }

// arriving reports whether it is on its way into service or into the warm pool.
func (i *instance) arriving() bool { return i.path != nil && !i.terminating() }

// active reports whether it is in service, or on its way there.
func (i *instance) active() bool {
	return i.inService() || i.path == launching || i.path == replacingRootVolume
}

// counts reports whether it counts towards the desired capacity.
func (i *instance) counts() bool { return i.active() && !i.outgoing && !i.spare }

func (i *instance) describe() types.Instance {
	out := types.Instance{
		InstanceId:              &i.id,
		InstanceType:            optional(i.instanceType),
		ImageId:                 optional(i.overrideImage),
		AvailabilityZone:        &i.zone.name,
		AvailabilityZoneId:      &i.zone.id,
		LifecycleState:          i.state,
		HealthStatus:            new("Healthy"),
		LaunchConfigurationName: optional(i.configuration),
	}
	if !i.warm() {
		out.ProtectedFromScaleIn = &i.protected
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

// describeInstances lists either the warm pool or the rest, oldest first.
func (g *group) describeInstances(warm bool) []types.Instance {
	return mapped(g.instancesWhere(func(i *instance) bool { return i.warm() == warm }), (*instance).describe)
}

// instancesWhere returns pointers that last until an instance is added or removed.
func (g *group) instancesWhere(match func(*instance) bool) []*instance {
	var found []*instance
	for n := range g.instances {
		if i := &g.instances[n]; match(i) {
			found = append(found, i)
		}
	}
	return found
}

func (g *group) firstInstance(match func(*instance) bool) *instance {
	for n := range g.instances {
		if i := &g.instances[n]; match(i) {
			return i
		}
	}
	return nil
}

func (g *group) instance(id string) *instance {
	return g.firstInstance(func(i *instance) bool { return i.id == id })
}

// capacity adds up the weights of the matching instances.
func (g *group) capacity(match func(*instance) bool) int64 {
	var units int64
	for n := range g.instances {
		if i := &g.instances[n]; match(i) {
			units += int64(i.units())
		}
	}
	return units
}

func (g *group) dropTerminated() {
	g.instances = slices.DeleteFunc(g.instances, func(i instance) bool { return i.state == types.LifecycleStateTerminated })
}

func (r *Region) groupOfInstance(id string) string {
	for name, g := range r.groups.current {
		if g.instance(id) != nil {
			return name
		}
	}
	return ""
}
