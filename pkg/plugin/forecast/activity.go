package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// endings gives the status in which each active refresh ends, if all goes well.
var endings = map[types.InstanceRefreshStatus]types.InstanceRefreshStatus{
	types.InstanceRefreshStatusPending:            types.InstanceRefreshStatusSuccessful,
	types.InstanceRefreshStatusInProgress:         types.InstanceRefreshStatusSuccessful,
	types.InstanceRefreshStatusBaking:             types.InstanceRefreshStatusSuccessful,
	types.InstanceRefreshStatusCancelling:         types.InstanceRefreshStatusCancelled,
	types.InstanceRefreshStatusRollbackInProgress: types.InstanceRefreshStatusRollbackSuccessful,
}

func (r *Region) writeRefresh(input any) any {
	switch in := input.(type) {
	case *autoscaling.StartInstanceRefreshInput:
		started := sdk.To[types.InstanceRefresh](in)
		started.Status, started.StartTime = types.InstanceRefreshStatusInProgress, new(time.Now())
		r.refreshes.edit(in.AutoScalingGroupName, func(all *[]types.InstanceRefresh) {
			started.InstanceRefreshId = new(Unknown(fmt.Sprintf("refresh %d", len(*all)+1)))
			*all = append([]types.InstanceRefresh{started}, *all...)
		})
		return &autoscaling.StartInstanceRefreshOutput{InstanceRefreshId: started.InstanceRefreshId}
	case *autoscaling.CancelInstanceRefreshInput:
		r.setRefreshStatus(*in.AutoScalingGroupName, types.InstanceRefreshStatusCancelling)
		return &autoscaling.CancelInstanceRefreshOutput{}
	case *autoscaling.RollbackInstanceRefreshInput:
		r.setRefreshStatus(*in.AutoScalingGroupName, types.InstanceRefreshStatusRollbackInProgress)
		return &autoscaling.RollbackInstanceRefreshOutput{}
	}
	return nil
}

func (r *Region) setRefreshStatus(name string, status types.InstanceRefreshStatus) {
	if all := slices.Clone(r.Refreshes(name)); len(all) > 0 {
		all[0].Status = status
		r.refreshes.set(name, &all)
	}
}

// Advance lets AWS finish what it is doing to a group, and says whether there was anything.
func (r *Region) Advance(name string) bool {
	g := r.Group(name)
	if g == nil {
		return false
	}
	if g.Status != "" {
		r.groups.set(name, nil)
		return true
	}
	return r.endRefresh(name, g) || r.scaleIn(name, g)
}

func (r *Region) endRefresh(name string, g *Group) bool {
	all := r.Refreshes(name)
	if len(all) == 0 {
		return false
	}
	ending, active := endings[all[0].Status]
	succeeds := ending == types.InstanceRefreshStatusSuccessful
	if !active || succeeds && slices.Contains(g.SuspendedProcesses, "InstanceRefresh") {
		return false
	}
	r.setRefreshStatus(name, ending)
	if succeeds {
		r.groups.edit(&name, func(g *Group) {
			r.update(g, sdk.To[autoscaling.UpdateAutoScalingGroupInput](all[0].DesiredConfiguration))
		})
	}
	return true
}

func (r *Region) scaleIn(name string, g *Group) bool {
	if slices.Contains(g.SuspendedProcesses, "Terminate") {
		return false
	}
	surplus := Surplus(g)
	next := *g
	next.Members = replaced(g.Members, func(i sdk.Instance) bool {
		return i.State.Leaving() && !i.State.Retained || !i.Protected && slices.Contains(surplus, i)
	})
	if next.WarmPoolSize = WarmPoolSize(g); g.WarmPoolStatus != "" {
		next.WarmPool, next.WarmPoolStatus, next.WarmPoolSize = nil, "", 0
	}
	if len(next.Members) == len(g.Members) && next.WarmPoolSize == g.WarmPoolSize && g.WarmPoolStatus == "" {
		return false
	}
	counts := plan.OrZero(g.Instances)
	counts.Total, counts.Terminating, counts.TerminatingWait = int32(len(next.Members)), 0, 0
	next.Instances, next.HealthyCapacity = &counts, new(min(plan.OrZero(g.HealthyCapacity), plan.OrZero(g.DesiredCapacity)))
	r.groups.set(name, &next)
	return true
}

// Live returns a group's instances, other than those that are leaving it.
func Live(g *Group) []sdk.Instance {
	return replaced(plan.OrZero(g).Members, func(i sdk.Instance) bool { return i.State.Leaving() })
}

// InStandby says whether an instance is outside the group's capacity.
func InStandby(i sdk.Instance) bool { return i.State.Stage == sdk.Standby }

// Surplus returns the most instances that can go before a group is down to its desired capacity.
func Surplus(g *Group) []sdk.Instance {
	counted := slices.DeleteFunc(Live(g), InStandby)
	slices.SortStableFunc(counted, func(a, b sdk.Instance) int {
		if a.Protected != b.Protected {
			return map[bool]int{true: 1, false: -1}[a.Protected]
		}
		return cmp.Compare(a.Weight, b.Weight)
	})
	over := -plan.OrZero(plan.OrZero(g).DesiredCapacity)
	for _, i := range counted {
		over += i.Weight
	}
	n := 0
	for ; n < len(counted) && counted[n].Weight <= over; n++ {
		over -= counted[n].Weight
	}
	return counted[:n]
}

// WarmPoolSize returns how many of a warm pool's instances AWS keeps.
func WarmPoolSize(g *Group) int32 {
	if g == nil || g.WarmPool == nil {
		return 0
	}
	prepared := ptr.Deref(g.WarmPool.MaxGroupPreparedCapacity, -1)
	if prepared < 0 {
		prepared = plan.OrZero(g.MaxSize)
	}
	return min(g.WarmPoolSize, max(plan.OrZero(g.WarmPool.MinSize), prepared-plan.OrZero(g.DesiredCapacity)))
}
