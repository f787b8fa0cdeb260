// Package harness gives a test a world of its own: a namespace on a real API
// server, a simulated AWS, and the real controllers running in this process.
package harness

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/go-logr/logr"
	"github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// What every world has.
const (
	Region = "eu-west-1"

	// ProviderKey signs the provider's calls, and OutsiderKey everyone else's.
	ProviderKey = "AKIAPROVIDER00000000"
	OutsiderKey = "AKIAOUTSIDER00000000"

	// Template exists in AWS with versions 1 to 3.
	Template = "base"

	// Patience is how long a test waits for what must happen. It is generous,
	// because a passing test never waits it out.
	Patience = time.Minute
)

// Timing is production's at a hundredth, except for a lag that a loaded machine can meet.
var Timing = clients.Timing{Poll: 300 * time.Millisecond, FirstRetry: 10 * time.Millisecond, MaxRetry: 3 * time.Second, Lag: time.Second}

// Quiet is how long a test watches to show that nothing happens. It outlasts every
// wait of the provider's under Timing: its longest back-off, and AWS's lag with the
// second that records round times by. A poll then follows either.
var Quiet = max(Timing.MaxRetry, Timing.Lag+time.Second) + 2*Timing.Poll

// T is what a world needs of a test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Options change a world from its defaults.
type Options struct {
	Sim awssim.Options

	// Endpoint is another back end to use in place of the simulator.
	Endpoint string

	// Beside is a world in another cluster, whose AWS and whose namespace's name this one shares.
	Beside *World
	// Timing defaults to the package's.
	Timing clients.Timing

	// MaxAWSRate defaults to one that never holds a test back.
	MaxAWSRate float64

	// Workers defaults to 32.
	Workers int

	// Namespaces are more that the provider serves.
	Namespaces []string

	// Wrap changes how the provider reaches the API server.
	Wrap func(*rest.Config) *rest.Config

	// ClusterID is the provider's --cluster-id.
	ClusterID string

	// Provider edits the controllers' options before each start.
	Provider func(*controller.Options)

	// Stopped leaves it to the test to call Start.
	Stopped bool
}

// A World is one test's namespace, AWS and provider.
type World struct {
	*gomega.WithT

	Ctx       context.Context
	Kube      *stack.Kubernetes
	Namespace string

	// Sim is AWS, and Cloud the default account's share of it in Region.
	Sim      *awssim.Sim
	Cloud    *awssim.Region
	Endpoint string

	// AWS and EC2 call as another party.
	AWS *autoscaling.Client
	EC2 *ec2.Client

	// Requests are the provider's to the API server, and Metrics those of its last start.
	Requests stack.Requests
	Metrics  *prometheus.Registry
	Log      Log

	// Options take effect at the next Start.
	Options Options

	t    T
	stop func()
}

var silence sync.Once

// New returns a running world, which ends with the test. Its provider config is
// a tenant's, named default.
func New(t T, k *stack.Kubernetes, o Options) *World {
	t.Helper()
	silence.Do(func() { ctrl.SetLogger(logr.Discard()) })
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	w := &World{WithT: gomega.NewWithT(t), Ctx: ctx, Kube: k, t: t, Options: o, Endpoint: o.Endpoint, stop: func() {}}
	w.SetDefaultEventuallyTimeout(Patience)
	w.SetDefaultEventuallyPollingInterval(40 * time.Millisecond)
	w.SetDefaultConsistentlyDuration(Quiet)
	w.SetDefaultConsistentlyPollingInterval(40 * time.Millisecond)

	if o.Beside != nil {
		w.Sim, w.Cloud, w.Endpoint = o.Beside.Sim, o.Beside.Cloud, o.Beside.Endpoint
	} else if o.Endpoint == "" {
		w.Sim = awssim.New(o.Sim)
		w.Cloud = w.Sim.Region(Region)
		server := httptest.NewServer(w.Sim)
		t.Cleanup(func() {
			server.CloseClientConnections()
			server.Close()
		})
		w.Endpoint = server.URL
	}
	outsider := awssim.ClientConfig(w.Endpoint, Region, OutsiderKey)
	w.AWS, w.EC2 = autoscaling.NewFromConfig(outsider), ec2.NewFromConfig(outsider)
	if o.Beside != nil {
		w.Namespace = o.Beside.Namespace
		w.Expect(k.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}})).To(gomega.Succeed())
	} else {
		w.MakeTemplate(Template)
		w.Namespace = NewNamespace(w, k)
	}
	w.Configure(w.Namespace, "default", ProviderKey)
	t.Cleanup(func() { w.stop() })
	if !o.Stopped {
		w.Start()
	}
	return w
}

