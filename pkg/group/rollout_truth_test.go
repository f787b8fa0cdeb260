package group_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func (r *rolloutRig) adoptOnVersion1() {
	r.Expect(r.aws.CreateAutoScalingGroup(r.t.Context(), &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: new("g"), MinSize: new(int32(0)), MaxSize: new(int32(10)), DesiredCapacity: new(int32(6)),
		VPCZoneIdentifier: new("subnet-0a"),
		LaunchTemplate:    &types.LaunchTemplateSpecification{LaunchTemplateName: new("nodes"), Version: new("1")},
	})).Error().NotTo(HaveOccurred())
	meta.SetExternalName(r.Resource, "g")
}

func TestAnAdoptedGroupShowsItsOutdatedInstances(t *testing.T) {
	r := newRolloutRig(t, goodImage, badImage, badImage)
	r.adoptOnVersion1()
	meta.AddAnnotations(r.Resource, map[string]string{v1beta1.AnnotationRetryInstanceRefresh: "left in the manifest"})
	r.declare(2)
	r.is(v1beta1.ReasonOutdatedInstances, "6 of 6 instances", "version 2 of nodes", v1beta1.AnnotationRetryInstanceRefresh)
	r.Expect(r.outdated()).To(HaveValue(BeEquivalentTo(6)))
	r.Expect(r.Resource.Status.AtProvider.LaunchTemplateVersion).To(Equal("2"))
	r.restsForFree()

	r.declare(3)
	r.is(v1beta1.ReasonOutdatedInstances)
	r.Expect(r.live().Refreshes).To(BeEmpty(), "a version with equal data needs no rollout")

	r.retry("now")
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.versions()).To(Equal("333333"))
	r.Expect(r.rolloutEvents()).To(ConsistOf(
		MatchRegexp("^RolloutStarted: .* from version 1 of nodes to version 3 of nodes .*retry-instance-refresh"),
		HavePrefix("RolloutSucceeded")))
	r.restsForFree()
}

func TestOutdatedIsCountedWithoutInstanceRefresh(t *testing.T) {
	r := settledRig(t, goodImage, badImage, goodImage)
	r.edit(`instanceRefresh: null, launchTemplate: {version: "2"}`)
	r.Expect(r.outdated()).To(HaveValue(BeEquivalentTo(6)))
	r.restsForFree()
	r.declare(3)
	r.Expect(r.outdated()).To(HaveValue(BeZero()))
	r.edit("launchTemplate: {version: $Latest}")
	r.Expect(r.outdated()).To(BeNil(), "only a call in every sweep could tell the number")
	r.restsForFree()
}

func TestAGroupWithoutInstanceRefreshNeedsNoEC2Permission(t *testing.T) {
	r := settledRig(t, goodImage, badImage)
	r.sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeLaunchTemplateVersions"), Code: "UnauthorizedOperation"})
	r.edit(`instanceRefresh: null, launchTemplate: {version: "2"}`)
	r.Expect(r.outdated()).To(BeNil(), "the count for version 1 is not true of version 2")
	r.edit("desiredCapacity: 2")
	r.Expect(r.run().Err).NotTo(HaveOccurred())
	r.Expect(r.live()).To(And(HaveField("LaunchTemplate.Version", HaveValue(Equal("2"))), HaveField("Instances", HaveLen(2))))
}

func TestAVersionWithEqualDataReplacesNothing(t *testing.T) {
	afterEachLoss(t, []string{goodImage, badImage, goodImage}, func(r *rolloutRig, lose func()) {
		lose()
		r.declare(3)
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(Equal([]string{updateGroup}))
		r.Expect(r.outdated()).To(HaveValue(BeZero()))
		r.restsForFree()
	})
}

