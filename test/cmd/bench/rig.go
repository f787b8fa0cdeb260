package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	namespace = "default"

	// appliers is how many requests the benchmark has under way while it makes objects.
	appliers = 8
)

// A rig is one API server, simulator and provider.
type rig struct {
	*cli

	dir      string
	kube     *stack.Kubernetes
	cache    cache.Cache
	provider *provider

	// The provider has an endpoint of its own, so that calls counts no one else's.
	sim                *awssim.Sim
	endpoint, outsider *httptest.Server
	calls              atomic.Int64

	stopCache context.CancelFunc
}

func (b *rig) open(ctx context.Context, aws awssim.Options) error {
	b.sim = awssim.New(aws)
	b.outsider = httptest.NewServer(b.sim)
	b.endpoint = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.calls.Add(1)
		b.sim.ServeHTTP(w, r)
	}))
	ctx, b.stopCache = context.WithCancel(ctx)

	var err error
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return fmt.Errorf("cannot make a folder for the provider: %w", err)
	}
	if err := b.copyBinary(); err != nil {
		return fmt.Errorf("cannot copy the provider: %w", err)
	}
	if b.kube, err = stack.StartKubernetes(stack.KubernetesOptions{ProviderCRDs: true}); err != nil {
		return err
	}
	if b.cache, err = cache.New(b.kube.Config, cache.Options{Scheme: b.kube.Scheme, DefaultUnsafeDisableDeepCopy: new(true)}); err != nil {
		return fmt.Errorf("cannot make a cache: %w", err)
	}
	go b.cache.Start(ctx) //nolint:errcheck // It fails only when started twice.
	if err := b.configure(ctx); err != nil {
		return err
	}
	return b.restart(ctx)
}

// copyBinary gives the rig a new copy to run. How much of a binary is resident varies by over
// 10 MiB with the way it was written, so each is written in pieces, as an image is unpacked.
func (b *rig) copyBinary() error {
	data, err := os.ReadFile(b.Provider)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(filepath.Join(b.dir, "provider"), os.O_CREATE|os.O_WRONLY, 0o700)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(data, 32<<10) {
		if _, err = f.Write(piece); err != nil {
			break
		}
	}
	return errors.Join(err, f.Close())
}

func (b *rig) close() error {
	var errs []error
	if b.provider != nil {
		errs = append(errs, b.provider.Stop())
	}
	b.stopCache()
	b.endpoint.Close()
	b.outsider.Close()
	if b.kube != nil {
		errs = append(errs, b.kube.Stop())
	}
	return errors.Join(append(errs, os.RemoveAll(b.dir))...)
}

// until waits for a condition, and gives up if the provider ends.
func (b *rig) until(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	err := wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		select {
		case <-b.provider.Done():
			return false, fmt.Errorf("the provider ended:\n%s", b.provider.Output())
		default:
			return done(ctx)
		}
	})
	if err != nil {
		return fmt.Errorf("cannot wait until %s: %w", what, err)
	}
	return nil
}

// lull waits until the provider has neither called AWS nor used a tenth of a core for a while.
func (b *rig) lull(ctx context.Context) error {
	const quiet = 3 * time.Second
	var since time.Time
	var calls int64
	var cpu time.Duration
	return b.until(ctx, "the provider rests", func(context.Context) (bool, error) {
		u, err := b.provider.usage()
		if since.IsZero() || calls != b.calls.Load() || u.cpu-cpu > quiet/10 {
			since, calls, cpu = time.Now(), b.calls.Load(), u.cpu
		}
		return time.Since(since) > quiet, err
	})
}

// awsWrites counts everyone's writes since the simulator's calls were reset.
func (b *rig) awsWrites() int {
	total := 0
	for key, n := range b.sim.Counts() {
		if key.Write {
			total += n
		}
	}
	return total
}

// each calls do for 0 to n-1, a few at a time.
func each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(appliers)
	for i := range n {
		g.Go(func() error { return do(ctx, i) })
	}
	return g.Wait()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
