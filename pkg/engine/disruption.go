package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
)

// disruptionWarnings returns the events to record before a step's call: one for each
// field whose change makes AWS terminate instances.
func disruptionWarnings[W any](s plan.Step[W]) []event.Event {
	// A deletion and a rollout are asked for by name, and have events of their own.
	if s.Operation == "" || s.Deletes || s.Source == group.SourceRefreshes {
		return nil
	}
	var events []event.Event
	// A step's harm is that of its worst part, so only the parts tell which fields do it.
	for _, part := range s.Parts {
		events = append(events, disruptionWarnings(part)...)
	}
	if len(events) > 0 {
		return events
	}
	for _, message := range disruptions(s) {
		events = append(events, event.Warning(reasonDisruptive, errors.New(message)))
	}
	return events
}

func disruptions[W any](s plan.Step[W]) []string {
	var messages []string
	if s.Warning != "" {
		messages = append(messages, s.Warning)
	}
	if s.Harm != plan.ReplacesInstances && s.Harm != plan.TerminatesInstances {
		return messages
	}
	for _, c := range s.Changes {
		if effect := effectOf(c); effect != "" && !strings.Contains(s.Warning, c.Path) {
			messages = append(messages, fmt.Sprintf("%s: changing from %s to %s, so AWS %s %s", c.Path, c.Observed, c.Desired, effect, plan.Manner(s.Drained)))
		}
	}
	if len(messages) == 0 {
		messages = append(messages, fmt.Sprintf("%s: after this change AWS %s %s", v1beta1.BoundedList(paths(s.Changes), ", ", 3), s.Harm, plan.Manner(s.Drained)))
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
