package group

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// Create plans for a group that does not exist. What the create call cannot carry
// is left to Update. While the record says Creating, Update also sends what is left
// of initProvider.
func Create(in Input) (Result, error) {
	// Whatever Update would enforce on an empty group is what creation applies.
	in.Group, in.Adopting = sdk.Group{}, false
	in.Have = map[string]bool{}
	for _, f := range facets {
		// A new group's lists are known to be empty. A new group starts no refresh.
		in.Have[f.name] = f.name != rollout.SourceRefreshes
	}
	in.Record = plan.Record{Name: in.Record.Name, Named: in.Record.Named, Creating: true}

	p := newPlanner(in)
	request, err := p.createInput()
	if err != nil {
		return Result{}, err
	}
	in.Hooks = sdk.To[[]types.LifecycleHook](request.LifecycleHookSpecificationList)
	in.Group.InstanceLifecyclePolicy = sdk.To[*v1beta1.InstanceLifecyclePolicy](request.InstanceLifecyclePolicy)
	update := Update(in)

	p.warn(update.Warnings...)
	p.Result.Record = update.Record
	p.Result.Record.Creating = slices.ContainsFunc(update.Steps, finishesCreate)
	if p.want.InstanceRefresh != nil {
		p.Result.Record.Launch = p.launchDigest()
	}
	s := plan.NewStep("create the group", Writer.CreateAutoScalingGroup, request)
	s.Changes = plan.Creating(p.Name)
	p.add(s)
	return p.Result, nil
}

// finishCreate ends creation once nothing that belongs to it is missing.
func (p *planner) finishCreate() {
	if len(p.Wants) == 0 && !p.createWaits && !slices.ContainsFunc(p.Steps, finishesCreate) {
		p.ledger.Next.Creating = false
	}
}

func finishesCreate(s step) bool { return s.FinishesCreate }

func (p *planner) createInput() (*autoscaling.CreateAutoScalingGroupInput, error) {
	w, i := &p.want.GroupSettings, p.init
	s := sdk.Overlay(withoutConflicts(*i, w), *w)
	tags := p.createTags()
	if err := p.checkCreate(&s, len(tags)); err != nil {
		return nil, err
	}

	firstBatch := func(all []string) []string { return all[:min(len(all), attachmentsPerCall)] }
	s.TargetGroupARNs = firstBatch(union(w.TargetGroupARNs, i.TargetGroupARNs, itself))
	s.LoadBalancerNames = firstBatch(union(w.LoadBalancerNames, i.LoadBalancerNames, itself))
	sources := firstBatch(slices.DeleteFunc(mapped(union(w.TrafficSources, i.TrafficSources, sourceKey), sourceKey),
		func(id string) bool { return id == "" }))
	subnets := plan.Set(s.VPCZoneIdentifier)
	s.VPCZoneIdentifier, s.TrafficSources, s.HealthCheckType = nil, nil, healthChecks(s.HealthCheckType)

	// These values clear a field on update, and are refused or pointless on create.
	s.PlacementGroup, s.Context = plan.NonZero(plan.OrZero(s.PlacementGroup)), plan.NonZero(plan.OrZero(s.Context))
	if plan.OrZero(s.DefaultInstanceWarmup) == -1 {
		s.DefaultInstanceWarmup = nil
	}
	if plan.OrZero(s.InstanceMaintenancePolicy).MinHealthyPercentage == -1 {
		s.InstanceMaintenancePolicy = nil
	}
	if t := plan.OrZero(s.MixedInstancesPolicy).LaunchTemplate; t != nil {
		t.Overrides = resolvedOverrides(t.Overrides, nil)
	}

	in := sdk.To[*autoscaling.CreateAutoScalingGroupInput](s)
	in.AutoScalingGroupName, in.SkipZonalShiftValidation, in.Tags = &p.Name, p.want.SkipZonalShiftValidation, p.sdkTags(tags)
	if subnets != nil {
		in.VPCZoneIdentifier = new(strings.Join(*subnets, ","))
	}
	if len(sources) > 0 {
		in.TrafficSources = p.sdkSources(sources)
	}
	if d := plan.OrZero(in.MixedInstancesPolicy).InstancesDistribution; d != nil {
		fitDistribution(d, p.declaredDistribution(), byRequirements(mixedTemplate(s.MixedInstancesPolicy).Overrides))
		d.DistributionSegments = plan.OrZero(plan.Ordered(d.DistributionSegments))
	}

	carried, late := hooksInCreate(union(w.LifecycleHooks, i.LifecycleHooks, hookKey))
	in.LifecycleHookSpecificationList, in.InstanceLifecyclePolicy = carried, p.retentionInCreate(carried)
	for _, h := range slices.DeleteFunc(late, terminates) {
		p.warn(
			fmt.Sprintf("the launch hook %s may miss the group's first instances: AWS creates a group with at most %d hooks, "+
				"which share one target and role",
				hookKey(h), maxHooksInCreate))
	}
	return in, nil
}

