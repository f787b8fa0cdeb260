package integration

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// laggingWorld allows AWS to lag for as long as the test runs.
func laggingWorld(t *testing.T, sim awssim.Options) *harness.World {
	t.Helper()
	timing := harness.Timing
	timing.Lag = time.Hour
	return world(t, harness.Options{Timing: timing, Sim: sim})
}

func providerDescribesGroups(c awssim.Call) bool {
	return c.AccessKeyID == harness.ProviderKey && c.Operation == "DescribeAutoScalingGroups"
}

func TestAStaleReadDoesNotMakeUsForgetWhatWeApplied(t *testing.T) {
	w := laggingWorld(t, awssim.Options{})
	w.SettleGroup("g")
	w.SettleGroup("g", "forProvider: {tags: [{key: a, value: b}]}")
	w.Stop()
	catchUp := w.Sim.Inject(awssim.Fault{Match: providerDescribesGroups, BeforeLastWrite: true})
	w.ApplyGroup("g")
	w.Start()
	w.Settle("g")
	w.Expect(w.Writes()).To(Equal([]string{create, "CreateOrUpdateTags"}))
	catchUp()
	w.Eventually(func() params { return w.Tags("g") }).ShouldNot(HaveKey("a"))
}

func TestAnEditDoesNotReplaceTheRecordOfAnUnconfirmedCreate(t *testing.T) {
	w := laggingWorld(t, awssim.Options{})
	catchUp := w.Sim.Inject(awssim.Fault{Match: providerDescribesGroups, Stale: time.Hour})
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation(create), AfterApply: true, Drop: true, Times: 1})
	w.ApplyGroup("g", "forProvider: {tags: [{key: a, value: b}]}")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "AlreadyExists"))
	w.ApplyGroup("g")
	w.Polls(4)
	catchUp()
	w.Eventually(func() params { return w.Tags("g") }).ShouldNot(HaveKey("a"))
}

func TestGoingBackAsTheRefreshEndsRollsBack(t *testing.T) {
	w := laggingWorld(t, awssim.Options{RefreshDuration: time.Hour})
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(2))
	awaitRunning(w)
	w.Stop()
	finishRefresh(w)
	w.ApplyGroup("g", rolling(1))
	catchUp := w.Sim.Inject(awssim.Fault{Match: providerDescribesGroups, Stale: 3 * time.Hour})
	w.Start()
	w.Eventually(func() []string { return refreshTargets(w) }).Should(Equal([]string{"2", "1"}))
	catchUp()
	awaitRolledOut(w)
	w.Expect(w.Live("g").Instances).To(HaveEach(HaveField("LaunchTemplate.Version", HaveValue(Equal("1")))))
}

func TestALostOwnerTagKeepsAnAdoptedGroupsRecord(t *testing.T) {
	w := world(t)
	w.MakeGroup("g", 0)
	adopt(w, "g", "forProvider: {tags: [{key: a, value: b}]}")
	w.Stop()
	w.Expect(w.AWS.DeleteTags(w.Ctx, &autoscaling.DeleteTagsInput{Tags: []types.Tag{{
		ResourceId: new("g"), ResourceType: new("auto-scaling-group"), Key: new(plan.OwnerTag),
	}}})).Error().NotTo(HaveOccurred())
	w.ApplyGroup("g")
	w.Start()
	w.Eventually(func() params { return w.Tags("g") }).Should(Equal(params{plan.OwnerTag: w.Owner("g")}))
}
