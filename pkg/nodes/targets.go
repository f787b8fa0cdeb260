package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A targetGroup is the health of each instance that is registered in it.
type targetGroup struct {
	ARN    string
	Health map[string]elb.TargetHealthStateEnum
}

// targetHealth reads target groups, at a call for each. A name is their ARNs, with spaces between them.
var targetHealth = clients.Sweep[[]targetGroup]{Resource: "targets", Batch: 1, Fetch: fetchTargetHealth}

func fetchTargetHealth(a *clients.Account) clients.Fetch[[]targetGroup] {
	client := elasticloadbalancingv2.NewFromConfig(a.Config("elasticloadbalancing"))
	return func(ctx context.Context, names []string) (map[string]*[]targetGroup, error) {
		var all []targetGroup
		for arn := range strings.FieldsSeq(names[0]) {
			out, err := client.DescribeTargetHealth(ctx, &elasticloadbalancingv2.DescribeTargetHealthInput{TargetGroupArn: &arn})
			if err != nil {
				return nil, err
			}
			g := targetGroup{ARN: arn, Health: map[string]elb.TargetHealthStateEnum{}}
			for _, d := range out.TargetHealthDescriptions {
				if id := plan.OrZero(plan.OrZero(d.Target).Id); passes(g.Health[id]) || g.Health[id] == "" {
					g.Health[id] = plan.OrZero(d.TargetHealth).State // An instance can be a target on several ports.
				}
			}
			all = append(all, g)
		}
		return map[string]*[]targetGroup{names[0]: &all}, nil
	}
}

// passes is also true where nothing checks the target.
func passes(s elb.TargetHealthStateEnum) bool {
	return s == elb.TargetHealthStateEnumHealthy || s == elb.TargetHealthStateEnumUnused || s == elb.TargetHealthStateEnumUnavailable
}

// targetLack holds a new instance until it has been healthy in each of the group's target groups.
func (r *reconciliation) targetLack(i instance) lack {
	arns := slices.DeleteFunc(slices.Concat(r.group.TargetGroupARNs, r.group.TrafficSources),
		func(id string) bool { return !strings.Contains(id, ":elasticloadbalancing:") })
	if len(arns) == 0 || r.trial.balanced[i.ID] {
		return lack{}
	}
	r.readsTargets = true
	groups, err := targetHealth.In(r.account).Get(r.target, strings.Join(slices.Compact(slices.Sorted(slices.Values(arns))), " "),
		r.retryInterval())
	switch {
	case errors.Is(err, clients.ErrPending):
		return lack{"its target groups have yet to be read", true}
	case err != nil:
		cause := fmt.Sprintf("cannot read the target groups (elasticloadbalancing:DescribeTargetHealth): %v", err)
		if clients.Denied(err) {
			r.trial.denied = cause
		}
		return lack{cause, true}
	}
	balanced := true
	for _, g := range plan.OrZero(groups) {
		state := g.Health[i.ID]
		if needsPod := r.needsAPod(g); !passes(state) && (state != elb.TargetHealthStateEnumUnhealthy || !needsPod) {
			return lack{what: fmt.Sprintf("it is %s in the target group %s", cmp.Or(string(state), "not registered"), g.ARN)}
		}
		balanced = balanced && passes(state)
	}
	r.trial.balanced[i.ID] = balanced
	return lack{}
}

// needsAPod says whether good nodes can be unhealthy in a target group. With externalTrafficPolicy: Local, one is until it has a pod
// of the service. That explains nothing once the group has lost a healthy target, and no new node has taken its place.
func (r *reconciliation) needsAPod(g targetGroup) bool {
	has := func(ids []string, state elb.TargetHealthStateEnum) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return g.Health[id] == state && r.view.nodes[id].isReady() })
	}
	healthy := len(slices.DeleteFunc(slices.Collect(maps.Values(g.Health)), func(s elb.TargetHealthStateEnum) bool { return !passes(s) }))
	before, seen := r.trial.partlyHealthy[g.ARN]
	if !seen && (len(r.orders.Old) == 0 && healthy > 0 || has(r.orders.Old, elb.TargetHealthStateEnumUnhealthy)) {
		before, seen, r.trial.partlyHealthy[g.ARN] = healthy, true, healthy
	}
	return seen && (healthy >= before || has(r.orders.New, elb.TargetHealthStateEnumHealthy))
}
