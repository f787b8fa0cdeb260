package rollout

import (
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A sourceCount is the live instances that were launched from one source.
type sourceCount struct {
	sdk.InstanceSource

	size int32
}

func (n sourceCount) version() version {
	return version{id: n.LaunchTemplateID, name: n.LaunchTemplateName, number: n.Version}
}

// countBySource leaves out the instances that are leaving the group or were retained.
func (c Catalog) countBySource() []sourceCount {
	var all []sourceCount
	for _, instance := range c.Group.Members {
		if instance.State.Leaving() {
			continue
		}
		if i := slices.IndexFunc(all, func(n sourceCount) bool { return n.InstanceSource == instance.Source }); i >= 0 {
			all[i].size++
		} else {
			all = append(all, sourceCount{instance.Source, 1})
		}
	}
	return all
}

// An instancesBySource sorts a group's live instances by whether they run the declared source.
type instancesBySource struct {
	current, outdated []sourceCount
}

// sortInstances compares each instance's version with the declared one, using alike.
func (c Catalog) sortInstances(declared Source, alike func(declared, other version) bool) instancesBySource {
	var all instancesBySource
	for _, n := range c.countBySource() {
		if c.launches(declared, n, alike) {
			all.current = append(all.current, n)
		} else {
			all.outdated = append(all.outdated, n)
		}
	}
	return all
}

// launches says whether a source launches instances like those.
func (c Catalog) launches(s Source, n sourceCount, alike func(declared, other version) bool) bool {
	return n.LaunchConfigurationName != "" && n.LaunchConfigurationName == plan.OrZero(s.LaunchConfigurationName) ||
		slices.ContainsFunc(s.Choices(), func(o override) bool {
			return n.fits(o) && alike(c.version(o.LaunchTemplateSpecification), n.version())
		})
}

// runs says whether an instance runs a source.
func (c Catalog) runs(i sdk.Instance, s Source) bool {
	return c.launches(s, sourceCount{InstanceSource: i.Source}, c.same)
}

// fits says whether the instance type is one that an override can launch.
func (n sourceCount) fits(o override) bool {
	return o.InstanceType == nil || *o.InstanceType == n.InstanceType
}

// OtherVersionsRun says whether only the data of versions can tell if instances are outdated.
func (c Catalog) OtherVersionsRun() bool {
	return !c.usesAlias() && len(c.Declared.templates()) > 0 && len(c.sortInstances(c.Declared, version.is).outdated) > 0
}

func total(counts []sourceCount) (sum int32) {
	for _, n := range counts {
		sum += n.size
	}
	return sum
}

// CountOutdated counts the live instances that do not run the declared launch source. The count is
// nil if the source has an alias of unknown number. It is not ok if the versions have yet to be read.
func (c Catalog) CountOutdated() (count *int32, ok bool) {
	switch {
	case c.OtherVersionsRun() && c.Versions == nil:
		return nil, false
	case c.usesAlias():
		return nil, true
	}
	return new(total(c.sortInstances(c.Declared, c.same).outdated)), true
}

// asInstancesRun returns the declared source with each version replaced by the equal one
// that most instances run. SkipMatching compares numbers, so only that spares them.
func (c Catalog) asInstancesRun(declared Source, current []sourceCount) Source {
	s := declared.clone()
	for _, t := range s.templates() {
		want, sizes := c.version(t.spec), map[version]int32{}
		var most version
		for _, n := range current {
			uses := func(o override) bool { return o.LaunchTemplateSpecification == t.spec && n.fits(o) }
			if v := n.version(); c.same(want, v) && slices.ContainsFunc(s.Choices(), uses) {
				if sizes[v] += n.size; sizes[v] > sizes[most] || sizes[v] == sizes[most] && want.is(v) {
					most = v
				}
			}
		}
		if len(sizes) > 0 && !want.is(most) {
			*t.spec = v1beta1.LaunchTemplateSpecification{LaunchTemplateID: &most.id, Version: &most.number}
		}
	}
	return s
}
