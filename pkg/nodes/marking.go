package nodes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A marking is one node, and how it should be marked.
type marking struct {
	node    *node
	desired desiredMarks
}

// A failedMark is the last attempt to mark a node, if that failed.
type failedMark struct {
	problem *problem
	retryAt time.Time
}

// markNodes gives each node the marks that its instance calls for, and no others. It
// says whether it reached every node before the stage ran out of time.
func (r *reconciliation) markNodes(ctx context.Context) bool {
	if !r.view.readable() {
		return true
	}
	var all []marking
	for _, i := range r.instances {
		if n := r.view.nodes[i.ID]; n != nil {
			all = append(all, marking{n, r.marksFor(i, n)})
		}
	}
	return r.applyMarks(ctx, append(all, r.strays()...))
}

// strays are the marked nodes whose instance has ended or was detached.
func (r *reconciliation) strays() (all []marking) {
	since := map[string]time.Time{}
	for _, n := range r.view.marked {
		if current := r.view.nodes[n.instanceID]; current != nil && current.name == n.name {
			continue
		}
		// One read that lacks the instance does not prove it gone.
		since[n.name] = cmp.Or(r.unlistedSince[n.name], r.now)
		released := r.holds[n.instanceID] != nil && r.holds[n.instanceID].ended && n.marks.Drain.Ending
		if released || r.reached(since[n.name].Add(r.Timing.Lag)) && r.complete {
			all = append(all, marking{n, desiredMarks{dying: true, gone: n.marks.Drain.Ending}})
		} else if r.settings() == nil || !n.marks.Drain.Leaving {
			all = append(all, marking{n, desiredMarks{dying: true}})
		}
	}
	r.unlistedSince = since
	return all
}

// unmarkAll says whether there are nodes left to unmark.
func (r *reconciliation) unmarkAll(ctx context.Context) bool {
	var all []marking
	for _, n := range r.view.marked {
		all = append(all, marking{n, desiredMarks{dying: true}})
	}
	return !r.applyMarks(ctx, all)
}

func (r *reconciliation) marksFor(i instance, n *node) desiredMarks {
	d, recorded := r.drains[i.ID], n.marks.Drain
	recorded.Ending = recorded.Ending || recorded.Leaving && i.State.Stage == sdk.Terminating
	switch state := i.State.Name; {
	case d != nil && d.active && (r.settings() != nil || !d.finished):
		return desiredMarks{drain: r.drainMarks(d, i, n)}
	case r.settings() == nil:
		return desiredMarks{dying: i.State.Stage == sdk.Terminating}
	case state == types.LifecycleStateTerminating || state == types.LifecycleStateReplacingRootVolume || r.nextToLeave(i):
		recorded.Leaving, recorded.Ending = true, state == types.LifecycleStateTerminating
		return desiredMarks{drain: recorded}
	case i.State.Stopping() || recorded.Leaving && !r.hasReturned(i, n):
		return desiredMarks{drain: recorded}
	case r.work.Orders == nil:
		return desiredMarks{taint: n.has.Tainted, keep: n.marks.Added.Kept}
	case r.orders.Resting:
		return desiredMarks{}
	}
	return desiredMarks{taint: slices.Contains(r.orders.Old, i.ID), keep: slices.Contains(r.orders.New, i.ID)}
}

// drainMarks returns what the node must record for its drain to survive a crash.
func (r *reconciliation) drainMarks(d *drain, i instance, n *node) drainMarks {
	m := drainMarks{Leaving: true, Excluded: cmp.Or(n.marks.Drain.Excluded, r.now.UnixMilli()), Ending: i.State.Stage == sdk.Terminating}
	if !n.has.Excluded {
		m.Excluded = r.now.UnixMilli()
	}
	if d.forces() {
		m.Started = d.started.Unix()
	} else {
		m.Ordered, m.Evicting = d.started.Unix(), d.evicting
	}
	if d.reason == Interruption {
		m.Reclaimed = d.deadline.Unix()
	}
	if i.State.Stage == sdk.ReplacingRootVolume {
		m.BootID = cmp.Or(n.marks.Drain.BootID, n.bootID)
	}
	return m
}

// nextToLeave says whether a deletion is about to end the instance. AWS may take them in batches.
func (r *reconciliation) nextToLeave(i instance) bool {
	emptied := r.group.Status != "" || r.group.MaxSize != nil && *r.group.MaxSize == 0 && plan.OrZero(r.group.DesiredCapacity) == 0
	return meta.WasDeleted(r.work.Resource) && emptied && inService(i) && !i.Protected &&
		!slices.Contains(r.group.SuspendedProcesses, "Terminate")
}

// hasReturned says whether a drained instance is back: from a replacement, from the warm pool or with a new
// root volume. A stale read can show a leaving instance as it was before.
func (r *reconciliation) hasReturned(i instance, n *node) bool {
	switch m := n.marks.Drain; {
	case r.heldToLeave(i.ID):
		return false
	case m.Ordered != 0 && !m.Ending:
		return r.work.Orders != nil // It is given back.
	case i.State.Joining():
		// Until the kubelet has restarted, the node shows the readiness of the old volume.
		return n.marks.Drain.BootID == "" || n.marks.Drain.BootID != n.bootID
	default:
		return r.holds[i.ID] == nil && r.reached(r.since.Add(r.Timing.Lag))
	}
}

// applyMarks says whether it got to every node. One that cannot be marked holds back no other.
func (r *reconciliation) applyMarks(ctx context.Context, all []marking) bool {
	all = slices.DeleteFunc(all, func(m marking) bool { return m.node.satisfies(r.arn, m.desired) })
	maps.DeleteFunc(r.failedMarks, func(name string, _ failedMark) bool {
		return !slices.ContainsFunc(all, func(m marking) bool { return m.node.name == name })
	})
	var (
		mu            sync.Mutex
		cordons, rest []func()
	)
	for _, m := range all {
		if !r.reached(r.failedMarks[m.node.name].retryAt) {
			continue
		}
		task := func() {
			if m.desired.gone && r.view.api.deleteNode(ctx, m.node) == nil {
				r.log.Info("Deleted a node", "node", m.node.name, "instance", m.node.instanceID)
				return
			}
			n, err := r.view.api.mark(ctx, m.node, r.arn, m.desired)
			mu.Lock()
			defer mu.Unlock()
			r.noteMark(m.node, n, err)
		}
		if m.desired.drain.Leaving {
			cordons = append(cordons, task)
		} else {
			rest = append(rest, task)
		}
	}
	return r.inParallel(requestsAtOnce, append(cordons, rest...))
}

func (r *reconciliation) noteMark(before, after *node, err error) {
	if kerrors.IsNotFound(err) {
		return
	}
	if err != nil {
		failed := failedMark{r.requestFailed("patch node "+before.name, err), r.Clock.Now().Add(r.retryInterval())}
		r.failedMarks[before.name] = failed
		r.requeueBy(failed.retryAt)
		return
	}
	delete(r.failedMarks, before.name)
	r.cluster.patched(after)
	if current := r.view.nodes[after.instanceID]; current != nil && current.name == after.name {
		r.view.nodes[after.instanceID] = after
	}
	r.log.Info("Marked a node", "node", after.name, "instance", after.instanceID, "marks", after.marks)
}

// requestFailed words a failure, and has the connection checked, which tells a fault of the whole cluster.
func (r *reconciliation) requestFailed(request string, err error) *problem {
	r.cluster.requestCheck(r.target)
	p := explain(request, err)
	r.log.Debug("A request to the cluster failed", "error", p.message)
	return p
}
