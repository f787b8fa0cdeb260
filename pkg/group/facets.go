package group

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/facet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

type (
	block     = facet.GroupBlock
	facetInfo = facet.Facet[Input, block]
)

// A groupFacet is a facet and its planner, which has up to three stages: steps
// before the one UpdateAutoScalingGroup call, parts of that call, and steps after it.
type groupFacet struct {
	facetInfo

	before, after func(*planner)
	update        func(*planner) []part
}

// Facets describes the group's facets to the provider's engine.
func Facets() []facet.Facet[Input, facet.GroupBlock] {
	return mapped(facets, func(f groupFacet) facetInfo { return f.facetInfo })
}

// facets is the one place where a facet is registered. Within each stage, steps run
// in this order. Suspensions, hooks and attachments come before anything that
// launches or terminates, and a warm pool must be gone before weights arrive. A
// refresh comes last, because AWS refuses attachments and warm pools while one runs.
var facets = []groupFacet{{
	before: (*planner).ownerTag,
	facetInfo: facetInfo{
		Name:    "owner",
		Actions: actions("DescribeAutoScalingGroups", "DescribeTags", "CreateAutoScalingGroup", "DeleteAutoScalingGroup", "CreateOrUpdateTags"),
	},
}, {
	before: (*planner).processes,
	facetInfo: facetInfo{
		Name:    "suspendedProcesses",
		Actions: actions("SuspendProcesses", "ResumeProcesses"),
	},
}, {
	before: (*planner).hooks,
	facetInfo: facetInfo{
		Name: SourceHooks,
		Read: facet.ReadList(
			func(a *clients.Account) *clients.Cache[[]types.LifecycleHook] { return a.Hooks },
			func(in *Input) (string, *[]types.LifecycleHook) { return in.Name, &in.Hooks }),
		References: hookReferences,
		Actions:    actions("DescribeLifecycleHooks", "PutLifecycleHook", "DeleteLifecycleHook"),
	},
}, {
	before: (*planner).finishRetention, update: (*planner).retention,
	facetInfo: facetInfo{
		Name:    "instanceLifecyclePolicy",
		Actions: actions("UpdateAutoScalingGroup"),
	},
}, {
	before: (*planner).tags,
	facetInfo: facetInfo{
		Name:    "tags",
		Actions: actions("CreateOrUpdateTags", "DeleteTags"),
	},
}, {
	before: (*planner).attachments,
	facetInfo: facetInfo{
		Name:       "trafficSources",
		References: attachmentReferences, Keys: true,
		Actions: actions("AttachLoadBalancerTargetGroups", "DetachLoadBalancerTargetGroups", "AttachLoadBalancers", "DetachLoadBalancers",
			"AttachTrafficSources", "DetachTrafficSources"),
	},
}, {
	before: (*planner).metrics,
	facetInfo: facetInfo{
		Name:    "enabledMetrics",
		Actions: actions("EnableMetricsCollection", "DisableMetricsCollection"),
	},
}, {
	before: (*planner).notifications,
	facetInfo: facetInfo{
		Name: SourceNotifications,
		Read: facet.ReadList(
			func(a *clients.Account) *clients.Cache[[]types.NotificationConfiguration] { return a.Notifications },
			func(in *Input) (string, *[]types.NotificationConfiguration) { return in.Name, &in.Notifications }),
		References: notificationReferences, Keys: true,
		Actions: actions("DescribeNotificationConfigurations", "PutNotificationConfiguration", "DeleteNotificationConfiguration"),
	},
}, {
	before: (*planner).removeWarmPool, after: (*planner).putWarmPool,
	facetInfo: facetInfo{
		Name:    warmPoolField,
		Actions: actions("PutWarmPool", "DeleteWarmPool"),
	},
}, {
	update: (*planner).placement,
	facetInfo: facetInfo{
		Name:       "vpcZoneIdentifier",
		References: placementReferences,
		Actions:    actions("UpdateAutoScalingGroup"),
	},
}, {
	update: (*planner).settings,
	facetInfo: facetInfo{
		Name:       "settings",
		References: settingReferences,
		Actions:    actions("UpdateAutoScalingGroup", "DescribeScalingActivities"),
	},
}, {
	before: func(p *planner) { p.planLaunch(); p.awaitWarmPool() }, after: (*planner).checkSegments,
	facetInfo: facetInfo{
		Name:       SourceVersions,
		Read:       readVersions,
		References: templateReferences,
		Actions:    append(actions("UpdateAutoScalingGroup"), "ec2:DescribeLaunchTemplateVersions"),
	},
}, {
	after: (*planner).policies,
	facetInfo: facetInfo{
		Name: SourcePolicies,
		Read: facet.ReadList(
			func(a *clients.Account) *clients.Cache[[]types.ScalingPolicy] { return a.Policies },
			func(in *Input) (string, *[]types.ScalingPolicy) { return in.Name, &in.Policies }),
		Actions: actions("DescribePolicies", "PutScalingPolicy", "DeletePolicy"),
	},
}, {
	after: (*planner).schedules,
	facetInfo: facetInfo{
		Name: SourceSchedules,
		Read: facet.ReadList(
			func(a *clients.Account) *clients.Cache[[]types.ScheduledUpdateGroupAction] { return a.Schedules },
			func(in *Input) (string, *[]types.ScheduledUpdateGroupAction) { return in.Name, &in.Schedules }),
		Actions: actions("DescribeScheduledActions", "PutScheduledUpdateGroupAction", "DeleteScheduledAction"),
	},
}, {
	after: func(p *planner) { p.add(p.afterAttachments(p.refresh)...) },
	facetInfo: facetInfo{
		Name: SourceRefreshes,
		Read: facet.ReadList(
			func(a *clients.Account) *clients.Cache[[]types.InstanceRefresh] { return a.Refreshes },
			func(in *Input) (string, *[]types.InstanceRefresh) { return in.Name, &in.Refreshes }),
		Actions: actions("DescribeInstanceRefreshes", "StartInstanceRefresh", "CancelInstanceRefresh", "RollbackInstanceRefresh",
			"SuspendProcesses", "ResumeProcesses"),
	},
}}

