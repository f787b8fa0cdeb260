package awsread

import (
	"net/http/httptest"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestAWriteNeverLeavesTheProcess(t *testing.T) {
	g, sim := NewWithT(t), awssim.New(awssim.Options{})
	server := httptest.NewServer(sim)
	defer server.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "AKIACALLER0000000000", "AWS_SECRET_ACCESS_KEY": "simulated",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "",
		"AWS_ENDPOINT_URL_AUTO_SCALING": server.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
	session, err := Connect(t.Context(), Options{CallsPerSecond: 100})
	g.Expect(err).NotTo(HaveOccurred())
	account := session.Account(t.Context(), "eu-west-1")

	_, err = account.AutoScaling.DeleteAutoScalingGroup(t.Context(), &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("workers")})
	g.Expect(err).To(MatchError(ContainSubstring("never sends DeleteAutoScalingGroup")))
	g.Expect(ListGroups(t.Context(), account, nil, nil)).To(BeEmpty())
	g.Expect(sim.Calls()).To(ConsistOf(HaveField("Operation", "DescribeAutoScalingGroups")))
}
