package awssim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

func startRefresh(q *request, in *autoscaling.StartInstanceRefreshInput) (*autoscaling.StartInstanceRefreshOutput, *apiError) {
	out := &autoscaling.StartInstanceRefreshOutput{InstanceRefreshId: new(q.sim.uuid())}
	return out, q.edit(func(g *group) *apiError {
		asked := valueOr(in.Preferences, types.RefreshPreferences{})
		if err := cmp.Or(g.checkNoRefresh(), checkPreferences(asked)); err != nil {
			return err
		}
		desired, err := q.acceptDesiredConfiguration(g, in.DesiredConfiguration)
		if err != nil {
			return err
		}
		g.refreshes = append(g.refreshes,
			refresh{serial: q.nextSerial(), checkpoints: asked.CheckpointPercentages, InstanceRefresh: types.InstanceRefresh{
				AutoScalingGroupName: new(g.name),
				DesiredConfiguration: desired,
				InstanceRefreshId:    out.InstanceRefreshId,
				Preferences:          g.fillPreferences(asked),
				Status:               types.InstanceRefreshStatusPending,
				Strategy:             cmp.Or(in.Strategy, types.RefreshStrategyRolling),
			}})
		f := g.activeRefresh()
		q.enqueue(g, f, func(i *instance) bool { return !*f.Preferences.SkipMatching || !q.matches(g, f, i) })
		return q.checkRefresh(g, f)
	})
}

// acceptDesiredConfiguration resets to their defaults the members that a mixed policy omits.
func (q *request) acceptDesiredConfiguration(g *group, d *types.DesiredConfiguration) (*types.DesiredConfiguration, *apiError) {
	if d == nil {
		return nil, nil
	}
	target, err := q.acceptSource(launchSource{template: d.LaunchTemplate, mixed: d.MixedInstancesPolicy}, nil)
	if err != nil {
		return nil, err
	}
	return &types.DesiredConfiguration{LaunchTemplate: target.template, MixedInstancesPolicy: target.mixed}, q.checkSourceSuits(g, target)
}

func cancelRefresh(q *request, in *autoscaling.CancelInstanceRefreshInput) (*autoscaling.CancelInstanceRefreshOutput, *apiError) {
	out := &autoscaling.CancelInstanceRefreshOutput{}
	return out, q.edit(func(g *group) *apiError {
		f := g.activeRefresh()
		if f == nil {
			return refuse("ActiveInstanceRefreshNotFound",
				"No in progress, baking, pending, or cancelling Instance Refresh found for Auto Scaling group %s.", g.name)
		}
		out.InstanceRefreshId = f.InstanceRefreshId
		q.cancel(g, f, valueOr(in.WaitForTransitioningInstances, true))
		return nil
	})
}

// rollbackRefresh does not find a refresh that is Pending, Cancelling or already being rolled back.
func rollbackRefresh(q *request, _ *autoscaling.RollbackInstanceRefreshInput) (*autoscaling.RollbackInstanceRefreshOutput, *apiError) {
	out := &autoscaling.RollbackInstanceRefreshOutput{}
	return out, q.edit(func(g *group) *apiError {
		f := g.activeRefresh()
		if f == nil || f.Status != types.InstanceRefreshStatusInProgress && f.Status != types.InstanceRefreshStatusBaking {
			return refuse("ActiveInstanceRefreshNotFound",
				"No in progress or baking Instance Refresh found for Auto Scaling group %s.", g.name)
		}
		if obstacle := q.rollbackObstacle(g, f); obstacle != "" {
			return refuse("IrreversibleInstanceRefresh", "The instance refresh cannot be rolled back because %s.", obstacle)
		}
		out.InstanceRefreshId = f.InstanceRefreshId
		q.rollBack(g, f, "Rollback triggered due to user request.")
		return nil
	})
}

func describeRefreshes(
	q *request, in *autoscaling.DescribeInstanceRefreshesInput,
) (*autoscaling.DescribeInstanceRefreshesOutput, *apiError) {
	g, err := q.read()
	if err != nil {
		return nil, err
	}
	sixWeeksAgo := q.now.AddDate(0, 0, -42)
	found := slices.DeleteFunc(reversed(g.refreshes), func(f refresh) bool {
		return !selects(in.InstanceRefreshIds, *f.InstanceRefreshId) ||
			f.EndTime != nil && cmp.Or(f.StartTime, f.EndTime).Before(sixWeeksAgo)
	})
	page, next, err := paginate(q, standardPages, found, func(f refresh) string { return newestFirst(f.serial) })
	return &autoscaling.DescribeInstanceRefreshesOutput{InstanceRefreshes: mapped(page, describeRefresh), NextToken: next}, err
}
