// Command provider is the Crossplane provider for EC2 Auto Scaling groups.
package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"time"

	"github.com/alecthomas/kong"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	_ "golang.org/x/crypto/x509roots/fallback" // For images that have no CA certificates.
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
)

type cli struct {
	Poll time.Duration `default:"30s" help:"How often AWS is swept for changes."`

	Sync time.Duration `default:"1h"  help:"How often every resource is reconciled from caches, whether or not anything changed."`

	MaxReconcileRate int `default:"500" help:"The most reconciles a second. Most only read caches: --max-aws-rate is what spares AWS."`

	MaxAWSRate float64 `default:"25"  help:"${rate_help}" name:"max-aws-rate"`

	DefaultEndpoint string `help:"The AWS endpoint of every provider config that sets none, tenants' included." placeholder:"URL"`

	ClusterID string `help:"${cluster_help}" name:"cluster-id" placeholder:"NAME"`

	LeaderElection bool `env:"LEADER_ELECTION" help:"Let only one replica work at a time." short:"l"`

	LeaderElectionNamespace string `default:"crossplane-system" env:"POD_NAMESPACE" help:"The namespace of the leader's Lease."`

	Conventional conventionalFlags `embed:""`

	MetricsBindAddress string `default:":8080" help:"Where /metrics is served. 0 turns it off."`

	HealthProbeBindAddress string `default:":8081" help:"Where /healthz and /readyz are served. 0 turns them off."`

	PprofBindAddress string `default:"0"     help:"Where /debug/pprof is served. 0 turns it off."`

	Debug bool `help:"Log each reconcile." short:"d"`

	Version kong.VersionFlag `help:"Print the version."`
}

// clusterIDCharacters are those that AWS takes in a tag.
var clusterIDCharacters = regexp.MustCompile(`^[A-Za-z0-9._:/-]*$`)

// help has the texts that are too long for a struct tag.
var help = kong.Vars{
	"policies_help": "Honour spec.managementPolicies. If off, a resource that restricts them is refused.",
	"socket_help":   "The Unix socket of the change log sidecar.",
	"rate_help":     "The most calls a second to an AWS service, for each set of credentials and region. Throttling lowers it for a while.",
	"cluster_help": "The cluster's ID in every owner tag, in place of the one that it has by itself. Give an earlier cluster's to take " +
		"over all that it owned.",
}

func main() {
	ctx := kong.Parse(&cli{}, help, kong.Name("provider"), kong.Description("A Crossplane provider for EC2 Auto Scaling groups."),
		kong.Vars{"version": apis.Version()})
	ctx.FatalIfErrorf(ctx.Run())
}

// Validate is called by kong.
func (c *cli) Validate() error {
	switch {
	case c.Poll < 100*time.Millisecond:
		return errors.New("--poll must be at least 100ms")
	case c.Sync < time.Second:
		return errors.New("--sync must be at least 1s")
	case c.MaxReconcileRate < 1:
		return errors.New("--max-reconcile-rate must be at least 1")
	case !(c.MaxAWSRate > 0):
		return errors.New("--max-aws-rate must be more than 0")
	case len(c.ClusterID) > 100 || !clusterIDCharacters.MatchString(c.ClusterID):
		return errors.New("--cluster-id must be at most 100 letters, digits or ._:/-")
	}
	if u, err := url.Parse(c.DefaultEndpoint); c.DefaultEndpoint != "" &&
		(err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("--default-endpoint must be an http or https URL")
	}
	return c.Conventional.validate()
}

// Run serves until SIGTERM or SIGINT.
func (c *cli) Run() error {
	ctx := ctrl.SetupSignalHandler()
	c.tuneRuntime(ctx)
	log := newLogger(os.Stderr, c.Debug)
	ctrl.SetLogger(log)
	klog.SetLogger(log.WithName("kubernetes").V(1))

	cfg, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("cannot find the API server: %w", err)
	}
	mgr, err := controller.NewManager(ratelimiter.LimitRESTConfig(cfg, c.MaxReconcileRate), ctrl.Options{
		Cache:                         cache.Options{SyncPeriod: &c.Sync},
		Metrics:                       metricsserver.Options{BindAddress: c.MetricsBindAddress},
		HealthProbeBindAddress:        c.HealthProbeBindAddress,
		PprofBindAddress:              c.PprofBindAddress,
		LeaderElection:                c.LeaderElection,
		LeaderElectionID:              "crossplane-leader-election-provider-aws-autoscaling",
		LeaderElectionNamespace:       c.LeaderElectionNamespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 new(30 * time.Second),
		RenewDeadline:                 new(25 * time.Second),
	})
	if err != nil {
		return err
	}
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping)); err != nil {
		return fmt.Errorf("cannot add health checks: %w", err)
	}

	options := controller.Options{
		Logger:           logging.NewLogrLogger(log.WithName("provider")),
		Timing:           clients.DefaultTiming(c.Poll),
		MaxReconcileRate: c.MaxReconcileRate,
		MaxAWSRate:       c.MaxAWSRate,
		DefaultEndpoint:  c.DefaultEndpoint,
		ClusterID:        c.ClusterID,
		Metrics:          metrics.Registry,
	}
	if err := c.Conventional.addTo(ctx, &options); err != nil {
		return err
	}
	if err := controller.Setup(ctx, mgr, options); err != nil {
		return err
	}
	log.Info("Starting", "version", apis.Version(), "poll", c.Poll.String())
	return mgr.Start(ctx)
}
