package awssim

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

func instanceNotFound(id string) *apiError {
	return invalid("Instance Id not found - No managed instance found for instance ID: %s", id)
}

// eachInstance changes the listed instances, and returns the activities that this began.
func (g *group) eachInstance(ids []string, limit int, change func(*instance) *apiError) ([]types.Activity, *apiError) {
	if err := cmp.Or(checkRequired("instanceIds", len(ids) > 0), checkCount("instanceIds", len(ids), limit)); err != nil {
		return nil, err
	}
	var begun []types.Activity
	for _, id := range ids {
		i := g.instance(id)
		if i == nil {
			return nil, invalid("The instance %s is not part of Auto Scaling group %s.", id, g.name)
		}
		if err := change(i); err != nil {
			return nil, err
		}
		if last := g.activities[len(g.activities)-1]; last.instance == id {
			begun = append(begun, g.describeActivity(last))
		}
	}
	return begun, nil
}

func (g *group) decrement(i *instance) *apiError {
	if g.desired-i.units() < g.minSize {
		return invalid("Currently, desired capacity is %d and min size is %d. Removing the instance without replacement will violate "+
			"the group's min size constraint. Either set shouldDecrementDesiredCapacity flag to false or lower the group's min size.",
			g.desired, g.minSize)
	}
	g.desired -= i.units()
	return nil
}

func terminateInstances(
	q *request, in *autoscaling.TerminateInstanceInAutoScalingGroupInput,
) (*autoscaling.TerminateInstanceInAutoScalingGroupOutput, *apiError) {
	ids := in.InstanceIds
	if in.InstanceId != nil {
		ids = []string{*in.InstanceId}
	}
	if q.call.Resource == "" {
		return nil, instanceNotFound(aws.ToString(in.InstanceId))
	}
	out := &autoscaling.TerminateInstanceInAutoScalingGroupOutput{}
	return out, q.edit(func(g *group) (err *apiError) {
		out.Activities, err = g.eachInstance(ids, 100, func(i *instance) *apiError {
			return q.terminateOnRequest(i, g, aws.ToBool(in.ShouldDecrementDesiredCapacity))
		})
		// AWS replies before the instance reaches a hook.
		for n := range out.Activities {
			if a := &out.Activities[n]; a.StatusCode == statusMidTerminatingLifecycleAction {
				begun := activity{status: types.ScalingActivityStatusCodeInProgress}
				a.StatusCode, a.Progress = begun.status, new(begun.progress())
			}
		}
		if in.InstanceId != nil && len(out.Activities) > 0 {
			out.Activity, out.Activities = &out.Activities[0], nil
		}
		return err
	})
}

func (r *Region) terminateOnRequest(i *instance, g *group, decrement bool) *apiError {
	switch {
	case i.retained() && decrement:
		return invalid("The desired capacity cannot be decremented for the retained instance %s.", i.id)
	case i.warm() && !i.retained():
		return invalid("The instance %s is in a warm pool, and cannot be terminated by this call.", i.id)
	case i.active() && decrement:
		if err := g.decrement(i); err != nil {
			return err
		}
	}
	r.terminate(i, g, causeUser)
	return nil
}

func setInstanceProtection(_ *request, g *group, in *autoscaling.SetInstanceProtectionInput) *apiError {
	_, err := g.eachInstance(in.InstanceIds, 50, func(i *instance) *apiError {
		i.protected = aws.ToBool(in.ProtectedFromScaleIn)
		return invalidIf(!i.active() && i.state != types.LifecycleStateStandby,
			"The instance %s is not in InService or EnteringStandby or Standby.", i.id)
	})
	return err
}

