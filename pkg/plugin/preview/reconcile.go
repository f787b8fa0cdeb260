package preview

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

const (
	// maxReconciles is far more than any change takes.
	maxReconciles = 40

	// idleReconciles is how often the engine may ask for time alone before it counts as finished.
	idleReconciles = 3

	// tick is the time between two reconciles, which outlasts every wait in timing.
	tick = 3 * time.Second
)

// timing is short, so that the preview's clock stays near the real one, which schedules depend on.
var timing = clients.Timing{Poll: time.Second, FirstRetry: time.Second, MaxRetry: time.Second, Lag: time.Second}

// A steppedClock moves only when it is told to.
type steppedClock struct{ now time.Time }

func (c *steppedClock) Now() time.Time                  { return c.now }
func (c *steppedClock) Since(t time.Time) time.Duration { return c.now.Sub(t) }

func (p *preview) planItem(ctx context.Context, it *item) {
	switch mg := it.resource.DeepCopyObject().(type) {
	case *v1beta1.AutoScalingGroup:
		before := *mg.Status.DeepCopy()
		it.calendar, _ = rollout.NewCalendar(mg.Spec.ForProvider.InstanceRefresh, time.Now()) // The engine reports an error in it.
		newRun(p, it, group.NewKind(resolver{p, mg}, nil), mg).finish(ctx)
		addReplacements(it, before, mg, p.regions[it.Region].Group(it.ExternalName))
	case *v1beta1.LaunchTemplate:
		before := plan.OrZero(mg.Status.Image)
		newRun(p, it, template.NewKind(resolver{p, mg}), mg).finish(ctx)
		it.noteImages(plan.OrZero(mg.Spec.ForProvider.ImageFrom), before, plan.OrZero(mg.Status.Image))
	}
}

func (it *item) noteImages(from v1beta1.ImageFrom, before, after v1beta1.ImageStatus) {
	if taken := plan.OrZero(after.Current); taken.ID != "" && taken.ID != plan.OrZero(before.Current).ID && it.getsVersion() {
		it.note("imageFrom leads to the image %s", template.DescribeImage(taken))
		// An image that was recalled or excluded is left at once. Any other first passes through the waves.
		last := plan.OrZero(before.Current).ID
		recalled := before.FromParameter && !slices.ContainsFunc(after.History, func(i v1beta1.Image) bool { return i.ID == last })
		it.takesHeldImage = !recalled && !slices.Contains(from.Exclude, last)
		if held := plan.OrZero(before.Waiting); held.ID == taken.ID && held.WaitingFor != "" {
			it.note("it is taken once these have finished with the last one: %s", held.WaitingFor)
		}
	}
	if next := after.Waiting; next != nil {
		it.note("the image %s is not old enough until %s", template.DescribeImage(next.Image), stamp(next.DueTime.Time))
	}
}

// A run reconciles one resource against the forecast until nothing is left to do.
type run[R engine.Resource, O, W any] struct {
	*item

	kind   engine.Kind[R, O, W]
	mg     R
	env    engine.Env
	clock  *steppedClock
	region *forecast.Region
	target wake.Target

	// tried holds the steps that were run. One that comes again was refused.
	tried   map[string]bool
	refusal error
}

func newRun[R engine.Resource, O, W any](p *preview, it *item, kind engine.Kind[R, O, W], mg R) *run[R, O, W] {
	clock, cluster := &steppedClock{now: time.Now()}, resolver{p, mg}
	it.resource = mg
	return &run[R, O, W]{
		item: it, kind: kind, mg: mg, clock: clock, region: p.regions[it.Region], tried: map[string]bool{},
		target: new(wake.Queue).Target(client.ObjectKeyFromObject(mg)),
		env: engine.Env{
			Resolver: cluster, Store: cluster, SameName: cluster.sameName, ClusterID: p.clusterID(mg),
			Clock: clock, Timing: timing, Memory: engine.NewMemory(mg, clock.now.Add(-tick), timing.Lag),
			TryLock: func(string) bool { return true }, Warn: func(event.Event) {}, Log: logging.NewNopLogger(),
		},
	}
}

