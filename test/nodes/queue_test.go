package nodes

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// unhurried polls so seldom that only a message can explain what happens in a test.
var unhurried = clients.Timing{Poll: time.Hour, FirstRetry: 10 * time.Millisecond, MaxRetry: time.Second, Lag: time.Second}

// listenTo gives a config of the site's namespace a queue, and waits for what the config says of it.
func (s *site) listenTo(config, address string, fragments ...string) {
	s.t.Helper()
	s.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ProviderConfig, metadata: {name: %s}, spec: {
credentials: {source: Secret, secretRef: {name: default, key: credentials}}, eventQueues: [{region: %s, url: %q}]}}`,
		config, harness.Region, address))
	for _, fragment := range fragments {
		s.Eventually(func() string {
			c := &v1beta1.ProviderConfig{}
			s.Expect(s.Kube.Client.Get(s.Ctx, s.Key(config), c)).To(Succeed())
			return fmt.Sprint(c.GetCondition(v1beta1.TypeEventQueuesReadable))
		}).Should(ContainSubstring(fragment))
	}
}

func TestAQueueWakesTheGroupConcerned(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(4)
	s.Stop()
	s.Options.Timing = unhurried
	s.Start()
	queue, others := s.Cloud.MakeQueue("nodes"), s.Cloud.MakeQueue("others")
	s.listenTo("default", "https://queues.example.org/123456789012/nodes", "spec.eventQueues[0]", "outside AWS")
	s.listenTo("default", queue+"-missing", "sqs:ReceiveMessage", "does not exist")
	s.listenTo("default", queue, "Listening")
	s.listenTo("other", others, "Listening")

	s.Cloud.Send(others, s.Cloud.SpotWarning(ids[0]))
	for _, harmless := range []string{
		"not JSON", `{"detail": []}`, s.Cloud.SpotWarning("i-0stranger"), s.Sim.Region("us-east-1").SpotWarning(ids[0]),
		s.Sim.AccountRegion("999999999999", harness.Region).SpotWarning(ids[0]),
		s.Cloud.Event("aws.ec2", "EC2 Instance Rebalance Recommendation", fmt.Sprintf(`{"instance-id": %q}`, ids[0])),
	} {
		s.Cloud.Send(queue, harmless)
	}
	s.Eventually(func() int { return s.Cloud.Queued(queue) + s.Cloud.Queued(others) }).Should(BeZero())
	s.Consistently(s.marks).Should(BeEmpty())

	s.Change(name, autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(7))})
	s.Cloud.Send(queue,
		s.Cloud.Event("aws.autoscaling", "AWS API Call via CloudTrail", `{"requestParameters": {"autoScalingGroupName": "workers"}}`))
	s.Eventually(s.Sizes(name)).Should(Equal([3]int32{0, 4, 10}))

	lift := s.guarded(ids[0])
	s.terminate(ids[0])
	s.Cloud.Send(queue, s.Cloud.Event("aws.autoscaling", "EC2 Instance-terminate Lifecycle Action", `{"AutoScalingGroupName": "workers"}`))
	s.Eventually(s.marksOn(ids[0])).Should(ContainElement(cordon))
	lift()

	s.Cloud.Send(queue, s.Cloud.SpotWarning(ids[1]))
	s.Cloud.Send(queue, s.Cloud.SpotWarning(ids[1]))
	s.Eventually(s.terminations).Should(Equal([]string{"false"}))

	s.schedule(ids[2], 24*time.Hour, "soon")
	s.Cloud.Send(queue, s.Cloud.Event("aws.health", "AWS Health Event", fmt.Sprintf(`{"affectedEntities": [{"entityValue": %q}]}`, ids[2])))
	s.Eventually(s.events).Should(hasEvent("ScheduledEvent", ids[2]))
}

func TestAWarningOutlivesARestart(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(1)
	s.guarded(ids[0])
	queue := s.Cloud.MakeQueue("nodes")
	s.listenTo("default", queue, "Listening")
	s.Sim.Inject(awssim.Fault{Match: awssim.Operation(terminateInstance), Times: 1, AfterApply: true, Drop: true})
	s.Cloud.Send(queue, s.Cloud.SpotWarning(ids[0]))
	s.Eventually(s.waiting).Should(HaveLen(1))
	s.has(v1beta1.TypeDrainBlocked, true)
	s.Restart()
	s.Waits()
	s.Expect(s.status().Drains).To(ConsistOf(HaveField("Deadline.Time", BeTemporally("<", time.Now().Add(2*time.Minute)))))
}
