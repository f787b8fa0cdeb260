package group_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	suspendProcesses = "SuspendProcesses"
	resumeProcesses  = "ResumeProcesses"
)

// crashAfter kills the provider once AWS has carried out the next call to an operation.
func (r *rolloutRig) crashAfter(operation string) {
	var crashed atomic.Bool
	r.sim.Inject(awssim.Fault{
		Match: awssim.Operation(operation), Times: 1, AfterApply: true, Hook: func(awssim.Call) { crashed.Store(true) },
	})
	r.Crashed = func() bool { return crashed.Swap(false) }
}

func TestPausedHoldsARolloutThatHasNotStarted(t *testing.T) {
	for _, image := range []string{badImage, ssmImage} {
		t.Run(image, func(t *testing.T) {
			r := settledRig(t, goodImage, image)
			r.pause(true)
			r.is(v1beta1.ReasonUpToDate)
			r.declare(2)
			r.is(v1beta1.ReasonPaused, "version 2 of nodes")
			r.Expect(r.writes()).To(BeEmpty())
			r.restsForFree()

			r.pause(false)
			r.finish()
			r.Expect(r.versions()).To(Equal("222222"))
		})
	}
}

func TestPausedPausesARunningRefresh(t *testing.T) {
	afterEachLoss(t, []string{goodImage, badImage}, func(r *rolloutRig, lose func()) {
		r.rollOneInstance()
		lose()
		r.pause(true)
		r.finish()
		r.is(v1beta1.ReasonPaused, "AWS fails it if it has not ended by 2033-06-01")
		r.Expect(r.versions()).To(Equal("111112"))

		r.pause(false)
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(Equal([]string{suspendProcesses, resumeProcesses}))
	})
}

func TestOurSuspensionIsKnownAfterALoss(t *testing.T) {
	for name, pause := range map[string]func(*rolloutRig){
		"crash":           func(r *rolloutRig) { r.crashAfter(suspendProcesses); r.pause(true) },
		"kubectl replace": func(r *rolloutRig) { r.pause(true); delete(r.Resource.Annotations, plan.RecordAnnotation) },
		"lost status":     func(r *rolloutRig) { r.pause(true); r.Resource.Status = v1beta1.AutoScalingGroupStatus{} },
	} {
		t.Run(name, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage)
			pause(r)
			r.pause(false)
			r.Expect(r.suspended()).To(BeFalse())
		})
	}
}

func TestAWindowsSuspensionIsKnownAfterARestore(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage)
	r.edit(`instanceRefresh: {freezes: [{from: "2033-05-01T00:00:00Z", until: "2033-05-20T00:00:00Z"}]}`)
	r.is(v1beta1.ReasonWaitingForWindow, "suspended")
	delete(r.Resource.Annotations, plan.RecordAnnotation)
	r.Resource.Status = v1beta1.AutoScalingGroupStatus{}
	r.Restart()
	r.run()
	r.pass(3 * 24 * time.Hour)
	r.Expect(r.suspended()).To(BeFalse())
}

func TestAPauseEndsWithItsRefresh(t *testing.T) {
	for name, end := range map[string]func(*rolloutRig){
		"after 14 days":           func(r *rolloutRig) { r.pass(15 * 24 * time.Hour); r.is(v1beta1.ReasonFailed, "14 days") },
		"cancelled in AWS":        (*rolloutRig).cancelByHand,
		"instanceRefresh removed": func(r *rolloutRig) { r.edit("instanceRefresh: null") },
	} {
		t.Run(name, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage)
			r.pause(true)
			end(r)
			r.finish()
			r.Expect(r.writes()).To(Equal([]string{suspendProcesses, resumeProcesses}))
		})
	}
}

func TestAnotherPartysSuspensionIsLeftAlone(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage)
	process := []string{"InstanceRefresh"}
	r.Expect(r.aws.SuspendProcesses(t.Context(),
		&autoscaling.SuspendProcessesInput{AutoScalingGroupName: new("g"), ScalingProcesses: process})).Error().NotTo(HaveOccurred())
	r.pause(true)
	r.is(v1beta1.ReasonPaused)
	r.pause(false)
	r.is(v1beta1.ReasonInProgress, "the InstanceRefresh process is suspended")
	r.Expect(r.writes()).To(BeEmpty())

	r.pause(true)
	r.Expect(r.aws.ResumeProcesses(t.Context(),
		&autoscaling.ResumeProcessesInput{AutoScalingGroupName: new("g"), ScalingProcesses: process})).Error().NotTo(HaveOccurred())
	r.run()
	r.Expect(r.suspended()).To(BeTrue(), "the pause outlasts the other party's suspension")
}

