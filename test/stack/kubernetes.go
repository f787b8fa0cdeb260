package stack

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// KubernetesPrograms are the programs that StartKubernetes needs, for Require.
var KubernetesPrograms = []string{"kube-apiserver", "etcd", "kubectl"}

// KubernetesOptions say what a new API server serves.
type KubernetesOptions struct {
	// ProviderCRDs installs package/provider/crds.
	ProviderCRDs bool
	// CRDPaths are more files or folders of CRDs to install.
	CRDPaths []string
	// CRDs are more CRDs to install.
	CRDs []*extv1.CustomResourceDefinition
	// APIServerFlags add to or replace kube-apiserver's flags. Names have no leading dashes.
	APIServerFlags map[string]string
}

// Kubernetes is a real kube-apiserver and etcd, with RBAC on. No controller
// manager runs, so nothing collects garbage or empties a deleted namespace.
type Kubernetes struct {
	// Config, Client and Kubeconfig (a path) act as the cluster's administrator.
	Config     *rest.Config
	Client     client.WithWatch
	Kubeconfig string
	// Scheme holds the core, CRD and provider types.
	Scheme *runtime.Scheme

	env *envtest.Environment
	dir string
	log *os.File

	scheduling []*Process
}

// StartKubernetes starts an API server and waits until it serves the CRDs.
func StartKubernetes(opts KubernetesOptions) (*Kubernetes, error) {
	dir, err := os.MkdirTemp("", "kubernetes")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the API server: %w", err)
	}
	k := &Kubernetes{Scheme: runtime.NewScheme(), dir: dir}
	if err := k.start(opts); err != nil {
		return nil, errors.Join(err, k.Stop())
	}
	return k, nil
}

func (k *Kubernetes) start(opts KubernetesOptions) error {
	types := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, extv1.AddToScheme, v1beta1.AddToScheme)
	err := types.AddToScheme(k.Scheme)
	if err != nil {
		return fmt.Errorf("cannot build the scheme: %w", err)
	}
	if k.log, err = os.Create(filepath.Join(k.dir, "control-plane.log")); err != nil {
		return fmt.Errorf("cannot create the API server's log: %w", err)
	}
	plane, err := k.controlPlane(opts.APIServerFlags)
	if err != nil {
		return err
	}
	paths := slices.Clone(opts.CRDPaths)
	if opts.ProviderCRDs {
		paths = append(paths, filepath.Join(Root(), "package", "provider", "crds"))
	}
	k.env = &envtest.Environment{
		ControlPlane:             plane,
		UseExistingCluster:       new(false), // Whatever USE_EXISTING_CLUSTER says.
		Scheme:                   k.Scheme,
		CRDs:                     opts.CRDs,
		CRDDirectoryPaths:        paths,
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: startTimeout},
		ControlPlaneStartTimeout: startTimeout,
		ControlPlaneStopTimeout:  stopTimeout,
	}
	if k.Config, err = k.env.Start(); err != nil {
		return fmt.Errorf("cannot start the API server: %w\n%s", err, tail(k.log.Name()))
	}
	if k.Client, err = client.NewWithWatch(k.Config, client.Options{Scheme: k.Scheme}); err != nil {
		return fmt.Errorf("cannot make a client: %w", err)
	}
	k.Kubeconfig, err = k.writeKubeconfig(k.Config)
	return err
}

func (k *Kubernetes) controlPlane(flags map[string]string) (envtest.ControlPlane, error) {
	// With a folder of our own, certificates outlive a restart.
	server := &envtest.APIServer{CertDir: k.dir, Out: k.log, Err: k.log}
	etcd := &envtest.Etcd{DataDir: filepath.Join(k.dir, "etcd-data"), Out: k.log, Err: k.log}
	plane := envtest.ControlPlane{APIServer: server, Etcd: etcd}
	var err error
	if server.Path, err = k.mortal("kube-apiserver"); err != nil {
		return plane, err
	}
	if etcd.Path, err = k.mortal("etcd"); err != nil {
		return plane, err
	}
	server.Configure().
		// Work on a machine that has no network but loopback.
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		// Otherwise one open watch holds up a shutdown for a minute.
		Set("shutdown-watch-termination-grace-period", "1s").
		Set("shutdown-send-retry-after", "true")
	for name, value := range flags {
		server.Configure().Set(name, value)
	}
	return plane, nil
}

// mortal returns a path that runs the named program so that it dies with this
// process, where setpriv exists. envtest's children otherwise outlive a test
// that panics or times out.
func (k *Kubernetes) mortal(name string) (string, error) {
	path, err := Program(name)
	if err != nil {
		return "", err
	}
	// Absent outside Linux, and BusyBox's lacks the flag.
	if exec.Command("setpriv", "--pdeathsig", "KILL", "true").Run() != nil { //nolint:noctx // It returns at once.
		return path, nil //nolint:nilerr // The program still runs, only without the safety net.
	}
	script := filepath.Join(k.dir, name)
	text := fmt.Sprintf("#!/bin/sh\nexec setpriv --pdeathsig KILL '%s' \"$@\"\n", strings.ReplaceAll(path, "'", `'\''`))
	if err := os.WriteFile(script, []byte(text), 0o700); err != nil {
		return "", fmt.Errorf("cannot write a launcher for %s: %w", name, err)
	}
	return script, nil
}

// StopAPIServer stops kube-apiserver and leaves etcd running.
func (k *Kubernetes) StopAPIServer() error {
	if err := k.env.ControlPlane.APIServer.Stop(); err != nil {
		return fmt.Errorf("cannot stop the API server: %w", err)
	}
	return nil
}

// RestartAPIServer stops kube-apiserver if it runs, and starts it again with
// the same address, certificates and data.
func (k *Kubernetes) RestartAPIServer() error {
	if err := k.StopAPIServer(); err != nil {
		return err
	}
	if err := k.env.ControlPlane.APIServer.Start(); err != nil {
		return fmt.Errorf("cannot start the API server again: %w\n%s", err, tail(k.log.Name()))
	}
	return nil
}

// Stop stops the API server and etcd, and removes their files.
func (k *Kubernetes) Stop() error {
	k.stopScheduling()
	var errs []error
	if k.env != nil {
		errs = append(errs, k.env.Stop())
	}
	if k.log != nil {
		errs = append(errs, k.log.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(k.dir))...)
}
