package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/enginetest"
)

// maxReconciles is far more than any plan takes to converge.
const maxReconciles = 60

// TestPlanner runs the engine on the simulator's clock and with no API server, so a
// failure repeats and shrinks. Policies, references and finalizers are left to TestControllers.
func TestPlanner(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		if report, err := playPlanner(t.Context(), scenarios.Draw(t, "scenario")); err != nil {
			t.Fatalf("%v\n\n%s", err, report)
		}
	})
}

func playPlanner(ctx context.Context, s scenario) (report string, err error) {
	if s.Group.foreign() {
		s.Group = absent
	}
	c := newCloud(ctx, s)
	err = newRunner(c).play(s)
	return c.report(), errors.Join(append(c.violations, err)...)
}

// A runner plays a scenario against the engine.
type runner struct {
	*cloud

	driver *enginetest.GroupDriver

	// gone is true once the engine has let go of the deleted resource.
	gone bool
}

func newRunner(c *cloud) *runner {
	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: subjectName}}
	if c.owner = "team/" + subjectName; c.group.origin.named() {
		meta.SetExternalName(g, subjectName)
	}
	r := &runner{cloud: c}
	r.connect(g)
	return r
}

// connect starts an engine with the current credentials.
func (r *runner) connect(g *v1beta1.AutoScalingGroup) {
	r.driver = enginetest.New(r.ctx, group.NewKind(nil, nil), g, inProcess(r.cloud, r.accessKey()), r.sim, timing)
	r.driver.Crashed = func() (crashed bool) {
		r.locked(func() { crashed = r.crashed })
		return crashed
	}
}

func (r *runner) play(s scenario) error {
	if err := r.furnish(); err != nil {
		return err
	}
	for _, round := range s.Rounds {
		// A read that the engine no longer waits for can still arrive, so each step takes the lock.
		r.locked(func() {
			r.round = round
			r.note("a round starts: one read in %d is stale by %s", round.StaleEvery, round.StaleBy)
		})
		for _, st := range round.Steps {
			r.locked(func() { r.take(st) })
			for range (st.Calls + 2) / 3 {
				if _, err := r.reconcile(); err != nil {
					return err
				}
				r.sim.Advance(300 * time.Millisecond)
			}
		}
		if r.calm(); r.abroad {
			r.locked(func() { r.suffer(rotateKey) })
		}
		if err := r.converge(); err != nil {
			return err
		}
	}
	return r.leaks()
}

func (r *runner) take(st step) {
	// A throttle would only make the limiter sleep.
	if f := st.Fault; f != nil && f.On != kubeWrite && f.Kind != throttle {
		r.faults = append(r.faults, *f)
	}
	r.suffer(st.Mishap)
	g := r.driver.Resource
	switch {
	case st.Group != nil:
		w := groupWish(*st.Group)
		w.policies = xpv2.ManagementPolicies{xpv2.ManagementActionAll}
		g.Spec, g.Generation = withIDs(*st.Group, r.templateIDs), g.Generation+1
		g.Spec.ManagementPolicies = w.policies
		r.edit(r.group, w, st.Refused)
		r.group.saw(w.generation)
	case st.Outsider != nil:
		r.meddle(*st.Outsider)
	}
	if r.group.deleting = st.Delete; st.Delete {
		r.note("the user deletes the group")
		g.DeletionTimestamp, g.Generation = new(metav1.NewTime(r.sim.Now())), g.Generation+1
	}
}

func (r *runner) suffer(m mishap) {
	switch g := r.driver.Resource; m {
	case stripRecord, backUpRecord, restoreRecord:
		record := r.group.tamper(m, g.Annotations[plan.RecordAnnotation])
		if meta.RemoveAnnotations(g, plan.RecordAnnotation); record != "" {
			meta.AddAnnotations(g, map[string]string{plan.RecordAnnotation: record})
		}
		r.note("%s: %.160s", m, record)
	case rotateKey, switchAccount:
		r.newKey(m)
		r.connect(g)
	}
}

func (r *runner) converge() error {
	idle := 0
	var verdict error
	for range maxReconciles {
		out, err := r.reconcile()
		if err != nil {
			return err
		}
		r.locked(func() {
			r.advance()
			if verdict = r.leaks(); !r.group.deleting {
				verdict = r.converged()
			}
		})
		if verdict == nil && !r.gone && (r.group.deleting || out.Verdict != engine.UpToDate) {
			verdict = fmt.Errorf("invariant 1: the verdict stays %s: %w", out.Verdict, cmp.Or(out.Err, errors.New("no error")))
		}
		if idle++; verdict != nil {
			idle = 0
		}
		if idle == 2 {
			r.locked(r.settle)
			return nil
		}
	}
	return verdict
}

// reconcile returns an error only if the engine could not plan although every read worked.
func (r *runner) reconcile() (out group.Outcome, err error) {
	if r.gone {
		return out, nil
	}
	out = r.driver.Reconcile()
	r.locked(func() {
		r.note("verdict %s %v", out.Verdict, out.Err)
		if out.Verdict == engine.Failed && !r.readFailed && !r.lied && r.round.StaleEvery == 0 {
			err = fmt.Errorf("invariant 1: cannot plan: %w", out.Err)
		}
		r.gone, r.crashed, r.readFailed = out.Verdict == engine.Gone && !r.crashed, false, false
		r.rolledOut = string(r.driver.Resource.GetCondition(v1beta1.TypeRolledOut).Status)
	})
	return out, err
}
