package group

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// The sizes are planned with the launch source, which can change what they count.
var capacityFacet = facet{
	name: "maxSize", status: (*planning).showMaxSize, actions: actions("UpdateAutoScalingGroup", "DescribeScalingActivities"),
}

// enforcedSize is the only way for a desired capacity to reach an update. AWS
// has no compare-and-set, so even the observed size could undo a resize.
func (p *planner) enforcedSize() *int32 {
	if p.want.ScalingMode == v1beta1.ScalingModeExternal || p.want.DesiredCapacity == nil {
		return nil
	}
	if p.Rollout.Lent.Unsure {
		return p.have.DesiredCapacity // It equals what is observed, so it is not sent.
	}
	return new(*p.want.DesiredCapacity + p.Rollout.Lent.Spare)
}

func (p *planner) unit() plan.Field[string] {
	return plan.Field[string]{
		Name: "desiredCapacityType", Declared: p.want.DesiredCapacityType, Initial: p.init.DesiredCapacityType,
		Observed: p.have.DesiredCapacityType, Default: new("units"),
	}
}

func (p *planner) unitChanges() bool {
	_, changed := p.unit().Plan(p.ledger, &plan.Delta{})
	return changed
}

func (p *planner) capacity() part {
	var c part
	size := func(name string, declared, observed *int32) bool {
		_, changed := plan.Field[int32]{Name: name, Declared: declared, Observed: observed}.Plan(p.ledger, &c.Delta)
		return changed
	}

	maxSize, desired, live := p.want.MaxSize, p.enforcedSize(), ptr.Deref(p.have.DesiredCapacity, 0)
	// A bound that a replacement has borrowed is not compared, and not sent.
	minSize, lent := p.want.MinSize, p.Rollout.Lent
	if lent.Min && minSize != nil {
		minSize = p.have.MinSize
	}
	if lent.Max && maxSize != nil {
		maxSize, p.MaxSizeHeld = p.have.MaxSize, lent.MaxAwaitsScaleIn
	}
	if maxSize != nil && *maxSize < live && desired == nil {
		if p.want.MaxSizeReduction == v1beta1.MaxSizeReductionGradual {
			p.MaxSizeHeld = true
			p.hold(plan.Change{Path: plan.Path("maxSize"), Desired: plan.Show(maxSize), Observed: plan.Show(p.have.MaxSize)})
			maxSize = &live
		} else {
			c.warning = fmt.Sprintf(
				"%s: %d is under the live size of %d, so AWS terminates instances %s; maxSizeReduction: Gradual avoids that",
				plan.Path("maxSize"), *maxSize, live, plan.Manner(p.drains(plan.TerminatesInstances)))
		}
	}

	minChanged := size("minSize", minSize, p.have.MinSize)
	maxChanged := size("maxSize", maxSize, p.have.MaxSize)
	desiredChanged := size("desiredCapacity", desired, p.have.DesiredCapacity)
	unit, unitChanged := p.unit().Plan(p.ledger, &c.Delta)
	c.harm = plan.TerminatesInstances.If(unitChanged || min(ptr.Deref(desired, live), ptr.Deref(maxSize, live)) < live)
	if pool := p.have.WarmPool; pool != nil && maxChanged && *maxSize < plan.OrZero(p.have.MaxSize) {
		c.harm = max(c.harm, plan.TerminatesInstances.If(p.warmPoolSize(*pool, *maxSize) < p.have.WarmPoolSize))
	}
	c.apply = func(in *updateInput) {
		// AWS checks each bound against the other, so they travel together.
		if minChanged || maxChanged {
			if in.MinSize = p.want.MinSize; !lent.Max {
				in.MaxSize = maxSize
			}
		}
		if desiredChanged {
			in.DesiredCapacity = desired
		}
		if unitChanged {
			in.DesiredCapacityType = unit
		}
	}
	if desiredChanged && maxChanged && *maxSize > plan.OrZero(p.have.MaxSize) {
		c.pieces = raisingFirst(c, maxSize)
	}
	return c
}

// raisingFirst splits a higher maximum from the other sizes. AWS always takes it alone, and it ends no instance.
func raisingFirst(sizes part, maxSize *int32) []part {
	raise := part{apply: func(in *updateInput) { in.MaxSize = maxSize }}
	i := slices.IndexFunc(sizes.Changes, func(c plan.Change) bool { return c.Path == plan.Path("maxSize") })
	raise.Changes, sizes.Changes = []plan.Change{sizes.Changes[i]}, slices.Delete(slices.Clone(sizes.Changes), i, i+1)
	return []part{raise, sizes}
}

// showMaxSize sets MaxSizeApplied.
func (p *planning) showMaxSize(in Input, result Result) {
	switch spec := &in.Spec.ForProvider; {
	case result.MaxSizeHeld:
		p.SetCondition(v1beta1.TypeMaxSizeApplied, corev1.ConditionFalse, "WaitingForScaleIn", fmt.Sprintf(
			"%s is %d, but the live size is %d: the maximum follows that size down", plan.Path("maxSize"), *spec.MaxSize,
			plan.OrZero(in.Group.DesiredCapacity)))
		p.HurryIf(clients.Own, true)
	case spec.MaxSizeReduction == v1beta1.MaxSizeReductionGradual:
		p.SetCondition(v1beta1.TypeMaxSizeApplied, corev1.ConditionTrue, "Applied", "")
	default:
		p.RemoveCondition(v1beta1.TypeMaxSizeApplied)
	}
}
