package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

func TestAFightBacksOffAndHoldsBackNothingElse(t *testing.T) {
	w := laggingWorld(t, awssim.Options{})
	w.SettleGroup("g", "forProvider: {defaultCooldown: 5}")
	cooldown := func() int32 { return *w.Live("g").DefaultCooldown }
	undo := func() { w.Change("g", autoscaling.UpdateAutoScalingGroupInput{DefaultCooldown: new(int32(99))}) }
	for range 3 {
		undo()
		w.Eventually(cooldown).Should(BeEquivalentTo(5))
		w.Polls(2)
	}
	// On a slow machine the first wait can be over before the next undo is seen.
	w.Eventually(func() *v1beta1.AutoScalingGroup {
		undo()
		return w.Group("g")
	}).Should(harness.HaveCondition(xpv2.TypeSynced, false, "spec.forProvider.defaultCooldown", "another party"))

	w.Change("g", autoscaling.UpdateAutoScalingGroupInput{MaxSize: new(int32(2))})
	w.Eventually(w.Sizes("g")).Should(Equal([3]int32{0, 0, 10}))
	w.Eventually(cooldown).Should(BeEquivalentTo(5), "the repair is only put off")
}

func TestAFightOverATemplateBacksOff(t *testing.T) {
	l := launchTemplate{laggingWorld(t, awssim.Options{}), "nodes"}
	l.settle(1)
	undo := func() { l.edit(ec2types.RequestLaunchTemplateData{InstanceType: "c5.large"}) }
	for _, repaired := range []int64{3, 5, 7} {
		undo()
		l.reaches(repaired)
	}
	l.w.Eventually(func() *v1beta1.LaunchTemplate {
		if l.latest().InstanceType != "c5.large" {
			undo()
		}
		return l.get()
	}).Should(harness.HaveCondition(xpv2.TypeSynced, false, "spec.forProvider.launchTemplateData.instanceType", "another party"))
}

func TestWhatAWSRefusedWasNeverOurs(t *testing.T) {
	t.Parallel()
	const edit = `forProvider: {terminationPolicies: [NewestInstance], tags: [{key: team, value: ours}],
		lifecycleHooks: [{lifecycleHookName: nth, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING", heartbeatTimeout: 60}]}`
	for name, refuse := range map[string]func(*harness.World){
		"refused": func(w *harness.World) {
			mend := w.Sim.Inject(awssim.Fault{Match: func(c awssim.Call) bool { return byProvider(c) && c.Write }, Code: "ValidationError"})
			defer mend()
			w.ApplyGroup("g", edit)
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "lifecycleHooks[nth]", "terminationPolicies"))
			w.Tag("g", "team", "still theirs")
			w.Stop()
		},
		"crashed before the answer": func(w *harness.World) {
			sent, stopped := make(chan struct{}), make(chan struct{})
			defer close(stopped)
			w.Sim.Inject(awssim.Fault{Match: awssim.Operation("PutLifecycleHook"), Code: "ValidationError", Times: 1,
				Hook: func(awssim.Call) { close(sent); <-stopped }})
			w.ApplyGroup("g", edit)
			w.Eventually(sent).Should(BeClosed())
			w.Stop()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := world(t)
			w.SettleGroup("g")
			w.Tag("g", "team", "theirs")
			w.Change("g", autoscaling.UpdateAutoScalingGroupInput{TerminationPolicies: []string{"OldestInstance"}})
			w.Expect(w.AWS.PutLifecycleHook(w.Ctx, &autoscaling.PutLifecycleHookInput{
				AutoScalingGroupName: new("g"), LifecycleHookName: new("nth"),
				LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
			})).Error().NotTo(HaveOccurred())
			refuse(w)

			w.ApplyGroup("g")
			w.Sim.ResetCalls()
			w.Start()
			w.Settle("g")
			w.Consistently(w.Writes).Should(BeEmpty())
		})
	}
}

func TestAnExtremePollIntervalIsHarmless(t *testing.T) {
	w := world(t)
	w.SettleGroup("g",
		`forProvider: {lifecycleHooks: [{lifecycleHookName: h, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]}`)
	w.Annotate(w.Group("g"), "crossplane.io/poll-interval", "999999h")
	w.Eventually(func() int {
		w.Sim.ResetCalls()
		w.Consistently(w.Writes, 3*harness.Timing.Poll).Should(BeEmpty())
		return len(w.Calls())
	}).Should(BeZero())
}

func TestACreateTimeFarAheadDelaysNothing(t *testing.T) {
	forBothKinds(t, func(s subject) {
		s.apply()
		s.Annotate(s.get(), "crossplane.io/external-create-failed", "9999-01-01T00:00:00Z")
		s.Start()
		s.settles()
	}, harness.Options{Stopped: true})
}
