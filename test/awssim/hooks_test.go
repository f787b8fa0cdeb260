package awssim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

// A test's usual hooks are named after their transitions.
const (
	onLaunch    = "LAUNCHING"
	onTerminate = "TERMINATING"
)

func hooked(transition string) func(*createInput) {
	return func(in *createInput) {
		in.LifecycleHookSpecificationList = append(in.LifecycleHookSpecificationList, types.LifecycleHookSpecification{
			LifecycleHookName: &transition, LifecycleTransition: new("autoscaling:EC2_INSTANCE_" + transition),
		})
	}
}

func onAbandon(action types.RetentionAction) *types.InstanceLifecyclePolicy {
	return &types.InstanceLifecyclePolicy{RetentionTriggers: &types.RetentionTriggers{TerminateHookAbandon: action}}
}

func retaining(in *createInput) { in.InstanceLifecyclePolicy = onAbandon(types.RetentionActionRetain) }

func (w *world) putHook(hook, transition string, timeout time.Duration) {
	w.t.Helper()
	w.must(awserr.Of(w.asg.PutLifecycleHook(w.ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new(name), LifecycleHookName: &hook,
		LifecycleTransition: new("autoscaling:EC2_INSTANCE_" + transition), HeartbeatTimeout: new(int32(timeout.Seconds())),
	})))
}

func (w *world) deleteHook(hook string) error {
	return awserr.Of(
		w.asg.DeleteLifecycleHook(w.ctx, &autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: new(name), LifecycleHookName: &hook}))
}

func (w *world) complete(hook, result string, instanceID *string) error {
	return awserr.Of(w.asg.CompleteLifecycleAction(w.ctx, &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: new(name), LifecycleHookName: &hook, LifecycleActionResult: &result, InstanceId: instanceID,
	}))
}

// completeAll answers every action of a hook that is under way, and there must be one.
func (w *world) completeAll(hook, result string) {
	w.t.Helper()
	actions := w.group().LifecycleActions
	w.Expect(actions).To(ContainElement(field("LifecycleHookName", hook)))
	for _, a := range actions {
		if a.LifecycleHookName == hook {
			w.must(w.complete(hook, result, &a.InstanceID))
		}
	}
}

func (w *world) heartbeat(hook string, instanceID *string) error {
	return awserr.Of(w.asg.RecordLifecycleActionHeartbeat(w.ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
		AutoScalingGroupName: new(name), LifecycleHookName: &hook, InstanceId: instanceID,
	}))
}

func (w *world) terminate(instanceID *string, decrement bool) error {
	return awserr.Of(w.asg.TerminateInstanceInAutoScalingGroup(w.ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
		InstanceId: instanceID, ShouldDecrementDesiredCapacity: &decrement,
	}))
}

func beWithoutAction() OmegaMatcher { return awserr.BeInvalid("No active Lifecycle Action found") }

// leaving has one instance that waits for the named termination hooks, each with a timeout of a minute.
func leaving(t *testing.T, opts awssim.Options, hooks ...string) (*world, *string) {
	t.Helper()
	w := newWorld(t, opts)
	w.must(w.create(1))
	for _, hook := range hooks {
		w.putHook(hook, onTerminate, time.Minute)
	}
	w.must(w.resize(0))
	return w, w.firstInstance()
}

func TestTheReplyToATerminationComesBeforeTheHook(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, hooked(onTerminate)))
	out, err := w.asg.TerminateInstanceInAutoScalingGroup(t.Context(),
		&autoscaling.TerminateInstanceInAutoScalingGroupInput{
			InstanceId: w.group().Instances[0].InstanceId, ShouldDecrementDesiredCapacity: new(true),
		})
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(*out.Activity).To(field("StatusCode", "InProgress"))
	w.Expect(w.group().Activities[0]).To(field("StatusCode", "MidTerminatingLifecycleAction"))
}

