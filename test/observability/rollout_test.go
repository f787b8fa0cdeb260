package observability

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

func TestHealthThroughARollout(t *testing.T) {
	w := newWorld(t)
	g, l := w.group("g"), w.template()
	w.settleFollowers("g")
	l.becomes(settled)

	l.neverHealthyDuring(func() { w.applyTemplate(2) }, func() {
		w.awaitRollout("g")
		g.becomes(rollingOut, "%")
		l.becomes(rollingOut)
	})
	w.ApplyGroup("g", follows, "forProvider: {instanceRefresh: {paused: true}}")
	g.becomes(rolloutPaused)
	l.becomes(rolloutPaused)
	w.ApplyGroup("g", follows)
	w.endRollout("g", true)
	g.becomes(settled)
	l.becomes(settled)

	w.Cloud.FailLaunchesOfVersion("nodes", 3, "The image does not boot.")
	l.neverHealthyDuring(func() { w.applyTemplate(3) }, func() {
		w.endRollout("g", false, "Failed")
		g.becomes(stalled, "does not boot")
		l.becomes(followerFailed)
	})

	w.applyTemplate(4)
	w.awaitRollout("g")
	g.becomes(rollingOut)
	w.Annotate(g.object(), v1beta1.AnnotationAbortInstanceRefresh, "1")
	w.Eventually(w.Calls).WithArguments("CancelInstanceRefresh", "RollbackInstanceRefresh").ShouldNot(BeEmpty())
	w.endRollout("g", false, "Aborted")
	g.becomes(stalled)
}

func TestAFleetThatFollowsAVersionIsARolloutAndNoDrift(t *testing.T) {
	w := newWorld(t)
	// One more than the drift alert's threshold, and one that takes versions with no refresh.
	var names []string
	for i := range 11 {
		names = append(names, fmt.Sprint("g", i))
	}
	w.settleFollowers(names...)
	w.SettleGroup("quiet", follows, "forProvider: {desiredCapacity: 0, instanceRefresh: null}")
	m := w.monitor(t)
	m.reaches(`rollout_groups{reason="UpToDate"}`, 11)

	w.applyTemplate(2)
	m.reaches(`rollout_groups{reason="InProgress"}`, 11)
	m.reaches("outdated_instances", 22)
	for _, name := range names {
		w.endRollout(name, true)
	}
	m.reaches(`rollouts_total{result="succeeded"}`, 11)
	m.reaches("outdated_instances", 0)
	w.Expect(m.value("rollouts_total")).To(BeEquivalentTo(11))
	w.Expect(m.value("rollout_duration_seconds_sum") / m.value("rollout_duration_seconds_count")).
		To(BeNumerically("~", time.Hour.Seconds(), 1800))
	w.Expect(w.Live("quiet").LaunchTemplate.Version).To(HaveValue(Equal("2")))
	w.Expect(m.value("drift_repairs_total")).To(BeNumerically("<=", 0))
	w.Expect(m.firing()).To(BeEmpty())
}

func TestAlertsFireForAStuckAndAFailedRollout(t *testing.T) {
	w := newWorld(t)
	w.settleFollowers("g")
	m := w.monitor(t)
	w.Cloud.FailLaunchesOfVersion("nodes", 2, "The image does not boot.")
	w.applyTemplate(2)
	m.reaches(`rollout_groups{reason="InProgress"}`, 1)
	w.Expect(m.firing()).To(BeEmpty())

	// The simulator's clock is not the provider's, so the last progress is dated back.
	w.Eventually(func() error {
		g := w.Group("g")
		i := slices.IndexFunc(g.Status.Conditions, g.GetCondition(v1beta1.TypeRolledOut).Equal)
		g.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-3 * time.Hour))
		return w.Kube.Client.Status().Update(w.Ctx, g)
	}).Should(Succeed())
	w.Eventually(m.firing).Should(ConsistOf(HavePrefix("AutoScalingRolloutStuck: A rollout has made no progress for 3h")))

	w.endRollout("g", false, "Failed")
	w.Eventually(m.firing).Should(ConsistOf("AutoScalingRolloutFailed: 1 groups have a rollout that stopped as Failed."))
	m.reaches(`rollouts_total{result="failed"}`, 1)

	w.applyTemplate(1)
	w.endRollout("g", true)
	w.Eventually(m.firing).Should(BeEmpty())
}
