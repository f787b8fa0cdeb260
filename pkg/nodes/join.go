package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const defaultJoinTimeout = 10 * time.Minute

// A join is the wait for one instance to become a Ready node. It has no hook if the
// instance is in service: it went through while we were away, or its node has failed since.
type join struct {
	hold
	launchedBy v1beta1.Launcher
	// failure says why the instance was given up, if it was.
	failure string
}

func (r *reconciliation) joinTimeout() time.Duration {
	return cmp.Or(plan.OrZero(plan.OrZero(r.settings()).JoinTimeout).Duration, defaultJoinTimeout)
}

// trackJoins brings the joins up to date with the instances.
func (r *reconciliation) trackJoins() {
	for _, j := range r.joins {
		j.waiting = false
	}
	for _, i := range r.instances {
		hook := v1beta1.JoinHook
		switch state := i.State.Name; {
		case state == types.LifecycleStatePendingWait:
		case r.servesUnready(i):
			hook = ""
		default:
			if j := r.joins[i.ID]; j != nil && i.State.Stopping() {
				delete(r.joins, i.ID) // It may come back from the warm pool.
			}
			continue
		}
		j := r.joins[i.ID]
		if j == nil || j.state != i.State.Name {
			j = r.newJoin(i, hook)
			r.joins[i.ID] = j
		}
		j.waiting, j.seen, j.launchedBy = true, r.now, cmp.Or(j.launchedBy, r.launcherOf(i))
	}
	maps.DeleteFunc(r.joins, func(_ string, j *join) bool { return !j.waiting && j.hook == "" || r.expired(&j.hold) })
}

// servesUnready says whether our rollout would count an instance as a replacement, although it is no Ready node.
func (r *reconciliation) servesUnready(i instance) bool {
	// The last report stands in for whatever is not known yet, as after a restart.
	reported := slices.ContainsFunc(r.last.Joins, func(j v1beta1.NodeJoin) bool {
		return j.InstanceID == i.ID && j.LaunchedBy == v1beta1.LaunchedByRollout
	})
	counted := r.rollout.Stage == RolloutRunning && !r.outdated(i) || r.rollout.Stage == RolloutUnknown && reported
	switch {
	case !counted || !inService(i) || r.settings() == nil:
		return false
	case !r.view.readable():
		return reported || r.joins[i.ID] != nil && r.joins[i.ID].hook == ""
	default:
		return !r.view.nodes[i.ID].isReady()
	}
}

func (r *reconciliation) newJoin(i instance, hook string) *join {
	var stored v1beta1.NodeJoin
	if n := slices.IndexFunc(r.last.Joins, func(j v1beta1.NodeJoin) bool { return j.InstanceID == i.ID }); n >= 0 {
		stored = r.last.Joins[n]
	}
	return &join{hold: r.newHold(i, hook, stored.StartTime.Time), launchedBy: stored.LaunchedBy}
}

// launcherOf says which part of our rollout counts on an instance, if any does.
func (r *reconciliation) launcherOf(i instance) v1beta1.Launcher {
	switch stage, wanted := r.rollout.Stage, !slices.Contains(r.rollout.Outdated, i.Source); {
	case stage == RolloutRollingBack && wanted:
		return v1beta1.LaunchedByRollback
	case stage == RolloutRollingBack, stage == RolloutRunning && wanted:
		return v1beta1.LaunchedByRollout
	}
	return ""
}

// judgeJoins decides what to answer each launch hook with.
func (r *reconciliation) judgeJoins() {
	for _, j := range r.joins {
		if j.waiting && j.result == "" {
			j.result = r.judgeJoin(j)
		}
	}
}

func (r *reconciliation) judgeJoin(j *join) (result string) {
	i, _ := find(r.instances, j.instanceID)
	n, stage := r.view.nodes[j.instanceID], r.rollout.Stage
	switch {
	case r.settings() == nil:
		return resultContinue
	case n.isReady() && !n.marks.Drain.Leaving && j.failure == "":
		r.metrics.joins.WithLabelValues(joinReady).Inc()
		return resultContinue
	case j.launchedBy == v1beta1.LaunchedByRollout && (stage == RolloutRollingBack || stage == RolloutCancelling && r.outdated(i)):
		return resultAbandon // The rollout no longer wants it, and cannot end while it waits.
	case !r.reached(j.started.Add(r.joinTimeout())) || r.view.connecting() || stage == RolloutUnknown:
		return ""
	}
	r.giveUp(j, n)
	switch {
	case j.launchedBy == "":
		return resultContinue
	case r.replacing():
		return "" // The rollout stops first, or AWS would launch another like it.
	default:
		// If it entered service the group would be too large, and AWS might end a working node.
		return resultAbandon
	}
}

// giveUp reports, once, that an instance did not join in time.
func (r *reconciliation) giveUp(j *join, n *node) {
	if j.failure != "" {
		return
	}
	cause := "the cluster has no node for it"
	switch {
	case !r.view.readable():
		cause = r.view.problem.message
	case n != nil:
		cause = "its node " + n.name + " is not Ready"
	}
	j.failure = fmt.Sprintf("instance %s did not join the cluster within %s (%s): %s", j.instanceID, plan.Path("nodes.joinTimeout"),
		shortDuration(r.joinTimeout()), cause)
	outcome := "it is let into service"
	if j.launchedBy != "" {
		outcome = "the rollout stops"
	}
	r.metrics.joins.WithLabelValues(joinTimedOut).Inc()
	r.warn("NodeDidNotJoin", j.failure+"; "+outcome)
}

// unreadyReplacement returns an instance that is in service for our rollout, and is no Ready node.
func (r *reconciliation) unreadyReplacement() *join {
	for _, j := range r.joining() {
		if j.hook == "" {
			return j
		}
	}
	return nil
}

// joining returns the undecided joins, oldest first.
func (r *reconciliation) joining() []*join {
	all := slices.DeleteFunc(slices.Collect(maps.Values(r.joins)), func(j *join) bool { return !j.waiting || j.result != "" })
	slices.SortFunc(all, func(a, b *join) int { return byStart(&a.hold, &b.hold) })
	return all
}

func byStart(a, b *hold) int {
	return cmp.Or(a.started.Compare(b.started), cmp.Compare(a.instanceID, b.instanceID))
}
