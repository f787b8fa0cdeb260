package awssim

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

// resize patches the sizes. A desired capacity that is not given follows the
// bounds, and one that is given must lie within them.
func (g *group) resize(minSize, maxSize, desired *int32) *apiError {
	lowest, highest := valueOr(minSize, g.minSize), valueOr(maxSize, g.maxSize)
	size := valueOr(desired, min(max(g.desired, lowest), highest))
	if err := cmp.Or(
		checkAtLeast("minSize", minSize, 0),
		invalidIf(lowest > highest, "Max bound, %d, must be greater than or equal to min bound, %d", highest, lowest),
		invalidIf(size < lowest || size > highest, "Desired capacity:%d must be between the specified min size:%d and max size:%d", size,
			lowest, highest),
	); err != nil {
		return err
	}
	g.minSize, g.maxSize, g.desired = lowest, highest, size
	return nil
}

func setDesiredCapacity(q *request, g *group, in *autoscaling.SetDesiredCapacityInput) *apiError {
	size := aws.ToInt32(in.DesiredCapacity)
	if err := cmp.Or(
		checkRequired("desiredCapacity", in.DesiredCapacity != nil),
		invalidIf(size > g.maxSize, "New SetDesiredCapacity value %d is above max value %d for the AutoScalingGroup.", size, g.maxSize),
		invalidIf(size < g.minSize, "New SetDesiredCapacity value %d is below min value %d for the AutoScalingGroup.", size, g.minSize),
	); err != nil {
		return err
	}
	if aws.ToBool(in.HonorCooldown) && g.scaledAt.Add(duration(*g.settings.DefaultCooldown)).After(q.now) {
		return activityInProgress()
	}
	g.desired = size
	return nil
}
