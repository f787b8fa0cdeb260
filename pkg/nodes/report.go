package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// maxListed bounds the drains and the joins in the status.
	maxListed = 20
	// cleanUpLimit is how long we try to take our marks off once nodes is removed.
	cleanUpLimit = time.Hour
)

func (r *reconciliation) report(findings Findings) *Report {
	report := &Report{
		Generation: r.work.Resource.Generation, Status: r.status(), Findings: findings, unready: r.countUnready(),
		WarmPoolAtRest: r.complete && !slices.ContainsFunc(r.warm, func(i instance) bool { return i.State.Stage == sdk.Launching }),
	}
	if report.Marked = report.Status.Marked > 0; !r.view.connecting() {
		report.Conditions = append(r.interruptionsHandled(), r.clusterReachable(), r.drainBlocked(), r.nodesReady())
	}
	if r.settings() == nil {
		report.Released = r.released(report.Status)
	} else {
		r.removedAt = time.Time{}
	}
	return report
}

func (r *reconciliation) status() v1beta1.NodesStatus {
	drains, joins := r.draining(), r.joining()
	s := v1beta1.NodesStatus{
		Ready: r.last.Ready, Marked: r.last.Marked, Draining: int32(len(drains)), Joining: int32(len(joins)), ConfirmedCluster: r.confirmed,
		Baseline: r.baseline(), Repairs: r.series, Summary: r.last.Summary, HadSpotShare: len(r.spotEra) > 0,
	}
	if r.view.answers() {
		s.Ready, s.Marked = 0, int32(len(r.cluster.view(r.arn, nil).marked))
		for _, i := range r.instances {
			if r.view.nodes[i.ID].isReady() && !i.State.Stopping() && !plan.OrZero(r.drains[i.ID]).active {
				s.Ready++
			}
		}
	}
	if staying := len(slices.DeleteFunc(slices.Clone(r.instances), func(i instance) bool { return i.State.Stopping() })); r.view.answers() {
		s.Summary = fmt.Sprintf("%d/%d", s.Ready, staying)
	} else if !r.view.connecting() {
		s.Summary = fmt.Sprintf("?/%d", staying)
	}
	for _, d := range drains[:min(len(drains), maxListed)] {
		shown := v1beta1.NodeDrain{
			InstanceID: d.instanceID, Node: d.node, Cause: d.cause, StartTime: inSeconds(d.started),
			Pods: int32(d.podsLeft), BlockedBy: d.blockedBy, WaitingFor: d.waitingFor,
		}
		if deadline := cmp.Or(d.deadline, r.retirements[d.instanceID].Deadline); !deadline.IsZero() {
			shown.Deadline = new(inSeconds(deadline))
		}
		s.Drains = append(s.Drains, shown)
	}
	if !r.joinsKnown && r.settings() != nil {
		s.Joining, s.Joins = r.last.Joining, r.last.Joins
	}
	for _, j := range joins[:min(len(joins), maxListed)] {
		s.Joins = append(s.Joins, v1beta1.NodeJoin{
			InstanceID: j.instanceID, StartTime: inSeconds(j.started), Deadline: inSeconds(j.started.Add(r.joinTimeout())),
			LaunchedBy: j.launchedBy, WaitingFor: j.lacks,
		})
	}
	return s
}

// inSeconds returns a time as the API server keeps it.
func inSeconds(t time.Time) metav1.Time { return metav1.Unix(t.Unix(), 0) }

func (r *reconciliation) clusterReachable() xpv2.Condition {
	if p := r.view.problem; p != nil {
		return xpv2.Condition{Type: v1beta1.TypeClusterReachable, Status: corev1.ConditionFalse, Reason: p.reason, Message: p.message}
	}
	return xpv2.Condition{Type: v1beta1.TypeClusterReachable, Status: corev1.ConditionTrue, Reason: reasonConnected}
}

func (r *reconciliation) drainBlocked() xpv2.Condition {
	var blocked, failed []string
	for _, d := range r.draining() {
		if d.blockedBy != "" {
			blocked = append(blocked, d.wordBlocked())
		}
	}
	for _, h := range r.openHolds() {
		if h.err != nil {
			failed = append(failed, h.err.Error())
		}
	}
	if r.warmErr != nil {
		failed = append(failed, r.warmErr.Error())
	}
	slices.Sort(failed)
	c := xpv2.Condition{Type: v1beta1.TypeDrainBlocked, Status: corev1.ConditionTrue, Reason: "Blocked",
		Message: v1beta1.BoundedList(slices.Concat(failed, blocked), "; ", maxNamed)}
	switch {
	case len(failed) > 0:
		c.Reason = "AWSCallFailed"
	case len(blocked) == 0:
		c.Status, c.Reason = corev1.ConditionFalse, "NotBlocked"
	}
	return c
}

// released says whether all is done that can be, now that nodes is removed.
func (r *reconciliation) released(s v1beta1.NodesStatus) bool {
	if s.Draining > 0 {
		r.removedAt = time.Time{}
		return false
	}
	r.removedAt = cmp.Or(r.removedAt, r.now)
	if s.Marked == 0 {
		return !r.view.connecting()
	}
	if !r.reached(r.removedAt.Add(cleanUpLimit)) {
		return false
	}
	r.warn("NodesLeftMarked",
		"Some nodes keep the annotation "+marksAnnotation+" and what it lists, because they could not be patched for an hour")
	return true
}