func (r *run[R, O, W]) finish(ctx context.Context) {
	owned, idle := engine.OwnsSomething(r.mg), 0
	for range maxReconciles {
		r.env.Reader = &clients.Reader{Account: r.region.Account, Target: r.target, Every: 24 * time.Hour, Wait: true}
		e := engine.New(r.kind, r.mg, r.env)
		switch out := e.Prepare(ctx); {
		case out.Verdict == engine.Pending:
		case r.hasNewSteps(out):
			r.store(out)
			r.apply(ctx, e, out)
			idle = 0
		default:
			r.store(out)
			if idle++; r.advance(out) {
				idle = 0
			} else if out.RequeueAt.IsZero() || idle == idleReconciles {
				r.conclude(out, owned)
				return
			}
		}
		r.clock.now = r.clock.now.Add(tick)
	}
	r.fail(errors.New("AWS's answers do not agree with each other yet; try again in a moment"))
}

func stepKey[W any](s plan.Step[W]) string { return s.Action + s.Operation + plan.Digest(s.Changes) }

func (r *run[R, O, W]) hasNewSteps(out engine.Outcome[O, W]) bool {
	return slices.Contains([]engine.Verdict{engine.Create, engine.Update, engine.Delete}, out.Verdict) &&
		slices.ContainsFunc(out.Steps, func(s plan.Step[W]) bool { return !r.tried[stepKey(s)] })
}

// store does what the controller does with an outcome, and keeps its events.
func (r *run[R, O, W]) store(out engine.Outcome[O, W]) {
	r.kind.Write(out, r.mg)
	for _, e := range out.Events {
		if e.Type == event.TypeWarning {
			r.warn("%s", e.Message)
		} else {
			r.note("%s", e.Message)
		}
	}
}

// apply runs the steps against the forecast, and lists those that reach it.
func (r *run[R, O, W]) apply(ctx context.Context, e *engine.Engine[R, O, W], out engine.Outcome[O, W]) {
	out.Steps = slices.Clone(out.Steps)
	for i, s := range out.Steps {
		isNew := !r.tried[stepKey(s)]
		r.tried[stepKey(s)] = true
		out.Steps[i].Call = func(ctx context.Context, w W) error {
			before := r.region.Group(r.ExternalName)
			err := s.Call(ctx, w)
			if err == nil && isNew {
				r.addWrite(s.Operation, s.Action, s.Changes, r.region)
				if g, ok := r.resource.(*v1beta1.AutoScalingGroup); ok {
					addDisruptions(r.item, g, s, before, r.region)
				}
			}
			return err
		}
	}
	out = e.Apply(ctx, out)
	r.kind.Write(out, r.mg)
	r.refusal = out.Err
}

// advance lets a window open, or AWS finish a refresh or a scale-in, that the provider may be waiting for.
func (r *run[R, O, W]) advance(out engine.Outcome[O, W]) bool {
	g, ok := r.resource.(*v1beta1.AutoScalingGroup)
	if !ok || out.Verdict == engine.Gone || !v1beta1.MayUpdate(g) && !meta.WasDeleted(g) {
		return false
	}
	reason := g.GetCondition(v1beta1.TypeRolledOut).Reason
	if opening := rollout.NextWindow(g); reason == v1beta1.ReasonWaitingForWindow && opening != nil && !meta.WasDeleted(g) {
		r.notBefore = opening.Time
		g.Spec.ForProvider.InstanceRefresh.Windows, g.Spec.ForProvider.InstanceRefresh.Freezes = nil, nil
		r.note("its rollout waits for the window that opens at %s", stamp(r.notBefore))
		return true
	}

	live, refreshes := r.region.Group(r.ExternalName), r.region.Refreshes(r.ExternalName)
	advanced := r.region.Advance(r.ExternalName)
	if advanced && !r.rolls && !meta.WasDeleted(g) && len(refreshes) > 0 && rollout.Active(refreshes[0].Status) {
		r.note("an instance refresh is under way, and the plan shows what is left once it has ended")
		if reason != v1beta1.ReasonWaitingForOtherRefresh && reason != v1beta1.ReasonPaused {
			addRunningRefresh(r.item, g, live, refreshes[0])
		}
	}
	return advanced
}

