package base

import (
	"cmp"
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// minPoll is the shortest interval that the poll-interval annotation can ask for.
const minPoll = time.Second

// A Pass is one reconcile of one resource.
type Pass[R Resource] struct {
	Env     *Env
	Target  wake.Target
	Account *clients.Account

	// Resource is the object whose status Look fills in. Its spec is never stored.
	Resource R

	// Name is the AWS resource's name, and Owner our value of its owner tag.
	Name, Owner string

	// Record is what was applied. It is empty if RecordUnreadable, or once Claim
	// has set Adopting.
	Record           plan.Record
	RecordUnreadable bool
	Adopting         bool

	// Deleting is true if the resource is being deleted, and the others say what
	// its management policies allow.
	Deleting, MayCreate, MayUpdate, MayDelete bool

	// Settled is true if, when the pass began, AWS had had the time to list all of our writes.
	Settled bool

	// stored is the resource as the API server has it.
	stored R
	memory *memory
	events event.Recorder

	sources  map[string]source
	creating bool
	release  func()
	stop     stop
	wrote    bool
	recheck  time.Time
}

// A source is a cache that a pass has read one name from.
type source struct {
	clients.Watch
	name string

	// ask queues a read if there is nothing to serve.
	ask func()
}

// A stop says how a pass ended before the managed reconciler's own end.
type stop int

const (
	notStopped stop = iota
	stoppedQuietly
	stoppedWithStatus
)

type passKey struct{}

func passOf[R Resource](ctx context.Context) *Pass[R] {
	p, _ := ctx.Value(passKey{}).(*Pass[R]) // Reconcile always sets it.
	return p
}

func (p *Pass[R]) begin(a *clients.Account) {
	mg := p.Resource
	policy := managed.NewManagementPoliciesResolver(true, mg.GetManagementPolicies())
	p.Account, p.Deleting, p.Settled = a, meta.WasDeleted(mg), !time.Now().Before(p.memory.settledAt)
	p.MayCreate, p.MayUpdate, p.MayDelete = policy.ShouldCreate(), policy.ShouldUpdate(), policy.ShouldDelete()
	p.Name, p.Owner = cmp.Or(meta.GetExternalName(mg), mg.GetName()), plan.Owner(mg.GetNamespace(), mg.GetName())

	request, _ := meta.GetReconcileRequest(mg)
	now := inputs{generation: mg.GetGeneration(), request: request, account: a}
	if before := p.memory.inputs; now != before {
		p.memory.inputs, p.memory.attempt = now, attempt{}
		if before.account != nil {
			// A person has acted. All sources go at once, since this pass ends at the first that is pending.
			for _, w := range a.Watches() {
				w.Invalidate(p.Name)
			}
		}
	}

	mg.GetManagedStatus().ObservedGeneration = mg.GetGeneration()
	p.readRecord()
}

// Read returns what a cache holds for name, or nil if AWS does not list it. The
// source "" is the resource itself, and other names match plan.Step's Source.
// Return its error from Look: clients.ErrPending then ends the pass quietly.
func Read[R Resource, T any](p *Pass[R], from string, c *clients.Cache[T], name string) (*T, error) {
	every := p.Env.Timing.Poll
	if d, ok := meta.GetPollInterval(p.Resource); ok {
		every = max(d, minPoll)
	}
	if p.sources == nil {
		p.sources = map[string]source{}
	}
	t := p.Target
	p.sources[from] = source{Watch: c, name: name, ask: func() { _, _ = c.Get(t, name, every) }}
	return c.Get(t, name, every)
}

// Resolve resolves references, and shows them in the status. Return its error
// from Look: it stops all writes.
func (p *Pass[R]) Resolve(ctx context.Context, fields []reference.Field) error {
	status := p.Resource.GetResourceStatus()
	var err error
	if status.References, err = p.Env.References.Resolve(ctx, p.Target, p.Resource, fields, status.References); err != nil {
		return &Problem{Reason: "CannotResolveResourceReferences", Err: err}
	}
	return nil
}

// RecheckIn asks for another pass even if nothing changes.
func (p *Pass[R]) RecheckIn(d time.Duration) {
	if at := time.Now().Add(d); p.recheck.IsZero() || at.Before(p.recheck) {
		p.recheck = at
	}
}

// awaitListing says whether a missing AWS resource may only be missing from a
// stale read. Believing that read would create it twice, or leak it on delete.
// Only a create of unknown outcome may be sent again at once, and only unchanged:
// another would replace the record of what the first applied.
func (p *Pass[R]) awaitListing(next plan.Record) bool {
	until := p.memory.mayAppearUntil
	unchanged := !p.Record.Owned && next.String() == p.Record.String()
	if unchanged && !p.Deleting || !time.Now().Before(until) {
		return false
	}
	p.sources[""].Hurry(p.Target, true)
	p.RecheckIn(time.Until(until))
	return true
}

func (p *Pass[R]) endTurn() {
	if p.release != nil {
		p.release()
	}
}

// result finishes a pass that was stopped, and replaces the managed reconciler's
// requeue wherever a read or a back-off of ours will wake the resource.
func (p *Pass[R]) result(ctx context.Context, result reconcile.Result, err error) (reconcile.Result, error) {
	if p.stop == stoppedWithStatus {
		if request := p.memory.inputs.request; request != "" {
			p.Resource.GetManagedStatus().LastHandledReconcileAt = request
		}
		if err = p.save(ctx); err == nil {
			err = p.saveStatus(ctx)
		}
	}
	switch {
	case kerrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: cacheLag / 5}, nil
	case err != nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	case p.stop == notStopped && !p.wrote && !result.IsZero():
		return result, nil
	case !p.recheck.IsZero():
		return reconcile.Result{RequeueAfter: max(time.Until(p.recheck), time.Millisecond)}, nil
	}
	return reconcile.Result{}, nil
}

func (p *Pass[R]) reads(w clients.Watch) bool {
	for _, s := range p.sources {
		if s.Watch == w {
			return true
		}
	}
	return false
}
