package awssim

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// maxDeletedGroups is how many deleted groups keep their activities.
const maxDeletedGroups = 100

// writesWhileDeleting are the only writes that a group takes once it is being deleted.
var writesWhileDeleting = []string{"DeleteAutoScalingGroup", "CompleteLifecycleAction", "RecordLifecycleActionHeartbeat"}

func (g *group) deleting() bool { return !g.goneAt.IsZero() }

func (g *group) gone(now time.Time) bool {
	return g.deleting() && !g.goneAt.After(now) && len(g.instances) == 0
}

// deleteGroup runs termination hooks and waits for them, even if it is forced.
// AWS's guide says that they are skipped, but recordings of AWS show them.
func deleteGroup(q *request, g *group, in *autoscaling.DeleteAutoScalingGroupInput) *apiError {
	if g.deleting() {
		return nil
	}
	if err := g.checkDeletable(aws.ToBool(in.ForceDelete)); err != nil {
		return err
	}
	g.goneAt = q.now.Add(q.sim.opts.DeleteDelay)
	g.minSize, g.maxSize, g.desired = 0, 0, 0
	clear(g.schedules)
	q.beginWarmPoolDeletion(g)
	if f := g.activeRefresh(); f != nil {
		q.endRefresh(g, f, types.InstanceRefreshStatusCancelled, nil)
	}
	for n := range g.instances {
		q.terminate(&g.instances[n], g, causeUser)
	}
	return nil
}

func (g *group) checkDeletable(force bool) *apiError {
	switch protection := g.settings.DeletionProtection; {
	case protection == types.DeletionProtectionPreventAllDeletion, force && protection == types.DeletionProtectionPreventForceDeletion:
		return invalid("Cannot delete AutoScalingGroup %s because its deletion protection is set to %s.", g.name, protection)
	case force:
		return invalidIf(g.retainsAbandoned(),
			"You cannot force delete AutoScalingGroup %s while its InstanceLifecyclePolicy has TerminateHookAbandon set to retain.", g.name)
	case len(g.holds) > 0 || slices.ContainsFunc(g.instances, func(i instance) bool { return i.path != nil }):
		return refuse("ScalingActivityInProgress",
			"You cannot delete an AutoScalingGroup while there are scaling activities in progress for that group.")
	case len(g.instances) > 0:
		return refuse("ResourceInUse",
			"You cannot delete an AutoScalingGroup while there are instances or pending Spot instance request(s) still in the group.")
	}
	return nil
}

// removeGroup keeps of a group only what DescribeScalingActivities shows.
func (r *Region) removeGroup(g *group, byWrite bool) {
	r.groups.put(g.name, nil, r.now, byWrite)
	r.deletedGroups = lastN(append(r.deletedGroups, &group{name: g.name, settings: g.settings, activities: g.activities, deleted: true}),
		maxDeletedGroups)
}
