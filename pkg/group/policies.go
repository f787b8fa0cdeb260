package group

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const maxPolicies = 50

type policy = v1beta1.ScalingPolicy

// Policies reads the scaling policies of groups.
var Policies = clients.Sweep[[]types.ScalingPolicy]{Resource: "policies", Batch: math.MaxInt, Fetch: fetchPolicies}

var policiesFacet = facet{
	name: SourcePolicies, after: (*planner).policies, status: (*planning).showPolicies,
	read:    readList(SourcePolicies, Policies, func(in *Input) *[]types.ScalingPolicy { return &in.Policies }),
	actions: actions("DescribePolicies", "PutScalingPolicy", "DeletePolicy"),
}

func (p *planner) policies() {
	if !p.uses(SourcePolicies, len(p.want.ScalingPolicies), len(p.init.ScalingPolicies)) {
		return
	}
	put, remove := plan.Entries[policy]{
		Name: SourcePolicies, Key: func(s policy) string { return s.PolicyName }, AfterCreate: true,
		Declared: p.want.ScalingPolicies, Initial: p.init.ScalingPolicies, Observed: sdk.To[[]policy](p.Policies),
		Settled: func(want policy, have *policy) bool {
			return have != nil && equality.Semantic.DeepEqual(comparablePolicy(want), comparablePolicy(*have))
		},
	}.Plan(p.ledger)

	// AWS allows one policy for each metric, so a renamed one must go first.
	clash := slices.ContainsFunc(put, func(a plan.Edit[policy]) bool {
		return slices.ContainsFunc(remove, func(b plan.Edit[policy]) bool { return sameMetric(a.Entry, b.Entry) })
	})
	put, traded := inTurn(put, func(want, have policy) bool { return want.TargetTrackingConfiguration != nil && sameMetric(want, have) })
	p.add(each(SourcePolicies, traded, p.deletePolicy)...)
	p.replace(clash || len(p.Policies)+added(put) > maxPolicies,
		finishing(each(SourcePolicies, put, func(e plan.Edit[policy]) step {
			in := sdk.To[*autoscaling.PutScalingPolicyInput](e.Entry)
			in.AutoScalingGroupName = &p.Name
			in.Enabled = cmp.Or(in.Enabled, new(true))
			s := plan.NewStep("put a scaling policy", Writer.PutScalingPolicy, in)
			s.Harm = plan.MayEndInstances.If(!p.Record.Creating && scalesIn(e.Entry))
			return s
		})),
		each(SourcePolicies, remove, p.deletePolicy))
}

// scalesIn says whether a policy can make the group smaller. A predictive one never does.
func scalesIn(s policy) bool {
	lowers := func(by int32) bool { return by < 0 || plan.OrZero(s.AdjustmentType) == "ExactCapacity" }
	tracks := s.TargetTrackingConfiguration != nil && !plan.OrZero(s.TargetTrackingConfiguration.DisableScaleIn)
	return ptr.Deref(s.Enabled, true) && (tracks || lowers(plan.OrZero(s.ScalingAdjustment)) ||
		slices.ContainsFunc(s.StepAdjustments, func(a v1beta1.StepAdjustment) bool { return lowers(a.ScalingAdjustment) }))
}

func (p *planner) deletePolicy(e plan.Edit[policy]) step {
	return plan.NewStep("delete a scaling policy", Writer.DeletePolicy,
		&autoscaling.DeletePolicyInput{AutoScalingGroupName: &p.Name, PolicyName: &e.Entry.PolicyName})
}

func sameMetric(a, b policy) bool {
	x, y := comparablePolicy(a), comparablePolicy(b)
	if s, t := x.TargetTrackingConfiguration, y.TargetTrackingConfiguration; s != nil && t != nil {
		return equality.Semantic.DeepEqual(s.PredefinedMetricSpecification, t.PredefinedMetricSpecification) &&
			equality.Semantic.DeepEqual(s.CustomizedMetricSpecification, t.CustomizedMetricSpecification)
	}
	return x.PredictiveScalingConfiguration != nil && y.PredictiveScalingConfiguration != nil
}

