package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A lower wave can be rolled out and still have shown nothing: it may have stopped on a source
// and been put back. So each group of a sequence records what it has not come to run.

// maxUnproven bounds the record. The oldest settings are forgotten first.
const maxUnproven = 100

// settingsOf returns a digest of each thing that a source gives its instances, so that groups
// with templates of their own can be compared. The user data counts only with the rest of its
// version: the record is public, and a short secret in a known script could be guessed.
func (c Catalog) settingsOf(s Source) []string {
	all := []string{c.dataDigest(s)}
	add := func(name, value string) { all = append(all, plan.Digest([]string{name, value})) }
	if s.LaunchConfigurationName != nil {
		add("launchConfigurationName", *s.LaunchConfigurationName)
	}
	for _, t := range s.templates() {
		v := c.version(t.spec)
		data := c.Versions[v.ref()]
		add("version", cmp.Or(data.Digest, v1beta1.TemplateVersion(v.id, v.number)))
		for _, name := range slices.Sorted(maps.Keys(data.Settings)) {
			if name != "userData" {
				add(name, data.Settings[name])
			}
		}
	}
	for _, o := range s.mixed().Overrides {
		o.LaunchTemplateSpecification = nil
		add("override", plan.Digest(ComparableOverride(o, o)))
	}
	return slices.DeleteFunc(all, func(digest string) bool { return digest == "" })
}

// brings returns the settings of the declared source that the group's own lacks.
func (r *rollout) brings() []string {
	if !r.groupDiffers() {
		return nil
	}
	had := r.settingsOf(LiveSource(r.Group))
	return slices.DeleteFunc(r.settingsOf(r.Declared), func(setting string) bool { return slices.Contains(had, setting) })
}

// noteUnproven counts the source as a whole too once its rollout has stopped, even if the group has that source.
func (r *rollout) noteUnproven() {
	if plan.OrZero(r.want.InstanceRefresh).Sequence != nil {
		all := with(strings.Fields(r.record.Trials.Unproven), r.brings()...)
		if stopped(r.record.State) && r.record.Data != "" {
			all = with(all, r.record.Data)
		}
		r.record.Trials.Unproven = strings.Join(all[max(len(all)-maxUnproven, 0):], " ")
	}
}

// noteProven is for a group whose instances all run the declared source.
func (r *rollout) noteProven() {
	trials := &r.record.Trials
	if trials.Unproven == "" || !r.versionsRead() {
		return
	}
	running := r.settingsOf(r.Declared)
	left := strings.Join(
		slices.DeleteFunc(strings.Fields(trials.Unproven), func(setting string) bool { return slices.Contains(running, setting) }), " ")
	if left != trials.Unproven {
		trials.Unproven = left
		trials.Proofs++
	}
}

// noteStoppedWave remembers a lower group that has stopped. Its settings may be unlike ours, or
// it may be deleted, and what we wait for is then still unproven.
func (r *rollout) noteStoppedWave() {
	if i := slices.IndexFunc(r.Wave.Lower, func(g LowerGroup) bool { return g.Stopped }); i >= 0 {
		r.record.Awaited, r.record.AwaitedProofs = r.Wave.Lower[i].Name, r.Wave.Lower[i].Proofs
	}
}

// unprovenBelow names a lower group that gave up on what this rollout would bring, if there is one.
func (r *rollout) unprovenBelow() string {
	if !r.inLaterWave() || r.record.Insisted {
		return ""
	}
	brought := r.brings()
	for _, g := range r.Wave.Lower {
		if slices.ContainsFunc(brought, func(setting string) bool { return strings.Contains(g.Unproven, setting) }) {
			return g.Name
		}
	}
	if slices.ContainsFunc(r.Wave.Lower,
		func(g LowerGroup) bool { return g.Name == r.record.Awaited && g.Proofs != r.record.AwaitedProofs }) {
		return ""
	}
	return r.record.Awaited
}

// with appends the items that a list lacks.
func with(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
