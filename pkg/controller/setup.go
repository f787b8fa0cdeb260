// Package controller is the Kubernetes side of the provider. It runs the engine in
// crossplane-runtime's managed reconciler, and turns each outcome into a status, events and a
// requeue. It writes to Kubernetes only what changed, and never to the spec.
package controller

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/prometheus/client_golang/prometheus"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/providerconfig"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

// Only writes make a worker wait, and each idle one holds a stack.
const (
	maxWorkers    = 64
	configWorkers = 4
)

// Options configure the controllers.
type Options struct {
	Logger logging.Logger
	Timing clients.Timing

	// MaxReconcileRate bounds reconciles a second and, up to maxWorkers, each kind's workers.
	MaxReconcileRate int

	// MaxAWSRate bounds calls a second to each service, for each set of credentials and region.
	MaxAWSRate float64

	// DefaultEndpoint is used by provider configs that set none. Empty means AWS's own.
	DefaultEndpoint string

	// StateMetricInterval is how long the state metrics are served before the resources are
	// counted again. With zero, each scrape counts.
	StateMetricInterval time.Duration

	// DisableManagementPolicies refuses each resource whose management policies are not the default.
	DisableManagementPolicies bool

	// ChangeLogger, if set, is told of each create, update and delete in AWS.
	ChangeLogger managed.ChangeLogger

	// ClusterID, if set, goes into every owner tag in place of the ID that the cluster has by itself.
	ClusterID string

	// Metrics is where the provider's metrics are registered.
	Metrics prometheus.Registerer
}

// kinds lists the managed kinds.
var kinds = map[string]func(environment) error{
	v1beta1.AutoScalingGroupKind: setupGroups,
	v1beta1.LaunchTemplateKind:   setupTemplates,
}

// Setup adds the controllers to a manager. Each starts once its CRD is served,
// which under Crossplane may be never. Reads of AWS end with ctx.
func Setup(ctx context.Context, mgr ctrl.Manager, o Options) error {
	env, err := newEnv(ctx, mgr, o)
	if err != nil {
		return err
	}
	configOptions := env.Options
	configOptions.MaxConcurrentReconciles = configWorkers

	w := &crdWatcher{log: o.Logger, every: 2 * time.Second, failed: make(chan error, len(kinds)+2)}
	w.start(func() error { return providerconfig.Setup(mgr, configOptions) },
		v1beta1.ClusterProviderConfigKind, v1beta1.ProviderConfigKind, v1beta1.ProviderConfigUsageKind)
	for kind, setup := range kinds {
		w.start(func() error { return setup(env) }, kind, v1beta1.ProviderConfigUsageKind)
	}
	w.start(func() error { return setupEventQueues(ctx, env) },
		v1beta1.ClusterProviderConfigKind, v1beta1.ProviderConfigKind, v1beta1.AutoScalingGroupKind)
	return w.addTo(mgr)
}

func newEnv(ctx context.Context, mgr ctrl.Manager, o Options) (environment, error) {
	secretCache, err := secrets.New(mgr.GetConfig())
	if err != nil {
		return environment{}, fmt.Errorf("cannot make the Secret cache: %w", err)
	}
	if err := mgr.Add(secretCache); err != nil {
		return environment{}, fmt.Errorf("cannot add the Secret cache: %w", err)
	}
	references, err := reference.NewResolver(mgr)
	if err != nil {
		return environment{}, fmt.Errorf("cannot make the reference resolver: %w", err)
	}

	cluster := &clusterID{flag: o.ClusterID, live: mgr.GetAPIReader(), writer: mgr.GetClient(), log: o.Logger}
	if err := mgr.Add(cluster); err != nil {
		return environment{}, fmt.Errorf("cannot add the cluster's ID: %w", err)
	}
	resourceMetrics := managed.NewMRMetricRecorder()
	env := environment{
		Manager: mgr,
		Options: controller.Options{
			Logger:                  o.Logger,
			GlobalRateLimiter:       ratelimiter.NewGlobal(o.MaxReconcileRate),
			PollInterval:            o.Timing.Poll,
			MaxConcurrentReconciles: min(o.MaxReconcileRate, maxWorkers),
			MetricOptions:           &controller.MetricOptions{MRMetrics: resourceMetrics},
		},
		Timing:      o.Timing,
		ClusterID:   cluster.get,
		Secrets:     secretCache,
		Credentials: credentials.NewResolver(mgr, secretCache, credentials.WithDefaultEndpoint(o.DefaultEndpoint)),
		References:  references,
		Warnings:    &nodes.Warnings{},
		Metrics:     o.Metrics,
		Pool:        clients.NewPool(ctx, o.Timing, o.MaxAWSRate),
		Repairs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: clients.MetricPrefix + "drift_repairs_total",
			Help: "Differences that were repaired in AWS although the spec had not changed.",
		}, []string{"kind", "field"}),

		StateMetricInterval:       o.StateMetricInterval,
		DisableManagementPolicies: o.DisableManagementPolicies,
		ChangeLogger:              o.ChangeLogger,
	}
	for _, c := range []prometheus.Collector{resourceMetrics, env.Pool, env.Repairs} {
		if err := o.Metrics.Register(c); err != nil {
			return environment{}, fmt.Errorf("cannot register metrics: %w", err)
		}
	}
	return env, nil
}
