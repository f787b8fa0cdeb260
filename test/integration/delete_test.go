package integration

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const remove = "DeleteAutoScalingGroup"

func TestDeleteShrinksWaitsThenDeletes(t *testing.T) {
	// With one worker, a delete that waited in its reconcile would stop the other group.
	w := world(t, harness.Options{Workers: 1, Sim: awssim.Options{TerminateDelay: time.Hour, DeleteDelay: time.Hour}})
	w.SettleGroup("g", "forProvider: {minSize: 1, desiredCapacity: 3}")
	gone := w.Delete(w.Group("g"))
	w.Eventually(w.Watch("g")).Should(HaveField("Status.AtProvider.Instances.Terminating", BeEquivalentTo(3)))
	w.Expect(w.Sent(update)).To(Equal([]params{{"MinSize": "0", "MaxSize": "0"}}))
	w.SettleGroup("other")
	w.Expect(w.Calls(remove)).To(BeEmpty())

	w.Sim.Advance(time.Hour)
	w.Eventually(w.Watch("g")).Should(HaveField("Status.AtProvider.Status", "Delete in progress"))
	w.Consistently(gone).Should(BeFalse())
	w.Sim.Advance(time.Hour)
	w.Eventually(gone).Should(BeTrue())
	w.Expect(w.Sent(remove)).To(Equal([]params{{}}))
}

func TestForceDelete(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2, newInstancesProtectedFromScaleIn: true, forceDelete: true}")
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Writes()).To(Equal([]string{create, remove}))
	w.Expect(w.Sent(remove)).To(Equal([]params{{"ForceDelete": "true"}}))
}

func TestDeleteNamesItsBlocker(t *testing.T) {
	name := new("g")
	instance := func(w *harness.World) []string { return []string{*w.Live("g").Instances[0].InstanceId} }
	cases := map[string]struct {
		spec    string
		block   func(*harness.World) (lift func())
		message string
	}{
		"protected instance": {
			message: "1 instance is protected from scale-in",
			block: func(w *harness.World) func() {
				protect := func(on bool, ids []string) {
					w.Expect(w.AWS.SetInstanceProtection(w.Ctx, &autoscaling.SetInstanceProtectionInput{
						AutoScalingGroupName: name, InstanceIds: ids, ProtectedFromScaleIn: &on,
					})).Error().NotTo(HaveOccurred())
				}
				ids := instance(w)
				protect(true, ids)
				return func() { protect(false, ids) }
			},
		},
		"standby instance": {
			message: "1 instance is in standby",
			block: func(w *harness.World) func() {
				ids := instance(w)
				w.Expect(w.AWS.EnterStandby(w.Ctx, &autoscaling.EnterStandbyInput{
					AutoScalingGroupName: name, InstanceIds: ids, ShouldDecrementDesiredCapacity: new(true),
				})).Error().NotTo(HaveOccurred())
				return func() {
					w.Expect(w.AWS.TerminateInstanceInAutoScalingGroup(w.Ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
						InstanceId: &ids[0], ShouldDecrementDesiredCapacity: new(false),
					})).Error().NotTo(HaveOccurred())
				}
			},
		},
		"Terminate suspended by an operator": {
			message: "the Terminate process is suspended",
			block: func(w *harness.World) func() {
				w.Expect(w.AWS.SuspendProcesses(w.Ctx, &autoscaling.SuspendProcessesInput{
					AutoScalingGroupName: name, ScalingProcesses: []string{"Terminate"},
				})).Error().NotTo(HaveOccurred())
				return func() {
					w.Expect(w.AWS.ResumeProcesses(w.Ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: name})).Error().
						NotTo(HaveOccurred())
				}
			},
		},
		"Terminate suspended by the spec, which is then edited": {
			spec: "forProvider: {suspendedProcesses: [Terminate]}", message: "the Terminate process is suspended",
			block: func(w *harness.World) func() { return func() { w.ApplyGroup("g") } },
		},
		"deletion protection, which must also keep the instances": {
			spec: "forProvider: {deletionProtection: prevent-all-deletion}", message: "set spec.forProvider.deletionProtection to none",
			block: func(w *harness.World) func() {
				return func() {
					w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 2, 10}))
					w.ApplyGroup("g", "forProvider: {deletionProtection: none}")
				}
			},
		},
		"protection from forced deletion only": {
			spec: "forProvider: {deletionProtection: prevent-force-deletion, forceDelete: true}", message: "prevent-force-deletion",
			block: func(w *harness.World) func() {
				return func() { w.ApplyGroup("g", "forProvider: {deletionProtection: prevent-force-deletion}") }
			},
		},
		"termination hook": {
			spec: `forProvider: {lifecycleHooks: [{lifecycleHookName: drain, lifecycleTransition: ` +
				`"autoscaling:EC2_INSTANCE_TERMINATING"}]}`, message: "2 instances are waiting for a termination hook",
			block: func(w *harness.World) func() { return func() { w.Sim.Advance(2 * time.Hour) } },
		},
		"running activity": {
			message: "a running activity must end first",
			block: func(w *harness.World) func() {
				finish, err := w.Cloud.HoldActivity("g")
				w.Expect(err).NotTo(HaveOccurred())
				return finish
			},
		},
	}
	for title, c := range cases {
		t.Run(title, func(t *testing.T) {
			w := world(t)
			w.SettleGroup("g", "initProvider: {desiredCapacity: 2}", c.spec)
			lift := c.block(w)
			gone := w.Delete(w.Group("g"))
			blocked := harness.HaveCondition(v1beta1.TypeDeletionBlocked, true, c.message)
			w.Eventually(w.Watch("g")).Should(blocked)
			w.Consistently(w.Watch("g")).Should(blocked)
			lift()
			w.Eventually(gone).Should(BeTrue())
			w.Expect(w.Cloud.GroupNames()).To(BeEmpty())
		})
	}
}

func TestDeleteDrainsTheWarmPool(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 1, warmPool: {minSize: 2}}")
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())
	w.Expect(w.Cloud.GroupNames()).To(BeEmpty())
	for _, c := range w.Calls() {
		w.Expect(c.Params).NotTo(HaveKey("ForceDelete"))
	}
}

func TestDeclaredProtectionCountsBeforeAWSHasIt(t *testing.T) {
	w := world(t)
	w.SettleGroup("g", "forProvider: {desiredCapacity: 2}")
	w.Stop()
	w.ApplyGroup("g", "forProvider: {desiredCapacity: 2, deletionProtection: prevent-all-deletion}")
	w.Delete(w.Group("g"))
	w.Start()
	w.Eventually(w.Watch("g")).Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true, "prevent-all-deletion"))
	w.Expect(w.Writes()).To(Equal([]string{create}))
}
