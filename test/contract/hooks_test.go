package contract

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

const terminating = "autoscaling:EC2_INSTANCE_TERMINATING"

func (s *suite) hooks() (*autoscaling.DescribeLifecycleHooksOutput, error) {
	return s.asg.DescribeLifecycleHooks(s.ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: s.name})
}

func (s *suite) putHook(target, role *string) error {
	return awserr.Of(s.asg.PutLifecycleHook(s.ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: s.name, LifecycleHookName: new("drain"), LifecycleTransition: new(terminating), NotificationTargetARN: target,
		RoleARN: role,
	}))
}

func terminationHooks(n int) []types.LifecycleHookSpecification {
	var specs []types.LifecycleHookSpecification
	for _, name := range numbered("hook-%d", n) {
		specs = append(specs, types.LifecycleHookSpecification{LifecycleHookName: &name, LifecycleTransition: new(terminating)})
	}
	return specs
}

func onAbandon(action types.RetentionAction) *types.InstanceLifecyclePolicy {
	return &types.InstanceLifecyclePolicy{RetentionTriggers: &types.RetentionTriggers{TerminateHookAbandon: action}}
}

func TestLifecycleHooks(t *testing.T) {
	s := newSuite(t)
	hook, in := new("drain"), s.minimal()
	in.LifecycleHookSpecificationList = []types.LifecycleHookSpecification{{
		LifecycleHookName: hook, LifecycleTransition: new(terminating), NotificationMetadata: new("kept"),
	}}
	s.create(in)
	put := func(heartbeat int32) error {
		return awserr.Of(s.asg.PutLifecycleHook(s.ctx,
			&autoscaling.PutLifecycleHookInput{AutoScalingGroupName: s.name, LifecycleHookName: hook, HeartbeatTimeout: &heartbeat}))
	}
	s.Eventually(s.hooks).Should(HaveField("LifecycleHooks",
		ConsistOf(And(field("HeartbeatTimeout", 3600), field("GlobalTimeout", 172800), field("DefaultResult", "ABANDON")))))
	s.Expect(put(29)).To(awserr.BeInvalid(""))
	s.Expect(put(30)).To(Succeed())
	s.Eventually(s.hooks).Should(HaveField("LifecycleHooks",
		ConsistOf(And(field("HeartbeatTimeout", 30), field("GlobalTimeout", 3000), field("NotificationMetadata", "kept")))))

	remove := &autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: s.name, LifecycleHookName: hook}
	s.Expect(s.asg.DeleteLifecycleHook(s.ctx, remove)).Error().NotTo(HaveOccurred())
	s.Eventually(s.hooks).Should(HaveField("LifecycleHooks", BeEmpty()))
	s.Expect(awserr.Of(s.asg.DeleteLifecycleHook(s.ctx, remove))).To(awserr.BeInvalid(""))
}

func TestHooksInTheCreateCall(t *testing.T) {
	s := newSuite(t)
	in := s.minimal()
	create := func(specs []types.LifecycleHookSpecification) error {
		in.LifecycleHookSpecificationList = specs
		return awserr.Of(s.asg.CreateAutoScalingGroup(s.ctx, in))
	}
	s.Expect(create(terminationHooks(6))).To(awserr.BeInvalid("more than 5 hooks"))
	s.Expect(create(append(terminationHooks(1), terminationHooks(1)...))).To(awserr.BeInvalid(""), "a name is used twice")

	two := terminationHooks(2)
	two[0].NotificationTargetARN, two[0].RoleARN = s.madeUp("sqs", "a"), s.madeUp("iam", "role/a")
	two[1].NotificationTargetARN, two[1].RoleARN = s.madeUp("sqs", "b"), s.madeUp("iam", "role/a")
	s.Expect(create(two)).To(awserr.BeInvalid("same"), "the targets differ")
	two[1].NotificationTargetARN, two[1].RoleARN = s.madeUp("sqs", "a"), s.madeUp("iam", "role/b")
	s.Expect(create(two)).To(awserr.BeInvalid("same"), "the roles differ")

	s.Expect(create(terminationHooks(5))).To(Succeed())
	s.Expect(s.putHook(nil, nil)).To(Succeed())
	s.Eventually(s.hooks).Should(HaveField("LifecycleHooks", HaveLen(6)))
}

