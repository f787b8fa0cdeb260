package rollout

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// openCalendar works out once whether a window is open. An error keeps them all closed.
func (r *rollout) openCalendar() {
	var err error
	if r.calendar, err = NewCalendar(r.want.InstanceRefresh, r.Now); err != nil {
		r.out.Invalid = stands(v1beta1.ReasonInvalidWindow, "%v", err).forPerson()
	}
}

// closedWindow returns nil while a rollout may move.
func (r *rollout) closedWindow() *Standing {
	if r.out.Invalid != nil {
		return new(*r.out.Invalid)
	}
	opening := r.calendar.Opening(r.Now)
	if !opening.After(r.Now) {
		return nil
	}
	return &Standing{
		Reason: v1beta1.ReasonWaitingForWindow, Message: "the next window opens at " + stamp(opening),
		RecheckIn: opening.Sub(r.Now), NextWindow: opening,
	}
}

// watchWindow is closedWindow for a rollout that has started, which must also be planned when the window closes.
func (r *rollout) watchWindow() *Standing {
	s := r.closedWindow()
	if closing := r.calendar.closing(r.Now); s == nil && !closing.IsZero() {
		r.books.recheckAt(closing)
	}
	return s
}

// windowGate lets a group go back at any time, and take a source that replaces no instance.
func (r *rollout) windowGate() *Standing {
	s := r.closedWindow()
	if s == nil || r.record.State != stateDue || r.record.Undo || r.undoes() {
		return nil
	}
	s.Message = fmt.Sprintf("the rollout of %s waits: %s", r.describeDeclared(), s.Message)
	return s
}

// refreshWindow returns nil unless AWS's refresh is to stand still for a window. One that has taken its last instance goes on.
func (r *rollout) refreshWindow() *Standing {
	if r.record.Undo || r.ours != nil && (stopping(r.ours) || r.ours.Status == types.InstanceRefreshStatusBaking) {
		return nil
	}
	return r.watchWindow()
}

// awaitsWindow says whether a retirement can wait for the next window, and still have its time there.
func (r *rollout) awaitsWindow(need nodes.Need) bool {
	s, settings := r.closedWindow(), plan.OrZero(r.want.Nodes)
	if need.Reason != nodes.Retirement || s == nil || s.NextWindow.IsZero() {
		return false
	}
	r.books.recheckAt(s.NextWindow)
	return s.NextWindow.Add(plan.OrZero(settings.JoinTimeout).Duration + plan.OrZero(settings.DrainTimeout).Duration).Before(need.Deadline)
}

// closeWindow tells the loop which of its old nodes must wait for the next window.
func (r *rollout) closeWindow(l *loop) {
	closed := r.watchWindow()
	// The spare of a rollout that an edit has superseded is kept for the one that is due.
	if l.run.Request && !l.run.Back && l.loan.Spare > 0 && r.record.State == stateDue {
		l.closed = closed
	}
	for _, m := range l.members {
		m.outOfHours = closed != nil && (m.outdated && !m.asked && !l.run.Undo || r.awaitsWindow(m.need))
		if m.outOfHours || l.run.Request && r.awaitsWindow(r.Nodes.Needs[m.ID]) {
			l.closed = closed
		}
	}
}

// mustWait says whether a node is left for the next window. A drain that has begun to evict is finished, unless it is stuck.
func (m *member) mustWait() bool {
	return m.outOfHours && (!m.going || m.Stuck || !m.Evicting && !m.Drained)
}

// windDown ends the spares that are empty. It returns the closed window once there is none.
func (l *loop) windDown() *Standing {
	empty := slices.ContainsFunc(l.members, func(m *member) bool { return m.going || l.mayShed(m) })
	unfilled := units(l.members...) < l.size() ||
		slices.ContainsFunc(l.members, func(m *member) bool { return m.isNew && (!m.known || m.State.Joining()) })
	if l.loan.Spare > 0 && (empty || unfilled) {
		return l.shed()
	}
	l.resting = true
	return l.closed
}

// leaveForNextWindow gives back the nodes whose drains a gate holds. The closed window is then all that there is to say,
// except for a pause.
func (l *loop) leaveForNextWindow(gate *Standing) *Standing {
	for _, m := range l.going() {
		m.going = !m.outOfHours
	}
	if l.resting = len(l.going()) == 0; gate.Reason == v1beta1.ReasonPaused || gate.NeedsPerson {
		return gate
	}
	return l.closed
}