// NewNamespace makes a namespace with a name of its own.
func NewNamespace(g gomega.Gomega, k *stack.Kubernetes) string {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	g.Expect(k.Client.Create(context.Background(), ns)).To(gomega.Succeed())
	return ns.Name
}

// Configure makes or changes a ProviderConfig and its Secret, which has the same name.
func (w *World) Configure(namespace, name, accessKey string) {
	w.t.Helper()
	w.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s},
  stringData: {credentials: "[default]\naws_access_key_id = %s\naws_secret_access_key = simulated\n"}}`, namespace, name, accessKey))
	w.Apply(fmt.Sprintf(`{apiVersion: autoscaling.aws.m.crossplane.io/v1beta1, kind: ProviderConfig, metadata: {namespace: %s, name: %s},
  spec: {credentials: {source: Secret, secretRef: {name: %[2]s, key: credentials}}}}`, namespace, name))
}

// MakeTemplate makes a launch template with versions 1 to 3, as another party.
func (w *World) MakeTemplate(name string) (id string) {
	w.t.Helper()
	data := func(n int) *ec2types.RequestLaunchTemplateData {
		return &ec2types.RequestLaunchTemplateData{
			ImageId: new("ami-" + strings.Repeat(fmt.Sprint(n), 8)), InstanceType: ec2types.InstanceTypeM5Large,
		}
	}
	out, err := w.EC2.CreateLaunchTemplate(w.Ctx, &ec2.CreateLaunchTemplateInput{LaunchTemplateName: &name, LaunchTemplateData: data(1)})
	w.Expect(err).NotTo(gomega.HaveOccurred())
	for n := 2; n <= 3; n++ {
		w.Expect(w.EC2.CreateLaunchTemplateVersion(w.Ctx, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateName: &name, LaunchTemplateData: data(n),
		})).Error().NotTo(gomega.HaveOccurred())
	}
	return *out.LaunchTemplate.LaunchTemplateId
}

// Start starts the provider, with nothing in memory.
func (w *World) Start() {
	w.t.Helper()
	o := w.Options
	namespaces := map[string]cache.Config{w.Namespace: {}}
	for _, ns := range o.Namespaces {
		namespaces[ns] = cache.Config{}
	}
	cfg := w.Requests.Record(w.Kube.Config)
	if o.Wrap != nil {
		cfg = o.Wrap(cfg)
	}
	mgr, err := controller.NewManager(cfg, ctrl.Options{
		Cache:      cache.Options{DefaultNamespaces: namespaces},
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
		Logger:     w.Log.logger(),
	})
	w.Expect(err).NotTo(gomega.HaveOccurred())

	ctx, cancel := context.WithCancel(w.Ctx)
	w.Metrics = prometheus.NewRegistry()
	options := controller.Options{
		Logger: logging.NewLogrLogger(w.Log.logger()), Timing: cmp.Or(o.Timing, Timing), MaxReconcileRate: cmp.Or(o.Workers, 32),
		MaxAWSRate:      cmp.Or(o.MaxAWSRate, 1000),
		DefaultEndpoint: w.Endpoint, ClusterID: o.ClusterID, Metrics: w.Metrics,
	}
	if o.Provider != nil {
		o.Provider(&options)
	}
	w.Expect(controller.Setup(ctx, mgr, options)).To(gomega.Succeed())

	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = mgr.Start(ctx) // Stopping it in mid-start is an error too. A provider that does not run fails the test by itself.
	}()
	w.stop = func() {
		cancel()
		<-done
	}
}

// Stop stops the provider, cutting off whatever it is doing.
func (w *World) Stop() { w.stop() }

// RestartAs restarts the provider with another --cluster-id.
func (w *World) RestartAs(clusterID string) {
	w.t.Helper()
	w.Options.ClusterID = clusterID
	w.Restart()
}

// Restart stops and starts the provider.
func (w *World) Restart() {
	w.t.Helper()
	w.Stop()
	w.Start()
}