func TestPausedDoesNotFightSuspendedProcesses(t *testing.T) {
	const declared, removed = "suspendedProcesses: [InstanceRefresh]", "suspendedProcesses: []"
	const paused, resumed = "instanceRefresh: {paused: true}", "instanceRefresh: {paused: false}"
	for name, edits := range map[string][]string{
		"the list outlasts the pause":      {paused, declared, resumed, removed},
		"the pause outlasts the list":      {declared, paused, removed, resumed},
		"the pause lies within the list's": {declared, paused, resumed, removed},
		"the list lies within the pause":   {paused, declared, removed, resumed},
	} {
		t.Run(name, func(t *testing.T) {
			r := halfwayRig(t, goodImage, badImage)
			for _, edit := range edits[:3] {
				r.edit(edit)
				r.Expect(r.writes()).To(Equal([]string{suspendProcesses}), edit)
			}
			r.edit(edits[3])
			r.Expect(r.writes()).To(Equal([]string{suspendProcesses, resumeProcesses}))
		})
	}
}

func TestAbort(t *testing.T) {
	for name, tc := range map[string]struct {
		reason, image string
		before        func(*rolloutRig)
		wantWrites    []string
		wantVersions  string
	}{
		"Running": {
			reason: "AWS can roll back to the group's own source.", image: badImage,
			wantWrites: []string{rollBackRefresh}, wantVersions: "111111",
		},
		"Crash": {
			reason: "The rollback that is under way is neither repeated nor cancelled.", image: badImage,
			before:     func(r *rolloutRig) { r.crashAfter(rollBackRefresh) },
			wantWrites: []string{rollBackRefresh}, wantVersions: "111111",
		},
		"Paused": {
			reason: "The process is resumed for the rollback, and only once that has begun.", image: badImage,
			before:     func(r *rolloutRig) { r.pause(true) },
			wantWrites: []string{suspendProcesses, rollBackRefresh, resumeProcesses}, wantVersions: "111111",
		},
		"Parameter": {
			reason: "AWS cannot roll back a refresh that has no desired configuration.", image: ssmImage,
			wantWrites: []string{cancelRefresh}, wantVersions: "111112",
		},
		"Irreversible": {
			reason: "AWS has the last word on what it can roll back.", image: badImage,
			before: func(r *rolloutRig) {
				r.sim.Inject(awssim.Fault{Match: awssim.Operation(rollBackRefresh), Code: "IrreversibleInstanceRefresh"})
			},
			wantWrites: []string{rollBackRefresh, cancelRefresh}, wantVersions: "111112",
		},
		"Denied": {
			reason: "The release's IAM policy does not allow a rollback.", image: badImage,
			before: func(r *rolloutRig) {
				r.sim.Inject(awssim.Fault{Match: awssim.Operation(rollBackRefresh), Code: "AccessDenied"})
			},
			wantWrites: []string{rollBackRefresh, cancelRefresh}, wantVersions: "111112",
		},
		"HooksUnreadable": {
			reason: "A rollback terminates instances, and must not wait for hooks while the refresh goes on.", image: badImage,
			before: func(r *rolloutRig) {
				r.sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeLifecycleHooks"), Code: "AccessDenied"})
				r.set(`lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]`)
			},
			wantWrites: []string{cancelRefresh}, wantVersions: "111112",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := halfwayRig(t, goodImage, tc.image)
			if tc.before != nil {
				tc.before(r)
			}
			r.abort("1")
			r.finish()
			r.is(v1beta1.ReasonAborted)
			r.Expect(r.writes()).To(Equal(tc.wantWrites), tc.reason)
			r.Expect(r.versions()).To(Equal(tc.wantVersions), tc.reason)
			r.Expect(r.Resource.Status.AtProvider.InstanceRefresh.Result).To(Equal(v1beta1.RolloutAborted))
		})
	}
}

func TestAbortCancelsARefreshThatIsPending(t *testing.T) {
	r := settledRig(t, goodImage, badImage)
	r.declare(2)
	r.abort("1")
	r.finish()
	r.is(v1beta1.ReasonAborted)
	r.Expect(r.writes()).To(Equal([]string{startRefresh, cancelRefresh}))
	r.restsForFree()
}

