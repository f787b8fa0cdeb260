package nodes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	defaultDrainTimeout = 15 * time.Minute
	// settleTime is how long after the cordon a scheduler may still bind a pod to the node.
	settleTime = 1500 * time.Millisecond
)

// A drain is the wait of one instance for its node's pods to leave.
type drain struct {
	hold
	podState
	// node is the node's name, once the cluster has shown it.
	node string
	// settled is when no more pods can arrive. It is zero until the node is known.
	settled time.Time
	// tookPods is true if the node was still taking pods when the drain began, until its pods are first read.
	tookPods bool
	// check must pass before we conclude that the instance has no node.
	check checkNumber

	// overdue says what was still in the way at the deadline, if anything was.
	overdue string
	// finished is true once there is nothing left to wait for on the node.
	finished bool
	// blockedBy and waitingFor are for the status.
	blockedBy, waitingFor string
	warned                bool
}

func (r *reconciliation) drainTimeout() time.Duration {
	timeout := plan.OrZero(r.work.Resource.Status.Nodes).DrainTimeout
	if s := r.settings(); s != nil {
		timeout = s.DrainTimeout
	}
	return cmp.Or(plan.OrZero(timeout).Duration, defaultDrainTimeout)
}

// deadline is worked out each time, so that an edited timeout applies to a running drain.
func (r *reconciliation) deadline(d *drain) time.Time { return d.started.Add(r.drainTimeout()) }

func (d *drain) String() string {
	if d.node == "" {
		return "instance " + d.instanceID
	}
	return fmt.Sprintf("node %s (%s)", d.node, d.instanceID)
}

// marks returns what the node must record for the drain to survive a crash.
func (d *drain) marks(n *node) drainMarks {
	m := drainMarks{Leaving: true, Started: d.started.Unix(), Overdue: d.overdue != "", Volumes: d.hadVolumes}
	if d.state == types.LifecycleStateReplacingRootVolumeWait {
		m.BootID = cmp.Or(n.marks.Drain.BootID, n.bootID)
	}
	return m
}

// trackDrains brings the drains up to date with the instances and their nodes.
func (r *reconciliation) trackDrains() {
	for _, d := range r.drains {
		d.waiting = false
	}
	for _, i := range r.instances {
		d := r.drains[i.ID]
		switch {
		case i.State.Stopping() && i.State.InHook:
			if d == nil || d.state != i.State.Name {
				d = r.newDrain(i, d)
				r.drains[i.ID] = d
			}
			d.waiting, d.seen = true, r.now
			r.noteNode(d)
		case d != nil && d.ended && (!sdk.ParseState(d.state).Leaving() || i.State.Retained):
			delete(r.drains, i.ID) // The instance can meet the hook again.
		}
	}
	maps.DeleteFunc(r.drains, func(_ string, d *drain) bool {
		if !d.waiting || d.finished || d.ended {
			d.stopWatch()
		}
		return r.expired(&d.hold)
	})
}

func (r *reconciliation) newDrain(i instance, earlier *drain) *drain {
	var stored v1beta1.NodeDrain
	if earlier != nil {
		earlier.stopWatch()
	} else if n := slices.IndexFunc(r.last.Drains, func(d v1beta1.NodeDrain) bool { return d.InstanceID == i.ID }); n >= 0 {
		stored = r.last.Drains[n]
	}
	d := &drain{hold: r.newHold(i, v1beta1.DrainHook, stored.StartTime.Time), node: stored.Node}
	if d.eitherHook() {
		d.heartbeatAt = time.Time{} // The first call tells which hook it is.
	}
	return d
}

// noteNode takes up what the node has recorded of the drain, when the cluster first shows it.
func (r *reconciliation) noteNode(d *drain) {
	n := r.view.nodes[d.instanceID]
	if n == nil || d.node == n.name && !d.settled.IsZero() {
		return
	}
	d.stopWatch()
	d.node, d.settled, d.tookPods = n.name, r.now, !n.has.Cordoned && !n.takenByAutoscaler && n.isReady()
	// What an instance in the warm pool has recorded is of the drain that took it there.
	if recorded := n.marks.Drain; recorded.Started != 0 && d.state != types.LifecycleStateWarmedTerminatingWait {
		d.startedBy(time.Unix(recorded.Started, 0))
		if d.hadVolumes = recorded.Volumes; recorded.Overdue {
			d.overdue = r.wordOverdue(d, "its remaining pods were deleted")
		}
		return
	}
	r.tell("DrainStarted", fmt.Sprintf("Draining %s, until %s at the latest", d, stamp(r.deadline(d))))
}

// draining returns the drains that hold their instance, oldest first.
func (r *reconciliation) draining() []*drain {
	all := slices.DeleteFunc(slices.Collect(maps.Values(r.drains)), func(d *drain) bool { return !d.waiting || d.ended || d.result != "" })
	slices.SortFunc(all, func(a, b *drain) int { return byStart(&a.hold, &b.hold) })
	return all
}

