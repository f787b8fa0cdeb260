package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// NodeInput is what is known of the group's Kubernetes nodes.
type NodeInput struct {
	// Tended is false in a preview, where nodes hold nothing back.
	Tended bool
	nodes.Findings

	// WarmPoolBusy is true unless it is known that no instance is on its way into the warm pool.
	WarmPoolBusy bool
	// Draining is true while a drain runs.
	Draining bool
	// KnowsCluster is true if the status says which cluster the nodes are in.
	KnowsCluster bool
	// HooksUnrecorded is true if the group may have hooks of ours that the record does not list.
	HooksUnrecorded bool
	// HooksLeft is true while the hooks of a removed nodes block are on the group.
	HooksLeft bool
}

// loopGates lists all that holds the next step of the replacement loop. While one is closed, no pod is evicted.
var loopGates = []struct {
	check stage
	// yields is true if retirements and repairs go on all the same.
	yields bool
}{
	{(*rollout).loopPauseGate, true},
	{(*rollout).clusterGate, false},
	{(*rollout).failureGate, false},
	{(*rollout).alarmGate, true},
	{(*rollout).processGate, false},
	{(*rollout).refreshProcessGate, true},
	{(*rollout).doubtGate, true},
}

func (r *rollout) newLoop(wanted func(sdk.Instance) bool) *loop {
	r.loop = &loop{account: r.books, run: &r.replacement.Run, prefs: r.preferences()}
	if r.Nodes.Run == r.loop.run.ID {
		r.loop.findings = r.Nodes.Findings
	}
	r.loop.sort(wanted, r.asked())
	r.closeWindow(r.loop)
	r.loop.resting = r.loop.run.ClosingAt != 0
	return r.loop
}

// step passes the gates, and advances the loop.
func (r *rollout) step(l *loop) *Standing {
	defer func() {
		var going []string
		for _, m := range l.going() {
			going = append(going, m.ID)
		}
		l.run.Going = plan.WordsOf(going...)
	}()
	var hold *Standing
	for _, gate := range loopGates {
		s := gate.check(r)
		if s != nil && gate.yields && l.closed != nil {
			s = l.leaveForNextWindow(s)
		}
		if hold = cmp.Or(hold, s); s != nil && (!gate.yields || !slices.ContainsFunc(l.members, (*member).urgent)) {
			return hold
		}
	}
	if l.onlyUrgent = hold != nil; l.unlaunchable == nil && !l.run.Flushed && !l.onlyUrgent {
		if l.run.Flushed = l.flushPool(); !l.run.Flushed {
			l.unlaunchable = busy("emptying the warm pool of its old instances")
		}
	}
	if l.run.Request {
		hold = nil // There is no rollout to speak of.
	}
	if s := l.awaitAWS(); s != nil {
		l.moving = l.keepsMoving()
		return cmp.Or(hold, s)
	}
	return cmp.Or(hold, l.advance())
}

// loopPauseGate lets an abort through.
func (r *rollout) loopPauseGate() *Standing {
	if !r.paused() || r.record.Aborted && Driving(*r.record) || r.loop.idle() {
		return nil
	}
	return stands(v1beta1.ReasonPaused, "%s is set", plan.Path("instanceRefresh.paused"))
}

func (r *rollout) clusterGate() *Standing {
	switch {
	case r.Nodes.Hold != "":
		return held("%s", r.Nodes.Hold)
	case r.loop.findings.Run == "": // So a preview goes no further than to count the old instances.
		return &Standing{Reason: v1beta1.ReasonInProgress}
	}
	return nil
}

// failureGate notes what ends the run. Its caller decides what follows from that.
func (r *rollout) failureGate() *Standing {
	l := r.loop
	switch l.run.Denied = cmp.Or(l.run.Denied, l.findings.Denied); {
	case l.run.Denied != "":
		r.failure = l.run.Denied + "; add that right from cluster/iam/policy.json"
	case l.run.Back || l.run.Request && !slices.ContainsFunc(l.members, func(m *member) bool { return m.old && !m.dead() }):
	case l.run.Undo:
		l.findings.Blame = ""
		r.failure = l.failure()
	default:
		r.failure = cmp.Or(l.failure(), r.firingAlarm())
	}
	if r.failure != "" {
		return held("%s", r.failure)
	}
	return nil
}

