package nodes

import (
	"context"
	"crypto/sha256"
	"sync"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// clusters holds one connection for each cluster and set of credentials that some group uses.
type clusters struct {
	ctx    context.Context // The connections' lifetime.
	stop   context.CancelFunc
	timing clients.Timing

	mu     sync.Mutex
	byKey  map[[sha256.Size]byte]*cluster
	byUser map[wake.Target]*cluster
}

func newClusters(timing clients.Timing) *clusters {
	ctx, stop := context.WithCancel(context.Background())
	return &clusters{ctx: ctx, stop: stop, timing: timing, byKey: map[[sha256.Size]byte]*cluster{}, byUser: map[wake.Target]*cluster{}}
}

// closeWith ends every connection when ctx ends.
func (p *clusters) closeWith(ctx context.Context) error {
	<-ctx.Done()
	p.stop()
	return nil
}

// join returns the connection for an access, and takes t out of any other. From now
// on t is woken when the connection, or a node that it has an interest in, changes.
func (p *clusters) join(t wake.Target, a access, i interest) *cluster {
	p.mu.Lock()
	defer p.mu.Unlock()
	if old := p.byUser[t]; old != nil && old.key != a.key {
		p.drop(t)
	}
	c := p.byKey[a.key]
	if c == nil {
		ctx, stop := context.WithCancel(p.ctx)
		c = &cluster{access: a, timing: p.timing, stop: stop, kick: make(chan struct{}, 1), users: map[wake.Target]interest{}}
		p.byKey[a.key] = c
		go c.run(ctx)
	}
	p.byUser[t] = c
	c.mu.Lock()
	defer c.mu.Unlock()
	c.users[t] = i
	c.mirrorPods()
	return c
}

// leave ends the connection with its last user.
func (p *clusters) leave(t wake.Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(t)
}

func (p *clusters) drop(t wake.Target) {
	c := p.byUser[t]
	if c == nil {
		return
	}
	delete(p.byUser, t)
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.users, t)
	if c.mirrorPods(); len(c.users) == 0 {
		c.stop()
		delete(p.byKey, c.key)
	}
}
