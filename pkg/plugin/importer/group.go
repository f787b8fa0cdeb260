package importer

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// maxTags leaves room for the owner tag.
	maxTags = 49

	// minLifetime is the shortest maximum lifetime that AWS takes today. Old groups can have any.
	minLifetime = 86400
)

// suspendable lists the processes that a call can name. AWS also shows some of its own.
var suspendable = []string{
	"Launch", "Terminate", "AddToLoadBalancer", "AlarmNotification", "AZRebalance", "HealthCheck", "InstanceRefresh", "ReplaceUnhealthy",
	"ScheduledActions",
}

func (m *importer) addGroup(live *liveGroup) {
	note := m.noter("group", live.name())
	noteOwners(note, live.tags(), plan.OrZero(plan.OrZero(live.Operator).Principal))
	noteLacking(note, lacking[v1beta1.GroupSettings](live.AutoScalingGroup,
		"AutoScalingGroupName", "AutoScalingGroupARN", "CreatedTime", "Instances", "PredictedCapacity", "Status", "Operator",
		"Tags", "WarmPoolConfiguration", "WarmPoolSize"))

	g := &v1beta1.AutoScalingGroup{
		TypeMeta: typeMeta(v1beta1.AutoScalingGroupKind), ObjectMeta: m.metadata(m.groupNames, live.name(), live.tags()),
	}
	g.Spec.ManagedResourceSpec = m.managedSpec()
	g.Spec.ForProvider = v1beta1.AutoScalingGroupParameters{Region: m.Region, GroupSettings: settings(live)}
	s := &g.Spec.ForProvider.GroupSettings
	omitDefaults(s)
	if lifetime := plan.OrZero(s.MaxInstanceLifetime); lifetime > 0 && lifetime < minLifetime {
		s.MaxInstanceLifetime = nil
		note("maxInstanceLifetime is left out: it is %d, and AWS takes no less than %d today", lifetime, minLifetime)
	}
	addSwitches(s, live, note)
	addChildren(s, live, note)
	chooseScaling(&g.Spec, live, note)
	addTags(s, live, note)
	for _, t := range templatesOf(s) {
		m.referTo(t, live, note)
	}
	if s.LaunchConfigurationName != nil {
		note("it uses the launch configuration %s, which stays unmanaged: only launch templates have a kind", *s.LaunchConfigurationName)
	}
	prune(reflect.ValueOf(s))
	m.Groups = append(m.Groups, g)
}

// settings copies the fields that have AWS's name and shape, and the lists that do not.
func settings(live *liveGroup) v1beta1.GroupSettings {
	same := live.AutoScalingGroup
	same.VPCZoneIdentifier, same.SuspendedProcesses, same.EnabledMetrics, same.Tags = nil, nil, nil, nil
	s := sdk.To[v1beta1.GroupSettings](same)

	// AWS derives the zones from the subnets.
	s.VPCZoneIdentifier = strings.FieldsFunc(plan.OrZero(live.VPCZoneIdentifier), func(r rune) bool { return r == ',' || r == ' ' })
	if len(s.VPCZoneIdentifier) > 0 {
		s.AvailabilityZones = nil
	}
	if len(s.VPCZoneIdentifier)+len(s.AvailabilityZones) > 0 {
		s.AvailabilityZoneIDs = nil
	}
	for _, list := range []*[]string{
		&s.VPCZoneIdentifier, &s.AvailabilityZones, &s.AvailabilityZoneIDs, &s.TargetGroupARNs, &s.LoadBalancerNames,
	} {
		*list = plan.OrZero(plan.Set(*list))
	}

	// AWS lists target groups and load balancers among the traffic sources too.
	s.TrafficSources = slices.DeleteFunc(s.TrafficSources, func(t v1beta1.TrafficSource) bool {
		return slices.Contains(s.TargetGroupARNs, plan.OrZero(t.Identifier)) ||
			slices.Contains(s.LoadBalancerNames, plan.OrZero(t.Identifier))
	})
	slices.SortFunc(s.TrafficSources, func(a, b v1beta1.TrafficSource) int {
		return cmp.Compare(plan.OrZero(a.Identifier), plan.OrZero(b.Identifier))
	})

	if pool := live.WarmPoolConfiguration; pool != nil && pool.Status != types.WarmPoolStatusPendingDelete {
		s.WarmPool = sdk.To[*v1beta1.WarmPool](pool)
	}
	return s
}

