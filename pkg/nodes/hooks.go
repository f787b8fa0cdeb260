package nodes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Actions are the IAM actions that nodes adds to those of a group.
var Actions = []string{"autoscaling:CompleteLifecycleAction", "autoscaling:DescribeWarmPool", "autoscaling:RecordLifecycleActionHeartbeat",
	"eks:DescribeCluster"}

const (
	resultContinue = "CONTINUE"
	resultAbandon  = "ABANDON"

	// slowestHeartbeat lets several heartbeats fail within the ten minutes that our hooks wait.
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
	state            types.LifecycleState
	started          time.Time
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

// newHold begins a wait. stored is its start from before a crash, if that is known.
func (r *reconciliation) newHold(i instance, hook string, stored time.Time) hold {
	// Whole seconds survive the status, and rounding up shortens no timeout.
	h := hold{instanceID: i.ID, hook: hook, state: i.State.Name, started: r.now.Truncate(time.Second).Add(time.Second)}
	h.startedBy(stored)
	// An instance that was already waiting when we began may be close to the hook's timeout.
	if r.reported {
		h.heartbeatAt = r.now.Add(r.heartbeatInterval())
	}
	return h
}

// startedBy takes an earlier start, if there is one.
func (h *hold) startedBy(t time.Time) {
	if t.Unix() > 0 && t.Before(h.started) {
		h.started = t
	}
}

// expired says whether to forget a wait. It is kept for a while, because a stale read can omit it.
func (r *reconciliation) expired(h *hold) bool {
	return !h.waiting && r.reached(h.seen.Add(r.Timing.Lag))
}

// eitherHook says whether both of our hooks use the state: the launch hook for an instance
// that is new to the warm pool, and the termination hook for one that returns to it.
func (h *hold) eitherHook() bool { return h.state == types.LifecycleStateWarmedPendingWait }

func (r *reconciliation) heartbeatInterval() time.Duration {
	return min(max(2*r.Timing.Poll, time.Duration(r.held.Load())*heartbeatSpacing), slowestHeartbeat)
}

// holds returns the waits that our hooks may still have open.
func (r *reconciliation) holds() (all []*hold) {
	for _, d := range r.drains {
		all = append(all, &d.hold)
	}
	for _, j := range r.joins {
		all = append(all, &j.hold)
	}
	return slices.DeleteFunc(all, func(h *hold) bool { return !h.waiting || h.ended || h.hook == "" })
}

// answerHooks ends each hook that has a result, and keeps the others open.
func (r *reconciliation) answerHooks(ctx context.Context) {
	holds := r.holds()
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
	if h.eitherHook() && h.hook != v1beta1.JoinHook && clients.NoLifecycleAction(err) {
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
	if h.eitherHook() && r.completeAction(ctx, h, v1beta1.JoinHook, resultContinue) == nil {
		h.ended = true // It was a launch into the warm pool, which has no node to wait for.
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
	engine.LogWrite(r.log.WithValues("kind", v1beta1.AutoScalingGroupKind, "region", r.work.Resource.Spec.ForProvider.Region, "generation",
		r.work.Resource.Generation,
		"cause", "nodes", "operation", "CompleteLifecycleAction", "instance", h.instanceID, "hook", hook, "hookResult", result, "requestID",
		plan.RequestID(out, err)), explained)
	return explained
}
