package group

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/harm"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/sdkcall"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	maxHooks      = 50
	actionPutHook = "put a lifecycle hook"

	transitionLaunching = "autoscaling:EC2_INSTANCE_LAUNCHING"

	// hookTargets records the hooks whose notification target we set.
	hookTargets = "hookTargets"
)

type hook = v1beta1.LifecycleHook

func (p *planner) hooks() {
	// The create call carries initProvider's hooks, so those never need a read.
	if !p.uses(SourceHooks, len(p.want.LifecycleHooks), 0) {
		if slices.Contains(p.Wants, SourceHooks) {
			p.keep(hookTargets)
		}
		return
	}
	observed := convert.To[[]hook](p.Hooks)
	declared := mapped(p.want.LifecycleHooks, func(h hook) hook {
		h.NotificationTargetARN = p.hookTarget(h, observed)
		return h
	})
	put, remove := plan.Entries[hook]{
		Name: SourceHooks, Key: hookKey, Declared: declared, Initial: p.init.LifecycleHooks, Observed: observed,
		// Each put publishes a test message, so only a real difference may cause one.
		Settled: func(want hook, have *hook) bool {
			return have != nil && equality.Semantic.DeepEqual(hookInput(want, have), hookInput(*have, have))
		},
	}.Plan(p.ledger)
	p.replace(len(p.Hooks)+added(put) > maxHooks,
		each(SourceHooks, put, func(e plan.Edit[hook]) step {
			in := hookInput(e.Entry, e.Have)
			in.AutoScalingGroupName = &p.Name
			return sdkcall.Step(actionPutHook, Writer.PutLifecycleHook, in)
		}),
		each(SourceHooks, remove, func(e plan.Edit[hook]) step {
			s := sdkcall.Step("delete a lifecycle hook", Writer.DeleteLifecycleHook,
				&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: &p.Name, LifecycleHookName: &e.Entry.LifecycleHookName})
			// AWS abandons the launches that wait in a hook when the hook is deleted.
			s.Harm = harm.ReplacesInstances.If(e.Entry.LifecycleTransition == transitionLaunching && p.hasInstanceIn(types.LifecycleStatePendingWait))
			return s
		}))
}

func (p *planner) hasInstanceIn(state types.LifecycleState) bool {
	return slices.ContainsFunc(p.have.InstanceRecords, func(i v1beta1.InstanceRecord) bool { return i.LifecycleState == string(state) })
}

// hookTarget treats a hook's notification target as a field with an owner of its own.
// Declaring an existing hook without a target then keeps the target that it has, on
// which a node drainer may be listening.
func (p *planner) hookTarget(h hook, observed []hook) *string {
	key := plan.Key{List: hookTargets, Name: h.LifecycleHookName}
	var have *string
	if i := slices.IndexFunc(observed, func(o hook) bool { return hookKey(o) == hookKey(h) }); i >= 0 {
		have = observed[i].NotificationTargetARN
	}
	switch {
	case h.NotificationTargetARN != nil:
		p.ledger.Next.Add(key)
		return h.NotificationTargetARN
	case !p.ledger.Applied.Has(key) || h.NotificationTargetARNRef != nil || h.NotificationTargetARNSelector != nil:
		return have
	case have != nil:
		p.ledger.Next.Add(key)
	default:
		p.ledger.Absent(key)
	}
	return nil
}

// hookInput spells out AWS's defaults, and keeps what AWS cannot clear.
func hookInput(want hook, have *hook) *autoscaling.PutLifecycleHookInput {
	in, old := convert.To[*autoscaling.PutLifecycleHookInput](want), plan.OrZero(have)
	in.HeartbeatTimeout = cmp.Or(in.HeartbeatTimeout, new(int32(3600)))
	in.DefaultResult = cmp.Or(in.DefaultResult, new("ABANDON"))
	in.NotificationMetadata = cmp.Or(in.NotificationMetadata, old.NotificationMetadata)
	in.RoleARN = cmp.Or(in.RoleARN, old.RoleARN)
	if in.NotificationTargetARN == nil && old.NotificationTargetARN != nil {
		in.NotificationTargetARN = new("")
	}
	return in
}

func hookKey(h hook) string { return h.LifecycleHookName }
