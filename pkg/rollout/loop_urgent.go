package rollout

import (
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// Retirements and repairs go before all else, and share the batch with it.

func (m *member) dead() bool { return m.need.Reason == nodes.Repair }

func (m *member) urgent() bool { return m.dead() || m.need.Reason == nodes.Retirement }

// idle says whether a request's run has only to close, which disturbs no pod.
func (l *loop) idle() bool {
	return l.run.Request && l.loan.Spare == 0 && !slices.ContainsFunc(l.members, func(m *member) bool { return m.old })
}

// interrupted is the capacity that is being drained for a notice, outside the loop.
func (l *loop) interrupted() (sum int32) {
	for _, i := range l.group.Members {
		facts := l.findings.Nodes[i.ID]
		if facts.Interrupted && !facts.Drained && (i.State.Serving() || i.State.InHook) && !l.run.Going.Has(i.ID) {
			sum += i.Weight
		}
	}
	return sum
}

// fits says whether the batch has room for one more instance, while some capacity is missing.
func (l *loop) fits(m *member, missing int32) bool {
	taken := max(l.interrupted(), missing)
	for _, other := range l.going() {
		taken += max(other.units(), 1)
	}
	return taken == 0 || taken+max(m.units(), 1) <= l.batch()
}

// urgentFirst leaves out of todo what must make way for a retirement or a repair. A drain that cannot get further gives up its place.
func (l *loop) urgentFirst(todo []*member) []*member {
	waiting := slices.DeleteFunc(append(l.where((*member).dead), todo...), func(m *member) bool { return m.going || !m.urgent() })
	return slices.DeleteFunc(todo, func(m *member) bool {
		if l.onlyUrgent && !m.urgent() {
			return true
		}
		if len(waiting) == 0 || m.urgent() && !waiting[0].dead() {
			return false
		}
		// The pods of a dead node can be what keeps a workload from being whole again.
		stuck := m.Blocked != "" || waiting[0].dead() && m.Drained && l.findings.Unproven != ""
		return !m.going || stuck && !l.fits(waiting[0], 0)
	})
}

// keepsMoving says whether the drains that have begun may go on, while nothing else is decided.
func (l *loop) keepsMoving() bool {
	held := slices.ContainsFunc(l.going(), func(m *member) bool { return l.onlyUrgent && !m.urgent() || m.mustWait() })
	return !held && l.capacity() >= l.run.Floor-l.dip()
}

// repair takes the short way, because a dead node has no capacity for a spare to stand in for. It returns nil unless a repair is under way.
func (l *loop) repair(dead []*member) *Standing {
	// The replacements of earlier repairs count against the batch until they have joined, or failed to.
	missing := l.base() - units(l.where(func(m *member) bool { return l.counts(m) || m.old || m.Late != "" })...)
	for _, m := range dead {
		m.going = m.going || m.known && l.fits(m, missing)
	}
	going := slices.DeleteFunc(slices.Clone(dead), func(m *member) bool { return !m.going })
	if len(going) == 0 {
		return nil
	}
	l.moving = l.keepsMoving()
	if n := slices.IndexFunc(going, func(m *member) bool { return m.Drained }); n >= 0 && l.unlaunchable == nil {
		return l.call(plan.Call{Kind: plan.EndInstance, Instance: going[n].ID, Size: l.size(), Spare: l.loan.Spare},
			busy("ending %s", going[n]))
	}
	return busy("repairing %s", list(going))
}
