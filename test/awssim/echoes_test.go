package awssim_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func TestInstancesShowAVersionNumberAndNoImage(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(2, func(in *createInput) { in.LaunchTemplate = version("$Latest") }))
	shown := And(field("LaunchTemplate.Version", "1"), HaveField("ImageId", BeNil()))
	w.Expect(w.describe()).To(ConsistOf(HaveField("Instances", HaveEach(And(shown, field("HealthStatus", "Healthy"))))))
	w.Expect(w.asg.DescribeAutoScalingInstances(w.ctx,
		&autoscaling.DescribeAutoScalingInstancesInput{InstanceIds: []string{*w.firstInstance(), "i-unknown"}})).
		To(HaveField("AutoScalingInstances", ConsistOf(And(shown, field("HealthStatus", "HEALTHY"), field("AutoScalingGroupName", name)))))
}

func TestProtectionCancelsAScaleInOnce(t *testing.T) {
	w := newWorld(t, slow)
	w.must(w.create(1, protected))
	w.sim.Advance(time.Minute)
	w.must(w.resize(2))
	w.must(w.resize(0))
	w.Expect(w.states()).To(Equal("InService Terminating"), "protection begins in service")
	w.sim.Advance(time.Hour)
	w.must(w.resize(0))
	stopped := slices.DeleteFunc(w.group().Activities,
		func(a types.Activity) bool { return a.StatusCode != "Cancelled" || a.StatusMessage != nil })
	w.Expect(stopped).To(ConsistOf(HaveField("Description", HaveValue(ContainSubstring("protected from scale-in")))))
}

func TestActivitiesOutliveTheirGroup(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	w.must(w.delete(true))
	w.Expect(w.asg.DescribeScalingActivities(w.ctx, &autoscaling.DescribeScalingActivitiesInput{})).To(HaveField("Activities", BeEmpty()))
	w.Expect(w.asg.DescribeScalingActivities(w.ctx,
		&autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: new(name), IncludeDeletedGroups: new(true)})).
		To(HaveField("Activities", And(HaveLen(2), HaveEach(field("AutoScalingGroupState", "Deleted")))))
}

func TestRollbackDetailsShowOnceItHasBegun(t *testing.T) {
	w := refreshing(t, types.RefreshPreferences{})
	w.Expect(w.rollBack()).To(awserr.HaveCode("ActiveInstanceRefreshNotFound", ""), "it is still Pending")
	w.sim.Advance(time.Minute)
	w.must(w.rollBack())
	w.Expect(w.group().Refreshes[0]).
		To(And(field("Status", "RollbackInProgress"), HaveField("RollbackDetails", BeNil()), field("PercentageComplete", 33)))
	w.Expect(w.after(time.Hour)).To(Equal("RollbackSuccessful on 1: 111"))
	w.Expect(w.group().Refreshes[0].RollbackDetails).To(field("RollbackStartTime", epoch.Add(3*time.Minute)))
}

func TestLaunchesFailFromATemplateThatWasMadeAgain(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0))
	w.must(awserr.Of(w.ec2.DeleteLaunchTemplate(w.ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: new(name)})))
	w.must(awserr.Of(w.ec2.CreateLaunchTemplate(w.ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: new(name), LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-1")},
	})))
	w.must(w.resize(1))
	w.Expect(w.group().Activities).To(ConsistOf(HaveField("StatusMessage", HaveValue(ContainSubstring("does not exist")))))
	w.must(w.update(updateInput{LaunchTemplate: version("1")}))
	w.Expect(w.states()).To(Equal("InService"))
}

func TestAttachmentsCountTowardsTheQuotaUntilTheyAreRemoved(t *testing.T) {
	w := newWorld(t, slow)
	arns := make([]string, 51)
	for n := range arns {
		arns[n] = fmt.Sprintf("arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/t%d/1", n)
	}
	attachLast := func() error {
		return awserr.Of(w.asg.AttachLoadBalancerTargetGroups(w.ctx,
			&autoscaling.AttachLoadBalancerTargetGroupsInput{AutoScalingGroupName: new(name), TargetGroupARNs: arns[50:]}))
	}
	w.must(w.create(0, func(in *createInput) { in.TargetGroupARNs = arns[:50] }))
	detach := func(batch []string) error {
		return awserr.Of(w.asg.DetachLoadBalancerTargetGroups(w.ctx,
			&autoscaling.DetachLoadBalancerTargetGroupsInput{AutoScalingGroupName: new(name), TargetGroupARNs: batch}))
	}
	w.must(detach(arns[:9]))
	w.Expect(attachLast()).To(awserr.HaveCode("LimitExceeded", ""))
	w.Expect(detach(arns[9:11])).To(awserr.BeInvalid("too many Load Balancers"), "they also count towards the ten that may be under way")
	w.sim.Advance(time.Minute)
	w.Expect(attachLast()).To(Succeed())
}
