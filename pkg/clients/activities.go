package clients

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	// recentActivities is how many of one group's activities are searched for a launch.
	recentActivities = 20

	// groupsPerRegionPage is how many groups make one page of the region's
	// activities worth a call.
	groupsPerRegionPage = 4
)

// fetchLaunchFailures finds why each group's last launch failed: empty if it did
// not. Many groups are looked for in the region's newest activities first.
func fetchLaunchFailures(api AutoScalingReader) Fetch[string] {
	return func(ctx context.Context, names []string) (map[string]*string, error) {
		reasons := make(map[string]*string, len(names))
		missing := make(map[string]bool, len(names))
		for _, name := range names {
			missing[name] = true
		}
		visit := func(activities []types.Activity) {
			for _, a := range activities {
				if name := aws.ToString(a.AutoScalingGroupName); missing[name] && strings.HasPrefix(aws.ToString(a.Description), "Launching") {
					delete(missing, name)
					reasons[name] = new("")
					if a.StatusCode == types.ScalingActivityStatusCodeFailed || a.StatusCode == types.ScalingActivityStatusCodeCancelled {
						reasons[name] = new(Scrub(aws.ToString(a.StatusMessage)))
					}
				}
			}
		}

		region := autoscaling.NewDescribeScalingActivitiesPaginator(api, &autoscaling.DescribeScalingActivitiesInput{MaxRecords: aws.Int32(pageSize)})
		for before := len(missing) + groupsPerRegionPage; region.HasMorePages() && len(missing) >= groupsPerRegionPage && len(missing) < before; {
			before = len(missing)
			page, err := region.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			visit(page.Activities)
		}
		for name := range missing {
			page, err := api.DescribeScalingActivities(ctx, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name, MaxRecords: aws.Int32(recentActivities)})
			if groupMissing(err) {
				continue
			}
			if err != nil {
				return nil, err
			}
			visit(page.Activities)
		}
		return reasons, nil
	}
}
