package group

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestNodesLaunchFirstUnlessTheSpecSaysOtherwise(t *testing.T) {
	for reason, tc := range map[string]struct {
		noNodes  bool
		given    *types.RefreshPreferences
		policy   *v1beta1.InstanceMaintenancePolicy
		strategy types.RefreshStrategy
		want     [2]int32
	}{
		"nothing is said":                   {want: [2]int32{100, 110}},
		"a cleared policy says nothing":     {policy: &v1beta1.InstanceMaintenancePolicy{MinHealthyPercentage: -1, MaxHealthyPercentage: -1}, want: [2]int32{100, 110}},
		"a percentage is the user's choice": {given: &types.RefreshPreferences{MinHealthyPercentage: new(int32(50))}, want: [2]int32{50, 0}},
		"percentages would hide the policy": {policy: &v1beta1.InstanceMaintenancePolicy{MinHealthyPercentage: 90, MaxHealthyPercentage: 100}},
		"a new root volume launches none":   {strategy: types.RefreshStrategyReplaceRootVolume},
		"the instances are no nodes":        {noNodes: true},
	} {
		t.Run(reason, func(t *testing.T) {
			var in Input
			if in.Spec.ForProvider.InstanceMaintenancePolicy = tc.policy; !tc.noNodes {
				in.Spec.ForProvider.Nodes = &v1beta1.Nodes{}
			}
			sent := plan.OrZero(newPlanner(in).launchFirst(tc.given, tc.strategy))
			if got := [2]int32{plan.OrZero(sent.MinHealthyPercentage), plan.OrZero(sent.MaxHealthyPercentage)}; got != tc.want {
				t.Errorf("got %v, want %v", got, tc.want)
			}
		})
	}
}

func TestABrokenReferenceHoldsItsOwnHookBesideOurs(t *testing.T) {
	in := Input{Name: "g", Have: map[string]bool{SourceHooks: true}, Unresolved: []string{plan.Path("lifecycleHooks[0].notificationTargetARN")}}
	in.Spec.ForProvider.Nodes = &v1beta1.Nodes{}
	in.Spec.ForProvider.LifecycleHooks = []hook{{LifecycleHookName: "backup", LifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}}
	var put []string
	for _, s := range Update(in).Steps {
		if s.Operation == "PutLifecycleHook" {
			put = append(put, s.Changes[0].Path)
		}
	}
	slices.Sort(put)
	if want := []string{plan.Path("lifecycleHooks[" + v1beta1.JoinHook + "]"), plan.Path("lifecycleHooks[" + v1beta1.DrainHook + "]")}; !slices.Equal(put, want) {
		t.Errorf("put %v, want %v", put, want)
	}
}
