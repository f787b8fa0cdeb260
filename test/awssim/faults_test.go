package awssim_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

func TestCallsAreRecorded(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0))
	w.sim.ResetCalls()
	w.Expect(w.resize(101)).NotTo(Succeed())
	w.Expect(w.asg.DescribeAutoScalingGroups(w.ctx,
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{"a", name}})).Error().NotTo(HaveOccurred())

	calls := w.sim.Calls()
	w.Expect(calls).To(HaveLen(2))
	w.Expect(calls[0].Params.Get("DesiredCapacity")).To(Equal("101"))
	calls[0].Params = nil
	w.Expect(calls[0]).To(Equal(awssim.Call{
		Service: "autoscaling", Operation: "SetDesiredCapacity", Region: region, Account: awssim.DefaultAccount, AccessKeyID: "key",
		Resource: name, Write: true, ErrorCode: "ValidationError", Time: epoch,
	}))
	w.Expect(calls[1]).To(And(field("Write", false), field("Resource", ""), field("Applied", true)))
	w.Expect([]bool{calls[1].Names(name), calls[1].Names("b")}).To(Equal([]bool{true, false}))
}

func TestCountOnly(t *testing.T) {
	w := newWorld(t, awssim.Options{CountOnly: true})
	w.Expect(w.sim.Calls()).To(BeEmpty())
	w.Expect(w.sim.Counts()).To(Equal(map[awssim.CountKey]int{
		{Service: "ec2", Operation: "CreateLaunchTemplate", Region: region, Account: awssim.DefaultAccount, Write: true}: 1,
	}))
}

func TestFaults(t *testing.T) {
	for caseName, tc := range map[string]struct {
		reason  string
		fault   awssim.Fault
		err     OmegaMatcher
		applied bool
	}{
		"Error": {
			"The write is refused.", awssim.Fault{Code: "Throttling"}, awserr.HaveCode("Throttling", "Rate exceeded"), false,
		},
		"ErrorAfter": {"The client cannot tell that it worked.", awssim.Fault{Status: 500, AfterApply: true},
			awserr.HaveCode("InternalFailure", ""), true},
		"Drop": {"The request is lost.", awssim.Fault{Drop: true}, MatchError(ContainSubstring("request send failed")), false},
		"DropAfter": {
			"The reply is lost.", awssim.Fault{Drop: true, AfterApply: true}, MatchError(ContainSubstring("request send failed")), true,
		},
		"OtherOperation": {"Match selects.", awssim.Fault{Drop: true, Match: awssim.Operation("DeleteTags")}, Succeed(), true},
	} {
		t.Run(caseName, func(t *testing.T) {
			w := newWorld(t, awssim.Options{})
			tc.fault.Times = 1
			w.sim.Inject(tc.fault)
			w.Expect(w.create(0)).To(tc.err, tc.reason)
			_, exists := w.Group(name)
			w.Expect(exists).To(Equal(tc.applied), tc.reason)
			w.Expect(w.sim.Calls()[1].Applied).To(Equal(tc.applied))
			w.Expect(w.create(0, named("next"))).To(Succeed(), "the fault is used up")
		})
	}
}

func TestErrorsCarryStatusAndRequestID(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	remove := w.sim.Inject(awssim.Fault{Code: "ResourceContention"})
	ids := map[string]bool{"": true}
	for _, err := range []error{w.create(0), w.create(0), awserr.Of(w.ec2.DescribeLaunchTemplates(w.ctx, nil))} {
		var reply *awshttp.ResponseError
		w.Expect(errors.As(err, &reply)).To(BeTrue())
		w.Expect(reply.HTTPStatusCode()).To(Equal(http.StatusInternalServerError))
		w.Expect(ids).NotTo(HaveKey(reply.RequestID))
		ids[reply.RequestID] = true
	}
	remove()
	w.Expect(w.create(0)).To(Succeed())
}

