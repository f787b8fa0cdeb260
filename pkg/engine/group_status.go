package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
)

func (p *groupPlanning) showNoGroup() {
	p.removeCondition(v1beta1.TypeAtCapacity, v1beta1.TypeMaxSizeApplied, v1beta1.TypeRolledOut)
	p.showMissing()
}

// showGroup keeps the fields that come from other reads until those are made again.
func (p *groupPlanning) showGroup(g *v1beta1.AutoScalingGroupObservation) {
	old, shown := p.Observation, &p.Observation
	p.Exists, *shown, p.instances = true, *g, g.InstanceRecords
	shown.InstanceRecords = nil
	if t := cmp.Or(g.LaunchTemplate, plan.OrZero(plan.OrZero(g.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification); t != nil {
		shown.LaunchTemplateVersion = ptr.Deref(t.Version, "$Default")
	}
	if old.ARN == g.ARN {
		shown.LastLaunchFailure, shown.ScalingPolicies, shown.InstanceRefresh = old.LastLaunchFailure, old.ScalingPolicies, old.InstanceRefresh
		shown.Rollout = old.Rollout
		p.showOutdated(plan.OrZero(old.Instances).Outdated)
	}
}

func (p *groupPlanning) showCapacity(ctx context.Context) {
	g := &p.Observation
	healthy, desired, low := plan.OrZero(g.HealthyCapacity), plan.OrZero(g.DesiredCapacity), plan.OrZero(g.MinSize)
	short := healthy < desired

	// Asking why launches fail costs a call, so it is skipped while enough instances are on their way.
	if !short || g.Instances.Pending > 0 && g.Instances.Pending+healthy >= desired {
		g.LastLaunchFailure = ""
	} else if reason, err := clients.Read(ctx, p.Reader, "activities", p.Reader.Account.LaunchFailures, p.name); err == nil {
		g.LastLaunchFailure = plan.OrZero(reason)
	}
	p.hurryIf(clients.Own, short && g.LastLaunchFailure == "" || g.WarmPoolStatus != "")

	counts := fmt.Sprintf("%d of %d healthy", healthy, desired)
	switch {
	case !short:
		p.setCondition(v1beta1.TypeAtCapacity, corev1.ConditionTrue, "AtCapacity", "")
	case g.LastLaunchFailure != "":
		p.setCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "LaunchFailed", counts+": "+clients.WithRegion(g.LastLaunchFailure, p.kind.Region(p.resource)))
	case slices.Contains(g.SuspendedProcesses, "Launch"):
		p.setCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "LaunchSuspended", counts+": the Launch process is suspended")
	default:
		p.setCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "Launching", counts)
	}

	// Once the group has been ready, only the minimum counts, so that scaling out
	// does not make Ready flap. The condition's last reason tells whether it has been.
	ready := p.condition(xpv2.TypeReady)
	wasReady := ready.Reason == xpv2.ReasonAvailable || ready.Reason == reasonUnderMinimum
	switch {
	case g.Status != "":
		p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonUnavailable, "AWS is deleting the group")
	case !short || wasReady && healthy >= low:
		p.setCondition(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
	case wasReady:
		p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, reasonUnderMinimum, fmt.Sprintf("%d healthy, under the minSize of %d", healthy, low))
	default:
		p.setCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonCreating, "")
	}
}

const reasonUnderMinimum xpv2.ConditionReason = "UnderMinSize"

func (p *groupPlanning) showPlan(in group.Input, result group.Result) {
	g := &p.Observation
	if !slices.Contains(result.Wants, group.SourcePolicies) { // Otherwise they could not be read.
		g.ScalingPolicies = nil
	}
	for _, policy := range in.Policies {
		name := plan.OrZero(policy.PolicyName)
		if slices.ContainsFunc(in.Spec.ForProvider.ScalingPolicies, func(s v1beta1.ScalingPolicy) bool { return s.PolicyName == name }) {
			g.ScalingPolicies = append(g.ScalingPolicies, v1beta1.ObservedScalingPolicy{PolicyName: name, PolicyARN: plan.OrZero(policy.PolicyARN)})
		}
	}

	switch {
	case result.MaxSizeHeld:
		p.setCondition(v1beta1.TypeMaxSizeApplied, corev1.ConditionFalse, "WaitingForScaleIn", fmt.Sprintf(
			"%s is %d, but the live size is %d: the maximum follows that size down", plan.Path("maxSize"), *in.Spec.ForProvider.MaxSize, plan.OrZero(g.DesiredCapacity)))
		p.hurryIf(clients.Own, true)
	case in.Spec.ForProvider.MaxSizeReduction == v1beta1.MaxSizeReductionGradual:
		p.setCondition(v1beta1.TypeMaxSizeApplied, corev1.ConditionTrue, "Applied", "")
	default:
		p.removeCondition(v1beta1.TypeMaxSizeApplied)
	}
	p.showRollout(in, result)
}
