package awssim

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// A Group is a copy of a group and its children, as the describes would show
// them. Lists that AWS leaves unordered are sorted.
type Group struct {
	types.AutoScalingGroup

	LifecycleHooks   []types.LifecycleHook
	Notifications    []types.NotificationConfiguration
	Policies         []types.ScalingPolicy
	ScheduledActions []types.ScheduledUpdateGroupAction
	// Refreshes has the newest first.
	Refreshes []types.InstanceRefresh
	// Activities has the newest first.
	Activities []types.Activity
	// WarmPoolInstances has the oldest first, as Instances does.
	WarmPoolInstances []types.Instance
	// LifecycleActions has those that are under way.
	LifecycleActions []LifecycleAction
}

// A LifecycleAction is an instance's wait for one hook. No describe shows it:
// AWS tells of it only in the hook's notification.
type LifecycleAction struct {
	InstanceID        string
	LifecycleHookName string
	Token             string
	// Timeout is when the hook's default result applies, unless a heartbeat comes first.
	Timeout time.Time
	// GlobalTimeout is when it applies, whatever heartbeats come.
	GlobalTimeout time.Time
}

// A Template is a copy of a launch template.
type Template struct {
	ec2types.LaunchTemplate

	// Versions has the oldest first.
	Versions []ec2types.LaunchTemplateVersion
}

// Group returns a copy of a group, if it exists.
func (r *Region) Group(name string) (Group, bool) {
	defer r.lock()()
	g := r.groups.current[name]
	if g == nil {
		return Group{}, false
	}
	return convert[Group](Group{
		AutoScalingGroup:  g.describe(true),
		LifecycleHooks:    valuesByKey(g.hooks),
		Notifications:     g.describeNotifications(),
		Policies:          valuesByKey(g.policies),
		ScheduledActions:  valuesByKey(g.schedules),
		Refreshes:         mapped(reversed(g.refreshes), describeRefresh),
		Activities:        mapped(reversed(g.activities), g.describeActivity),
		WarmPoolInstances: g.describeInstances(true),
		LifecycleActions:  g.describeActions(),
	}), true
}

func (g *group) describeActions() []LifecycleAction {
	var found []LifecycleAction
	for _, i := range g.instances {
		for _, a := range i.actions {
			if a.started() {
				found = append(found, LifecycleAction{i.id, a.name(), a.token, a.timeout, a.globalTimeout})
			}
		}
	}
	return found
}

// GroupNames returns the names of all groups, sorted.
func (r *Region) GroupNames() []string {
	defer r.lock()()
	return sortedKeys(r.groups.current)
}

// Template returns a copy of a launch template, if it exists.
func (r *Region) Template(nameOrID string) (Template, bool) {
	defer r.lock()()
	t := r.templates.current[nameOrID]
	if t == nil {
		t = r.templateByID(nameOrID, view{})
	}
	if t == nil {
		return Template{}, false
	}
	return convert[Template](Template{LaunchTemplate: t.describe(), Versions: mapped(t.versions, t.describeVersion)}), true
}

// TemplateNames returns the names of all launch templates, sorted.
func (r *Region) TemplateNames() []string {
	defer r.lock()()
	return sortedKeys(r.templates.current)
}
