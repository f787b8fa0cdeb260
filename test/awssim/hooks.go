package awssim

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	transitionLaunching   = "autoscaling:EC2_INSTANCE_LAUNCHING"
	transitionTerminating = "autoscaling:EC2_INSTANCE_TERMINATING"
	resultAbandon         = "ABANDON"
	resultContinue        = "CONTINUE"
)

var hookNamePattern = regexp.MustCompile(`^[A-Za-z0-9\-_/]{1,255}$`)

// A lifecycleAction is an instance's wait for one hook.
type lifecycleAction struct {
	hook          string
	defaultResult string
	timeout       time.Time
}

// putHook keeps what an update leaves out.
func putHook(q *request, g *group, in *autoscaling.PutLifecycleHookInput) *apiError {
	name := aws.ToString(in.LifecycleHookName)
	if !hookNamePattern.MatchString(name) {
		return constraint("lifecycleHookName", "satisfy regular expression pattern: %s", hookNamePattern)
	}
	h := types.LifecycleHook{AutoScalingGroupName: new(g.name), DefaultResult: new(resultAbandon), HeartbeatTimeout: aws.Int32(3600)}
	overlay(&h, g.hooks[name])
	overlay(&h, convert[types.LifecycleHook](*in))
	h.NotificationTargetARN = unless(h.NotificationTargetARN, "")
	h.GlobalTimeout = new(min(100**h.HeartbeatTimeout, 48*3600))
	g.hooks[name] = h

	return cmp.Or(
		checkRequired("lifecycleTransition", h.LifecycleTransition != nil),
		checkOneOf("LifecycleTransition", h.LifecycleTransition, transitionLaunching, transitionTerminating),
		checkOneOf("DefaultResult", h.DefaultResult, resultAbandon, resultContinue),
		checkRange("heartbeatTimeout", h.HeartbeatTimeout, 30, 7200),
		checkLength("notificationMetadata", h.NotificationMetadata, 1, 4000),
		checkLength("notificationTargetARN", h.NotificationTargetARN, 0, 255),
		checkLength("roleARN", h.RoleARN, 1, 255),
		invalidIf(h.NotificationTargetARN != nil && !isLambda(*h.NotificationTargetARN) && h.RoleARN == nil,
			"'RoleARN' parameter required when 'NotificationTargetARN' parameter is specified."),
		checkQuota("lifecycle hooks", len(g.hooks), q.sim.opts.Quotas.LifecycleHooks),
	)
}

// deleteHook first completes the hook's open actions: a launch is abandoned,
// and a termination goes on.
func deleteHook(q *request, g *group, in *autoscaling.DeleteLifecycleHookInput) *apiError {
	name := aws.ToString(in.LifecycleHookName)
	for n := range g.instances {
		switch i := &g.instances[n]; {
		case !i.awaits(name):
		case i.pending():
			q.completeAction(i, g, name, resultAbandon)
		default:
			q.completeAction(i, g, name, resultContinue)
		}
	}
	return deleteChild(g.hooks, "Lifecycle hook", name)
}

func describeHooks(q *request, in *autoscaling.DescribeLifecycleHooksInput) (*autoscaling.DescribeLifecycleHooksOutput, *apiError) {
	g, err := q.read()
	if err = cmp.Or(err, checkCount("lifecycleHookNames", len(in.LifecycleHookNames), 50)); err != nil {
		return nil, err
	}
	hooks := slices.DeleteFunc(valuesByKey(g.hooks), func(h types.LifecycleHook) bool { return !selects(in.LifecycleHookNames, *h.LifecycleHookName) })
	return &autoscaling.DescribeLifecycleHooksOutput{LifecycleHooks: shuffle(q.sim, hooks)}, nil
}

// completeLifecycleAction needs the instance's ID, as no message with a token is ever sent.
func completeLifecycleAction(q *request, g *group, in *autoscaling.CompleteLifecycleActionInput) *apiError {
	id, hook, result := aws.ToString(in.InstanceId), aws.ToString(in.LifecycleHookName), aws.ToString(in.LifecycleActionResult)
	i := g.instance(id)
	if i == nil || !i.awaits(hook) {
		return invalid("No active Lifecycle Action found with instance ID %s", id)
	}
	q.completeAction(i, g, hook, result)
	return checkOneOf("LifecycleActionResult", &result, resultAbandon, resultContinue)
}

func (i *instance) awaits(hook string) bool {
	return slices.ContainsFunc(i.actions, func(a lifecycleAction) bool { return a.hook == hook })
}

// awaitHooks makes an instance wait for a transition's hooks, and reports whether it has any.
func (r *Region) awaitHooks(i *instance, g *group, transition string, state types.LifecycleState) bool {
	var actions []lifecycleAction
	for _, h := range valuesByKey(g.hooks) {
		if *h.LifecycleTransition == transition {
			actions = append(actions, lifecycleAction{*h.LifecycleHookName, *h.DefaultResult, r.now.Add(duration(*h.HeartbeatTimeout))})
		}
	}
	if len(actions) == 0 {
		return false
	}
	slices.SortStableFunc(actions, func(a, b lifecycleAction) int { return a.timeout.Compare(b.timeout) })
	i.state, i.actions, i.due = state, actions, actions[0].timeout
	return true
}

func (r *Region) completeAction(i *instance, g *group, hook, result string) {
	i.actions = slices.DeleteFunc(slices.Clone(i.actions), func(a lifecycleAction) bool { return a.hook == hook })
	abandoned := result == resultAbandon
	switch {
	case !abandoned && len(i.actions) > 0:
		i.due = i.actions[0].timeout
	case i.pending() && abandoned:
		r.terminate(i, g)
	case i.pending():
		r.arrive(i, g, types.LifecycleStateInService)
	case abandoned && g.settings.InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon == types.RetentionActionRetain:
		r.arrive(i, g, types.LifecycleStateTerminatingRetained)
	default:
		r.shutDown(i)
	}
}
