// Package eventqueue listens to the SQS queues of provider configs, and wakes the groups that
// their messages are about. It only saves time: the sweeps find all that a lost message would have told.
package eventqueue

import (
	"context"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// Options are what the listeners work with.
type Options struct {
	Timing      clients.Timing
	Credentials *credentials.Resolver
	Pool        *clients.Pool
	Warnings    *nodes.Warnings
	// EachGroup visits every group, which must not be modified.
	EachGroup func(context.Context, func(*v1beta1.AutoScalingGroup)) error
}

// A reconciler keeps one listener for each queue. It has one worker, and like any controller runs only in the leader.
type reconciler struct {
	Options
	ctx   context.Context // The listeners' lifetime.
	kube  client.Client
	queue wake.Queue
	// running is keyed by the config, which has no namespace if it is a ClusterProviderConfig.
	running map[types.NamespacedName]*listeners
}

// listeners are those of one generation of one config.
type listeners struct {
	uid        types.UID
	generation int64
	stop       context.CancelFunc
	all        []*listener
}

// Setup adds the controller. Its listeners end with ctx.
func Setup(ctx context.Context, mgr ctrl.Manager, o Options) error {
	r := &reconciler{Options: o, ctx: ctx, kube: mgr.GetClient(), running: map[types.NamespacedName]*listeners{}}
	edited := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	err := ctrl.NewControllerManagedBy(mgr).Named("eventqueues").
		Watches(&v1beta1.ClusterProviderConfig{}, &handler.EnqueueRequestForObject{}, edited).
		Watches(&v1beta1.ProviderConfig{}, &handler.EnqueueRequestForObject{}, edited).
		WatchesRawSource(&r.queue).
		Complete(r)
	if err != nil {
		return fmt.Errorf("cannot set up the controller of event queues: %w", err)
	}
	return nil
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	config, spec, status := newConfig(req.Namespace)
	if err := r.kube.Get(ctx, req.NamespacedName, config); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, fmt.Errorf("cannot get the provider config: %w", err)
	}
	if l := r.running[req.NamespacedName]; l != nil && (l.uid != config.GetUID() || l.generation != config.GetGeneration()) {
		l.stop()
		delete(r.running, req.NamespacedName)
	}
	before := status.DeepCopy()
	if len(spec.EventQueues) == 0 {
		status.Conditions = slices.DeleteFunc(status.Conditions,
			func(c xpv2.Condition) bool { return c.Type == v1beta1.TypeEventQueuesReadable })
	} else if c, known := r.listen(config, spec.EventQueues).condition(); known {
		status.SetConditions(c)
	}
	if status.Equal(&before.ConditionedStatus) {
		return reconcile.Result{}, nil
	}
	err := r.kube.Status().Update(ctx, config)
	if kerrors.IsConflict(err) {
		return reconcile.Result{RequeueAfter: emptySpacing}, nil
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

func newConfig(namespace string) (client.Object, *v1beta1.ProviderConfigSpec, *v1beta1.ProviderConfigStatus) {
	if namespace == "" {
		c := &v1beta1.ClusterProviderConfig{}
		return c, &c.Spec, &c.Status
	}
	c := &v1beta1.ProviderConfig{}
	return c, &c.Spec, &c.Status
}

// listen returns a config's listeners, and starts them if they do not run.
func (r *reconciler) listen(config client.Object, queues []v1beta1.EventQueue) *listeners {
	key := client.ObjectKeyFromObject(config)
	if r.running[key] == nil {
		ctx, stop := context.WithCancel(r.ctx)
		r.running[key] = &listeners{uid: config.GetUID(), generation: config.GetGeneration(), stop: stop}
		for _, q := range queues {
			l := &listener{Options: r.Options, queue: q, config: r.queue.Target(key), user: new(wake.Queue).Target(key)}
			r.running[key].all = append(r.running[key].all, l)
			go l.run(ctx)
		}
	}
	return r.running[key]
}

// condition is not known until a queue has failed, or all have answered.
func (l *listeners) condition() (c xpv2.Condition, known bool) {
	c = xpv2.Condition{
		Type: v1beta1.TypeEventQueuesReadable, Status: corev1.ConditionTrue, Reason: "Listening",
		ObservedGeneration: l.generation, LastTransitionTime: metav1.Now(),
	}
	var failures []string
	known = true
	for n, one := range l.all {
		failure := one.failure.Load()
		if known = known && failure != nil; plan.OrZero(failure) != "" {
			failures = append(failures, fmt.Sprintf("spec.eventQueues[%d]: %s", n, *failure))
		}
	}
	if len(failures) > 0 {
		c.Status, c.Reason, c.Message = corev1.ConditionFalse, "QueueFailed", v1beta1.BoundedList(failures, "; ", 5)
	}
	return c, known || len(failures) > 0
}
