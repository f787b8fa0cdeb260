package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxLosses is how often others may end the new instances before one has replaced an old one.
const maxLosses = 3

// shed takes away the spare capacity that no old node is left for.
func (l *loop) shed() *Standing {
	if going := l.going(); len(going) > 0 {
		m := going[0]
		m.going = m.units() <= l.loan.Spare && (l.capacity() >= l.base() || !m.Ready)
		switch l.moving = m.going; {
		case !m.going:
			return again()
		case m.Drained && l.findings.Unproven == "":
			return l.end(m)
		}
		return l.awaitDrains()
	}
	candidates := l.where(l.mayShed)
	if len(candidates) == 0 {
		return l.cancelSpare()
	}
	m := slices.MinFunc(candidates, func(a, b *member) int {
		return cmp.Or(trueFirst(!a.Ready, !b.Ready), trueFirst(a.isNew, b.isNew), cmp.Compare(a.Pods, b.Pods),
			cmp.Compare(l.staying(b.Zone), l.staying(a.Zone)))
	})
	m.going, l.moving, l.run.Shedding = true, true, true
	return l.awaitDrains()
}

// mayShed says whether an instance can go with the spare capacity. Outside a window, no pod is moved for that.
func (l *loop) mayShed(m *member) bool {
	needed := (l.counts(m) || !m.isNew) && l.capacity()-m.units() < l.base()
	return m.known && !m.Interrupted && m.State.Serving() && m.units() <= l.loan.Spare && !needed && (m.isNew || !m.Protected) &&
		l.reachable(m) && (l.closed == nil || m.isNew && m.Pods == 0)
}

// cancelSpare takes back the capacity that AWS has not filled. It never sets a size at which AWS would end an instance.
func (l *loop) cancelSpare() *Standing {
	size, running := l.base(), units(l.members...)
	for _, m := range l.members {
		if !m.known || m.State.Joining() || m.Unusable != "" && m.Late == "" && running >= l.size() {
			return l.awaitCapacity()
		}
		if m.units() > 0 {
			size = max(size, running-m.units()+1)
		}
	}
	switch {
	case !l.reached(time.UnixMilli(l.loan.At).Add(l.lag)):
		return l.awaitCapacity()
	case size >= l.size():
		l.loan.Spare = 0 // It stays for the autoscaler to remove.
		return again()
	}
	return l.call(plan.Call{Kind: plan.CancelSpare, Size: size}, busy("giving up the spare capacity that AWS did not launch"))
}

// end terminates an instance. It takes a spare's place in the desired capacity, if there is one.
func (l *loop) end(m *member) *Standing {
	c := plan.Call{Kind: plan.EndInstance, Instance: m.ID, Size: l.size(), Spare: l.loan.Spare}
	if c.Spare >= m.units() {
		c.Size, c.Spare = c.Size-m.units(), c.Spare-m.units()
	}
	return l.call(c, busy("ending %s", m))
}

// addSpare has AWS launch more. With weights the instances can already exceed the size, and that much would launch nothing.
func (l *loop) addSpare(more int32) *Standing {
	size := l.size() + more
	if slices.ContainsFunc(l.members, func(m *member) bool { return m.Weight > 1 }) {
		size = max(size, units(l.members...)+1)
	}
	return l.call(plan.Call{Kind: plan.AddSpare, Size: size, Spare: size - l.base()}, busy("launching a spare instance"))
}

// noteLosses counts the times that others have ended new instances before they could take an old one's place.
// The autoscaler lowers the size with that. AWS's health checks leave it as it is.
func (l *loop) noteLosses() {
	run, left := l.run, int32(len(l.where(func(m *member) bool { return m.old })))
	if left == 0 && !run.Trial || left < run.LostAt {
		run.Losses, run.Lost, run.LostAt = 0, "", 0
		return
	}
	before := run.Lost
	for _, i := range l.group.Members {
		if id := short(i.ID); i.State.Leaving() && !l.loan.Ended.Has(i.ID) && !run.Old.Has(id) && !run.Kept.Has(id) &&
			!l.findings.Nodes[i.ID].Interrupted {
			run.Lost = run.Lost.With(id)
		}
	}
	// The autoscaler also takes back a size that AWS cannot fill, and that is tried for as long as it takes.
	replaced := run.Lost != before && l.size() >= l.loan.Size && l.capacity() <= l.base()
	// While the loop waits for no new instance, as between two windows, one that ends is an ordinary scale-in.
	awaited := l.closed == nil && (l.spareRemoved || l.loan.Spare > 0 || l.shortWay())
	if awaited && (l.spareRemoved && !run.Unfilled || replaced && !l.spareRemoved) {
		run.Losses, run.LostAt = run.Losses+1, left
	}
	if !l.unsure {
		run.Unfilled = units(l.members...) < l.size() && l.group.LastLaunchFailure != ""
	}
}

// failure says what shows the new instances to be bad, if anything does.
func (l *loop) failure() string {
	for _, m := range l.members {
		if m.isNew && m.Late != "" {
			return m.Late
		}
	}
	if l.noteLosses(); l.run.Losses > maxLosses {
		return fmt.Sprintf("new instances were ended by others %d times before one could replace an old one: "+
			"look at the group's activities, and at the autoscaler's log", l.run.Losses)
	}
	return l.findings.Blame
}
