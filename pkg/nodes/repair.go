package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	defaultRepairAfter = 15 * time.Minute
	// maxUnhealthy is a percentage. More than that points to a cause that new instances would share.
	maxUnhealthy = 20
	// maxAttempts is how many replacements may fail in a row.
	maxAttempts = 3
	// seriesEnd is how long after the last repair a healthy group forgets them.
	seriesEnd = time.Hour
)

func (r *reconciliation) repairs() bool { return plan.OrZero(r.settings()).Repair != nil }

func (r *reconciliation) repairAfter() time.Duration {
	return cmp.Or(plan.OrZero(plan.OrZero(plan.OrZero(r.settings()).Repair).After).Duration, defaultRepairAfter)
}

// findNeeds lists the instances that the replacement loop is to take, although no rollout asks for that.
func (r *reconciliation) findNeeds() map[string]Need {
	needs := map[string]Need{}
	if r.settings() != nil {
		for id, due := range r.retirements {
			needs[id] = due.Need
		}
	}
	for _, a := range r.dueForRepair() {
		cause := "it has not been Ready for " + shortDuration(r.repairAfter())
		if r.view.nodes[a.instanceID] == nil {
			cause = "it has not joined the cluster"
		}
		if r.notices[a.instanceID] == nil {
			needs[a.instanceID] = Need{Reason: Repair, Cause: cause}
		}
	}
	for id, d := range r.drains {
		// A node that is Ready again must not end with its pods.
		dead := d.active && !d.noticed && (d.reason == Repair && needs[id].Reason == Repair || r.heldToLeave(id) && r.underRepair(id))
		if d.dead && !dead {
			d.finished, d.listAt = false, time.Time{}
		}
		d.dead = dead
	}
	return needs
}

func (r *reconciliation) underRepair(id string) bool {
	return slices.Contains(plan.OrZero(r.series).Instances, id)
}

// dueForRepair applies the brakes, and notes which one holds.
func (r *reconciliation) dueForRepair() []ailment {
	if !r.repairs() || !r.view.answers() {
		return nil
	}
	all, serving := r.ailments()
	r.trackSeries(all)
	series := plan.OrZero(r.series)
	isReplacement := func(a ailment) bool {
		return r.series != nil && !a.born.Before(series.FirstTime.Time) && !r.underRepair(a.instanceID)
	}
	due := slices.DeleteFunc(slices.Clone(all), func(a ailment) bool { return a.dead.IsZero() || !r.reached(a.dead) })
	switch limit := (serving*maxUnhealthy + 99) / 100; {
	case len(all) > limit:
		r.repairHold = &problem{"TooManyUnhealthy", fmt.Sprintf(
			"nothing is repaired while over %d%% of the group is unhealthy (%d of %d instances)", maxUnhealthy, len(all), serving)}
		return nil
	case r.confirmed != r.cluster.address:
		r.repairHold = &problem{reasonNoNodes, "nothing is repaired, because the cluster has never shown a node of this group"}
		return nil
	case !slices.ContainsFunc(due, isReplacement):
		return due
	}
	switch next := series.LastTime.Add(r.repairAfter() << min(series.Attempts, maxAttempts)); {
	case series.Attempts >= maxAttempts:
		r.repairHold = &problem{"RepairStopped", fmt.Sprintf("repair has stopped, because %d replacements failed too: "+
			"mend the launch source, or replace the instance by hand", series.Attempts)}
	case !r.reached(next):
		r.repairHold = &problem{"RepairBackingOff", "a replacement has failed too, so the next repair waits until " + stamp(next)}
	default:
		return due
	}
	return slices.DeleteFunc(due, func(a ailment) bool { return !r.underRepair(a.instanceID) })
}

// trackSeries counts each repair once, when its drain is ordered.
func (r *reconciliation) trackSeries(all []ailment) {
	source := plan.Digest([]string{plan.Digest(r.group.LaunchTemplate), plan.Digest(r.group.MixedInstancesPolicy),
		plan.OrZero(r.group.LaunchConfigurationName)})
	s := r.series.DeepCopy() // The last report shares it.
	if s != nil && (s.Source != source || len(all) == 0 && r.surplus() >= 0 && r.reached(s.LastTime.Add(seriesEnd))) {
		s = nil
	}
	for _, a := range all {
		if r.orderFor(a.instanceID).Reason != Repair || slices.Contains(plan.OrZero(s).Instances, a.instanceID) {
			continue
		}
		if s == nil {
			s = &v1beta1.Repairs{Attempts: 1, FirstTime: inSeconds(r.now), Source: source}
		} else if !a.born.Before(s.FirstTime.Time) {
			s.Attempts++
		}
		s.LastTime, s.Instances = inSeconds(r.now), append(s.Instances, a.instanceID)
	}
	if r.series = s; s != nil {
		s.Instances = slices.DeleteFunc(s.Instances, func(id string) bool {
			i, listed := find(r.instances, id)
			return !listed || r.view.nodes[id].isReady() && !i.State.Leaving()
		})
	}
}

// evictedLongEnough bounds the drain of a dead node, whose pods may never finish.
func (r *reconciliation) evictedLongEnough(d *drain) bool {
	return d.dead && (r.heldToLeave(d.instanceID) || r.reached(d.started.Add(min(2*r.Timing.Lag, r.drainTimeout()))))
}
