package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	warmPoolField = "warmPool"
	preparedField = "warmPool.maxGroupPreparedCapacity"
)

var warmPoolFacet = facet{
	name: warmPoolField, before: (*planner).removeWarmPool, after: (*planner).putWarmPool,
	actions: actions("PutWarmPool", "DeleteWarmPool"),
}

func (p *planner) warmPoolLeaving() bool {
	return p.have.WarmPoolStatus == string(types.WarmPoolStatusPendingDelete)
}

func (p *planner) putWarmPool() {
	var d plan.Delta
	pool := p.want.WarmPool
	if p.ledger.Applied.Creating && p.have.WarmPool == nil && p.init.WarmPool != nil {
		pool = new(sdk.Overlay(*p.init.WarmPool, plan.OrZero(pool)))
	}
	if pool == nil {
		return
	}

	if own := p.Rollout.Lent.Pool; own != nil {
		p.have.WarmPool = own // A rollout is emptying it.
	}
	merged := p.warmPoolMembers(&d)
	if p.have.WarmPool == nil || p.warmPoolLeaving() {
		d, merged = plan.Delta{}, *pool
		d.Note(warmPoolField, plan.Show(pool), plan.Unset)
	}
	if p.want.WarmPool != nil {
		p.ledger.ClaimFor(plan.Key{Name: warmPoolField}, d.Changes, plan.Digest(p.have.WarmPool))
	}
	if !d.Changed() {
		return
	}
	switch s := finishing([]step{p.warmPoolStep(d, merged)})[0]; {
	case p.warmPoolLeaving():
		p.waitStep("until the old warm pool is gone", s)
	case p.refreshRuns():
		p.waitStep(untilRefreshEnds, s)
	case p.have.WarmPool == nil && (p.launch.Changed() || p.launch.held) && p.rulesOut(merged, p.liveSource()):
		p.waitStep("until the group has its new launch source", s)
	default:
		p.add(s)
	}
}

const untilPoolIsGone = "until the warm pool is gone"

func (p *planner) warmPoolGoing() bool {
	return p.have.WarmPool != nil && (p.warmPoolLeaving() || p.warmPoolRemoved())
}

// awaitWarmPool holds a launch source that AWS refuses beside a warm pool, while the pool is on its way out.
func (p *planner) awaitWarmPool(declared rollout.Source) {
	if p.warmPoolGoing() && p.launch.Changed() && p.rulesOut(*p.have.WarmPool, declared) {
		p.wait(untilPoolIsGone, p.launch.Changes...)
		p.launch = launch{changesUnits: p.launch.changesUnits, held: true}
	}
}

// rulesOut says whether AWS may refuse a warm pool beside a launch source. In doubt it
// says yes: whether a root volume is encrypted, as hibernation needs, depends on the image.
func (p *planner) rulesOut(pool v1beta1.WarmPool, s rollout.Source) bool {
	d := distributionOf(s.MixedInstancesPolicy)
	if weighted(s.Choices()) || buysSpot(d) || len(d.DistributionSegments) > 0 || pool.PoolState == string(types.WarmPoolStateHibernated) {
		return true
	}
	return slices.ContainsFunc(s.Choices(), func(c override) bool {
		data, known := p.versionData(c.LaunchTemplateSpecification)
		return !known || data.Spot || data.ParameterImage
	})
}

// warmPoolMembers returns the whole pool, since a put may reset what it leaves out.
func (p *planner) warmPoolMembers(d *plan.Delta) v1beta1.WarmPool {
	w, i, h := plan.OrZero(p.want.WarmPool), plan.OrZero(p.init.WarmPool), plan.OrZero(p.have.WarmPool)
	reuse := func(pool v1beta1.WarmPool) *bool { return plan.OrZero(pool.InstanceReusePolicy).ReuseOnScaleIn }

	var out v1beta1.WarmPool
	out.MinSize, _ = plan.Field[int32]{
		Name: "warmPool.minSize", Declared: w.MinSize, Initial: i.MinSize, Observed: h.MinSize, Default: new(int32(0)),
	}.Plan(p.ledger, d)
	out.MaxGroupPreparedCapacity, _ = plan.Field[int32]{
		Name: preparedField, Declared: w.MaxGroupPreparedCapacity, Initial: i.MaxGroupPreparedCapacity,
		Observed: h.MaxGroupPreparedCapacity, Default: new(int32(-1)),
	}.Plan(p.ledger, d)
	state, _ := plan.Field[string]{
		Name: "warmPool.poolState", Declared: plan.NonZero(w.PoolState), Initial: plan.NonZero(i.PoolState),
		Observed: plan.NonZero(h.PoolState), Default: new("Stopped"),
	}.Plan(p.ledger, d)
	reused, _ := plan.Field[bool]{
		Name: "warmPool.instanceReusePolicy.reuseOnScaleIn", Declared: reuse(w), Initial: reuse(i), Observed: reuse(h), Default: new(false),
	}.Plan(p.ledger, d)
	out.PoolState, out.InstanceReusePolicy = plan.OrZero(state), plan.NonZero(v1beta1.InstanceReusePolicy{ReuseOnScaleIn: reused})
	return out
}

