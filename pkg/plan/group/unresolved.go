package group

import (
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

func (p *planner) awaitReferences() {}

// launchUnresolved says whether a reference in the launch source is broken, so that
// the spec does not say which source is wanted.
func (p *planner) launchUnresolved() bool {
	return slices.ContainsFunc(p.Unresolved, func(path string) bool {
		return strings.HasPrefix(path, plan.Path("launchTemplate")) || strings.HasPrefix(path, plan.Path("mixedInstancesPolicy"))
	})
}
