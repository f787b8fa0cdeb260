package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A launch cannot choose its zone: AWS takes the emptiest. So the old node is chosen to suit the spare.

// zonesOf counts instances for each zone, as Run.Zones keeps them.
func zonesOf(instances []sdk.Instance) plan.Words {
	counts := map[string]int{}
	for _, i := range instances {
		counts[i.Zone]++
	}
	var all []string
	for zone, n := range counts {
		all = append(all, zone+"="+strconv.Itoa(n))
	}
	return plan.WordsOf(all...)
}

// staying counts a zone's instances that pods can rely on.
func (l *loop) staying(zone string) int {
	return len(l.where(func(m *member) bool { return m.Zone == zone && l.counts(m) }))
}

// hasRoom says whether a zone has more nodes than it had at the start, and so can give one up.
func (l *loop) hasRoom(zone string) bool {
	for _, item := range l.run.Zones.Items() {
		if count, ok := strings.CutPrefix(item, zone+"="); ok {
			had, _ := strconv.Atoi(count) // zonesOf wrote it.
			return l.staying(zone) > had
		}
	}
	return true
}

// hasSomewhere says whether a node's pods have somewhere to go. One that is bound to a zone needs another usable node there.
func (l *loop) hasSomewhere(m *member) bool {
	return m.ZoneBound == "" || slices.ContainsFunc(l.members, func(other *member) bool {
		return other != m && other.Zone == m.Zone && other.Ready && l.usable(other) && (!other.old || l.shortWay())
	})
}

// reachable also wants that node to be a spare, for as long as spares may yet reach the zone. Another may be full.
func (l *loop) reachable(m *member) bool {
	return l.hasSomewhere(m) && (m.ZoneBound == "" || l.run.ZonesTried || l.run.Undo || l.shortWay() || !m.old || l.hasRoom(m.Zone))
}

// ordered puts first the nodes that are going or were asked for, then those that are of least use, and then those where the spares are.
func (l *loop) ordered(members []*member) []*member {
	staying, room := map[string]int{}, map[string]bool{}
	for _, m := range members {
		if _, done := staying[m.Zone]; !done {
			staying[m.Zone], room[m.Zone] = l.staying(m.Zone), l.hasRoom(m.Zone)
		}
	}
	slices.SortStableFunc(members, func(a, b *member) int {
		return cmp.Or(
			trueFirst(a.going, b.going), trueFirst(a.urgent(), b.urgent()), a.need.Deadline.Compare(b.need.Deadline),
			trueFirst(a.asked, b.asked), trueFirst(a.arrived, b.arrived), trueFirst(!a.Ready, !b.Ready),
			trueFirst(room[a.Zone], room[b.Zone]), cmp.Compare(staying[b.Zone], staying[a.Zone]))
	})
	return members
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// onlyZonesInTheWay says whether no drain could start, although all that was launched is usable.
func (l *loop) onlyZonesInTheWay() bool {
	return len(l.going()) == 0 && l.capacity() >= l.size() && l.findings.Unproven == "" && l.unlaunchable == nil &&
		!slices.ContainsFunc(l.members, func(m *member) bool { return !m.known })
}

// sparesForZones returns the spare capacity that may yet reach a node's zone: at most one instance for each zone.
func (l *loop) sparesForZones(todo []*member) int32 {
	if !l.onlyZonesInTheWay() || slices.ContainsFunc(todo, l.reachable) {
		return 0
	}
	zones := l.group.AvailabilityZones
	for _, m := range todo {
		if slices.Contains(zones, m.Zone) && l.loan.Spare < int32(len(zones))*m.units() {
			return l.loan.Spare + m.units()
		}
	}
	l.run.ZonesTried = true
	l.recheckAt(l.now)
	return 0
}

func sayStranded(stranded []*member) *Standing {
	var all []string
	for _, m := range stranded {
		all = append(all, fmt.Sprintf("%s is left, because pod %s is bound to zone %s", m, m.ZoneBound, m.Zone))
	}
	return held("%s, where no other node can be had; move the pod, or let the group launch there and give the annotation %s a new value",
		v1beta1.BoundedList(all, "; ", maxWorded), v1beta1.AnnotationRetryInstanceRefresh).forPerson()
}
