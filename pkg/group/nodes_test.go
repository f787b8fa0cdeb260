package group

import (
	"slices"
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestABrokenReferenceHoldsItsOwnHookBesideOurs(t *testing.T) {
	in := Input{
		Name: "g", Have: map[string]bool{SourceHooks: true}, Unresolved: []string{plan.Path("lifecycleHooks[0].notificationTargetARN")},
	}
	in.Spec.ForProvider.Nodes = &v1beta1.Nodes{}
	in.Spec.ForProvider.LifecycleHooks = []hook{{LifecycleHookName: "backup", LifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}}
	var put []string
	for _, s := range Update(in).Steps {
		if s.Operation == "PutLifecycleHook" {
			put = append(put, s.Changes[0].Path)
		}
	}
	slices.Sort(put)
	if want := []string{plan.Path("lifecycleHooks[" + v1beta1.DrainHook + "]")}; !slices.Equal(put, want) {
		t.Errorf("put %v, want %v", put, want)
	}
}