func TestAnEqualVersionNeitherCancelsNorRetries(t *testing.T) {
	images := []string{goodImage, badImage, badImage}
	t.Run("running", func(t *testing.T) {
		r := halfwayRig(t, images...)
		r.declare(3)
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(Equal([]string{updateGroup}))
		r.Expect(r.launches()).To(Equal(12))
	})
	t.Run("just ended", func(t *testing.T) {
		r := halfwayRig(t, images...)
		r.sim.Advance(2 * time.Hour)
		r.declare(3)
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(Equal([]string{updateGroup}))
	})
	afterEachLoss(t, images, func(r *rolloutRig, lose func()) {
		r.rollOneInstance()
		r.abort("1")
		r.finish()
		lose()
		r.declare(3)
		r.finish()
		r.Expect(r.Resource.GetCondition(v1beta1.TypeRolledOut).Reason).To(BeElementOf(v1beta1.ReasonAborted, v1beta1.ReasonFailed))
		r.Expect(r.writes()).To(BeEmpty())
	})
}

func TestARevertReplacesOnlyTheInstancesOnTheBadVersion(t *testing.T) {
	for name, tc := range map[string]struct {
		reason       string
		stop         func(*rolloutRig)
		back         int
		wantReplaced int
	}{
		"ByNumber": {reason: "Five instances already run version 1.", back: 1, wantReplaced: 1},
		"ByData":   {reason: "Version 3 has the data of version 1, which AWS cannot see.", back: 3, wantReplaced: 1},
		"Cancelled": {reason: "It does not matter who stopped the refresh.", stop: func(r *rolloutRig) {
			r.cancelByHand()
			r.finish()
		}, back: 3, wantReplaced: 1},
		"Paused": {reason: "A paused refresh is cancelled as well.", stop: func(r *rolloutRig) {
			r.pause(true)
			r.set("instanceRefresh: {paused: false}")
		}, back: 3, wantReplaced: 1},
		"Replaced": {
			reason: "The status outlives kubectl replace.", back: 3, wantReplaced: 1,
			stop: func(r *rolloutRig) { delete(r.Resource.Annotations, plan.RecordAnnotation) },
		},
		"SkipMatchingOff": {
			reason: "A declared preference is obeyed.", back: 3, wantReplaced: 6,
			stop: func(r *rolloutRig) { r.set("instanceRefresh: {preferences: {skipMatching: false}}") },
		},
		"EqualVersionDeleted": {
			reason: "AWS cannot launch the replacement from a version that is gone.", back: 3, wantReplaced: 6,
			stop: func(r *rolloutRig) {
				r.Expect(r.ec2.ModifyLaunchTemplate(r.t.Context(), &ec2.ModifyLaunchTemplateInput{
					LaunchTemplateName: new("nodes"), DefaultVersion: new("3"),
				})).Error().NotTo(HaveOccurred())
				r.deleteVersion("1")
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage, goodImage)
			if tc.stop != nil {
				tc.stop(r)
			}
			r.declare(tc.back)
			r.finish()
			r.is(v1beta1.ReasonUpToDate)
			r.Expect(r.launches()-7).To(Equal(tc.wantReplaced), tc.reason)
			r.Expect(r.versions()).NotTo(ContainSubstring("2"))
			r.Expect(r.Resource.Status.Drift).To(BeEmpty())
			r.Expect(r.suspended()).To(BeFalse())
			r.restsForFree()
		})
	}
}

func (r *rolloutRig) deleteVersion(number string) {
	r.Expect(r.ec2.DeleteLaunchTemplateVersions(r.t.Context(), &ec2.DeleteLaunchTemplateVersionsInput{
		LaunchTemplateName: new("nodes"), Versions: []string{number},
	})).To(HaveField("SuccessfullyDeletedLaunchTemplateVersions", HaveLen(1)))
}

func TestARevertOfAMixedGroupSparesItsGoodInstances(t *testing.T) {
	policy := func(version string) string {
		return `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {overrides: [{instanceType: m6i.large}, {instanceType: ` +
			`m7i.large}],
			launchTemplateSpecification: {launchTemplateName: nodes, version: "` + version + `"}}}`
	}
	r := newRolloutRig(t, goodImage, badImage, goodImage)
	r.set(policy("1"))
	r.create()
	r.edit(policy("2"))
	r.pass(perInstance + time.Minute)
	r.edit(policy("3"))
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.launches()).To(Equal(8))
	r.Expect(r.Resource.Status.AtProvider.LaunchTemplateVersion).To(Equal("3"))
}

