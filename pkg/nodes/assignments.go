package nodes

import (
	"context"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// assignments is where the engines leave work, and the controller leaves reports.
type assignments struct {
	mu      sync.Mutex
	entries map[types.NamespacedName]*entry
}

type entry struct {
	// engine wakes the group's own controller.
	engine wake.Target
	work   *Work
	report *Report
}

// For returns the controller as one group's engine sees it. t is woken when the report changes.
func (c *Controller) For(t wake.Target) Link { return groupHandle{c, t} }

// Withdraw stops the work on a group whose engine cannot run.
func (c *Controller) Withdraw(t wake.Target) { c.For(t).Assign(nil) }

// A groupHandle is one group's share of the assignments.
type groupHandle struct {
	*Controller
	engine wake.Target
}

func (d groupHandle) Assign(work *Work) {
	if work != nil {
		d.started.Do(d.start)
	}
	own := d.queue.Target(d.engine.NamespacedName)
	if d.assigned.assign(d.engine, work) || work == nil && d.memory(own) != nil {
		own.Wake()
	}
}

func (d groupHandle) Report() *Report {
	d.assigned.mu.Lock()
	defer d.assigned.mu.Unlock()
	if e := d.assigned.entries[d.engine.NamespacedName]; e != nil {
		return e.report
	}
	return nil
}

// assign says whether the work has changed.
func (b *assignments) assign(t wake.Target, work *Work) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.entries[t.NamespacedName]
	switch {
	case work == nil:
		delete(b.entries, t.NamespacedName)
		return e != nil
	case e == nil || !sameGroup(e.work, work):
		if b.entries == nil {
			b.entries = map[types.NamespacedName]*entry{}
		}
		b.entries[t.NamespacedName] = &entry{engine: t, work: work}
		return true
	case work.Orders == nil:
		work.Orders, work.Failed = e.work.Orders, work.Failed || e.work.Failed
	}
	before := e.work
	e.work = work
	return before.Account != work.Account || before.Resource.Generation != work.Resource.Generation ||
		before.Failed != work.Failed || !reflect.DeepEqual(before.Orders, work.Orders)
}

func sameGroup(a, b *Work) bool { return a.Resource.UID == b.Resource.UID && a.ARN == b.ARN }

func (b *assignments) work(key types.NamespacedName) *Work {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.entries[key]; e != nil {
		return e.work
	}
	return nil
}

// publish stores the report on a piece of work, and wakes the engine if it is news.
func (b *assignments) publish(key types.NamespacedName, work *Work, report *Report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.entries[key]; e != nil && sameGroup(e.work, work) && !reflect.DeepEqual(e.report, report) {
		e.report = report
		e.engine.Wake()
	}
}

func (b *assignments) reports() []*Report {
	b.mu.Lock()
	defer b.mu.Unlock()
	var all []*Report
	for _, e := range b.entries {
		if e.report != nil {
			all = append(all, e.report)
		}
	}
	return all
}

// assignedGroups is the controller's one source of requests.
type assignedGroups struct{ *Controller }

// Start also queues the work that was assigned before the controller started.
func (a assignedGroups) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	err := a.queue.Start(ctx, queue)
	a.assigned.mu.Lock()
	defer a.assigned.mu.Unlock()
	for key := range a.assigned.entries {
		a.queue.Target(key).Wake()
	}
	return err
}

func (assignedGroups) String() string { return "assigned groups" }
