package preview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	operationStart  = "StartInstanceRefresh"
	operationUpdate = "UpdateAutoScalingGroup"
)

// hasTerminationHook says whether another tool gets the chance to drain a group's instances.
func hasTerminationHook(g *v1beta1.AutoScalingGroup) bool {
	return slices.ContainsFunc(g.Spec.ForProvider.LifecycleHooks, func(h v1beta1.LifecycleHook) bool {
		return h.LifecycleTransition == "autoscaling:EC2_INSTANCE_TERMINATING"
	})
}

// addDisruptions counts the instances that a step ends. The planner says whether it ends any.
func addDisruptions[W any](it *item, g *v1beta1.AutoScalingGroup, s plan.Step[W], before *forecast.Group, region *forecast.Region) {
	if s.Warning != "" {
		it.warn("%s", s.Warning)
	}
	for _, part := range harmfulParts(s) {
		d := report.Disruption{
			Namespace: g.Namespace, Name: g.Name, Effect: report.Terminate, Drained: s.Drained, TerminationHook: hasTerminationHook(g),
		}
		for _, c := range part.Changes {
			d.Causes = append(d.Causes, strings.TrimPrefix(c.Path, plan.Path("")))
		}
		switch after := region.Group(it.ExternalName); {
		case part.Deletes:
			d.Instances, d.Causes = len(forecast.Live(before))+int(before.WarmPoolSize), []string{"deletion"}
		case part.Operation == operationStart:
			it.rolls, d.Effect = true, report.Replace
			d.Instances, d.UpTo = refreshed(g, after, region.Refreshes(it.ExternalName)[0])
			if place := rollout.Sequence(g); place.Name != "" {
				d.Sequence, d.Wave = place.Name, &place.Wave
			}
		case part.Harm == plan.ReplacesInstances:
			d.Effect = report.Replace
			d.Instances, d.UpTo = displaced(d.Causes, after)
		default:
			d.Instances, d.UpTo = terminated(part.Operation, d.Causes, before, after)
		}
		if g.DeletionTimestamp != nil {
			d.Causes = []string{"deletion"}
		} else if len(d.Causes) == 0 {
			d.Causes = []string{part.Action}
		}
		it.addDisruption(d, len(forecast.Live(before))+int(before.WarmPoolSize))
	}
}

// harmfulParts splits an update, whose harm is that of its worst part.
func harmfulParts[W any](s plan.Step[W]) (parts []plan.Step[W]) {
	if s.Operation == operationUpdate {
		for _, part := range s.Parts {
			parts = append(parts, harmfulParts(part)...)
		}
	}
	if len(parts) == 0 && s.Harm > plan.MayEndInstances {
		return []plan.Step[W]{s}
	}
	return parts
}

// addDisruption keeps one entry for each effect. size is how many instances there are to end.
func (it *item) addDisruption(d report.Disruption, size int) {
	if d.Instances == 0 {
		return
	}
	i := slices.IndexFunc(it.disruptions, func(other report.Disruption) bool { return other.Effect == d.Effect })
	if i < 0 {
		it.disruptions = append(it.disruptions, d)
		return
	}
	all := &it.disruptions[i]
	all.Instances, all.UpTo = max(all.Instances, min(all.Instances+d.Instances, size)), all.UpTo || d.UpTo
	all.Sequence, all.Wave = cmp.Or(all.Sequence, d.Sequence), cmp.Or(all.Wave, d.Wave)
	for _, cause := range d.Causes {
		all.Causes = once(all.Causes, cause)
	}
}

func outdatedOr(g *v1beta1.AutoScalingGroup, otherwise int32) int32 {
	return cmp.Or(plan.OrZero(plan.OrZero(g.Status.AtProvider.Instances).Outdated), otherwise)
}

// staying returns the instances that are left once a group is down to its desired capacity.
func staying(g *forecast.Group) []sdk.Instance {
	surplus := forecast.Surplus(g)
	return slices.DeleteFunc(forecast.Live(g), func(i sdk.Instance) bool { return !i.Protected && slices.Contains(surplus, i) })
}

// refreshed counts the instances that a refresh replaces.
func refreshed(g *v1beta1.AutoScalingGroup, live *forecast.Group, refresh types.InstanceRefresh) (n int, upTo bool) {
	preferences := plan.OrZero(refresh.Preferences)
	instances := slices.DeleteFunc(staying(live), func(i sdk.Instance) bool {
		return i.Protected && preferences.ScaleInProtectedInstances == types.ScaleInProtectedInstancesIgnore ||
			forecast.InStandby(i) && preferences.StandbyInstances == types.StandbyInstancesIgnore
	})
	n, warm := len(instances), int(forecast.WarmPoolSize(live))
	if plan.OrZero(preferences.SkipMatching) {
		outdated := int(outdatedOr(g, 0))
		if outdated == 0 {
			return n + warm, true // What changes is something that instances do not show.
		}
		return min(n, outdated) + warm, warm > 0 || n < len(live.Members)
	}
	return n + warm, false
}

// displaced counts the instances that AWS replaces by itself. It shows an instance's zone,
// but not its subnet, age or price.
func displaced(causes []string, g *forecast.Group) (n int, upTo bool) {
	instances := staying(g)
	if !slices.Equal(causes, []string{"availabilityZones"}) {
		return len(instances), true
	}
	return len(slices.DeleteFunc(instances, func(i sdk.Instance) bool { return slices.Contains(g.AvailabilityZones, i.Zone) })), false
}

