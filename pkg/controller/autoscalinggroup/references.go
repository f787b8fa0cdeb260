package autoscalinggroup

import (
	"context"
	"fmt"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	forProvider  = "spec.forProvider."
	initProvider = "spec.initProvider."
)

func allFields(spec *v1beta1.AutoScalingGroupSpec, live *v1beta1.AutoScalingGroupObservation) []reference.Field {
	return append(enforcedFields(spec, live), fields(initProvider, &spec.InitProvider, live, true)...)
}

func enforcedFields(spec *v1beta1.AutoScalingGroupSpec, live *v1beta1.AutoScalingGroupObservation) []reference.Field {
	// A version in initProvider says that the version is not to be enforced.
	initial := spec.InitProvider
	versioned := plan.OrZero(initial.LaunchTemplate).Version != nil ||
		plan.OrZero(plan.OrZero(plan.OrZero(initial.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification).Version != nil
	return fields(forProvider, &spec.ForProvider.GroupSettings, live, !versioned)
}

// fields is the table of a group's references. It writes into s when resolved.
func fields(at string, s *v1beta1.GroupSettings, live *v1beta1.AutoScalingGroupObservation, followVersion bool) []reference.Field {
	all := append(keyFields(at, s),
		reference.Many(at+"vpcZoneIdentifier", reference.Subnet, &s.VPCZoneIdentifier, s.VPCZoneIdentifierRefs, s.VPCZoneIdentifierSelector),
		reference.One(at+"placementGroup", reference.PlacementGroup, &s.PlacementGroup, s.PlacementGroupRef, s.PlacementGroupSelector).
			WithLive(live.PlacementGroup, nil),
		reference.One(at+"serviceLinkedRoleARN", reference.ServiceLinkedRole, &s.ServiceLinkedRoleARN, s.ServiceLinkedRoleARNRef, s.ServiceLinkedRoleARNSelector).
			WithLive(live.ServiceLinkedRoleARN, nil),
	)
	template := func(path string, t, have *v1beta1.LaunchTemplateSpecification, follow bool) {
		if t == nil {
			return
		}
		f := reference.One(at+path+".launchTemplateID", reference.LaunchTemplate, &t.LaunchTemplateID, t.LaunchTemplateIDRef, t.LaunchTemplateIDSelector)
		if have != nil {
			f = f.WithLive(have.LaunchTemplateID, have.Version)
		}
		if follow {
			f = f.WithVersion(&t.Version)
		}
		all = append(all, f)
	}
	mixed, liveMixed := plan.OrZero(plan.OrZero(s.MixedInstancesPolicy).LaunchTemplate), plan.OrZero(plan.OrZero(live.MixedInstancesPolicy).LaunchTemplate)
	template("launchTemplate", s.LaunchTemplate, live.LaunchTemplate, followVersion)
	template("mixedInstancesPolicy.launchTemplate.launchTemplateSpecification", mixed.LaunchTemplateSpecification, liveMixed.LaunchTemplateSpecification, followVersion)
	for i, o := range mixed.Overrides {
		var have *v1beta1.LaunchTemplateSpecification
		if i < len(liveMixed.Overrides) {
			have = liveMixed.Overrides[i].LaunchTemplateSpecification
		}
		template(fmt.Sprintf("mixedInstancesPolicy.launchTemplate.overrides[%d].launchTemplateSpecification", i), o.LaunchTemplateSpecification, have, true)
	}
	for i := range s.LifecycleHooks {
		h, path := &s.LifecycleHooks[i], fmt.Sprintf("%slifecycleHooks[%d].", at, i)
		all = append(all,
			reference.One(path+"notificationTargetARN", reference.Topic, &h.NotificationTargetARN, h.NotificationTargetARNRef, h.NotificationTargetARNSelector),
			reference.One(path+"roleARN", reference.Role, &h.RoleARN, h.RoleARNRef, h.RoleARNSelector))
	}
	return all
}

// keyFields are the references that give entries of keyed lists their keys.
func keyFields(at string, s *v1beta1.GroupSettings) []reference.Field {
	all := []reference.Field{
		reference.Many(at+"targetGroupARNs", reference.TargetGroup, &s.TargetGroupARNs, s.TargetGroupARNRefs, s.TargetGroupARNSelector),
		reference.Many(at+"loadBalancerNames", reference.ClassicLoadBalancer, &s.LoadBalancerNames, s.LoadBalancerNameRefs, s.LoadBalancerNameSelector),
	}
	for i := range s.TrafficSources {
		t, target := &s.TrafficSources[i], reference.TargetGroup
		if plan.OrZero(t.Type) == "elb" {
			target = reference.ClassicLoadBalancer
		}
		all = append(all, reference.One(fmt.Sprintf("%strafficSources[%d].identifier", at, i), target, &t.Identifier, t.IdentifierRef, t.IdentifierSelector))
	}
	for i := range s.NotificationConfigurations {
		n := &s.NotificationConfigurations[i]
		all = append(all, reference.One(fmt.Sprintf("%snotificationConfigurations[%d].topicARN", at, i), reference.Topic, &n.TopicARN, n.TopicARNRef, n.TopicARNSelector))
	}
	return all
}

// resolveInitialLists finds out which entries initProvider holds, before one is
// removed. A failure is no error: it only holds back that removal.
func resolveInitialLists(ctx context.Context, p *pass, spec *v1beta1.AutoScalingGroupSpec) bool {
	// The enforced fields go along so that they stay watched.
	all := slices.Concat(enforcedFields(spec.DeepCopy(), &p.Resource.Status.AtProvider), keyFields(initProvider, &spec.InitProvider))
	_, err := p.Env.References.Resolve(ctx, p.Target, p.Resource, all, p.Resource.Status.References)
	return err == nil
}
