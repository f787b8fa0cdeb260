package preview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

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

	causeUnderWay = "a rollout that is under way"
	causeRollback = "a rollback"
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
		d := report.Disruption{Effect: report.Terminate, Drained: s.Drained, TerminationHook: hasTerminationHook(g)}
		for _, c := range part.Changes {
			d.Causes = append(d.Causes, strings.TrimPrefix(c.Path, plan.Path("")))
		}
		switch after := region.Group(it.ExternalName); {
		case part.Harm == plan.MayEndInstances:
			if len(forecast.Live(before)) > 0 {
				it.risks = append(it.risks, d.Causes...)
			}
		case part.Deletes:
			d.Instances, d.Causes = len(forecast.Live(before))+int(before.WarmPoolSize), []string{"deletion"}
		case part.Operation == operationStart:
			it.rolls = true
			d.Instances, d.UpTo = refreshed(g, after, region.Refreshes(it.ExternalName)[0])
			d = asRollout(g, d)
		case part.Harm == plan.ReplacesInstances:
			d.Effect, it.replacesAtOnce = report.Replace, true
			d.Instances, d.UpTo = displaced(d.Causes, after)
		default:
			d.Instances, d.UpTo = terminated(part.Operation, d.Causes, before, after)
		}
		if g.DeletionTimestamp != nil {
			d.Causes = []string{"deletion"}
		} else if len(d.Causes) == 0 {
			d.Causes = []string{part.Action}
		}
		it.addDisruption(d, before, forecast.Live(before))
	}
}

// harmfulParts splits an update, whose harm is that of its worst part.
func harmfulParts[W any](s plan.Step[W]) (parts []plan.Step[W]) {
	if s.Operation == operationUpdate {
		for _, part := range s.Parts {
			parts = append(parts, harmfulParts(part)...)
		}
	}
	if len(parts) == 0 && s.Harm > plan.Harmless {
		return []plan.Step[W]{s}
	}
	return parts
}

// asRollout adds the wave in which a group's rollout comes.
func asRollout(g *v1beta1.AutoScalingGroup, d report.Disruption) report.Disruption {
	if place := rollout.Sequence(g); place.Name != "" {
		d.Sequence, d.Wave = place.Name, &place.Wave
	}
	d.Effect = report.Replace
	return d
}

// addDisruption keeps one entry for each effect. The instances that end are among the candidates.
func (it *item) addDisruption(d report.Disruption, g *forecast.Group, candidates []sdk.Instance) {
	if d.Instances == 0 {
		return
	}
	for _, i := range candidates {
		it.going = append(it.going, i.ID)
	}
	d.Namespace, d.Name = it.Namespace, it.Name
	size := len(forecast.Live(g)) + int(g.WarmPoolSize)
	i := slices.IndexFunc(it.disruptions, func(other report.Disruption) bool { return other.Effect == d.Effect })
	if i < 0 {
		it.disruptions = append(it.disruptions, d)
		return
	}
	all := &it.disruptions[i]
	all.Instances, all.UpTo = max(all.Instances, min(all.Instances+d.Instances, size)), all.UpTo || d.UpTo
	all.Sequence, all.Wave = cmp.Or(all.Sequence, d.Sequence), cmp.Or(all.Wave, d.Wave)
	all.Drained = all.Drained && d.Drained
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

// addRunningRefresh counts what an instance refresh that the provider started earlier has yet to replace.
func addRunningRefresh(it *item, g *v1beta1.AutoScalingGroup, live *forecast.Group, refresh types.InstanceRefresh) {
	d := asRollout(g, report.Disruption{
		UpTo: true, Drained: g.Spec.ForProvider.Nodes != nil, TerminationHook: hasTerminationHook(g), Causes: []string{causeUnderWay},
	})
	switch refresh.Status {
	case types.InstanceRefreshStatusPending, types.InstanceRefreshStatusInProgress:
		d.Instances, _ = refreshed(g, live, refresh)
	case types.InstanceRefreshStatusRollbackInProgress:
		d.Instances, d.Causes = len(forecast.Live(live))+int(live.WarmPoolSize), []string{causeRollback}
	}
	it.underWay = true
	it.addDisruption(d, live, forecast.Live(live))
}

// addReplacements counts the nodes that the provider would replace itself. A preview has no cluster
// to drain, so it shows the start of that, and no calls. before is the status that the group has now.
func addReplacements(it *item, before v1beta1.AutoScalingGroupStatus, g *v1beta1.AutoScalingGroup, live *forecast.Group) {
	if g.Spec.ForProvider.Nodes == nil || !v1beta1.MayUpdate(g) || g.DeletionTimestamp != nil || live == nil {
		return
	}
	was, is := plan.OrZero(before.AtProvider.InstanceRefresh), plan.OrZero(g.Status.AtProvider.InstanceRefresh)
	if g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonInProgress && is.InstanceRefreshID != "" && is.Result == "" {
		back := is.Status == string(types.InstanceRefreshStatusRollbackInProgress)
		it.rolls = it.rolls || is.InstanceRefreshID != was.InstanceRefreshID || back && was.Status != is.Status ||
			before.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonPaused

		record, _ := plan.ParseRecord(g.Annotations[plan.RecordAnnotation]) // A rollout runs only with a record that can be read.
		run := record.Refresh.Replacement.Run
		going := slices.DeleteFunc(forecast.Live(live), func(i sdk.Instance) bool { return !back && !rollout.IsOld(run, i.ID) })
		d := report.Disruption{
			Instances: min(int(is.InstancesToUpdate), len(staying(live))) + int(forecast.WarmPoolSize(live)),
			Drained:   true, Causes: it.sourceChanges(is.Cause),
		}
		if !it.rolls {
			d.Causes = []string{causeUnderWay}
		}
		if now := time.Now(); !run.Undo && it.calendar.Opening(now).After(now) {
			it.notBefore = it.calendar.Opening(now)
		}
		it.addDisruption(asRollout(g, d), live, going)
	}

	ids := rollout.Requested(g.Annotations[v1beta1.AnnotationReplaceInstances])
	asked := slices.DeleteFunc(forecast.Live(live), func(i sdk.Instance) bool { return !slices.Contains(ids, i.ID) })
	if len(asked) > 0 && plan.OrZero(g.Spec.ForProvider.InstanceRefresh).Paused {
		it.warn("the rollout is paused; once resumed, it replaces the instances in %s", v1beta1.AnnotationReplaceInstances)
		it.Action, asked = cmp.Or(it.Action, report.Wait), nil
	}
	it.addDisruption(report.Disruption{
		Effect: report.Replace, Instances: len(asked), Drained: true, Causes: []string{v1beta1.AnnotationReplaceInstances},
	}, live, asked)
	if it.replacesAtOnce = it.replacesAtOnce || len(asked) > 0; (it.rolls || len(asked) > 0) && len(it.Writes) == 0 {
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
