package examples

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// TestTheQueueTemplateDeliversTheEventsThatMatter makes the stack's rules on moto, which has its own matcher of patterns.
func TestTheQueueTemplateDeliversTheEventsThatMatter(t *testing.T) {
	stack.Require(t, stack.MotoProgram)
	g := NewWithT(t)
	moto, err := stack.StartMoto(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	defer moto.Stop() //nolint:errcheck // It only removes a folder.
	post := func(service, target, contentType, body string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, moto.URL, strings.NewReader(body))
		g.Expect(err).NotTo(HaveOccurred())
		request.Header = http.Header{
			"Authorization": {"AWS4-HMAC-SHA256 Credential=AKIAEXAMPLE/20300101/eu-west-1/" + service + "/aws4_request"},
			"Content-Type":  {contentType},
		}
		if target != "" {
			request.Header.Set("X-Amz-Target", target)
		}
		reply, err := http.DefaultClient.Do(request)
		g.Expect(err).NotTo(HaveOccurred())
		defer reply.Body.Close()
		g.Expect(reply).To(HaveHTTPStatus(http.StatusOK))
	}
	template, err := os.ReadFile(filepath.Join(stack.Root(), "cluster", "events", "queue.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	post("cloudformation", "", "application/x-www-form-urlencoded",
		url.Values{"Action": {"CreateStack"}, "Version": {"2010-05-15"}, "StackName": {"nodes"},
			"TemplateBody": {string(template)}}.Encode())
	client := sqs.NewFromConfig(awssim.ClientConfig(moto.URL, "eu-west-1", "AKIAEXAMPLE"))
	queues, err := client.ListQueues(t.Context(), &sqs.ListQueuesInput{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(queues.QueueUrls).To(HaveLen(1))

	for _, tc := range []struct {
		source, detailType, detail string
		messages                   int
	}{
		{"aws.ec2", "EC2 Spot Instance Interruption Warning", `{"instance-id": "i-1"}`, 1},
		{"aws.ec2", "EC2 Instance Rebalance Recommendation", `{"instance-id": "i-1"}`, 1},
		{"aws.ec2", "EC2 Instance State-change Notification", `{"instance-id": "i-1"}`, 0},
		{"aws.health", "AWS Health Event", `{"service": "EC2", "eventTypeCategory": "scheduledChange"}`, 1},
		{"aws.health", "AWS Health Event", `{"service": "RDS", "eventTypeCategory": "scheduledChange"}`, 0},
		{"aws.autoscaling", "EC2 Instance-terminate Lifecycle Action", `{"AutoScalingGroupName": "workers"}`, 1},
		{"aws.autoscaling", "AWS API Call via CloudTrail", `{"eventName": "UpdateAutoScalingGroup"}`, 1},
		{"aws.s3", "AWS API Call via CloudTrail", `{"eventName": "PutBucketPolicy"}`, 0},
	} {
		post("events", "AWSEvents.PutEvents", "application/x-amz-json-1.1",
			fmt.Sprintf(`{"Entries": [{"Source": %q, "DetailType": %q, "Detail": %q}]}`, tc.source, tc.detailType, tc.detail))
		got, err := client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: &queues.QueueUrls[0], VisibilityTimeout: 600})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(got.Messages).To(HaveLen(tc.messages), "%s %s", tc.detailType, tc.detail)
	}
}
