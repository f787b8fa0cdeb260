package awssim

import (
	"cmp"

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
			begun = append(begun, last.describe())
		}
	}
	return begun, nil
}

func (g *group) decrement(i *instance) *apiError {
	if g.desired-i.units() < g.minSize {
		return invalid("Currently, desired capacity is %d and min size is %d. Removing the instance without replacement will violate "+
			"the group's min size constraint. Either set shouldDecrementDesiredCapacity flag to false or lower the group's min size.", g.desired, g.minSize)
	}
	g.desired -= i.units()
	return nil
}

func terminateInstances(q *request, in *autoscaling.TerminateInstanceInAutoScalingGroupInput) (*autoscaling.TerminateInstanceInAutoScalingGroupOutput, *apiError) {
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
			if aws.ToBool(in.ShouldDecrementDesiredCapacity) && i.counts() {
				if err := g.decrement(i); err != nil {
					return err
				}
			}
			if i.state == types.LifecycleStateTerminatingRetained {
				q.shutDown(i)
			}
			q.terminate(i, g)
			return nil
		})
		if in.InstanceId != nil && len(out.Activities) > 0 {
			out.Activity, out.Activities = &out.Activities[0], nil
		}
		return err
	})
}

func setInstanceProtection(_ *request, g *group, in *autoscaling.SetInstanceProtectionInput) *apiError {
	_, err := g.eachInstance(in.InstanceIds, 50, func(i *instance) *apiError {
		i.protected = aws.ToBool(in.ProtectedFromScaleIn)
		return invalidIf(i.terminating(), "The instance %s is not in InService or EnteringStandby or Standby.", i.id)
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
			if i.state != types.LifecycleStateInService {
				return invalid("The instance %s is not in InService.", i.id)
			}
			i.activity = q.beginActivity(g, "Moving EC2 instance to Standby: ", i.id)
			q.arrive(i, g, types.LifecycleStateStandby)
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
			i.activity = q.beginActivity(g, "Moving EC2 instance out of Standby: ", i.id)
			i.state, i.due = types.LifecycleStatePending, q.now.Add(q.sim.opts.LaunchDelay)
			return g.resize(nil, nil, new(g.desired+i.units()))
		})
		return err
	})
}
