package group

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	causeRetry = "the annotation " + v1beta1.AnnotationRetryInstanceRefresh + " asked for it"

	// maxNamed bounds each list in a rollout's words.
	maxNamed = 3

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
	into.From = cmp.Or(v1beta1.BoundedList(slices.Compact(from), ", ", maxNamed), r.describeSource(r.liveSource()))
	into.To = r.describeDeclared()
	into.Cause = cmp.Or(into.Cause, r.cause(into.Mixed || into.Overtaken))
}

func describeVersion(v version, launchConfiguration string) string {
	if launchConfiguration != "" {
		return "launch configuration " + launchConfiguration
	}
	return v.String()
}

func (r *rollout) describeDeclared() string { return r.describeSource(r.declared) }

func (r *rollout) describeSource(s source) string {
	var all []string
	for _, t := range s.templates() {
		if text := r.version(t.spec).String(); !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return cmp.Or(v1beta1.BoundedList(all, ", ", maxNamed), describeVersion(version{}, plan.OrZero(s.LaunchConfigurationName)))
}

// cause names the settings that each new version changes, and the group's own changed fields.
func (r *rollout) cause(goingBack bool) string {
	var causes []string
	for _, t := range r.declared.templates() {
		if live := r.liveSource().at(t.path); live != nil {
			if text := r.versionChange(r.version(live), r.version(t.spec)); text != "" && !slices.Contains(causes, text) {
				causes = append(causes, text)
			}
		}
	}
	if r.groupDiffers() && (len(causes) == 0 || r.changesMoreThanVersions()) {
		causes = append(causes, v1beta1.BoundedList(mapped(r.launch.Changes, func(c plan.Change) string { return c.Path }), ", ", maxNamed)+" changed")
	}
	if len(causes) == 0 && goingBack {
		return "the launch source was set back after instances had been replaced"
	}
	return v1beta1.BoundedList(causes, "; ", maxNamed)
}

func (r *rollout) versionChange(from, to version) string {
	before, knownBefore := r.Versions[from.ref()]
	after, knownAfter := r.Versions[to.ref()]
	if !knownBefore || !knownAfter || before.Digest == after.Digest {
		return ""
	}
	text := []string{to.String()}
	if after.MadeOutside(before) {
		text = append(text, "was made outside Crossplane and")
	}
	return fmt.Sprintf("%s changes %s", strings.Join(text, " "), v1beta1.BoundedList(after.Changes(before), ", ", maxSettingsNamed))
}
