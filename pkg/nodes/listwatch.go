package nodes

import (
	"context"
	"errors"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// watchSpacing keeps a server that ends every watch at once from being flooded.
const watchSpacing = time.Second

type (
	lister[L metav1.ListInterface] = func(context.Context, metav1.ListOptions) (L, error)
	watcher                        = func(context.Context, metav1.ListOptions) (watch.Interface, error)
)

// listPage refuses a reply that only looks like an empty list, as a proxy's might.
func listPage[L metav1.ListInterface](ctx context.Context, list lister[L], o metav1.ListOptions) (L, error) {
	page, err := request(ctx, func(ctx context.Context) (L, error) { return list(ctx, o) })
	if err == nil && page.GetResourceVersion() == "" {
		err = &problem{reasonUnreachable, "the reply to a list is not a Kubernetes API server's"}
	}
	return page, err
}

// eachPage reads a list a page at a time, and returns its version.
func eachPage[L metav1.ListInterface](ctx context.Context, list lister[L], o metav1.ListOptions, visit func(L)) (string, error) {
	for o.Limit = pageSize; ; {
		page, err := listPage(ctx, list, o)
		if err != nil {
			return "", err
		}
		switch visit(page); page.GetContinue() {
		case "":
			return page.GetResourceVersion(), nil
		case o.Continue:
			return "", errors.New("a page is repeated")
		}
		o.Continue = page.GetContinue()
	}
}

// startWatch bounds the wait for a watch to open, and not how long it stays open.
func startWatch(ctx context.Context, open watcher, o metav1.ListOptions) (events <-chan watch.Event, stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer time.AfterFunc(requestTimeout, cancel).Stop()
	w, err := open(ctx, o)
	if err != nil {
		cancel()
		return nil, nil, err
	}
	return w.ResultChan(), func() { w.Stop(); cancel() }, nil
}

// follow runs one watch after another, until one fails. opened is called for each.
func follow[T metav1.Object](ctx context.Context, open watcher, o metav1.ListOptions, opened func(), visit func(item T, gone bool)) error {
	for o.AllowWatchBookmarks, o.TimeoutSeconds = true, new(int64(600)); ; {
		begun := time.Now()
		events, stop, err := startWatch(ctx, open, o)
		if err != nil {
			return err
		}
		opened()
		for e := range events {
			item, ok := e.Object.(T)
			if !ok {
				stop()
				return kerrors.FromObject(e.Object)
			}
			if o.ResourceVersion = item.GetResourceVersion(); e.Type != watch.Bookmark {
				visit(item, e.Type == watch.Deleted)
			}
		}
		stop()
		sleep(ctx, watchSpacing-time.Since(begun))
	}
}
