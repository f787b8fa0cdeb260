package group

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// describeHarm says of each step whether its nodes are drained, and gives it a warning for
// each field whose change makes AWS terminate instances.
func (p *planner) describeHarm(steps []step) {
	for i := range steps {
		s := &steps[i]
		s.Drained = s.Action != actionDeleteHook && p.drains(s.Harm)
		p.describeHarm(s.Parts)
		// A deletion and a rollout are asked for by name, and have events of their own.
		if s.Operation == "" || s.Deletes || s.Rollout || s.Source == rollout.SourceRefreshes {
			continue
		}
		// A step's harm is that of its worst part, so only the parts tell which fields do it.
		for _, part := range s.Parts {
			s.Disruptions = append(s.Disruptions, part.Disruptions...)
		}
		if len(s.Disruptions) == 0 {
			s.Disruptions = disruptions(*s)
		}
	}
}

func disruptions(s step) []string {
	var messages []string
	if s.Warning != "" {
		messages = append(messages, s.Warning)
	}
	if s.Harm != plan.ReplacesInstances && s.Harm != plan.TerminatesInstances {
		return messages
	}
	for _, c := range s.Changes {
		if effect := effectOf(c); effect != "" {
			messages = append(messages,
				fmt.Sprintf("%s: changing from %s to %s, so AWS %s %s", c.Path, c.Observed, c.Desired, effect, plan.Manner(s.Drained)))
		}
	}
	if len(messages) == 0 {
		messages = append(messages, fmt.Sprintf("%s: after this change AWS %s %s", v1beta1.BoundedList(plan.Paths(s.Changes), ", ", 3),
			s.Harm, plan.Manner(s.Drained)))
	}
	return messages
}

// effectOf says what a change in a harmful step does, or "" for one that only travels with it.
func effectOf(c plan.Change) string {
	switch c.Path[strings.LastIndex(c.Path, ".")+1:] {
	case "desiredCapacity", "desiredCapacityType":
		return "terminates the instances above the new size"
	case "maxInstanceLifetime":
		return "terminates and replaces the instances that are older"
	case "onDemandBaseCapacity", "onDemandPercentageAboveBaseCapacity", "distributionSegments":
		return "terminates and replaces instances to reach the new split of On-Demand and Spot"
	case "vpcZoneIdentifier", "availabilityZones", "availabilityZoneIDs":
		return "terminates and replaces the instances in " + lostPlaces(c)
	default:
		return ""
	}
}

// lostPlaces names the subnets or zones that a change removes.
func lostPlaces(c plan.Change) string {
	var before, after []string
	if json.Unmarshal([]byte(c.Observed), &before) != nil || json.Unmarshal([]byte(c.Desired), &after) != nil {
		return "the places that the group loses" // A very long list is cut short in a Change.
	}
	return v1beta1.BoundedList(slices.DeleteFunc(before, func(place string) bool { return slices.Contains(after, place) }), ", ", 10)
}
