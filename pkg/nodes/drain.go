package nodes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	defaultDrainTimeout = 15 * time.Minute
	// settleTime is how long after the cordon a scheduler may still bind a pod to the node.
	settleTime = 1500 * time.Millisecond
)

// A drain empties one node. Its caller is a replacement's order, a notice, or our termination hook.
type drain struct {
	terms
	podState

	instanceID string
	started    time.Time
	// active is true while a caller wants the drain, and dead while that is a repair.
	active, dead bool

	// node is the node's name, once the cluster has shown it.
	node string
	// settled is when no more pods can arrive. It is zero until the node is known.
	settled time.Time
	// tookPods is true if the node was taking pods, until its pods are next read.
	tookPods bool
	// check must pass before we conclude that the instance has no node.
	check checkNumber
	// moved is when the drain last got further.
	moved time.Time

	// timedOut is true if something was still in the way at the deadline.
	timedOut bool
	// finished is true while there is nothing left to wait for on the node.
	finished bool
	// blockedBy and waitingFor are for the status. awaitsNode is true while the wait is for a replacement.
	blockedBy, waitingFor string
	awaitsNode            bool
	// These keep an event or a metric from being repeated.
	announced, warned, counted, accounted bool
}

// terms are what a caller asks of a drain.
type terms struct {
	// reason is empty if the node is not being replaced by us.
	reason Reason
	cause  string
	// noticed is true if AWS ends the instance at the deadline, so that the pods must be gone by then.
	noticed bool
	// deadline is when the pods that remain are deleted. Without one, nothing is ever forced.
	deadline time.Time
	// noNodeExpected is true if the instance needs no drain unless the cluster shows a node for it.
	noNodeExpected bool
	// uncounted is true if an instance without a node was never on its way out.
	uncounted bool
}

func (d *drain) forces() bool { return !d.deadline.IsZero() }

func (r *reconciliation) late(d *drain) bool { return d.forces() && r.reached(d.deadline) }

func (r *reconciliation) drainTimeout() time.Duration {
	timeout := plan.OrZero(r.work.Resource.Status.Nodes).DrainTimeout
	if s := r.settings(); s != nil {
		timeout = s.DrainTimeout
	}
	return cmp.Or(plan.OrZero(timeout).Duration, defaultDrainTimeout)
}

func (d *drain) String() string {
	if d.node == "" {
		return "instance " + d.instanceID
	}
	return fmt.Sprintf("node %s (%s)", d.node, d.instanceID)
}

// trackDrains brings the drains up to date with their callers.
func (r *reconciliation) trackDrains() {
	for _, d := range r.drains {
		d.active = false
	}
	r.trackHolds()
	ordered := map[string]bool{}
	for _, o := range r.orders.Drains {
		ordered[o.InstanceID] = true
		if i, listed := find(r.instances, o.InstanceID); listed && !i.State.Stopping() && !r.heldToLeave(i.ID) {
			d := r.drainOf(i.ID)
			if o.Cause == "" {
				o.Reason, o.Cause = d.reason, cmp.Or(d.cause, "its instance is being terminated")
			}
			if d.active = true; r.notices[i.ID] == nil {
				d.terms = terms{reason: o.Reason, cause: o.Cause, noNodeExpected: o.Spare}
			}
		}
	}
	for id := range r.notices {
		r.drainForNotice(id)
	}
	maps.DeleteFunc(r.drains, func(id string, d *drain) bool {
		if r.accountFor(d); !d.active || d.finished {
			d.stopWatch()
		}
		return !ordered[id] && r.holds[id] == nil && r.notices[id] == nil
	})
}

// accountFor says why a node was replaced, once its instance is on its way out.
func (r *reconciliation) accountFor(d *drain) {
	if i, listed := find(r.instances, d.instanceID); d.reason != "" && !d.accounted && (!listed || i.State.Leaving()) {
		d.accounted = true
		r.metrics.replacements.WithLabelValues(string(d.reason)).Inc()
		r.tell("NodeReplaced", fmt.Sprintf("Replaced %s, because %s; reason: %s", d, d.cause, d.reason))
	}
}

func (r *reconciliation) drainOf(id string) *drain {
	if r.drains[id] == nil {
		r.drains[id] = &drain{instanceID: id, started: nextSecond(r.now), moved: r.now}
	}
	return r.drains[id]
}

// noteNode takes up what the node has recorded of the drain, when the cluster first shows it.
func (r *reconciliation) noteNode(d *drain) {
	n := r.view.nodes[d.instanceID]
	if n == nil || !d.active {
		return
	}
	if !n.has.Cordoned && !n.takenByAutoscaler && n.isReady() {
		// Someone can lift our cordon, and the pods that arrive then are ordinary ones.
		d.tookPods, d.known, d.finished, d.listAt = true, nil, d.finished && d.timedOut, time.Time{}
	}
	if d.node == n.name && !d.settled.IsZero() {
		return
	}
	d.stopWatch()
	d.node, d.settled, d.finished, d.evicting = n.name, r.now, false, d.evicting || n.marks.Drain.Evicting
	recorded := n.marks.Drain.Ordered
	if d.forces() {
		recorded = n.marks.Drain.Started
	}
	// What an instance in the warm pool has recorded is of the drain that took it there.
	if i, _ := find(r.instances, d.instanceID); recorded != 0 && (!i.State.Warm || !i.State.Leaving()) {
		if earlier := d.started.Sub(time.Unix(recorded, 0)); earlier > 0 {
			if d.started, d.moved = d.started.Add(-earlier), d.started.Add(-earlier); d.forces() && !d.noticed {
				d.deadline = d.deadline.Add(-earlier)
			}
		}
		d.announced = true
	}
	d.announce(r)
}

