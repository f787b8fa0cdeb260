package group

import (
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A cohort is the live instances that were launched from one source.
type cohort struct {
	v1beta1.InstanceSource

	size int32
}

func (c cohort) version() version {
	return version{id: c.LaunchTemplateID, name: c.LaunchTemplateName, number: c.Version}
}

// cohorts leaves out the instances that are leaving the group or were retained.
func (p *planner) cohorts() []cohort {
	var all []cohort
	for _, instance := range p.have.InstanceRecords {
		if strings.HasPrefix(instance.LifecycleState, "Terminat") || strings.HasPrefix(instance.LifecycleState, "Detach") {
			continue
		}
		if i := slices.IndexFunc(all, func(c cohort) bool { return c.InstanceSource == instance.Source }); i >= 0 {
			all[i].size++
		} else {
			all = append(all, cohort{instance.Source, 1})
		}
	}
	return all
}

// A census sorts a group's live instances by whether they run the declared source.
type census struct {
	current, outdated []cohort
}

// takeCensus compares each instance's version with the declared one, using alike.
func (p *planner) takeCensus(declared source, alike func(declared, other version) bool) census {
	var all census
	choices := declared.choices()
	for _, c := range p.cohorts() {
		current := c.LaunchConfigurationName != "" && c.LaunchConfigurationName == plan.OrZero(declared.LaunchConfigurationName) ||
			slices.ContainsFunc(choices, func(o override) bool {
				return c.fits(o) && alike(p.version(o.LaunchTemplateSpecification), c.version())
			})
		if current {
			all.current = append(all.current, c)
		} else {
			all.outdated = append(all.outdated, c)
		}
	}
	return all
}

// fits says whether the cohort's instance type is one that an override can launch.
func (c cohort) fits(o override) bool {
	return o.InstanceType == nil || *o.InstanceType == c.InstanceType
}

// otherVersionsRun says whether only the data of versions can tell if instances are outdated.
func (p *planner) otherVersionsRun(declared source) bool {
	return !p.usesAlias(declared) && len(declared.templates()) > 0 && len(p.takeCensus(declared, version.is).outdated) > 0
}

func total(cohorts []cohort) (n int32) {
	for _, c := range cohorts {
		n += c.size
	}
	return n
}

// CountOutdated counts the live instances that do not run the declared launch source. The
// count is nil if the source has an alias of unknown number. It is not ok if a reference
// or a read is missing.
func CountOutdated(in Input) (count *int32, ok bool) {
	p := newPlanner(in)
	declared := p.declaredSource(p.launchSource())
	switch {
	case p.launchUnresolved() || p.otherVersionsRun(declared) && !p.versionsRead():
		return nil, false
	case p.usesAlias(declared):
		return nil, true
	}
	return new(total(p.takeCensus(declared, p.same).outdated)), true
}

// asInstancesRun returns the declared source with each version replaced by the equal one
// that most instances run. SkipMatching compares numbers, so only that spares them.
func (p *planner) asInstancesRun(declared source, current []cohort) source {
	s := declared.clone()
	for _, t := range s.templates() {
		want, sizes := p.version(t.spec), map[version]int32{}
		var most version
		for _, c := range current {
			uses := func(o override) bool { return o.LaunchTemplateSpecification == t.spec && c.fits(o) }
			if v := c.version(); p.same(want, v) && slices.ContainsFunc(s.choices(), uses) {
				if sizes[v] += c.size; sizes[v] > sizes[most] || sizes[v] == sizes[most] && want.is(v) {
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
