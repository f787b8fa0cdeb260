package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

var fiveFields = regexp.MustCompile(`^\S+( \S+){4}$`)

// addChildren adds the lists that have a read of their own. An entry is compared whole,
// so one that the API cannot say exactly is left out whole.
func addChildren(s *v1beta1.GroupSettings, live *liveGroup, note noter) {
	for _, h := range sdk.To[[]v1beta1.LifecycleHook](live.hooks) {
		switch h.LifecycleHookName {
		case "ecs-managed-draining-termination-hook":
			note("the lifecycle hook %s is left out: ECS manages it", h.LifecycleHookName)
		case v1beta1.DrainHook, v1beta1.JoinHook:
			note("the lifecycle hook %s is left out: it belongs to spec.forProvider.nodes, and AWS does not show the cluster; "+
				"add that block, or delete the hook", h.LifecycleHookName)
		default:
			omit(&h.HeartbeatTimeout, 3600)
			omit(&h.DefaultResult, "ABANDON")
			s.LifecycleHooks = append(s.LifecycleHooks, h)
		}
	}

	for _, described := range live.policies {
		p := sdk.To[v1beta1.ScalingPolicy](described)
		omitPolicyDefaults(&p)
		unknown := lacking[v1beta1.ScalingPolicy](described, "AutoScalingGroupName", "PolicyARN", "Alarms", "MinAdjustmentStep")
		switch {
		case strings.HasPrefix(p.PolicyName, "ECSManagedAutoScalingPolicy"):
			note("the scaling policy %s is left out: ECS manages it", p.PolicyName)
		case len(unknown) > 0:
			note("the scaling policy %s is left out: the API has no field for %s", p.PolicyName, strings.Join(unknown, ", "))
		case !fitsItsType(p):
			note("the scaling policy %s is left out: it has settings that its type does not use", p.PolicyName)
		default:
			s.ScalingPolicies = append(s.ScalingPolicies, p)
		}
	}

	for _, a := range sdk.To[[]v1beta1.ScheduledAction](live.schedules) {
		if recurrence := plan.OrZero(a.Recurrence); recurrence != "" {
			if !fiveFields.MatchString(recurrence) {
				note("the scheduled action %s is left out: its recurrence %q is not five fields with single spaces",
					a.ScheduledActionName, recurrence)
				continue
			}
			a.StartTime = nil // AWS shows the next run here.
		}
		omit(&a.TimeZone, "UTC")
		s.ScheduledActions = append(s.ScheduledActions, a)
	}

	// AWS has a row for each type, and the rows are sorted by topic.
	for _, row := range live.notifications {
		if n := len(s.NotificationConfigurations); n == 0 || *s.NotificationConfigurations[n-1].TopicARN != plan.OrZero(row.TopicARN) {
			s.NotificationConfigurations = append(s.NotificationConfigurations,
				v1beta1.NotificationConfiguration{TopicARN: new(plan.OrZero(row.TopicARN))})
		}
		topic := &s.NotificationConfigurations[len(s.NotificationConfigurations)-1]
		topic.NotificationTypes = append(topic.NotificationTypes, plan.OrZero(row.NotificationType))
	}
}

func omitPolicyDefaults(p *v1beta1.ScalingPolicy) {
	omit(&p.PolicyType, "SimpleScaling")
	omit(&p.Enabled, true)
	omit(&p.MetricAggregationType, "Average")
	if t := p.TargetTrackingConfiguration; t != nil {
		omit(&t.DisableScaleIn, false)
	}
	if plan.OrZero(p.PolicyType) != "PredictiveScaling" {
		p.PredictiveScalingConfiguration = nil
	}
	if c := p.PredictiveScalingConfiguration; c != nil {
		omitText(&c.Mode, "ForecastOnly")
		omitText(&c.MaxCapacityBreachBehavior, "HonorMaxCapacity")
		omit(&c.SchedulingBufferTime, 300)
	}
}

// fitsItsType is false for a policy with settings that AWS stores and ignores, which the API refuses.
func fitsItsType(p v1beta1.ScalingPolicy) bool {
	kind := cmp.Or(plan.OrZero(p.PolicyType), "SimpleScaling")
	only := func(set bool, kinds ...string) bool { return !set || slices.Contains(kinds, kind) }
	return only(p.AdjustmentType != nil || p.MinAdjustmentMagnitude != nil, "SimpleScaling", "StepScaling") &&
		only(p.ScalingAdjustment != nil || p.Cooldown != nil, "SimpleScaling") &&
		only(len(p.StepAdjustments) > 0 || p.MetricAggregationType != nil, "StepScaling") &&
		only(p.TargetTrackingConfiguration != nil, "TargetTrackingScaling") &&
		only(p.EstimatedInstanceWarmup != nil, "StepScaling", "TargetTrackingScaling")
}
