package sdk_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/randfill"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

func TestShallowGivesWhatToGives(t *testing.T) {
	shallow := sdk.Shallow[v1beta1.AutoScalingGroupObservation, types.AutoScalingGroup]()
	for seed := range int64(200) {
		var g types.AutoScalingGroup
		randfill.NewWithSeed(seed).NumElements(0, 2).Fill(&g)
		// These have another shape in the observation, so neither function takes them.
		g.Instances, g.VPCZoneIdentifier, g.TrafficSources, g.SuspendedProcesses, g.EnabledMetrics, g.CreatedTime = nil, nil, nil,
			nil, nil, nil
		if diff := cmp.Diff(sdk.To[*v1beta1.AutoScalingGroupObservation](&g), shallow(&g)); diff != "" {
			t.Fatalf("Seed %d: -To, +Shallow:\n%s", seed, diff)
		}
	}
}
