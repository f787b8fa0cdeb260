package plugin

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

func TestEachStepOfANodeIsToldOnce(t *testing.T) {
	var steps tracker
	drain := func(pods int32, blocker string) []v1beta1.NodeDrain {
		return []v1beta1.NodeDrain{{InstanceID: "i-1", Node: "old", Pods: pods, BlockedBy: blocker}}
	}
	var lines []string
	for _, status := range []v1beta1.NodesStatus{
		{Joins: []v1beta1.NodeJoin{{InstanceID: "i-2", WaitingFor: "it has not joined"}}},
		{Drains: drain(2, "")}, {Drains: drain(2, "")}, {Drains: drain(1, "a budget")}, {},
	} {
		g := &v1beta1.AutoScalingGroup{}
		g.Status.Nodes = &status
		lines = append(lines, steps.newSteps(g)...)
	}
	NewWithT(t).Expect(lines).To(Equal([]string{
		"instance i-2: joining: it has not joined", "instance i-2: no longer joining", "node old (i-1): draining, 2 pods left",
		"node old (i-1): draining, 1 pod left, blocked: a budget", "node old (i-1): no longer draining",
	}))
}

func TestTheTimeLeftLeavesOutPauses(t *testing.T) {
	var pace tracker
	start := metav1.Unix(1_000_000, 0)
	for _, c := range []struct {
		minute, percent int32
		reason          xpv2.ConditionReason
		want            string
	}{
		{1, 0, v1beta1.ReasonInProgress, ""},
		{10, 25, v1beta1.ReasonInProgress, "; about 30m left"},
		{15, 25, v1beta1.ReasonInProgress, "; about 30m left"},
		{600, 25, v1beta1.ReasonPaused, ""},
		{610, 50, v1beta1.ReasonInProgress, "; about 20m left"},
		{630, 100, v1beta1.ReasonInProgress, ""},
	} {
		g := &v1beta1.AutoScalingGroup{}
		g.SetConditions(xpv2.Condition{Type: v1beta1.TypeRolledOut, Reason: c.reason})
		g.Status.AtProvider.InstanceRefresh = &v1beta1.ObservedInstanceRefresh{
			InstanceRefreshID: "a", Status: "InProgress", StartTime: &start, PercentageComplete: c.percent,
		}
		NewWithT(t).Expect(pace.timeLeft(g, start.Add(time.Duration(c.minute)*time.Minute))).To(Equal(c.want), "minute %d", c.minute)
	}
}