// conclude words what the last outcome leaves undone.
func (r *run[R, O, W]) conclude(out engine.Outcome[O, W], owned bool) {
	err, rolledOut := out.Err, r.mg.GetCondition(v1beta1.TypeRolledOut)
	if len(out.Steps) > 0 {
		err = cmp.Or(r.refusal, err)
	}
	switch {
	case err == nil:
	case onlyTheRollout(err):
		r.warn("%s", err) // A rollout that failed earlier is no fault of these manifests.
	default:
		r.fail(awsread.WithRemedy(err, r.Region))
	}

	r.gone = out.Verdict == engine.Gone
	planned := out.Verdict == engine.UpToDate || out.Verdict == engine.Waiting || out.Exists && r.Error == ""
	if planned && !meta.WasDeleted(r.mg) {
		r.Unapplied = r.changes(out.Drift, r.region)
	}
	blocked := r.explainHeld(rolledOut)

	switch {
	case r.wrote("CreateAutoScalingGroup") || r.wrote("CreateLaunchTemplate"):
		r.Action = report.Create
	case len(r.Writes) > 0 && meta.WasDeleted(r.mg) && v1beta1.MayDelete(r.mg):
		r.Action = report.Delete
	case len(r.Writes) > 0 && !owned && setsOwner(r.Writes[0]):
		r.Action = report.Adopt
	case len(r.Writes) > 0:
		r.Action = report.Update
	case blocked || len(r.Unapplied) > 0 && v1beta1.MayUpdate(r.mg):
		r.Action = report.Wait
	case r.gone && v1beta1.MayDelete(r.mg):
		r.note("nothing in AWS is its own, so only the resource goes")
	}
}

// onlyTheRollout says whether all that is wrong is where a rollout stands.
func onlyTheRollout(err error) bool {
	if list, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(list.Unwrap(), func(err error) bool { return !onlyTheRollout(err) })
	}
	_, ok := errors.AsType[rollout.Standing](err)
	return ok
}

func setsOwner(w report.Write) bool {
	return slices.ContainsFunc(w.Changes, func(c report.Change) bool { return strings.Contains(c.Path, plan.OwnerTag) })
}

// explainHeld quotes the conditions that will say why something waits. It returns true if that needs a person.
func (r *run[R, O, W]) explainHeld(rolledOut xpv2.Condition) bool {
	if meta.WasDeleted(r.mg) {
		c := r.mg.GetCondition(v1beta1.TypeDeletionBlocked)
		blocked := !r.gone && c.Status == corev1.ConditionTrue
		if blocked {
			r.warn("%s: %s", c.Type, c.Message)
		}
		return blocked
	}
	if c := r.mg.GetCondition(v1beta1.TypeRecordReadable); c.Status == corev1.ConditionFalse {
		r.warn("%s", c.Message)
	}
	if c := r.mg.GetCondition(v1beta1.TypeChangesHeld); c.Reason == v1beta1.ReasonUndrained {
		r.warn("%s", c.Message)
		return true
	}
	if len(r.Unapplied) == 0 {
		return false
	}
	if !v1beta1.MayUpdate(r.mg) {
		r.note("spec.managementPolicies does not allow Update, so these differences are only reported in status.drift")
		return false
	}
	for _, c := range []xpv2.Condition{
		r.mg.GetCondition(v1beta1.TypeChangesHeld), r.mg.GetCondition(v1beta1.TypeMaxSizeApplied), rolledOut,
	} {
		if c.Message != "" && !slices.Contains(r.Warnings, c.Message) && c.Reason != v1beta1.ReasonOutdatedInstances {
			r.note("%s", c.Message)
		}
	}
	if g, ok := r.resource.(*v1beta1.AutoScalingGroup); ok && rolledOut.Reason == v1beta1.ReasonPaused {
		r.warn("the rollout is paused; once resumed, it replaces up to %s",
			report.Count(int(outdatedOr(g, plan.OrZero(g.Status.AtProvider.Instances).Total)), "instance"))
	}
	return false
}