func (r *rollout) processGate() *Standing {
	return cmp.Or(r.suspended("Launch"), r.suspended("Terminate"))
}

func (r *rollout) refreshProcessGate() *Standing {
	if r.loop.run.Undo || r.loop.idle() {
		return nil
	}
	return r.suspended(Process)
}

func (r *rollout) suspended(process string) *Standing {
	if slices.Contains(r.Group.SuspendedProcesses, process) && r.loop.run.ClosingAt == 0 {
		return held("the group's %s process is suspended", process)
	}
	return nil
}

// doubtGate holds while pods fail, although nothing shows the new nodes to be the cause.
func (r *rollout) doubtGate() *Standing {
	if l := r.loop; l.findings.Doubt != "" && !l.run.Undo && !l.idle() {
		return l.heldByPods(l.findings.Doubt)
	}
	return nil
}

// awaitNodes keeps a rollout from starting until its nodes can be drained and its new ones checked.
func (r *rollout) awaitNodes() *Standing {
	waits := func(format string, args ...any) *Standing {
		return held("the rollout of %s waits%s", r.describeDeclared(), fmt.Sprintf(format, args...))
	}
	switch {
	case r.record.State != stateDue:
	case r.want.Nodes == nil:
		if r.Nodes.HooksLeft {
			return waits(" until the running drains have ended, and the hooks of spec.forProvider.nodes are removed")
		}
	case r.want.InstanceRefresh.Strategy == string(types.RefreshStrategyReplaceRootVolume):
		// An earlier release's CRD took this.
		return waits(": %s: ReplaceRootVolume cannot be used with nodes: use Rolling", plan.Path("instanceRefresh.strategy")).forPerson()
	case r.Nodes.Tended:
		if r.out.Orders.Due = true; r.Nodes.Hold != "" {
			return waits(": %s", r.Nodes.Hold)
		}
		if !r.Nodes.Checked {
			return waits(" for a check of the cluster")
		}
	}
	return nil
}

// openBooks brings the loan up to date, before anything is decided by the group's size.
func (r *rollout) openBooks() {
	r.books = &account{
		name: r.Name, group: r.Group, spec: r.want, loan: &r.replacement.Loan, copied: r.copied.Replacement.Loan, now: r.Now, lag: r.Lag,
		settled: r.Settled,
	}
	r.books.update()
	if r.want.Nodes == nil {
		r.books.loan.Spare = 0 // Nothing would drain it.
	}
	if run, ended := &r.replacement.Run, r.books.loan.Ended; run.Going.Keep(ended.Has) != "" {
		run.Going = run.Going.Keep(func(id string) bool { return !ended.Has(id) })
		run.Progressed, run.Inherited = true, 0
	}
}

// closeBooks puts back what the loop no longer needs, and words the orders for the nodes.
func (r *rollout) closeBooks() {
	a, run := r.books, r.replacement.Run
	running := r.loop != nil
	if a.loan.Pool != "" && (!running || run.Flushed || r.paused()) {
		a.refillPool()
	}
	a.repay(running)
	r.out.Lent = a.lent()
	if r.ReadOnly || !r.Nodes.Tended {
		return
	}
	for _, s := range a.steps {
		s.Rollout = true
		r.out.SizeSteps = append(r.out.SizeSteps, s)
	}
	if due := r.out.Orders.Due; running {
		r.out.Orders = r.loop.orders(r.need())
		r.out.Orders.Due, r.out.Busy = due, !r.loop.resting || run.ClosingAt != 0
	}
	// The drain must outlast the reads that still show the instance in service.
	for _, id := range a.loan.Ended.Items() {
		r.out.Orders.Drains = append(r.out.Orders.Drains, nodes.DrainOrder{InstanceID: id, Spare: true, Covered: true})
	}
	r.out.RecheckIn = a.recheck
}

// need says why the run's old nodes go.
func (r *rollout) need() nodes.Need {
	switch {
	case r.replacement.Run.Undo:
		return nodes.Need{Reason: nodes.Rollback, Cause: "a rollout is being undone"}
	case r.record.Every:
		return nodes.Need{Reason: nodes.Restart, Cause: "the group is being restarted"}
	}
	return nodes.Need{Reason: nodes.Outdated, Cause: "its instance is outdated"}
}
