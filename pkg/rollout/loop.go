package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// The replacement loop takes a group's old nodes away one batch at a time: spare, usable, drain,
// prove, end. Until its end, an old node can be given back by an uncordon, so stopping is always safe.

// A loop is one step of that, for a rollout, its way back, or a request.
type loop struct {
	*account

	run      *plan.Run
	findings nodes.Findings
	prefs    v1beta1.RefreshPreferences

	// members are the instances that are not leaving.
	members []*member

	// unlaunchable says why the group would not launch what the run wants yet, if so.
	unlaunchable *Standing

	// moving is true if the drains may evict, and resting if the nodes need no marks.
	moving, resting bool
	baking          bool
	// onlyUrgent is true while a gate holds all but retirements and repairs.
	onlyUrgent bool
	// closed is set while some old node waits for a window.
	closed *Standing
}

// A member is one of the group's instances, and what the run makes of it.
type member struct {
	sdk.Instance
	nodes.Facts

	// known is false until the nodes' controller has seen the instance.
	known bool
	// old is true if it is to go, and isNew if it must show that it works. One that is neither just stays.
	old, isNew bool
	// asked is true if it is to go for a reason of its own, which need gives. wasNew is true if the run launched it.
	asked, wasNew bool
	need          nodes.Need
	// arrived is true if it is old although it came after the start.
	arrived bool
	// outOfHours is true if it may be taken only in a window, and none is open.
	outOfHours bool
	// outdated is true if it counts towards a rollout's progress.
	outdated bool
	going    bool
}

func (m *member) String() string {
	if m.Name == "" {
		return "instance " + m.ID
	}
	return fmt.Sprintf("node %s (%s)", m.Name, m.ID)
}

// units is what the instance counts for in the desired capacity.
func (m *member) units() int32 {
	if m.State.Stage == sdk.Standby {
		return 0
	}
	return m.Weight
}

// short keeps the record small. Two instances of a group are unlikely to share these 32 bits.
func short(instanceID string) string { return plan.Digest(instanceID)[:8] }

// IsOld says whether a run set out to replace an instance.
func IsOld(run plan.Run, instanceID string) bool { return run.Old.Has(short(instanceID)) }

// sort finds out what each instance is to the run. wanted says whether an instance runs the source that the run brings.
func (l *loop) sort(wanted func(sdk.Instance) bool, asked map[string]nodes.Need) {
	old, kept := l.run.Old.Items(), l.run.Kept.Items()
	for _, i := range l.active() {
		_, wasOld := slices.BinarySearch(old, short(i.ID))
		_, wasKept := slices.BinarySearch(kept, short(i.ID))
		m := &member{Instance: i, going: l.run.Going.Has(i.ID)}
		l.members = append(l.members, m)
		if m.Facts, m.known = l.findings.Nodes[i.ID]; m.Interrupted && !m.going {
			continue // It goes without the loop.
		}
		m.arrived = !wasOld && !wasKept && !wanted(i)
		m.isNew = !wasOld && !wasKept && !m.arrived
		if need := asked[i.ID]; need.Reason != "" && !l.onTrial(m, need) {
			m.need, m.asked, m.wasNew, m.isNew = need, true, m.isNew, false
		}
		m.outdated = (wasOld || m.arrived) && l.choiceFor(m) != ignore
		m.old = m.outdated || m.asked
	}
	l.run.Total = max(l.run.Total, l.remaining())
}

// onTrial says whether a new instance must first show that it runs pods, whatever else it is to go for.
func (l *loop) onTrial(m *member, need nodes.Need) bool {
	if need.Reason == nodes.Repair {
		// A rollout's own new node that dies is evidence against the source, and must not be repaired away.
		return m.isNew && !l.run.Request && !l.run.Back
	}
	return m.isNew && !m.going && (!l.usable(m) || l.findings.Unproven != "")
}

func (l *loop) where(match func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(l.members), func(m *member) bool { return !match(m) })
}

func (l *loop) going() []*member { return l.where(func(m *member) bool { return m.going }) }

func (l *loop) remaining() int32 {
	return int32(len(l.where(func(m *member) bool { return m.outdated })))
}

func units(members ...*member) (sum int32) {
	for _, m := range members {
		sum += m.units()
	}
	return sum
}

