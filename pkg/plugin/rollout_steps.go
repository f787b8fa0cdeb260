package plugin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

// A tracker remembers enough of one group's rollout to tell each node's steps, and the time that is left.
type tracker struct {
	// steps holds the last step of each instance that is joining or draining.
	steps map[string]nodeStep

	// The pace is measured from the percentage first at the time since, and is that of the rollout with the ID.
	id          string
	since       time.Time
	first, last int32
	left        time.Duration
}

type nodeStep struct{ subject, doing, done string }

func stepsOf(g *v1beta1.AutoScalingGroup) map[string]nodeStep {
	steps, status := map[string]nodeStep{}, plan.OrZero(g.Status.Nodes)
	for _, j := range status.Joins {
		doing := strings.TrimSuffix("joining: "+j.WaitingFor, ": ")
		steps[j.InstanceID] = nodeStep{"instance " + j.InstanceID, doing, "no longer joining"}
	}
	for _, d := range status.Drains {
		step := nodeStep{"instance " + d.InstanceID, "draining", "no longer draining"}
		if d.Node != "" {
			step.subject = fmt.Sprintf("node %s (%s)", d.Node, d.InstanceID)
		}
		if d.Pods > 0 {
			step.doing += ", " + report.Count(int(d.Pods), "pod") + " left"
		}
		if d.BlockedBy != "" {
			step.doing += ", blocked: " + d.BlockedBy
		} else if d.WaitingFor != "" {
			step.doing += ", waiting for " + d.WaitingFor
		}
		steps[d.InstanceID] = step
	}
	return steps
}

// newSteps returns a line for each node whose step has changed since the last call.
func (t *tracker) newSteps(g *v1beta1.AutoScalingGroup) (lines []string) {
	steps := stepsOf(g)
	for _, id := range slices.Sorted(maps.Keys(t.steps)) {
		if _, goesOn := steps[id]; !goesOn {
			lines = append(lines, t.steps[id].subject+": "+t.steps[id].done)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(steps)) {
		if steps[id] != t.steps[id] {
			lines = append(lines, steps[id].subject+": "+steps[id].doing)
		}
	}
	t.steps = steps
	return lines
}

// timeLeft is empty until the rollout has made progress in a stretch with no pause. It changes only with the
// percentage, so that the passing of time alone prints no line.
func (t *tracker) timeLeft(g *v1beta1.AutoScalingGroup, now time.Time) string {
	r, settings := plan.OrZero(g.Status.AtProvider.InstanceRefresh), plan.OrZero(g.Spec.ForProvider.InstanceRefresh)
	moving := g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonInProgress
	switch id := r.InstanceRefreshID + r.Status; {
	case id != t.id && moving && r.StartTime != nil && r.Status == "InProgress" && len(settings.Windows)+len(settings.Freezes) == 0:
		t.id, t.since, t.first, t.last, t.left = id, r.StartTime.Time, 0, 0, 0
	case id != t.id || !moving:
		t.id, t.since, t.first, t.last, t.left = id, now, r.PercentageComplete, r.PercentageComplete, 0
	}
	if done := r.PercentageComplete; done > t.last {
		t.last, t.left = done, now.Sub(t.since)/time.Duration(done-t.first)*time.Duration(100-done)
	}
	if t.left < time.Second {
		return ""
	}
	return "; about " + duration.HumanDuration(t.left) + " left"
}
