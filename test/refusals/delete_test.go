package refusals

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestForceDeleteLiftsRetention(t *testing.T) {
	for _, block := range []string{"forProvider", "initProvider"} {
		t.Run(block, func(t *testing.T) {
			f := newFixture(t)
			f.edit("forceDelete: true")
			f.patch(block + ": {lifecycleHooks: [" + drain + "], " + retain + "}")
			f.settle()
			f.remove()
			f.run(4)
			f.Expect(f.refused()).To(BeEmpty())
			f.Expect(f.Resource.GetCondition(v1beta1.TypeDeletionBlocked).Message).
				To(Equal("4 instances are waiting for a termination hook"))

			f.sim.Advance(time.Hour)
			f.Expect(f.exists()).To(BeFalse())
		})
	}
}

func TestDeletionPutsBackATerminationHook(t *testing.T) {
	for caseName, fields := range map[string]string{"Forced": "forceDelete: true", "Shrunk": ""} {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t)
			f.edit("lifecycleHooks: [" + drain + "], " + fields)
			f.settle()
			f.deleteHook("drain")
			clearFault := f.sim.Inject(awssim.Fault{Match: awssim.Operation("PutLifecycleHook"), Code: "AccessDenied"})
			f.remove()
			f.run(4)
			f.Expect(f.writes()).To(HaveEach("PutLifecycleHook"))
			f.Expect(f.Resource.GetCondition(v1beta1.TypeDeletionBlocked).Message).To(ContainSubstring("termination hook drain"))

			clearFault()
			f.run(6)
			f.Expect(f.live().LifecycleActions).To(HaveLen(4))
		})
	}
}

func TestAnEmptyGroupIsDeletedWithoutItsHook(t *testing.T) {
	f := newFixture(t)
	f.edit("desiredCapacity: 0, lifecycleHooks: [" + drain + "]")
	f.settle()
	f.deleteHook("drain")
	f.remove()
	f.run(2)
	f.Expect(f.writes()).To(Equal([]string{"DeleteAutoScalingGroup"}))
}

func TestAWarmPoolInItsHookBlocksDeletion(t *testing.T) {
	for caseName, fields := range map[string]string{"Forced": "forceDelete: true", "Shrunk": ""} {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t)
			f.edit("desiredCapacity: 0, warmPool: {}, lifecycleHooks: [" + drain + "], " + fields)
			f.settle()
			f.remove()
			f.run(4)
			f.Expect(f.Resource.GetCondition(v1beta1.TypeDeletionBlocked).Message).
				To(Equal("10 instances are still in the warm pool, and may be waiting for a termination hook"))
		})
	}
}
