package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// An account keeps the books of what a replacement borrows from a group. No call carries a desired
// capacity, and others write the size at any time. In doubt the group ends one instance too large.
type account struct {
	name  string
	group *sdk.Group
	spec  *v1beta1.AutoScalingGroupParameters

	loan *plan.Loan
	// copied is the loan as the stored status has it.
	copied plan.Loan

	now     time.Time
	lag     time.Duration
	settled bool

	// unsure is true while AWS may not show the last call yet.
	unsure bool
	// spareRemoved is true if someone else has just been seen to lower the size that had our spare in it.
	spareRemoved bool

	steps   []step
	recheck time.Duration
}

// Lent tells the planner which of the group's settings are not the group's own for now.
type Lent struct {
	Min, Max bool

	// Spare is to be added to a declared desired capacity. With Unsure, that is not to be sent at all.
	Spare  int32
	Unsure bool

	// MaxAwaitsScaleIn is true if the maximum is back as far as the live size allows.
	MaxAwaitsScaleIn bool

	// Pool has the warm pool's own settings, while it is being emptied.
	Pool *v1beta1.WarmPool
}

func (a *account) size() int32 { return plan.OrZero(a.group.DesiredCapacity) }

// base is the size that the group would have without us.
func (a *account) base() int32 { return a.size() - a.loan.Spare }

func (a *account) declaredSize() *int32 {
	if a.spec.ScalingMode == v1beta1.ScalingModeExternal {
		return nil
	}
	return a.spec.DesiredCapacity
}

// active returns the instances that are neither leaving nor ended by us.
func (a *account) active() []sdk.Instance {
	return slices.DeleteFunc(slices.Clone(a.group.Members), func(i sdk.Instance) bool {
		return i.State.Leaving() || i.State.Warm || a.loan.Ended.Has(i.ID)
	})
}

// reached says whether a time has come. If not, the group is planned again when it does.
func (a *account) reached(at time.Time) bool {
	if a.now.Before(at) {
		a.recheckAt(at)
	}
	return !a.now.Before(at)
}

func (a *account) recheckAt(at time.Time) {
	if in := max(at.Sub(a.now), time.Millisecond); a.recheck == 0 || in < a.recheck {
		a.recheck = in
	}
}

// update brings the loan up to date with what AWS shows.
func (a *account) update() {
	if !a.loan.Open {
		return
	}
	switch c := a.loan.Call; {
	case !c.Sent:
	case a.shows(c):
		book(a.loan, c, a.now)
	case !a.settled:
		// A decrement cannot be repeated safely, so only a read that is late enough shows that it was not made.
		a.unsure = true
		a.recheckAt(a.now.Add(a.lag / 4))
		return
	}
	a.loan.Call = plan.Call{}

	stillThere := func(i sdk.Instance) bool { return a.loan.Ended.Has(i.ID) && !i.State.Leaving() }
	recent := a.now.Sub(time.UnixMilli(a.loan.At)) < a.lag
	if a.unsure = recent && (a.size() != a.loan.Size || slices.ContainsFunc(a.group.Members, stillThere)); recent {
		a.recheckAt(time.UnixMilli(a.loan.At).Add(a.lag))
	} else {
		a.loan.Ended = a.loan.Ended.Keep(func(id string) bool {
			return slices.ContainsFunc(a.group.Members, func(i sdk.Instance) bool { return i.ID == id && i.State.Leaving() })
		})
	}
	if !a.unsure {
		a.followOthers()
	}
}

// shows says whether a call has had its effect.
func (a *account) shows(c plan.Call) bool {
	switch c.Kind {
	case plan.AddSpare:
		return plan.OrZero(a.group.MinSize) == c.Size
	case plan.CancelSpare:
		return plan.OrZero(a.group.MaxSize) == c.Size
	default:
		return !slices.ContainsFunc(a.group.Members, func(i sdk.Instance) bool { return i.ID == c.Instance && !i.State.Leaving() })
	}
}

// book enters a call that AWS has carried out.
func book(loan *plan.Loan, c plan.Call, now time.Time) {
	loan.Size, loan.Spare, loan.At, loan.Call = c.Size, c.Spare, now.UnixMilli(), plan.Call{}
	switch c.Kind {
	case plan.EndInstance:
		loan.Ended = loan.Ended.With(c.Instance)
	case plan.AddSpare:
		loan.Min.Set, loan.Min.Held = c.Size, true
	default:
	}
	if most := maxFor(*loan, c); most != nil {
		loan.Max.Set, loan.Max.Held = *most, true
	}
}

