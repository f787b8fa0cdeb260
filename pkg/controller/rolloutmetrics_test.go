package controller

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

type refresh = v1beta1.ObservedInstanceRefresh

func groupWith(r *refresh) *v1beta1.AutoScalingGroup {
	g := &v1beta1.AutoScalingGroup{}
	g.Status.AtProvider.InstanceRefresh, g.Status.AtProvider.Rollout = r, &v1beta1.ObservedRollout{}
	return g
}

func TestARolloutIsCountedOnce(t *testing.T) {
	start, end := new(metav1.Unix(100, 0)), new(metav1.Unix(400, 0))
	running := &refresh{InstanceRefreshID: "a", StartTime: start}
	failed := &refresh{InstanceRefreshID: "a", StartTime: start, EndTime: end, Result: v1beta1.RolloutFailed}
	for _, c := range []struct {
		reason         string
		before         *v1beta1.AutoScalingGroup
		after          *refresh
		count, seconds float64
	}{
		{"a start is no result", groupWith(nil), running, 0, 0},
		{"an end is", groupWith(running), failed, 1, 300},
		{"a rollout can start and end between two polls", groupWith(nil), failed, 1, 300},
		{"also after another", groupWith(&refresh{InstanceRefreshID: "z", EndTime: start, Result: v1beta1.RolloutFailed}), failed, 1, 300},
		{"another change of the status is not", groupWith(failed), failed, 0, 0},
		{"the release stored an end with no result", groupWith(&refresh{InstanceRefreshID: "a", EndTime: end}), failed, 0, 0},
		{"a restored resource finds an old rollout", &v1beta1.AutoScalingGroup{}, failed, 0, 0},
		{"one that never left Pending has no duration", groupWith(running), &refresh{
			InstanceRefreshID: "a", EndTime: end, Result: v1beta1.RolloutAborted,
		}, 1, 0},
	} {
		t.Run(c.reason, func(t *testing.T) {
			g, registry := NewWithT(t), prometheus.NewPedanticRegistry()
			// A replica that is never elected must not touch the cache.
			m, err := registerRolloutMetrics(registry, nil, nil)
			g.Expect(err).NotTo(HaveOccurred())
			m.StatusChanged(c.before, groupWith(c.after))

			families, err := registry.Gather()
			g.Expect(err).NotTo(HaveOccurred())
			var count, seconds float64
			for _, f := range families {
				g.Expect(f.GetMetric()).To(HaveLen(len(results)))
				for _, series := range f.GetMetric() {
					count, seconds = count+series.GetCounter().GetValue(), seconds+series.GetHistogram().GetSampleSum()
				}
			}
			g.Expect([]float64{count, seconds}).To(Equal([]float64{c.count, c.seconds}))
		})
	}
}

func TestOnlyARolloutThatShouldMoveCanBeStuck(t *testing.T) {
	for _, c := range []struct {
		reason            string
		rolledOut, synced xpv2.ConditionReason
		status            string
		stuck             bool
	}{
		{"a running refresh should move", v1beta1.ReasonInProgress, "", "InProgress", true},
		{"so should one whose start is refused", v1beta1.ReasonStarting, xpv2.ReasonReconcileError, "", true},
		{"bake time can be two days", v1beta1.ReasonInProgress, "", "Baking", false},
		{"a pause is wanted", v1beta1.ReasonPaused, "", "InProgress", false},
		{"the earlier wave is what may be stuck", v1beta1.ReasonWaitingForWave, "", "", false},
		{"a frozen status says nothing", v1beta1.ReasonInProgress, xpv2.ReasonReconcilePaused, "InProgress", false},
	} {
		g := groupWith(&refresh{Status: c.status})
		g.SetConditions(xpv2.Condition{Type: xpv2.TypeSynced, Reason: c.synced},
			xpv2.Condition{
				Type: v1beta1.TypeRolledOut, Reason: c.rolledOut, LastTransitionTime: metav1.NewTime(time.Now().Add(-time.Hour)),
			})
		NewWithT(t).Expect(progressAge(g) >= time.Hour).To(Equal(c.stuck), c.reason)
	}
}
