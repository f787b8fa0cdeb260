package reference

import (
	"context"
	"fmt"
	"sync"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// A Candidate is a resource that a reference may lead to.
type Candidate struct {
	*unstructured.Unstructured

	// Placeholder, if set, stands for the identifier of a resource that has none yet.
	Placeholder string
}

// A Lister returns the resources of a kind in a namespace, which is empty for a
// cluster-scoped kind. A kind that is not installed is a no-match error.
type Lister func(ctx context.Context, kind schema.GroupKind, namespace string) ([]Candidate, error)

// A Snapshot resolves references as a Resolver does, but lists each kind once and watches nothing.
type Snapshot struct {
	// List must be set before the first call.
	List Lister

	mu    sync.Mutex
	lists map[key]listing
}

type listing struct {
	objects map[string]*object
	err     error
}

// Resolve is Resolver.Resolve. If a reference fails because the caller may not list a
// kind, the error says so, and is no *UnresolvedError: the provider may well resolve it.
func (s *Snapshot) Resolve(
	ctx context.Context, owner client.Object, fields []Field, previous []v1beta1.ResolvedReference,
) ([]v1beta1.ResolvedReference, error) {
	r := &Resolver{kinds: map[*source]*kind{}, blocked: map[wake.Target][]*source{}}
	settled := make(chan struct{})
	close(settled)
	for i := range fields {
		for _, q := range fields[i].queries(owner, previous) {
			if q.pinned() {
				continue
			}
			for _, src := range q.sources() {
				if r.kinds[src] == nil {
					r.kinds[src] = &kind{source: src, settled: settled, objects: map[string]map[string]*object{}}
				}
				k, namespace := r.kinds[src], src.scope(q.namespace)
				l := s.listing(ctx, src, namespace)
				if k.objects[namespace] = l.objects; l.err != nil {
					k.err = l.err
				}
			}
		}
	}

	target := new(wake.Queue).Target(client.ObjectKeyFromObject(owner))
	resolved, err := r.Resolve(ctx, target, owner, fields, previous)
	for _, src := range r.blocked[target] {
		if k := r.kinds[src]; k != nil && kerrors.IsForbidden(k.err) {
			return resolved, fmt.Errorf("cannot resolve references without the right to list %s: %w", src.crd(), k.err)
		}
	}
	return resolved, err
}

func (s *Snapshot) listing(ctx context.Context, src *source, namespace string) listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := key{source: src, namespace: namespace}
	if l, ok := s.lists[at]; ok {
		return l
	}
	candidates, err := s.List(ctx, schema.GroupKind{Group: src.group, Kind: src.kind}, namespace)
	if meta.IsNoMatchError(err) {
		err = errNotInstalled
	}
	l := listing{objects: map[string]*object{}, err: err}
	for _, c := range candidates {
		o := newObject(src, c.Unstructured)
		if o.value == "" && c.Placeholder != "" {
			if o.value = c.Placeholder; src.version != "" {
				o.version = "1"
			}
		}
		o.namespace = namespace
		l.objects[o.name] = o
	}
	if s.lists == nil {
		s.lists = map[key]listing{}
	}
	s.lists[at] = l
	return l
}
