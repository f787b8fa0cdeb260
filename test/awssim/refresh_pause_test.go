package awssim_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func (w *world) suspend(process string) (resume func()) {
	w.t.Helper()
	w.must(awserr.Of(w.asg.SuspendProcesses(w.ctx,
		&autoscaling.SuspendProcessesInput{AutoScalingGroupName: new(name), ScalingProcesses: []string{process}})))
	return func() {
		w.must(awserr.Of(w.asg.ResumeProcesses(w.ctx,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: new(name), ScalingProcesses: []string{process}})))
	}
}

func TestARefreshStaysPendingWhileAProcessIsSuspended(t *testing.T) {
	for _, process := range []string{"InstanceRefresh", "Launch", "Terminate"} {
		w := gated(t, awssim.Options{}, 1)
		resume := w.suspend(process)
		w.must(w.refreshTo("2", healthy(100, 100)))
		w.sim.Advance(24 * time.Hour)
		w.Expect(w.rollout()).To(Equal("Pending: 1"))
		w.Expect(*w.group().Refreshes[0].StatusReason).To(HaveSuffix("suspended processes: " + process))
		resume()
		w.replaceOne()
		w.Expect(w.rollout()).To(Equal("Successful: 2"))
	}
}

func TestAPausedRefreshNeitherLaunchesNorTerminates(t *testing.T) {
	for result, want := range map[string][2]string{
		"CONTINUE": {"InProgress: 1 1 2", "InProgress: 1=Terminating:Wait 1 2"},
		"ABANDON":  {"InProgress: 1 1", "InProgress: 1 1 2=Pending:Wait"},
	} {
		w := gated(t, awssim.Options{}, 2)
		w.must(w.refreshTo("2", healthy(100, 100)))
		resume := w.suspend("InstanceRefresh")
		w.completeAll(onLaunch, result)
		w.sim.Advance(24 * time.Hour)
		w.Expect(w.rollout()).To(Equal(want[0]))
		resume()
		w.Expect(w.rollout()).To(Equal(want[1]))
	}
}

func TestCancelAndRollbackOfAPausedRefresh(t *testing.T) {
	w := gated(t, awssim.Options{}, 2)
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.completeAll(onLaunch, "CONTINUE")
	resume := w.suspend("InstanceRefresh")
	w.completeAll(onTerminate, "CONTINUE")

	w.must(w.rollBack())
	w.sim.Advance(24 * time.Hour)
	w.Expect(w.rollout()).To(Equal("RollbackInProgress: 1 2"), "a rollback is paused too")
	w.cancel(true)
	w.Expect(w.rollout()).To(Equal("Cancelled: 1 2"), "a cancel is not")
	resume()
	w.Expect(w.rollout()).To(Equal("Cancelled: 1 2"))
}

func TestAPauseCountsTowardsTheFourteenDays(t *testing.T) {
	w := gated(t, awssim.Options{}, 1)
	w.must(w.refreshTo("2", healthy(100, 100)))
	w.suspend("InstanceRefresh")
	w.sim.Advance(14*24*time.Hour - time.Second)
	w.Expect(w.rollout()).To(Equal("InProgress: 1"))
	w.sim.Advance(time.Second)
	w.Expect(w.rollout()).To(Equal("Failed: 1"))
}
