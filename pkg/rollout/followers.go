package rollout

import (
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// maxNamed is how many groups a template's condition names.
const maxNamed = 10

// behind returns the followers that are not rolled out to a version, the gravest first.
func behind(version string, followers []*v1beta1.AutoScalingGroup) (all []laggard) {
	for _, g := range followers {
		if r := reason(g, version); r != v1beta1.ReasonUpToDate && RollsOut(g) && !meta.WasDeleted(g) {
			all = append(all, newLaggard(g, r))
		}
	}
	slices.SortFunc(all, gravestFirst)
	return all
}

// nameAll leaves out the given namespace.
func nameAll(namespace string, all []laggard) string {
	names := make([]string, len(all))
	for i, g := range all {
		if names[i] = fmt.Sprintf("%s (%s)", g.Name, g.reason); g.Namespace != namespace {
			names[i] = g.Namespace + "/" + names[i]
		}
	}
	return v1beta1.BoundedList(names, ", ", maxNamed)
}

// Progress returns the reason and message of RolledOut for a template in the given namespace.
func Progress(namespace string, t v1beta1.LaunchTemplateObservation, followers []*v1beta1.AutoScalingGroup) (xpv2.ConditionReason, string) {
	all := behind(latest(t), followers)
	if len(all) == 0 {
		return v1beta1.ReasonUpToDate, ""
	}
	message := fmt.Sprintf("version %d is not rolled out to %s", t.LatestVersion, nameAll(namespace, all))
	if opening := firstOpening(all); opening != nil {
		message += "; the next window opens at " + stamp(opening.Time)
	}
	return all[0].reason, message
}

// A Passage is how far a template's version has come through the groups that follow it.
type Passage struct {
	// Passing is true while it is on its way, Stopped if a rollout of it failed or was aborted, and Done once some group,
	// and every one, runs it.
	Passing, Stopped, Done bool
	// Behind names the groups that do not run it yet.
	Behind string
}

// PassageOf takes the version as ID:number.
func PassageOf(version string, followers []*v1beta1.AutoScalingGroup) Passage {
	all := behind(version, followers)
	has := func(reasons ...xpv2.ConditionReason) bool {
		return slices.ContainsFunc(all, func(g laggard) bool { return slices.Contains(reasons, g.reason) })
	}
	p := Passage{Stopped: has(v1beta1.ReasonFailed, v1beta1.ReasonAborted), Done: len(all) == 0 &&
		len(followers) > 0, Behind: nameAll("", all)}
	// A canary with a template of its own can have stopped too, and the version then gets no further.
	stranded := slices.ContainsFunc(all, func(g laggard) bool {
		return g.reason == v1beta1.ReasonWaitingForWave && stoppedBelow(g.AutoScalingGroup)
	})
	// Outdated instances wait for the next rollout, and so do the waves behind them.
	moving := has(v1beta1.ReasonInProgress, v1beta1.ReasonPaused, v1beta1.ReasonWaitingForWindow, v1beta1.ReasonInvalidWindow)
	p.Passing = !p.Stopped && !stranded && (moving || has(v1beta1.ReasonWaitingForWave) && !has(v1beta1.ReasonOutdatedInstances))
	return p
}
