package awssim

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	typeClassic     = "elb"
	typeTargetGroup = "elbv2"
	typeLattice     = "vpc-lattice"

	maxAttachmentsPerCall = 10
)

// An attachment is a traffic source. The older calls for load balancers and
// target groups show the same ones.
type attachment struct {
	id, kind string
	olderAPI bool
	goneAt   time.Time // Set while it is being removed.
}

func (a attachment) identifier() string { return a.id }

func (a attachment) state() *string {
	if a.goneAt.IsZero() {
		return new("InService")
	}
	return new("Removing")
}

func kindOf(identifier string) string {
	switch {
	case !strings.HasPrefix(identifier, "arn:"):
		return typeClassic
	case strings.Contains(identifier, ":vpc-lattice:"):
		return typeLattice
	}
	return typeTargetGroup
}

func olderAPI(kind string, ids []string) []attachment {
	return mapped(ids, func(id string) attachment { return attachment{id: id, kind: kind, olderAPI: true} })
}

func trafficSources(sources []types.TrafficSourceIdentifier) []attachment {
	return mapped(sources, func(s types.TrafficSourceIdentifier) attachment {
		id := aws.ToString(s.Identifier)
		return attachment{id: id, kind: valueOr(s.Type, kindOf(id))}
	})
}

// attached lists the attachments of one kind, or all for "".
func (g *group) attached(kind string) []attachment {
	return slices.DeleteFunc(valuesByKey(g.attachments), func(a attachment) bool { return kind != "" && a.kind != kind })
}

// attach counts towards the quotas those attachments that are still being removed.
func (q *request) attach(g *group, list []attachment) *apiError {
	for _, a := range list {
		if a.id == "" || a.kind != kindOf(a.id) {
			return invalid("The identifier '%s' is not valid for a traffic source of type %s.", a.id, a.kind)
		}
		if err := cmp.Or(q.checkPartition(a.id), q.authorizeIf(a.kind == typeLattice, actionRegisterTargets)); err != nil {
			return err
		}
		if old, ok := g.attachments[a.id]; !ok || !old.goneAt.IsZero() {
			g.attachments[a.id] = a
		}
	}
	return cmp.Or(
		checkQuota("load balancers", len(g.attached(typeClassic)), 50),
		checkQuota("target groups", len(g.attached(typeTargetGroup)), 50),
		checkQuota("VPC Lattice target groups", len(g.attached(typeLattice)), 5),
	)
}

// checkBatch counts those that are still being removed towards the limit of a call, as
// users of AWS report. Attaching takes no time here.
func (q *request) checkBatch(g *group, list []attachment) *apiError {
	underWay := len(list)
	for id, a := range g.attachments {
		if a.goneAt.After(q.now) && !slices.Contains(mapped(list, attachment.identifier), id) {
			underWay++
		}
	}
	return cmp.Or(
		invalidIf(len(list) == 0, "At least one load balancer, target group or traffic source must be specified."),
		invalidIf(underWay > maxAttachmentsPerCall, "Trying to update too many Load Balancers/Target Groups at once. The limit is %d",
			maxAttachmentsPerCall),
	)
}

func (q *request) attachBatch(g *group, list []attachment) *apiError {
	return cmp.Or(q.checkBatch(g, list), g.checkNoRefresh(), q.attach(g, list))
}

func (q *request) detachBatch(g *group, list []attachment) *apiError {
	if err := q.checkBatch(g, list); err != nil {
		return err
	}
	for _, asked := range list {
		a, ok := g.attachments[asked.id]
		if !ok || a.kind != asked.kind || asked.olderAPI && !a.olderAPI {
			return invalid("Trying to remove traffic sources that are not part of the group: %s", asked.id)
		}
		if err := q.authorizeIf(a.kind == typeLattice, actionDeregisterTargets); err != nil {
			return err
		}
		a.goneAt = earliest(a.goneAt, q.now.Add(q.sim.opts.DetachDelay))
		g.attachments[a.id] = a
	}
	return nil
}

func (g *group) dropDetached(now time.Time) {
	maps.DeleteFunc(g.attachments, func(_ string, a attachment) bool { return !a.goneAt.IsZero() && !a.goneAt.After(now) })
}

func attachLoadBalancers(q *request, g *group, in *autoscaling.AttachLoadBalancersInput) *apiError {
	return q.attachBatch(g, olderAPI(typeClassic, in.LoadBalancerNames))
}

func attachTargetGroups(q *request, g *group, in *autoscaling.AttachLoadBalancerTargetGroupsInput) *apiError {
	return q.attachBatch(g, olderAPI(typeTargetGroup, in.TargetGroupARNs))
}

func attachTrafficSources(q *request, g *group, in *autoscaling.AttachTrafficSourcesInput) *apiError {
	return q.attachBatch(g, trafficSources(in.TrafficSources))
}

func detachLoadBalancers(q *request, g *group, in *autoscaling.DetachLoadBalancersInput) *apiError {
	return q.detachBatch(g, olderAPI(typeClassic, in.LoadBalancerNames))
}

func detachTargetGroups(q *request, g *group, in *autoscaling.DetachLoadBalancerTargetGroupsInput) *apiError {
	return q.detachBatch(g, olderAPI(typeTargetGroup, in.TargetGroupARNs))
}

func detachTrafficSources(q *request, g *group, in *autoscaling.DetachTrafficSourcesInput) *apiError {
	return q.detachBatch(g, trafficSources(in.TrafficSources))
}

func (q *request) pageOfAttachments(kind string, sizes pageSizes) ([]attachment, *string, *apiError) {
	g, err := q.read()
	if err != nil {
		return nil, nil, err
	}
	page, next, err := paginate(q, sizes, g.attached(kind), attachment.identifier)
	return shuffle(q.sim, page), next, err
}

func describeLoadBalancers(q *request, _ *autoscaling.DescribeLoadBalancersInput) (*autoscaling.DescribeLoadBalancersOutput, *apiError) {
	page, next, err := q.pageOfAttachments(typeClassic, pageSizes{100, 100})
	return &autoscaling.DescribeLoadBalancersOutput{
		NextToken: next,
		LoadBalancers: mapped(page, func(a attachment) types.LoadBalancerState {
			return types.LoadBalancerState{LoadBalancerName: &a.id, State: a.state()}
		}),
	}, err
}

func describeTargetGroups(
	q *request, _ *autoscaling.DescribeLoadBalancerTargetGroupsInput,
) (*autoscaling.DescribeLoadBalancerTargetGroupsOutput, *apiError) {
	page, next, err := q.pageOfAttachments(typeTargetGroup, pageSizes{100, 100})
	return &autoscaling.DescribeLoadBalancerTargetGroupsOutput{
		NextToken: next,
		LoadBalancerTargetGroups: mapped(page, func(a attachment) types.LoadBalancerTargetGroupState {
			return types.LoadBalancerTargetGroupState{LoadBalancerTargetGroupARN: &a.id, State: a.state()}
		}),
	}, err
}

func describeTrafficSources(
	q *request, in *autoscaling.DescribeTrafficSourcesInput,
) (*autoscaling.DescribeTrafficSourcesOutput, *apiError) {
	page, next, err := q.pageOfAttachments(aws.ToString(in.TrafficSourceType), pageSizes{50, 50})
	return &autoscaling.DescribeTrafficSourcesOutput{
		NextToken: next,
		TrafficSources: mapped(page, func(a attachment) types.TrafficSourceState {
			return types.TrafficSourceState{Identifier: &a.id, Type: &a.kind, State: a.state()}
		}),
	}, err
}
