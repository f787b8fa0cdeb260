package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	attachmentsPerCall = 10
	maxAttachments     = 50

	// All three lists share these, so that any failed attach holds back every detach.
	actionAttach = "attach"
	actionDetach = "detach"
)

// attachments plans target groups, classic load balancers and traffic sources.
// AWS lists the first two among the third, so an identifier may move between
// the spec's lists, and is detached only once it is in none.
func (p *planner) attachments() {
	w, i, h := p.want, p.init, p.have
	inSpec := slices.Concat(w.TargetGroupARNs, w.LoadBalancerNames, mapped(w.TrafficSources, sourceKey),
		i.TargetGroupARNs, i.LoadBalancerNames, mapped(i.TrafficSources, sourceKey))

	var attach, detach []step
	full := false
	list := func(e plan.Entries[string], on, off func([]string) step) {
		put, remove := e.Plan(p.ledger)
		remove = slices.DeleteFunc(remove, func(r plan.Edit[string]) bool {
			moved := slices.Contains(inSpec, r.Entry)
			if moved {
				r.Release(&p.ledger.Next)
			}
			return moved
		})
		full = full || len(e.Observed)+len(put) > maxAttachments
		attach = append(attach, plan.Batches(put, attachmentsPerCall, on)...)
		detach = append(detach, plan.Batches(remove, attachmentsPerCall, off)...)
	}

	// AWS does not say which call attached something, and the two older detach calls
	// refuse what AttachTrafficSources attached. They then fall back on this one.
	detachSources := func(ids []string) step {
		return sdkcall.Step(actionDetach, Writer.DetachTrafficSources,
			&autoscaling.DetachTrafficSourcesInput{AutoScalingGroupName: &p.Name, TrafficSources: p.sdkSources(ids)})
	}
	list(names("targetGroupARNs", w.TargetGroupARNs, i.TargetGroupARNs, h.TargetGroupARNs),
		func(arns []string) step {
			return sdkcall.Step(actionAttach, Writer.AttachLoadBalancerTargetGroups,
				&autoscaling.AttachLoadBalancerTargetGroupsInput{AutoScalingGroupName: &p.Name, TargetGroupARNs: arns})
		},
		func(arns []string) step {
			s := sdkcall.Step(actionDetach, Writer.DetachLoadBalancerTargetGroups,
				&autoscaling.DetachLoadBalancerTargetGroupsInput{AutoScalingGroupName: &p.Name, TargetGroupARNs: arns})
			s.Parts = []step{detachSources(arns)}
			return s
		})
	list(names("loadBalancerNames", w.LoadBalancerNames, i.LoadBalancerNames, h.LoadBalancerNames),
		func(balancers []string) step {
			return sdkcall.Step(actionAttach, Writer.AttachLoadBalancers,
				&autoscaling.AttachLoadBalancersInput{AutoScalingGroupName: &p.Name, LoadBalancerNames: balancers})
		},
		func(balancers []string) step {
			s := sdkcall.Step(actionDetach, Writer.DetachLoadBalancers,
				&autoscaling.DetachLoadBalancersInput{AutoScalingGroupName: &p.Name, LoadBalancerNames: balancers})
			s.Parts = []step{detachSources(balancers)}
			return s
		})
	list(names("trafficSources", mapped(w.TrafficSources, sourceKey), mapped(i.TrafficSources, sourceKey), h.TrafficSources),
		func(ids []string) step {
			return sdkcall.Step(actionAttach, Writer.AttachTrafficSources, &autoscaling.AttachTrafficSourcesInput{
				AutoScalingGroupName: &p.Name, TrafficSources: p.sdkSources(ids), SkipZonalShiftValidation: w.SkipZonalShiftValidation,
			})
		},
		detachSources)

	p.replace(full, finishing(attach), p.unlessUnresolved(unresolvedAttachments, detach))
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
