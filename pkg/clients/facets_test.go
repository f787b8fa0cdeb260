package clients_test

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func policies(a *clients.Account) *clients.Cache[[]types.ScalingPolicy] { return group.Policies.In(a) }
func hooks(a *clients.Account) *clients.Cache[[]types.LifecycleHook]    { return group.Hooks.In(a) }
func templates(a *clients.Account) *clients.Cache[template.Described] {
	return template.Templates.In(a)
}

func (f *fixture) putPolicy(group, name string) {
	f.must(f.outsider.PutScalingPolicy(f.ctx, &autoscaling.PutScalingPolicyInput{
		AutoScalingGroupName: &group, PolicyName: &name, AdjustmentType: new("ChangeInCapacity"), ScalingAdjustment: new(int32(1)),
	}))
}

func (f *fixture) putSchedule(group, name string) {
	f.must(f.outsider.PutScheduledUpdateGroupAction(f.ctx, &autoscaling.PutScheduledUpdateGroupActionInput{
		AutoScalingGroupName: &group, ScheduledActionName: &name, MinSize: new(int32(1)),
		StartTime: new(time.Now().Add(time.Duration(24+len(name)) * time.Hour)),
	}))
}

func (f *fixture) putNotification(group, name string) {
	f.must(f.outsider.PutNotificationConfiguration(f.ctx, &autoscaling.PutNotificationConfigurationInput{
		AutoScalingGroupName: &group, TopicARN: new("arn:aws:sns:eu-west-1:123456789012:" + name),
		NotificationTypes: []string{"autoscaling:EC2_INSTANCE_LAUNCH"},
	}))
}

func (f *fixture) putHook(group, name string) {
	f.must(f.outsider.PutLifecycleHook(f.ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: &group, LifecycleHookName: &name, LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
	}))
}

// sweepsChildren gives 120 groups a child each, and checks the cost of a poll with pages of two sizes.
func sweepsChildren[T any](
	t *testing.T, cache func(*clients.Account) *clients.Cache[[]T], put func(f *fixture, group, name string), full, short int,
) {
	t.Helper()
	for name, tc := range map[string]struct{ pageSize, calls int }{"FullPages": {0, full}, "ShortPages": {25, short}} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{MaxPageSize: tc.pageSize}, func(f *fixture) {
				all := f.makeGroups(names(120)...)
				for _, group := range all {
					put(f, group, "one")
				}
				watch(f, cache, all...)
				f.Expect(f.callsIn(poll)).To(HaveLen(tc.calls))
				f.Expect(f.wakes.Take()).To(BeEmpty())

				put(f, all[119], "another")
				advance(poll)
				f.Expect(f.wakes.Take()).To(ConsistOf(all[119]))
				for i, group := range all {
					f.Expect(cache(f.account(group)).Get(f.wakes.Target(group), group, poll)).To(HaveValue(HaveLen(1 + i/119)))
				}
			})
		})
	}
}

func TestPoliciesCostACallForEachHundred(t *testing.T) {
	sweepsChildren(t, policies, (*fixture).putPolicy, 2, 5)
}

func TestSchedulesCostACallForEachHundred(t *testing.T) {
	sweepsChildren(t, func(a *clients.Account) *clients.Cache[[]types.ScheduledUpdateGroupAction] {
		return group.Schedules.In(a)
	}, (*fixture).putSchedule, 2, 5)
}

func TestNotificationsCostACallForEachFiftyGroups(t *testing.T) {
	sweepsChildren(t, func(a *clients.Account) *clients.Cache[[]types.NotificationConfiguration] {
		return group.Notifications.In(a)
	}, (*fixture).putNotification, 3, 5)
}

func TestAFewGroupsDoNotPayForACrowdedRegion(t *testing.T) {
	run(t, awssim.Options{MaxPageSize: 2}, func(f *fixture) {
		all := f.makeGroups(names(20)...)
		for _, group := range all {
			f.putPolicy(group, "one")
		}
		f.Expect(watch(f, policies, all[:3]...)).To(HaveLen(10), "the region is listed once, to learn its size")
		f.Expect(f.callsIn(poll)).To(HaveLen(3))

		// One group's deletion must not fail the others' read.
		f.must(f.outsider.DeleteAutoScalingGroup(f.ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &all[0]}))
		advance(poll)
		f.Expect(f.wakes.Take()).To(ConsistOf(all[0]))
	})
}

func TestHooksAreReadEveryTenthPollAndNotAllAtOnce(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		all := f.makeGroups(names(40)...)
		for _, group := range all {
			f.putHook(group, "one")
		}
		watch(f, hooks, all...)
		f.putHook(all[3], "another")
		total := 0
		for range 10 {
			calls := len(f.callsIn(poll))
			f.Expect(calls).To(BeNumerically("<=", 10))
			total += calls
		}
		f.Expect(total).To(Equal(40))
		f.Expect(f.wakes.Take()).To(ConsistOf(all[3]))

		f.sim.Inject(awssim.Fault{Code: "AccessDenied"})
		advance(time.Hour)
		f.Expect(f.callsIn(10*poll)).To(HaveLen(40), "a denied read must not cost more than an allowed one")
	})
}

func TestFailedLaunchesAreExplainedFromTheRegionsActivities(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		all := f.makeGroups(names(30)...)
		for _, group := range all {
			f.sim.Region(region).FailLaunches(group, "no capacity for "+group)
			f.must(f.outsider.SetDesiredCapacity(f.ctx,
				&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &group, DesiredCapacity: new(int32(1))}))
		}
		failures := func(a *clients.Account) *clients.Cache[string] { return group.LaunchFailures.In(a) }
		f.Expect(watch(f, failures, all...)).To(BeEmpty(), "most launches begin before the next fast tick")
		f.Expect(f.callsIn(poll / 6)).To(HaveLen(1))
		for _, group := range all {
			f.Expect(failures(f.account(group)).Get(f.wakes.Target(group), group, poll)).To(HaveValue(Equal("no capacity for " + group)))
		}
		f.Expect(f.callsIn(poll)).To(HaveLen(1))
	})
}

func TestTemplatesCostACallForEachTwoHundred(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		all := f.makeTemplates(names(250)...)
		f.Expect(len(watch(f, templates, all...))).To(BeNumerically("<=", 2+2*2), "each batch also lists the region's latest versions")
		f.Expect(f.callsIn(poll)).To(HaveLen(2))
		f.Expect(f.wakes.Take()).To(BeEmpty())

		f.must(f.outsiderEC2.CreateLaunchTemplateVersion(f.ctx, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateName: &all[9], LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000b")},
		}))
		calls := f.callsIn(poll)
		f.Expect(calls).To(HaveLen(3))
		f.Expect(slices.IndexFunc(calls, func(c awssim.Call) bool { return c.Resource == all[9] })).To(Equal(1))
		f.Expect(f.wakes.Take()).To(ConsistOf(all[9]))
		f.Expect(templates(f.account(all[9])).Get(f.wakes.Target(all[9]), all[9], poll)).
			To(HaveField("Latest.LaunchTemplateData.ImageId", HaveValue(Equal("ami-0000000b"))))
	})
}
