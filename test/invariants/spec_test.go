package invariants

import (
	"fmt"
	"slices"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

type (
	groupSpec    = v1beta1.AutoScalingGroupSpec
	templateSpec = v1beta1.LaunchTemplateSpec
)

var (
	sources    = []string{"launchTemplate", "mixedInstancesPolicy", "launchConfigurationName"}
	placements = []string{"vpcZoneIdentifier", "availabilityZones", "availabilityZoneIDs"}

	// policySets are all that Crossplane supports, by their initials.
	policySets = []string{"*", "OCULD", "O", "", "OCUD", "OCUL", "OCU", "OCDL", "OCL", "OCD", "OC", "OD", "OU", "OL", "OUL"}
)

// A shape holds for all of a scenario's specs. AWS refuses some pairs of settings,
// and what an earlier spec left behind could be one half of such a pair.
type shape struct {
	Placement string

	// Warm pools exclude weights and Spot. Attributes exclude prioritized strategies.
	Warm, Attributes bool

	// Refreshes need numbered versions, and cannot roll back from Configurations or Attributes.
	Refreshes, Configurations bool

	// Distribution segments exclude warm pools, attributes and a preference for reservations.
	Segments bool
}

func (d dice) shape() shape {
	sh := shape{
		Placement: oneOf(d, placements...), Warm: d.oneIn(2), Attributes: d.oneIn(3), Refreshes: d.oneIn(2), Configurations: d.oneIn(3),
	}
	sh.Segments = !sh.Warm && !sh.Attributes && d.oneIn(2)
	return sh
}

func (d dice) policies() xpv2.ManagementPolicies {
	initials := "*"
	if d.oneIn(3) {
		initials = oneOf(d, policySets...)
	}
	all := xpv2.ManagementPolicies{"*", "Observe", "Create", "Update", "LateInitialize", "Delete"}
	return slices.DeleteFunc(all, func(a xpv2.ManagementAction) bool { return !strings.Contains(initials, string(a[0])) })
}

func (d dice) group(sh shape) groupSpec {
	var s groupSpec
	s.ManagementPolicies = d.policies()
	d.fillSome(2, slotsOf(&s.ForProvider))
	d.fillSome(oneOf(d, 2, 3, 6), slotsOf(&s.ForProvider.GroupSettings))
	d.fillSome(oneOf(d, 3, 8, 50), slotsOf(&s.InitProvider))
	if sh.Refreshes {
		need(d, &s.ForProvider, "instanceRefresh")
	}
	d.mendGroup(&s, sh)
	return s
}

func (d dice) editGroup(old groupSpec, sh shape) groupSpec {
	s := *old.DeepCopy()
	declared, initial := slotsOf(&s.ForProvider.GroupSettings), slotsOf(&s.InitProvider)
	for range 1 + d.below(6) {
		switch d.below(12) {
		case 0:
			d.mutate(slotsOf(&s.ForProvider))
		case 1:
			d.mutate(initial)
		case 2:
			d.move(declared, initial)
		case 3:
			d.move(initial, declared)
		case 4:
			d.mutate(slotsOf(&s.ForProvider.GroupSettings, sources...))
		default:
			d.mutate(declared)
		}
	}
	if d.oneIn(5) {
		s.ManagementPolicies = d.policies()
	}
	d.mendGroup(&s, sh)
	return s
}

// move moves one field that is set, if there is one.
func (d dice) move(from, to []slot) {
	start := d.below(len(from))
	for n := range from {
		if i := (start + n) % len(from); !from[i].IsZero() {
			to[i].Set(from[i].Value)
			from[i].SetZero()
			return
		}
	}
}

// mendGroup makes a spec one that both the API server and AWS accept.
func (d dice) mendGroup(s *groupSpec, sh shape) {
	f, i := &s.ForProvider, &s.InitProvider
	need(d, f, "scalingMode")
	launches := false
	for _, g := range []*v1beta1.GroupSettings{&f.GroupSettings, i} {
		drop(g, slices.DeleteFunc(slices.Clone(placements), func(p string) bool { return p == sh.Placement })...)
		if !sh.Configurations {
			g.LaunchConfigurationName = nil
		}
		if !sh.Warm {
			g.WarmPool = nil
		} else {
			// A pool that is removed rightly waits until its instances may be terminated.
			g.SuspendedProcesses = slices.DeleteFunc(g.SuspendedProcesses, func(p string) bool { return p == "Terminate" })
		}
		if sh.Segments {
			g.CapacityReservationSpecification = nil
		}
		if sh.Refreshes {
			g.SuspendedProcesses = slices.DeleteFunc(g.SuspendedProcesses,
				func(p string) bool { return p == "Launch" || p == "Terminate" || p == "InstanceRefresh" })
		}
		launches = atMostOne(d, g, sources...) || launches
	}
	if !launches {
		need(d, &f.GroupSettings, oneOf(d, sources[:2]...))
	}
	for _, name := range []string{"minSize", "maxSize", sh.Placement} {
		if slotsOf(i, name)[0].IsZero() {
			need(d, &f.GroupSettings, name)
		}
	}
	d.mendLaunch(s, sh)
	d.mendRefresh(f, sh)
	d.mendChildren(s)
	d.mendScaling(s)
	f.AllowUndrained = true // A held edit would rightly never converge.
	dropTwins(s)
	each(s, func(p *v1beta1.ScalingPolicy) { mendSteps(p.StepAdjustments) })
}

func (d dice) mendLaunch(s *groupSpec, sh shape) {
	each(s, func(m *v1beta1.MixedInstancesPolicy) {
		need(d, m, "launchTemplate")
		need(d, m.LaunchTemplate, "launchTemplateSpecification")
		overrides := m.LaunchTemplate.Overrides
		for n := range overrides {
			o, first := &overrides[n], &overrides[0]
			if sh.Attributes && first.InstanceRequirements != nil {
				need(d, o, "instanceRequirements")
				drop(o, "instanceType", "weightedCapacity")
				continue
			}
			need(d, o, "instanceType")
			if o.InstanceRequirements = nil; sh.Warm || first.WeightedCapacity == nil {
				o.WeightedCapacity = nil
			} else {
				need(d, o, "weightedCapacity")
			}
		}
	})
	each(s, func(t *v1beta1.LaunchTemplateSpecification) {
		exactlyOne(d, t, "launchTemplateID", "launchTemplateName")
		if sh.Refreshes && strings.HasPrefix(ptr.Deref(t.Version, "$"), "$") {
			t.Version = new(oneOf(d, "1", "2", "3"))
		}
	})
	each(s, d.mendRequirements)
	each(s, func(x *v1beta1.InstancesDistribution) {
		if x.SpotInstancePools != nil {
			x.SpotAllocationStrategy = new("lowest-price")
		}
		replace(sh.Attributes, x.OnDemandAllocationStrategy, "lowest-price")
		replace(sh.Warm, x.OnDemandPercentageAboveBaseCapacity, 100)
		replace(sh.Segments, x.OnDemandAllocationStrategy, "prioritized")
		if !sh.Segments {
			x.DistributionSegments = nil
		} else if x.DistributionSegments != nil {
			x.DistributionSegments = x.DistributionSegments[:1]
			drop(x, "onDemandBaseCapacity", "onDemandPercentageAboveBaseCapacity")
		}
	})

	// Another unit is allowed only beside attributes, and so must go when they go.
	byAttributes := false
	each(&s.ForProvider, func(*v1beta1.InstanceRequirements) { byAttributes = true })
	replace(!byAttributes, s.ForProvider.DesiredCapacityType, "units")
	replace(true, s.InitProvider.DesiredCapacityType, "units")
	if sh.Attributes {
		s.InitProvider.DesiredCapacityType = nil
	}
}

func (d dice) mendRefresh(f *v1beta1.AutoScalingGroupParameters, sh shape) {
	if !sh.Refreshes {
		f.InstanceRefresh = nil
	}
	each(f, func(p *v1beta1.RefreshPreferences) {
		if p.MaxHealthyPercentage != nil {
			need(d, p, "minHealthyPercentage")
		}
		if p.CheckpointDelay != nil || p.CheckpointPercentages != nil {
			p.CheckpointPercentages = []int32{50, 100}
		}
		if sh.Attributes || sh.Configurations {
			drop(p, "autoRollback", "skipMatching")
		}
	})
}

func (d dice) mendChildren(s *groupSpec) {
	each(s, func(c *v1beta1.CapacityReservationSpecification) {
		if c.CapacityReservationTarget != nil {
			c.CapacityReservationPreference = "capacity-reservations-first"
		}
	})
	each(s, func(t *v1beta1.TrafficSource) {
		need(d, t, "identifier")
		replace(true, t.Type, trafficType(*t.Identifier))
	})
	each(s, func(n *v1beta1.NotificationConfiguration) { need(d, n, "topicARN") })
	each(s, func(h *v1beta1.LifecycleHook) {
		if h.NotificationTargetARN == nil {
			h.RoleARN = nil
		} else {
			need(d, h, "roleARN")
		}
	})
}

func trafficType(identifier string) string {
	switch {
	case identifier == lattice:
		return "vpc-lattice"
	case strings.HasPrefix(identifier, arnPrefix):
		return "elbv2"
	}
	return "elb"
}

// mendScaling keeps policies and schedules from fighting the spec or an autoscaler.
func (d dice) mendScaling(s *groupSpec) {
	f, i := &s.ForProvider, &s.InitProvider
	if f.ClusterAutoscaler != nil || i.ClusterAutoscaler != nil {
		if d.oneIn(2) {
			f.ScalingMode, f.ScalingPolicies, i.ScalingPolicies = v1beta1.ScalingModeExternal, nil, nil
		} else if f.ScalingMode != v1beta1.ScalingModeExternal || f.ScalingPolicies != nil || i.ScalingPolicies != nil {
			f.ClusterAutoscaler, i.ClusterAutoscaler = nil, nil
		}
	}
	enforced := f.DesiredCapacity != nil && f.ScalingMode != v1beta1.ScalingModeExternal
	each(s, func(p *v1beta1.ScalingPolicy) {
		if d.mendPolicy(p); enforced {
			p.Enabled = new(false)
		}
	})
	each(s, func(t *v1beta1.TargetTrackingConfiguration) {
		exactlyOne(d, t, "predefinedMetricSpecification", "customizedMetricSpecification")
	})
	each(s, func(c *v1beta1.PredictiveScalingConfiguration) { c.MetricSpecifications = c.MetricSpecifications[:1] })
	each(s, func(m *v1beta1.PredictiveMetricSpecification) {
		replace(true, m.PredefinedMetricPairSpecification,
			v1beta1.PredefinedMetric{PredefinedMetricType: "ALBRequestCount", ResourceLabel: new("app/a")})
		replace(true, m.PredefinedLoadMetricSpecification,
			v1beta1.PredefinedMetric{PredefinedMetricType: "ALBTargetGroupRequestCount", ResourceLabel: new("app/a")})
	})
	each(s, func(a *v1beta1.ScheduledAction) {
		if a.MinSize == nil && a.MaxSize == nil {
			need(d, a, "desiredCapacity")
		}
		if a.Recurrence == nil {
			need(d, a, "startTime")
		}
		replace(f.MinSize != nil, a.MinSize, ptr.Deref(f.MinSize, 0))
		replace(f.MaxSize != nil, a.MaxSize, ptr.Deref(f.MaxSize, 0))
		replace(enforced, a.DesiredCapacity, ptr.Deref(f.DesiredCapacity, 0))

		// Two actions cannot start together.
		minute := len(a.ScheduledActionName)
		replace(true, a.Recurrence, fmt.Sprintf("%d 0 29 2 *", minute))
		if a.StartTime != nil {
			a.StartTime.Time = a.StartTime.Truncate(time.Hour).Add(time.Duration(minute) * time.Minute)
		}
	})
}

func (d dice) mendPolicy(p *v1beta1.ScalingPolicy) {
	members := map[string]struct{ required, optional []string }{
		"SimpleScaling": {[]string{"adjustmentType", "scalingAdjustment"}, []string{"minAdjustmentMagnitude", "cooldown"}},
		"StepScaling": {[]string{"adjustmentType", "stepAdjustments"}, []string{
			"minAdjustmentMagnitude", "metricAggregationType", "estimatedInstanceWarmup",
		}},
		"TargetTrackingScaling": {[]string{"targetTrackingConfiguration"}, []string{"estimatedInstanceWarmup"}},
		"PredictiveScaling":     {[]string{"predictiveScalingConfiguration"}, nil},
	}[ptr.Deref(p.PolicyType, "SimpleScaling")]
	need(d, p, members.required...)
	allowed := slices.Concat([]string{"policyName", "policyType", "enabled"}, members.required, members.optional)
	for _, s := range slotsOf(p) {
		if !slices.Contains(allowed, s.name) {
			s.SetZero()
		}
	}
	replace(p.MinAdjustmentMagnitude != nil, p.AdjustmentType, "PercentChangeInCapacity")
}

// mendSteps leaves no gap between the intervals.
func mendSteps(steps []v1beta1.StepAdjustment) {
	for n := range steps {
		steps[n].MetricIntervalLowerBound, steps[n].MetricIntervalUpperBound = new(float64(n)), nil
		if n > 0 {
			steps[n-1].MetricIntervalUpperBound = new(float64(n))
		}
	}
}

// replace changes a value that is set.
func replace[T any](when bool, p *T, v T) {
	if when && p != nil {
		*p = v
	}
}

func (d dice) mendRequirements(r *v1beta1.InstanceRequirements) {
	need(d, &r.VCPUCount, "min")
	need(d, &r.MemoryMiB, "min")
	atMostOne(d, r, "allowedInstanceTypes", "excludedInstanceTypes")
	atMostOne(d, r, "spotMaxPricePercentageOverLowestPrice", "maxSpotPriceAsPercentageOfOptimalOnDemandPrice")
}