// terminated counts the instances that a step makes surplus, in the group and in its warm pool.
func terminated(operation string, causes []string, before, after *forecast.Group) (n int, upTo bool) {
	if slices.ContainsFunc(causes, func(cause string) bool {
		return cause == "desiredCapacityType" || strings.HasPrefix(cause, "mixedInstancesPolicy") ||
			strings.HasPrefix(cause, "launchTemplate")
	}) {
		return len(forecast.Live(after)), true // Each instance will count for another capacity.
	}
	surplus := forecast.Surplus(after)
	n = len(surplus)
	if operation != "ResumeProcesses" && plan.OrZero(after.DesiredCapacity) >= plan.OrZero(before.DesiredCapacity) {
		n = 0 // They were surplus already.
	}
	upTo = n > 0 && (slices.Contains(after.SuspendedProcesses, "Terminate") ||
		slices.ContainsFunc(forecast.Live(after), func(i sdk.Instance) bool { return i.Weight != 1 }) ||
		slices.ContainsFunc(surplus, func(i sdk.Instance) bool { return i.Protected }))
	return n + int(max(forecast.WarmPoolSize(before)-forecast.WarmPoolSize(after), 0)), upTo
}

// noteStuckWaves tells a rollout that a lower wave will keep it waiting until a person acts.
func (p *preview) noteStuckWaves() {
	stuck := slices.DeleteFunc(expectedOf[*v1beta1.AutoScalingGroup](p), func(g *v1beta1.AutoScalingGroup) bool {
		reason, it := g.GetCondition(v1beta1.TypeRolledOut).Reason, p.items[keyOf(g)]
		if reason == v1beta1.ReasonOutdatedInstances {
			// The forecast ends a refresh without replacing its instances.
			return it != nil && p.regions[it.Region] != nil && len(p.regions[it.Region].Refreshes(it.ExternalName)) > 0
		}
		return !slices.Contains([]xpv2.ConditionReason{
			v1beta1.ReasonPaused, v1beta1.ReasonFailed, v1beta1.ReasonAborted, v1beta1.ReasonRecordUnreadable,
		}, reason)
	})
	slices.SortFunc(stuck, func(a, b *v1beta1.AutoScalingGroup) int { return cmp.Compare(a.Name, b.Name) })
	for _, it := range p.items {
		g, ok := it.resource.(*v1beta1.AutoScalingGroup)
		if !ok || !it.rolls {
			continue
		}
		if i := slices.IndexFunc(stuck, func(lower *v1beta1.AutoScalingGroup) bool { return rollout.Precedes(lower, g) }); i >= 0 {
			it.warn("its rollout starts only once group %s in wave %d is rolled out, and that one is %s",
				stuck[i].Name, rollout.Sequence(stuck[i]).Wave, stuck[i].GetCondition(v1beta1.TypeRolledOut).Reason)
		}
	}
}

// addReplacements counts the nodes that the provider would replace itself. A preview has no cluster
// to drain, so it shows the start of that, and no calls. before is the status that the group has now.
func addReplacements(it *item, before v1beta1.AutoScalingGroupStatus, g *v1beta1.AutoScalingGroup, live *forecast.Group) {
	if g.Spec.ForProvider.Nodes == nil || !v1beta1.MayUpdate(g) || g.DeletionTimestamp != nil || live == nil {
		return
	}
	d, size := report.Disruption{Namespace: g.Namespace, Name: g.Name, Effect: report.Replace, Drained: true}, len(forecast.Live(live))
	was, is := plan.OrZero(before.AtProvider.InstanceRefresh), plan.OrZero(g.Status.AtProvider.InstanceRefresh)
	rollsBack := string(types.InstanceRefreshStatusRollbackInProgress)
	switch {
	case g.GetCondition(v1beta1.TypeRolledOut).Reason != v1beta1.ReasonInProgress || is.InstanceRefreshID == "" || is.Result != "":
	case is.InstanceRefreshID != was.InstanceRefreshID || is.Status == rollsBack && was.Status != rollsBack ||
		before.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonPaused:
		rolled, warm := d, int(forecast.WarmPoolSize(live))
		it.rolls, rolled.Instances, rolled.Causes = true, min(int(is.InstancesToUpdate), len(staying(live)))+warm,
			it.sourceChanges(is.Cause)
		if place := rollout.Sequence(g); place.Name != "" {
			rolled.Sequence, rolled.Wave = place.Name, &place.Wave
		}
		it.addDisruption(rolled, size+warm)
	default:
		it.note("a rollout is under way, and has %s left to replace", report.Count(int(is.InstancesToUpdate), "instance"))
	}
	asked := rollout.Requested(g.Annotations[v1beta1.AnnotationReplaceInstances])
	d.Instances = len(slices.DeleteFunc(forecast.Live(live), func(i sdk.Instance) bool { return !slices.Contains(asked, i.ID) }))
	d.Causes = []string{v1beta1.AnnotationReplaceInstances}
	if it.addDisruption(d, size); (it.rolls || d.Instances > 0) && len(it.Writes) == 0 {
		it.Action = report.Update
	}
}

// sourceChanges names the fields of the launch source that the plan writes, or else gives the rollout's own cause.
func (it *item) sourceChanges(otherwise string) (fields []string) {
	for _, w := range it.Writes {
		for _, c := range w.Changes {
			if field := strings.TrimPrefix(c.Path, plan.Path("")); strings.HasPrefix(field, "launch") || strings.HasPrefix(field, "mixed") {
				fields = once(fields, field)
			}
		}
	}
	if len(fields) == 0 {
		return []string{otherwise}
	}
	return fields
}
