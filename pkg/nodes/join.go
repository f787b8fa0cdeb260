package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const defaultJoinTimeout = 10 * time.Minute

// A join is the wait for one instance to become a usable node.
type join struct {
	instanceID string
	started    time.Time
	launchedBy v1beta1.Launcher

	// lacks says what the node lacks. excused is true while that is not the instance's fault.
	lacks   string
	excused bool
	// failure is set once the instance is late.
	failure string
}

func (r *reconciliation) joinTimeout() time.Duration {
	return cmp.Or(plan.OrZero(plan.OrZero(r.settings()).JoinTimeout).Duration, defaultJoinTimeout)
}

// trackJoins brings the joins up to date with the instances and their nodes.
func (r *reconciliation) trackJoins() {
	if r.settings() == nil {
		clear(r.joins)
		return
	}
	if !r.view.answers() || r.work.Orders == nil || r.trial != nil && r.pods == nil {
		for _, j := range r.joins {
			// No node can join a cluster that is down.
			j.excused = j.excused || r.view.problem != nil && !r.view.answers() && j.failure == ""
		}
		return
	}
	joins, m := map[string]*join{}, r.currentModel()
	for _, i := range r.instances {
		// A repair rests on the failed join, so that outlasts its drain.
		if d := r.drains[i.ID]; !i.State.Serving() && !i.State.Joining() || d != nil && d.active && d.reason != Repair {
			continue
		}
		j := r.joins[i.ID]
		if l := r.lackOf(i, m, j != nil); l.what != "" {
			joins[i.ID] = r.advanceJoin(cmp.Or(j, r.newJoin(i)), l)
		} else if j != nil && j.failure == "" {
			r.metrics.joins.WithLabelValues(joinReady).Inc()
		}
	}
	if r.watchesTargets && !r.readsTargets {
		targetHealth.In(r.account).Forget(r.target)
	}
	r.joins, r.watchesTargets, r.joinsKnown = joins, r.readsTargets, true
	maps.DeleteFunc(r.readySince, func(id string, _ time.Time) bool { _, listed := find(r.instances, id); return !listed })
}

// currentModel describes the nodes that a replacement takes, or else those that others are ending.
func (r *reconciliation) currentModel() model {
	if r.trial == nil {
		return r.modelOf(slices.Collect(maps.Keys(r.drains)))
	}
	if m := r.modelOf(r.orders.Old); m.nodes > 0 && !r.orders.Undo {
		r.trial.model = m
	}
	return r.trial.model
}

// lackOf says what keeps a new instance from being usable. An instance that has worked for long lacks nothing here.
func (r *reconciliation) lackOf(i instance, m model, joining bool) lack {
	n, isNew := r.view.nodes[i.ID], slices.Contains(r.orders.New, i.ID)
	if isNew && i.State.Serving() {
		r.trial.serving[i.ID] = cmp.Or(r.trial.serving[i.ID], r.now)
	}
	if !isNew && !joining && n != nil && (r.now.Sub(n.created) > r.joinTimeout() || basicLack(n).what == "") {
		return lack{}
	}
	if l := basicLack(n); l.what != "" {
		delete(r.readySince, i.ID)
		return l
	}
	if !isNew && r.trial != nil {
		return lack{}
	}
	if r.pods == nil && r.podProblem == nil && r.needsAllPods() {
		return lack{"the pods of its node have yet to be read", true}
	}
	if l := r.lackBeside(m, i, n); l.what != "" && (isNew || m.nodes > 0) {
		return l
	}
	// A DaemonSet that makes no pod in this time does not select the node.
	r.readySince[i.ID] = cmp.Or(r.readySince[i.ID], r.now)
	if missing := r.missingDaemon(m, n); missing != "" && !r.reached(r.readySince[i.ID].Add(r.Timing.Lag)) {
		return lack{missing, true}
	}
	switch {
	case !isNew:
		return lack{}
	case !i.State.Serving():
		return lack{"it is " + string(i.State.Name), true}
	}
	return r.targetLack(i)
}

func (r *reconciliation) newJoin(i instance) *join {
	j := &join{instanceID: i.ID, started: nextSecond(r.now)}
	if n := slices.IndexFunc(r.last.Joins, func(j v1beta1.NodeJoin) bool { return j.InstanceID == i.ID }); n >= 0 {
		j.started = r.last.Joins[n].StartTime.Time
	}
	return j
}

// nextSecond rounds up, because whole seconds survive the status and rounding down would shorten a timeout.
func nextSecond(t time.Time) time.Time { return t.Truncate(time.Second).Add(time.Second) }

// advanceJoin reports, once, that an instance did not join in time.
func (r *reconciliation) advanceJoin(j *join, l lack) *join {
	if j.excused && !l.excused {
		j.started = nextSecond(r.now)
	}
	j.lacks, j.excused, j.launchedBy = l.what, l.excused, ""
	if slices.Contains(r.orders.New, j.instanceID) {
		if j.launchedBy = v1beta1.LaunchedByRollout; r.orders.Undo {
			j.launchedBy = v1beta1.LaunchedByRollback
		}
	}
	if l.excused || !r.reached(j.started.Add(r.joinTimeout())) || !r.reached(r.since.Add(min(r.Timing.Lag, r.joinTimeout()))) {
		j.failure = ""
	} else if j.failure == "" {
		j.failure = fmt.Sprintf("instance %s did not join the cluster within %s (%s): %s", j.instanceID, plan.Path("nodes.joinTimeout"),
			shortDuration(r.joinTimeout()), l.what)
		r.metrics.joins.WithLabelValues(joinTimedOut).Inc()
		r.warn("NodeDidNotJoin", j.failure)
	}
	return j
}

// joining returns the joins that are still awaited, oldest first.
func (r *reconciliation) joining() []*join {
	all := slices.DeleteFunc(slices.Collect(maps.Values(r.joins)), func(j *join) bool { return j.failure != "" && j.launchedBy == "" })
	slices.SortFunc(all, func(a, b *join) int {
		return cmp.Or(a.started.Compare(b.started), cmp.Compare(a.instanceID, b.instanceID))
	})
	return all
}

// missingCapacity says what the group lacks for the pods of a node that AWS is replacing, if anything.
func (r *reconciliation) missingCapacity() string {
	missing, waiting := plan.OrZero(r.group.DesiredCapacity), "AWS to launch a replacement"
	for _, i := range r.instances {
		switch j := r.joins[i.ID]; {
		case j != nil && j.failure == "":
			waiting = "the new instance " + i.ID + " to become a usable node"
		case i.State.Serving() || i.State.Joining():
			missing -= i.Weight
		}
	}
	if missing <= 0 || slices.Contains(r.group.SuspendedProcesses, "Launch") {
		return ""
	}
	return waiting
}