func TestHookTargetRefusals(t *testing.T) {
	s := withGroup(t)
	role, queue := s.madeUp("iam", "role/a"), s.madeUp("sqs", "a")
	s.Expect(s.putHook(nil, role)).To(awserr.BeInvalid("'NotificationTargetARN' parameter required"))
	s.Expect(s.putHook(queue, nil)).To(awserr.BeInvalid("'RoleARN' parameter required"))
	s.Expect(s.putHook(s.madeUp("lambda", "function:a"), role)).To(awserr.BeInvalid("'RoleARN' parameter should not be specified"))
	s.Expect(s.putHook(s.madeUp("sqs", "a.fifo"), role)).To(awserr.BeInvalid(""), "a FIFO queue")
	s.Expect(s.putHook(new(s.inOtherRegion(*queue)), role)).To(awserr.BeInvalid(""), "another region")
}

func TestAHookKeepsItsRoleWhenItsTargetIsRemoved(t *testing.T) {
	s := withGroup(t)
	if s.topic == "" || s.hookRole == "" {
		t.Skip("CONTRACT_TOPIC or CONTRACT_HOOK_ROLE is not set")
	}
	s.Expect(s.putHook(&s.topic, &s.hookRole)).To(Succeed())
	s.Expect(s.putHook(&s.topic, nil)).To(Succeed(), "an update need not repeat the role")
	s.Expect(s.putHook(new(""), &s.hookRole)).To(awserr.BeInvalid("'NotificationTargetARN' parameter required"))
	s.Expect(s.putHook(new(""), nil)).To(Succeed())
	s.Eventually(s.hooks).
		Should(HaveField("LifecycleHooks", ConsistOf(And(HaveField("NotificationTargetARN", BeNil()), field("RoleARN", s.hookRole)))))
}

func TestNoOpenLifecycleAction(t *testing.T) {
	s := withGroup(t)
	s.Expect(s.putHook(nil, nil)).To(Succeed())
	for fragment, names := range map[string]struct{ token, instance *string }{
		"with token":       {token: new("00000000-0000-4000-8000-000000000000")},
		"with instance ID": {instance: new("i-0123456789abcdef0")},
	} {
		none := awserr.BeInvalid("No active Lifecycle Action found " + fragment)
		s.Expect(awserr.Of(s.asg.RecordLifecycleActionHeartbeat(s.ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
			AutoScalingGroupName: s.name, LifecycleHookName: new("drain"), LifecycleActionToken: names.token, InstanceId: names.instance,
		}))).To(none)
		s.Expect(awserr.Of(s.asg.CompleteLifecycleAction(s.ctx, &autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: s.name, LifecycleHookName: new("drain"), LifecycleActionToken: names.token, InstanceId: names.instance,
			LifecycleActionResult: new("CONTINUE"),
		}))).To(none)
	}
}

func TestALifecyclePolicyInTheCreateCallNeedsAHookThatAbandons(t *testing.T) {
	for _, action := range []types.RetentionAction{types.RetentionActionRetain, types.RetentionActionTerminate} {
		t.Run(string(action), func(t *testing.T) {
			s := newSuite(t)
			in := s.minimal()
			in.InstanceLifecyclePolicy, in.LifecycleHookSpecificationList = onAbandon(action), terminationHooks(1)
			in.LifecycleHookSpecificationList[0].DefaultResult = new("CONTINUE")
			s.Expect(awserr.Of(s.asg.CreateAutoScalingGroup(s.ctx, in))).
				To(awserr.HaveCode("InvalidQueryParameter", "default result ABANDON"))
			in.LifecycleHookSpecificationList[0].DefaultResult = new("ABANDON")
			s.Expect(s.create(in)).To(field("InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon", action))
		})
	}
}

func TestRetentionRefusesAForcedDelete(t *testing.T) {
	s := withGroup(t)
	set := func(action types.RetentionAction) {
		s.Expect(s.update(autoscaling.UpdateAutoScalingGroupInput{InstanceLifecyclePolicy: onAbandon(action)})).To(Succeed(),
			"an update needs no hook")
		s.await(field("InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon", action))
	}
	set(types.RetentionActionRetain)
	s.Expect(s.delete(true)).To(awserr.BeInvalid(""), "although the group is empty")
	set(types.RetentionActionTerminate)
	s.Expect(s.delete(true)).To(Succeed())
}
