package nodes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// The pods judge the new nodes. Each revision of each owner is compared with how it stood before.

// A place is what one of the group's nodes is to the replacement.
type place struct {
	// bad is true for a node that is being rolled back.
	isNew, bad, ready bool
	drain             *drain
}

// A tally is how the pods of one revision stand, in the whole cluster.
type tally struct {
	all, ready int32
	// others counts the pods of the owner's other revisions.
	others int32
	// onBad counts the pods that are not Ready on a bad node that has yet to be drained. Only its drain mends them.
	onBad int32

	// readyOnOld and readyOnNew are about the group's nodes. readyElsewhere is about any node that is not new.
	readyOnOld, readyOnNew, readyElsewhere bool
	// beingMoved is true if a node that is being drained still has a pod.
	beingMoved bool

	// These are the pods that are not Ready: on the group's new nodes, on its old ones, on other nodes, and on none.
	onNew, onOld, elsewhere, homeless []*pod
}

// shared says whether the revision fails on nodes that are not new too.
func (t tally) shared() bool { return len(t.onOld)+len(t.elsewhere) > 0 }

func (r *reconciliation) tally(rev revision, places map[string]place) (t tally) {
	for _, p := range r.pods.ownedWith(rev) {
		at, ours := places[p.node]
		if p.revision != rev {
			t.others++
			continue
		}
		if at.drain != nil && !plan.OrZero(at.drain.known[p.uid]).returned {
			// The mirror can be behind a drain that has found its node empty.
			if t.beingMoved = true; at.drain.finished {
				continue
			}
		}
		switch t.all++; {
		case r.steady(p):
			t.ready++
			t.readyOnOld, t.readyOnNew, t.readyElsewhere = t.readyOnOld || ours && !at.isNew, t.readyOnNew ||
				at.isNew, t.readyElsewhere || !at.isNew
		case at.bad && at.drain == nil:
			t.onBad++
		case p.node == "":
			t.homeless = append(t.homeless, p)
		case !ours || !at.ready || at.drain != nil:
			t.elsewhere = append(t.elsewhere, p)
		case at.isNew:
			t.onNew = append(t.onNew, p)
		default:
			t.onOld = append(t.onOld, p)
		}
	}
	return t
}

// A hearing collects what the revisions show.
type hearing struct {
	Verdict
	unproven, doubts, blamed []string
	unready                  map[types.UID]time.Time
	// well holds the workloads of which some revision was Ready before.
	well map[revision]bool
}

func (r *reconciliation) judgePods(ctx context.Context) Verdict {
	t, h := r.trial, &hearing{unready: map[types.UID]time.Time{}, well: map[revision]bool{}}
	first := t.before == nil
	if first {
		t.before = map[revision]v1beta1.BaselineWorkload{}
	}
	places, revisions := map[string]place{}, slices.Collect(maps.Keys(t.before))
	for rev, before := range t.before {
		h.well[workloadOf(rev)] = h.well[workloadOf(rev)] || before.Ready > 0
	}
	for id, n := range r.view.nodes {
		at := place{isNew: slices.Contains(r.orders.New, id), ready: n.isReady(), bad: r.orders.Undo && slices.Contains(r.orders.Old, id)}
		if d := r.drains[id]; d != nil && d.active {
			at.isNew, at.drain = false, d
		}
		places[n.name] = at
		for _, p := range r.pods.on(n) {
			if p.succeeded {
				revisions = append(revisions, p.revision)
			}
		}
	}
	slices.SortFunc(revisions, byName)
	for _, rev := range slices.Compact(revisions) {
		now := r.tally(rev, places)
		t.note(rev, now, first, r.now)
		h.Tried = h.Tried || now.readyOnNew
		r.judgeRevision(h, rev, now, r.awaitSuccessors(ctx, h, rev, now))
	}

	t.unready = h.unready
	h.Unproven, h.Doubt = v1beta1.BoundedList(h.unproven, "; ", maxNamed), v1beta1.BoundedList(h.doubts, "; ", maxNamed)
	if len(h.blamed) > 0 {
		h.Blame = fmt.Sprintf("pods that were Ready before have not been Ready on new nodes for %s (%s): %s",
			plan.Path("nodes.joinTimeout"),
			shortDuration(r.joinTimeout()), v1beta1.BoundedList(h.blamed, ", ", maxNamed))
	}
	if h.Unproven+h.Doubt == "" || t.troubled.IsZero() {
		t.troubled = r.now
	}
	h.Lasting = r.now.Sub(t.troubled) >= r.drainTimeout()
	return h.Verdict
}