func TestARevertBeforeAnyReplacementStartsNoRefresh(t *testing.T) {
	r := settledRig(t, goodImage, badImage)
	r.declare(2)
	r.declare(1)
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.writes()).To(Equal([]string{startRefresh, cancelRefresh}))
	r.Expect(r.rolloutEvents()).To(ConsistOf(HavePrefix("RolloutStarted"), HavePrefix("RolloutAborted: The launch source changed again")))
	r.restsForFree()
}

func TestAStoppedRolloutStaysStopped(t *testing.T) {
	for name, stop := range map[string]func(*rolloutRig){
		"cancelled in AWS": (*rolloutRig).cancelByHand,
		"aborted":          func(r *rolloutRig) { r.abort("1") },
		"failed":           func(r *rolloutRig) { r.cloud.FailLaunchesOfVersion("nodes", 2, "The image does not boot.") },
		"retried and cancelled again": func(r *rolloutRig) {
			r.cancelByHand()
			r.finish()
			r.retry("1")
			r.cancelByHand()
		},
		"cancelled after a needless retry": func(r *rolloutRig) {
			r.retry("1")
			r.cancelByHand()
		},
	} {
		t.Run(name, func(t *testing.T) {
			afterEachLoss(t, []string{goodImage, badImage}, func(r *rolloutRig, lose func()) {
				r.rollOneInstance()
				stop(r)
				r.finish()
				lose()
				r.finish()
				r.Expect(r.writes()).To(BeEmpty())
				r.Expect(r.Resource.GetCondition(v1beta1.TypeRolledOut).Reason).To(BeElementOf(v1beta1.ReasonAborted, v1beta1.ReasonFailed))
				r.Expect(r.Reconcile().Verdict).To(Equal(engine.Blocked))

				r.retry("2")
				r.Expect(r.writes()).To(Equal([]string{startRefresh}))
			})
		})
	}
}

func TestARunningRolloutIsFollowedToItsEnd(t *testing.T) {
	afterEachLoss(t, []string{goodImage, badImage}, func(r *rolloutRig, lose func()) {
		r.rollOneInstance()
		lose()
		r.run()
		r.is(v1beta1.ReasonInProgress)
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(BeEmpty())
		r.restsForFree()
	})
}

func TestAnEditIsRolledOutWhateverWasLost(t *testing.T) {
	afterEachLoss(t, []string{goodImage, badImage}, func(r *rolloutRig, lose func()) {
		lose()
		r.declare(2)
		r.finish()
		r.Expect(r.versions()).To(Equal("222222"))
		lose()
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(BeEmpty())
	})
}

func TestARecordFromAnEarlierRolloutRepeatsNoLaterOne(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage, "ami-00000003")
	backup := r.Resource.Annotations[plan.RecordAnnotation]
	r.finish()
	r.declare(3)
	r.finish()
	r.Resource.Annotations[plan.RecordAnnotation], r.Resource.Status = backup, v1beta1.AutoScalingGroupStatus{}
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.live().Refreshes).To(HaveLen(2))
}

func TestAStoppedRolloutThatIsFinishedByHandIsRolledOut(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage)
	r.cancelByHand()
	r.finish()
	r.Expect(r.aws.StartInstanceRefresh(t.Context(),
		&autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("g"), DesiredConfiguration: &types.DesiredConfiguration{
			LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateName: new("nodes"), Version: new("2")},
		}})).Error().NotTo(HaveOccurred())
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
}

func TestASuccessThatLeavesInstancesOutdatedIsNotRolledOut(t *testing.T) {
	r := settledRig(t, goodImage, badImage)
	r.set("instanceRefresh: {preferences: {checkpointPercentages: [50]}}")
	r.declare(2)
	r.finish()
	r.is(v1beta1.ReasonOutdatedInstances, "3 of 6")
	r.Expect(r.writes()).To(Equal([]string{startRefresh}))
}

