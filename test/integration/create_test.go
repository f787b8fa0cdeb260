package integration

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const create = "CreateAutoScalingGroup"

func TestCreateOutlastsARefusedInstanceProfile(t *testing.T) {
	w := world(t)
	w.Expect(w.EC2.CreateLaunchTemplate(w.Ctx,
		&ec2.CreateLaunchTemplateInput{LaunchTemplateName: new("new"), LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
			ImageId: new("ami-11111111"), InstanceType: "m5.large",
			IamInstanceProfile: &ec2types.LaunchTemplateIamInstanceProfileSpecificationRequest{Name: new("nodes")},
		}})).Error().NotTo(HaveOccurred())
	w.Cloud.RefuseInstanceProfile("nodes", w.Sim.Now().Add(time.Hour))
	w.ApplyGroup("g", "forProvider: {launchTemplate: {launchTemplateName: new}}")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "Invalid IAM Instance Profile"))
	w.Expect(w.Group("g").Annotations).NotTo(HaveKey(externalName))
	w.Sim.Advance(time.Hour)
	w.Settle("g")
}

func TestCreateWaitsForANameThatIsBeingDeleted(t *testing.T) {
	w := world(t, harness.Options{Sim: awssim.Options{DeleteDelay: time.Hour}})
	w.MakeGroup("g", 0)
	w.Tag("g", plan.OwnerTag, w.Owner("g"))
	w.Expect(w.AWS.DeleteAutoScalingGroup(w.Ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.ApplyGroup("g", "forProvider: {maxSize: 3}")
	w.Eventually(w.Watch("g")).
		Should(And(harness.HaveCondition(xpv2.TypeReady, false), harness.HaveCondition(xpv2.TypeSynced, false, "AWS is deleting")))
	w.Rests()
	w.Sim.Advance(time.Hour)
	w.Settle("g")
	w.Expect(w.Writes()).To(Equal([]string{create}))
}

func TestFailedLaunchesGiveTheReason(t *testing.T) {
	w := world(t)
	mend := w.Cloud.FailLaunches("g", "You have requested more vCPU capacity than your current vCPU limit of 32 allows.")
	w.ApplyGroup("g", "forProvider: {desiredCapacity: 5}")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeAtCapacity, false, "0 of 5 healthy: ", "vCPU limit of 32"))
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeReady, false))
	mend()
	w.Eventually(w.Watch("g")).Should(And(harness.HaveCondition(v1beta1.TypeAtCapacity, true), harness.HaveCondition(xpv2.TypeReady, true)))
	w.Expect(w.Group("g").Status.AtProvider.LastLaunchFailure).To(BeEmpty())
}

func TestACrashDuringCreateFinishesIt(t *testing.T) {
	w := world(t)
	held, release := w.Sim.HoldReply(awssim.Operation(create))
	defer release()
	w.ApplyGroup("g", "initProvider: {enabledMetrics: [GroupMinSize], warmPool: {minSize: 0}}")
	w.Eventually(held).Should(BeClosed())
	w.Restart()
	w.Eventually(w.Writes).Should(Equal([]string{create, "EnableMetricsCollection", "PutWarmPool"}))
	w.Settle("g")
	w.Expect(w.Group("g").Annotations).To(HaveKeyWithValue(externalName, "g"))
	w.Rests()
}

func TestAStaleReadAfterCreateNeitherRepeatsNorLeaks(t *testing.T) {
	timing := harness.Timing
	timing.Lag = time.Hour
	w := world(t, harness.Options{Timing: timing})
	catchUp := w.Sim.Inject(awssim.Fault{
		Match: func(c awssim.Call) bool { return c.AccessKeyID == harness.ProviderKey && !c.Write }, Stale: time.Hour,
	})
	w.ApplyGroup("g")
	w.Eventually(w.Writes).Should(HaveLen(1))
	w.Polls(3)
	gone := w.Delete(w.Group("g"))
	w.Consistently(gone).Should(BeFalse())
	w.Expect(w.Writes()).To(Equal([]string{create}))
	catchUp()
	w.Eventually(gone).Should(BeTrue())
	w.Expect(w.Cloud.GroupNames()).To(BeEmpty())
}

func TestAGroupThatVanishesIsMadeAgain(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Expect(w.AWS.DeleteAutoScalingGroup(w.Ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.Eventually(w.Writes).Should(Equal([]string{create, create}))
}

func TestAnImpossibleStartNamesItsField(t *testing.T) {
	w := world(t)
	w.ApplyGroup("g", "initProvider: {desiredCapacity: 11}")
	w.Eventually(w.Watch("g")).
		Should(harness.HaveCondition(xpv2.TypeSynced, false, "spec.initProvider.desiredCapacity: the group cannot start at 11"))
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestForProviderWinsOnCreate(t *testing.T) {
	w := world(t)
	id := w.MakeTemplate("other")
	w.SettleGroup("g", `forProvider: {defaultCooldown: 0, launchTemplate: {version: null}, tags: [{key: a, value: enforced}]},
		initProvider: {defaultCooldown: 9, healthCheckGracePeriod: 7, availabilityZones: [eu-west-1c], launchTemplate: {launchTemplateID: `+
		id+`, version: "2"},
		tags: [{key: a, value: initial}, {key: b, value: initial}]}`)
	g := w.Live("g")
	w.Expect([]int32{*g.DefaultCooldown, *g.HealthCheckGracePeriod}).To(Equal([]int32{0, 7}))
	w.Expect([]string{*g.LaunchTemplate.LaunchTemplateName, *g.LaunchTemplate.Version}).To(Equal([]string{"base", "2"}))
	w.Expect(w.Tags("g")).To(And(HaveKeyWithValue("a", "enforced"), HaveKeyWithValue("b", "initial")))
	w.Expect(w.Writes()).To(Equal([]string{create}))
}
