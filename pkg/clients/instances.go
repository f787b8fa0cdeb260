package clients

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// instanceRecords keeps about a hundred bytes of each instance, sorted by ID. Zones,
// states and launch sources repeat, so the records share one copy of each.
func instanceRecords(instances []types.Instance) []v1beta1.InstanceRecord {
	if len(instances) == 0 {
		return nil
	}
	sources := map[v1beta1.InstanceSource]*v1beta1.InstanceSource{}
	records := make([]v1beta1.InstanceRecord, len(instances))
	for n, i := range instances {
		source := v1beta1.InstanceSource{LaunchConfigurationName: aws.ToString(i.LaunchConfigurationName), InstanceType: aws.ToString(i.InstanceType)}
		if t := i.LaunchTemplate; t != nil {
			source.LaunchTemplateID, source.LaunchTemplateName, source.Version = aws.ToString(t.LaunchTemplateId), aws.ToString(t.LaunchTemplateName), aws.ToString(t.Version)
		}
		if sources[source] == nil {
			sources[source] = new(source)
		}
		records[n] = v1beta1.InstanceRecord{
			ID:             aws.ToString(i.InstanceId),
			Zone:           unique.Make(aws.ToString(i.AvailabilityZone)).Value(),
			LifecycleState: unique.Make(string(i.LifecycleState)).Value(),
			Source:         sources[source],
			Weight:         weight(i),
			Healthy:        strings.EqualFold(aws.ToString(i.HealthStatus), "Healthy"),
			Protected:      aws.ToBool(i.ProtectedFromScaleIn),
		}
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