func TestDelayEndsWithTheClient(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	ctx, cancel := context.WithCancel(w.ctx)
	w.sim.Inject(awssim.Fault{Hook: func(awssim.Call) { cancel() }})
	w.sim.Inject(awssim.Fault{Delay: time.Hour})
	w.Expect(awserr.Of(w.ec2.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: new(name)}))).
		To(MatchError(context.Canceled))
	w.Eventually(w.TemplateNames).Should(BeEmpty())
}

func TestHookMayUseTheSimulator(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0))
	w.sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeAutoScalingGroups"), Hook: func(awssim.Call) {
		if err := w.resize(2); err != nil {
			t.Error(err)
		}
	}})
	w.Expect(w.describe()).To(ConsistOf(field("DesiredCapacity", 2)))
}

func TestHeldReplyIsOvertaken(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	held, release := w.sim.HoldReply(awssim.Operation("DescribeAutoScalingGroups"))
	replies := make(chan []types.AutoScalingGroup, 1)
	go func() {
		groups, _ := w.describe()
		replies <- groups
	}()
	w.Eventually(held).Should(BeClosed())
	w.must(w.resize(2))
	w.Consistently(replies).ShouldNot(Receive())
	release()
	w.Eventually(replies).Should(Receive(ConsistOf(field("DesiredCapacity", 1))))
}

func TestStaleReads(t *testing.T) {
	w := newWorld(t, awssim.Options{LaunchDelay: time.Second})
	for _, write := range []func() error{func() error { return w.create(1) }, func() error { return w.resize(2) }} {
		w.must(write())
		w.sim.Advance(time.Minute)
	}
	read := func(f awssim.Fault) ([]types.AutoScalingGroup, error) {
		defer w.sim.Inject(f)()
		return w.describe()
	}
	w.Expect(read(awssim.Fault{BeforeLastWrite: true})).To(ConsistOf(field("DesiredCapacity", 1)))
	w.Expect(read(awssim.Fault{Stale: 30 * time.Second})).To(ConsistOf(field("DesiredCapacity", 2)))
	w.Expect(read(awssim.Fault{Stale: 90 * time.Second})).To(ConsistOf(field("DesiredCapacity", 1)))
	w.Expect(read(awssim.Fault{Stale: time.Hour})).To(BeEmpty())

	w.must(w.delete(true))
	w.Expect(w.describe()).To(BeEmpty())
	w.Expect(read(awssim.Fault{Stale: time.Second})).To(HaveLen(1))

	w.addVersion(ec2types.RequestLaunchTemplateData{ImageId: new("ami-2")})
	w.sim.Inject(awssim.Fault{BeforeLastWrite: true})
	w.Expect(w.ec2.DescribeLaunchTemplates(w.ctx, nil)).To(HaveField("LaunchTemplates", ConsistOf(field("LatestVersionNumber", 1))))
}

func TestBucketIsSharedWithinARegion(t *testing.T) {
	w := newWorld(t, awssim.Options{Throttle: awssim.Bucket{Rate: 1, Burst: 2}, EC2Throttle: awssim.Bucket{Rate: 1, Burst: 1}})
	describeAs := func(region, key string) error {
		return awserr.Of(autoscaling.NewFromConfig(awssim.ClientConfig(w.url, region, key)).DescribeAutoScalingGroups(w.ctx, nil))
	}
	w.must(w.create(0))
	w.must(describeAs(region, "autoscaler"))
	w.Expect(w.resize(1)).To(awserr.HaveCode("Throttling", "Rate exceeded"))
	w.Expect(describeAs("us-east-1", "key")).To(Succeed())
	w.Expect(awserr.Of(w.ec2.DescribeLaunchTemplates(w.ctx, nil))).To(Succeed())
	w.Expect(awserr.Of(w.ec2.DescribeLaunchTemplates(w.ctx, nil))).To(awserr.HaveCode("RequestLimitExceeded", ""))
	w.sim.Advance(time.Second)
	w.Expect(w.resize(1)).To(Succeed())
}
