package group

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const actionUpdate = "update the group"

type updateInput = autoscaling.UpdateAutoScalingGroupInput

// A part is a share of an UpdateAutoScalingGroup call that AWS would also take alone.
type part struct {
	plan.Delta

	apply   func(*updateInput)
	warning string
}

// join makes one part of those that have changes.
func join(parts ...part) part {
	var all part
	for _, p := range parts {
		if p.Changed() {
			all.Merge(p.Delta)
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
func (p *planner) update(settings []part, launch launch, capacity part) {
	// The sizes mean something else in a new unit: one without the other would
	// resize the group by a multiple.
	switch {
	case !launch.changesUnits && !p.unitChanges():
		settings = append(settings, launch.part, capacity)
	case launch.held:
		p.hold(capacity.Changes...)
	default:
		settings = append(settings, join(launch.part, capacity))
	}
	all := join(settings...)
	if !all.Changed() {
		return
	}
	s := p.updateStep(all)
	for _, one := range settings {
		if one.Changed() && len(one.Changes) < len(all.Changes) {
			s.Parts = append(s.Parts, p.updateStep(one))
		}
	}
	p.add(s)
}

func (p *planner) updateStep(c part) step {
	in := &updateInput{AutoScalingGroupName: &p.Name}
	c.apply(in)
	return step{
		Action:    actionUpdate,
		Changes:   c.Changes,
		Call:      plan.Call(Writer.UpdateAutoScalingGroup, in),
		Succeeded: c.Release,
		Warning:   c.warning,
	}
}
