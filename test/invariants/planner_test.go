package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/group"
)

// maxPasses is far more than any plan takes to converge.
const maxPasses = 60

// TestPlanner has no clock or API server in it, so a failure repeats and shrinks.
// Policies, ownership, references and stale reads are the controller's business.
func TestPlanner(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := scenarios.Draw(t, "scenario")
		if s.Group.foreign() {
			s.Group = absent
		}
		c := newCloud(t.Context(), s)
		if err := errors.Join(newRunner(c).play(s), errors.Join(c.violations...)); err != nil {
			t.Fatalf("%v\n\n%s", err, c.report())
		}
	})
}

// A runner is the least that can run plans: it reads, plans, and keeps the record.
type runner struct {
	*cloud

	account *clients.Account
	target  wake.Target
	spec    groupSpec
	record  plan.Record
}

func newRunner(c *cloud) *runner {
	c.owner = "team/" + subjectName
	r := &runner{cloud: c, target: new(wake.Queue).Target(types.NamespacedName{Name: subjectName})}
	// The poll only spaces reads here: read asks for each one.
	pool := clients.NewPool(c.ctx, clients.Timing{Poll: 80 * time.Microsecond, FirstRetry: time.Hour, MaxRetry: time.Hour}, 1e6)
	r.account = pool.Account(r.target, credentials.Identity{Key: "planner", Config: inProcess(c, c.accessKey())})
	return r
}

func (r *runner) play(s scenario) error {
	if err := r.furnish(); err != nil {
		return err
	}
	for _, round := range s.Rounds {
		for _, st := range round.Steps {
			r.locked(func() { r.take(st) })
			for range (st.Calls + 2) / 3 {
				if _, err := r.reconcile(); err != nil {
					return err
				}
				r.sim.Advance(300 * time.Millisecond)
			}
		}
		r.locked(r.calm)
		if err := r.converge(); err != nil {
			return err
		}
	}
	return r.leaks()
}

func (r *runner) take(st step) {
	// A throttle would only make the limiter sleep.
	if f := st.Fault; f != nil && f.On == awsWrite && f.Kind != throttle {
		r.faults = append(r.faults, *f)
	}
	switch {
	case st.Group != nil:
		r.spec = withIDs(*st.Group, r.templateIDs)
		w := groupWish(*st.Group)
		w.policies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
		r.edit(r.group, w)
		r.group.saw(w.generation)
	case st.Outsider != nil:
		r.meddle(*st.Outsider)
	}
	r.group.deleting = st.Delete
}

func (r *runner) converge() error {
	idle := 0
	var verdict error
	for range maxPasses {
		wrote, err := r.reconcile()
		if err != nil {
			return err
		}
		r.locked(func() {
			r.pass()
			if verdict = r.leaks(); !r.group.deleting {
				verdict = r.converged()
			}
		})
		if idle++; wrote || verdict != nil {
			idle = 0
		}
		if idle == 2 {
			r.locked(r.settle)
			return nil
		}
	}
	return cmp.Or(verdict, fmt.Errorf("invariant 1: still writing after %d passes", maxPasses))
}

func read[T any](r *runner, c *clients.Cache[T]) (*T, error) {
	_, _ = c.Get(r.target, subjectName, time.Hour) // This only starts the watch.
	defer c.Forget(r.target)
	if err := c.Refresh(r.ctx, subjectName); err != nil {
		return nil, err
	}
	return c.Get(r.target, subjectName, time.Hour)
}

func readList[T any](r *runner, c *clients.Cache[[]T], into *[]T) error {
	list, err := read(r, c)
	*into = plan.OrZero(list)
	return err
}

func (r *runner) reconcile() (wrote bool, err error) {
	result, err := r.plan()
	if err != nil {
		return false, err
	}
	r.record = result.Record
	var failed []string
	for _, s := range result.Steps {
		if !slices.ContainsFunc(s.Needs, func(action string) bool { return slices.Contains(failed, action) }) {
			r.run(r.ctx, s, &failed)
		}
	}
	r.locked(func() { r.crashed = false })
	return len(result.Steps) > 0, nil
}

func (r *runner) plan() (group.Result, error) {
	in := group.Input{Name: subjectName, Owner: r.owner, Spec: *r.spec.DeepCopy(), Record: r.record, Now: r.sim.Now(), Lag: timing.Lag, Settled: true, Have: map[string]bool{}}
	g, err := read(r, r.account.Groups)
	switch {
	case err != nil, g == nil && r.group.deleting:
		return group.Result{}, err
	case g == nil:
		return group.Create(in)
	}
	if in.Group = *g; r.group.deleting {
		return group.Delete(in, true), nil
	}
	in.Adopting = r.group.origin == adopted && !r.group.stamped
	for a := r.account; err == nil; {
		result := group.Update(in)
		if len(result.Wants) == 0 {
			return result, nil
		}
		source := result.Wants[0]
		switch in.Have[source] = true; source {
		case group.SourceHooks:
			err = readList(r, a.Hooks, &in.Hooks)
		case group.SourcePolicies:
			err = readList(r, a.Policies, &in.Policies)
		case group.SourceSchedules:
			err = readList(r, a.Schedules, &in.Schedules)
		case group.SourceNotifications:
			err = readList(r, a.Notifications, &in.Notifications)
		case group.SourceRefreshes:
			err = readList(r, a.Refreshes, &in.Refreshes)
		}
	}
	return group.Result{}, err
}

func (r *runner) run(ctx context.Context, s plan.Step[group.Writer], failed *[]string) {
	edit := func(change func(*plan.Record)) {
		r.locked(func() {
			if change != nil && !r.crashed {
				r.record = r.record.Clone()
				change(&r.record)
			}
		})
	}
	edit(s.Before)
	err := s.Call(ctx, r.account.AutoScaling)
	if clients.Rejected(err) {
		edit(s.Rejected)
	}
	switch {
	case err == nil:
		edit(s.Succeeded)
	case clients.Invalid(err) && len(s.Parts) > 0:
		for _, part := range s.Parts {
			r.run(ctx, part, failed)
		}
	default:
		*failed = append(*failed, s.Action)
	}
}
