package nodes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Actions are the IAM actions that looking after nodes needs.
var Actions = []string{
	"autoscaling:CompleteLifecycleAction", "autoscaling:DescribeWarmPool", "autoscaling:RecordLifecycleActionHeartbeat",
	"ec2:DescribeInstanceStatus", "ec2:DescribeSpotInstanceRequests", "eks:DescribeCluster", "elasticloadbalancing:DescribeTargetHealth",
}

const (
	resultContinue = "CONTINUE"
	resultAbandon  = "ABANDON"

	// slowestHeartbeat lets several heartbeats fail within the ten minutes that our hook waits.
	slowestHeartbeat = 2 * time.Minute
	// heartbeatSpacing keeps many waiting instances from using up the account's rate limit.
	heartbeatSpacing = 250 * time.Millisecond
	// callsAtOnce is low, so that one group's hooks do not use up the rate limit that others share.
	callsAtOnce = 4
)

// A hold is one instance's wait in one of our hooks. AWS shows only the instance's state,
// and not whose hook holds it.
type hold struct {
	instanceID, hook string
	state            sdk.State
	// waiting is true if the last read shows the instance in that state, and seen is when one last did.
	waiting bool
	seen    time.Time

	// result is what to end the hook with. It is empty while the instance must wait.
	result string
	// ended is true once AWS has taken the result.
	ended bool
	// heartbeatAt and completeAt are when the next call is due, and failures counts those in a row.
	heartbeatAt, completeAt time.Time
	failures                int
	err                     error
}

// trackHolds brings the holds up to date with the instances, and asks for the drain of each that is leaving.
func (r *reconciliation) trackHolds() {
	for _, h := range r.holds {
		h.waiting = false
	}
	for _, i := range r.instances {
		switch h := r.holds[i.ID]; {
		case i.State.InHook && i.State.Stopping():
			r.holdOf(i, v1beta1.DrainHook)
			r.drainForHook(i, r.holds[i.ID] != h, h != nil)
		case i.State.InHook && r.orders.JoinHook != JoinHookGone:
			r.holdOf(i, v1beta1.JoinHook)
		case h != nil && h.ended && (!h.state.Leaving() || i.State.Retained):
			delete(r.holds, i.ID) // The instance can meet the hook again.
		}
	}
	// A hold is kept for a while, because a stale read can omit it.
	maps.DeleteFunc(r.holds, func(_ string, h *hold) bool { return !h.waiting && r.reached(h.seen.Add(r.Timing.Lag)) })
}

func (r *reconciliation) holdOf(i instance, hook string) {
	h := r.holds[i.ID]
	if h == nil || h.state != i.State {
		h = &hold{instanceID: i.ID, hook: hook, state: i.State}
		// An instance that was already waiting when we began may be close to the hook's timeout.
		if r.reported && !h.eitherHook() {
			h.heartbeatAt = r.now.Add(r.heartbeatInterval())
		}
		r.holds[i.ID] = h
	}
	h.waiting, h.seen = true, r.now
}

// heldToLeave says whether the instance was seen to be terminating, whatever a stale read shows now.
func (r *reconciliation) heldToLeave(id string) bool {
	return r.holds[id] != nil && r.holds[id].state.Leaving()
}

// drainForHook gives the drain a deadline. A drain that a replacement began goes on under it.
func (r *reconciliation) drainForHook(i instance, begins, again bool) {
	if earlier := r.drains[i.ID]; begins && again && earlier != nil && earlier.forces() {
		earlier.stopWatch()
		delete(r.drains, i.ID)
	}
	d := r.drainOf(i.ID)
	if begins {
		d.noNodeExpected = d.noNodeExpected && d.finished || i.State.Name == types.LifecycleStateWarmedTerminatingWait
		d.cause, d.uncounted = cmp.Or(d.cause, "its instance is "+string(i.State.Name)), r.holds[i.ID].eitherHook()
		d.started, d.finished, d.listAt = nextSecond(r.now), false, time.Time{}
		for _, stored := range r.last.Drains {
			if stored.InstanceID == i.ID && stored.Deadline != nil && !again {
				d.started, d.node = stored.StartTime.Time, cmp.Or(d.node, stored.Node)
			}
		}
	}
	// It is worked out each time, so that an edited timeout applies to a running drain.
	d.active, d.deadline = true, d.started.Add(r.drainTimeout())
}

// eitherHook says whether the state is also that of a launch into the warm pool, and not only of a return to it.
func (h *hold) eitherHook() bool { return h.state.Name == types.LifecycleStateWarmedPendingWait }

func (r *reconciliation) heartbeatInterval() time.Duration {
	return min(max(2*r.Timing.Poll, time.Duration(r.held.Load())*heartbeatSpacing), slowestHeartbeat)
}

