package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	clusterTag     = "forProvider: {tags: [{key: kubernetes.io/cluster/prod, value: owned}]}"
	allowUndrained = "forProvider: {allowUndrained: true}"
)

func isHeldUndrained(fragments ...string) OmegaMatcher {
	return And(
		harness.HaveCondition(v1beta1.TypeChangesHeld, true, append(fragments, "spec.forProvider.nodes", "allowUndrained")...),
		harness.HaveCondition("Stalled", true, "Undrained"))
}

func TestALowerMaximumWaitsForConsent(t *testing.T) {
	w := world(t)
	const autoscaled = "forProvider: {scalingMode: External, clusterAutoscaler: {clusterName: prod}}, initProvider: {desiredCapacity: 6}"
	const edit = "forProvider: {maxSize: 2, defaultCooldown: 60}"
	w.SettleGroup("g", autoscaled)
	w.ApplyGroup("g", autoscaled, edit)
	w.Eventually(w.Watch("g")).Should(isHeldUndrained("maxSize"))
	w.Eventually(func() *int32 { return w.Live("g").DefaultCooldown }).Should(HaveValue(BeEquivalentTo(60)), "other edits go on")
	w.Consistently(w.Sizes("g")).Should(Equal([3]int32{0, 6, 10}))

	w.SettleGroup("g", autoscaled, edit, allowUndrained)
	w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 2, 2}))
}

func TestARolloutWaitsForAHook(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", clusterTag, rolling(1))
	w.ApplyGroup("g", rolling(2))
	w.Eventually(w.Watch("g")).Should(And(isHeldUndrained("rollout"), isNotRolledOut("WaitingForNodes")))
	w.Consistently(func() []awssim.Call { return w.Calls(startRefresh) }).Should(BeEmpty(),
		"dropping the tag in the same edit lifts nothing")
	w.Expect(groupVersion(w)).To(Equal("1"))

	w.Expect(w.AWS.PutLifecycleHook(w.Ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new("g"), LifecycleHookName: new("theirs"), LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
	})).Error().NotTo(HaveOccurred())
	fastForward(w, "g", isRolledOut())
}

func TestDeletingUndrainedNodesIsNotHeld(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", clusterTag, rolling(1))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
}

func TestRemovingInstanceRefreshKeepsAStoppedSourceOut(t *testing.T) {
	w := slowWorld(t)
	const plain = "forProvider: {instanceRefresh: null}"
	w.Cloud.FailLaunchesOfVersion(harness.Template, 2, "The image does not boot.")
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(2))
	fastForward(w, "g", isNotRolledOut("Failed"))
	w.ApplyGroup("g", rolling(2), plain)
	w.Consistently(func() string { return groupVersion(w) }).Should(Equal("1"))
	w.Expect(w.Group("g")).To(isNotRolledOut("Failed"))

	w.SettleGroup("g", rolling(3), plain)
	w.Expect(groupVersion(w)).To(Equal("3"))
}
