package nodes

import (
	"cmp"
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// slowestCheck bounds the time between two checks of a connection, and between two attempts to make one.
const slowestCheck = 30 * time.Second

// run keeps the nodes up to date until ctx ends.
func (c *cluster) run(ctx context.Context) {
	for failures := 1; ctx.Err() == nil; failures++ {
		begun := time.Now()
		err := c.connect(ctx)
		c.mu.Lock()
		if c.api != nil && time.Since(begun) > checkInterval(c.timing) {
			failures = 1
		}
		if kerrors.IsResourceExpired(err) || kerrors.IsGone(err) {
			c.setHealth(nil, nil) // The watch fell behind, which a new list mends.
		} else {
			c.setHealth(nil, explain("watch nodes", err))
		}
		c.nodes, c.marked = nil, nil
		c.mu.Unlock()
		sleep(ctx, min(c.timing.Backoff(failures), checkInterval(c.timing)))
	}
}

func checkInterval(t clients.Timing) time.Duration { return min(t.Poll, slowestCheck) }

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// connect lists the nodes and follows them. It returns what ended that.
func (c *cluster) connect(ctx context.Context) error {
	var checks sync.WaitGroup
	defer checks.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a, err := dial(ctx, c.access)
	if err != nil {
		return err
	}
	defer a.close()
	version, err := c.list(ctx, a)
	if err != nil {
		return explain("list nodes", err)
	}
	// The checks run beside the watch, so that a slow one keeps no change of a node waiting.
	startChecks := sync.OnceFunc(func() { checks.Go(func() { cancel(c.keepChecking(ctx, a)) }) })
	err = follow(ctx, a.core.Nodes().Watch, metav1.ListOptions{ResourceVersion: version}, startChecks, func(n *corev1.Node, gone bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.store(summarize(n), gone)
	})
	return cmp.Or(context.Cause(ctx), err)
}

// list reads the nodes a page at a time, so that a large cluster is never in memory whole.
func (c *cluster) list(ctx context.Context, a *api) (version string, err error) {
	c.mu.Lock()
	c.nodes, c.marked = map[string][]*node{}, map[string]*node{}
	c.mu.Unlock()
	return eachPage(ctx, a.core.Nodes().List, metav1.ListOptions{}, func(page *corev1.NodeList) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for i := range page.Items {
			c.store(summarize(&page.Items[i]), false)
		}
	})
}

// keepChecking checks the connection now and then, and whenever a group asks. It returns the first failure.
func (c *cluster) keepChecking(ctx context.Context, a *api) error {
	for {
		if err := c.check(ctx, a); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(checkInterval(c.timing)):
		case <-c.kick:
		}
	}
}

// check makes a request, because a watch stays open after its credentials are revoked, and
// silent after its network is gone. A thorough check also reviews our permissions.
func (c *cluster) check(ctx context.Context, a *api) error {
	c.mu.Lock()
	askers, missing := c.askers, c.problem
	thorough := c.api == nil || missing != nil || len(askers) > 0
	for _, i := range c.users {
		thorough = thorough || i.rolling
	}
	if c.askers = nil; thorough {
		c.begun++
	}
	c.mu.Unlock()

	_, err := listPage(ctx, a.core.Nodes().List, metav1.ListOptions{Limit: 1})
	if err == nil && thorough {
		missing, err = a.missingPermissions(ctx)
	}
	if err != nil {
		return explain("list nodes", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passed = c.begun
	c.setHealth(a, missing)
	for _, t := range askers {
		t.Wake()
	}
	return nil
}
