package group

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

const (
	maxHooks         = 50
	maxHooksInCreate = 5
	actionPutHook    = "put a lifecycle hook"
	actionDeleteHook = "delete a lifecycle hook"

	transitionLaunching = "autoscaling:EC2_INSTANCE_LAUNCHING"

	// hookTargets records the hooks whose notification target we set.
	hookTargets = "hookTargets"
)

type hook = v1beta1.LifecycleHook

// Hooks reads a group's lifecycle hooks. That is a call for each group, so it is made at every tenth poll.
var Hooks = clients.Sweep[[]types.LifecycleHook]{Resource: "hooks", Batch: 1, Polls: 10, Fetch: fetchHooks}

var hooksFacet = facet{
	name: SourceHooks, before: (*planner).hooks, references: hookReferences,
	read:    readList(SourceHooks, Hooks, func(in *Input) *[]types.LifecycleHook { return &in.Hooks }),
	actions: actions("DescribeLifecycleHooks", "PutLifecycleHook", "DeleteLifecycleHook"),
}

func (p *planner) hooks() {
	if !p.uses(SourceHooks, len(p.want.LifecycleHooks), len(p.init.LifecycleHooks)) {
		if slices.Contains(p.Wants, SourceHooks) {
			p.keep(hookTargets)
		}
		p.unseenHooks = terminationHooks(p.want.LifecycleHooks)
		if p.ledger.Applied.Creating {
			p.unseenHooks = terminationHooks(union(p.want.LifecycleHooks, p.init.LifecycleHooks, hookKey))
		}
		return
	}
	observed := sdk.To[[]hook](p.Hooks)
	declared := mapped(p.want.LifecycleHooks, func(h hook) hook {
		h.NotificationTargetARN = p.hookTarget(h, observed)
		return h
	})
	put, remove := plan.Entries[hook]{
		Name: SourceHooks, Key: hookKey, Declared: declared, Initial: p.init.LifecycleHooks, Observed: observed, AfterCreate: true,
		// Each put publishes a test message, so only a real difference may cause one.
		Settled: func(want hook, have *hook) bool {
			return have != nil && equality.Semantic.DeepEqual(hookInput(want, have), hookInput(*have, have))
		},
	}.Plan(p.ledger)
	p.unseenHooks = terminationHooks(mapped(put, func(e plan.Edit[hook]) hook { return e.Entry }))
	p.replace(len(p.Hooks)+added(put) > maxHooks, finishing(each(SourceHooks, put, p.putHook)), each(SourceHooks, remove, p.deleteHook))
	p.warnOfIdleRoles(declared)
}

func (p *planner) putHook(e plan.Edit[hook]) step {
	in := hookInput(e.Entry, e.Have)
	in.AutoScalingGroupName = &p.Name
	return plan.NewStep(actionPutHook, Writer.PutLifecycleHook, in)
}

// deleteHook is graded by the instances that wait in the hook: AWS abandons their launch, or lets their termination go on.
func (p *planner) deleteHook(e plan.Edit[hook]) step {
	s := plan.NewStep(actionDeleteHook, Writer.DeleteLifecycleHook,
		&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: &p.Name, LifecycleHookName: &e.Entry.LifecycleHookName})
	s.Harm = plan.ReplacesInstances.If(p.hasInstanceIn(types.LifecycleStatePendingWait))
	if terminates(e.Entry) {
		s.Harm = plan.TerminatesInstances.If(p.hasInstanceIn(types.LifecycleStateTerminatingWait))
	}
	return s
}

func (p *planner) warnOfIdleRoles(declared []hook) {
	for _, h := range declared {
		if h.RoleARN != nil && !needsRole(h.NotificationTargetARN) {
			p.warn(plan.Path(SourceHooks+"["+hookKey(h)+"].roleARN") +
				": it is not sent, because AWS takes a role only beside an SNS or SQS target")
		}
	}
}

func terminates(h hook) bool { return h.LifecycleTransition != transitionLaunching }

func terminationHooks(hooks []hook) []string {
	return mapped(slices.DeleteFunc(slices.Clone(hooks), func(h hook) bool { return !terminates(h) }), hookKey)
}

func findHook(hooks []hook, name string) *hook {
	if i := slices.IndexFunc(hooks, func(h hook) bool { return hookKey(h) == name }); i >= 0 {
		return &hooks[i]
	}
	return nil
}

func (p *planner) hasInstanceIn(state types.LifecycleState) bool {
	return slices.ContainsFunc(p.have.Members, func(i sdk.Instance) bool { return i.State.Name == state })
}

