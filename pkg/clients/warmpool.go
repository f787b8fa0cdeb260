package clients

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// WarmInstances reads the instances of a group's warm pool, which the group's own
// describe leaves out. It costs a call for each group.
var WarmInstances = Sweep[[]sdk.Instance]{Resource: "warmpools", Batch: 1, Fetch: fetchWarmInstances}

func fetchWarmInstances(a *Account) Fetch[[]sdk.Instance] {
	return func(ctx context.Context, names []string) (map[string]*[]sdk.Instance, error) {
		var all []types.Instance
		_, err := EachPage(ctx,
			autoscaling.NewDescribeWarmPoolPaginator(a.AutoScaling, &autoscaling.DescribeWarmPoolInput{AutoScalingGroupName: &names[0]}),
			func(page *autoscaling.DescribeWarmPoolOutput) { all = append(all, page.Instances...) })
		if err != nil && !GroupMissing(err) {
			return nil, err
		}
		return map[string]*[]sdk.Instance{names[0]: new(instanceRecords(all))}, nil
	}
}
