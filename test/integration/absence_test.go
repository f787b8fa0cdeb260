package integration

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func (s subject) deleteInAWS() {
	if s.template {
		s.Expect(s.EC2.DeleteLaunchTemplate(s.Ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: new(awsName)})).Error().
			NotTo(HaveOccurred())
		return
	}
	s.Expect(s.AWS.DeleteAutoScalingGroup(s.Ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new(awsName)})).Error().
		NotTo(HaveOccurred())
}

func TestAProxysReplyIsNoAbsence(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		mend := s.Sim.Inject(awssim.Fault{Match: byProvider, Reply: &awssim.RawReply{}})
		gone := s.Delete(s.get())
		s.refuses("HTTP 200", "empty body")
		mend()
		s.Eventually(gone).Should(BeTrue())
		s.Expect(s.exists()).To(BeFalse())
	})
}

func TestAProxysReplyIsNoCreate(t *testing.T) {
	forBothKinds(t, func(s subject) {
		mend := s.Sim.Inject(awssim.Fault{Match: awssim.Operation(s.createOperation()), Reply: &awssim.RawReply{
			Status: http.StatusOK, ContentType: "text/html", Body: "<html><head><title>Sign in</title></head></html>",
		}})
		s.apply()
		s.refuses("HTTP 200", "HTML", "Sign in")
		s.Expect(s.get().GetAnnotations()).NotTo(HaveKey(externalName))
		mend()
		s.settles()
	})
}

func TestAFalseAbsenceReleasesNoFinalizer(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Stop()
		s.Annotate(s.get(), plan.RecordAnnotation, "")
		mend := s.Sim.Inject(awssim.Fault{Match: s.describes, Absent: true})
		gone := s.Delete(s.get())
		s.Start()
		s.refuses("AWS does not list", "but")
		s.Consistently(gone).Should(BeFalse())
		mend()
		s.Eventually(gone).Should(BeTrue())
		s.Expect(s.exists()).To(BeFalse())
	})
}

func TestWhatWasDeletedInAWSLetsItsResourceGo(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.Stop()
		s.deleteInAWS()
		// The IAM policy of the first release has no DescribeTags.
		s.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeTags"), Code: "AccessDenied"})
		gone := s.Delete(s.get())
		s.Start()
		s.Eventually(gone).Should(BeTrue())
	})
}

func TestACreateAfterAFalseAbsenceForgetsNothing(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle(tagged("a"))
		mend := s.Sim.Inject(awssim.Fault{Match: byProvider, Absent: true})
		s.apply()
		s.refuses("AlreadyExists")
		s.Restart()
		mend()
		s.Eventually(s.tags).ShouldNot(HaveKey("a"))
	})
}

const initialSchedule = `initProvider: {scheduledActions: [{scheduledActionName: once, recurrence: "0 7 * * *", minSize: 0}]}`

func scheduleCount(w *harness.World) func() int {
	return func() int {
		out, err := w.AWS.DescribeScheduledActions(w.Ctx, &autoscaling.DescribeScheduledActionsInput{AutoScalingGroupName: new(awsName)})
		if err != nil {
			return -1
		}
		return len(out.ScheduledUpdateGroupActions)
	}
}

func deleteInitialSchedule(w *harness.World) {
	w.Expect(w.AWS.DeleteScheduledAction(w.Ctx, &autoscaling.DeleteScheduledActionInput{
		AutoScalingGroupName: new(awsName), ScheduledActionName: new("once"),
	})).Error().NotTo(HaveOccurred())
}

func TestACreateAfterAFalseAbsenceSendsNothingAgainAndSkipsNoRollout(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle(rolling(1), initialSchedule)
	deleteInitialSchedule(s.World)
	mend := s.Sim.Inject(awssim.Fault{Match: byProvider, Absent: true})
	s.apply(rolling(2), initialSchedule)
	s.refuses("AlreadyExists")
	mend()
	s.Eventually(func() []awssim.Call { return s.Calls("StartInstanceRefresh") }).Should(HaveLen(1))
	s.Waits()
	s.Expect(scheduleCount(s.World)()).To(BeZero())
}

