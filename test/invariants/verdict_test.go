package invariants

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// calm ends the faults.
func (c *cloud) calm() {
	c.locked(func() {
		c.round, c.faults = round{}, nil
		c.note("faults stop")
	})
}

// advance tends the group and moves the clock, so that refreshes get past their waits.
func (c *cloud) advance() {
	c.tend()
	c.sim.Advance(10 * time.Minute)
}

// converged says how AWS differs from what the history calls for.
func (c *cloud) converged() error {
	group, template := c.live()
	errs := []error{c.group.judge(group), c.groupSettled()}
	if len(c.template.wishes) > 0 {
		errs = append(errs, c.template.judge(template))
	}
	return errors.Join(errs...)
}

func (c *cloud) groupSettled() error {
	s := c.group
	g, exists := c.region.Group(subjectName)
	ours := slices.ContainsFunc(g.Tags, func(t types.TagDescription) bool { return *t.Key == ownerTag && *t.Value == c.owner })
	switch {
	case !exists || s.origin.foreign():
		return nil
	case len(g.Refreshes) > 0 && !slices.Contains([]types.InstanceRefreshStatus{
		types.InstanceRefreshStatusSuccessful, types.InstanceRefreshStatusCancelled,
	}, g.Refreshes[0].Status):
		return fmt.Errorf("invariant 1: a refresh is %s: %s", g.Refreshes[0].Status, aws.ToString(g.Refreshes[0].StatusReason))
	case !s.latest().may(xpv2.ManagementActionUpdate):
		return nil
	case !ours:
		return errors.New("invariant 1: the group lacks our owner tag")
	}

	outdated := c.outdatedInstances(g.AutoScalingGroup)
	if outdated == 0 || !strings.HasPrefix(s.latest().declared["launch"], "template") || !s.latest().refreshes {
		return nil
	}
	if c.rolledOut != "False" {
		return fmt.Errorf("invariant 7: RolledOut is %q with %d outdated instances", c.rolledOut, outdated)
	}
	// Instances that were all on one plain template must follow it to the next. Without
	// its record, the provider may report them instead.
	if s.judged && c.uniform && !s.forgot &&
		!slices.ContainsFunc(s.wishes[s.since:], func(w wish) bool { return !w.refreshes || !w.declared.has("launch") }) {
		return fmt.Errorf("invariant 1: %d instances were not refreshed", outdated)
	}
	return nil
}

// outdatedInstances counts those that do not run the group's plain template. Versions with equal data are the same.
func (c *cloud) outdatedInstances(g types.AutoScalingGroup) (n int) {
	for _, i := range g.Instances {
		if c.image(i.LaunchTemplate) != c.image(g.LaunchTemplate) && !strings.HasPrefix(string(i.LifecycleState), "Terminat") {
			n++
		}
	}
	return n
}

// image tells apart the versions that groups launch from here, which differ in nothing else.
func (c *cloud) image(spec *types.LaunchTemplateSpecification) string {
	if spec == nil {
		return ""
	}
	t, _ := c.region.Template(*spec.LaunchTemplateId)
	for _, v := range t.Versions {
		if fmt.Sprint(*v.VersionNumber) == aws.ToString(spec.Version) {
			return *v.LaunchTemplateData.ImageId
		}
	}
	return aws.ToString(spec.Version)
}

// settle makes what AWS holds the start of the next round.
func (c *cloud) settle() {
	group, template := c.live()
	if c.group.settle(group); c.group.enforced(group != nil) {
		g, _ := c.region.Group(subjectName)
		c.uniform = g.LaunchTemplate != nil && c.outdatedInstances(g.AutoScalingGroup) == 0
	}
	if len(c.template.wishes) > 0 {
		c.template.settle(template)
	}
	c.note("settled")
}

// leaks names what should have gone with the resources.
func (c *cloud) leaks() error {
	group, template := c.live()
	var errs []error
	for s, live := range map[*subject]facts{c.group: group, c.template: template} {
		if live != nil && (s.creates > 0 || s.stamped) && !s.unguarded && !s.stays && s.latest().may(xpv2.ManagementActionDelete) {
			errs = append(errs, fmt.Errorf("invariant 4: the %s was leaked", s.noun))
		}
	}
	return errors.Join(errs...)
}
