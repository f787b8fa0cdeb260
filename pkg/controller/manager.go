package controller

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// NewManager returns a manager with the scheme and cache that the controllers need.
// A transform in o.Cache must be idempotent, because it can be given a cached resource again.
func NewManager(cfg *rest.Config, o ctrl.Options) (ctrl.Manager, error) {
	o.Scheme = runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, v1beta1.AddToScheme)
	if err := builder.AddToScheme(o.Scheme); err != nil {
		return nil, fmt.Errorf("cannot build the scheme: %w", err)
	}
	o.Cache.DefaultTransform = cache.TransformStripManagedFields()
	o.Cache.NewInformer = withPaging(o.Cache.NewInformer)
	cfg = rest.CopyConfig(cfg)
	cfg.WarningHandlerWithContext = newWarningHandler()
	mgr, err := ctrl.NewManager(cfg, o)
	if err != nil {
		return nil, fmt.Errorf("cannot make the controller manager: %w", err)
	}
	return mgr, nil
}
