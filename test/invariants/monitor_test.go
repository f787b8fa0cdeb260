package invariants

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// finishers are the calls for what CreateAutoScalingGroup cannot carry.
var finishers = []string{
	"AttachLoadBalancers", "AttachLoadBalancerTargetGroups", "AttachTrafficSources", "SuspendProcesses", "EnableMetricsCollection",
	"PutLifecycleHook", "PutNotificationConfiguration", "PutWarmPool", "PutScalingPolicy", "PutScheduledUpdateGroupAction",
}

func creates(c awssim.Call) bool {
	return c.Operation == "CreateAutoScalingGroup" || c.Operation == "CreateLaunchTemplate"
}

// check judges one write that the provider sent, whether or not AWS carried it out.
func (s *subject) check(c awssim.Call) error {
	if s.origin.foreign() || c.Resource != subjectName {
		return fmt.Errorf("invariant 3: %s on the %s %q, which is not ours", c.Operation, s.noun, c.Resource)
	}
	var errs []error
	if !s.inForce(func(w wish) bool { return s.permits(w, c) }) {
		errs = append(errs, fmt.Errorf("invariant 5: %s under the policies %v", c.Operation, s.latest().policies))
	}
	if c.Params.Has("DesiredCapacity") && !creates(c) && !s.inForce(func(w wish) bool { return asksForSize(w, c) }) {
		errs = append(errs, fmt.Errorf("invariant 2: %s carries DesiredCapacity", c.Operation))
	}
	return errors.Join(errs...)
}

func (s *subject) permits(w wish, c awssim.Call) bool {
	// Beside its own parameters, a request has the action, the version and the name.
	setsRetention := c.Params.Has("InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon") && len(c.Params) == 4
	switch op := c.Operation; {
	case creates(c):
		return w.may(xpv2.ManagementActionCreate)
	case op == "DeleteAutoScalingGroup", op == "DeleteLaunchTemplate":
		return s.deleting && w.may(xpv2.ManagementActionDelete)
	case w.may(xpv2.ManagementActionUpdate):
		return true
	case s.unfinished && w.may(xpv2.ManagementActionCreate) && (slices.Contains(finishers, op) || setsRetention):
		return true
	default:
		// A deletion also lifts retention, which refuses it, and puts back a termination hook.
		shrinks := c.Params.Get("MinSize") == "0" && c.Params.Get("MaxSize") == "0" && len(c.Params) == 5
		return s.deleting && w.may(xpv2.ManagementActionDelete) &&
			(shrinks || setsRetention || op == "PutLifecycleHook" || strings.HasSuffix(op, "WarmPool"))
	}
}

// asksForSize says whether the user wrote down the size in a request. A scheduled
// action is the one way to do that in External mode.
func asksForSize(w wish, c awssim.Call) bool {
	size := c.Params.Get("DesiredCapacity")
	if c.Operation == "PutScheduledUpdateGroupAction" {
		path := entry("schedules", c.Params.Get("ScheduledActionName"))
		return strings.Contains(w.declared[path]+w.initial[path], "desiredCapacity="+size)
	}
	return w.declared["desiredCapacity"] == size
}

// created counts a create that AWS carried out.
func (s *subject) created() error {
	s.creates++
	s.unfinished, s.rolledAt = true, s.seen
	if s.creates > 1 {
		return fmt.Errorf("invariant 4: the %s was created twice", s.noun)
	}
	return nil
}

// rolled counts a new refresh or template version. Each needs a reason that the last did not have.
func (s *subject) rolled(what string) error {
	since := s.wishes[s.rolledAt:]
	s.rolledAt = s.seen
	if slices.ContainsFunc(since, func(w wish) bool { return w.rolled != since[0].rolled }) {
		return nil
	}
	if s.spare--; s.spare < 0 {
		return fmt.Errorf("invariant 4: a %s was made, although nothing changed since the last", what)
	}
	return nil
}
