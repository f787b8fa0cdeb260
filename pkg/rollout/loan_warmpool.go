package rollout

import (
	"cmp"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A warm pool's instances keep their source, and a spare would come from there. AWS cannot be asked
// to end them, so the pool is emptied through its own settings, and then filled again.

func (a *account) ownPool() (pool *v1beta1.WarmPool) {
	if a.loan.Pool != "" && a.group.WarmPool != nil {
		_ = json.Unmarshal([]byte(a.loan.Pool), &pool) // flushPool wrote it.
	}
	return pool
}

func (a *account) poolIsEmptied() bool {
	pool := plan.OrZero(a.group.WarmPool)
	return plan.OrZero(pool.MinSize) == 0 && pool.MaxGroupPreparedCapacity != nil && *pool.MaxGroupPreparedCapacity == 0
}

// flushPool says whether the pool has no old instance left.
func (a *account) flushPool() bool {
	pool := a.group.WarmPool
	switch {
	case pool == nil || a.group.WarmPoolSize == 0:
		return true
	case a.loan.Pool == "":
		a.open()
		own, _ := json.Marshal(pool) // API types always encode.
		a.loan.Pool = string(own)
		fallthrough
	case a.copied.Pool == "":
		a.recheckAt(a.now)
	case !a.poolIsEmptied():
		empty := *pool
		empty.MinSize, empty.MaxGroupPreparedCapacity = new(int32(0)), new(int32(0))
		a.steps = append(a.steps, a.putPool("empty the warm pool of its old instances", empty))
	}
	return false
}

func (a *account) refillPool() {
	pool := a.ownPool()
	if pool == nil {
		a.loan.Pool = ""
		return
	}
	pool.MinSize, pool.MaxGroupPreparedCapacity = cmp.Or(pool.MinSize, new(int32(0))), cmp.Or(pool.MaxGroupPreparedCapacity, new(int32(-1)))
	s := a.putPool("put the warm pool's settings back", *pool)
	s.Succeeded = editLoan(func(loan *plan.Loan) { loan.Pool = "" })
	a.steps = append(a.steps, s)
}

func (a *account) putPool(action string, pool v1beta1.WarmPool) step {
	in := sdk.To[*autoscaling.PutWarmPoolInput](pool)
	in.AutoScalingGroupName = &a.name
	return plan.NewStep(action, Writer.PutWarmPool, in)
}