func TestHooksHoldInstances(t *testing.T) {
	w := newWorld(t, slow)
	w.must(w.create(1, hooked(onLaunch), hooked(onTerminate)))
	w.Expect(w.group().Activities).To(ConsistOf(And(field("StatusCode", "PreInService"), field("Progress", 30))))
	w.sim.Advance(time.Minute)
	w.Expect(w.states()).To(Equal("Pending:Wait"))
	w.Expect(w.group().Activities).To(ConsistOf(And(field("StatusCode", "MidLifecycleAction"), field("Progress", 40))))

	w.sim.Advance(time.Hour + time.Minute)
	w.Expect(w.states()).To(Equal("Terminating:Wait Pending:Wait"), "an unanswered launch is abandoned")
	w.Expect(w.group().Activities[1:]).To(HaveExactElements(
		And(field("StatusCode", "MidTerminatingLifecycleAction"), field("Progress", 60)),
		And(field("StatusCode", "Cancelled"), HaveField("StatusMessage", HaveValue(HaveSuffix("Heartbeat Timeout")))),
	))

	w.completeAll(onLaunch, "CONTINUE")
	w.completeAll(onTerminate, "CONTINUE")
	w.Expect(w.states()).To(Equal("Terminating:Proceed InService"))
	w.sim.Advance(time.Minute)
	w.Expect(w.states()).To(Equal("InService"))
}

func TestHeartbeatsEndAtTheGlobalTimeout(t *testing.T) {
	for timeout, global := range map[time.Duration]time.Duration{time.Minute: 100 * time.Minute, 2 * time.Hour: 48 * time.Hour} {
		w := newWorld(t, awssim.Options{})
		w.must(w.create(1))
		w.putHook("drain", onTerminate, timeout)
		w.must(w.resize(0))
		id, end := w.firstInstance(), epoch.Add(global)
		for step := timeout - time.Second; w.sim.Now().Before(end.Add(-time.Second)); {
			w.sim.Advance(min(step, end.Sub(w.sim.Now())-time.Second))
			w.must(w.heartbeat("drain", id))
		}
		w.Expect(w.group().LifecycleActions).To(ConsistOf(And(field("Timeout", end), field("GlobalTimeout", end))))
		w.sim.Advance(time.Second)
		w.Expect(w.states()).To(BeEmpty())
		w.Expect(w.heartbeat("drain", id)).To(beWithoutAction())
	}
}

func TestAnActionIsNamedByItsToken(t *testing.T) {
	w, id := leaving(t, awssim.Options{}, "drain")
	byToken := func(token string) error {
		return awserr.Of(w.asg.CompleteLifecycleAction(w.ctx, &autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: new(name), LifecycleHookName: new("drain"), LifecycleActionResult: new("CONTINUE"),
			LifecycleActionToken: &token, InstanceId: id,
		}))
	}
	token := w.group().LifecycleActions[0].Token
	w.Expect(byToken(strings.Repeat("0", 36))).To(awserr.BeInvalid("with token"))
	w.Expect(w.complete("drain", "MAYBE", id)).To(awserr.BeInvalid("LifecycleActionResult"))
	w.Expect(byToken(token)).To(Succeed())
	w.Expect(byToken(token)).To(beWithoutAction())
}

func TestSeveralHooksOnOneTransition(t *testing.T) {
	w, id := leaving(t, awssim.Options{}, "a", "b", "c")
	w.must(w.complete("b", "CONTINUE", id))
	w.Expect(w.complete("b", "CONTINUE", id)).To(beWithoutAction(), "although the instance still waits")
	w.Expect(w.states()).To(Equal("Terminating:Wait"))
	w.must(w.complete("c", "ABANDON", id))
	w.Expect(w.states()).To(BeEmpty(), "ABANDON cuts off the other hooks")

	w, id = leaving(t, awssim.Options{}, "ours", "theirs")
	w.sim.Advance(30 * time.Second)
	w.must(w.heartbeat("ours", id))
	w.sim.Advance(30 * time.Second)
	w.Expect(w.states()).To(BeEmpty(), "so does another hook's default result")
}

func TestSerialHooks(t *testing.T) {
	w, id := leaving(t, awssim.Options{SerialHooks: true}, "a", "b")
	w.Expect(w.complete("b", "CONTINUE", id)).To(beWithoutAction(), "its turn has not come")
	w.sim.Advance(50 * time.Second)
	w.must(w.complete("a", "CONTINUE", id))
	w.sim.Advance(50 * time.Second)
	w.Expect(w.complete("b", "CONTINUE", id)).To(Succeed(), "its timeout began with its turn")
	w.Expect(w.states()).To(BeEmpty())
}

