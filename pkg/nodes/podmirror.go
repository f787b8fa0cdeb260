package nodes

import (
	"cmp"
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

// A podMirror holds a summary of every pod of a cluster, because a moved pod's successor can
// land anywhere. It exists only while new nodes are being judged.
type podMirror struct {
	api  *api
	stop context.CancelFunc

	mu sync.RWMutex
	// synced is true while the pods are up to date. problem says why they are not, if that is a fault.
	synced  bool
	problem *problem
	byUID   map[types.UID]*pod
	byNode  map[string][]*pod
	byOwner map[revision][]*pod
}

// mirrorPods starts or stops the mirror, as the users need it. The lock must be held.
func (c *cluster) mirrorPods() {
	wanted := false
	for _, i := range c.users {
		wanted = wanted || i.pods && c.api != nil
	}
	if c.pods != nil && (!wanted || c.pods.api != c.api) {
		c.pods.stop()
		c.pods = nil
	}
	if wanted && c.pods == nil {
		ctx, stop := context.WithCancel(c.api.ctx)
		c.pods = &podMirror{api: c.api, stop: stop}
		go c.pods.run(ctx, c.timing)
	}
}

// mirroredPods returns the mirror if it is up to date.
func (c *cluster) mirroredPods() (*podMirror, *problem) {
	c.mu.Lock()
	m := c.pods
	c.mu.Unlock()
	if m == nil {
		return nil, nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if !m.synced {
		return nil, m.problem
	}
	return m, nil
}

func (m *podMirror) run(ctx context.Context, timing clients.Timing) {
	for failures := 1; ctx.Err() == nil; failures++ {
		err := m.sync(ctx)
		m.mu.Lock()
		if m.synced {
			failures = 1
		}
		if m.synced = false; !kerrors.IsResourceExpired(err) && !kerrors.IsGone(err) {
			m.problem = explain("list and watch pods", err)
		}
		m.mu.Unlock()
		sleep(ctx, min(timing.Backoff(failures), slowestCheck))
	}
}

// sync lists the pods and follows them. It returns what ended that.
func (m *podMirror) sync(ctx context.Context) error {
	pods, next := m.api.core.Pods(""), newPodMirror()
	o := metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
	version, err := eachPage(ctx, pods.List, o, func(page *corev1.PodList) {
		for i := range page.Items {
			next.store(&page.Items[i], false)
		}
	})
	if o.ResourceVersion = version; err != nil {
		return err
	}
	// The old pods stay until now, because a reconcile may still be reading them.
	opened := sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.byUID, m.byNode, m.byOwner, m.synced, m.problem = next.byUID, next.byNode, next.byOwner, true, nil
	})
	return follow(ctx, pods.Watch, o, opened, m.store)
}

func newPodMirror() *podMirror {
	return &podMirror{byUID: map[types.UID]*pod{}, byNode: map[string][]*pod{}, byOwner: map[revision][]*pod{}}
}

func (m *podMirror) store(full *corev1.Pod, gone bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if old := m.byUID[full.UID]; old != nil {
		delete(m.byUID, full.UID)
		unlist(m.byNode, old.node, old)
		unlist(m.byOwner, ownerOf(old.revision), old)
	}
	// A pod that is shutting down serves nobody, and already has its successor.
	if !gone && full.DeletionTimestamp == nil {
		p := summarizePod(full)
		owner := ownerOf(p.revision)
		m.byUID[p.uid], m.byNode[p.node], m.byOwner[owner] = p, append(m.byNode[p.node], p), append(m.byOwner[owner], p)
	}
}

func unlist[K comparable](index map[K][]*pod, key K, p *pod) {
	if index[key] = slices.DeleteFunc(index[key], func(other *pod) bool { return other == p }); len(index[key]) == 0 {
		delete(index, key)
	}
}

// on returns the pods of a node, sorted by name.
func (m *podMirror) on(n *node) []*pod {
	if m == nil || n == nil {
		return nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.SortedFunc(slices.Values(m.byNode[n.name]), func(a, b *pod) int { return cmp.Compare(a.name, b.name) })
}

// ownedWith returns the pods of every revision of an owner.
func (m *podMirror) ownedWith(rev revision) []*pod {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Clone(m.byOwner[ownerOf(rev)])
}