func TestNoRefreshStartsUntilTheVersionsAreRead(t *testing.T) {
	for name, fault := range map[string]awssim.Fault{"denied": {Code: "UnauthorizedOperation"}, "not listed yet": {Absent: true}} {
		t.Run(name, func(t *testing.T) {
			r := settledRig(t, goodImage, goodImage)
			fault.Match = awssim.Operation("DescribeLaunchTemplateVersions")
			mend := r.sim.Inject(fault)
			r.edit(`maxSize: 20, launchTemplate: {version: "2"}`)
			r.is(v1beta1.ReasonWaitingForVersion)
			r.Expect(r.live().MaxSize).To(HaveValue(BeEquivalentTo(20)))
			mend()
			r.finish()
			r.is(v1beta1.ReasonUpToDate)
			r.Expect(r.writes()).NotTo(ContainElement(startRefresh))
		})
	}
}

func TestInstancesOnADeletedVersionAreOutdated(t *testing.T) {
	r := newRolloutRig(t, goodImage, badImage, "ami-00000003")
	r.set(`launchTemplate: {version: "2"}`)
	r.create()
	r.deleteVersion("2")
	r.pause(true)
	r.declare(3)
	r.Expect(r.outdated()).To(HaveValue(BeEquivalentTo(6)))
	r.restsForFree()
	r.pause(false)
	r.finish()
	r.Expect(r.versions()).To(Equal("333333"))
}

func TestAChangeThatInstancesDoNotShowIsNotTakenForDone(t *testing.T) {
	policy := func(vcpus string) string {
		return `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: nodes, ` +
			`version: "1"},
			overrides: [{instanceRequirements: {vcpuCount: {min: ` + vcpus + `}, memoryMiB: {min: 1024}}}]}}`
	}
	r := newRolloutRig(t, goodImage)
	r.set(policy("2"))
	r.create()
	r.edit(policy("4"))
	r.cancelByHand()
	r.finish()
	delete(r.Resource.Annotations, plan.RecordAnnotation)
	r.finish()
	r.is(v1beta1.ReasonAborted)
	r.retry("1")
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.launches()).To(Equal(12))
}

func TestAStoppedRolloutWithNoDesiredConfigurationStaysStopped(t *testing.T) {
	afterEachLoss(t, []string{goodImage, ssmImage}, func(r *rolloutRig, lose func()) {
		r.rollOneInstance()
		r.cancelByHand()
		r.finish()
		lose()
		r.finish()
		r.Expect(r.writes()).To(BeEmpty())
		// AWS's history does not say where such a refresh led, so only the instances may be left to tell.
		r.Expect(r.Resource.GetCondition(v1beta1.TypeRolledOut).Reason).
			To(BeElementOf(v1beta1.ReasonAborted, v1beta1.ReasonOutdatedInstances))
	})
}

func TestARolloutSurvivesACrashAfterEachCall(t *testing.T) {
	for _, operation := range []string{startRefresh, cancelRefresh, updateGroup} {
		t.Run(operation, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage, goodImage)
			r.crashAfter(operation)
			r.declare(3)
			r.finish()
			r.is(v1beta1.ReasonUpToDate)
			r.Expect(r.writes()).To(Equal([]string{cancelRefresh, startRefresh, updateGroup}))
			r.Expect(r.launches()).To(Equal(8))
		})
	}
}

func TestARecordThatIsStrippedAsTheRefreshStartsRepeatsNothing(t *testing.T) {
	policy := func(vcpus string) string {
		return `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: nodes, ` +
			`version: "1"},
			overrides: [{instanceRequirements: {vcpuCount: {min: ` + vcpus + `}, memoryMiB: {min: 1024}}}]}}`
	}
	r := newRolloutRig(t, goodImage)
	r.set(policy("2"))
	r.create()
	r.set(policy("4"))
	r.Reconcile()
	r.Reconcile()
	r.Expect(r.writes()).To(Equal([]string{updateGroup, startRefresh}))
	delete(r.Resource.Annotations, plan.RecordAnnotation)
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.live().Refreshes).To(HaveLen(1))
}

