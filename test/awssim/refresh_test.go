package awssim_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

// refreshing starts a refresh of three instances to version 2, which takes a step a minute.
func refreshing(t *testing.T, p types.RefreshPreferences, changes ...func(*createInput)) *world {
	t.Helper()
	w := newWorld(t, awssim.Options{RefreshDuration: 4 * time.Minute})
	w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("ami-2")})
	w.must(w.create(3, changes...))
	w.must(w.refreshTo("2", p))
	return w
}

func (w *world) refreshTo(v string, p types.RefreshPreferences) error {
	return awserr.Of(w.asg.StartInstanceRefresh(w.ctx, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: new(name), DesiredConfiguration: &types.DesiredConfiguration{LaunchTemplate: version(v)}, Preferences: &p,
	}))
}

// after advances the clock, and sums up the refresh, the group's version and its instances'.
func (w *world) after(d time.Duration) string {
	w.sim.Advance(d)
	g := w.group()
	summary := fmt.Sprintf("%s on %s: ", g.Refreshes[0].Status, *g.LaunchTemplate.Version)
	for _, i := range g.Instances {
		summary += *i.LaunchTemplate.Version
	}
	return summary
}

func TestRefreshSucceeds(t *testing.T) {
	w := refreshing(t, types.RefreshPreferences{})
	w.Expect(w.after(0)).To(Equal("Pending on 1: 111"))
	w.Expect(w.after(time.Minute)).To(Equal("InProgress on 1: 112"))
	w.Expect(w.group().Refreshes[0]).To(And(field("PercentageComplete", 33), field("InstancesToUpdate", 2)))
	w.Expect(awserr.Of(w.asg.AttachLoadBalancers(w.ctx,
		&autoscaling.AttachLoadBalancersInput{AutoScalingGroupName: new(name), LoadBalancerNames: []string{"a"}}))).
		To(awserr.HaveCode("InstanceRefreshInProgress", ""))
	w.Expect(w.after(3 * time.Minute)).To(Equal("Successful on 2: 222"))

	before := w.group().Instances
	w.must(w.refreshTo("2", types.RefreshPreferences{SkipMatching: new(true)}))
	w.Expect(w.after(time.Hour)).To(Equal("Successful on 2: 222"))
	w.Expect(w.group().Instances).To(Equal(before))
}

func TestRefreshFails(t *testing.T) {
	for want, autoRollback := range map[string]bool{"Failed on 1: 121": false, "RollbackSuccessful on 1: 111": true} {
		w := refreshing(t, types.RefreshPreferences{AutoRollback: &autoRollback})
		w.sim.Advance(time.Minute)
		w.FailLaunchesOfVersion(name, 2, "bad image")
		w.Expect(w.after(time.Hour)).To(Equal(want))
		if f := w.group().Refreshes[0]; autoRollback {
			w.Expect(f).To(And(HaveField("StatusReason", BeNil()), field("RollbackDetails.RollbackReason", "bad image")))
		} else {
			w.Expect(f).To(field("StatusReason", "bad image"))
		}
	}
}

func TestRollbackFails(t *testing.T) {
	w := refreshing(t, types.RefreshPreferences{AutoRollback: new(true)})
	w.FailLaunches(name, "no capacity")
	w.Expect(w.after(time.Hour)).To(Equal("RollbackFailed on 1: 11"))
}

func TestRefreshWaitsAtCheckpointsAndBakes(t *testing.T) {
	w := refreshing(t, types.RefreshPreferences{CheckpointPercentages: []int32{30, 100}, BakeTime: aws.Int32(3600)})
	w.Expect(w.after(time.Hour)).To(Equal("InProgress on 1: 112"))
	w.Expect(w.after(time.Hour)).To(Equal("Baking on 1: 222"))
	w.Expect(w.after(time.Hour)).To(Equal("Successful on 2: 222"))
}

func TestRefreshOfProtectedInstances(t *testing.T) {
	for choice, want := range map[types.ScaleInProtectedInstances][2]string{
		"":        {"InProgress on 1: 111", "Failed on 1: 111"},
		"Ignore":  {"Successful on 2: 111", "Successful on 2: 111"},
		"Refresh": {"Successful on 2: 222", "Successful on 2: 222"},
	} {
		w := refreshing(t, types.RefreshPreferences{ScaleInProtectedInstances: choice}, protected)
		w.Expect([2]string{w.after(time.Hour), w.after(time.Hour)}).To(Equal(want), "with %q", choice)
	}
}

func TestNoRollbackToAParameter(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("resolve:ssm:/images/latest")})
	w.must(w.create(0, func(in *createInput) { in.LaunchTemplate = version("2") }))
	w.Expect(w.refreshTo("1", types.RefreshPreferences{AutoRollback: new(true)})).To(awserr.BeInvalid("Systems Manager"))
}