func setInstanceHealth(q *request, in *autoscaling.SetInstanceHealthInput) (*none, *apiError) {
	id, health := aws.ToString(in.InstanceId), aws.ToString(in.HealthStatus)
	if q.call.Resource == "" {
		return nil, instanceNotFound(id)
	}
	return &none{}, q.edit(func(g *group) *apiError {
		_, err := g.eachInstance([]string{id}, 1, func(i *instance) *apiError {
			i.unhealthy = health == "Unhealthy"
			return checkOneOf("HealthStatus", &health, "Healthy", "Unhealthy")
		})
		return err
	})
}

func enterStandby(q *request, in *autoscaling.EnterStandbyInput) (*autoscaling.EnterStandbyOutput, *apiError) {
	out := &autoscaling.EnterStandbyOutput{}
	return out, q.edit(func(g *group) (err *apiError) {
		out.Activities, err = g.eachInstance(in.InstanceIds, 20, func(i *instance) *apiError {
			if !i.inService() {
				return invalid("The instance %s is not in InService.", i.id)
			}
			q.endActivity(g, q.beginActivity(g, "Moving EC2 instance to Standby: ", i, causeUser),
				types.ScalingActivityStatusCodeSuccessful, "")
			i.state, i.outgoing = types.LifecycleStateStandby, false
			if aws.ToBool(in.ShouldDecrementDesiredCapacity) {
				return g.decrement(i)
			}
			return nil
		})
		return err
	})
}

func exitStandby(q *request, in *autoscaling.ExitStandbyInput) (*autoscaling.ExitStandbyOutput, *apiError) {
	out := &autoscaling.ExitStandbyOutput{}
	return out, q.edit(func(g *group) (err *apiError) {
		out.Activities, err = g.eachInstance(in.InstanceIds, 20, func(i *instance) *apiError {
			if i.state != types.LifecycleStateStandby {
				return invalid("The instance %s is not in Standby.", i.id)
			}
			if g.isSuspended(processLaunch) {
				return invalid("The instance %s cannot exit Standby while the Launch process is suspended.", i.id)
			}
			i.activity = q.beginActivity(g, "Moving EC2 instance out of Standby: ", i, causeUser)
			q.enter(i, g, launching)
			return g.resize(nil, nil, new(g.desired+i.units()))
		})
		return err
	})
}

// describeInstances lists warm pools too, and spells the health status in capitals, as AWS does in this call alone.
func describeInstances(
	q *request, in *autoscaling.DescribeAutoScalingInstancesInput,
) (*autoscaling.DescribeAutoScalingInstancesOutput, *apiError) {
	if err := checkCount("instanceIds", len(in.InstanceIds), 50); err != nil {
		return nil, err
	}
	type member struct {
		*instance
		group *group
	}
	var found []member
	for _, g := range q.visibleGroups(nil) {
		for _, i := range g.instancesWhere(func(i *instance) bool { return selects(in.InstanceIds, i.id) }) {
			found = append(found, member{i, g})
		}
	}
	slices.SortFunc(found, func(a, b member) int { return cmp.Compare(a.id, b.id) })
	page, next, err := paginate(q, instancePages, found, func(m member) string { return m.id })
	return &autoscaling.DescribeAutoScalingInstancesOutput{
		NextToken: next,
		AutoScalingInstances: mapped(page, func(m member) types.AutoScalingInstanceDetails {
			i := m.describe()
			return types.AutoScalingInstanceDetails{
				AutoScalingGroupName: &m.group.name, InstanceId: i.InstanceId, InstanceType: i.InstanceType, ImageId: i.ImageId,
				AvailabilityZone: i.AvailabilityZone, AvailabilityZoneId: i.AvailabilityZoneId,
				LifecycleState: new(string(i.LifecycleState)), HealthStatus: new(strings.ToUpper(*i.HealthStatus)),
				LaunchConfigurationName: i.LaunchConfigurationName, LaunchTemplate: i.LaunchTemplate,
				ProtectedFromScaleIn: i.ProtectedFromScaleIn, WeightedCapacity: i.WeightedCapacity,
			}
		}),
	}, err
}
