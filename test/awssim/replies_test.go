package awssim_test

import (
	"context"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

// get sends a describe without the SDK, and returns the reply as it came.
func (w *world) get() awssim.RawReply {
	w.t.Helper()
	request, err := http.NewRequestWithContext(w.ctx, http.MethodGet, w.url+"/?Action=DescribeAutoScalingGroups&Version=2011-01-01", nil)
	w.must(err)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20300101/"+region+"/autoscaling/aws4_request")
	reply, err := http.DefaultClient.Do(request)
	w.must(err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	w.must(err)
	return awssim.RawReply{Status: reply.StatusCode, ContentType: reply.Header.Get("Content-Type"), Body: string(body)}
}

func TestRawRepliesArriveAsGiven(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	for _, reply := range []awssim.RawReply{
		{Status: http.StatusOK},
		{Status: http.StatusOK, Body: "<html>Sign in</html>"},
		{Status: http.StatusForbidden, ContentType: "text/html", Body: "<html>Blocked</html>"},
		{Status: http.StatusBadGateway, ContentType: "text/html", Body: "<html>Bad Gateway</html>"},
	} {
		w.sim.Inject(awssim.Fault{Times: 1, Reply: &reply})
		w.Expect(w.get()).To(Equal(reply))
	}
}

func TestARawReplyMayHideAWrite(t *testing.T) {
	for _, applied := range []bool{false, true} {
		w := newWorld(t, awssim.Options{})
		w.sim.ResetCalls()
		w.sim.Inject(awssim.Fault{Times: 1, Reply: &awssim.RawReply{Status: http.StatusBadGateway}, AfterApply: applied})
		w.Expect(w.create(0)).To(MatchError(ContainSubstring("502")))
		_, exists := w.Group(name)
		w.Expect(exists).To(Equal(applied))
		w.Expect(w.sim.Calls()).To(ConsistOf(And(field("ErrorCode", awssim.CodeRawReply), field("Applied", applied))))
	}
}

func TestFalseAbsences(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0, hooked(onLaunch)))
	hooks := &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: new(name)}

	remove := w.sim.Inject(awssim.Fault{Absent: true})
	w.Expect(w.describe()).To(BeEmpty())
	w.Expect(w.ec2.DescribeLaunchTemplates(w.ctx, &ec2.DescribeLaunchTemplatesInput{})).To(HaveField("LaunchTemplates", BeEmpty()))
	w.Expect(awserr.Of(w.asg.DescribeLifecycleHooks(w.ctx, hooks))).To(awserr.BeInvalid("not found"))
	w.Expect(w.create(0)).To(awserr.HaveCode("AlreadyExists", ""), "writes see the truth")
	remove()

	remove = w.sim.Inject(awssim.Fault{Empty: true})
	w.Expect(w.asg.DescribeLifecycleHooks(w.ctx, hooks)).To(HaveField("LifecycleHooks", BeEmpty()))
	w.Expect(w.get().Body).To(ContainSubstring("<AutoScalingGroups></AutoScalingGroups>"))
	remove()
	w.Expect(w.describe()).To(HaveLen(1))
}

func TestRepeatedPageToken(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	for _, groupName := range []string{"a", "b", "c"} {
		w.must(w.create(0, named(groupName)))
	}
	page := func(token *string) (string, *string) {
		out, err := w.asg.DescribeAutoScalingGroups(w.ctx,
			&autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: aws.Int32(1), NextToken: token})
		w.must(err)
		return *out.AutoScalingGroups[0].AutoScalingGroupName, out.NextToken
	}
	_, afterFirst := page(nil)
	w.sim.Inject(awssim.Fault{RepeatToken: true})
	_, first := page(nil)
	for want, token := range map[string]*string{"a": first, "b": afterFirst} {
		groupName, next := page(token)
		w.Expect(groupName).To(Equal(want))
		w.Expect(next).To(Equal(token))
	}
}

func TestRegionWideActivitiesTimeOut(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1))
	read := func(ctx context.Context, groupName *string) error {
		return awserr.Of(w.asg.DescribeScalingActivities(ctx, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: groupName}))
	}
	clearFailure := w.TimeOutRegionWideActivities(0)
	w.Expect(read(w.ctx, nil)).To(MatchError(ContainSubstring("504")))
	w.Expect(read(w.ctx, new(name))).To(Succeed())
	clearFailure()
	w.Expect(read(w.ctx, nil)).To(Succeed())

	w.TimeOutRegionWideActivities(time.Hour)
	ctx, cancel := context.WithTimeout(w.ctx, 50*time.Millisecond)
	defer cancel()
	w.Expect(read(ctx, nil)).To(MatchError(context.DeadlineExceeded))
}
