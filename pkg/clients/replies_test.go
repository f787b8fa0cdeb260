package clients_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestAReplyThatIsNotAWSsIsAnError(t *testing.T) {
	const page = "<!DOCTYPE html><html><head><title>Blocked by policy</title></head><body>X-Amz-Security-Token: hush</body></html>"
	for name, c := range map[string]struct {
		reply awssim.RawReply
		want  string
	}{
		"empty":      {awssim.RawReply{}, "HTTP 200 with an empty body"},
		"no content": {awssim.RawReply{Status: http.StatusNoContent}, "HTTP 204 with an empty body"},
		"page":       {awssim.RawReply{Body: page}, `HTTP 200 with an HTML page titled "Blocked by policy"`},
		"forbidden":  {awssim.RawReply{Status: http.StatusForbidden, Body: page}, "HTTP 403 with an HTML page"},
		"bad gateway": {
			awssim.RawReply{Status: http.StatusBadGateway, Body: "<html><body>hush</body></html>"}, "HTTP 502 with an HTML page",
		},
		"text":              {awssim.RawReply{Body: `{"token": "hush"}`}, "HTTP 200 with a body of type text/plain"},
		"another operation": {awssim.RawReply{Body: "<ListQueuesResponse/>"}, "HTTP 200 with XML that starts with <ListQueuesResponse>"},
		"error as success": {awssim.RawReply{Body: "<ErrorResponse><Error><Code>X</Code></Error></ErrorResponse>"},
			"HTTP 200 with XML that starts with <ErrorResponse>"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{}, func(f *fixture) {
				f.sim.Inject(awssim.Fault{Reply: &c.reply})
				a, target := f.account("g"), f.wakes.Target("g")
				watch(f, groups, "g")
				f.Expect(template.Templates.In(a).Get(target, "base", poll)).Error().To(MatchError(clients.ErrPending))
				_, created := a.AutoScaling.CreateAutoScalingGroup(f.ctx, newGroup("g"))
				_, tagged := a.EC2.CreateTags(f.ctx,
					&ec2.CreateTagsInput{Resources: []string{"lt-1"}, Tags: []ec2types.Tag{{Key: new("a")}}})
				_, identified := a.ID(f.ctx)
				for _, err := range []error{
					clients.Groups.In(a).Refresh(f.ctx, "g"), template.Templates.In(a).Refresh(f.ctx, "base"), created, tagged, identified,
				} {
					f.Expect(clients.Explain(err)).To(MatchError(And(ContainSubstring(c.want), Not(ContainSubstring("hush")))))
					f.Expect(clients.Rejected(err)).To(BeFalse(), "the call may have reached AWS")
				}
			})
		})
	}
}

func TestAReplyThatIsCutShortIsAnError(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		a := f.account("g")
		watch(f, groups, "g")
		f.Expect(template.Templates.In(a).Get(f.wakes.Target("g"), "base", poll)).Error().To(MatchError(clients.ErrPending))
		for _, rest := range []string{"", "<DescribeAutoScalingGroupsResult>", "<DescribeAutoScalingGroupsResult><AutoScalingGroups>"} {
			mend := f.sim.Inject(awssim.Fault{Reply: &awssim.RawReply{Body: "<DescribeAutoScalingGroupsResponse>" + rest}})
			f.Expect(clients.Groups.In(a).Refresh(f.ctx, "g")).NotTo(Succeed(), rest)
			mend()
		}
		for _, rest := range []string{"", "<launchTemplates>"} {
			mend := f.sim.Inject(awssim.Fault{Reply: &awssim.RawReply{Body: "<DescribeLaunchTemplatesResponse>" + rest}})
			f.Expect(template.Templates.In(a).Refresh(f.ctx, "base")).NotTo(Succeed(), rest)
			mend()
		}
	})
}

func TestARepeatedPageTokenIsAnError(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		f.makeGroups("g")
		f.sim.Inject(awssim.Fault{RepeatToken: true})
		a, target := f.account("g"), f.wakes.Target("g")
		_, _ = clients.Groups.In(a).Get(target, "g", poll)
		_, _ = group.Policies.In(a).Get(target, "g", poll)
		_, _ = group.Refreshes.In(a).Get(target, "g", poll)
		_, _ = template.Templates.In(a).Get(target, "base", poll)
		for cache, name := range map[clients.Watch]string{
			clients.Groups.In(a): "g", group.Policies.In(a): "g", group.Refreshes.In(a): "g", template.Templates.In(a): "base",
		} {
			f.Expect(cache.Refresh(f.ctx, name)).To(MatchError(ContainSubstring("repeats a page token")))
		}
		f.Expect(len(f.calls())).To(BeNumerically("<=", 16))
	})
}

func TestAPanicInOneReadStopsNoOther(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		broken := clients.Sweep[autoscaling.DescribeTagsOutput]{Resource: "broken", Batch: 1,
			Fetch: func(*clients.Account) clients.Fetch[autoscaling.DescribeTagsOutput] {
				return func(context.Context, []string) (map[string]*autoscaling.DescribeTagsOutput, error) {
					panic("no such member")
				}
			}}
		f.makeGroups("g")
		watch(f, broken.In, "g")
		watch(f, groups, "g")
		f.Expect(broken.In(f.account("g")).Get(f.wakes.Target("g"), "g", poll)).Error().To(MatchError(ContainSubstring("no such member")))
		f.Expect(f.get("g")).To(haveMaxSize(10))
	})
}

func TestTheAccountIsAskedForOnceInAWhile(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		a := f.account("g")
		f.Expect(a.ID(f.ctx)).To(Equal(awssim.DefaultAccount))
		f.sim.RegisterKey(ourKey, "210987654321")
		f.Expect(a.ID(f.ctx)).To(Equal(awssim.DefaultAccount))
		advance(time.Minute)
		f.Expect(a.ID(f.ctx)).To(Equal("210987654321"))
		f.Expect(f.calls()).To(HaveLen(2))
	})
}
