package stack

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// StartManager runs a silent controller manager in this process, with no
// listening ports. Controllers can be added to it while it runs. stop ends it
// and returns its error.
func (k *Kubernetes) StartManager(cfg *rest.Config) (mgr manager.Manager, stop func() error, err error) {
	log.SetLogger(logr.Discard()) // Only the first call counts, so a test can set its own before.
	mgr, err = manager.New(cfg, manager.Options{
		Scheme:     k.Scheme,
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make a manager: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- mgr.Start(ctx) }()
	select {
	case <-mgr.Elected():
		return mgr, sync.OnceValue(func() error { cancel(); return <-done }), nil
	case err := <-done:
		cancel()
		return nil, nil, fmt.Errorf("cannot start a manager: %w", err)
	}
}

// Requests records what a client asks of the API server.
type Requests struct {
	mu   sync.Mutex
	seen []string
}

// Record returns a copy of cfg whose requests are recorded.
func (r *Requests) Record(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(req *http.Request) (*http.Response, error) {
			r.mu.Lock()
			r.seen = append(r.seen, req.Method+" "+req.URL.RequestURI())
			r.mu.Unlock()
			return next.RoundTrip(req)
		})
	})
	return cfg
}

// All returns each request since the last Reset, as "GET /api/v1/secrets?watch=true".
func (r *Requests) All() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}

// Reset forgets the requests so far.
func (r *Requests) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen = nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
