package clients_test

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestActivitiesAreReadByGroupWhenTheRegionsTimeOut(t *testing.T) {
	for name, after := range map[string]time.Duration{"GatewayTimeout": time.Second, "NoAnswer": time.Hour} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{}, func(f *fixture) {
				all := f.makeGroups(names(8)...)
				for _, group := range all {
					f.sim.Region(region).FailLaunches(group, "no capacity for "+group)
					f.must(f.outsider.SetDesiredCapacity(f.ctx,
						&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &group, DesiredCapacity: new(int32(1))}))
				}
				f.sim.Region(region).TimeOutRegionWideActivities(after)
				failures := func(a *clients.Account) *clients.Cache[string] { return group.LaunchFailures.In(a) }
				watch(f, failures, all...)
				f.callsIn(poll)
				for _, group := range all {
					f.Expect(failures(f.account(group)).Get(f.wakes.Target(group), group, poll)).
						To(HaveValue(Equal("no capacity for " + group)))
				}
				later := f.callsIn(2 * poll)
				f.Expect(later).NotTo(BeEmpty())
				f.Expect(slices.ContainsFunc(later, func(c awssim.Call) bool { return c.Resource == "" })).To(BeFalse(),
					"the region is not tried again at once")
			})
		})
	}
}
