package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// busy and held word a step of the loop: one that goes on by itself, and one that something holds.
func busy(format string, args ...any) *Standing {
	return stands(v1beta1.ReasonInProgress, format, args...)
}
func held(format string, args ...any) *Standing {
	return stands(v1beta1.ReasonWaitingForNodes, format, args...)
}

// again has the next step decided at once.
func again() *Standing {
	return &Standing{Reason: v1beta1.ReasonInProgress, RecheckIn: time.Millisecond}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func list(members []*member) string {
	var all []string
	for _, m := range members {
		all = append(all, m.String())
	}
	return v1beta1.BoundedList(all, ", ", maxWorded)
}

func (l *loop) heldByPods(why string) *Standing {
	s := held("%s", why)
	s.NeedsPerson = l.findings.Lasting
	return s
}

func (l *loop) awaitSuccessors() *Standing {
	const what = "waiting for the successors of the moved pods; %s"
	if l.findings.Lasting {
		return held(what, l.findings.Unproven).forPerson()
	}
	return busy(what, l.findings.Unproven)
}

// awaitDrains says what the nodes that are going wait for.
func (l *loop) awaitDrains() *Standing {
	going := l.going()
	if i := slices.IndexFunc(going, func(m *member) bool { return m.Overdue }); i >= 0 {
		return held("the drain of %s has been blocked for longer than %s, and goes on once that lifts: %s", going[i],
			plan.Path("nodes.drainTimeout"), going[i].Blocked).forPerson()
	}
	if l.findings.Unproven != "" && (l.findings.Lasting || slices.ContainsFunc(going, func(m *member) bool { return m.Pods == 0 })) {
		return l.awaitSuccessors()
	}
	if i := slices.IndexFunc(going, func(m *member) bool { return m.Blocked != "" }); i >= 0 {
		return busy("draining %s: %s", going[i], going[i].Blocked)
	}
	return busy("draining %s", list(going))
}

// awaitCapacity says what keeps the group from having the usable nodes that the next step needs.
func (l *loop) awaitCapacity() *Standing {
	for _, m := range l.members {
		switch {
		case m.old && !m.arrived || m.going || m.State.Stage == sdk.Standby || l.usable(m):
		case m.Interrupted:
			return busy("waiting for the replacement of %s, which AWS is taking", m)
		case m.Late != "":
			return held("%s", m.Late).forPerson()
		case m.Unusable == "" && !m.ServingSince.IsZero():
			return busy("%s is warming up until %s", m, stamp(m.ServingSince.Add(l.warmUp())))
		default:
			return busy("waiting for the new instance %s to become a usable node%s", m.ID, afterColon(m.Unusable))
		}
	}
	switch {
	case units(l.members...) < l.size() && l.group.LastLaunchFailure != "":
		return held("AWS cannot launch an instance: %s", l.group.LastLaunchFailure)
	case l.findings.Unproven != "":
		return l.awaitSuccessors()
	case l.interrupted() > 0:
		return busy("waiting for the drain of the nodes that AWS is taking")
	}
	return cmp.Or(l.unlaunchable, busy("waiting for AWS to launch an instance"))
}
