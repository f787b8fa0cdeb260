package awssim

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A group is one state of an Auto Scaling group. Clones share whatever lies
// behind the pointers in SDK types, so those are replaced and never written through.
type group struct {
	name                      string
	minSize, maxSize, desired int32
	// settings has the members that are echoed as stored. The rest of the
	// group's description is put together by describe.
	settings types.AutoScalingGroup
	source   launchSource
	subnets  []string
	zones    []zone

	tags          map[string]types.TagDescription
	attachments   map[string]attachment
	suspended     map[string]types.SuspendedProcess
	metrics       map[string]types.EnabledMetric
	notifications map[string][]string // Types by topic.
	hooks         map[string]types.LifecycleHook
	policies      map[string]types.ScalingPolicy
	schedules     map[string]types.ScheduledUpdateGroupAction
	warmPool      warmPool

	instances  []instance
	activities []activity
	refreshes  []refresh
	holds      []hold
	failure    launchFailure
	scaledAt   time.Time // When the cooldown began.
	actsAt     time.Time // When it acts on its new size.
	goneAt     time.Time // Set once the group is being deleted.
	deleted    bool      // Only its activities are left.

	// outgoingCause is why instances are outgoing. It is empty if none is.
	outgoingCause cause
	// scaleInStopped is set once an activity has told that protection stops a scale-in.
	scaleInStopped bool
}

// clone also makes the maps of a new group.
func (g *group) clone() *group {
	c := *g
	c.tags, c.attachments = cloneMap(g.tags), cloneMap(g.attachments)
	c.suspended, c.metrics = cloneMap(g.suspended), cloneMap(g.metrics)
	c.notifications, c.hooks = cloneMap(g.notifications), cloneMap(g.hooks)
	c.policies, c.schedules = cloneMap(g.policies), cloneMap(g.schedules)
	c.instances, c.activities = slices.Clone(g.instances), slices.Clone(g.activities)
	c.refreshes, c.holds = slices.Clone(g.refreshes), slices.Clone(g.holds)
	return &c
}

func cloneMap[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return maps.Clone(m)
}

// resizedSince compares the group with an earlier state, which is nil for a new group.
func (g *group) resizedSince(earlier *group) bool {
	return earlier == nil || g.desired != earlier.desired || g.warmPool.config != earlier.warmPool.config
}

// nextEvent is when the group next changes by itself, or zero for never.
func (g *group) nextEvent(now time.Time) time.Time {
	var next time.Time
	consider := func(times ...time.Time) {
		for _, t := range times {
			if t.After(now) {
				next = earliest(next, t)
			}
		}
	}
	consider(g.actsAt, g.goneAt, g.warmPool.goneAt, g.failure.retryAt, g.warmPool.failure.retryAt)
	// Only a replacement waits for a warm-up.
	var warmup time.Duration
	if g.activeRefresh() != nil || g.outgoingCause != "" || g.settings.MaxInstanceLifetime != nil {
		warmup = g.warmup()
	}
	for n := range g.instances {
		i := &g.instances[n]
		consider(i.due, g.expiry(i), i.reclaimAt, i.failsAt)
		if warmup > 0 && i.inService() {
			consider(i.inServiceAt.Add(warmup))
		}
	}
	for _, a := range g.attachments {
		consider(a.goneAt)
	}
	for _, s := range g.schedules {
		consider(*s.StartTime)
	}
	if f := g.activeRefresh(); f != nil {
		consider(f.due, f.deadline, f.stall.giveUpAt)
	}
	return next
}

// describe returns the group with its unordered lists sorted, and not shared.
func (g *group) describe(withInstances bool) types.AutoScalingGroup {
	out := g.settings
	out.AutoScalingGroupName = &g.name
	out.MinSize, out.MaxSize, out.DesiredCapacity = &g.minSize, &g.maxSize, &g.desired
	out.LaunchConfigurationName, out.LaunchTemplate, out.MixedInstancesPolicy = g.source.configuration, g.source.template, g.source.mixed
	out.VPCZoneIdentifier = new(strings.Join(g.subnets, ","))
	out.AvailabilityZones = mapped(g.zones, func(z zone) string { return z.name })
	out.AvailabilityZoneIds = mapped(g.zones, func(z zone) string { return z.id })
	out.Tags = valuesByKey(g.tags)
	out.SuspendedProcesses = valuesByKey(g.suspended)
	out.EnabledMetrics = valuesByKey(g.metrics)
	out.LoadBalancerNames = mapped(g.attached(typeClassic), attachment.identifier)
	out.TargetGroupARNs = mapped(g.attached(typeTargetGroup), attachment.identifier)
	out.TrafficSources = mapped(g.attached(""), func(a attachment) types.TrafficSourceIdentifier {
		return types.TrafficSourceIdentifier{Identifier: &a.id, Type: &a.kind}
	})
	if out.WarmPoolConfiguration = g.warmPool.config; out.WarmPoolConfiguration != nil {
		out.WarmPoolSize = new(int32(len(g.instancesWhere((*instance).warm))))
	}
	if withInstances {
		out.Instances = g.describeInstances(false)
	}
	if g.deleting() {
		out.Status = new("Delete in progress")
	}
	return out
}

func groupNotFound(name string) *apiError {
	return invalid("AutoScalingGroup name not found - AutoScalingGroup '%s' not found", name)
}

// read returns the group that a describe names.
func (q *request) read() (*group, *apiError) {
	g := q.groups.get(q.call.Resource, q.view)
	if g == nil {
		return nil, groupNotFound(q.call.Resource)
	}
	return g, nil
}

// readOneOrAll serves the describes in which the group's name is optional.
func (q *request) readOneOrAll(name *string) ([]*group, *apiError) {
	if name == nil {
		return q.visibleGroups(nil), nil
	}
	g, err := q.read()
	return []*group{g}, err
}

func (q *request) visibleGroups(names []string) []*group {
	hideManaged := q.call.Params.Get("IncludeManagedResources") == "false"
	return slices.DeleteFunc(q.groups.list(names, q.view), func(g *group) bool {
		return hideManaged && g.settings.Operator != nil
	})
}

// draft returns a copy of a group to change and commit, if the caller may.
func (q *request) draft(name string) (*group, *apiError) {
	g := q.groups.current[name]
	switch {
	case g == nil:
		return nil, groupNotFound(name)
	case g.settings.Operator != nil:
		return nil, refuse("AccessDenied", "AutoScalingGroup %s is managed by %s.", name, valueOr(g.settings.Operator.Principal, ""))
	case g.deleting() && !slices.Contains(writesWhileDeleting, q.call.Operation):
		return nil, invalid("AutoScalingGroup %s is pending delete.", name)
	case slices.ContainsFunc(g.holds, func(h hold) bool { return slices.Contains(h.refuses, q.call.Operation) }):
		return nil, activityInProgress()
	}
	return g.clone(), nil
}

// edit changes the group that the call is about, wholly or not at all.
func (q *request) edit(change func(*group) *apiError) *apiError {
	g, err := q.draft(q.call.Resource)
	if err != nil {
		return err
	}
	if err := change(g); err != nil {
		return err
	}
	q.commit(g, true)
	return nil
}

// handleEdit adapts an operation that changes one group and has no output.
func handleEdit[Input any](fn func(*request, *group, *Input) *apiError) handler {
	return handle(func(q *request, in *Input) (*none, *apiError) {
		return &none{}, q.edit(func(g *group) *apiError { return fn(q, g, in) })
	})
}
