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
)

// instanceRecords keeps about 50 bytes of each instance, sorted by ID.
func instanceRecords(instances []types.Instance) []v1beta1.InstanceRecord {
	if len(instances) == 0 {
		return nil
	}
	shared := map[v1beta1.InstanceDetails]*v1beta1.InstanceDetails{}
	records := make([]v1beta1.InstanceRecord, len(instances))
	for n, i := range instances {
		template := ptr.Deref(i.LaunchTemplate, types.LaunchTemplateSpecification{})
		details := v1beta1.InstanceDetails{
			Zone:           aws.ToString(i.AvailabilityZone),
			LifecycleState: string(i.LifecycleState),
			Weight:         weight(i),
			Healthy:        strings.EqualFold(aws.ToString(i.HealthStatus), "Healthy"),
			Protected:      aws.ToBool(i.ProtectedFromScaleIn),
			Source: v1beta1.InstanceSource{
				LaunchTemplateID: aws.ToString(template.LaunchTemplateId), LaunchTemplateName: aws.ToString(template.LaunchTemplateName), Version: aws.ToString(template.Version),
				LaunchConfigurationName: aws.ToString(i.LaunchConfigurationName), InstanceType: aws.ToString(i.InstanceType),
			},
		}
		if shared[details] == nil {
			shared[details] = new(details)
		}
		records[n] = v1beta1.InstanceRecord{ID: aws.ToString(i.InstanceId), InstanceDetails: shared[details]}
	}
	slices.SortFunc(records, func(a, b v1beta1.InstanceRecord) int { return cmp.Compare(a.ID, b.ID) })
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
func count(instances []v1beta1.InstanceRecord) (*v1beta1.InstanceCounts, *int32) {
	var n v1beta1.InstanceCounts
	var capacity int32
	for _, i := range instances {
		n.Total++
		state, leaving := types.LifecycleState(i.LifecycleState), false
		switch {
		case state == types.LifecycleStateInService:
			n.InService++
			if i.Healthy {
				capacity += i.Weight
			}
		case strings.HasPrefix(i.LifecycleState, "Pending"):
			n.Pending++
		case strings.HasSuffix(i.LifecycleState, "Standby"):
			n.Standby++
		case state == types.LifecycleStateTerminatingRetained:
			n.Retained++
		case strings.HasPrefix(i.LifecycleState, "Terminat"):
			n.Terminating++
			leaving = true
		}
		if state == types.LifecycleStateTerminatingWait {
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