// usable says whether an instance that stays can take pods. One that was broken before the run cannot hold it up.
func (l *loop) usable(m *member) bool {
	switch {
	case !m.State.Serving() || !m.known || m.going || m.Interrupted:
		return false
	case m.isNew:
		return m.Unusable == "" && !m.ServingSince.IsZero() && l.reached(m.ServingSince.Add(l.warmUp()))
	}
	return m.Unusable == "" || m.Late != "" && !m.arrived
}

// counts says whether an instance is part of the capacity that pods can rely on. An old one is replaced one for one, whatever its state.
func (l *loop) counts(m *member) bool {
	return l.usable(m) || m.old && !m.arrived && !m.going && m.State.Serving()
}

func (l *loop) capacity() int32 { return units(l.where(l.counts)...) }

// advance takes the next step. It returns nil once the run has nothing left to do.
func (l *loop) advance() *Standing {
	todo, later := l.todo()
	waits := l.closed != nil && (len(todo) > 0 || later != nil || l.run.Request)
	todo, dead := l.urgentFirst(slices.DeleteFunc(todo, (*member).mustWait)), l.where((*member).dead)
	l.run.Shedding = l.run.Shedding && len(todo)+len(dead) == 0 && !l.onlyUrgent
	for _, m := range l.going() {
		m.going = m.dead() || (slices.Contains(todo, m) || l.run.Shedding && l.loan.Spare > 0) && l.hasSomewhere(m)
	}
	if len(todo)+len(dead) > 0 || later != nil || waits {
		l.run.ClosingAt, l.resting = 0, false
	}
	if l.remaining() > 0 && (len(todo) > 0 || later != nil) {
		l.run.BakeAt = 0
	}
	if s := l.repair(dead); s != nil {
		return s
	}
	switch {
	case len(todo) > 0:
		return l.replace(todo)
	case len(dead) > 0 || l.onlyUrgent:
		return l.awaitCapacity()
	case waits:
		return l.windDown()
	case l.run.Trial:
		return l.tryOut()
	case l.loan.Spare > 0:
		return l.shed()
	case later != nil:
		l.resting = later.NeedsPerson
		return later
	}
	return l.finish()
}

// replace moves a batch on. todo has the old instances that may go, in order.
func (l *loop) replace(todo []*member) *Standing {
	l.noteProof()
	covered := l.capacity() >= min(l.base(), l.run.Floor)-l.dip()
	if !covered && l.findings.Homeless {
		// The new capacity has gone, and pods have nowhere else to run.
		for _, m := range l.going() {
			m.going = false
		}
	}
	l.moving = covered
	if s := l.endDrained(); s != nil {
		return s
	}
	if l.take(todo) {
		l.moving, covered = true, true
	}
	if s := l.addSpares(todo, covered); s != nil {
		return s
	}
	if len(l.going()) > 0 && covered && !l.lacksSpare() {
		return l.awaitDrains()
	}
	return l.awaitCapacity()
}

// noteProof ends the first batch, which is one node, once pods have run on the new source.
func (l *loop) noteProof() {
	hasPods := slices.ContainsFunc(l.members, func(m *member) bool { return m.old && m.Pods > 0 })
	l.run.Proven = l.run.Proven ||
		l.run.Progressed && l.capacity() >= l.base() && l.findings.Unproven == "" && (l.findings.Tried || !hasPods)
}

// lacksSpare says whether a drained node only waits for the capacity that takes its place.
func (l *loop) lacksSpare() bool {
	drained := slices.ContainsFunc(l.going(), func(m *member) bool { return m.Drained })
	return drained && !l.shortWay() && (l.loan.Spare < units(l.going()...) || l.capacity() < l.base())
}

// endDrained ends an instance whose pods have moved, and run.
func (l *loop) endDrained() *Standing {
	for _, m := range l.going() {
		switch {
		case !m.Drained || l.capacity() < l.base()-l.dip():
		case l.loan.Spare >= m.units() && l.findings.Unproven == "":
			return l.end(m)
		case l.loan.Spare < m.units() && l.shortWay() && l.unlaunchable == nil:
			return l.end(m) // Its pods may have nowhere to go until AWS has replaced it.
		}
	}
	return nil
}

