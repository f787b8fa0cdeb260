package sdk_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/randfill"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

func TestAnEmptyBaseGivesWhatAMergeGives(t *testing.T) {
	for seed := range int64(200) {
		var top v1beta1.GroupSettings
		randfill.NewWithSeed(seed).NumElements(0, 2).Fill(&top)
		// This base forces a merge, and top replaces its only field.
		base := v1beta1.GroupSettings{MinSize: new(int32(1))}
		top.MinSize = new(int32(2))
		if diff := cmp.Diff(sdk.Overlay(base, top), sdk.Overlay(v1beta1.GroupSettings{}, top)); diff != "" {
			t.Fatalf("Seed %d: -merged, +on an empty base:\n%s", seed, diff)
		}
	}
}