// comparablePolicy fills a copy with AWS's defaults, and sorts what has no order.
func comparablePolicy(in policy) *policy {
	s := in.DeepCopy()
	s.PolicyType = cmp.Or(s.PolicyType, new("SimpleScaling"))
	s.Enabled = cmp.Or(s.Enabled, new(true))
	s.MetricAggregationType = cmp.Or(s.MetricAggregationType, new("Average"))
	slices.SortFunc(s.StepAdjustments, func(a, b v1beta1.StepAdjustment) int {
		return cmp.Compare(ptr.Deref(a.MetricIntervalLowerBound, math.Inf(-1)), ptr.Deref(b.MetricIntervalLowerBound, math.Inf(-1)))
	})
	if t := s.TargetTrackingConfiguration; t != nil {
		t.DisableScaleIn = cmp.Or(t.DisableScaleIn, new(false))
		defaultCustomMetric(t.CustomizedMetricSpecification)
	}
	if *s.PolicyType != "PredictiveScaling" {
		s.PredictiveScalingConfiguration = nil
	}
	if c := s.PredictiveScalingConfiguration; c != nil {
		c.Mode = cmp.Or(c.Mode, "ForecastOnly")
		c.MaxCapacityBreachBehavior = cmp.Or(c.MaxCapacityBreachBehavior, "HonorMaxCapacity")
		c.SchedulingBufferTime = cmp.Or(c.SchedulingBufferTime, new(int32(300)))
		for _, m := range c.MetricSpecifications {
			defaultQueries(m.CustomizedLoadMetricSpecification)
			defaultQueries(m.CustomizedScalingMetricSpecification)
			defaultQueries(m.CustomizedCapacityMetricSpecification)
		}
	}
	return s
}

func defaultCustomMetric(m *v1beta1.CustomizedMetric) {
	if m == nil {
		return
	}
	minute := new(int32(60))
	m.Period = cmp.Or(m.Period, minute)
	sortDimensions(m.Dimensions)
	for i := range m.Metrics {
		q := &m.Metrics[i]
		q.ReturnData, q.Period = cmp.Or(q.ReturnData, new(true)), cmp.Or(q.Period, minute)
		if q.MetricStat != nil {
			q.MetricStat.Period = cmp.Or(q.MetricStat.Period, minute)
			sortDimensions(q.MetricStat.Metric.Dimensions)
		}
	}
}

func defaultQueries(m *v1beta1.MetricQueries) {
	for i := range plan.OrZero(m).MetricDataQueries {
		q := &m.MetricDataQueries[i]
		q.ReturnData = cmp.Or(q.ReturnData, new(true))
		sortDimensions(plan.OrZero(q.MetricStat).Metric.Dimensions)
	}
}

func sortDimensions(d []v1beta1.MetricDimension) {
	slices.SortFunc(d, func(a, b v1beta1.MetricDimension) int { return cmp.Compare(a.Name, b.Name) })
}

func fetchPolicies(a *clients.Account) clients.Fetch[[]types.ScalingPolicy] {
	return regionOrEach(
		func(p types.ScalingPolicy) (*string, string) {
			return p.AutoScalingGroupName, aws.ToString(p.PolicyName)
		},
		func(ctx context.Context, group *string, add func([]types.ScalingPolicy)) (int, error) {
			return clients.EachPage(ctx, autoscaling.NewDescribePoliciesPaginator(a.AutoScaling,
				&autoscaling.DescribePoliciesInput{AutoScalingGroupName: group, MaxRecords: aws.Int32(clients.PageSize)}),
				func(page *autoscaling.DescribePoliciesOutput) {
					for i := range page.ScalingPolicies {
						page.ScalingPolicies[i].Alarms = nil // AWS remakes these as it likes.
					}
					add(page.ScalingPolicies)
				})
		})
}

func (p *planning) showPolicies(in Input, result Result) {
	g := &p.Status.AtProvider
	if !slices.Contains(result.Wants, SourcePolicies) { // Otherwise they could not be read.
		g.ScalingPolicies = nil
	}
	for _, have := range in.Policies {
		name := plan.OrZero(have.PolicyName)
		if slices.ContainsFunc(in.Spec.ForProvider.ScalingPolicies, func(s policy) bool { return s.PolicyName == name }) {
			g.ScalingPolicies = append(g.ScalingPolicies,
				v1beta1.ObservedScalingPolicy{PolicyName: name, PolicyARN: plan.OrZero(have.PolicyARN)})
		}
	}
}
