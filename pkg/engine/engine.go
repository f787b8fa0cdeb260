// Package engine observes, plans and applies for one managed resource. It has no
// Kubernetes client: its caller gives it the resource, and stores the Outcome.
//
// A reconcile is Prepare, then Apply if there are steps. Plan alone is a preview.
package engine

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/clock"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// A Resource is a managed resource of this provider.
type Resource interface {
	resource.ModernManaged
	GetManagedStatus() *xpv2.ManagedResourceStatus
	GetResourceStatus() *v1beta1.ResourceStatus
}

// A Resolver writes the value of each reference into its field, and returns what
// belongs in status.references. Previous is what the status holds now.
type Resolver interface {
	Resolve(ctx context.Context, fields []reference.Field, previous []v1beta1.ResolvedReference) ([]v1beta1.ResolvedReference, error)
}

// A RecordStore keeps the record across a crash.
type RecordStore interface {
	// SaveRecord returns once the record is stored. It fails if the resource has
	// changed since it was read, so that no call is made for an outdated spec.
	SaveRecord(ctx context.Context, r plan.Record) error
}

// SameName returns the other resources of the kind and namespace that have an AWS name.
// They include those that were orphaned a short while ago, and must not be modified.
type SameName func(ctx context.Context, awsName string) ([]Resource, error)

// Env is what an engine works with. Plan needs neither Store, TryLock nor Log.
type Env struct {
	Reader   *clients.Reader
	Resolver Resolver
	Store    RecordStore
	Clock    clock.PassiveClock
	Timing   clients.Timing

	// SameName may be nil, and then nothing is handed over.
	SameName SameName

	// ClusterID is part of the owner tag.
	ClusterID string

	// Memory is what the resource's earlier reconciles left.
	Memory *Memory

	// TryLock says whether this reconcile may write to the named AWS resource now. If
	// not, the caller must reconcile again later. It may be called more than once.
	TryLock func(name string) bool

	// Warn records a warning at once, before the call that it is about.
	Warn func(event.Event)

	// Log gets one line for each AWS write.
	Log logging.Logger
}

// A Kind is one kind of managed resource: R is its API type, S the type of its
// status, and W the client that writes to AWS.
type Kind[R Resource, S, W any] struct {
	// Name is the Kubernetes kind.
	Name string

	// Region returns a resource's AWS region.
	Region func(R) string

	// Status returns a resource's status.
	Status func(R) *S

	// ShownName returns the AWS name in a resource's status.
	ShownName func(R) string

	// Writer returns an account's client.
	Writer func(*clients.Account) W

	// SecondOpinion asks another AWS operation than the sweep's whether the AWS resource exists.
	SecondOpinion func(ctx context.Context, a *clients.Account, name string) (bool, error)

	// BeforeHarm lists the sources that must be fresh before a step ends instances.
	BeforeHarm []string

	// Plan reads AWS, fills in the observation and conditions, and plans: creation if
	// the AWS resource is missing, deletion if the resource is deleted, else an update.
	Plan func(context.Context, *Planning[R, S, W]) (plan.Plan[W], error)
}

// An Engine serves one reconcile of one resource, which it never changes.
type Engine[R Resource, S, W any] struct {
	Env

	kind     Kind[R, S, W]
	Resource R

	// Name is the AWS resource's, and Owner is our value of its owner tag.
	Name, Owner string

	// These say what the management policies allow.
	MayCreate, MayUpdate, MayDelete bool

	Deleting bool

	// Settled is true if, when the reconcile began, AWS had had time to list all of our writes.
	Settled bool
}

// New returns the engine for one reconcile of mg.
func New[R Resource, S, W any](kind Kind[R, S, W], mg R, env Env) *Engine[R, S, W] {
	return &Engine[R, S, W]{
		Env: env, kind: kind, Resource: mg,
		Name: AWSName(mg), Owner: ownerTag(mg, env.ClusterID),
		MayCreate: v1beta1.MayCreate(mg), MayUpdate: v1beta1.MayUpdate(mg), MayDelete: v1beta1.MayDelete(mg),
		Deleting: meta.WasDeleted(mg),
		Settled:  !env.Clock.Now().Before(env.Memory.settledAt),
	}
}

// AWSName returns what a resource is called in AWS.
func AWSName(mg Resource) string { return cmp.Or(meta.GetExternalName(mg), mg.GetName()) }

// Orphaning says whether the resource is deleted, and the AWS resource is to stay.
func (e *Engine[R, S, W]) Orphaning() bool { return e.Deleting && !e.MayDelete }

// ObservesOnly says whether a resource's management policies forbid every write.
func ObservesOnly(mg Resource) bool {
	return !v1beta1.MayCreate(mg) && !v1beta1.MayUpdate(mg) && !v1beta1.MayDelete(mg)
}
