package secrets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	listTimeout = 30 * time.Second
	// The API server checks RBAC only when a watch opens, so none lasts much longer than this.
	watchLifetime = 10 * time.Minute
	minRetry      = 250 * time.Millisecond
	maxRetry      = 10 * time.Second
)

// A secretWatch follows one Secret. It is not an informer, because an informer
// retries a refusal in silence, and the user must be told of it.
type secretWatch struct {
	client  corev1client.SecretInterface
	key     types.NamespacedName
	changed func()
	stop    context.CancelFunc
	// loaded is closed once the first attempt to read has ended, well or badly.
	loaded chan struct{}

	mu     sync.Mutex
	secret Secret
	err    error
	// versionShown is true once a user has asked for the version.
	versionShown bool
}

func startWatch(ctx context.Context, c corev1client.SecretsGetter, key types.NamespacedName, changed func()) *secretWatch {
	ctx, stop := context.WithCancel(ctx)
	w := &secretWatch{client: c.Secrets(key.Namespace), key: key, changed: changed, stop: stop, loaded: make(chan struct{})}
	go w.run(ctx)
	return w
}

func (w *secretWatch) get(withVersion bool) (Secret, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.versionShown = w.versionShown || withVersion
	return w.secret, w.err
}

func (w *secretWatch) run(ctx context.Context) {
	for delay := minRetry; ; delay = min(2*delay, maxRetry) {
		began := time.Now()
		err := w.follow(ctx)
		switch {
		case kerrors.IsForbidden(err):
			w.set(Secret{}, w.refusal(metav1.StatusReasonForbidden,
				"cannot read Secret %s: the provider's service account must be allowed to list and watch it"))
		case err != nil && !w.isLoaded():
			w.set(Secret{}, fmt.Errorf("cannot read Secret %s: %w", w.key, err))
		}
		// After any other failure the last answer stands, so that an API server's restart disturbs nobody.

		if time.Since(began) > maxRetry {
			delay = minRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait.Jitter(delay, 0.5)):
		}
	}
}

// follow reads the Secret, then applies its changes until the watch ends.
func (w *secretWatch) follow(ctx context.Context) error {
	only := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", w.key.Name).String()}
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	list, err := w.client.List(listCtx, only)
	cancel()
	if err != nil {
		return err
	}

	ctx, cancel = context.WithTimeout(ctx, wait.Jitter(watchLifetime, 0.2))
	defer cancel()
	only.ResourceVersion = list.ResourceVersion
	events, err := w.client.Watch(ctx, only)
	if err != nil {
		return err
	}
	defer events.Stop()

	// Only now: an answer that could not be kept fresh would go stale unseen.
	if len(list.Items) == 0 {
		w.setMissing()
	} else {
		w.set(Secret{list.Items[0].Data, list.Items[0].ResourceVersion}, nil)
	}
	for event := range events.ResultChan() {
		secret, ok := event.Object.(*corev1.Secret)
		switch {
		case !ok:
			return kerrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			w.setMissing()
		case event.Type == watch.Added || event.Type == watch.Modified:
			w.set(Secret{secret.Data, secret.ResourceVersion}, nil)
		}
	}
	return nil
}

func (w *secretWatch) setMissing() {
	w.set(Secret{}, w.refusal(metav1.StatusReasonNotFound, "Secret %s not found"))
}

// refusal is an API error in words that name the Secret in full.
func (w *secretWatch) refusal(reason metav1.StatusReason, format string) error {
	return &kerrors.StatusError{ErrStatus: metav1.Status{Status: metav1.StatusFailure, Reason: reason, Message: fmt.Sprintf(format, w.key)}}
}

// set records the latest answer, and reports it if it differs from the last.
func (w *secretWatch) set(secret Secret, err error) {
	w.mu.Lock()
	same := maps.EqualFunc(w.secret.Data, secret.Data, bytes.Equal) && sameError(w.err, err) &&
		(!w.versionShown || w.secret.ResourceVersion == secret.ResourceVersion)
	w.secret, w.err = secret, err
	w.mu.Unlock()

	switch {
	case !w.isLoaded():
		close(w.loaded) // Those who asked are waiting for this very answer.
	case !same:
		w.changed()
	}
}

func (w *secretWatch) isLoaded() bool {
	select {
	case <-w.loaded:
		return true
	default:
		return false
	}
}

func sameError(a, b error) bool {
	if a == nil || b == nil {
		return errors.Is(a, b)
	}
	return a.Error() == b.Error()
}
