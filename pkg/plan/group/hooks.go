package group

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	maxHooks      = 50
	actionPutHook = "put a lifecycle hook"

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
			return step{Action: actionPutHook, Call: plan.Call(Writer.PutLifecycleHook, in)}
		}),
		each(SourceHooks, remove, func(e plan.Edit[hook]) step {
			return step{Action: "delete a lifecycle hook", Call: plan.Call(Writer.DeleteLifecycleHook,
				&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: &p.Name, LifecycleHookName: &e.Entry.LifecycleHookName})}
		}))
}

// hookTarget applies the ownership rules to the target by itself, so that
// declaring an existing hook does not cut off whoever drains its nodes.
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
