package awssim

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// describeTargetHealth lists the instances of each group that the target group is attached to.
func describeTargetHealth(
	q *request, in *elasticloadbalancingv2.DescribeTargetHealthInput,
) (*elasticloadbalancingv2.DescribeTargetHealthOutput, *apiError) {
	out := &elasticloadbalancingv2.DescribeTargetHealthOutput{}
	for _, g := range q.visibleGroups(nil) {
		if _, attached := g.attachments[aws.ToString(in.TargetGroupArn)]; !attached {
			continue
		}
		for _, i := range g.instancesWhere((*instance).inService) {
			state := elb.TargetHealthStateEnumHealthy
			if q.now.Sub(i.inServiceAt) < q.sim.opts.HealthCheckDelay {
				state = elb.TargetHealthStateEnumInitial
			}
			out.TargetHealthDescriptions = append(out.TargetHealthDescriptions,
				elb.TargetHealthDescription{Target: &elb.TargetDescription{Id: &i.id}, TargetHealth: &elb.TargetHealth{State: state}})
		}
	}
	return out, nil
}
