package stack

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// Wakes stands where a controller's queue would, and shows who was woken.
type Wakes struct {
	source wake.Queue
	queue  workqueue.TypedRateLimitingInterface[reconcile.Request]
}

// NewWakes returns a Wakes that works until ctx ends.
func NewWakes(ctx context.Context) *Wakes {
	w := &Wakes{queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())}
	_ = w.source.Start(ctx, w.queue) // It cannot fail.
	context.AfterFunc(ctx, w.queue.ShutDown)
	return w
}

// Target returns the target of that name.
func (w *Wakes) Target(name string) wake.Target {
	return w.source.Target(types.NamespacedName{Name: name})
}

// Take returns the names woken since the last Take.
func (w *Wakes) Take() []string {
	var names []string
	for w.queue.Len() > 0 {
		req, _ := w.queue.Get()
		w.queue.Done(req)
		names = append(names, req.Name)
	}
	return names
}
