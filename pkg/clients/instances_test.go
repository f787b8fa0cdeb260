package clients_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestAChangeToOneInstanceWakesItsGroup(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		in := newGroup("g")
		in.DesiredCapacity = new(int32(5))
		f.must(f.outsider.CreateAutoScalingGroup(f.ctx, in))
		watch(f, groups, "g")
		before, err := f.get("g")
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(before.Members).To(And(HaveLen(5), HaveEach(And(
			HaveField("ID", HavePrefix("i-")), HaveField("Zone", HavePrefix(region)), HaveField("State.Stage", sdk.InService),
			HaveField("Healthy", true), HaveField("Protected", false), HaveField("Weight", BeEquivalentTo(1)),
			HaveField("Source", And(HaveField("LaunchTemplateID", HavePrefix("lt-")), HaveField("Version", "1"))),
		))))

		advance(5 * poll)
		f.Expect(f.wakes.Take()).To(BeEmpty(), "AWS shuffles the instances, which is no change")

		// The replacement leaves every count as it was.
		f.must(f.outsider.TerminateInstanceInAutoScalingGroup(f.ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
			InstanceId: &before.Members[0].ID, ShouldDecrementDesiredCapacity: new(false),
		}))
		advance(poll)
		f.Expect(f.get("g")).To(HaveField("Instances", Equal(before.Instances)))
		f.Expect(f.wakes.Take()).To(ConsistOf("g"))
	})
}
