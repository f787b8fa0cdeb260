package awssim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// A lifecycleAction is an instance's wait for one hook. Clones of a group share
// an instance's list of them, so it is replaced and never written through.
type lifecycleAction struct {
	hook  types.LifecycleHook // As it was when the instance began to wait.
	token string
	// The times are zero while the action waits for its turn under Options.SerialHooks.
	opensAt, timeout, globalTimeout time.Time
}

func (a lifecycleAction) name() string { return *a.hook.LifecycleHookName }

func (a lifecycleAction) started() bool { return !a.timeout.IsZero() }

func (a lifecycleAction) open(now time.Time) bool { return a.started() && !a.opensAt.After(now) }

func (i *instance) action(hook string) *lifecycleAction {
	if n := slices.IndexFunc(i.actions, func(a lifecycleAction) bool { return a.name() == hook }); n >= 0 {
		return &i.actions[n]
	}
	return nil
}

// awaitHooks makes an instance wait for the hooks of its path, and reports
// whether it has any. A hook that is added later does not hold it.
func (r *Region) awaitHooks(i *instance, g *group) bool {
	hooks := g.hooksOn(i.path.transition)
	if len(hooks) == 0 {
		return false
	}
	i.state = i.path.wait
	r.setActions(i, mapped(hooks, func(h types.LifecycleHook) lifecycleAction { return lifecycleAction{hook: h, token: r.sim.uuid()} }))
	if i.path.transition == transitionLaunching {
		g.updateActivity(i.activity, types.ScalingActivityStatusCodeMidLifecycleAction)
	} else {
		g.updateActivity(i.activity, statusMidTerminatingLifecycleAction)
	}
	return true
}

// setActions gives an instance a new list, and starts those whose turn it is.
func (r *Region) setActions(i *instance, actions []lifecycleAction) {
	i.actions, i.due = actions, time.Time{}
	for n := range actions {
		a := &actions[n]
		if !a.started() && (n == 0 || !r.sim.opts.SerialHooks) {
			a.opensAt = r.now.Add(r.sim.opts.LifecycleActionDelay)
			a.timeout = r.now.Add(duration(*a.hook.HeartbeatTimeout))
			a.globalTimeout = r.now.Add(duration(*a.hook.GlobalTimeout))
		}
		i.due = earliest(i.due, a.timeout)
	}
}

// completeAction ends one action. CONTINUE leaves the others open, and ABANDON cuts them off.
func (r *Region) completeAction(i *instance, g *group, a lifecycleAction, result, why string) {
	others := slices.DeleteFunc(slices.Clone(i.actions), func(other lifecycleAction) bool { return other.token == a.token })
	switch {
	case result == resultAbandon:
		r.abandon(i, g, fmt.Sprintf("Instance failed to complete user's Lifecycle Action: Lifecycle Action with token %s was abandoned: %s",
			a.token, why))
	case len(others) > 0:
		r.setActions(i, others)
	default:
		r.proceed(i, g)
	}
}

func (r *Region) timeOutAction(i *instance, g *group) {
	a := i.actions[slices.IndexFunc(i.actions, func(a lifecycleAction) bool { return a.timeout.Equal(i.due) })]
	r.completeAction(i, g, a, *a.hook.DefaultResult, "Heartbeat Timeout")
}

// openAction finds the action that a call names by a token, an instance or both.
func (q *request) openAction(g *group, hook, token, instanceID *string) (*instance, lifecycleAction, *apiError) {
	if err := cmp.Or(
		checkName("lifecycleHookName", hook),
		checkLength("lifecycleActionToken", token, 36, 36),
		invalidIf(token == nil && instanceID == nil, "Either LifecycleActionToken or InstanceId must be specified."),
	); err != nil {
		return nil, lifecycleAction{}, err
	}
	i := g.firstInstance(func(i *instance) bool {
		a := i.action(*hook)
		return a != nil && a.open(q.now) && valueOr(token, a.token) == a.token && valueOr(instanceID, i.id) == i.id
	})
	switch {
	case i != nil:
		return i, *i.action(*hook), nil
	case token != nil:
		return nil, lifecycleAction{}, invalid("No active Lifecycle Action found with token %s", *token)
	}
	return nil, lifecycleAction{}, invalid("No active Lifecycle Action found with instance ID %s", *instanceID)
}

func completeLifecycleAction(q *request, g *group, in *autoscaling.CompleteLifecycleActionInput) *apiError {
	result := aws.ToString(in.LifecycleActionResult)
	i, a, err := q.openAction(g, in.LifecycleHookName, in.LifecycleActionToken, in.InstanceId)
	if err := cmp.Or(checkOneOf("LifecycleActionResult", &result, resultAbandon, resultContinue), err); err != nil {
		return err
	}
	q.completeAction(i, g, a, result, "Lifecycle Action Completed with ABANDON Result")
	return nil
}

// recordHeartbeat restarts an action's timeout, up to its global timeout.
func recordHeartbeat(q *request, g *group, in *autoscaling.RecordLifecycleActionHeartbeatInput) *apiError {
	i, a, err := q.openAction(g, in.LifecycleHookName, in.LifecycleActionToken, in.InstanceId)
	if err != nil {
		return err
	}
	i.actions = slices.Clone(i.actions)
	i.action(a.name()).timeout = earliest(q.now.Add(duration(*a.hook.HeartbeatTimeout)), a.globalTimeout)
	q.setActions(i, i.actions)
	return nil
}
