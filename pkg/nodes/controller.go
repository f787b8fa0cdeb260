// Package nodes looks after groups whose instances are Kubernetes nodes. It drains a node when a
// replacement orders that, or while its instance waits in our termination hook. It also finds out
// whether new nodes are usable, and how the moved pods fare on them. It watches for Spot notices,
// scheduled events and dead nodes.
//
// It is a controller of its own, so that a drain goes on whatever holds the group's
// engine back. The engine assigns it the groups that are ours, and shows its reports.
// Nothing here needs to outlive a crash: AWS, the Node and the status hold it all.
package nodes

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/prometheus/client_golang/prometheus"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

const (
	controllerName = "nodes"
	workers        = 32
)

// Options are what the controller works with.
type Options struct {
	Manager ctrl.Manager
	Log     logging.Logger
	Clock   clock.PassiveClock
	Timing  clients.Timing
	Pool    *clients.Pool
	Secrets *secrets.Cache
	Metrics prometheus.Registerer
	// Warnings is where event queues leave Spot warnings.
	Warnings *Warnings
}

// A Controller serves all groups that have nodes. For any other group it does nothing.
type Controller struct {
	Options
	groups    client.Reader
	ownConfig *rest.Config
	events    event.Recorder
	metrics   *metrics
	queue     wake.Queue
	assigned  assignments
	clusters  *clusters
	// held counts the instances that wait in our hooks, in all groups.
	held    atomic.Int64
	started sync.Once

	mu       sync.Mutex
	memories map[types.NamespacedName]*memory
}

// Setup returns a controller that starts with the first group that has nodes. Until then
// the provider is spared its workers, and the timer of its queue.
func Setup(o Options) (*Controller, error) {
	mgr := o.Manager
	o.Log = o.Log.WithValues("controller", controllerName)
	c := &Controller{
		Options: o, groups: mgr.GetCache(), ownConfig: mgr.GetConfig(),
		// Deprecated, but Crossplane grants providers events in the core API group only.
		events:   event.NewAPIRecorder(mgr.GetEventRecorderFor(controllerName)),
		clusters: newClusters(o.Timing),
		memories: map[types.NamespacedName]*memory{},
	}
	c.metrics = newMetrics(&c.assigned)
	if err := o.Metrics.Register(c.metrics); err != nil {
		return nil, fmt.Errorf("cannot register the metrics of nodes: %w", err)
	}
	if err := mgr.Add(manager.RunnableFunc(c.clusters.closeWith)); err != nil {
		return nil, fmt.Errorf("cannot add the connections to clusters: %w", err)
	}
	return c, nil
}

// start adds the controller to the manager. That fails only if the manager is stopping.
func (c *Controller) start() {
	err := ctrl.NewControllerManagedBy(c.Manager).Named(controllerName).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		WatchesRawSource(assignedGroups{c}).
		Complete(c)
	if err != nil {
		c.Log.Info("Cannot start the controller", "error", err)
	}
}

// Reconcile moves one group's drains and joins on by a step. It never waits for a pod or a node.
func (c *Controller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	target := c.queue.Target(req.NamespacedName)
	// The cache learns of a pause before the engine can withdraw the work.
	latest := &v1beta1.AutoScalingGroup{}
	err := c.groups.Get(ctx, req.NamespacedName, latest, client.UnsafeDisableDeepCopy)
	work := c.assigned.work(req.NamespacedName)
	switch {
	case kerrors.IsNotFound(err):
		return c.cleanUp(ctx, target), nil
	case err != nil:
		return reconcile.Result{}, fmt.Errorf("cannot get the group: %w", err)
	case meta.IsPaused(latest) || engine.ObservesOnly(latest):
		c.forget(target)
	case work == nil && meta.WasDeleted(latest):
		c.Pool.Forget(target) // The connection stays for cleanUp.
	case work == nil:
		c.forget(target)
	case work.Resource.UID == latest.UID:
		r := c.begin(target, work)
		r.orders.Still = r.orders.Still || work.Failed || r.orders.For != Intent(latest)
		r.run(ctx)
		return r.result(), nil
	}
	return reconcile.Result{}, nil
}

// cleanUp takes our marks off the nodes of a resource that is gone. No resource is left to
// record a failure on, so each node is tried once.
func (c *Controller) cleanUp(ctx context.Context, target wake.Target) reconcile.Result {
	if m := c.memory(target); m != nil && m.cluster != nil {
		r := &reconciliation{
			Controller: c, memory: m, target: target, now: c.Clock.Now(), log: c.Log.WithValues("resource", target.String()),
		}
		if r.view = m.cluster.view(m.arn, nil); r.unmarkAll(ctx) {
			return reconcile.Result{RequeueAfter: time.Millisecond}
		}
	}
	c.forget(target)
	return reconcile.Result{}
}

func (c *Controller) memory(t wake.Target) *memory {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.memories[t.NamespacedName]
}

// forget lets go of all that is kept or read for a group.
func (c *Controller) forget(t wake.Target) {
	c.mu.Lock()
	m := c.memories[t.NamespacedName]
	delete(c.memories, t.NamespacedName)
	c.mu.Unlock()
	if m == nil {
		return
	}
	for _, d := range m.drains {
		d.stopWatch()
	}
	c.held.Add(-m.heldCount)
	c.clusters.leave(t)
	c.Secrets.Forget(t)
	c.Pool.Forget(t)
}
