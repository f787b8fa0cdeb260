package loop

import (
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// An image is how the nodes of one template version behave.
type image string

const (
	good       image = "good"
	neverJoins image = "never joins"
	keepsTaint image = "keeps a taint"
	breaksPods image = "breaks pods"
)

const (
	bootTime, podStartTime, labelTime = time.Minute, 20 * time.Second, 30 * time.Second
	joinTimeout, drainTimeout         = 10 * time.Minute, 15 * time.Minute
)

type node struct {
	types.Instance
	image    image
	launched time.Time
	// cordoned is when the drain began, or zero.
	cordoned time.Time
	marked   bool
	// blocked is true while a budget refuses every eviction of a Ready pod.
	blocked bool
	// need is set for a node that retires or is dead, and noticed once Spot is taking it back.
	need    nodes.Need
	noticed bool
	// evicted is true once the drain has moved a pod.
	evicted bool
}

func (n *node) dead() bool { return n.need.Reason == nodes.Repair }

type pod struct {
	// node is empty while the pod has none, and zone while it may run in any.
	node, zone string
	bound      time.Time
	// moved is true for a successor, until it has been Ready.
	moved bool
}

// A cluster stands in for the nodes' controller, and for the Kubernetes cluster behind it.
type cluster struct {
	now   time.Time
	nodes map[string]*node
	pods  []*pod
	// reclaimed lists the instances that have had a notice.
	reclaimed []string
	// onDrain, if set, is called when a node is cordoned.
	onDrain func()

	// work and report are lost with the provider.
	work   *nodes.Work
	orders nodes.Orders
	report *nodes.Report
}

func (c *cluster) Report() *nodes.Report { return c.report }

func (c *cluster) Assign(work *nodes.Work) {
	if c.work = work; work != nil && work.Orders != nil {
		for _, p := range c.pods {
			p.moved = p.moved && work.Orders.Run == c.orders.Run // Each run has its own baseline.
		}
		c.orders = *work.Orders
	} else if work != nil && work.Failed {
		c.orders.Still = true
	}
}

func (c *cluster) ids() []string { return slices.Sorted(maps.Keys(c.nodes)) }

func (c *cluster) joined(n *node) bool {
	return n.image != neverJoins && !n.dead() && c.now.Sub(n.launched) >= bootTime
}

func (c *cluster) takesPods(n *node) bool {
	return c.joined(n) && n.image != keepsTaint && n.cordoned.IsZero() && n.LifecycleState == types.LifecycleStateInService
}

func (c *cluster) ready(p *pod) bool {
	return p.node != "" && c.nodes[p.node].image != breaksPods && !c.nodes[p.node].dead() && c.now.Sub(p.bound) >= podStartTime
}

func (c *cluster) podsOn(id string) []*pod {
	return slices.DeleteFunc(slices.Clone(c.pods), func(p *pod) bool { return p.node != id })
}

func (c *cluster) down() int { return len(slices.DeleteFunc(slices.Clone(c.pods), c.ready)) }

// schedule prefers a node that is not to go, and then the emptiest.
func (c *cluster) schedule() {
	for _, p := range c.pods {
		p.moved = p.moved && !c.ready(p)
		if p.node != "" {
			continue
		}
		fits := slices.DeleteFunc(c.ids(), func(id string) bool {
			return !c.takesPods(c.nodes[id]) || p.zone != "" && p.zone != *c.nodes[id].AvailabilityZone
		})
		load := func(id string) int {
			if slices.Contains(c.orders.Old, id) {
				return 1000 + len(c.podsOn(id))
			}
			return len(c.podsOn(id))
		}
		if len(fits) > 0 {
			p.node, p.bound = slices.MinFunc(fits, func(a, b string) int { return load(a) - load(b) }), c.now
		}
	}
}

// obey carries out the orders, and reports.
func (c *cluster) obey() {
	if c.work == nil {
		return
	}
	o := c.orders
	r := &nodes.Report{Generation: c.work.Resource.Generation, WarmPoolAtRest: true}
	r.Checked, r.Run, r.Nodes, r.Needs = o.Due, o.Run, map[string]nodes.Facts{}, map[string]nodes.Need{}
	for _, id := range c.ids() {
		n := c.nodes[id]
		if n.need.Reason != "" {
			r.Needs[id] = n.need
		}
		drained := n.noticed || slices.ContainsFunc(o.Drains, func(d nodes.DrainOrder) bool { return d.InstanceID == id })
		if n.marked = drained || !o.Resting && slices.Contains(slices.Concat(o.Old, o.New), id); !drained {
			n.cordoned, n.evicted = time.Time{}, false
		} else if n.cordoned.IsZero() {
			if n.cordoned = c.now; c.onDrain != nil {
				c.onDrain()
			}
		}
		for _, p := range c.podsOn(id) {
			if n.noticed || drained && (n.dead() || !o.Still && (!n.blocked || o.Undo && !c.ready(p))) {
				p.node, p.moved, n.evicted = "", c.ready(p), true
			}
		}
		r.Nodes[id], r.Marked = c.factsOf(id, n), r.Marked || n.marked
	}
	for _, id := range c.reclaimed {
		if c.nodes[id] == nil {
			r.Nodes[id] = nodes.Facts{Interrupted: true, Drained: true}
		}
	}
	for _, p := range c.pods {
		isNew := slices.Contains(o.New, p.node)
		switch r.Tried = r.Tried || isNew && c.ready(p); {
		case c.ready(p):
		case isNew && c.now.Sub(p.bound) >= joinTimeout:
			r.Blame = "pods are not Ready on new nodes"
		case p.moved && !o.Undo:
			r.Unproven, r.Homeless = "not Ready: web", r.Homeless || p.node == ""
		}
	}
	c.report = r
}

func (c *cluster) factsOf(id string, n *node) nodes.Facts {
	pods := c.podsOn(id)
	f := nodes.Facts{Ready: c.joined(n), Pods: len(pods), ServingSince: n.launched, Interrupted: n.noticed, Evicting: n.evicted}
	if slices.ContainsFunc(pods, func(p *pod) bool { return p.zone != "" }) {
		f.ZoneBound = "db"
	}
	switch {
	case !n.cordoned.IsZero():
		f.Unusable, f.Drained = "it is being drained", len(pods) == 0 && c.now.Sub(n.cordoned) >= labelTime
		if n.blocked && len(pods) > 0 && !c.orders.Still {
			f.Blocked, f.Overdue = "a budget refuses", c.now.Sub(n.cordoned) >= drainTimeout
			f.Stuck = c.now.Sub(n.cordoned) >= labelTime
		}
	case !c.joined(n) || n.image == keepsTaint:
		if f.Unusable = "it has not joined"; c.now.Sub(n.launched) >= joinTimeout {
			f.Late = "an instance did not join"
		}
	}
	return f
}
