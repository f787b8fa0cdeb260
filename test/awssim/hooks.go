package awssim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

const (
	transitionLaunching   = "autoscaling:EC2_INSTANCE_LAUNCHING"
	transitionTerminating = "autoscaling:EC2_INSTANCE_TERMINATING"
	resultAbandon         = "ABANDON"
	resultContinue        = "CONTINUE"

	maxHooksInCreate = 5
)

var hookNamePattern = regexp.MustCompile(`^[A-Za-z0-9\-_/]{1,255}$`)

// putHook keeps what an update leaves out, even a role that its new target has no use for.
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
		q.checkHookTarget(aws.ToString(in.NotificationTargetARN), in.RoleARN, h.RoleARN != nil),
		q.authorizeIf(in.RoleARN != nil, actionPassRole),
		checkQuota("lifecycle hooks", len(g.hooks), q.sim.opts.Quotas.LifecycleHooks),
	)
}

// checkHookTarget judges the target and the role that a request carries.
func (r *Region) checkHookTarget(target string, role *string, hookHasRole bool) *apiError {
	if target == "" {
		return invalidIf(role != nil, "'NotificationTargetARN' parameter required when 'RoleARN' parameter is specified.")
	}
	parsed, malformed := arn.Parse(target)
	return cmp.Or(
		invalidIf(malformed != nil, "'NotificationTargetARN' must be a valid ARN."),
		r.checkPartition(target, aws.ToString(role)),
		invalidIf(parsed.Region != r.name, "'NotificationTargetARN' must be in the same region as the Auto Scaling group."),
		invalidIf(parsed.Service == "sqs" && strings.HasSuffix(target, ".fifo"), "'NotificationTargetARN' cannot be a FIFO queue."),
		invalidIf(isLambda(target) && role != nil,
			"'RoleARN' parameter should not be specified when 'NotificationTargetARN' is a Lambda function."),
		invalidIf(!isLambda(target) && !hookHasRole, "'RoleARN' parameter required when 'NotificationTargetARN' parameter is specified."),
	)
}

// createHooks puts the hooks of a create call, which has rules of its own.
func (q *request) createHooks(g *group, in *autoscaling.CreateAutoScalingGroupInput) *apiError {
	specs := in.LifecycleHookSpecificationList
	if len(specs) > maxHooksInCreate {
		return invalid("You cannot specify more than %d hooks.", maxHooksInCreate)
	}
	type destination struct{ target, role string }
	destinations := map[destination]bool{}
	for _, spec := range specs {
		if err := putHook(q, g, convert[*autoscaling.PutLifecycleHookInput](&spec)); err != nil {
			return err
		}
		if target := aws.ToString(spec.NotificationTargetARN); target != "" {
			destinations[destination{target, aws.ToString(spec.RoleARN)}] = true
		}
	}
	abandons := func(h types.LifecycleHook) bool { return *h.DefaultResult == resultAbandon }
	if in.InstanceLifecyclePolicy != nil && !slices.ContainsFunc(g.hooksOn(transitionTerminating), abandons) {
		return refuse("InvalidQueryParameter",
			"InstanceLifecyclePolicy requires at least one terminate lifecycle hook with default result ABANDON.")
	}
	return cmp.Or(
		invalidIf(len(g.hooks) < len(specs), "The names of the lifecycle hooks must be unique."),
		invalidIf(len(destinations) > 1,
			"All lifecycle hooks with a NotificationTargetARN must have the same NotificationTargetARN and RoleARN."),
	)
}

// hooksOn lists the hooks of one transition, by name.
func (g *group) hooksOn(transition string) []types.LifecycleHook {
	if len(g.hooks) == 0 {
		return nil
	}
	return slices.DeleteFunc(valuesByKey(g.hooks), func(h types.LifecycleHook) bool { return *h.LifecycleTransition != transition })
}

// deleteHook first completes the hook's open actions: a launch is abandoned,
// and a termination goes on.
func deleteHook(q *request, g *group, in *autoscaling.DeleteLifecycleHookInput) *apiError {
	name := aws.ToString(in.LifecycleHookName)
	if err := deleteChild(g.hooks, "Lifecycle hook", name); err != nil {
		return err
	}
	for n := range g.instances {
		i := &g.instances[n]
		switch a := i.action(name); {
		case a == nil:
		case a.started() && i.path.transition == transitionLaunching:
			q.completeAction(i, g, *a, resultAbandon, "Lifecycle Hook Deleted")
		default:
			q.completeAction(i, g, *a, resultContinue, "")
		}
	}
	return nil
}

func describeHooks(q *request, in *autoscaling.DescribeLifecycleHooksInput) (*autoscaling.DescribeLifecycleHooksOutput, *apiError) {
	g, err := q.read()
	if err = cmp.Or(err, checkCount("lifecycleHookNames", len(in.LifecycleHookNames), 50)); err != nil {
		return nil, err
	}
	hooks := slices.DeleteFunc(valuesByKey(g.hooks),
		func(h types.LifecycleHook) bool { return !selects(in.LifecycleHookNames, *h.LifecycleHookName) })
	return &autoscaling.DescribeLifecycleHooksOutput{LifecycleHooks: shuffle(q.sim, hooks)}, nil
}
