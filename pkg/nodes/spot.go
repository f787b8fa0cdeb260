package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// spotWarning is how long an instance outlives its notice.
	spotWarning = 2 * time.Minute
	// slowestSpotSweep leaves a read and a cordon most of 15 seconds.
	slowestSpotSweep = 5 * time.Second
	ec2PageSize      = 1000
)

// noticeCodes are the statuses of a Spot request whose instance AWS is taking back. A reclaim for capacity
// is never marked first: it shows as terminated at once, while the instance runs for two more minutes.
var noticeCodes = []string{
	"marked-for-termination", "marked-for-stop", "marked-for-hibernation",
	"instance-terminated-no-capacity", "instance-terminated-capacity-oversubscribed", "instance-terminated-by-price",
	"instance-terminated-launch-group-constraint", "instance-stopped-no-capacity", "instance-stopped-by-price",
}

// spotNotices reads when each of the region's instances got its notice.
var spotNotices = clients.Sweep[map[string]time.Time]{Resource: "spotNotices", Batch: 1, Fetch: fetchSpotNotices}

func fetchSpotNotices(a *clients.Account) clients.Fetch[map[string]time.Time] {
	return func(ctx context.Context, _ []string) (map[string]*map[string]time.Time, error) {
		given := map[string]time.Time{}
		pages := ec2.NewDescribeSpotInstanceRequestsPaginator(a.EC2, &ec2.DescribeSpotInstanceRequestsInput{
			Filters: []types.Filter{{Name: new("status-code"), Values: noticeCodes}}, MaxResults: new(int32(ec2PageSize)),
		})
		_, err := clients.EachPage(ctx, pages, func(page *ec2.DescribeSpotInstanceRequestsOutput) {
			for _, request := range page.SpotInstanceRequests {
				if status := plan.OrZero(request.Status); slices.Contains(noticeCodes, plan.OrZero(status.Code)) {
					given[plan.OrZero(request.InstanceId)] = plan.OrZero(status.UpdateTime)
				}
			}
		})
		return map[string]*map[string]time.Time{clients.WholeRegion: &given}, err
	}
}

// readSpotNotices takes up the notices that EC2 shows, and the warnings that a queue has brought.
func (r *reconciliation) readSpotNotices() {
	var polled *map[string]time.Time
	if cache := spotNotices.In(r.account); r.mayHaveSpot() {
		var err error
		polled, err = cache.Get(r.target, clients.WholeRegion, min(r.Timing.Poll, slowestSpotSweep))
		r.noteRefusal("cannot read Spot notices (ec2:DescribeSpotInstanceRequests)", err)
	} else {
		cache.Forget(r.target)
	}
	warned := r.Warnings.about(r.work.Resource, r.arn)
	for _, i := range r.group.Members {
		given, found := warned[i.ID]
		if !found {
			given, found = plan.OrZero(polled)[i.ID]
		}
		if !found || plan.OrZero(r.notices[i.ID]).Reason == Interruption {
			continue
		}
		// No instance is listed for long after its notice, so such a time is wrong.
		if given.After(r.now) || r.now.Sub(given) > warningLife {
			given = r.now
		}
		n := spotNotice(given.Add(spotWarning), r.now)
		r.notices[i.ID] = n
		r.warn("SpotInterruption", fmt.Sprintf("AWS takes the Spot instance %s back at %s", i.ID, stamp(n.Deadline)))
	}
}

func spotNotice(ends, now time.Time) *notice {
	return &notice{Need: Need{Interruption, "AWS takes its Spot instance back", ends}, seen: now}
}

// mayHaveSpot is true in doubt. Auto Scaling does not show which instances are Spot ones.
func (r *reconciliation) mayHaveSpot() bool {
	split := plan.OrZero(plan.OrZero(r.group.MixedInstancesPolicy).InstancesDistribution)
	if share := split.OnDemandPercentageAboveBaseCapacity; share != nil && *share < 100 || !r.reported && r.last.HadSpotShare {
		r.spotEra = r.group.Members
		return true
	}
	// The instances that were launched under an earlier split outlive it.
	if slices.ContainsFunc(r.spotEra, func(i instance) bool { _, listed := find(r.group.Members, i.ID); return listed }) {
		return true
	}
	r.spotEra = nil
	var versions []string
	for _, i := range r.group.Members {
		if i.Source.LaunchTemplateID == "" {
			return true
		}
		if v := v1beta1.TemplateVersion(i.Source.LaunchTemplateID, i.Source.Version); !slices.Contains(versions, v) {
			versions = append(versions, v)
		}
	}
	spot, err := spotVersions.In(r.account).Get(r.target, string(plan.WordsOf(versions...)), r.Timing.Poll)
	if !errors.Is(err, clients.ErrPending) {
		r.spotVersion = err != nil || plan.OrZero(spot)
	}
	return r.spotVersion
}

// spotVersions says whether any of some template versions asks for Spot instances. Versions never change, so each is read once.
var spotVersions = clients.Sweep[bool]{Resource: "spotVersions", Batch: 1, Polls: 10, Fetch: fetchSpotVersions}

func fetchSpotVersions(a *clients.Account) clients.Fetch[bool] {
	known := map[string]bool{}
	return func(ctx context.Context, names []string) (map[string]*bool, error) {
		spot := false
		for name := range strings.FieldsSeq(names[0]) {
			if _, read := known[name]; !read {
				id, number, _ := strings.Cut(name, ":")
				out, err := a.EC2.DescribeLaunchTemplateVersions(ctx,
					&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{number}})
				if err != nil && !clients.Rejected(err) {
					return nil, err
				}
				known[name] = true // A version that is deleted, or may not be read, does not say.
				for _, v := range plan.OrZero(out).LaunchTemplateVersions {
					known[name] = plan.OrZero(plan.OrZero(v.LaunchTemplateData).InstanceMarketOptions).MarketType == types.MarketTypeSpot
				}
			}
			spot = spot || known[name]
		}
		return map[string]*bool{names[0]: &spot}, nil
	}
}
