// Package reference resolves references and selectors to AWS identifiers, and
// words their errors. It reads from caches that it fills only for the kinds in
// use, and wakes a resource when anything that it refers to changes.
package reference

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// A Resolver resolves references for any number of controllers.
type Resolver struct {
	discovery rest.Interface
	dynamic   dynamic.Interface
	metadata  metadata.Interface

	// lifetime bounds the watches, which outlive the reconciles that start them.
	lifetime context.Context
	index    wake.Index[key]

	mu      sync.Mutex
	kinds   map[*source]*kind
	blocked map[wake.Target][]*source // the kinds that failed queries searched
}

// NewResolver returns a Resolver that stops with mgr.
func NewResolver(mgr ctrl.Manager) (*Resolver, error) {
	cfg, httpClient := mgr.GetConfig(), mgr.GetHTTPClient()
	disc, err := discovery.NewDiscoveryClientForConfigAndClient(cfg, httpClient)
	if err != nil {
		return nil, fmt.Errorf("cannot create discovery client: %w", err)
	}
	r := &Resolver{discovery: disc.RESTClient(), kinds: map[*source]*kind{}, blocked: map[wake.Target][]*source{}}
	if r.dynamic, err = dynamic.NewForConfigAndClient(cfg, httpClient); err != nil {
		return nil, fmt.Errorf("cannot create dynamic client: %w", err)
	}
	if r.metadata, err = metadata.NewForConfigAndClient(cfg, httpClient); err != nil {
		return nil, fmt.Errorf("cannot create metadata client: %w", err)
	}

	lifetime, stop := context.WithCancel(context.Background())
	r.lifetime = lifetime
	if err := mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		<-ctx.Done()
		stop()
		return nil
	})); err != nil {
		stop()
		return nil, fmt.Errorf("cannot add the reference resolver to the manager: %w", err)
	}
	return r, nil
}

// Resolve writes the value of each field that has a reference or a selector, and
// wakes t whenever one of them may have changed. Previous is what the last call
// for owner returned, which belongs in its status.references.
//
// The error is an *UnresolvedError. A field that failed is not written and keeps its
// previous entries, so the result is to be stored even then.
func (r *Resolver) Resolve(
	ctx context.Context, t wake.Target, owner client.Object, fields []Field, previous []v1beta1.ResolvedReference,
) ([]v1beta1.ResolvedReference, error) {
	var byField [][]*query
	for i := range fields {
		if queries := fields[i].queries(owner, previous); len(queries) > 0 {
			byField = append(byField, queries)
		}
	}
	kinds := r.follow(t, slices.Concat(byField...))

	var (
		all      []v1beta1.ResolvedReference
		failures []*failure
		paths    []string
		blocked  []*source
	)
	for _, queries := range byField {
		var resolved []v1beta1.ResolvedReference
		failedBefore := len(failures)
		for _, q := range queries {
			entries, fail := q.resolve(ctx, kinds)
			resolved = append(resolved, entries...)
			if fail != nil {
				failures, blocked = append(failures, fail), append(blocked, q.sources()...)
			}
		}
		if len(failures) > failedBefore {
			all, paths = append(all, remembered(queries)...), append(paths, queries[0].field.path)
			continue
		}
		queries[0].field.set(resolved)
		all = append(all, resolved...)
	}

	r.setBlocked(t, blocked)
	if len(failures) > 0 {
		return all, &UnresolvedError{Paths: paths, failures: failures}
	}
	return all, nil
}

// remembered returns the previous entries of one field.
func remembered(queries []*query) []v1beta1.ResolvedReference {
	entries := slices.Clone(queries[0].held)
	for _, q := range queries {
		for _, e := range q.last {
			if !slices.Contains(entries, e) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// Forget stops waking t, and stops the watches that only t needed.
func (r *Resolver) Forget(t wake.Target) {
	r.follow(t, nil)
	r.setBlocked(t, nil)
}

// follow makes t depend on exactly what the queries read, and returns its caches.
func (r *Resolver) follow(t wake.Target, queries []*query) map[*source]*kind {
	var keys []key
	kinds := map[*source]*kind{}
	for _, q := range queries {
		if q.pinned() {
			continue
		}
		for _, s := range q.sources() {
			keys = append(keys, q.key(s))
			kinds[s] = nil
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	for s := range kinds {
		keys = append(keys, key{source: s})
	}
	for _, unused := range r.index.Set(t, keys...) {
		if unused.by == byKind {
			r.kinds[unused.source].stop()
			delete(r.kinds, unused.source)
		}
	}
	for s := range kinds {
		if r.kinds[s] == nil {
			r.kinds[s] = r.startKind(s)
		}
		kinds[s] = r.kinds[s]
	}
	return kinds
}

func (r *Resolver) setBlocked(t wake.Target, by []*source) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(by) == 0 {
		delete(r.blocked, t)
		return
	}
	r.blocked[t] = by
}

// blocks reports whether a query that searched s is failing.
func (r *Resolver) blocks(s *source) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, by := range r.blocked {
		if slices.Contains(by, s) {
			return true
		}
	}
	return false
}