func omitDefaults(s *v1beta1.GroupSettings) {
	omit(&s.DesiredCapacityType, "units")
	omit(&s.CapacityRebalance, false)
	omit(&s.DefaultCooldown, 300)
	omit(&s.DefaultInstanceWarmup, -1)
	omit(&s.DeletionProtection, "none")
	omit(&s.HealthCheckType, "EC2")
	omit(&s.HealthCheckGracePeriod, 0)
	omit(&s.MaxInstanceLifetime, 0)
	omit(&s.NewInstancesProtectedFromScaleIn, false)
	omit(&s.InstanceMaintenancePolicy, v1beta1.InstanceMaintenancePolicy{MinHealthyPercentage: -1, MaxHealthyPercentage: -1})
	omit(&s.AvailabilityZoneDistribution, v1beta1.AvailabilityZoneDistribution{CapacityDistributionStrategy: "balanced-best-effort"})
	if s.HealthCheckType != nil {
		s.HealthCheckType = new(strings.Join(slices.Sorted(strings.SplitSeq(strings.ReplaceAll(*s.HealthCheckType, " ", ""), ",")), ","))
	}
	if p := s.InstanceLifecyclePolicy; p != nil {
		omit(&p.RetentionTriggers, v1beta1.RetentionTriggers{TerminateHookAbandon: "terminate"})
	}
	if r := s.CapacityReservationSpecification; r != nil {
		omitText(&r.CapacityReservationPreference, "default")
	}
	if !plan.OrZero(plan.OrZero(s.AvailabilityZoneImpairmentPolicy).ZonalShiftEnabled) {
		s.AvailabilityZoneImpairmentPolicy = nil
	}
	if strings.HasSuffix(plan.OrZero(s.ServiceLinkedRoleARN), "/AWSServiceRoleForAutoScaling") {
		s.ServiceLinkedRoleARN = nil
	}
	if slices.Equal(s.TerminationPolicies, []string{"Default"}) {
		s.TerminationPolicies = nil
	}
	if p := s.WarmPool; p != nil {
		omit(&p.MinSize, 0)
		omit(&p.MaxGroupPreparedCapacity, -1)
		omitText(&p.PoolState, "Stopped")
		if p.InstanceReusePolicy != nil {
			omit(&p.InstanceReusePolicy.ReuseOnScaleIn, false)
		}
	}
	if s.MixedInstancesPolicy != nil {
		omitMixedDefaults(s.MixedInstancesPolicy)
	}
}

func omitMixedDefaults(policy *v1beta1.MixedInstancesPolicy) {
	onDemand := "prioritized"
	for _, o := range plan.OrZero(policy.LaunchTemplate).Overrides {
		if r := o.InstanceRequirements; r != nil {
			onDemand = "lowest-price"
			omitText(&r.BareMetal, "excluded")
			omitText(&r.BurstablePerformance, "excluded")
			omitText(&r.LocalStorage, "included")
			omit(&r.RequireHibernateSupport, false)
			omit(&r.OnDemandMaxPricePercentageOverLowestPrice, 20)
		}
	}
	if d := policy.InstancesDistribution; d != nil {
		omit(&d.OnDemandAllocationStrategy, onDemand)
		omit(&d.OnDemandBaseCapacity, 0)
		omit(&d.OnDemandPercentageAboveBaseCapacity, 100)
		omit(&d.SpotAllocationStrategy, "lowest-price")
		omit(&d.SpotInstancePools, 2)
		if d.SpotAllocationStrategy != nil {
			d.SpotInstancePools = nil // AWS echoes a count under any strategy, but takes it only with its default.
		}
	}
}

func addSwitches(s *v1beta1.GroupSettings, live *liveGroup, note noter) {
	for _, p := range live.SuspendedProcesses {
		if name := plan.OrZero(p.ProcessName); slices.Contains(suspendable, name) {
			s.SuspendedProcesses = append(s.SuspendedProcesses, name)
		} else {
			note("the suspended process %s is left out: only AWS can suspend or resume it", name)
		}
	}
	for _, m := range live.EnabledMetrics {
		s.EnabledMetrics = append(s.EnabledMetrics, plan.OrZero(m.Metric))
	}
	s.SuspendedProcesses, s.EnabledMetrics = plan.OrZero(plan.Set(s.SuspendedProcesses)), plan.OrZero(plan.Set(s.EnabledMetrics))
	if slices.Contains(s.SuspendedProcesses, "Launch") || slices.Contains(s.SuspendedProcesses, "Terminate") {
		note("Launch or Terminate is suspended, and the manifest keeps it so; if that was meant to be temporary, " +
			"remove it from suspendedProcesses")
	}
}

// chooseScaling leaves to others the sizes that they set.
func chooseScaling(spec *v1beta1.AutoScalingGroupSpec, live *liveGroup, note noter) {
	s := &spec.ForProvider
	others := scalers(live)
	if len(others) == 0 {
		if size, low, high := plan.OrZero(s.DesiredCapacity), plan.OrZero(s.MinSize), plan.OrZero(s.MaxSize); size < low || size > high {
			s.DesiredCapacity = nil
		} else if low < high {
			note("nothing is seen to scale it, so desiredCapacity is kept at %d; if something does, remove that and set scalingMode: "+
				"External", size)
		}
		return
	}
	s.ScalingMode, s.DesiredCapacity = v1beta1.ScalingModeExternal, nil
	note("scalingMode is External, because its size is set by %s", v1beta1.BoundedList(others, ", ", 3))

	setsMin := slices.ContainsFunc(live.schedules, func(a types.ScheduledUpdateGroupAction) bool { return a.MinSize != nil })
	setsMax := slices.ContainsFunc(live.schedules, func(a types.ScheduledUpdateGroupAction) bool { return a.MaxSize != nil })
	if setsMin {
		spec.InitProvider.MinSize, s.MinSize = s.MinSize, nil
		note("minSize is in initProvider, because a scheduled action sets it")
	}
	if setsMax || slices.ContainsFunc(live.policies, func(p types.ScalingPolicy) bool {
		return plan.OrZero(
			p.PredictiveScalingConfiguration).MaxCapacityBreachBehavior ==
			types.PredictiveScalingMaxCapacityBreachBehaviorIncreaseMaxCapacity
	}) {
		spec.InitProvider.MaxSize, s.MaxSize = s.MaxSize, nil
		note("maxSize is in initProvider, because a scheduled action or a predictive policy sets it")
	}
}

func launchSource(live *liveGroup) *v1beta1.GroupSettings {
	return sdk.To[*v1beta1.GroupSettings](types.DesiredConfiguration{
		LaunchTemplate: live.LaunchTemplate, MixedInstancesPolicy: live.MixedInstancesPolicy,
	})
}
