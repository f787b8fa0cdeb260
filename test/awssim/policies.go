package awssim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	simpleScaling     = "SimpleScaling"
	stepScaling       = "StepScaling"
	targetTracking    = "TargetTrackingScaling"
	predictiveScaling = "PredictiveScaling"
)

// putPolicy replaces a policy whole, and keeps its ARN. Policies never act by
// themselves, as there are no metrics.
func putPolicy(q *request, in *autoscaling.PutScalingPolicyInput) (*autoscaling.PutScalingPolicyOutput, *apiError) {
	out := &autoscaling.PutScalingPolicyOutput{}
	return out, q.edit(func(g *group) *apiError {
		p := convert[types.ScalingPolicy](*in)
		p.PolicyType, p.Enabled = new(valueOr(p.PolicyType, simpleScaling)), new(valueOr(p.Enabled, true))
		p.MinAdjustmentMagnitude = cmp.Or(p.MinAdjustmentMagnitude, p.MinAdjustmentStep) // AWS takes and echoes both.
		p.MinAdjustmentStep = p.MinAdjustmentMagnitude
		if err := cmp.Or(checkPolicy(p), q.authorizeIf(predictsFromCustomMetrics(p), actionGetMetricData)); err != nil {
			return err
		}
		name := *p.PolicyName
		p.PolicyARN = cmp.Or(g.policies[name].PolicyARN, q.newARN("scalingPolicy", g.name, ":policyName/"+name))
		q.fillPolicy(&p)
		g.policies[name] = p
		out.PolicyARN, out.Alarms = p.PolicyARN, p.Alarms
		return checkQuota("scaling policies", len(g.policies), q.sim.opts.Quotas.Policies)
	})
}

func checkPolicy(p types.ScalingPolicy) *apiError {
	kind := *p.PolicyType
	allowed := func(member string, set bool, kinds ...string) *apiError {
		return invalidIf(set && !slices.Contains(kinds, kind), "%s is not supported for a %s policy.", member, kind)
	}
	required := func(member string, set bool, kinds ...string) *apiError {
		return cmp.Or(allowed(member, set, kinds...),
			invalidIf(!set && slices.Contains(kinds, kind), "%s is required for a %s policy.", member, kind))
	}
	return cmp.Or(
		checkName("policyName", p.PolicyName),
		checkOneOf("PolicyType", &kind, simpleScaling, stepScaling, targetTracking, predictiveScaling),
		required("AdjustmentType", p.AdjustmentType != nil, simpleScaling, stepScaling),
		required("ScalingAdjustment", p.ScalingAdjustment != nil, simpleScaling),
		required("StepAdjustments", len(p.StepAdjustments) > 0, stepScaling),
		required("TargetTrackingConfiguration", p.TargetTrackingConfiguration != nil, targetTracking),
		required("PredictiveScalingConfiguration", p.PredictiveScalingConfiguration != nil, predictiveScaling),
		allowed("Cooldown", p.Cooldown != nil, simpleScaling),
		allowed("EstimatedInstanceWarmup", p.EstimatedInstanceWarmup != nil, stepScaling, targetTracking),
		allowed("MetricAggregationType", p.MetricAggregationType != nil, stepScaling),
		allowed("MinAdjustmentMagnitude", p.MinAdjustmentMagnitude != nil, simpleScaling, stepScaling),
		checkOneOf("AdjustmentType", p.AdjustmentType, "ChangeInCapacity", "ExactCapacity", "PercentChangeInCapacity"),
		checkOneOf("MetricAggregationType", p.MetricAggregationType, "Minimum", "Maximum", "Average"),
		invalidIf(p.MinAdjustmentMagnitude != nil && aws.ToString(p.AdjustmentType) != "PercentChangeInCapacity",
			"MinAdjustmentMagnitude is not supported by the specified adjustment type."),
		invalidIf(aws.ToString(p.AdjustmentType) == "ExactCapacity" && aws.ToInt32(p.ScalingAdjustment) < 0,
			"ScalingAdjustment must not be negative for ExactCapacity."),
		checkSteps(p.StepAdjustments),
		checkTracking(p.TargetTrackingConfiguration),
	)
}

func predictsFromCustomMetrics(p types.ScalingPolicy) bool {
	c := p.PredictiveScalingConfiguration
	return c != nil && slices.ContainsFunc(c.MetricSpecifications, func(m types.PredictiveScalingMetricSpecification) bool {
		return m.CustomizedLoadMetricSpecification != nil || m.CustomizedScalingMetricSpecification != nil ||
			m.CustomizedCapacityMetricSpecification != nil
	})
}

