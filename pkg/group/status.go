package group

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
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func (p *planning) showNoGroup() {
	p.RemoveCondition(v1beta1.TypeAtCapacity, v1beta1.TypeMaxSizeApplied, v1beta1.TypeRolledOut)
	p.Status.AtProvider = v1beta1.AutoScalingGroupObservation{}
	p.ShowMissing()
}

// showGroup keeps the fields that come from other reads until those are made again.
func (p *planning) showGroup(g *sdk.Group) {
	old, shown := p.Status.AtProvider, &p.Status.AtProvider
	p.Exists, *shown, p.instances = true, g.AutoScalingGroupObservation, g.Members
	if t := cmp.Or(g.LaunchTemplate,
		plan.OrZero(plan.OrZero(g.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification); t != nil {
		shown.LaunchTemplateVersion = ptr.Deref(t.Version, "$Default")
	}
	if old.ARN == g.ARN {
		shown.LastLaunchFailure, shown.ScalingPolicies, shown.InstanceRefresh = old.LastLaunchFailure, old.ScalingPolicies,
			old.InstanceRefresh
		shown.Rollout = old.Rollout
		p.showOutdated(plan.OrZero(old.Instances).Outdated)
	}
}

// showCapacity sets AtCapacity.
func (p *planning) showCapacity(ctx context.Context) {
	g := &p.Status.AtProvider
	healthy, desired := plan.OrZero(g.HealthyCapacity), plan.OrZero(g.DesiredCapacity)
	short := healthy < desired

	// Asking why launches fail costs a call, so it is skipped while enough instances are on their way.
	if !short || g.Instances.Pending > 0 && g.Instances.Pending+healthy >= desired {
		g.LastLaunchFailure = ""
	} else if reason, err := clients.Read(ctx, p.Reader, "activities", LaunchFailures, p.Name); err == nil {
		g.LastLaunchFailure = plan.OrZero(reason)
	}
	p.HurryIf(clients.Own, short && g.LastLaunchFailure == "" || g.WarmPoolStatus != "")

	counts := fmt.Sprintf("%d of %d healthy", healthy, desired)
	switch {
	case !short:
		p.SetCondition(v1beta1.TypeAtCapacity, corev1.ConditionTrue, "AtCapacity", "")
	case g.LastLaunchFailure != "":
		p.SetCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "LaunchFailed",
			counts+": "+clients.WithRegion(g.LastLaunchFailure, p.Resource.Spec.ForProvider.Region))
	case slices.Contains(g.SuspendedProcesses, "Launch"):
		p.SetCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "LaunchSuspended", counts+": the Launch process is suspended")
	default:
		p.SetCondition(v1beta1.TypeAtCapacity, corev1.ConditionFalse, "Launching", counts)
	}
}

// showReady sets Ready. Once the group has been ready, only the minimum counts, so that scaling
// out does not make Ready flap. The condition's last reason tells whether it has been.
func (p *planning) showReady() {
	g := &p.Status.AtProvider
	healthy, low := plan.OrZero(g.HealthyCapacity), plan.OrZero(g.MinSize)
	if loan := p.Record.Refresh.Replacement.Loan; loan.Open {
		low = min(low, loan.Min.Own) // A replacement raises the minimum for a moment, to launch a spare.
	}
	short := healthy < plan.OrZero(g.DesiredCapacity)
	ready := p.Condition(xpv2.TypeReady)
	wasReady := ready.Reason == xpv2.ReasonAvailable || ready.Reason == reasonUnderMinimum
	switch {
	case g.Status != "":
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonUnavailable, "AWS is deleting the group")
	case !short || wasReady && healthy >= low:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable, "")
	case wasReady:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, reasonUnderMinimum,
			fmt.Sprintf("%d healthy, under the minSize of %d", healthy, low))
	default:
		p.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonCreating, "")
	}
}

const reasonUnderMinimum xpv2.ConditionReason = "UnderMinSize"

// showHeld sets ChangesHeld.
func (p *planning) showHeld(result Result) {
	reason := v1beta1.ReasonWaiting
	if result.Undrained {
		reason = v1beta1.ReasonUndrained
	}
	if len(result.Waiting) > 0 && p.MayUpdate {
		p.SetCondition(v1beta1.TypeChangesHeld, corev1.ConditionTrue, reason, v1beta1.BoundedList(result.Waiting, "; ", 5))
	}
}