func TestAbortWithdrawsARolloutThatHasNotStarted(t *testing.T) {
	r := settledRig(t, goodImage, badImage, badImage)
	r.pause(true)
	r.declare(2)
	r.abort("1")
	delete(r.Resource.Annotations, plan.RecordAnnotation)
	r.pause(false)
	r.declare(3)
	r.is(v1beta1.ReasonAborted, "before it started")
	r.Expect(r.writes()).To(BeEmpty())
	r.Expect(r.rolloutEvents()).To(ConsistOf(MatchRegexp("^RolloutAborted.* from version 1 of nodes to version 2 of nodes")))

	r.retry("1")
	r.finish()
	r.Expect(r.versions()).To(Equal("333333"))
}

func TestAnAbortValueActsOnce(t *testing.T) {
	for name, value := range map[string]string{"short": "1", "long": strings.Repeat("x", 5000)} {
		t.Run(name, func(t *testing.T) {
			r := settledRig(t, goodImage, badImage)
			r.abort("while nothing runs")
			r.rollOneInstance()
			r.abort(value)
			r.finish()
			r.retry(value)
			delete(r.Resource.Annotations, plan.RecordAnnotation)
			r.finish()
			r.Expect(r.versions()).To(Equal("222222"))
			r.Expect(len(r.Resource.Status.AtProvider.Rollout.Record)).To(BeNumerically("<", 1000))
		})
	}
}

func TestAbortLeavesAnotherPartysRefreshAlone(t *testing.T) {
	r := settledRig(t, goodImage, badImage)
	r.Expect(r.aws.StartInstanceRefresh(t.Context(), &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	r.declare(2)
	r.pause(true)
	r.abort("1")
	r.finish()
	r.Expect(r.writes()).To(BeEmpty())
}

func TestAnAbortDuringACancellationWithdrawsTheNextRollout(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage, "ami-00000003")
	r.declare(3)
	r.Expect(r.live().Refreshes[0].Status).To(BeEquivalentTo("Cancelling"))
	r.abort("1")
	r.finish()
	r.is(v1beta1.ReasonAborted, "before it started")
	r.Expect(r.writes()).To(Equal([]string{cancelRefresh}))
}

func TestAnAbortValueIsRememberedWithoutInstanceRefresh(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage, "ami-00000003")
	r.abort("1")
	r.finish()
	r.edit(`instanceRefresh: null, launchTemplate: {version: "1"}`)
	r.edit(`instanceRefresh: {}, launchTemplate: {version: "3"}`)
	r.finish()
	r.is(v1beta1.ReasonUpToDate)
	r.Expect(r.versions()).To(Equal("333333"))
}

func TestARefreshThatOutlivesInstanceRefreshHasItsEndEvent(t *testing.T) {
	r := halfwayRig(t, goodImage, badImage)
	r.edit("instanceRefresh: null")
	r.finish()
	r.Expect(r.rolloutEvents()).To(ConsistOf(HavePrefix("RolloutStarted"), HavePrefix("RolloutSucceeded")))
	r.Expect(r.Resource.Status.AtProvider.InstanceRefresh).To(BeNil())
	r.restsForFree()
}

// The group takes an SSM image before its refresh, so a stop during the bake time leaves nothing outdated.
func TestARolloutThatIsStoppedAtItsEndIsNotRolledOut(t *testing.T) {
	baked := func(t *testing.T) *rolloutRig {
		r := settledRig(t, goodImage, ssmImage)
		r.edit(`instanceRefresh: {preferences: {bakeTime: 86400}}, launchTemplate: {version: "2"}`)
		r.finish()
		r.Expect(r.versions()).To(Equal("222222"))
		r.abort("1")
		r.finish()
		r.is(v1beta1.ReasonAborted)
		r.sim.ResetCalls()
		return r
	}
	t.Run("a retry accepts it", func(t *testing.T) {
		r := baked(t)
		r.retry("1")
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
		r.Expect(r.writes()).To(BeEmpty())
		r.restsForFree()
	})
	t.Run("so does a refresh by hand", func(t *testing.T) {
		r := baked(t)
		r.Expect(r.aws.StartInstanceRefresh(t.Context(), &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("g")})).Error().
			NotTo(HaveOccurred())
		r.finish()
		r.is(v1beta1.ReasonUpToDate)
	})
}
