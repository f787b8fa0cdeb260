// Package secrets keeps the Secrets that resources name in memory, and wakes a
// resource when one of its Secrets changes. Each Secret has a watch of its own,
// so the cluster's other Secrets cost nothing.
package secrets

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// A Cache watches each Secret for as long as some resource uses it. Add it to
// the manager, which then ends its watches at shutdown.
type Cache struct {
	client corev1client.SecretsGetter
	// ctx bounds every watch. No watch runs on the context of a caller.
	ctx  context.Context
	stop context.CancelFunc

	users wake.Index[types.NamespacedName]

	mu      sync.Mutex
	watches map[types.NamespacedName]*secretWatch
	// purposes holds the Secret that each target uses for each purpose.
	purposes map[wake.Target][]use
}

type use struct {
	purpose string
	secret  types.NamespacedName
}

// New returns an empty Cache. It needs the verbs list and watch on the Secrets it is asked for.
func New(cfg *rest.Config) (*Cache, error) {
	client, err := corev1client.NewForConfig(cfg)
	if err != nil {
		return nil, fmt.Errorf("cannot make a client for Secrets: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	return &Cache{
		client:   client,
		ctx:      ctx,
		stop:     stop,
		watches:  map[types.NamespacedName]*secretWatch{},
		purposes: map[wake.Target][]use{},
	}, nil
}

// Start ends every watch when ctx ends. It implements manager.Runnable.
func (c *Cache) Start(ctx context.Context) error {
	<-ctx.Done()
	c.stop()
	return nil
}

// Get returns a Secret's data, which is shared and must not be modified. Only
// the first Get of a Secret waits for the API server. From then on t is woken
// when the Secret appears, changes or goes, even if Get failed.
//
// A target uses one Secret for each purpose: naming another releases the last.
// An error names the Secret, and satisfies apimachinery's IsNotFound or
// IsForbidden where those apply.
func (c *Cache) Get(ctx context.Context, t wake.Target, purpose string, key types.NamespacedName) (map[string][]byte, error) {
	secret, err := c.get(ctx, t, use{purpose: purpose, secret: key}, false)
	return secret.Data, err
}

// A Secret is what is kept of a Secret.
type Secret struct {
	Data            map[string][]byte
	ResourceVersion string
}

// GetWithVersion is Get for a caller that shows which version of the Secret it has read.
// It is woken for each new version, even one with the same data.
func (c *Cache) GetWithVersion(ctx context.Context, t wake.Target, purpose string, key types.NamespacedName) (Secret, error) {
	return c.get(ctx, t, use{purpose: purpose, secret: key}, true)
}

func (c *Cache) get(ctx context.Context, t wake.Target, u use, withVersion bool) (Secret, error) {
	key := u.secret
	// An empty namespace would match this name in every namespace.
	if key.Namespace == "" || key.Name == "" {
		c.Release(t, u.purpose)
		return Secret{}, fmt.Errorf("cannot read Secret %s: it needs both a namespace and a name", key)
	}
	w := c.acquire(t, u)
	select {
	case <-w.loaded:
		return w.get(withVersion)
	case <-ctx.Done():
		return Secret{}, fmt.Errorf("cannot read Secret %s: %w", key, ctx.Err())
	}
}

// Release says that t no longer uses a Secret for this purpose.
func (c *Cache) Release(t wake.Target, purpose string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setUses(t, c.usesExcept(t, purpose))
}

// Forget says that t no longer uses any Secret.
func (c *Cache) Forget(t wake.Target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setUses(t, nil)
}

func (c *Cache) acquire(t wake.Target, u use) *secretWatch {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setUses(t, append(c.usesExcept(t, u.purpose), u))
	w, ok := c.watches[u.secret]
	if !ok {
		w = startWatch(c.ctx, c.client, u.secret, func() { c.users.Wake(u.secret) })
		c.watches[u.secret] = w
	}
	return w
}

func (c *Cache) usesExcept(t wake.Target, purpose string) []use {
	var others []use
	for _, u := range c.purposes[t] {
		if u.purpose != purpose {
			others = append(others, u)
		}
	}
	return others
}

func (c *Cache) setUses(t wake.Target, uses []use) {
	if len(uses) == 0 {
		delete(c.purposes, t)
	} else {
		c.purposes[t] = uses
	}
	keys := make([]types.NamespacedName, len(uses))
	for i, u := range uses {
		keys[i] = u.secret
	}
	for _, key := range c.users.Set(t, keys...) {
		c.watches[key].stop()
		delete(c.watches, key)
	}
}
