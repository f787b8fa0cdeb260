package refusals

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestWhatAWSRefusedIsNotUndoneAfterARevert(t *testing.T) {
	hook := func(members string) string {
		return "lifecycleHooks: [{lifecycleHookName: drain, " + terminating + members + "}]"
	}
	for caseName, tc := range map[string]struct{ inherited, before, refused, operation, reverted string }{
		"WarmPool":   {"warmPool: {minSize: 1}", "", "warmPool: {minSize: 2}", "PutWarmPool", "warmPool: null"},
		"Overrides":  {mixed(oneType, ""), mixed("", ""), mixed("{instanceType: c5.large}", ""), "UpdateAutoScalingGroup", mixed("", "")},
		"HookTarget": {hook(", " + queue + ", " + role), "", hook(", " + topic), "PutLifecycleHook", hook("")},
	} {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t)
			f.initially(tc.inherited)
			f.edit(tc.before)
			f.settle()
			f.Resource.Spec.InitProvider = v1beta1.GroupSettings{} // What it made is as good as another party's.

			clearFault := f.sim.Inject(awssim.Fault{Match: awssim.Operation(tc.operation), Code: "AccessDenied"})
			f.edit(tc.refused)
			f.Expect(f.run(2).Err).To(HaveOccurred())
			clearFault()
			f.sim.ResetCalls()
			f.edit(tc.reverted)
			f.converge()
			f.Expect(f.writes()).To(BeEmpty())
		})
	}
}
