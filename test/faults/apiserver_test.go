package faults

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func TestAPIServerRestart(t *testing.T) {
	const metrics = "forProvider: {enabledMetrics: [GroupMinSize]}"
	s := newSite(t)
	provider := s.start()
	s.settleGroup("running")

	// AWS answers a create when there is nowhere to write that down.
	held, release := s.Sim.HoldReply(awssim.Operation("CreateAutoScalingGroup"))
	t.Cleanup(release)
	s.applyGroup("new", metrics)
	s.Eventually(held).Should(BeClosed())
	s.Expect(s.Kube.StopAPIServer()).To(Succeed())
	release()
	s.Resize("running", 4)
	s.Change("running", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(20))})
	s.Polls(3)
	s.Expect(s.Kube.RestartAPIServer()).To(Succeed())

	s.Eventually(func() error { return s.Kube.Client.Get(s.Ctx, s.Key("new"), &group{}) }).Should(Succeed())
	s.Settle("new")
	s.Expect(s.Live("new").EnabledMetrics).To(HaveLen(1))
	s.Expect(s.applied("CreateAutoScalingGroup", "new")).To(Equal(1))
	s.Eventually(s.Sizes("running")).Should(Equal([3]int32{0, 4, 10}))

	// Its watches are back: on groups, and on the Secret.
	s.settleGroup("running", "forProvider: {maxSize: 11}")
	s.Expect(s.Sizes("running")()).To(Equal([3]int32{0, 4, 11}))
	s.rotate(secondKey)
	s.Rests()
	s.Expect(provider.Done()).NotTo(BeClosed())
}