// hookTarget treats a hook's notification target as a field with an owner of its own.
// Declaring an existing hook without a target then keeps the target that it has, on
// which a node drainer may be listening.
func (p *planner) hookTarget(h hook, observed []hook) *string {
	key := plan.Key{List: hookTargets, Name: h.LifecycleHookName}
	have := plan.OrZero(findHook(observed, hookKey(h))).NotificationTargetARN
	switch {
	case h.NotificationTargetARN != nil && plan.OrZero(have) == *h.NotificationTargetARN:
		p.ledger.Confirm(key)
		return have
	case h.NotificationTargetARN != nil:
		p.ledger.Claim(key, SourceHooks+"["+hookKey(h)+"]", plan.Digest(have))
		return h.NotificationTargetARN
	case !p.ledger.Owns(key, plan.Digest(have)) || h.NotificationTargetARNRef != nil || h.NotificationTargetARNSelector != nil:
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
	in, old := sdk.To[*autoscaling.PutLifecycleHookInput](want), plan.OrZero(have)
	in.HeartbeatTimeout = cmp.Or(in.HeartbeatTimeout, new(int32(3600)))
	in.DefaultResult = cmp.Or(in.DefaultResult, new("ABANDON"))
	in.NotificationMetadata = cmp.Or(in.NotificationMetadata, old.NotificationMetadata)
	in.RoleARN = cmp.Or(in.RoleARN, old.RoleARN)
	if in.RoleARN == nil && needsRole(in.NotificationTargetARN) && (want.RoleARNRef != nil || want.RoleARNSelector != nil) {
		in.NotificationTargetARN = old.NotificationTargetARN // The new one follows once the optional role resolves.
	}
	if !needsRole(in.NotificationTargetARN) {
		in.RoleARN = nil
	}
	if in.NotificationTargetARN == nil && old.NotificationTargetARN != nil {
		in.NotificationTargetARN = new("")
	}
	return in
}

// needsRole says whether AWS wants a role for a target. Where it wants none, it refuses one.
func needsRole(target *string) bool {
	parsed, _ := arn.Parse(plan.OrZero(target)) // AWS judges a target that is no ARN.
	return target != nil && parsed.Service != "lambda"
}

// hooksInCreate picks the hooks that the create call can carry: five, with one target and
// role between them. Only these catch the first instances, so launch hooks come first.
func hooksInCreate(all []hook) (carried []types.LifecycleHookSpecification, late []hook) {
	type destination struct{ target, role string }
	var shared destination
	launching := slices.DeleteFunc(slices.Clone(all), terminates)
	for _, h := range union(launching, all, hookKey) {
		in := hookInput(h, nil)
		own := destination{plan.OrZero(in.NotificationTargetARN), plan.OrZero(in.RoleARN)}
		if len(carried) == maxHooksInCreate || own.target != "" && cmp.Or(shared, own) != own {
			late = append(late, h)
			continue
		}
		shared, h.NotificationTargetARN, h.RoleARN = cmp.Or(shared, own), in.NotificationTargetARN, in.RoleARN
		carried = append(carried, sdk.To[types.LifecycleHookSpecification](h))
	}
	return carried, late
}

func hookKey(h hook) string { return h.LifecycleHookName }

// fetchHooks takes one name.
func fetchHooks(a *clients.Account) clients.Fetch[[]types.LifecycleHook] {
	return func(ctx context.Context, names []string) (map[string]*[]types.LifecycleHook, error) {
		out, err := a.AutoScaling.DescribeLifecycleHooks(ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: &names[0]})
		if err != nil {
			return nil, err
		}
		c := newChildren(names, func(h types.LifecycleHook) (*string, string) { return &names[0], aws.ToString(h.LifecycleHookName) })
		c.add(out.LifecycleHooks)
		return c.sorted(), nil
	}
}

func hookReferences(b block) (all []reference.Field) {
	for i := range b.LifecycleHooks {
		h, path := &b.LifecycleHooks[i], fmt.Sprintf("%slifecycleHooks[%d].", b.Path, i)
		all = append(all,
			reference.One(path+"notificationTargetARN", reference.Topic, &h.NotificationTargetARN, h.NotificationTargetARNRef,
				h.NotificationTargetARNSelector),
			reference.One(path+"roleARN", reference.Role, &h.RoleARN, h.RoleARNRef, h.RoleARNSelector))
	}
	return all
}
