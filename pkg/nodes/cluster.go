package nodes

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// A cluster is one connection, and the little that is kept of the cluster's nodes. Unlike
// an informer it says when it is out of touch, so a node that it lacks is really not there.
type cluster struct {
	access
	timing clients.Timing
	stop   context.CancelFunc
	kick   chan struct{}

	mu    sync.Mutex
	users map[wake.Target]interest
	// api is set while nodes is up to date.
	api     *api
	problem *problem
	// nodes are keyed by the instance's ID. An instance that registered again can have several.
	nodes map[string][]*node
	// marked holds the nodes that have marks of any group, by name.
	marked map[string]*node

	// pods is nil unless a user needs them.
	pods *podMirror

	// begun and passed number the thorough checks, and askers wait for the next one.
	begun, passed checkNumber
	askers        []wake.Target
}

// An interest is what one group needs of a cluster.
type interest struct {
	arn       string
	instances []instance
	// rolling is true during a rollout. Our permissions are then checked at every poll.
	rolling bool
	// pods is true if it needs those of the whole cluster.
	pods bool
}

// A checkNumber counts the thorough checks of a cluster. Zero means that none was asked for.
type checkNumber int64

// A view is a cluster as one reconcile sees it.
type view struct {
	// api is nil unless the nodes are up to date. If problem is nil too, the first connection is being made.
	api *api
	// If api is set too, problem is a missing permission.
	problem *problem
	passed  checkNumber
	// nodes are those of the group's instances, by the instance's ID.
	nodes map[string]*node
	// marked are those with the group's marks, whether or not their instance is listed.
	marked []*node
}

func (v view) readable() bool { return v.api != nil }

// answers says whether the cluster can be read, even if it may be the wrong one.
func (v view) answers() bool {
	return v.readable() || v.problem != nil && v.problem.reason == reasonNoNodes
}

func (v view) connecting() bool { return v.api == nil && v.problem == nil }

func (c *cluster) view(arn string, instances []instance) view {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := view{api: c.api, problem: c.problem, passed: c.passed, nodes: map[string]*node{}}
	if c.api == nil {
		return v
	}
	for _, i := range instances {
		if all := c.nodes[i.ID]; len(all) > 0 {
			v.nodes[i.ID] = slices.MaxFunc(all, func(a, b *node) int { return a.created.Compare(b.created) })
		}
	}
	for _, n := range c.marked {
		if n.marks.Group == arn {
			v.marked = append(v.marked, n)
		}
	}
	return v
}

// requestCheck has the connection and our permissions checked anew. t is woken afterwards.
func (c *cluster) requestCheck(t wake.Target) checkNumber {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.askers, t) {
		c.askers = append(c.askers, t)
	}
	select {
	case c.kick <- struct{}{}:
	default:
	}
	return c.begun + 1
}

// checked asks for a check once, and says whether it has passed.
func (r *reconciliation) checked(t *checkNumber) bool {
	if *t == 0 {
		*t = r.cluster.requestCheck(r.target)
	}
	return r.view.passed >= *t
}

// setHealth wakes every user if the connection's state has changed. The lock must be held.
func (c *cluster) setHealth(a *api, p *problem) {
	if c.api == a && (c.problem == p || c.problem != nil && p != nil && *c.problem == *p) {
		return
	}
	c.api, c.problem = a, p
	c.mirrorPods()
	for t := range c.users {
		t.Wake()
	}
}

// store takes in a node that was listed or changed, or takes out one that is gone. The lock must be held.
func (c *cluster) store(n *node, gone bool) {
	if n.instanceID == "" {
		return
	}
	all := c.nodes[n.instanceID]
	var old *node
	if i := slices.IndexFunc(all, func(o *node) bool { return o.name == n.name }); i >= 0 {
		if old = all[i]; !gone && isOlder(n.resourceVersion, old.resourceVersion) {
			return // The watch has yet to catch up with our own patch.
		}
		all = slices.Delete(all, i, i+1)
	}
	delete(c.marked, n.name)
	if n.follow(old); !gone {
		if all = append(all, n); n.marks.Group != "" {
			c.marked[n.name] = n
		}
	}
	if c.nodes[n.instanceID] = all; len(all) == 0 {
		delete(c.nodes, n.instanceID)
	}
	if !gone && old != nil && old.facts == n.facts {
		return
	}
	for t, i := range c.users {
		if _, listed := find(i.instances, n.instanceID); listed || n.marks.Group == i.arn || old != nil && old.marks.Group == i.arn {
			t.Wake()
		}
	}
}

// patched takes in the reply to our own patch, unless the node has gone since.
func (c *cluster) patched(n *node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.nodes[n.instanceID], func(o *node) bool { return o.name == n.name }) {
		c.store(n, false)
	}
}

func isOlder(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}
