package controller

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A crdWatcher opens the safe-start gate for each of our kinds once it is served.
// It asks discovery for our one API group until all are, where
// crossplane-runtime's controller would cache every CRD in the cluster for good.
type crdWatcher struct {
	gate   gate.Gate[schema.GroupVersionKind]
	log    logging.Logger
	every  time.Duration
	failed chan error
	wanted []string
}

// start runs setup once the kinds are served.
func (w *crdWatcher) start(setup func() error, kinds ...string) {
	gvks := make([]schema.GroupVersionKind, len(kinds))
	for i, kind := range kinds {
		gvks[i] = v1beta1.SchemeGroupVersion.WithKind(kind)
	}
	w.wanted = append(w.wanted, kinds...)
	w.gate.Register(func() {
		if err := setup(); err != nil {
			w.failed <- err
		}
	}, gvks...)
}

func (w *crdWatcher) addTo(mgr ctrl.Manager) error {
	d, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return fmt.Errorf("cannot make a discovery client: %w", err)
	}
	missing := sets.New(w.wanted...)
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		for {
			var again <-chan time.Time
			if w.discover(d, missing); missing.Len() > 0 {
				again = time.After(w.every)
			}
			select {
			case <-ctx.Done():
				return nil
			case err := <-w.failed:
				return err
			case <-again:
			}
		}
	}))
}

func (w *crdWatcher) discover(d discovery.ServerResourcesInterface, missing sets.Set[string]) {
	list, err := d.ServerResourcesForGroupVersion(v1beta1.SchemeGroupVersion.String())
	if err != nil {
		if !kerrors.IsNotFound(err) {
			w.log.Info("Cannot discover which kinds are served", "error", err)
		}
		return
	}
	for _, r := range list.APIResources {
		if missing.Has(r.Kind) {
			missing.Delete(r.Kind)
			w.gate.Set(v1beta1.SchemeGroupVersion.WithKind(r.Kind), true)
		}
	}
}
