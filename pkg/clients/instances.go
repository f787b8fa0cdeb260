package clients

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// instanceRecords keeps about 50 bytes of each instance, sorted by ID.
func instanceRecords(instances []types.Instance) []sdk.Instance {
	if len(instances) == 0 {
		return nil
	}
	shared := map[sdk.InstanceDetails]*sdk.InstanceDetails{}
	records := make([]sdk.Instance, len(instances))
	for n, i := range instances {
		template := ptr.Deref(i.LaunchTemplate, types.LaunchTemplateSpecification{})
		details := sdk.InstanceDetails{
			Zone:      aws.ToString(i.AvailabilityZone),
			State:     sdk.ParseState(i.LifecycleState),
			Weight:    weight(i),
			Healthy:   strings.EqualFold(aws.ToString(i.HealthStatus), "Healthy"),
			Protected: aws.ToBool(i.ProtectedFromScaleIn),
			Source: sdk.InstanceSource{
				LaunchTemplateID: aws.ToString(template.LaunchTemplateId), LaunchTemplateName: aws.ToString(template.LaunchTemplateName),
				Version:                 aws.ToString(template.Version),
				LaunchConfigurationName: aws.ToString(i.LaunchConfigurationName), InstanceType: aws.ToString(i.InstanceType),
			},
		}
		if shared[details] == nil {
			shared[details] = new(details)
		}
		records[n] = sdk.Instance{ID: aws.ToString(i.InstanceId), InstanceDetails: shared[details]}
	}
	slices.SortFunc(records, func(a, b sdk.Instance) int { return cmp.Compare(a.ID, b.ID) })
	return records
}

func weight(i types.Instance) int32 {
	if i.WeightedCapacity == nil {
		return 1
	}
	w, err := strconv.ParseInt(*i.WeightedCapacity, 10, 32)
	if err != nil {
		return 1
	}
	return int32(w)
}

// count returns the counts that the status shows, and the healthy capacity.
func count(instances []sdk.Instance) (*v1beta1.InstanceCounts, *int32) {
	var n v1beta1.InstanceCounts
	var capacity int32
	for _, i := range instances {
		n.Total++
		leaving := i.State.Stage == sdk.Terminating && !i.State.Retained
		switch {
		case i.State.Serving():
			n.InService++
			if i.Healthy {
				capacity += i.Weight
			}
		case i.State.Joining():
			n.Pending++
		case i.State.Stage == sdk.Standby:
			n.Standby++
		case i.State.Retained:
			n.Retained++
		case leaving:
			n.Terminating++
		}
		if leaving && i.State.InHook {
			n.TerminatingWait++
		}
		if !i.Healthy && !leaving {
			n.Unhealthy++
		}
		if i.Protected && !leaving {
			n.Protected++
		}
	}
	return &n, &capacity
}
