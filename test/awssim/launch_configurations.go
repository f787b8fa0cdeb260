package awssim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

func launchConfigurationNotFound(name *string) *apiError {
	return invalid("Launch configuration name not found - A launch configuration with the name: %s does not exist", aws.ToString(name))
}

func createLaunchConfiguration(q *request, in *autoscaling.CreateLaunchConfigurationInput) (*none, *apiError) {
	if err := cmp.Or(
		checkName("launchConfigurationName", in.LaunchConfigurationName),
		invalidIf(in.InstanceId == nil && (in.ImageId == nil || in.InstanceType == nil),
			"Valid requests must contain either the InstanceID parameter or both the ImageId and InstanceType parameters."),
		q.checkProfile(aws.ToString(in.IamInstanceProfile)),
	); err != nil {
		return nil, err
	}
	name := *in.LaunchConfigurationName
	if q.launchConfigs[name] != nil {
		return nil, refuse("AlreadyExists",
			"Launch Configuration by this name already exists - A launch configuration already exists with the name %s", name)
	}
	q.launchConfigs[name] = in
	return &none{}, nil
}

func deleteLaunchConfiguration(q *request, in *autoscaling.DeleteLaunchConfigurationInput) (*none, *apiError) {
	name := aws.ToString(in.LaunchConfigurationName)
	if q.launchConfigs[name] == nil {
		return nil, launchConfigurationNotFound(&name)
	}
	if slices.ContainsFunc(q.groups.list(nil, view{}), func(g *group) bool { return aws.ToString(g.source.configuration) == name }) {
		return nil, refuse("ResourceInUse", "Cannot delete launch configuration %s because it is attached to an AutoScalingGroup", name)
	}
	delete(q.launchConfigs, name)
	return &none{}, nil
}
