// Package wake lets whatever a resource depends on (a Secret, a reference, an
// AWS sweep) ask for that resource to be reconciled again.
package wake

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// A Queue is one controller's work queue. The zero value is ready to be passed
// to the controller as a source.
type Queue struct {
	mu    sync.RWMutex
	queue workqueue.TypedRateLimitingInterface[reconcile.Request]
}

// Start implements controller-runtime's source.Source.
func (q *Queue) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queue = queue
	return nil
}

// Target returns the handle that wakes the named resource.
func (q *Queue) Target(name types.NamespacedName) Target {
	return Target{queue: q, NamespacedName: name}
}

// A Target is one resource of one controller. It is comparable, so it can key a map.
type Target struct {
	types.NamespacedName

	queue *Queue
}

// Wake queues the resource. It never blocks. Before the controller has started
// it does nothing, because a starting controller reconciles everything.
func (t Target) Wake() {
	t.queue.mu.RLock()
	defer t.queue.mu.RUnlock()
	if t.queue.queue != nil {
		t.queue.queue.Add(reconcile.Request{NamespacedName: t.NamespacedName})
	}
}