func TestAGroupThatIsMadeAgainIsFinishedAfterACrash(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle(initialSchedule)
	held, release := s.Sim.HoldReply(awssim.Operation(create))
	defer release()
	s.deleteInAWS()
	s.Eventually(held).Should(BeClosed())
	s.Restart()
	s.Eventually(scheduleCount(s.World)).Should(Equal(1))
}

func TestAnOldRecordOfACreateSendsNothingAgain(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle(initialSchedule)
	deleteInitialSchedule(s.World)
	s.Sim.ResetCalls()
	s.Annotate(s.get(), plan.RecordAnnotation, `{"v":1,"name":"nodes","named":true,"owned":true,"creating":true}`)
	s.Waits()
	s.Expect(s.Writes()).To(BeEmpty())
}

func TestARecordOfAnEarlierResourceRemovesNothing(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.settle()
		s.settle(tagged("a"))
		old := s.get().GetAnnotations()[plan.RecordAnnotation]
		s.Stop()
		s.deleteInAWS()
		s.apply("initProvider: {tags: [{key: a, value: initial}]}")
		s.Start()
		s.settles()
		s.settle()
		s.Sim.ResetCalls()
		s.Annotate(s.get(), plan.RecordAnnotation, old)
		s.Consistently(s.Writes).Should(BeEmpty())
		s.Expect(s.get()).To(harness.HaveCondition(xpv2.TypeSynced, true))
	})
}

func TestAFalseAbsenceInANewClusterSendsNothingAgain(t *testing.T) {
	s := subject{World: world(t), name: awsName}
	s.settle(initialSchedule)
	deleteInitialSchedule(s.World)
	s.Stop()
	s.patch(`{"metadata":{"finalizers":null}}`)
	s.Eventually(s.Delete(s.get())).Should(BeTrue())

	mend := s.Sim.Inject(awssim.Fault{Match: byProvider, Absent: true})
	s.apply(initialSchedule)
	s.Start()
	s.refuses("AlreadyExists")
	mend()
	s.settles()
	s.Expect(scheduleCount(s.World)()).To(BeZero())
}

func TestAFalseAbsenceInAnAdoptionSendsNoInitProvider(t *testing.T) {
	s := subject{World: world(t, harness.Options{Stopped: true}), name: awsName}
	s.MakeGroup(awsName, 0)
	s.apply(initialSchedule)
	s.Annotate(s.get(), externalName, awsName)
	held, release := s.Sim.HoldReply(awssim.Operation("CreateOrUpdateTags"))
	defer release()
	s.Start()
	s.Eventually(held).Should(BeClosed())
	s.Stop()

	mend := s.Sim.Inject(awssim.Fault{Match: byProvider, Absent: true})
	s.Sim.Inject(awssim.Fault{Match: awssim.Operation(create), Drop: true, Times: 1})
	s.Start()
	s.refuses("AlreadyExists")
	mend()
	s.settles()
	s.Expect(scheduleCount(s.World)()).To(BeZero())
}

func TestOneEmptyListForgetsNoEntry(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", `forProvider: {lifecycleHooks: [{lifecycleHookName: h, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"}]}`)
	w.Annotate(w.Group("g"), "crossplane.io/poll-interval", "1s")
	w.Waits()
	// The read after the edit plans the removal, and the one before the call is empty.
	var reads atomic.Int32
	w.Sim.Inject(awssim.Fault{
		Empty: true, Match: func(c awssim.Call) bool { return c.Operation == "DescribeLifecycleHooks" && reads.Add(1) == 2 },
	})
	w.ApplyGroup("g")
	w.Eventually(w.Writes).Should(ContainElement("DeleteLifecycleHook"))
}