// advanceDrains takes each drain one step further, and releases those that are done.
func (r *reconciliation) advanceDrains(ctx context.Context) {
	all, unready := r.draining(), r.unreadyReplacement()
	// The drain whose pods were read longest ago goes first, because the stage may run out of time.
	slices.SortStableFunc(all, func(a, b *drain) int { return a.listedAt.Compare(b.listedAt) })
	var tasks []func()
	for _, d := range all {
		if !d.finished && r.needsPods(d, unready) {
			tasks = append(tasks, func() { r.emptyNode(ctx, d, r.view.nodes[d.instanceID]) })
		}
	}
	r.inParallel(requestsAtOnce, tasks)
	for _, d := range all {
		r.release(d)
	}
}

// needsPods handles the cases that need no request, and says whether to read the node's pods now.
func (r *reconciliation) needsPods(d *drain, unready *join) bool {
	n, late := r.view.nodes[d.instanceID], r.reached(r.deadline(d))
	switch {
	case n == nil && d.state == types.LifecycleStateWarmedTerminatingWait:
		r.finish(d, drainNoNode)
	case r.settings() == nil && r.work.Resource.Status.Nodes == nil:
		r.finish(d, drainNoNode) // Nothing says which cluster to drain in.
	case r.view.connecting():
	case !r.view.readable():
		r.block(d, r.view.problem.message, late)
	case n == nil:
		r.withoutNode(d, late)
	case !n.has.Cordoned && r.failedMarks[n.name].problem != nil:
		// A pod that is evicted now could come straight back.
		r.block(d, r.failedMarks[n.name].problem.message, late)
	case unready != nil && unready.failure == "" && !r.reached(d.started.Add(r.drainTimeout()/2)):
		d.blockedBy, d.waitingFor = "", "the new instance "+unready.instanceID+" to become a Ready node"
	default:
		return r.podsDue(d)
	}
	return false
}

// withoutNode releases an instance that has no node, once that is certain.
func (r *reconciliation) withoutNode(d *drain, late bool) {
	d.stopWatch()
	switch {
	case r.confirmed != r.cluster.address && !r.unserved[d.instanceID]:
		r.block(d, "the cluster has never shown a node of this group, so it may be the wrong one: check "+plan.Path("nodes"), late)
	case r.checked(&d.check):
		r.finish(d, drainNoNode)
	}
}

// block notes why nothing can be done for a drain. Once it is late, that ends it.
func (r *reconciliation) block(d *drain, cause string, late bool) {
	if d.blockedBy, d.waitingFor = cause, ""; late {
		r.timeOut(d, "it is released as it is: "+cause)
		r.finish(d, drainTimedOut)
	}
}

func (r *reconciliation) wordOverdue(d *drain, outcome string) string {
	return fmt.Sprintf("%s was not drained within %s (%s), so %s", d, plan.Path("nodes.drainTimeout"),
		shortDuration(r.drainTimeout()), outcome)
}

// timeOut reports, once, that the deadline has passed.
func (r *reconciliation) timeOut(d *drain, outcome string) {
	if d.overdue == "" {
		d.overdue = r.wordOverdue(d, outcome)
		r.warn("DrainTimedOut", d.overdue)
	}
}

func (r *reconciliation) finish(d *drain, result string) {
	d.stopWatch()
	d.finished, d.blockedBy, d.waitingFor, d.podsLeft = true, "", "", 0
	switch {
	case d.overdue != "":
		result = drainTimedOut
	case result == drainDrained:
		r.tell("DrainFinished", "Drained "+d.String())
	case result == drainNoNode && d.eitherHook():
		return // It is a launch.
	}
	r.metrics.drains.WithLabelValues(result).Inc()
	r.metrics.drainSeconds.Observe(max(r.now.Sub(d.started).Seconds(), 0))
}

// release lets the instance of a finished drain go. It never answers ABANDON, which
// would cut off other parties' hooks.
func (r *reconciliation) release(d *drain) {
	switch {
	case !d.finished:
		if d.blockedBy != "" && !d.warned && d.overdue == "" && !d.eitherHook() {
			d.warned = true
			r.warn("DrainBlocked", r.wordBlocked(d))
		}
	case d.overdue != "" && (r.replacing() || r.rollout.Stage == RolloutUnknown):
		d.waitingFor = "the rollout to stop" // AWS takes the next node as soon as this one is gone.
	default:
		d.result = resultContinue
	}
}

func (r *reconciliation) wordBlocked(d *drain) string {
	return fmt.Sprintf("%s waits until %s: %s", d, stamp(r.deadline(d)), d.blockedBy)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