func TestAnActionMayOpenAfterItsWaitStateShows(t *testing.T) {
	w, id := leaving(t, awssim.Options{LifecycleActionDelay: time.Second}, "drain")
	w.Expect(w.states()).To(Equal("Terminating:Wait"))
	w.Expect(w.complete("drain", "CONTINUE", id)).To(beWithoutAction())
	w.sim.Advance(time.Second)
	w.Expect(w.complete("drain", "CONTINUE", id)).To(Succeed())
}

func TestALateHookCatchesNoTermination(t *testing.T) {
	w, id := leaving(t, awssim.Options{}, "early")
	w.putHook("late", onTerminate, time.Hour)
	w.Expect(w.heartbeat("late", id)).To(beWithoutAction())
	w.must(w.complete("early", "CONTINUE", id))
	w.Expect(w.states()).To(BeEmpty())
}

func TestDeletingAHookCompletesItsActions(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, hooked(onLaunch), hooked(onTerminate), retaining))
	w.must(w.deleteHook(onLaunch))
	w.Expect(w.states()).To(Equal("Terminating:Wait InService"), "a launch is abandoned")
	w.must(w.deleteHook(onTerminate))
	w.Expect(w.states()).To(Equal("InService"), "a termination continues, so nothing is retained")
}

func TestRetention(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, hooked(onTerminate), retaining))
	id := w.firstInstance()
	w.must(w.terminate(id, false))
	first := w.group().LifecycleActions[0].Token
	w.sim.Advance(time.Hour)
	w.Expect(w.states()).To(Equal("Terminating:Retained InService"))
	w.Expect(w.group().Activities[1]).
		To(And(field("StatusCode", "Cancelled"), HaveField("Description", HaveValue(HavePrefix("Terminating")))))

	w.Expect(w.terminate(id, true)).To(awserr.BeInvalid("retained"))
	w.Expect(awserr.Of(w.asg.SetInstanceProtection(w.ctx, &autoscaling.SetInstanceProtectionInput{
		AutoScalingGroupName: new(name), InstanceIds: []string{*id}, ProtectedFromScaleIn: new(true),
	}))).To(awserr.BeInvalid(""))
	w.must(w.terminate(id, false))
	w.Expect(w.group().LifecycleActions).To(ConsistOf(Not(field("Token", first))), "the hook runs again")
	w.completeAll(onTerminate, "ABANDON")

	w.must(w.update(updateInput{InstanceLifecyclePolicy: onAbandon(types.RetentionActionTerminate)}))
	w.Expect(w.states()).To(Equal("Terminating:Retained InService"), "a new policy releases nothing")
	w.must(w.delete(true))
	w.Expect(w.states()).To(Equal("Terminating:Wait Terminating:Wait"))
	w.completeAll(onTerminate, "ABANDON")
	w.Expect(w.GroupNames()).To(BeEmpty())
}

func TestAForcedDeleteWaitsForHooks(t *testing.T) {
	w := newWorld(t, awssim.Options{})
	w.must(w.create(1, protected, hooked(onTerminate)))
	w.putHook(onLaunch, onLaunch, time.Hour)
	w.must(w.resize(2))
	w.must(w.delete(true))
	w.Expect(w.states()).To(Equal("Terminating:Wait Terminating:Wait"))
	w.Expect(w.group()).To(And(field("Status", "Delete in progress"), field("MaxSize", 0)))

	id := w.firstInstance()
	w.sim.Advance(30 * time.Minute)
	w.must(w.heartbeat(onTerminate, id))
	w.must(w.delete(true))
	w.Expect(w.deleteHook(onTerminate)).To(awserr.BeInvalid("pending delete"))
	w.Expect(w.update(updateInput{MaxSize: aws.Int32(1)})).To(awserr.BeInvalid("pending delete"))
	w.sim.Advance(45 * time.Minute)
	w.Expect(w.states()).To(Equal("Terminating:Wait"))
	w.must(w.complete(onTerminate, "CONTINUE", id))
	w.Expect(w.GroupNames()).To(BeEmpty())
}
