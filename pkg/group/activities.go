package group

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

const (
	// recentActivities is how many of one group's activities are searched for a launch.
	recentActivities = 20

	// groupsPerRegionPage is how many groups make one page of the region's
	// activities worth a call.
	groupsPerRegionPage = 4

	// In a busy region AWS may never answer a read of all activities. regionTimeout leaves
	// time to read the groups one by one, and regionPause is how long only that is done.
	regionTimeout = 10 * time.Second
	regionPause   = time.Hour
)

// LaunchFailures reads why launches fail. Most begin before the next fast sweep, so the first read waits for that.
var LaunchFailures = clients.Sweep[string]{Resource: "activities", Batch: math.MaxInt, Lazy: true, Fetch: fetchLaunchFailures}

// fetchLaunchFailures finds why each group's last launch failed: empty if it did
// not. Many groups are looked for in the region's newest activities first.
func fetchLaunchFailures(a *clients.Account) clients.Fetch[string] {
	var regionFailed time.Time // Only the cache's one sweeper touches this.
	return func(ctx context.Context, names []string) (map[string]*string, error) {
		reasons := make(map[string]*string, len(names))
		missing := make(map[string]bool, len(names))
		for _, name := range names {
			missing[name] = true
		}
		visit := func(activities []types.Activity) {
			for _, a := range activities {
				if name := aws.ToString(a.AutoScalingGroupName); missing[name] &&
					strings.HasPrefix(aws.ToString(a.Description), "Launching") {
					delete(missing, name)
					reasons[name] = new("")
					if a.StatusCode == types.ScalingActivityStatusCodeFailed || a.StatusCode == types.ScalingActivityStatusCodeCancelled {
						reasons[name] = new(sdk.Scrub(aws.ToString(a.StatusMessage)))
					}
				}
			}
		}

		if time.Since(regionFailed) > regionPause {
			err := searchRegion(ctx, a, missing, visit)
			if clients.Throttled(err) {
				return nil, err // More calls would make it worse.
			}
			if err != nil {
				regionFailed = time.Now()
			}
		}
		for name := range missing {
			page, err := a.AutoScaling.DescribeScalingActivities(ctx,
				&autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &name, MaxRecords: aws.Int32(recentActivities)})
			if clients.GroupMissing(err) {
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

// searchRegion visits the region's newest activities for as long as each page is worth its
// call. visit takes the groups that it finds out of missing.
func searchRegion(ctx context.Context, a *clients.Account, missing map[string]bool, visit func([]types.Activity)) error {
	ctx, cancel := context.WithTimeout(ctx, regionTimeout)
	defer cancel()
	region := autoscaling.NewDescribeScalingActivitiesPaginator(a.AutoScaling,
		&autoscaling.DescribeScalingActivitiesInput{MaxRecords: aws.Int32(clients.PageSize)})
	for before := len(missing) + groupsPerRegionPage; region.HasMorePages() && len(missing) >= groupsPerRegionPage &&
		len(missing) < before; {
		before = len(missing)
		page, err := region.NextPage(ctx, func(o *autoscaling.Options) { o.RetryMaxAttempts = 1 })
		if err != nil {
			return err
		}
		visit(page.Activities)
	}
	return nil
}