// note keeps a revision's baseline up to date for as long as the replacement has not touched it.
func (t *trial) note(rev revision, now tally, first bool, at time.Time) {
	before, known := t.before[rev]
	_, moved := t.moved[rev]
	switch {
	case first || now.readyOnOld && (!known || !moved && len(now.onNew)+len(now.onOld) == 0):
		t.before[rev] = v1beta1.BaselineWorkload{WorkloadRevision: rev, Ready: now.ready, Failing: now.all - now.ready}
	case known:
		before.Ready = max(before.Ready, now.ready)
		t.before[rev] = before
	}
	if now.beingMoved {
		t.moved[rev] = at
	}
}

// awaitSuccessors says whether a revision that was moved has fewer Ready pods than it had, and should have.
func (r *reconciliation) awaitSuccessors(ctx context.Context, h *hearing, rev revision, now tally) bool {
	if _, moved := r.trial.moved[rev]; !moved {
		return false
	}
	want := r.trial.before[rev].Ready
	if now.all < want {
		want = min(want, r.replicasOf(ctx, rev, now)-now.others)
	}
	if now.ready+now.onBad >= want {
		if !now.beingMoved && now.onBad == 0 {
			delete(r.trial.moved, rev)
		}
		return false
	}
	unready := slices.Concat(now.onNew, now.onOld, now.elsewhere)
	switch {
	case len(now.homeless) > 0:
		h.Homeless, h.unproven = true, append(h.unproven, "unschedulable: "+names(now.homeless))
	case len(unready) > 0:
		h.unproven = append(h.unproven, "not Ready: "+names(unready))
	default:
		h.unproven = append(h.unproven, fmt.Sprintf("%s %s/%s has %d of %d pods", rev.Kind, rev.Namespace, rev.Name, now.all, want))
	}
	return true
}

// judgeRevision decides what a revision's pods that are not Ready say about the new nodes.
func (r *reconciliation) judgeRevision(h *hearing, rev revision, now tally, awaited bool) {
	before, known := r.trial.before[rev]
	worse := now.ready < before.Ready && len(now.onNew)+len(now.onOld)+len(now.elsewhere) > int(before.Failing)
	workedBefore := known && before.Ready > 0 && (before.Failing == 0 || worse) || !known && now.readyElsewhere
	isRelease := !known && h.well[workloadOf(rev)]
	if !workedBefore && !isRelease {
		return
	}
	var failing []*pod
	for _, p := range slices.Concat(now.onNew, now.onOld) {
		since := cmp.Or(r.trial.unready[p.uid], r.now)
		if h.unready[p.uid] = since; worse || r.now.Sub(since) >= min(r.Timing.Lag/3, r.joinTimeout()/2) {
			failing = append(failing, p)
		}
	}
	// Pods recover from a shared failure one after another, so the last ones get the whole time again.
	if now.shared() || !workedBefore {
		r.trial.excused[rev] = r.now
	}
	for _, p := range now.onNew {
		if min(r.now.Sub(h.unready[p.uid]), r.now.Sub(r.trial.excused[rev])) >= r.joinTimeout() {
			h.blamed = append(h.blamed, p.name+" on "+p.node)
		}
	}
	switch {
	case len(failing) == 0 || awaited && len(now.onOld) == 0:
	case !workedBefore:
		h.doubts = append(h.doubts, "a new revision is not Ready: "+names(failing))
	case len(now.onOld) > 0:
		h.doubts = append(h.doubts, "pods are not Ready on old nodes too: "+names(failing))
	default:
		h.doubts = append(h.doubts, "pods are not Ready on new nodes: "+names(failing))
	}
}

func names(pods []*pod) string {
	all := make([]string, len(pods))
	for i, p := range pods {
		all[i] = p.name
	}
	slices.Sort(all)
	return v1beta1.BoundedList(all, ", ", maxNamed)
}
