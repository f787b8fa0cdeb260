package autoscalinggroup

import (
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
)

func connectionDetails(g *v1beta1.AutoScalingGroup) base.ConnectionDetails {
	at := &g.Status.AtProvider
	return base.ConnectionDetails{
		"name": at.AutoScalingGroupName, "arn": at.ARN, "region": g.Spec.ForProvider.Region, "launchTemplateVersion": at.LaunchTemplateVersion,
	}
}
