package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// The preferences of an instance refresh keep their meaning in the loop.

const (
	defaultBatchPercentage = 10
	defaultCheckpointDelay = time.Hour

	// protectedLimit is how long AWS lets a refresh wait for protected or standby instances.
	protectedLimit = time.Hour

	// The choices for those instances. Any other replaces them.
	ignore = "Ignore"
	wait   = "Wait"
)

func seconds(n *int32) time.Duration { return time.Duration(plan.OrZero(n)) * time.Second }

// healthy returns the percentages of the preferences, or else of the maintenance policy.
func (l *loop) healthy() (least, most *int32) {
	least, most = l.prefs.MinHealthyPercentage, l.prefs.MaxHealthyPercentage
	if policy := l.group.InstanceMaintenancePolicy; policy != nil && policy.MinHealthyPercentage >= 0 {
		least, most = cmp.Or(least, &policy.MinHealthyPercentage), cmp.Or(most, &policy.MaxHealthyPercentage)
	}
	return least, most
}

// shortWay is for a group that cannot grow: drain, end, and let AWS replace.
func (l *loop) shortWay() bool {
	least, most := l.healthy()
	return plan.OrZero(most) == 100 && least != nil && *least < 100
}

// batch is the capacity that may be replaced at once. One instance always may.
func (l *loop) batch() int32 {
	percentage := int32(defaultBatchPercentage)
	switch least, most := l.healthy(); {
	case !l.run.Proven:
		return 1
	case plan.OrZero(most) > 100:
		percentage = *most - 100
	case least != nil:
		percentage = 100 - *least
	}
	return max(int32(int64(l.base())*int64(percentage)/100), 1)
}

// dip is how far the capacity may fall below the group's own size.
func (l *loop) dip() int32 {
	if !l.shortWay() {
		return 0
	}
	return max(l.batch(), units(l.going()...))
}

func (l *loop) warmUp() time.Duration {
	byDefault := l.group.DefaultInstanceWarmup
	if plan.OrZero(byDefault) < 0 {
		byDefault = nil
	}
	return seconds(cmp.Or(l.prefs.InstanceWarmup, byDefault, l.group.HealthCheckGracePeriod))
}

// choiceFor says what the preferences make of an instance that is protected or in standby.
func (l *loop) choiceFor(m *member) string {
	switch {
	case m.asked || l.run.Undo:
	case m.State.Stage == sdk.Standby:
		return cmp.Or(l.prefs.StandbyInstances, wait)
	case m.Protected:
		return cmp.Or(l.prefs.ScaleInProtectedInstances, wait)
	}
	return ""
}

// todo returns the old instances that may go now, in order. later says why others may not, if there are any.
func (l *loop) todo() (todo []*member, later *Standing) {
	allowed, later := l.checkpoint()
	var protected, stranded, launching []*member
	for _, m := range l.ordered(l.where(func(m *member) bool { return m.old && !m.dead() })) {
		switch {
		case !m.asked && allowed <= 0:
		case l.choiceFor(m) == wait:
			protected = append(protected, m)
		case !m.State.Serving() && m.State.Stage != sdk.Standby:
			launching = append(launching, m)
		case l.run.ZonesTried && !m.going && !l.reachable(m):
			stranded = append(stranded, m)
		default:
			if todo = append(todo, m); !m.asked {
				allowed--
			}
		}
	}
	switch {
	case len(todo) > 0:
		l.run.ProtectedAt = 0
	case len(launching) > 0:
		later = busy("waiting for %s to enter service, before it is replaced", launching[0])
	case len(stranded) > 0:
		later = sayStranded(stranded)
	case len(protected) > 0:
		later = l.awaitProtected(protected)
	}
	return todo, later
}

func (l *loop) awaitProtected(protected []*member) *Standing {
	l.run.ProtectedAt = cmp.Or(l.run.ProtectedAt, l.now.Unix())
	s := held("protected from scale-in or in standby: %s; lift that, or set %s or standbyInstances", list(protected),
		plan.Path("instanceRefresh.preferences.scaleInProtectedInstances"))
	s.NeedsPerson = l.reached(time.Unix(l.run.ProtectedAt, 0).Add(protectedLimit))
	return s
}

// checkpoint returns how many instances may be replaced before the next one. While the run waits at one, it says so.
func (l *loop) checkpoint() (allowed int32, waiting *Standing) {
	all, done := l.prefs.CheckpointPercentages, l.run.Total-l.remaining()
	if len(all) == 0 || l.run.Undo || l.remaining() == 0 {
		return l.run.Total, nil
	}
	count := func(checkpoint int) int32 { return (l.run.Total*all[checkpoint] + 99) / 100 }
	next := slices.IndexFunc(all, func(percentage int32) bool { return (l.run.Total*percentage+99)/100 > done })
	switch {
	case next < 0:
		return 0, nil // A last checkpoint under 100 ends the rollout.
	case next > l.run.Checkpoint:
		delay := defaultCheckpointDelay
		if l.prefs.CheckpointDelay != nil {
			delay = seconds(l.prefs.CheckpointDelay)
		}
		l.run.CheckpointAt = cmp.Or(l.run.CheckpointAt, l.now.Unix()+1)
		if until := time.Unix(l.run.CheckpointAt, 0).Add(delay); !l.reached(until) {
			return 0, busy("waiting at the checkpoint of %d%% until %s", all[next-1], stamp(until))
		}
		l.run.Checkpoint, l.run.CheckpointAt = next, 0
	}
	return count(next) - done, nil
}

// bake waits at the end, while the pods and the alarms can still fail the rollout.
func (l *loop) bake() *Standing {
	if seconds(l.prefs.BakeTime) == 0 {
		return nil
	}
	l.run.BakeAt = cmp.Or(l.run.BakeAt, l.now.Unix()+1)
	until := time.Unix(l.run.BakeAt, 0).Add(seconds(l.prefs.BakeTime))
	if l.baking = !l.reached(until); l.baking {
		return busy("baking until %s", stamp(until))
	}
	return nil
}