// maxFor returns the maximum that a call sets, if it sets one.
func maxFor(loan plan.Loan, c plan.Call) *int32 {
	switch {
	case c.Kind == plan.CancelSpare:
		return &c.Size
	case c.Kind != plan.AddSpare || c.Size <= loan.Max.Own:
		return nil
	case loan.Max.Held:
		return new(max(c.Size, loan.Max.Set))
	}
	return &c.Size
}

// followOthers takes in what the spec, the autoscaler or a person has changed.
func (a *account) followOthers() {
	loan, least, most := a.loan, plan.OrZero(a.group.MinSize), plan.OrZero(a.group.MaxSize)
	base := a.base()
	a.spareRemoved = loan.Spare > 0 && a.size() < loan.Size
	if declared := a.declaredSize(); declared != nil {
		base, a.spareRemoved = *declared, a.spareRemoved && a.size() < *declared+loan.Spare
	} else if a.size() != loan.Size {
		// The autoscaler writes from a cache, so its size may or may not count our spare.
		loan.Spare, base = 0, a.size()
	}
	if declared := a.spec.MaxSize; declared != nil && *declared != loan.Max.Own {
		// A lower maximum waits if only our spare is above it.
		if loan.Max = (plan.Bound{Own: *declared}); *declared >= base && *declared < min(base+loan.Spare, most+1) {
			loan.Max.Set, loan.Max.Held = most, true
		}
	}
	if a.settled {
		loan.Min.Held = loan.Min.Held && least == loan.Min.Set
		loan.Max.Held = loan.Max.Held && most != loan.Max.Own && most >= min(loan.Max.Own, loan.Max.Set) &&
			most <= max(loan.Max.Own, loan.Max.Set)
		if !loan.Min.Held {
			loan.Min = plan.Bound{Own: least}
		}
		if !loan.Max.Held {
			loan.Max = plan.Bound{Own: *cmp.Or(a.spec.MaxSize, &most)}
		}
	}
	loan.Min.Own, loan.Size = *cmp.Or(a.spec.MinSize, &loan.Min.Own), a.size()
	if a.declaredSize() != nil {
		loan.Spare = max(min(loan.Spare, max(most, loan.Max.Own)-base), 0)
	} else {
		loan.Spare = max(min(loan.Spare, a.size()-loan.Min.Own), 0)
	}
}

// awaitAWS says why no decision can rest on the group's size, if so.
func (a *account) awaitAWS() *Standing {
	if declared := a.declaredSize(); a.unsure || declared != nil && *declared != a.base() {
		return busy("waiting for AWS to show the group's size")
	}
	return nil
}

func (a *account) open() {
	if !a.loan.Open {
		*a.loan = plan.Loan{
			Open: true, Size: a.size(),
			Min: plan.Bound{Own: *cmp.Or(a.spec.MinSize, a.group.MinSize)}, Max: plan.Bound{Own: *cmp.Or(a.spec.MaxSize, a.group.MaxSize)},
		}
	}
}

// call makes a call once the stored status has a copy of it. What is to be put back is then known even without the record.
func (a *account) call(c plan.Call, doing *Standing) *Standing {
	a.open()
	expected := func(b plan.Bound, live *int32) bool {
		return plan.OrZero(live) == b.Own || plan.OrZero(live) == b.Set || b.Held
	}
	switch {
	case a.loan.Min.Held || a.loan.Max.Held && a.loan.Max.Set < a.loan.Max.Own:
		return doing // That bound is put back first.
	case !expected(a.loan.Min, a.group.MinSize) || !expected(a.loan.Max, a.group.MaxSize):
		a.recheckAt(a.now.Add(a.lag / 4)) // Someone has changed it, unless the read is stale.
		return doing
	}
	if a.loan.Call = c; a.copied.Call != c {
		a.recheckAt(a.now)
		return doing
	}
	s, now := a.stepFor(c), a.now
	s.Before = editLoan(func(loan *plan.Loan) { loan.Call.Sent = true })
	s.Rejected = editLoan(func(loan *plan.Loan) { loan.Call.Sent = false })
	s.Succeeded = editLoan(func(loan *plan.Loan) { book(loan, c, now) })
	a.steps = append(a.steps, s)
	return doing
}

