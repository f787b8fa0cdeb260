package nodes

import (
	"cmp"
	"maps"
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

const (
	// maxListed bounds the drains and the joins in the status.
	maxListed = 20
	// cleanUpLimit is how long we try to take our marks off once nodes is removed.
	cleanUpLimit = time.Hour
)

func (r *reconciliation) report() *Report {
	report := &Report{
		Generation: r.work.Resource.Generation, Status: r.status(), Failure: r.rolloutFailure(),
		WarmPoolAtRest: r.complete && !slices.ContainsFunc(r.warm, func(i instance) bool { return i.State.Stage == sdk.Launching }),
	}
	if !r.view.connecting() {
		report.Conditions = []xpv2.Condition{r.clusterReachable(), r.drainBlocked()}
	}
	if r.settings() == nil {
		report.Released = r.released(report.Status)
		return report
	}
	r.removedAt = time.Time{}
	report.Hold = r.rolloutHold()
	if r.rollout.Stage == RolloutDue && r.view.readable() {
		report.Checked = r.checked(&r.rolloutCheck)
	} else {
		r.rolloutCheck = 0
	}
	return report
}

func (r *reconciliation) status() v1beta1.NodesStatus {
	drains, joins := r.draining(), r.joining()
	s := v1beta1.NodesStatus{
		Ready: r.last.Ready, Marked: r.last.Marked, Draining: int32(len(drains)), Joining: int32(len(joins)), ConfirmedCluster: r.confirmed,
	}
	if r.view.readable() || r.view.problem != nil && r.view.problem.reason == reasonNoNodes {
		s.Ready, s.Marked = 0, int32(len(r.cluster.view(r.arn, nil).marked))
		for _, i := range r.instances {
			if r.view.nodes[i.ID].isReady() && !i.State.Stopping() {
				s.Ready++
			}
		}
	}
	for _, d := range drains[:min(len(drains), maxListed)] {
		s.Drains = append(s.Drains, v1beta1.NodeDrain{
			InstanceID: d.instanceID, Node: d.node, StartTime: inSeconds(d.started), Deadline: inSeconds(r.deadline(d)),
			Pods: int32(d.podsLeft), BlockedBy: d.blockedBy, WaitingFor: d.waitingFor,
		})
	}
	for _, j := range joins[:min(len(joins), maxListed)] {
		s.Joins = append(s.Joins, v1beta1.NodeJoin{
			InstanceID: j.instanceID, StartTime: inSeconds(j.started), Deadline: inSeconds(j.started.Add(r.joinTimeout())),
			LaunchedBy: j.launchedBy,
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
			blocked = append(blocked, r.wordBlocked(d))
		}
	}
	for _, h := range r.holds() {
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

// rolloutHold says why no rollout may start or go on, if so.
func (r *reconciliation) rolloutHold() string {
	if r.view.problem != nil {
		return r.view.problem.message
	}
	if j := r.unreadyReplacement(); j != nil {
		return "the new instance " + j.instanceID + " is not a Ready node"
	}
	for _, d := range r.draining() {
		if d.overdue != "" && !r.replacing() {
			return "the drain of " + d.String() + " is overdue"
		}
	}
	// Without these calls, AWS's timeout would release each node however its drain stands.
	for _, h := range r.holds() {
		if h.err != nil && h.failures >= failuresToHold {
			return "AWS does not take the calls for our lifecycle hooks: the DrainBlocked condition says why"
		}
	}
	return ""
}

// failuresToHold is how many failed calls in a row are more than a passing fault.
const failuresToHold = 3

// rolloutFailure says why our rollout must stop, if it must.
func (r *reconciliation) rolloutFailure() Failure {
	if !r.replacing() {
		return Failure{}
	}
	// A drain counts for as long as it is remembered: AWS may have ended its hook already.
	for _, id := range slices.Sorted(maps.Keys(r.drains)) {
		if d := r.drains[id]; d.overdue != "" && d.result == "" {
			return Failure{RefreshID: r.rollout.RefreshID, Reason: d.overdue}
		}
	}
	for _, j := range r.joining() {
		if j.failure != "" && j.launchedBy != "" {
			return Failure{RefreshID: r.rollout.RefreshID, Reason: j.failure, RollBack: j.launchedBy == v1beta1.LaunchedByRollout &&
				r.view.problem == nil}
		}
	}
	return Failure{}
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
