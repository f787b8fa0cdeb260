package rollout

import (
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// inLaterWave says whether other groups can be in a lower wave.
func (r *rollout) inLaterWave() bool {
	return plan.OrZero(plan.OrZero(r.want.InstanceRefresh).Sequence).Wave > 0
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
	r := newRollout(in)
	if !r.inLaterWave() {
		return false, false
	}
	pending := r.record.State == stateDue || r.record.State == stateInPlace
	isNew := r.target != r.record.Target && (r.target != r.out.Launch || r.record.State != stateSuccessful && r.record.State != "")
	return pending || isNew || r.retryAsked() || r.restartAsked(), pending && !r.paused() && r.delayLeft() <= 0
}

// A Wave says whether the lower waves of a group's sequence let it start.
type Wave struct {
	// Blocker words the group to wait for. It is empty if there is none.
	Blocker string

	// NextWindow is set if the lower waves wait for nothing but windows. It is the first that opens.
	NextWindow time.Time
	// Lower lists the groups of the lower waves.
	Lower []LowerGroup

	// Followed is true if the sequence has a later wave. It is known only of an empty group.
	Followed bool

	// Confirmed is true if the API server, and not only a cache, shows no blocker.
	Confirmed bool

	// Delay is how long the lower waves get to learn of a change that this group learnt of first.
	Delay time.Duration
}

// A LowerGroup is a group in a lower wave.
type LowerGroup struct {
	Name string

	// Stopped is true while its rollout is failed or aborted.
	Stopped bool

	plan.Trials
}
