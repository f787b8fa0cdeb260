package awsread

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func accountAt(t *testing.T, aws http.Handler) *clients.Account {
	server := httptest.NewServer(aws)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "AKIACALLER0000000000", "AWS_SECRET_ACCESS_KEY": "simulated",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "",
		"AWS_ENDPOINT_URL_AUTO_SCALING": server.URL, "AWS_ENDPOINT_URL_EKS": server.URL, "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
	} {
		t.Setenv(name, value)
	}
	session, err := Connect(t.Context(), Options{CallsPerSecond: 100})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return session.Account(t.Context(), "eu-west-1")
}

func TestAFacetCanReadAServiceThatThePluginDoesNotKnow(t *testing.T) {
	account := accountAt(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"clusters": ["prod"]}`) }))
	sweep := clients.Sweep[[]string]{Resource: "clusters", Batch: 1, Fetch: func(a *clients.Account) clients.Fetch[[]string] {
		return func(ctx context.Context, names []string) (map[string]*[]string, error) {
			out, err := eks.NewFromConfig(a.Config("eks")).ListClusters(ctx, nil)
			if err != nil {
				return nil, err
			}
			return map[string]*[]string{names[0]: &out.Clusters}, nil
		}
	}}
	reader := &clients.Reader{Account: account, Target: new(wake.Queue).Target(client.ObjectKey{}), Every: time.Hour, Wait: true}
	NewWithT(t).Expect(clients.Read(t.Context(), reader, "clusters", sweep, "all")).To(HaveValue(ConsistOf("prod")))
}

func TestAWriteNeverLeavesTheProcess(t *testing.T) {
	g, sim := NewWithT(t), awssim.New(awssim.Options{})
	account := accountAt(t, sim)
	_, err := account.AutoScaling.DeleteAutoScalingGroup(t.Context(),
		&autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("workers")})
	g.Expect(err).To(MatchError(ContainSubstring("never sends DeleteAutoScalingGroup")))
	g.Expect(ListGroups(t.Context(), account, nil, nil)).To(BeEmpty())
	g.Expect(sim.Calls()).To(ConsistOf(HaveField("Operation", "DescribeAutoScalingGroups")))
}