// openHolds returns the waits that our hooks may still have open.
func (r *reconciliation) openHolds() []*hold {
	return slices.DeleteFunc(slices.Collect(maps.Values(r.holds)), func(h *hold) bool { return !h.waiting || h.ended })
}

// resultFor says what to end a hook with. A drain never answers ABANDON, which would cut off other parties' hooks.
func (r *reconciliation) resultFor(h *hold) string {
	switch {
	case h.hook == v1beta1.JoinHook:
		return r.launchResult(h.instanceID)
	case r.drains[h.instanceID].finished:
		return resultContinue
	}
	return ""
}

// answerHooks ends each hook that has a result, and keeps the others open.
func (r *reconciliation) answerHooks(ctx context.Context) {
	holds := r.openHolds()
	for _, h := range holds {
		h.result = r.resultFor(h)
	}
	r.held.Add(int64(len(holds)) - r.heldCount)
	r.heldCount = int64(len(holds))

	due := func(h *hold) time.Time {
		if h.result != "" {
			return h.completeAt
		}
		return h.heartbeatAt
	}
	slices.SortFunc(holds, func(a, b *hold) int { return due(a).Compare(due(b)) })
	var tasks []func()
	for _, h := range holds {
		switch {
		case !r.reached(due(h)):
		case h.result != "":
			tasks = append(tasks, func() { r.endHook(ctx, h) })
		default:
			tasks = append(tasks, func() { r.keepOpen(ctx, h) })
		}
	}
	r.inParallel(callsAtOnce, tasks)
}

// endHook tries until AWS takes the result, or the instance moves on. If AWS says that no
// action is open, our hook may have ended, or may have yet to begin.
func (r *reconciliation) endHook(ctx context.Context, h *hold) {
	err := r.completeAction(ctx, h, h.hook, h.result)
	if r.mayBeLaunch(h) && clients.NoLifecycleAction(err) {
		err = r.completeAction(ctx, h, v1beta1.JoinHook, resultContinue)
	}
	if h.err, h.ended = nil, err == nil; h.ended {
		return
	}
	if !clients.NoLifecycleAction(err) {
		h.err = fmt.Errorf("cannot end the hook of instance %s (autoscaling:CompleteLifecycleAction): %w", h.instanceID, err)
	}
	h.completeAt = r.backOff(h)
}

func (r *reconciliation) keepOpen(ctx context.Context, h *hold) {
	if r.mayBeLaunch(h) && r.completeAction(ctx, h, v1beta1.JoinHook, resultContinue) == nil {
		h.ended = true // A launch into the warm pool has no node to wait for.
		return
	}
	_, err := request(ctx, func(ctx context.Context) (*autoscaling.RecordLifecycleActionHeartbeatOutput, error) {
		return r.account.AutoScaling.RecordLifecycleActionHeartbeat(ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
			AutoScalingGroupName: &r.work.Name, LifecycleHookName: &h.hook, InstanceId: &h.instanceID,
		})
	})
	if err != nil && !clients.NoLifecycleAction(err) {
		h.err = fmt.Errorf("cannot keep instance %s waiting (autoscaling:RecordLifecycleActionHeartbeat): %w", h.instanceID,
			clients.Explain(err))
		h.heartbeatAt = r.backOff(h)
		return
	}
	r.log.Debug("Sent a heartbeat", "instance", h.instanceID, "hook", h.hook, "open", err == nil)
	h.err, h.failures, h.heartbeatAt = nil, 0, r.Clock.Now().Add(r.heartbeatInterval())
	r.requeueBy(h.heartbeatAt)
}

func (r *reconciliation) backOff(h *hold) time.Time {
	h.failures++
	at := r.Clock.Now().Add(min(r.Timing.Backoff(h.failures), r.heartbeatInterval()))
	r.requeueBy(at)
	return at
}

func (r *reconciliation) completeAction(ctx context.Context, h *hold, hook, result string) error {
	out, err := request(ctx, func(ctx context.Context) (*autoscaling.CompleteLifecycleActionOutput, error) {
		return r.account.AutoScaling.CompleteLifecycleAction(ctx, &autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: &r.work.Name, LifecycleHookName: &hook, InstanceId: &h.instanceID, LifecycleActionResult: &result,
		})
	})
	explained := clients.Explain(err)
	engine.LogWrite(r.writeLog("CompleteLifecycleAction", h.instanceID).
		WithValues("hook", hook, "hookResult", result, "requestID", plan.RequestID(out, err)), explained)
	return explained
}

func (r *reconciliation) writeLog(operation, instanceID string) logging.Logger {
	mg := r.work.Resource
	return r.log.WithValues("kind", v1beta1.AutoScalingGroupKind, "region", mg.Spec.ForProvider.Region, "generation", mg.Generation,
		"cause", "nodes", "operation", operation, "instance", instanceID)
}
