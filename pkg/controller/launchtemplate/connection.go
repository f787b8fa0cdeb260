package launchtemplate

import (
	"strconv"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
)

func connectionDetails(t *v1beta1.LaunchTemplate) base.ConnectionDetails {
	at := &t.Status.AtProvider
	details := base.ConnectionDetails{"name": at.LaunchTemplateName, "id": at.ID, "region": t.Spec.ForProvider.Region, "version": ""}
	if at.LatestVersion > 0 {
		details["version"] = strconv.FormatInt(at.LatestVersion, 10)
	}
	return details
}
