package nodes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxWorkloads bounds the baseline in the status. The rest of it does not outlive the process.
const maxWorkloads = 300

// A trial is what is remembered of the new nodes and the pods during one replacement.
type trial struct {
	run string

	// before is the baseline. It is nil until the pods have been read.
	before map[revision]v1beta1.BaselineWorkload
	// moved holds the revisions whose pods a drain has taken, with when one was last seen on its node.
	moved map[revision]time.Time
	// unready holds when each pod on the group's nodes began to count against its node.
	unready map[types.UID]time.Time
	// excused holds when a revision last failed in a way that says nothing about the new nodes.
	excused map[revision]time.Time
	// troubled is since when the pods have held the replacement.
	troubled time.Time
	// proving is when successors were last on their way to Ready.
	proving time.Time

	replicas    map[revision]replicaCount
	zonalClaims map[string]bool

	// model is what the old nodes had when some were last left.
	model model
	// serving holds when each new instance was first seen in service, and balanced those that were healthy targets.
	serving  map[string]time.Time
	balanced map[string]bool
	// partlyHealthy counts the healthy targets that a target group had, if some old nodes were not among them.
	partlyHealthy map[string]int
	denied        string
}

func newTrial(run string) *trial {
	return &trial{
		run: run, moved: map[revision]time.Time{}, excused: map[revision]time.Time{},
		replicas: map[revision]replicaCount{}, zonalClaims: map[string]bool{},
		serving: map[string]time.Time{}, balanced: map[string]bool{}, partlyHealthy: map[string]int{},
	}
}

// trackTrial starts or ends the trial, as the orders say. After a restart it takes the baseline from the status.
func (r *reconciliation) trackTrial() {
	switch run, stored := r.orders.Run, plan.OrZero(r.last.Baseline); {
	case run == "":
		r.trial = nil
	case r.trial != nil && r.trial.run == run:
	case stored.Replacement == run:
		r.trial = newTrial(run)
		r.trial.before = map[revision]v1beta1.BaselineWorkload{}
		for _, w := range stored.Workloads {
			r.trial.before[w.WorkloadRevision], r.trial.moved[w.WorkloadRevision] = w, r.now
		}
	default:
		r.trial = newTrial(run)
	}
}

// baseline returns what the status keeps of the trial.
func (r *reconciliation) baseline() *v1beta1.Baseline {
	switch {
	case r.work.Orders == nil:
		return r.last.Baseline
	case r.trial == nil || r.trial.before == nil:
		return nil
	}
	all := slices.SortedFunc(maps.Values(r.trial.before),
		func(a, b v1beta1.BaselineWorkload) int { return byName(a.WorkloadRevision, b.WorkloadRevision) })
	return &v1beta1.Baseline{Replacement: r.trial.run, Workloads: all[:min(len(all), maxWorkloads)]}
}

func byName(a, b revision) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Hash, b.Hash))
}

// find gathers what a replacement decides by. No pod is evicted for one until that is complete.
func (r *reconciliation) find(ctx context.Context) (f Findings) {
	f.Needs = r.findNeeds()
	if p := cmp.Or(r.view.problem, r.podProblem); p != nil && p.reason != reasonNoNodes {
		f.Hold = p.message
	}
	if r.orders.Due && r.view.answers() {
		f.Checked = r.checked(&r.rolloutCheck)
	} else {
		r.rolloutCheck = 0
	}
	if r.trial == nil || f.Hold != "" || !r.view.answers() || r.pods == nil || !r.readClaims(ctx) {
		if r.orders.Still = true; r.trial != nil && f.Hold != "" {
			r.trial.unready = nil // Time in which the cluster is down counts against no node.
		}
		return f
	}
	f.Run, f.Nodes, f.Verdict, f.Denied = r.trial.run, map[string]Facts{}, r.judgePods(ctx), r.trial.denied
	if f.Unproven != "" && !f.Lasting {
		r.trial.proving = r.now
	}
	for _, i := range r.instances {
		f.Nodes[i.ID] = r.factsOf(i)
	}
	return f
}

func (r *reconciliation) factsOf(i instance) Facts {
	n := r.view.nodes[i.ID]
	pods := slices.DeleteFunc(r.pods.on(n), func(p *pod) bool { return !p.movable })
	f := Facts{
		Name: plan.OrZero(n).name, Ready: n.isReady(), ServingSince: r.trial.serving[i.ID], Pods: len(pods),
		ZoneBound: r.trial.zoneBound(pods), Interrupted: r.notices[i.ID] != nil,
	}
	switch j, d := r.joins[i.ID], r.drains[i.ID]; {
	case d != nil && d.active:
		f.Unusable, f.Drained, f.Blocked = "it is being drained", d.finished, d.blockedBy
		f.Evicting = d.evicting
		f.Stuck = d.blockedBy != "" && r.reached(d.moved.Add(r.Timing.Lag)) && r.reached(r.trial.proving.Add(r.Timing.Lag))
		f.Overdue = d.blockedBy != "" && r.reached(d.moved.Add(r.drainTimeout()))
	case j != nil:
		f.Unusable, f.Late = j.lacks, j.failure
	case n != nil && n.marks.Drain.Leaving:
		f.Unusable = "it is still cordoned"
	}
	return f
}
