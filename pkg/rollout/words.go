package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	causeRetry   = "the annotation " + v1beta1.AnnotationRetryInstanceRefresh + " asked for it"
	causeRestart = "the annotation " + v1beta1.AnnotationRestart + " asked for it"

	// maxWorded bounds each list in a rollout's words.
	maxWorded = 3

	// maxSettingsNamed bounds the list of settings that a version changes.
	maxSettingsNamed = 10
)

// word fills in what a rollout replaces, with what, and why.
func (r *rollout) word(into *plan.Refresh) {
	var from []string
	for _, c := range r.instances.outdated {
		if c.Version != "" || c.LaunchConfigurationName != "" {
			from = append(from, describeVersion(c.version(), c.LaunchConfigurationName))
		}
	}
	slices.Sort(from)
	into.From = cmp.Or(v1beta1.BoundedList(slices.Compact(from), ", ", maxWorded), r.describeSource(LiveSource(r.Group)))
	into.To = r.describeDeclared()
	into.Cause = cmp.Or(into.Cause, r.cause(into.Mixed || into.SpecMovedOn))
}

func describeVersion(v version, launchConfiguration string) string {
	if launchConfiguration != "" {
		return "launch configuration " + launchConfiguration
	}
	return v.String()
}

func (r *rollout) describeDeclared() string { return r.describeSource(r.Declared) }

func (r *rollout) describeSource(s Source) string {
	var all []string
	for _, t := range s.templates() {
		if text := r.version(t.spec).String(); !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return cmp.Or(v1beta1.BoundedList(all, ", ", maxWorded), describeVersion(version{}, plan.OrZero(s.LaunchConfigurationName)))
}

// cause names the settings that each new version changes, and the group's own changed fields.
func (r *rollout) cause(goingBack bool) string {
	var causes []string
	for _, t := range r.Declared.templates() {
		if live := LiveSource(r.Group).at(t.path); live != nil {
			if text := r.versionChange(r.version(live), r.version(t.spec)); text != "" && !slices.Contains(causes, text) {
				causes = append(causes, text)
			}
		}
	}
	if r.groupDiffers() && (len(causes) == 0 || r.changesMoreThanVersions()) {
		causes = append(causes, v1beta1.BoundedList(plan.Paths(r.Launch.Changes), ", ", maxWorded)+" changed")
	}
	if len(causes) == 0 && goingBack {
		return "the launch source was set back after instances had been replaced"
	}
	return v1beta1.BoundedList(causes, "; ", maxWorded)
}

func (r *rollout) versionChange(from, to version) string {
	before, knownBefore := r.Versions[from.ref()]
	after, knownAfter := r.Versions[to.ref()]
	if !knownBefore || !knownAfter || before.Digest == after.Digest {
		return ""
	}
	text := to.String()
	// Each of the provider's versions has a description of its own, so one that repeats another's is a copy.
	if after.Description == "" || after.Description == before.Description {
		text += " was made outside Crossplane and"
	}
	return fmt.Sprintf("%s changes %s", text, v1beta1.BoundedList(after.Changes(before), ", ", maxSettingsNamed))
}