// actions returns the IAM actions of Auto Scaling operations.
func actions(operations ...string) []string {
	return mapped(operations, func(operation string) string { return "autoscaling:" + operation })
}

func hookReferences(b block) (all []reference.Field) {
	for i := range b.LifecycleHooks {
		h, path := &b.LifecycleHooks[i], fmt.Sprintf("%slifecycleHooks[%d].", b.Path, i)
		all = append(all,
			reference.One(path+"notificationTargetARN", reference.Topic, &h.NotificationTargetARN, h.NotificationTargetARNRef, h.NotificationTargetARNSelector),
			reference.One(path+"roleARN", reference.Role, &h.RoleARN, h.RoleARNRef, h.RoleARNSelector))
	}
	return all
}

func attachmentReferences(b block) []reference.Field {
	all := []reference.Field{
		reference.Many(b.Path+"targetGroupARNs", reference.TargetGroup, &b.TargetGroupARNs, b.TargetGroupARNRefs, b.TargetGroupARNSelector),
		reference.Many(b.Path+"loadBalancerNames", reference.ClassicLoadBalancer, &b.LoadBalancerNames, b.LoadBalancerNameRefs, b.LoadBalancerNameSelector),
	}
	for i := range b.TrafficSources {
		t, target := &b.TrafficSources[i], reference.TargetGroup
		if plan.OrZero(t.Type) == "elb" {
			target = reference.ClassicLoadBalancer
		}
		all = append(all, reference.One(fmt.Sprintf("%strafficSources[%d].identifier", b.Path, i), target, &t.Identifier, t.IdentifierRef, t.IdentifierSelector))
	}
	return all
}

func notificationReferences(b block) (all []reference.Field) {
	for i := range b.NotificationConfigurations {
		n := &b.NotificationConfigurations[i]
		all = append(all, reference.One(fmt.Sprintf("%snotificationConfigurations[%d].topicARN", b.Path, i), reference.Topic, &n.TopicARN, n.TopicARNRef, n.TopicARNSelector))
	}
	return all
}

func placementReferences(b block) []reference.Field {
	return []reference.Field{
		reference.Many(b.Path+"vpcZoneIdentifier", reference.Subnet, &b.VPCZoneIdentifier, b.VPCZoneIdentifierRefs, b.VPCZoneIdentifierSelector),
		reference.One(b.Path+"placementGroup", reference.PlacementGroup, &b.PlacementGroup, b.PlacementGroupRef, b.PlacementGroupSelector).
			WithLive(b.Live.PlacementGroup, nil),
	}
}

func settingReferences(b block) []reference.Field {
	return []reference.Field{
		reference.One(b.Path+"serviceLinkedRoleARN", reference.ServiceLinkedRole, &b.ServiceLinkedRoleARN, b.ServiceLinkedRoleARNRef, b.ServiceLinkedRoleARNSelector).
			WithLive(b.Live.ServiceLinkedRoleARN, nil),
	}
}

func templateReferences(b block) (all []reference.Field) {
	add := func(path string, t, live *v1beta1.LaunchTemplateSpecification, followVersion bool) {
		if t == nil {
			return
		}
		f := reference.One(b.Path+path+".launchTemplateID", reference.LaunchTemplate, &t.LaunchTemplateID, t.LaunchTemplateIDRef, t.LaunchTemplateIDSelector)
		if live != nil {
			f = f.WithLive(live.LaunchTemplateID, live.Version)
		}
		if followVersion {
			f = f.WithVersion(&t.Version)
		}
		all = append(all, f)
	}
	mixed, liveMixed := mixedTemplate(b.MixedInstancesPolicy), mixedTemplate(b.Live.MixedInstancesPolicy)
	add("launchTemplate", b.LaunchTemplate, b.Live.LaunchTemplate, b.FollowVersion)
	add("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification, liveMixed.LaunchTemplateSpecification, b.FollowVersion)
	for i, o := range mixed.Overrides {
		var live *v1beta1.LaunchTemplateSpecification
		if i < len(liveMixed.Overrides) {
			live = liveMixed.Overrides[i].LaunchTemplateSpecification
		}
		add(fmt.Sprintf("%s[%d].launchTemplateSpecification", overridesField, i), o.LaunchTemplateSpecification, live, true)
	}
	return all
}
