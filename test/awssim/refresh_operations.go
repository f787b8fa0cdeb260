package awssim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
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
		f := refresh{serial: q.nextSerial(), checkpoints: asked.CheckpointPercentages, InstanceRefresh: types.InstanceRefresh{
			AutoScalingGroupName: new(g.name),
			InstanceRefreshId:    out.InstanceRefreshId,
			Preferences:          g.fillPreferences(asked),
			StartTime:            new(q.now),
			Status:               types.InstanceRefreshStatusPending,
			Strategy:             cmp.Or(in.Strategy, types.RefreshStrategyRolling),
		}}
		if d := in.DesiredConfiguration; d != nil {
			target, err := q.acceptSource(launchSource{template: d.LaunchTemplate, mixed: d.MixedInstancesPolicy}, nil)
			if err != nil {
				return err
			}
			f.DesiredConfiguration = &types.DesiredConfiguration{LaunchTemplate: target.template, MixedInstancesPolicy: target.mixed}
		}
		g.refreshes = append(g.refreshes, f)
		q.enqueue(g, g.activeRefresh(), aws.ToBool(asked.SkipMatching))
		return q.checkRefresh(g, g.activeRefresh())
	})
}

func checkPreferences(p types.RefreshPreferences) *apiError {
	previous := int32(0)
	for _, checkpoint := range p.CheckpointPercentages {
		if checkpoint <= previous || checkpoint > 100 {
			return invalid("CheckpointPercentages must be unique numbers from 1 to 100, in ascending order.")
		}
		previous = checkpoint
	}
	return cmp.Or(
		checkHealthyRange(p.MinHealthyPercentage, p.MaxHealthyPercentage),
		checkAtLeast("instanceWarmup", p.InstanceWarmup, 0),
		checkRange("bakeTime", p.BakeTime, 0, 172800),
		checkRange("checkpointDelay", p.CheckpointDelay, 0, 172800),
		invalidIf(p.CheckpointDelay != nil && previous == 0, "CheckpointPercentages must be specified with CheckpointDelay."),
	)
}

func (g *group) fillPreferences(asked types.RefreshPreferences) *types.RefreshPreferences {
	maintenance := valueOr(g.settings.InstanceMaintenancePolicy, types.InstanceMaintenancePolicy{MinHealthyPercentage: aws.Int32(90)})
	p := &types.RefreshPreferences{
		AutoRollback:              new(false),
		SkipMatching:              new(false),
		InstanceWarmup:            cmp.Or(g.settings.DefaultInstanceWarmup, g.settings.HealthCheckGracePeriod),
		MinHealthyPercentage:      maintenance.MinHealthyPercentage,
		MaxHealthyPercentage:      maintenance.MaxHealthyPercentage,
		ScaleInProtectedInstances: types.ScaleInProtectedInstancesWait,
		StandbyInstances:          types.StandbyInstancesWait,
	}
	if len(asked.CheckpointPercentages) > 0 {
		p.CheckpointDelay = aws.Int32(3600)
	}
	overlay(p, asked)
	return p
}

// checkRefresh refuses the combinations that AWS does not support.
func (r *Region) checkRefresh(g *group, f *refresh) *apiError {
	target, obstacle := g.launchesFrom(), r.rollbackObstacle(g, f)
	lacksImage := target.mixed == nil || slices.ContainsFunc(target.choices(), func(o types.LaunchTemplateOverrides) bool { return o.ImageId == nil })
	return cmp.Or(
		invalidIf(*f.Preferences.AutoRollback && obstacle != "", "AutoRollback is not supported because %s.", obstacle),
		invalidIf((*f.Preferences.SkipMatching || f.DesiredConfiguration != nil) && cmp.Or(r.requirements(g.source), r.requirements(target)) != nil,
			"SkipMatching and DesiredConfiguration are not supported with attribute-based instance type selection."),
		invalidIf(f.Strategy == types.RefreshStrategyReplaceRootVolume && lacksImage,
			"ReplaceRootVolume needs a mixed instances policy in which every override has an ImageId."),
	)
}

func (r *Region) rollbackObstacle(g *group, f *refresh) string {
	if f.DesiredConfiguration == nil {
		return "the instance refresh has no desired configuration"
	}
	return r.irreversibility(g.source)
}

// editRefresh changes the group's active refresh, and returns its ID.
func (q *request) editRefresh(change func(*group, *refresh) *apiError) (id *string, err *apiError) {
	err = q.edit(func(g *group) *apiError {
		f := g.activeRefresh()
		if f == nil {
			return refuse("ActiveInstanceRefreshNotFound", "No in progress or pending Instance Refresh found for Auto Scaling group %s", g.name)
		}
		id = f.InstanceRefreshId
		return change(g, f)
	})
	return id, err
}

func cancelRefresh(q *request, in *autoscaling.CancelInstanceRefreshInput) (*autoscaling.CancelInstanceRefreshOutput, *apiError) {
	id, err := q.editRefresh(func(_ *group, f *refresh) *apiError {
		if f.Status != types.InstanceRefreshStatusCancelling {
			f.Status, f.StatusReason = types.InstanceRefreshStatusCancelling, new("Cancelled due to user request.")
			f.due = q.now.Add(q.sim.opts.LaunchDelay)
		}
		if !valueOr(in.WaitForTransitioningInstances, true) {
			f.due = q.now
		}
		return nil
	})
	return &autoscaling.CancelInstanceRefreshOutput{InstanceRefreshId: id}, err
}

func rollbackRefresh(q *request, _ *autoscaling.RollbackInstanceRefreshInput) (*autoscaling.RollbackInstanceRefreshOutput, *apiError) {
	id, err := q.editRefresh(func(g *group, f *refresh) *apiError {
		if obstacle := q.rollbackObstacle(g, f); obstacle != "" {
			return refuse("IrreversibleInstanceRefresh", "The instance refresh cannot be rolled back because %s.", obstacle)
		}
		if f.RollbackDetails == nil {
			q.rollBack(g, f, "Rolled back due to user request.")
		}
		return nil
	})
	return &autoscaling.RollbackInstanceRefreshOutput{InstanceRefreshId: id}, err
}

func describeRefreshes(q *request, in *autoscaling.DescribeInstanceRefreshesInput) (*autoscaling.DescribeInstanceRefreshesOutput, *apiError) {
	g, err := q.read()
	if err != nil {
		return nil, err
	}
	sixWeeksAgo := q.now.AddDate(0, 0, -42)
	found := slices.DeleteFunc(reversed(g.refreshes), func(f refresh) bool {
		return !selects(in.InstanceRefreshIds, *f.InstanceRefreshId) || f.EndTime != nil && f.StartTime.Before(sixWeeksAgo)
	})
	page, next, err := paginate(q, standardPages, found, func(f refresh) string { return newestFirst(f.serial) })
	return &autoscaling.DescribeInstanceRefreshesOutput{InstanceRefreshes: mapped(page, describeRefresh), NextToken: next}, err
}
