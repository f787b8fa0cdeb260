package group

import (
	"fmt"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// awaitReferences holds back what a broken reference would make wrong. A field without a
// value is left alone anyway, but a hook would be put without its target or its role.
func (p *planner) awaitReferences() {
	if len(p.Unresolved) == 0 {
		return
	}
	var hooks []string
	for i, h := range p.want.LifecycleHooks {
		if p.unresolved(fmt.Sprintf("%s[%d]", SourceHooks, i)) {
			hooks = append(hooks, plan.Path(SourceHooks+"["+h.LifecycleHookName+"]"))
		}
	}
	p.Hold(func(c plan.Change) bool { return slices.Contains(hooks, c.Path) })

	// What we applied stays ours, so that it is still reset if it leaves the spec later.
	for _, field := range p.ledger.Applied.Fields {
		if p.unresolved(field) || p.launchUnresolved() && inLaunchSource(field) {
			p.ledger.Next.Add(plan.Key{Name: field})
		}
	}
	if len(hooks) > 0 {
		p.keep(hookTargets)
	}
	if p.ledger.Applied.Creating {
		p.read(SourceInitProvider) // Creation is not finished while a part of it is unknown.
	}
}

// unresolved says whether a reference in or under a field of forProvider is broken.
func (p *planner) unresolved(field string) bool {
	return slices.ContainsFunc(p.Unresolved, func(path string) bool {
		return path == plan.Path(field) || strings.HasPrefix(path, plan.Path(field)+".")
	})
}

// launchUnresolved says whether a reference in the launch source is broken, so that
// the spec does not say which source is wanted.
func (p *planner) launchUnresolved() bool {
	return p.unresolved("launchTemplate") || p.unresolved("mixedInstancesPolicy")
}

func inLaunchSource(field string) bool {
	return strings.HasPrefix(field, "launchTemplate") || strings.HasPrefix(field, "mixedInstancesPolicy")
}
