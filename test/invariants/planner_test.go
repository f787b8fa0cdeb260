package invariants

import (
	"cmp"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

// maxReconciles is far more than any plan takes to converge.
const maxReconciles = 60

// TestPlanner runs the engine on the simulator's clock and with no API server, so a
// failure repeats and shrinks. Policies, references and stale reads are left to TestControllers.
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

// A runner plays a scenario against the engine.
type runner struct {
	*cloud

	driver *enginetest.GroupDriver
}

func newRunner(c *cloud) *runner {
	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: subjectName}}
	if c.owner = "team/" + subjectName; c.group.origin.named() {
		meta.SetExternalName(g, subjectName)
	}
	r := &runner{cloud: c, driver: enginetest.New(c.ctx, engine.Group(nil), g, inProcess(c, c.accessKey()), c.sim, timing)}
	r.driver.Crashed = func() (crashed bool) {
		c.locked(func() { crashed = c.crashed })
		return crashed
	}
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
	g := r.driver.Resource
	switch {
	case st.Group != nil:
		w := groupWish(*st.Group)
		w.policies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
		g.Spec, g.Generation = withIDs(*st.Group, r.templateIDs), g.Generation+1
		g.Spec.ManagementPolicies = w.policies
		r.edit(r.group, w)
		r.group.saw(w.generation)
	case st.Outsider != nil:
		r.meddle(*st.Outsider)
	}
	if r.group.deleting = st.Delete; st.Delete {
		g.DeletionTimestamp = new(metav1.NewTime(r.sim.Now()))
	}
}

func (r *runner) converge() error {
	idle := 0
	var verdict error
	for range maxReconciles {
		wrote, err := r.reconcile()
		if err != nil {
			return err
		}
		r.locked(func() {
			r.advance()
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
	return cmp.Or(verdict, fmt.Errorf("invariant 1: still writing after %d reconciles", maxReconciles))
}

// reconcile returns an error only if the engine could not plan. No read fails here, so it always should.
func (r *runner) reconcile() (wrote bool, err error) {
	out := r.driver.Reconcile()
	r.locked(func() { r.crashed = false })
	if out.Verdict == engine.Failed || out.Verdict == engine.Blocked {
		return false, out.Err
	}
	return out.Verdict == engine.Applied, nil
}
