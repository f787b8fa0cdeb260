package integration

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const startRefresh = "StartInstanceRefresh"

func rolling(version int) string {
	return fmt.Sprintf(`forProvider: {desiredCapacity: 2, launchTemplate: {version: "%d"}, instanceRefresh: {preferences: {autoRollback: `+
		`true, minHealthyPercentage: 0}}}`, version)
}

// slowWorld has refreshes that run until finishRefresh.
func slowWorld(t *testing.T) *harness.World {
	t.Helper()
	return world(t, harness.Options{Sim: awssim.Options{RefreshDuration: time.Hour}})
}

func finishRefresh(w *harness.World) { w.Sim.Advance(3 * time.Hour) }

func awaitRunning(w *harness.World) {
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "InProgress: instance refresh is"))
}

func awaitRolledOut(w *harness.World) {
	w.Eventually(func() *v1beta1.AutoScalingGroup {
		finishRefresh(w)
		return w.Group("g")
	}).Should(harness.HaveCondition(v1beta1.TypeRolledOut, true))
	w.Settle("g")
}

func groupVersion(w *harness.World) string { return *w.Live("g").LaunchTemplate.Version }

func refreshTargets(w *harness.World) []string {
	var versions []string
	for _, sent := range w.Sent(startRefresh) {
		versions = append(versions, sent["DesiredConfiguration.LaunchTemplate.Version"])
	}
	return versions
}

func TestOnlyAChangedLaunchSourceStartsARefresh(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", rolling(1))
	w.SettleGroup("g", rolling(1),
		"forProvider: {desiredCapacity: 3, tags: [{key: a, value: b}], instanceRefresh: {preferences: {bakeTime: 5}}}")
	w.Restart()

	// Another party's change is put back, and replaces nothing.
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{
		LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateName: new("base"), Version: new("3")},
	})
	w.Eventually(func() string { return groupVersion(w) }).Should(Equal("1"))

	// So is a difference that is found on adoption.
	w.MakeGroup("adopted", 2)
	adopt(w, "adopted", rolling(2))
	w.Expect(w.Live("adopted").LaunchTemplate.Version).To(HaveValue(Equal("2")))
	w.Waits()
	w.Expect(w.Calls(startRefresh)).To(BeEmpty())
}

func TestRefreshGoesThroughTheDesiredConfiguration(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(2))
	awaitRunning(w)
	w.Expect(w.Sent(startRefresh)).To(Equal([]params{{
		"DesiredConfiguration.LaunchTemplate.LaunchTemplateName": "base", "DesiredConfiguration.LaunchTemplate.Version": "2",
		"Preferences.AutoRollback": "true", "Preferences.MinHealthyPercentage": "0",
	}}))

	// An attachment must wait for the refresh, and a bound need not.
	more := []string{rolling(2), "forProvider: {maxSize: 20}", targetGroups("a")}
	w.ApplyGroup("g", more...)
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 2, 20}))
	w.Expect(groupVersion(w)).To(Equal("1"))

	awaitRolledOut(w)
	w.Expect(w.Group("g").Status.AtProvider.InstanceRefresh).
		To(And(HaveField("Status", "Successful"), HaveField("PercentageComplete", BeEquivalentTo(100))))
	w.Expect(w.Live("g").Instances).To(HaveEach(HaveField("LaunchTemplate.Version", HaveValue(Equal("2")))))
	w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "0", "MaxSize": "20"}}))
	w.Expect(w.Calls(startRefresh)).To(HaveLen(1))
}

func TestOneRefreshAcrossACrash(t *testing.T) {
	// The refresh has already failed when the provider returns, so only the record can tell that it ran.
	w := world(t)
	w.SettleGroup("g", rolling(1))
	w.Cloud.FailLaunchesOfVersion("base", 2, "The image does not boot.")
	held, release := w.Sim.HoldReply(awssim.Operation(startRefresh))
	defer release()
	w.ApplyGroup("g", rolling(2))
	w.Eventually(held).Should(BeClosed())
	w.Stop()
	finishRefresh(w)
	w.Start()
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "RollbackSuccessful"))
	w.Waits()
	w.Expect(inCloud(w).Refreshes).To(HaveLen(1))
}