func TestRolloutEventsNameTheCauseAndBothVersions(t *testing.T) {
	const about = `.* from version 1 of nodes to version 2 of nodes \(cause: version 2 of nodes was made outside Crossplane and ` +
		`changes imageID\)`
	for reason, end := range map[string]func(*rolloutRig){
		"RolloutSucceeded": func(*rolloutRig) {},
		"RolloutFailed":    func(r *rolloutRig) { r.cloud.FailLaunchesOfVersion("nodes", 2, "The image does not boot.") },
		"RolloutAborted":   func(r *rolloutRig) { r.abort("1") },
	} {
		t.Run(reason, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage)
			end(r)
			r.finish()
			r.Restart()
			r.Resource.Status = v1beta1.AutoScalingGroupStatus{}
			r.finish()
			r.Expect(r.rolloutEvents()).To(HaveExactElements(MatchRegexp("^RolloutStarted"+about), MatchRegexp("^"+reason+about)))
		})
	}
}

func TestASourceThatTakesNoDesiredConfigurationRollsOut(t *testing.T) {
	requirements := &ec2types.RequestLaunchTemplateData{ImageId: new(badImage), InstanceRequirements: &ec2types.InstanceRequirementsRequest{
		VCpuCount: &ec2types.VCpuCountRangeRequest{Min: new(int32(2))}, MemoryMiB: &ec2types.MemoryMiBRequest{Min: new(int32(1024))},
	}}
	for name, tc := range map[string]struct {
		from string
		to   *ec2types.RequestLaunchTemplateData
	}{
		"to a parameter":               {goodImage, imageData(ssmImage)},
		"from a parameter":             {ssmImage, imageData(goodImage)},
		"between parameters":           {ssmImage, imageData(ssmImage + "-next")},
		"to a template's requirements": {goodImage, requirements},
	} {
		t.Run(name, func(t *testing.T) {
			r := settledRig(t, tc.from)
			r.addVersion(tc.to)
			r.set("instanceRefresh: {preferences: {autoRollback: true, skipMatching: true}}")
			r.declare(2)
			r.finish()
			r.is(v1beta1.ReasonUpToDate)
			r.Expect(r.versions()).To(Equal("222222"))
			r.Expect(r.writes()).To(Equal([]string{updateGroup, startRefresh}))
		})
	}
}

func TestAGroupFollowsItsTemplatesName(t *testing.T) {
	sources := map[string]string{
		"launchTemplate":       `instanceRefresh: null`,
		"with instanceRefresh": `instanceRefresh: {}`,
		"under an alias":       `instanceRefresh: null, launchTemplate: {version: $Latest}`,
		"mixed instances policy": `launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: ` +
			`{launchTemplateName: nodes, version: "1"}}}`,
	}
	hints := map[string]func(*rolloutRig){
		"a launch fails":      func(r *rolloutRig) { r.edit("desiredCapacity: 7") },
		"a reconcile request": func(r *rolloutRig) { r.annotate(meta.AnnotationKeyReconcileRequestedAt, "now") },
	}
	for name, source := range sources {
		for when, hint := range hints {
			t.Run(name+" when "+when, func(t *testing.T) {
				r := newRolloutRig(t, goodImage)
				r.edit(source)
				r.pass(time.Minute)
				r.Expect(r.ec2.DeleteLaunchTemplate(t.Context(), &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: new("nodes")})).Error().
					NotTo(HaveOccurred())
				r.makeTemplate(goodImage)
				hint(r)
				r.finish()
				template, _ := r.cloud.Template("nodes")
				used := cmp.Or(r.live().LaunchTemplate,
					plan.OrZero(plan.OrZero(r.live().MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification)
				r.Expect(used.LaunchTemplateId).To(Equal(template.LaunchTemplateId))
				r.Expect(r.live().Refreshes).To(BeEmpty())
				r.restsForFree()
			})
		}
	}
}
