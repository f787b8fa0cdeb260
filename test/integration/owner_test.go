package integration

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const externalName = "crossplane.io/external-name"

// adopt applies a resource for a group that exists, and names that group.
func adopt(w *harness.World, name string, specs ...string) {
	w.ApplyGroup(name, specs...)
	w.Annotate(w.Group(name), externalName, name)
	w.Settle(name)
}

func TestAGroupWithoutOwnerIsAdoptedOnlyOnRequest(t *testing.T) {
	w := world(t)
	w.MakeGroup("g", 3)
	w.ApplyGroup("g", "forProvider: {maxSize: 8}")
	w.Eventually(w.Watch("g")).
		Should(harness.HaveCondition(xpv2.TypeSynced, false, "to adopt it, set the annotation crossplane.io/external-name"))
	w.Expect(w.Group("g").Annotations).NotTo(HaveKey(externalName))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())

	adopt(w, "g", "forProvider: {maxSize: 8}, initProvider: {desiredCapacity: 1, suspendedProcesses: [Launch]}")
	w.Expect(w.Writes()).To(Equal([]string{"CreateOrUpdateTags", update}))
	w.Expect(w.Tags("g")).To(Equal(params{plan.OwnerTag: w.Owner("g")}))
	w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 3, 8}))
}

func TestAHandedOverGroupGetsNoWrite(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Tag("g", plan.OwnerTag, "team-b/theirs")
	w.Sim.ResetCalls()
	w.ApplyGroup("g", "forProvider: {maxSize: 1}")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "belongs to team-b/theirs", "to hand it over"))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())
	w.Expect(w.Describe("g")).To(HaveLen(1))
}

func TestATenantCannotTakeAnothersGroup(t *testing.T) {
	t.Parallel()
	other := harness.NewNamespace(NewWithT(t), cluster.Get(t))
	w := harness.New(t, cluster.Get(t), harness.Options{Namespaces: []string{other}})
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	w.Sim.ResetCalls()

	// Same AWS account, same name, an external name, and a forged record.
	owner := w.Namespace
	w.Namespace = other
	w.Configure(other, "default", harness.ProviderKey)
	w.ApplyGroup("g", "forProvider: {desiredCapacity: 0, forceDelete: true}")
	w.Annotate(w.Group("g"), plan.RecordAnnotation, `{"v":1,"name":"g","named":true,"keys":{"tags":["`+plan.OwnerTag+`"]}}`)
	w.Annotate(w.Group("g"), externalName, "g")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "belongs to "+owner+"/g"))
	w.Expect(w.Group("g").Status.AtProvider).To(BeZero())
	w.Expect(w.TryGroup("g", `forProvider: {tags: [{key: `+plan.OwnerTag+`, value: mine}]}`)).
		To(MatchError(ContainSubstring("set by the provider")))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())
}

func TestARemovedOwnerTagIsRepaired(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Expect(w.AWS.DeleteTags(w.Ctx, &autoscaling.DeleteTagsInput{Tags: []types.Tag{{
		ResourceId: new("g"), ResourceType: new("auto-scaling-group"), Key: new(plan.OwnerTag),
	}}})).Error().NotTo(HaveOccurred())
	w.Eventually(func() params { return w.Tags("g") }).Should(HaveKey(plan.OwnerTag))
}

func TestAStrangersGroupOfTheSameNameIsNotAdopted(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {maxSize: 3}")
	w.Stop()
	w.Expect(w.AWS.DeleteAutoScalingGroup(w.Ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.MakeGroup("g", 8)
	w.Sim.ResetCalls()
	w.Start()
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "was not created by this resource"))
	w.Expect(w.Writes()).To(BeEmpty())

	// The message's remedy works.
	w.Annotate(w.Group("g"), plan.RecordAnnotation, "")
	w.Settle("g")
}

func TestWithoutItsRecordNothingIsRemoved(t *testing.T) {
	for name, record := range map[string]string{"lost": "", "garbled": "{", "newer": `{"v":2,"keys":[1]}`} {
		t.Run(name, func(t *testing.T) {
			w := world(t)
			w.SettleGroup("g", "forProvider: {defaultCooldown: 5, tags: [{key: a, value: b}]}")
			w.Stop()
			w.Annotate(w.Group("g"), plan.RecordAnnotation, record)
			w.ApplyGroup("g", "forProvider: {maxSize: 4}")
			w.Start()
			w.Settle("g")
			w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "0", "MaxSize": "4"}}))
			w.Expect(w.Tags("g")).To(HaveKey("a"))
			if record != "" {
				w.Expect(w.Group("g")).To(harness.HaveCondition(v1beta1.TypeRecordReadable, false, "nothing is removed"))
				w.Expect(w.Group("g").Annotations).To(HaveKeyWithValue(plan.RecordAnnotation, record))
			}
		})
	}
}

