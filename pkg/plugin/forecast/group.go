package forecast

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

// writeGroup, like the other write functions, takes an SDK input and returns its output,
// or nil if the call is not one of its own.
func (r *Region) writeGroup(input any) any {
	switch in := input.(type) {
	case *autoscaling.CreateAutoScalingGroupInput:
		r.createGroup(in)
		return &autoscaling.CreateAutoScalingGroupOutput{}
	case *autoscaling.UpdateAutoScalingGroupInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { r.update(g, *in) })
		return &autoscaling.UpdateAutoScalingGroupOutput{}
	case *autoscaling.DeleteAutoScalingGroupInput:
		r.groups.set(*in.AutoScalingGroupName, nil)
		return &autoscaling.DeleteAutoScalingGroupOutput{}
	case *autoscaling.CreateOrUpdateTagsInput:
		r.groups.edit(in.Tags[0].ResourceId, func(g *Group) {
			g.Tags = replaced(g.Tags, among(in.Tags), sdk.To[[]v1beta1.ObservedTag](in.Tags)...)
		})
		return &autoscaling.CreateOrUpdateTagsOutput{}
	case *autoscaling.DeleteTagsInput:
		r.groups.edit(in.Tags[0].ResourceId, func(g *Group) { g.Tags = replaced(g.Tags, among(in.Tags)) })
		return &autoscaling.DeleteTagsOutput{}
	case *autoscaling.SuspendProcessesInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { g.SuspendedProcesses = with(g.SuspendedProcesses, in.ScalingProcesses...) })
		return &autoscaling.SuspendProcessesOutput{}
	case *autoscaling.ResumeProcessesInput:
		r.groups.edit(in.AutoScalingGroupName,
			func(g *Group) { g.SuspendedProcesses = without(g.SuspendedProcesses, in.ScalingProcesses...) })
		return &autoscaling.ResumeProcessesOutput{}
	case *autoscaling.EnableMetricsCollectionInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { g.EnabledMetrics = with(g.EnabledMetrics, in.Metrics...) })
		return &autoscaling.EnableMetricsCollectionOutput{}
	case *autoscaling.DisableMetricsCollectionInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { g.EnabledMetrics = without(g.EnabledMetrics, in.Metrics...) })
		return &autoscaling.DisableMetricsCollectionOutput{}
	case *autoscaling.PutWarmPoolInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { g.WarmPool = sdk.To[*v1beta1.WarmPool](in) })
		return &autoscaling.PutWarmPoolOutput{}
	case *autoscaling.DeleteWarmPoolInput:
		r.groups.edit(in.AutoScalingGroupName, func(g *Group) { g.WarmPool, g.WarmPoolSize = nil, 0 })
		return &autoscaling.DeleteWarmPoolOutput{}
	}
	return nil
}

func among(tags []types.Tag) func(v1beta1.ObservedTag) bool {
	return func(t v1beta1.ObservedTag) bool {
		return slices.ContainsFunc(tags, func(sent types.Tag) bool { return *sent.Key == t.Key })
	}
}

func (r *Region) createGroup(in *autoscaling.CreateAutoScalingGroupInput) {
	name := *in.AutoScalingGroupName
	g := &Group{AutoScalingGroupObservation: v1beta1.AutoScalingGroupObservation{
		ARN:  fmt.Sprintf("arn:aws:autoscaling:%s:%s:autoScalingGroup:new:autoScalingGroupName/%s", r.name, r.AccountID, name),
		Tags: sdk.To[[]v1beta1.ObservedTag](in.Tags), Instances: &v1beta1.InstanceCounts{},
		TargetGroupARNs: in.TargetGroupARNs, LoadBalancerNames: in.LoadBalancerNames,
		TrafficSources: with(identifiers(in.TrafficSources), slices.Concat(in.TargetGroupARNs, in.LoadBalancerNames)...),
	}}
	r.update(g, sdk.To[autoscaling.UpdateAutoScalingGroupInput](in))
	r.groups.set(name, g)
	r.hooks.set(name, new(sdk.To[[]types.LifecycleHook](in.LifecycleHookSpecificationList)))
	r.policies.set(name, nil)
	r.schedules.set(name, nil)
	r.notifications.set(name, nil)
	r.refreshes.set(name, nil)
}