func (p *planner) createTags() []v1beta1.Tag {
	declared, initial, _ := p.specTags()
	for n, t := range declared {
		declared[n].PropagateAtLaunch = cmp.Or(t.PropagateAtLaunch, propagates(initial, t.Key))
	}
	return append(union(declared, initial, tagKey), v1beta1.Tag{Key: plan.OwnerTag, Value: p.Owner})
}

// withoutConflicts drops from initProvider what AWS would refuse beside forProvider's choice.
func withoutConflicts(i v1beta1.GroupSettings, w *v1beta1.GroupSettings) v1beta1.GroupSettings {
	i = *i.DeepCopy()
	switch {
	case w.LaunchTemplate != nil:
		i.MixedInstancesPolicy, i.LaunchConfigurationName = nil, nil
	case w.MixedInstancesPolicy != nil:
		i.LaunchTemplate, i.LaunchConfigurationName = nil, nil
	case w.LaunchConfigurationName != nil:
		i.LaunchTemplate, i.MixedInstancesPolicy = nil, nil
	}
	if initial, declared := mainTemplate(&i),
		plan.OrZero(mainTemplate(w)); initial != nil && cmp.Or(declared.LaunchTemplateID, declared.LaunchTemplateName) != nil {
		initial.LaunchTemplateID, initial.LaunchTemplateName = nil, nil
	}
	if len(w.VPCZoneIdentifier)+len(w.AvailabilityZones)+len(w.AvailabilityZoneIDs) > 0 {
		i.VPCZoneIdentifier, i.AvailabilityZones, i.AvailabilityZoneIDs = nil, nil, nil
	}
	if len(distributionOf(w.MixedInstancesPolicy).DistributionSegments) > 0 {
		i.CapacityReservationSpecification = nil // Segments say how reservations are used.
	}
	// A reservation target is one field, and cannot stand beside the preference none.
	if declared, initial := plan.OrZero(w.CapacityReservationSpecification), i.CapacityReservationSpecification; initial != nil {
		if declared.CapacityReservationTarget != nil || declared.CapacityReservationPreference == "none" {
			initial.CapacityReservationTarget = nil
		}
		if declared.CapacityReservationTarget != nil && initial.CapacityReservationPreference == "none" {
			initial.CapacityReservationPreference = ""
		}
	}
	return i
}

func mainTemplate(s *v1beta1.GroupSettings) *v1beta1.LaunchTemplateSpecification {
	return cmp.Or(s.LaunchTemplate, mixedTemplate(s.MixedInstancesPolicy).LaunchTemplateSpecification)
}

// checkCreate judges forProvider and initProvider together. The API server must
// not: initProvider may go out of date once the group exists.
func (p *planner) checkCreate(s *v1beta1.GroupSettings, tags int) error {
	path := func(name string, declared *int32) string {
		if declared != nil {
			return plan.Path(name)
		}
		return "spec.initProvider." + name
	}
	low, high := plan.OrZero(s.MinSize), plan.OrZero(s.MaxSize)
	switch {
	case low > high:
		return fmt.Errorf("%s: %d is greater than %s, %d", path("minSize", p.want.MinSize), low, path("maxSize", p.want.MaxSize), high)
	case s.DesiredCapacity != nil && (*s.DesiredCapacity < low || *s.DesiredCapacity > high):
		return fmt.Errorf("%s: the group cannot start at %d, outside its bounds of %d to %d",
			path("desiredCapacity", p.want.DesiredCapacity), *s.DesiredCapacity, low, high)
	case tags > maxTags:
		return fmt.Errorf("spec.initProvider.tags: with those of forProvider and the owner tag there are %d tags, and AWS allows %d",
			tags, maxTags)
	}
	return nil
}