func (d *drain) announce(r *reconciliation) {
	switch {
	case d.announced:
	case d.forces():
		r.tell("DrainStarted", fmt.Sprintf("Draining %s, until %s at the latest, because %s", d, stamp(d.deadline), d.cause))
	default:
		r.tell("DrainStarted", fmt.Sprintf("Draining %s, because %s", d, d.cause))
	}
	d.announced = true
}

// draining returns the drains that have yet to let their instance go, oldest first.
func (r *reconciliation) draining() []*drain {
	all := slices.DeleteFunc(slices.Collect(maps.Values(r.drains)), func(d *drain) bool { return !d.active || d.finished && d.forces() })
	slices.SortFunc(all, func(a, b *drain) int {
		return cmp.Or(a.started.Compare(b.started), cmp.Compare(a.instanceID, b.instanceID))
	})
	return all
}

// advanceDrains takes each drain one step further.
func (r *reconciliation) advanceDrains(ctx context.Context) {
	all := r.draining()
	// The drain whose pods were read longest ago goes first, because the stage may run out of time.
	slices.SortStableFunc(all, func(a, b *drain) int { return a.listedAt.Compare(b.listedAt) })
	var tasks []func()
	for _, d := range all {
		if r.needsPods(d) {
			tasks = append(tasks, func() { r.emptyNode(ctx, d, r.view.nodes[d.instanceID]) })
		}
	}
	r.inParallel(requestsAtOnce, tasks)
	for _, d := range all {
		// A budget that only paces a drain is worth no warning.
		if d.blockedBy != "" && !d.warned && !d.timedOut && !d.uncounted &&
			r.reached(d.moved.Add(min(2*r.Timing.Lag, r.drainTimeout()/2))) {
			d.warned = true
			r.warn("DrainBlocked", d.wordBlocked())
		}
	}
}

// needsPods handles the cases that need no request, and says whether to read the node's pods now.
func (r *reconciliation) needsPods(d *drain) bool {
	switch n := r.view.nodes[d.instanceID]; {
	case r.evictedLongEnough(d):
		r.finish(d, drainUnreachable)
	case n == nil && d.noNodeExpected && d.forces():
		r.finish(d, drainNoNode)
	case r.settings() == nil && r.work.Resource.Status.Nodes == nil:
		r.finish(d, drainNoNode) // Nothing says which cluster to drain in.
	case r.view.connecting():
	case !r.view.readable() && (!r.view.answers() || !d.noNodeExpected):
		r.block(d, r.view.problem.message)
	case n == nil:
		r.withoutNode(d)
	case !n.has.Cordoned && r.failedMarks[n.name].problem != nil:
		// A pod that is evicted now could come straight back.
		r.block(d, r.failedMarks[n.name].problem.message)
	default:
		return r.podsDue(d)
	}
	return false
}

// withoutNode lets an instance go that has no node, once that is certain.
func (r *reconciliation) withoutNode(d *drain) {
	d.stopWatch()
	switch {
	case r.confirmed != r.cluster.address && !r.unserved[d.instanceID] && !d.noNodeExpected:
		r.block(d, "the cluster has never shown a node of this group, so it may be the wrong one: check "+plan.Path("nodes"))
	case r.checked(&d.check):
		r.finish(d, drainNoNode)
	}
}

// block notes why nothing can be done for a drain. Past a deadline, that ends it.
func (r *reconciliation) block(d *drain, cause string) {
	if d.blockedBy, d.waitingFor, d.finished = cause, "", false; r.late(d) {
		r.timeOut(d, "it is released as it is: "+cause)
		r.finish(d, drainTimedOut)
	}
}

// timeOut reports, once, that the deadline has passed.
func (r *reconciliation) timeOut(d *drain, outcome string) {
	limit := fmt.Sprintf("within %s (%s)", plan.Path("nodes.drainTimeout"), shortDuration(r.drainTimeout()))
	if d.noticed {
		limit = "in time for its end at " + stamp(d.deadline)
	}
	if !d.timedOut {
		d.timedOut = true
		r.warn("DrainTimedOut", fmt.Sprintf("%s was not drained %s, so %s", d, limit, outcome))
	}
}

func (r *reconciliation) finish(d *drain, result string) {
	if !d.finished {
		r.requeueBy(r.now) // The findings were made before this.
	}
	d.stopWatch()
	d.finished, d.blockedBy, d.waitingFor, d.podsLeft = true, "", "", 0
	switch {
	case d.counted || result == drainNoNode && d.uncounted:
		return
	case d.timedOut:
		result = drainTimedOut
	case result == drainDrained:
		r.tell("DrainFinished", "Drained "+d.String())
	}
	d.counted = true
	r.metrics.drains.WithLabelValues(result).Inc()
	r.metrics.drainSeconds.Observe(max(r.now.Sub(d.started).Seconds(), 0))
}

func (d *drain) wordBlocked() string {
	if d.forces() {
		return fmt.Sprintf("%s waits until %s: %s", d, stamp(d.deadline), d.blockedBy)
	}
	return fmt.Sprintf("%s waits: %s", d, d.blockedBy)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