func checkSteps(steps []types.StepAdjustment) *apiError {
	type interval struct{ lower, upper float64 }
	intervals := mapped(steps, func(s types.StepAdjustment) interval {
		return interval{valueOr(s.MetricIntervalLowerBound, math.Inf(-1)), valueOr(s.MetricIntervalUpperBound, math.Inf(1))}
	})
	slices.SortFunc(intervals, func(a, b interval) int { return cmp.Compare(a.lower, b.lower) })
	for n, i := range intervals {
		openBelow, openAbove := math.IsInf(i.lower, -1), math.IsInf(i.upper, 1)
		if err := cmp.Or(
			invalidIf(openBelow && openAbove, "Both lower and upper bounds of a StepAdjustment cannot be left unspecified."),
			invalidIf(i.lower >= i.upper, "The upper bound of a StepAdjustment must be greater than its lower bound."),
			invalidIf(n > 0 && intervals[n-1].upper != i.lower, "StepAdjustment intervals cannot overlap or have gaps between them."),
			invalidIf(n == 0 && i.lower < 0 && !openBelow,
				"There must be a StepAdjustment with an unspecified lower bound when one has a negative lower bound."),
			invalidIf(n == len(intervals)-1 && i.upper > 0 && !openAbove,
				"There must be a StepAdjustment with an unspecified upper bound when one has a positive upper bound."),
		); err != nil {
			return err
		}
	}
	return checkQuota("step adjustments", len(steps), 20)
}

func checkTracking(c *types.TargetTrackingConfiguration) *apiError {
	if c == nil {
		return nil
	}
	predefined := c.PredefinedMetricSpecification
	return cmp.Or(
		invalidIf((predefined == nil) == (c.CustomizedMetricSpecification == nil),
			"Exactly one of a predefined and a customized metric must be specified."),
		invalidIf(predefined != nil && predefined.PredefinedMetricType == types.MetricTypeALBRequestCountPerTarget &&
			predefined.ResourceLabel == nil,
			"A ResourceLabel is required for ALBRequestCountPerTarget."),
	)
}

// fillPolicy adds the defaults and alarms that AWS echoes.
func (r *Region) fillPolicy(p *types.ScalingPolicy) {
	p.Alarms = []types.Alarm{}
	if p.StepAdjustments == nil {
		p.StepAdjustments = []types.StepAdjustment{}
	}
	addAlarm := func(kind string) {
		name := fmt.Sprintf("TargetTracking-%s-%s-%s", *p.AutoScalingGroupName, kind, r.sim.uuid())
		p.Alarms = append(p.Alarms, types.Alarm{AlarmName: &name, AlarmARN: r.regionalARN("cloudwatch", "alarm:"+name)})
	}
	switch *p.PolicyType {
	case stepScaling:
		p.MetricAggregationType = new(valueOr(p.MetricAggregationType, "Average"))
	case targetTracking:
		c := p.TargetTrackingConfiguration
		c.DisableScaleIn = new(aws.ToBool(c.DisableScaleIn))
		addAlarm("AlarmHigh")
		if !*c.DisableScaleIn {
			addAlarm("AlarmLow")
		}
	case predictiveScaling:
		c := p.PredictiveScalingConfiguration
		c.Mode = cmp.Or(c.Mode, types.PredictiveScalingModeForecastOnly)
		c.MaxCapacityBreachBehavior = cmp.Or(c.MaxCapacityBreachBehavior, types.PredictiveScalingMaxCapacityBreachBehaviorHonorMaxCapacity)
	}
}

// executePolicy knows only simple policies that change or set the capacity by a number.
func executePolicy(q *request, g *group, in *autoscaling.ExecutePolicyInput) *apiError {
	p, ok := g.policies[aws.ToString(in.PolicyName)]
	if !ok {
		return invalid("Policy '%s' not found", aws.ToString(in.PolicyName))
	}
	if *p.PolicyType != simpleScaling || *p.AdjustmentType == "PercentChangeInCapacity" {
		return refuse("InvalidAction", "Executing a policy of this type is not simulated.")
	}
	size := int64(*p.ScalingAdjustment)
	if *p.AdjustmentType == "ChangeInCapacity" {
		size += int64(g.desired)
	}
	size = min(max(size, int64(g.minSize)), int64(g.maxSize))
	return setDesiredCapacity(q, g,
		&autoscaling.SetDesiredCapacityInput{DesiredCapacity: new(int32(size)), HonorCooldown: in.HonorCooldown})
}

// deletePolicy takes a name and a group, or an ARN, which holds both.
func deletePolicy(q *request, in *autoscaling.DeletePolicyInput) (*none, *apiError) {
	name := aws.ToString(in.PolicyName)
	if _, names, isARN := strings.Cut(name, ":autoScalingGroupName/"); isARN {
		q.call.Resource, name, _ = strings.Cut(names, ":policyName/")
	}
	return &none{}, q.edit(func(g *group) *apiError { return deleteChild(g.policies, "Policy", name) })
}

func describePolicies(q *request, in *autoscaling.DescribePoliciesInput) (*autoscaling.DescribePoliciesOutput, *apiError) {
	groups, err := q.readOneOrAll(in.AutoScalingGroupName)
	if err = cmp.Or(err, checkCount("policyNames", len(in.PolicyNames), 50)); err != nil {
		return nil, err
	}
	found := []types.ScalingPolicy{}
	for _, g := range groups {
		for _, p := range valuesByKey(g.policies) {
			if (selects(in.PolicyNames, *p.PolicyName) || selects(in.PolicyNames, *p.PolicyARN)) && selects(in.PolicyTypes, *p.PolicyType) {
				found = append(found, p)
			}
		}
	}
	page, next, err := paginate(q, standardPages, found,
		func(p types.ScalingPolicy) string { return childKey(*p.AutoScalingGroupName, *p.PolicyName) })
	return &autoscaling.DescribePoliciesOutput{ScalingPolicies: shuffle(q.sim, page), NextToken: next}, err
}
