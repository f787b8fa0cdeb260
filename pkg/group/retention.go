package group

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	retentionField = "instanceLifecyclePolicy.retentionTriggers.terminateHookAbandon"

	retain    = string(types.RetentionActionRetain)
	terminate = string(types.RetentionActionTerminate)
)

var retentionFacet = facet{
	name: "instanceLifecyclePolicy", before: (*planner).finishRetention, update: (*planner).retention,
	actions: actions("UpdateAutoScalingGroup"),
}

func onAbandon(policy *v1beta1.InstanceLifecyclePolicy) *string {
	return plan.NonZero(plan.OrZero(plan.OrZero(policy).RetentionTriggers).TerminateHookAbandon)
}

func retains(policy *v1beta1.InstanceLifecyclePolicy) bool {
	return plan.OrZero(onAbandon(policy)) == retain
}

func setOnAbandon(in *updateInput, action *string) {
	in.InstanceLifecyclePolicy = &types.InstanceLifecyclePolicy{
		RetentionTriggers: &types.RetentionTriggers{TerminateHookAbandon: types.RetentionAction(*action)},
	}
}

func (p *planner) retention() []part {
	if p.retentionFinishesCreate() {
		return nil
	}
	return []part{p.declaredRetention()}
}

func (p *planner) declaredRetention() part {
	return setting(p, retentionField, onAbandon(p.want.InstanceLifecyclePolicy), onAbandon(p.init.InstanceLifecyclePolicy),
		onAbandon(p.have.InstanceLifecyclePolicy), new(terminate), setOnAbandon)
}

// retentionOf sets the field once, whoever owns it.
func (p *planner) retentionOf(action string) part {
	c := part{apply: func(in *updateInput) { setOnAbandon(in, &action) }}
	c.Note(retentionField, action, plan.Show(onAbandon(p.have.InstanceLifecyclePolicy)))
	return c
}

func (p *planner) startsRetaining() bool {
	return plan.OrZero(cmp.Or(onAbandon(p.want.InstanceLifecyclePolicy), onAbandon(p.init.InstanceLifecyclePolicy))) == retain
}

func (p *planner) retentionFinishesCreate() bool {
	return p.ledger.Applied.Creating && p.startsRetaining() && !retains(p.have.InstanceLifecyclePolicy)
}

// finishRetention sends a policy that the create call could not carry, after the hooks that it is about.
func (p *planner) finishRetention() {
	if !p.retentionFinishesCreate() {
		return
	}
	c := p.declaredRetention()
	if !c.Changed() {
		c = p.retentionOf(retain)
	}
	p.add(finishing(needing(actionPutHook, []step{p.updateStep(c)}))...)
}

// retentionInCreate is nil unless the call also carries a termination hook that abandons, without which AWS refuses it.
func (p *planner) retentionInCreate(hooks []types.LifecycleHookSpecification) *types.InstanceLifecyclePolicy {
	abandons := func(h types.LifecycleHookSpecification) bool {
		return plan.OrZero(h.LifecycleTransition) != transitionLaunching && plan.OrZero(h.DefaultResult) != "CONTINUE"
	}
	var in updateInput
	if p.startsRetaining() && slices.ContainsFunc(hooks, abandons) {
		setOnAbandon(&in, new(retain))
	}
	return in.InstanceLifecyclePolicy
}