// update sets what the request has, and moves the size inside its bounds.
func (r *Region) update(g *Group, in autoscaling.UpdateAutoScalingGroupInput) {
	subnets, old := in.VPCZoneIdentifier, *g
	in.VPCZoneIdentifier = nil
	sent := sdk.To[Group](in)

	// These are replaced whole, where the overlay would merge them.
	if sent.LaunchTemplate != nil || sent.MixedInstancesPolicy != nil || sent.LaunchConfigurationName != nil {
		g.LaunchTemplate, g.MixedInstancesPolicy, g.LaunchConfigurationName = nil, nil, nil
	}
	if sent.CapacityReservationSpecification != nil {
		g.CapacityReservationSpecification = nil
	}
	*g = sdk.Overlay(*g, sent)
	g.Members = old.Members
	if subnets != nil {
		g.VPCZoneIdentifier = with(strings.Split(*subnets, ","))
	}
	g.DesiredCapacity = new(min(max(plan.OrZero(g.DesiredCapacity), plan.OrZero(g.MinSize)), plan.OrZero(g.MaxSize)))

	// AWS shows both the ID and the name of a template, whichever was sent.
	for _, t := range Templates(g) {
		for _, other := range append(Templates(&old), r.specification(t)) {
			if t.LaunchTemplateID != nil && *t.LaunchTemplateID == plan.OrZero(other.LaunchTemplateID) ||
				t.LaunchTemplateID == nil && plan.OrZero(t.LaunchTemplateName) == plan.OrZero(other.LaunchTemplateName) {
				t.LaunchTemplateID, t.LaunchTemplateName = other.LaunchTemplateID, cmp.Or(t.LaunchTemplateName, other.LaunchTemplateName)
			}
		}
	}
}

// Templates returns each place where a group names a launch template.
func Templates(g *Group) []*v1beta1.LaunchTemplateSpecification {
	return rollout.TemplatesIn(g.LaunchTemplate, g.MixedInstancesPolicy)
}

// writeAttachments keeps target groups and load balancers among the traffic sources, as AWS does.
func (r *Region) writeAttachments(input any) any {
	attach := func(name *string, targetGroups, balancers, others []string) {
		r.groups.edit(name, func(g *Group) {
			g.TargetGroupARNs, g.LoadBalancerNames = with(g.TargetGroupARNs, targetGroups...), with(g.LoadBalancerNames, balancers...)
			g.TrafficSources = with(g.TrafficSources, slices.Concat(targetGroups, balancers, others)...)
		})
	}
	detach := func(name *string, ids []string) {
		r.groups.edit(name, func(g *Group) {
			g.TargetGroupARNs, g.LoadBalancerNames = without(g.TargetGroupARNs, ids...), without(g.LoadBalancerNames, ids...)
			g.TrafficSources = without(g.TrafficSources, ids...)
		})
	}
	switch in := input.(type) {
	case *autoscaling.AttachLoadBalancerTargetGroupsInput:
		attach(in.AutoScalingGroupName, in.TargetGroupARNs, nil, nil)
		return &autoscaling.AttachLoadBalancerTargetGroupsOutput{}
	case *autoscaling.AttachLoadBalancersInput:
		attach(in.AutoScalingGroupName, nil, in.LoadBalancerNames, nil)
		return &autoscaling.AttachLoadBalancersOutput{}
	case *autoscaling.AttachTrafficSourcesInput:
		attach(in.AutoScalingGroupName, nil, nil, identifiers(in.TrafficSources))
		return &autoscaling.AttachTrafficSourcesOutput{}
	case *autoscaling.DetachLoadBalancerTargetGroupsInput:
		detach(in.AutoScalingGroupName, in.TargetGroupARNs)
		return &autoscaling.DetachLoadBalancerTargetGroupsOutput{}
	case *autoscaling.DetachLoadBalancersInput:
		detach(in.AutoScalingGroupName, in.LoadBalancerNames)
		return &autoscaling.DetachLoadBalancersOutput{}
	case *autoscaling.DetachTrafficSourcesInput:
		detach(in.AutoScalingGroupName, identifiers(in.TrafficSources))
		return &autoscaling.DetachTrafficSourcesOutput{}
	}
	return nil
}

func identifiers(sources []types.TrafficSourceIdentifier) (ids []string) {
	for _, s := range sources {
		ids = append(ids, plan.OrZero(s.Identifier))
	}
	return ids
}