func TestTheRecordIsStoredBeforeTheCall(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	held, release := w.Sim.HoldReply(awssim.Operation("CreateOrUpdateTags"))
	defer release()
	w.ApplyGroup("g", "forProvider: {tags: [{key: a, value: secret-ish}]}")
	w.Eventually(held).Should(BeClosed())
	w.Stop()
	w.Expect(w.Group("g").Annotations[plan.RecordAnnotation]).To(And(ContainSubstring(`"tags":["a"]`), Not(ContainSubstring("secret-ish"))))

	w.ApplyGroup("g")
	w.Start()
	w.Eventually(func() params { return w.Tags("g") }).ShouldNot(HaveKey("a"))
}

func TestEachManagementPolicyIsKept(t *testing.T) {
	for _, policies := range []string{
		"'*'", "Observe, Create, Update, Delete, LateInitialize", "Observe, Create, Update, Delete",
		"Observe, Create, Update, LateInitialize", "Observe, Create, Update",
		"Observe, Create, Delete, LateInitialize", "Observe, Create, Delete", "Observe, Create, LateInitialize", "Observe, Create",
		"Observe, Update, LateInitialize", "Observe, Update", "Observe, Delete", "Observe, LateInitialize", "Observe",
	} {
		t.Run(policies, func(t *testing.T) {
			w := world(t)
			may := func(action string) bool { return strings.Contains(policies, action) || policies == "'*'" }
			spec := "managementPolicies: [" + policies + "]"
			if may("Create") {
				// Suspending takes a call of its own, which is still part of creation.
				w.SettleGroup("g", spec, "forProvider: {suspendedProcesses: [AZRebalance]}")
				w.Expect(w.Writes()).To(Equal([]string{"CreateAutoScalingGroup", "SuspendProcesses"}))
			} else {
				w.ApplyGroup("g", spec)
				w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, `AWS has none named "g"`))
				w.Expect(w.Writes()).To(BeEmpty())
				w.Annotate(w.Group("g"), externalName, "g")
				w.MakeGroup("g", 0)
				w.Settle("g")
				w.Expect(len(w.Tags("g")) == 1).To(Equal(may("Update")), "stamped")
			}

			w.Sim.ResetCalls()
			w.ApplyGroup("g", spec, "forProvider: {maxSize: 4}")
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, true))
			w.Waits()
			w.Expect(len(w.Writes()) > 0).To(Equal(may("Update")), "updated")

			w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
			w.Expect(len(w.Describe("g")) == 0).To(Equal(may("Delete")), "deleted")
		})
	}
}

func TestPauseStopsReadsAndWrites(t *testing.T) {
	w := world(t)
	w.SettleGroup("g")
	w.Annotate(w.Group("g"), "crossplane.io/paused", "true")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "ReconcilePaused"))
	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	w.Consistently(w.Sizes("g")).Should(Equal([3]int32{0, 0, 20}))
	w.Sim.ResetCalls()
	w.Consistently(func() []awssim.Call { return w.Calls() }).Should(BeEmpty())
	w.Annotate(w.Group("g"), "crossplane.io/paused", "")
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 0, 10}))
}

func TestAnotherExternalNameStartsAnEmptyRecord(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {tags: [{key: a, value: ours}]}")
	w.MakeGroup("other", 0)
	w.Tag("other", "a", "theirs")
	w.Stop()
	w.ApplyGroup("g")
	w.Annotate(w.Group("g"), externalName, "other")
	w.Tag("g", plan.OwnerTag, "someone/else")
	w.Start()
	w.Eventually(w.Watch("g")).Should(HaveField("Status.AtProvider.AutoScalingGroupName", "other"))
	w.Settle("g")
	w.Expect(w.Tags("other")).To(Equal(params{"a": "theirs", plan.OwnerTag: w.Owner("g")}))
}

func TestABadExternalNameFailsNoOtherGroup(t *testing.T) {
	w := world(t, harness.Options{Stopped: true})
	w.ApplyGroup("bad")
	w.Annotate(w.Group("bad"), externalName, strings.Repeat("x", 256))
	w.ApplyGroup("good")
	w.Start()
	w.Settle("good")
	w.Eventually(w.Watch("bad")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "metadata.annotations[crossplane.io/external-name]"))
}

func TestDeletingAFailedAdoptionKeepsTheGroup(t *testing.T) {
	w := world(t)
	w.MakeGroup("g", 4)
	w.ApplyGroup("g", "forProvider: {launchTemplate: {launchTemplateName: null, launchTemplateIDRef: {name: typo}}}")
	w.Annotate(w.Group("g"), externalName, "g")
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "cannot resolve references"))
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(BeEmpty())
}
