// Package enginetest runs the engine on one resource that is held in memory, with no
// API server and on the simulator's clock.
package enginetest

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// A Driver stands where the controller and the API server would.
type Driver[R engine.Resource, O, W any] struct {
	// Resource is the stored resource, which a test may edit between reconciles.
	Resource R

	// Crashed, if set, says whether the provider has crashed in this reconcile. It then
	// stores nothing more, and loses its memory.
	Crashed func() bool
	// Resolver resolves references. By default there are none.
	Resolver engine.Resolver

	ctx     context.Context
	kind    engine.Kind[R, O, W]
	account *clients.Account
	target  wake.Target
	env     engine.Env
}

// A GroupDriver drives an AutoScalingGroup.
type GroupDriver = Driver[*v1beta1.AutoScalingGroup, v1beta1.AutoScalingGroupStatus, group.Writer]

// New returns a driver that reaches the simulator through cfg.
func New[R engine.Resource, O, W any](
	ctx context.Context, kind engine.Kind[R, O, W], mg R, cfg aws.Config, sim *awssim.Sim, timing clients.Timing,
) *Driver[R, O, W] {
	d := &Driver[R, O, W]{
		Resource: mg, Resolver: noReferences{}, Crashed: func() bool { return false },
		ctx: ctx, kind: kind, target: new(wake.Queue).Target(client.ObjectKeyFromObject(mg)),
	}
	// This poll only spaces the reads that the engine asks for. Nothing is swept.
	pool := clients.NewPool(ctx, clients.Timing{Poll: 80 * time.Microsecond, FirstRetry: time.Hour, MaxRetry: time.Hour}, 1e6)
	d.account = pool.Account(d.target, credentials.Identity{Key: "engine", Config: cfg})
	d.env = engine.Env{
		Store: d, Clock: simClock{sim}, Timing: timing,
		TryLock: func(string) bool { return true }, Warn: func(event.Event) {}, Log: logging.NewNopLogger(),
	}
	d.Restart()
	return d
}

// Restart loses what the provider keeps in memory.
func (d *Driver[R, O, W]) Restart() {
	d.env.Memory = engine.NewMemory(d.Resource, d.env.Clock.Now(), d.env.Timing.Lag)
}

// Plan returns the engine's preview.
func (d *Driver[R, O, W]) Plan() engine.Outcome[O, W] {
	defer d.forgetReads()
	return d.newEngine().Plan(d.ctx)
}

// Reconcile runs the engine once, from new reads, and stores its outcome.
func (d *Driver[R, O, W]) Reconcile() engine.Outcome[O, W] {
	defer d.forgetReads()
	e := d.newEngine()
	out := e.Prepare(d.ctx)
	if out.Verdict == engine.Pending {
		return out
	}
	// The managed reconciler stores these two, and the engine reads them after a restart.
	if out.NeedsFinalizer {
		meta.AddFinalizer(d.Resource, managed.FinalizerName)
	}
	if out.Verdict == engine.Create {
		meta.SetExternalCreatePending(d.Resource, d.env.Clock.Now())
	}
	if out.Verdict == engine.Create || out.Verdict == engine.Update || out.Verdict == engine.Delete {
		out = e.Apply(d.ctx, out)
	}
	if d.Crashed() {
		d.Restart()
	} else {
		d.kind.Write(out, d.Resource)
	}
	return out
}

// SaveRecord implements engine.RecordStore.
func (d *Driver[R, O, W]) SaveRecord(_ context.Context, r plan.Record) error {
	if !d.Crashed() {
		meta.AddAnnotations(d.Resource, map[string]string{plan.RecordAnnotation: r.String()})
	}
	return nil
}

func (d *Driver[R, O, W]) newEngine() *engine.Engine[R, O, W] {
	env := d.env
	env.Resolver = d.Resolver
	env.Reader = &clients.Reader{Account: d.account, Target: d.target, Every: time.Hour, Wait: true}
	return engine.New(d.kind, d.Resource, env)
}

func (d *Driver[R, O, W]) forgetReads() {
	for _, cache := range d.account.Watches() {
		cache.Forget(d.target)
	}
}

type simClock struct{ *awssim.Sim }

func (c simClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

type noReferences struct{}

func (noReferences) Resolve(context.Context, []reference.Field, []v1beta1.ResolvedReference) ([]v1beta1.ResolvedReference, error) {
	return nil, nil
}
