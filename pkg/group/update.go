package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const actionUpdate = "update the group"

type updateInput = autoscaling.UpdateAutoScalingGroupInput

// A part is a share of an UpdateAutoScalingGroup call that AWS would also take alone.
type part struct {
	plan.Delta

	apply   func(*updateInput)
	harm    plan.Harm
	warning string

	// pieces make the same changes in smaller calls, if there is a reason to try those.
	pieces []part
}

// doing returns the part with the harm that its changes do.
func (c part) doing(level plan.Harm) part {
	c.harm = level
	return c
}

// changedParts drops the parts that have no changes, in place.
func changedParts(parts []part) []part {
	return slices.DeleteFunc(parts, func(c part) bool { return !c.Changed() })
}

// join makes one part of those that have changes.
func join(parts ...part) part {
	var all part
	for _, p := range parts {
		if p.Changed() {
			all.Merge(p.Delta)
			all.harm = max(all.harm, p.harm)
			all.warning += p.warning
		}
	}
	all.apply = func(in *updateInput) {
		for _, p := range parts {
			if p.Changed() {
				p.apply(in)
			}
		}
	}
	return all
}

// update makes one call of everything that differs.
func (p *planner) update(settings []part) {
	launch, capacity := p.launch, p.capacity()
	p.resizes = capacity.Changed()

	// New weights or a new unit change what the sizes count. Sending one without
	// the other would resize the group by a multiple, so they travel together.
	switch {
	case !launch.changesUnits && !p.unitChanges():
		settings = append(settings, launch.part, capacity)
	case launch.held:
		p.wait("for the launch source, which changes what the sizes count", capacity.Changes...)
	default:
		settings = append(settings, join(launch.part, capacity))
	}
	switch changed := changedParts(settings); len(changed) {
	case 0:
	case 1:
		p.add(p.updateStep(changed[0]))
	default:
		all := join(changed...)
		all.pieces = changed
		p.add(p.updateStep(all))
	}
}

func (p *planner) updateStep(c part) step {
	in := &updateInput{AutoScalingGroupName: &p.Name}
	c.apply(in)
	s := plan.NewStep(actionUpdate, Writer.UpdateAutoScalingGroup, in)
	s.Changes, s.Succeeded, s.Harm, s.Warning = c.Changes, c.Release, c.harm, c.warning
	for _, piece := range c.pieces {
		s.Parts = append(s.Parts, p.updateStep(piece))
	}
	return s
}
