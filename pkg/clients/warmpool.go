package clients

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// WarmInstances reads the instances of a group's warm pool, which the group's own
// describe leaves out. It costs a call for each group.
var WarmInstances = Sweep[[]v1beta1.InstanceRecord]{Resource: "warmpools", Batch: 1, Fetch: fetchWarmInstances}

func fetchWarmInstances(a *Account) Fetch[[]v1beta1.InstanceRecord] {
	return func(ctx context.Context, names []string) (map[string]*[]v1beta1.InstanceRecord, error) {
		var all []types.Instance
		_, err := eachPage(ctx, autoscaling.NewDescribeWarmPoolPaginator(a.AutoScaling, &autoscaling.DescribeWarmPoolInput{AutoScalingGroupName: &names[0]}),
			func(page *autoscaling.DescribeWarmPoolOutput) { all = append(all, page.Instances...) })
		if err != nil && !groupMissing(err) {
			return nil, err
		}
		return map[string]*[]v1beta1.InstanceRecord{names[0]: new(instanceRecords(all))}, nil
	}
}