func TestARefreshThatNeverReachedAWSIsStarted(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", rolling(1))
	w.Sim.Inject(awssim.Fault{Match: awssim.Operation(startRefresh), Times: 1, Drop: true})
	w.ApplyGroup("g", rolling(2))
	awaitRolledOut(w)
	w.Expect(inCloud(w).Refreshes).To(HaveLen(1))
}

func TestARefusedRefreshSaysWhy(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(9))
	refused := harness.HaveCondition(xpv2.TypeSynced, false, "cannot start an instance refresh (spec.forProvider.launchTemplate.version)")
	w.Eventually(w.Watch("g")).Should(refused)
	w.Consistently(w.Watch("g")).Should(refused)
	w.SettleGroup("g", rolling(1))
	w.Expect(inCloud(w).Refreshes).To(BeEmpty())
}

func TestInstanceRequirementsAreUpdatedThenRefreshed(t *testing.T) {
	w := slowWorld(t)
	spec := func(vcpus int) []string {
		return []string{mixed(fmt.Sprintf("{instanceRequirements: {vcpuCount: {min: %d}, memoryMiB: {min: 1024}}}", vcpus), ""),
			"forProvider: {desiredCapacity: 2, instanceRefresh: {}}"}
	}
	w.SettleGroup("g", spec(2)...)
	held, release := w.Sim.HoldReply(awssim.Operation(update))
	defer release()
	w.ApplyGroup("g", spec(4)...)
	w.Eventually(held).Should(BeClosed())
	w.Restart()
	awaitRolledOut(w)
	w.Expect(w.Writes()).To(Equal([]string{create, update, startRefresh}))
	w.Expect(w.Sent(startRefresh)).To(Equal([]params{{}}))
}

func TestPinningAnAliasReplacesNothing(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2, launchTemplate: {version: $Latest}}")
	w.SettleGroup("g", rolling(3))
	w.Expect(w.Writes()).To(Equal([]string{create, update}))
}

func TestRevertingTheEditThatAskedForARefreshCancelsIt(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	w.ApplyGroup("g", rolling(2))
	awaitRunning(w)
	w.ApplyGroup("g", "forProvider: {desiredCapacity: 2}")
	w.Eventually(w.Writes).Should(ContainElement("CancelInstanceRefresh"))
	finishRefresh(w)
	w.Eventually(w.Watch("g")).Should(HaveField("Status.AtProvider.InstanceRefresh", BeNil()))
	w.Expect(w.Writes()).To(Equal([]string{create, startRefresh, "CancelInstanceRefresh"}))
}

func TestAnotherSpellingOfTheTargetIsNoNewTarget(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(2))
	awaitRunning(w)
	w.ApplyGroup("g", rolling(2),
		"forProvider: {launchTemplate: {launchTemplateName: null, launchTemplateID: "+*w.Live("g").LaunchTemplate.LaunchTemplateId+"}}")
	awaitRunning(w)
	awaitRolledOut(w)
	w.Expect(w.Writes()).To(Equal([]string{create, startRefresh}))
}

func TestSizesInANewUnitWaitWithTheirWeights(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", rolling(1))
	w.Expect(w.AWS.StartInstanceRefresh(w.Ctx, &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.ApplyGroup("g", mixed(`{instanceType: m5.xlarge, weightedCapacity: "4"}`, ""),
		"forProvider: {desiredCapacity: 8, instanceRefresh: {strategy: Rolling}}")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeRolledOut, false, "another party's"))
	w.Rests()
	w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 2, 10}))
	awaitRolledOut(w)
}
