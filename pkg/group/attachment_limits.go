package group

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// detaching records what is being detached while other changes wait for it, as
	// "<Unix time> <identifier>". The group lists such an entry as if it were attached.
	detaching = "detaching"

	// longestDetach is a little over the longest deregistration delay. An entry that is
	// listed for longer has been attached again by another party.
	longestDetach = 65 * time.Minute
)

// A quota is how many attachments of one type a group may have.
type quota struct {
	noun string
	most int
}

var (
	targetGroupQuota = quota{"target groups", 50}
	classicQuota     = quota{"Classic Load Balancers", 50}
	latticeQuota     = quota{"VPC Lattice target groups", 5}
)

// attachmentLimits lets through the changes that AWS has room for: ten under way at a
// time, and no more of a type than its quota. Those being detached count towards both.
type attachmentLimits struct {
	p *planner

	free int
	used map[quota]int

	// detached are the identifiers that this plan detaches, and queued the changes that wait for their turn.
	detached []string
	queued   []plan.Change
}

// newAttachmentLimits takes the identifiers that are known not to be on their way out.
func (p *planner) newAttachmentLimits(staying []string) *attachmentLimits {
	l := &attachmentLimits{p: p, free: attachmentsPerCall, used: map[quota]int{}}
	listed := plan.OrZero(plan.Set(slices.Concat(p.have.TargetGroupARNs, p.have.LoadBalancerNames, p.have.TrafficSources)))
	for _, id := range listed {
		l.used[quotaOf(id)]++
	}
	for _, mark := range p.ledger.Applied.Keys[detaching] {
		at, id, _ := strings.Cut(mark, " ")
		unix, _ := strconv.ParseInt(at, 10, 64) // A mark that is no number has expired.
		if p.Now.Sub(time.Unix(unix, 0)).Abs() > longestDetach || !slices.Contains(listed, id) {
			continue
		}
		p.ledger.Next.Add(plan.Key{List: detaching, Name: mark})
		if !slices.Contains(staying, id) {
			l.free--
		}
	}
	return l
}

func (l *attachmentLimits) attachable(put []plan.Edit[string]) (now []plan.Edit[string]) {
	if l.p.refreshRuns() {
		l.p.wait(untilRefreshEnds, changesOf(put)...)
	} else {
		full := map[quota][]plan.Change{}
		for _, e := range put {
			if q := quotaOf(e.Entry); l.used[q] >= q.most {
				full[q] = append(full[q], e.Changes...)
			} else if l.take(e) {
				l.used[q]++
				now = append(now, e)
			}
		}
		for _, q := range []quota{targetGroupQuota, classicQuota, latticeQuota} {
			l.p.wait(fmt.Sprintf("for room: AWS allows a group %d %s, and counts those that it is still detaching", q.most,
				q.noun), full[q]...)
		}
	}
	if len(now) < len(put) {
		l.p.attachWaits, l.p.createWaits = true, true
	}
	return now
}

func (l *attachmentLimits) detachable(remove []plan.Edit[string]) (now []plan.Edit[string]) {
	for _, e := range remove {
		if l.take(e) {
			now, l.detached = append(now, e), append(l.detached, e.Entry)
		}
	}
	return now
}

func (l *attachmentLimits) take(e plan.Edit[string]) bool {
	if l.free <= 0 {
		l.queued = append(l.queued, e.Changes...)
		return false
	}
	l.free--
	return true
}

// finish says what waits, and records the detachments that it waits for.
func (l *attachmentLimits) finish() {
	l.p.wait(fmt.Sprintf("for earlier changes: AWS attaches and detaches %d at a time", attachmentsPerCall), l.queued...)
	if len(l.queued) == 0 && !l.p.attachWaits {
		return
	}
	next := &l.p.ledger.Next
	for _, id := range l.detached {
		if !slices.ContainsFunc(next.Keys[detaching], func(mark string) bool { return strings.HasSuffix(mark, " "+id) }) {
			next.Add(plan.Key{List: detaching, Name: fmt.Sprintf("%d %s", l.p.Now.Unix(), id)})
		}
	}
}

func quotaOf(id string) quota {
	switch {
	case !strings.HasPrefix(id, "arn:"):
		return classicQuota
	case strings.Contains(id, ":vpc-lattice:"):
		return latticeQuota
	default:
		return targetGroupQuota
	}
}
