package awssim_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

const (
	otherAccount = "111122223333"
	role         = "arn:aws:iam::" + otherAccount + ":role/nodes"
)

func (w *world) session(c *ststypes.Credentials) aws.Config {
	config := awssim.ClientConfig(w.url, region, "")
	config.Credentials = credentials.NewStaticCredentialsProvider(*c.AccessKeyId, *c.SecretAccessKey, *c.SessionToken)
	return config
}

func TestAccountsAndRegionsAreApart(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(0))
	w.sim.RegisterKey("other", otherAccount)
	describeAs := func(region, key string) (*autoscaling.DescribeAutoScalingGroupsOutput, error) {
		return autoscaling.NewFromConfig(awssim.ClientConfig(w.url, region, key)).DescribeAutoScalingGroups(w.ctx, nil)
	}
	w.Expect(describeAs(region, "unregistered")).To(HaveField("AutoScalingGroups", HaveLen(1)))
	w.Expect(describeAs(region, "other")).To(HaveField("AutoScalingGroups", BeEmpty()))
	w.Expect(describeAs("us-east-1", "key")).To(HaveField("AutoScalingGroups", BeEmpty()))

	w.sim.RevokeKey("key")
	w.Expect(w.resize(1)).To(awserr.HaveCode("InvalidClientTokenId", ""))
	w.Expect(awserr.Of(w.ec2.DescribeLaunchTemplates(w.ctx, nil))).To(awserr.HaveCode("AuthFailure", ""))
}

func TestAssumeRole(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.sim.RegisterRole(role, awssim.Role{ExternalID: "xx", SessionTags: map[string]string{"team": "a"}, Trusted: []string{"key"}})
	assume := func(key, externalID, team string) (*sts.AssumeRoleOutput, error) {
		return sts.NewFromConfig(awssim.ClientConfig(w.url, region, key)).AssumeRole(w.ctx, &sts.AssumeRoleInput{
			RoleArn: new(role), RoleSessionName: new("test"), ExternalId: &externalID,
			Tags: []ststypes.Tag{{Key: new("team"), Value: &team}},
		})
	}
	w.Expect([]error{awserr.Of(assume("stranger", "xx", "a")), awserr.Of(assume("key", "yy", "a")), awserr.Of(assume("key", "xx", "b"))}).
		To(HaveEach(awserr.HaveCode("AccessDenied", "sts:AssumeRole")))

	out, err := assume("key", "xx", "a")
	w.must(err)
	w.Expect(out.Credentials).To(field("Expiration", epoch.Add(time.Hour)))
	client := sts.NewFromConfig(w.session(out.Credentials))
	w.Expect(client.GetCallerIdentity(w.ctx, nil)).To(field("Arn", "arn:aws:sts::"+otherAccount+":assumed-role/nodes/test"))
	w.Expect(w.sim.Calls()).To(ContainElement(And(field("RoleARN", role), field("Account", otherAccount))))

	withoutToken := sts.NewFromConfig(awssim.ClientConfig(w.url, region, *out.Credentials.AccessKeyId))
	w.Expect(awserr.Of(withoutToken.GetCallerIdentity(w.ctx, nil))).To(awserr.HaveCode("InvalidClientTokenId", ""))
	w.sim.ExpireSessions()
	w.Expect(awserr.Of(client.GetCallerIdentity(w.ctx, nil))).To(awserr.HaveCode("ExpiredToken", ""))
}

func TestWebIdentityNeedsNoKey(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.sim.RegisterRole(role, awssim.Role{WebIdentityToken: "right", SessionDuration: time.Second})
	config := awssim.ClientConfig(w.url, region, "")
	config.Credentials = aws.AnonymousCredentials{}
	assume := func(token string) (*sts.AssumeRoleWithWebIdentityOutput, error) {
		return sts.NewFromConfig(config).AssumeRoleWithWebIdentity(w.ctx,
			&sts.AssumeRoleWithWebIdentityInput{RoleArn: new(role), RoleSessionName: new("pod"), WebIdentityToken: &token})
	}
	w.Expect(awserr.Of(assume("wrong"))).To(awserr.HaveCode("InvalidIdentityToken", ""))
	w.Expect(awserr.Of(autoscaling.NewFromConfig(config).DescribeAutoScalingGroups(w.ctx, nil))).
		To(awserr.HaveCode("MissingAuthenticationToken", ""))

	out, err := assume("right")
	w.must(err)
	w.Expect(out.Credentials).To(field("Expiration", epoch.Add(time.Second)))
	w.Expect(sts.NewFromConfig(w.session(out.Credentials)).GetCallerIdentity(w.ctx, nil)).To(field("Account", otherAccount))
}