func (p *planner) warmPoolStep(d plan.Delta, pool v1beta1.WarmPool) step {
	in := sdk.To[*autoscaling.PutWarmPoolInput](pool)
	in.AutoScalingGroupName = &p.Name
	s := plan.NewStep("put the warm pool", Writer.PutWarmPool, in)
	s.Changes, s.Succeeded = d.Changes, d.Release
	s.Harm = plan.TerminatesInstances.If(p.warmPoolSize(pool, plan.OrZero(p.have.MaxSize)) < p.have.WarmPoolSize)
	return s
}

// warmPoolSize is how many instances AWS keeps in a pool with these settings.
func (p *planner) warmPoolSize(pool v1beta1.WarmPool, maxSize int32) int32 {
	prepared := ptr.Deref(pool.MaxGroupPreparedCapacity, -1)
	if prepared == -1 {
		prepared = maxSize
	}
	return max(plan.OrZero(pool.MinSize), prepared-plan.OrZero(p.have.DesiredCapacity))
}

func (p *planner) warmPoolRemoved() bool {
	return p.want.WarmPool == nil && p.init.WarmPool == nil && p.ledger.Owns(plan.Key{Name: warmPoolField}, plan.Digest(p.have.WarmPool))
}

func (p *planner) removeWarmPool() {
	key := plan.Key{Name: warmPoolField}
	if p.warmPoolRemoved() {
		p.drainWarmPool()
		if !p.ledger.Next.Has(key) {
			p.ledger.Absent(key)
		}
	}
}

// drainWarmPool empties the pool, then deletes it. AWS's guide says that forcing that skips its hooks.
func (p *planner) drainWarmPool() {
	pool := p.have.WarmPool
	if pool == nil || p.warmPoolLeaving() {
		return
	}
	var d plan.Delta
	d.Note(warmPoolField, plan.Unset, plan.Show(pool))
	// Emptying the pool sets maxGroupPreparedCapacity to 0. Recording that field has
	// it reset if the pool is declared again before it is gone.
	key, capped := plan.Key{Name: warmPoolField}, plan.Key{Name: preparedField}
	p.ledger.Confirm(key)
	p.ledger.Confirm(capped)
	switch {
	case p.have.WarmPoolSize == 0:
		d.ReleaseAfter(p.ledger, key)
		s := plan.NewStep("delete the warm pool", Writer.DeleteWarmPool, &autoscaling.DeleteWarmPoolInput{AutoScalingGroupName: &p.Name})
		s.Changes, s.Succeeded = d.Changes, d.Release
		p.add(s)
	case plan.OrZero(pool.MinSize) == 0 && pool.MaxGroupPreparedCapacity != nil && *pool.MaxGroupPreparedCapacity == 0:
		p.wait("until its instances are gone", d.Changes...)
	case p.refreshRuns():
		p.wait(untilRefreshEnds, d.Changes...)
	default:
		empty := *pool
		empty.MinSize, empty.MaxGroupPreparedCapacity = new(int32(0)), new(int32(0))
		s := p.warmPoolStep(d, empty)
		// Once an alias points at a version that rules out a pool, AWS refuses even this put.
		// Force is then the only way out, and recordings of AWS show that it runs the hooks.
		forced := plan.NewStep("delete the warm pool", Writer.DeleteWarmPool,
			&autoscaling.DeleteWarmPoolInput{AutoScalingGroupName: &p.Name, ForceDelete: new(true)})
		forced.Changes, forced.Harm = s.Changes, s.Harm
		s.Parts = []step{forced}
		p.add(s)
	}
}
