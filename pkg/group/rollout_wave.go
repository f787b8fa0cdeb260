package group

import (
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// inLaterWave says whether other groups can be in a lower wave.
func (p *planner) inLaterWave() bool {
	return plan.OrZero(plan.OrZero(p.want.InstanceRefresh).Sequence).Wave > 0
}

func (r *rollout) noticed() int64 {
	if !r.inLaterWave() {
		return 0
	}
	return r.Now.UnixMilli()
}

// delayLeft is how long the lower waves still have to learn of the target.
func (r *rollout) delayLeft() time.Duration {
	if r.record.Target != r.target {
		return r.Wave.Delay
	}
	return min(r.Wave.Delay-r.Now.Sub(time.UnixMilli(r.record.Noticed)), r.Wave.Delay)
}

// AwaitsWave says whether a group in a later wave may have a rollout to start, and whether
// only the lower waves can still hold that back.
func AwaitsWave(in Input) (may, ready bool) {
	if in.Spec.ForProvider.InstanceRefresh == nil {
		return false, false
	}
	p := newPlanner(in)
	if !p.inLaterWave() {
		return false, false
	}
	r := &rollout{planner: p, target: p.launchDigest(), record: &p.ledger.Next.Refresh}
	r.recall()
	pending := r.record.State == stateOwed || r.record.State == stateInPlace
	isNew := r.target != r.record.Target && (r.target != p.ledger.Next.Launch || r.record.State != stateSuccessful && r.record.State != "")
	return pending || isNew || r.retryAsked(), pending && !p.paused() && r.delayLeft() <= 0
}