func (a *account) stepFor(c plan.Call) step {
	in := &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &a.name, MaxSize: maxFor(*a.loan, c)}
	switch c.Kind {
	case plan.AddSpare:
		in.MinSize = &c.Size
		return plan.NewStep(fmt.Sprintf("raise the minimum size to %d for a spare instance", c.Size), Writer.UpdateAutoScalingGroup, in)
	case plan.CancelSpare:
		return plan.NewStep("give up the spare capacity that AWS did not launch", Writer.UpdateAutoScalingGroup, in)
	default:
	}
	s := plan.NewStep("terminate the drained instance "+c.Instance, Writer.TerminateInstanceInAutoScalingGroup,
		&autoscaling.TerminateInstanceInAutoScalingGroupInput{
			InstanceId: &c.Instance, ShouldDecrementDesiredCapacity: new(c.Size < a.size()),
		}, once)
	s.Denied = editRefresh(func(r *plan.Refresh) {
		r.Replacement.Run.Denied = "AWS does not allow the provider autoscaling:TerminateInstanceInAutoScalingGroup"
	})
	return s
}

func editLoan(edit func(*plan.Loan)) func(*plan.Record) {
	return editRefresh(func(r *plan.Refresh) { edit(&r.Replacement.Loan) })
}

// lowestMax is the maximum to put back. One below the live size would make AWS end instances.
func (a *account) lowestMax() int32 { return max(a.loan.Max.Own, a.size()) }

// owes says whether a setting is yet to be put back, and can be.
func (a *account) owes() bool {
	return a.loan.Min.Held || a.loan.Max.Held && a.loan.Max.Set != a.lowestMax() || a.loan.Pool != ""
}

// repay puts the minimum back at once, and the maximum when no spare needs it.
func (a *account) repay(running bool) {
	loan, in := a.loan, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &a.name}
	if !loan.Open || loan.Call.Kind != "" {
		return
	}
	if a.copied.Call.Kind != "" {
		// Without the record, the bound that the last call set would be the only sign that it was made.
		a.recheckAt(a.now)
		return
	}
	if loan.Min.Held {
		in.MinSize = new(loan.Min.Own)
	}
	if loan.Max.Held && loan.Max.Set != a.lowestMax() && (loan.Max.Set < loan.Max.Own || !a.unsure && (loan.Spare == 0 || !running)) {
		in.MaxSize = new(a.lowestMax())
	}
	if in.MinSize != nil || in.MaxSize != nil {
		s := plan.NewStep("put the group's bounds back", Writer.UpdateAutoScalingGroup, in)
		s.Succeeded = editLoan(func(loan *plan.Loan) {
			loan.Min.Held = false
			if in.MaxSize != nil {
				if loan.Max.Held = *in.MaxSize != loan.Max.Own; loan.Max.Held {
					loan.Max.Set = *in.MaxSize
				}
			}
		})
		a.steps = append(a.steps, s)
	}
	switch {
	case running || a.owes() || loan.Max.Held || loan.Spare > 0 || a.unsure:
	case a.settled:
		*loan = plan.Loan{}
	default:
		a.recheckAt(a.now.Add(a.lag))
	}
}

func (a *account) lent() Lent {
	// A stale read can show a bound that has been put back.
	isLent := func(b plan.Bound, live *int32) bool {
		return b.Held || a.loan.Call.Sent || !a.settled && b.Set > 0 && b.Set == plan.OrZero(live)
	}
	return Lent{
		Min: isLent(a.loan.Min, a.group.MinSize), Max: isLent(a.loan.Max, a.group.MaxSize), Spare: a.loan.Spare, Unsure: a.unsure,
		MaxAwaitsScaleIn: a.loan.Max.Held && a.loan.Spare == 0 && !a.owes() && a.loan.Call.Kind == "", Pool: a.ownPool(),
	}
}

// Repay returns the steps that put back what a replacement borrowed from a group whose resource is being deleted. Spares stay.
func Repay(name string, spec *v1beta1.AutoScalingGroupParameters, g *sdk.Group, record plan.Refresh) []plan.Step[Writer] {
	a := account{
		name: name, group: g, spec: spec, loan: &record.Replacement.Loan, settled: true, now: time.UnixMilli(record.Replacement.Loan.At),
	}
	if a.update(); a.loan.Max.Held {
		a.loan.Max.Set = plan.OrZero(g.MaxSize) // No record is stored now, so only AWS shows what was done.
	}
	if a.poolIsEmptied() {
		a.refillPool()
	}
	a.repay(false)
	return a.steps
}