// take starts the drains that the capacity allows, and says whether there were any.
func (l *loop) take(todo []*member) (took bool) {
	if l.findings.Unproven != "" || l.shortWay() && (l.unlaunchable != nil || l.capacity()+units(l.going()...) < l.base()) {
		return false
	}
	// An old node may go only once the new source has brought up a node that works.
	shown := l.run.Undo || l.shortWay() || slices.ContainsFunc(l.members, func(m *member) bool { return !m.old && l.usable(m) })
	for _, m := range todo {
		taken, left := units(l.going()...), l.capacity()
		if l.counts(m) {
			left -= m.units()
		}
		switch {
		case m.going || !m.known || !shown && !m.arrived && !m.wasNew && m.units() > 0 || !l.reachable(m):
		case !l.fits(m, 0):
		case !l.shortWay() && (l.loan.Spare < taken+m.units() || left < l.base()):
		default:
			m.going, l.run.Floor, took = true, l.base(), true
		}
	}
	return took
}

// addSpares launches for the next batch, once this one is over or blocked.
func (l *loop) addSpares(todo []*member, covered bool) *Standing {
	going := l.going()
	blocked := !slices.ContainsFunc(going, func(m *member) bool { return m.Blocked == "" }) && units(going...) < l.batch()
	if l.shortWay() {
		l.run.ZonesTried = l.run.ZonesTried || l.onlyZonesInTheWay()
		return nil
	}
	if len(going) > 0 && covered && !l.lacksSpare() && !blocked {
		return nil
	}
	want := units(going...)
	for _, m := range todo {
		if !m.going && (want == 0 || want+m.units() <= l.batch()) {
			want += m.units()
		}
	}
	if want += l.run.Inherited; l.loan.Spare >= want {
		want = l.sparesForZones(todo)
	}
	if l.loan.Spare >= want {
		return nil
	}
	if l.unlaunchable != nil {
		return l.unlaunchable
	}
	return l.addSpare(want - l.loan.Spare)
}

// tryOut has an empty group prove its source with one instance, for the sake of later waves.
func (l *loop) tryOut() *Standing {
	switch {
	case slices.ContainsFunc(l.members, l.usable):
		s := l.bake()
		l.run.Trial = s != nil
		return cmp.Or(s, again())
	case l.unlaunchable != nil:
		return l.unlaunchable
	case l.size() == 0:
		return l.addSpare(1)
	}
	return l.awaitCapacity()
}

// finish ends a run that has no instance left to replace.
func (l *loop) finish() *Standing {
	if !l.run.Undo && !l.run.Request && l.run.ClosingAt == 0 {
		failing := slices.ContainsFunc(l.members, func(m *member) bool { return m.isNew && m.State.Serving() && !l.usable(m) })
		if failing || l.run.BakeAt == 0 && l.shortWay() && l.capacity() < l.base() || l.findings.Unproven != "" {
			return l.awaitCapacity()
		}
		if s := l.bake(); s != nil {
			return s
		}
	}
	if l.unlaunchable != nil {
		return l.unlaunchable
	}
	l.run.ClosingAt, l.resting = cmp.Or(l.run.ClosingAt, l.now.Unix()+1), true
	switch {
	case l.owes():
		return busy("putting the group's settings back")
	case slices.ContainsFunc(l.group.Members, func(i sdk.Instance) bool { return l.loan.Ended.Has(i.ID) && !i.State.Retained }):
		return busy("waiting for the last instance to end")
	case l.findings.Marked && !l.reached(time.Unix(l.run.ClosingAt, 0).Add(l.lag)):
		return busy("taking the marks off the nodes")
	}
	return nil
}

// orders says what the nodes' controller is to do for the run.
func (l *loop) orders(need nodes.Need) nodes.Orders {
	o := nodes.Orders{Run: l.run.ID, Still: !l.moving, Resting: l.resting, Undo: l.run.Undo}
	covered := l.loan.Spare >= units(l.where(func(m *member) bool { return m.going && !m.dead() })...)
	for _, m := range l.members {
		switch {
		case m.old:
			o.Old = append(o.Old, m.ID)
		case m.isNew:
			o.New = append(o.New, m.ID)
		}
		order := nodes.DrainOrder{InstanceID: m.ID, Need: need, Spare: m.isNew || l.run.Back || m.dead(), Covered: covered && !m.dead()}
		switch {
		case !m.going:
			continue
		case m.asked:
			order.Need = m.need
		case l.findings.Run == "" && !m.old:
			order.Need = nodes.Need{} // Why it goes is not known until the nodes have been read again.
		case !m.old:
			order.Need = nodes.Need{Cause: "the group has a spare instance"}
		}
		o.Drains = append(o.Drains, order)
	}
	return o
}
