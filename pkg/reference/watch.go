package reference

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const (
	// Nothing announces a granted permission, so a kind that cannot be read is
	// tried again: soon while it holds a resource up, and otherwise rarely.
	blockedRetry = time.Second
	idleRetry    = 30 * time.Second

	// A filled cache outlasts this many failures in a row, so that a restart of the
	// API server or of a conversion webhook does not fail every dependant.
	toleratedFailures = 5

	discoveryTimeout = 10 * time.Second
)

var crdResource = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// startKind begins to cache s.
func (r *Resolver) startKind(s *source) *kind {
	ctx, stop := context.WithCancel(r.lifetime)
	first, settle := context.WithTimeout(ctx, firstListWait)
	k := &kind{source: s, wake: r.index.Wake, stop: stop, settled: first.Done(), settle: settle, err: errNotListed}
	go r.keepFilled(ctx, k)
	return k
}

// keepFilled follows a kind through installation, removal and changes of RBAC.
func (r *Resolver) keepFilled(ctx context.Context, k *kind) {
	failures := 0
	for ctx.Err() == nil {
		began := time.Now()
		err := r.listAndWatch(ctx, k)
		if err == nil || time.Since(began) > idleRetry {
			failures = 0
		}
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, errNotInstalled), kerrors.IsNotFound(err):
			k.fail(errNotInstalled)
			r.awaitInstall(ctx, k.source)
		case err == nil:
			pause(ctx)
		case !kerrors.IsForbidden(err) && k.usable() && failures < toleratedFailures:
			failures++
			pause(ctx)
		default:
			failures = 0
			// A watch's URL differs each time, and a condition's message must not.
			if u, ok := errors.AsType[*url.Error](err); ok {
				err = u.Err
			}
			k.fail(err)
			r.awaitRetry(ctx, k.source)
		}
	}
}

// listAndWatch returns when the watch cannot be resumed.
func (r *Resolver) listAndWatch(ctx context.Context, k *kind) error {
	version, err := r.servedVersion(ctx, k.source)
	if err != nil {
		return err
	}
	resources := r.dynamic.Resource(schema.GroupVersionResource{Group: k.source.group, Version: version, Resource: k.source.plural})

	// A reflector whose streaming list fails falls back to a plain one. If RBAC
	// allows list but not watch, the cache would fill and fail over and over.
	var watchErr error
	lw := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			if kerrors.IsForbidden(watchErr) {
				return nil, watchErr
			}
			return resources.List(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (w watch.Interface, _ error) {
			w, watchErr = resources.Watch(ctx, o)
			return w, watchErr
		},
	}
	return cache.NewReflectorWithOptions(lw, &unstructured.Unstructured{}, k,
		cache.ReflectorOptions{Name: k.source.crd()}).ListAndWatchWithContext(ctx)
}

// servedVersion asks discovery about the one group, where a REST mapper would
// fetch and keep every group of the cluster. Discovery needs no extra RBAC, so
// it also tells a missing kind from a forbidden one.
func (r *Resolver) servedVersion(ctx context.Context, s *source) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()

	var group metav1.APIGroup
	if err := r.discovery.Get().AbsPath("/apis", s.group).Do(ctx).Into(&group); err != nil && !kerrors.IsNotFound(err) {
		return "", fmt.Errorf("cannot discover its API group: %w", err)
	}
	for _, v := range group.Versions {
		var list metav1.APIResourceList
		if err := r.discovery.Get().AbsPath("/apis", s.group, v.Version).Do(ctx).Into(&list); err != nil && !kerrors.IsNotFound(err) {
			return "", fmt.Errorf("cannot discover version %s of its API group: %w", v.Version, err)
		}
		if slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == s.plural }) {
			return v.Version, nil
		}
	}
	return "", errNotInstalled
}

// awaitInstall returns when s may have been installed. It watches the metadata of
// the one CRD, so other CRDs cost nothing. If RBAC forbids that, it only waits.
func (r *Resolver) awaitInstall(ctx context.Context, s *source) {
	w, err := r.metadata.Resource(crdResource).Watch(ctx, metav1.ListOptions{
		FieldSelector: fields.OneTermEqualSelector("metadata.name", s.crd()).String(),
		// The API server's cache answers this, rather than etcd.
		ResourceVersion: "0",
	})
	if err != nil {
		r.awaitRetry(ctx, s)
		return
	}
	defer w.Stop()

	// Discovery trails the CRD, so each event is followed by a few checks.
	const firstCheck = 50 * time.Millisecond
	var check <-chan time.Time
	for delay := firstCheck; ; {
		select {
		case <-ctx.Done():
			return
		case _, open := <-w.ResultChan():
			if !open {
				pause(ctx)
				return
			}
			delay = firstCheck
		case <-check:
			if _, err := r.servedVersion(ctx, s); !errors.Is(err, errNotInstalled) {
				return
			}
			delay *= 2
		}
		if delay < idleRetry {
			check = time.After(delay)
		}
	}
}

func (r *Resolver) awaitRetry(ctx context.Context, s *source) {
	for waited := time.Duration(0); waited < idleRetry && ctx.Err() == nil; waited += blockedRetry {
		pause(ctx)
		if r.blocks(s) {
			return
		}
	}
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(blockedRetry):
	}
}
