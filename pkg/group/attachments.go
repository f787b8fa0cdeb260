package group

import (
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	attachmentsPerCall = 10

	// All three lists share these, so that any failed attach holds back every detach.
	actionAttach = "attach"
	actionDetach = "detach"
)

// An attachmentList is one of the spec's three lists, with the calls that belong to it.
type attachmentList struct {
	entries        plan.Entries[string]
	attach, detach func(ids []string) step

	// older is true if detach refuses what AttachTrafficSources attached.
	older bool

	put, remove []plan.Edit[string]
}

var attachmentsFacet = facet{
	name: "trafficSources", before: (*planner).attachments, references: attachmentReferences, keys: true,
	actions: actions("AttachLoadBalancerTargetGroups", "DetachLoadBalancerTargetGroups", "AttachLoadBalancers", "DetachLoadBalancers",
		"AttachTrafficSources", "DetachTrafficSources"),
}

// attachments plans target groups, classic load balancers and traffic sources.
// AWS lists the first two among the third, so an identifier may move between
// the spec's lists, and is detached only once it is in none.
func (p *planner) attachments() {
	w, i := p.want, p.init
	inSpec := slices.Concat(w.TargetGroupARNs, w.LoadBalancerNames, mapped(w.TrafficSources, sourceKey),
		i.TargetGroupARNs, i.LoadBalancerNames, mapped(i.TrafficSources, sourceKey))

	lists := p.attachmentLists()
	var removals []plan.Edit[string]
	for _, l := range lists {
		l.put, l.remove = l.entries.Plan(p.ledger)
		l.remove = slices.DeleteFunc(l.remove, func(r plan.Edit[string]) bool {
			moved := slices.Contains(inSpec, r.Entry)
			if moved {
				r.Release(&p.ledger.Next)
			}
			return moved
		})
		removals = append(removals, l.remove...)
	}

	limits := p.newAttachmentLimits(append(inSpec, mapped(removals, func(e plan.Edit[string]) string { return e.Entry })...))
	var attach, detach []step
	for _, l := range lists {
		attach = append(attach, plan.Batches(limits.attachable(l.put), attachmentsPerCall, l.attach)...)
	}
	if !p.removalsWait(unresolvedAttachments, changesOf(removals)) {
		for _, l := range lists {
			detach = append(detach, p.detachSteps(l, limits.detachable(l.remove))...)
		}
	}
	limits.finish()
	p.replace(false, finishing(attach), detach)
}

func (p *planner) attachmentLists() []*attachmentList {
	w, i, h := p.want, p.init, p.have
	return []*attachmentList{{
		entries: names("targetGroupARNs", w.TargetGroupARNs, i.TargetGroupARNs, h.TargetGroupARNs), older: true,
		attach: func(arns []string) step {
			return plan.NewStep(actionAttach, Writer.AttachLoadBalancerTargetGroups,
				&autoscaling.AttachLoadBalancerTargetGroupsInput{AutoScalingGroupName: &p.Name, TargetGroupARNs: arns})
		},
		detach: func(arns []string) step {
			return plan.NewStep(actionDetach, Writer.DetachLoadBalancerTargetGroups,
				&autoscaling.DetachLoadBalancerTargetGroupsInput{AutoScalingGroupName: &p.Name, TargetGroupARNs: arns})
		},
	}, {
		entries: names("loadBalancerNames", w.LoadBalancerNames, i.LoadBalancerNames, h.LoadBalancerNames), older: true,
		attach: func(balancers []string) step {
			return plan.NewStep(actionAttach, Writer.AttachLoadBalancers,
				&autoscaling.AttachLoadBalancersInput{AutoScalingGroupName: &p.Name, LoadBalancerNames: balancers})
		},
		detach: func(balancers []string) step {
			return plan.NewStep(actionDetach, Writer.DetachLoadBalancers,
				&autoscaling.DetachLoadBalancersInput{AutoScalingGroupName: &p.Name, LoadBalancerNames: balancers})
		},
	}, {
		entries: names("trafficSources", mapped(w.TrafficSources, sourceKey), mapped(i.TrafficSources, sourceKey), h.TrafficSources),
		attach: func(ids []string) step {
			return plan.NewStep(actionAttach, Writer.AttachTrafficSources, &autoscaling.AttachTrafficSourcesInput{
				AutoScalingGroupName: &p.Name, TrafficSources: p.sdkSources(ids), SkipZonalShiftValidation: w.SkipZonalShiftValidation,
			})
		},
		detach: p.detachSources,
	}}
}

// detachSteps takes at most one batch. AWS does not say which call attached something, so
// an older detach call falls back on the newer one: for the whole batch, then for each entry.
func (p *planner) detachSteps(l *attachmentList, batch []plan.Edit[string]) []step {
	if !l.older {
		return plan.Batches(batch, attachmentsPerCall, l.detach)
	}
	steps := plan.Batches(batch, attachmentsPerCall, func(ids []string) step {
		s := l.detach(ids)
		s.Parts = []step{p.detachSources(ids)}
		return s
	})
	if len(batch) > 1 {
		newer := plan.Batches(batch, attachmentsPerCall, p.detachSources)
		newer[0].Parts, steps[0].Parts = steps[0].Parts, newer
	}
	return steps
}

func (p *planner) detachSources(ids []string) step {
	return plan.NewStep(actionDetach, Writer.DetachTrafficSources,
		&autoscaling.DetachTrafficSourcesInput{AutoScalingGroupName: &p.Name, TrafficSources: p.sdkSources(ids)})
}

func unresolvedAttachments(s *v1beta1.GroupSettings) bool {
	short := func(values []string, refs []v1beta1.Reference, selector *v1beta1.Selector) bool {
		return len(values) == 0 && (len(refs) > 0 || selector != nil)
	}
	return short(s.TargetGroupARNs, s.TargetGroupARNRefs, s.TargetGroupARNSelector) ||
		short(s.LoadBalancerNames, s.LoadBalancerNameRefs, s.LoadBalancerNameSelector) ||
		slices.ContainsFunc(s.TrafficSources, func(t v1beta1.TrafficSource) bool { return t.Identifier == nil })
}

func (p *planner) sdkSources(ids []string) []types.TrafficSourceIdentifier {
	all := slices.Concat(p.want.TrafficSources, p.init.TrafficSources)
	return mapped(ids, func(id string) types.TrafficSourceIdentifier {
		out := types.TrafficSourceIdentifier{Identifier: &id}
		if i := slices.IndexFunc(all, func(s v1beta1.TrafficSource) bool { return sourceKey(s) == id }); i >= 0 {
			out.Type = all[i].Type
		}
		return out
	})
}

func sourceKey(s v1beta1.TrafficSource) string { return plan.OrZero(s.Identifier) }

func attachmentReferences(b block) []reference.Field {
	all := []reference.Field{
		reference.Many(b.Path+"targetGroupARNs", reference.TargetGroup, &b.TargetGroupARNs, b.TargetGroupARNRefs, b.TargetGroupARNSelector),
		reference.Many(b.Path+"loadBalancerNames", reference.ClassicLoadBalancer, &b.LoadBalancerNames, b.LoadBalancerNameRefs,
			b.LoadBalancerNameSelector),
	}
	for i := range b.TrafficSources {
		t, target := &b.TrafficSources[i], reference.TargetGroup
		if plan.OrZero(t.Type) == "elb" {
			target = reference.ClassicLoadBalancer
		}
		all = append(all, reference.One(fmt.Sprintf("%strafficSources[%d].identifier", b.Path, i), target, &t.Identifier, t.IdentifierRef,
			t.IdentifierSelector))
	}
	return all
}
