// Command demo shows the provider at work, with no AWS account and no Docker: the
// real binary, on a real API server, against the AWS simulator.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const region = "eu-west-1"

func main() {
	keep := flag.Bool("keep", false, "leave the stack running until interrupted")
	flag.Parse()
	ctrl.SetLogger(logr.Discard()) // With no logger set, controller-runtime prints a stack trace.
	if err := run(*keep); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(keep bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Println("Building the provider. The first build takes a few minutes.")
	binary, err := stack.Build(ctx, "./cmd/provider")
	if err != nil {
		return err
	}
	if err := stack.GoOffline(); err != nil {
		return err
	}

	fmt.Println("Starting kube-apiserver, etcd, the AWS simulator and the provider.")
	kube, err := stack.StartKubernetes(stack.KubernetesOptions{ProviderCRDs: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, kube.Stop()) }()

	sim := awssim.New(awssim.Options{LaunchDelay: 2 * time.Second, TerminateDelay: time.Second, DeleteDelay: time.Second})
	aws := httptest.NewServer(sim)
	defer aws.Close()

	log := filepath.Join(stack.Root(), ".cache", "demo-provider.log")
	_ = os.Remove(log) // It may not exist.
	provider, err := stack.Start(stack.Command{
		Path: binary, Log: log, Env: append(stack.OfflineEnv(), "KUBECONFIG="+kube.Kubeconfig),
		Args: []string{"--poll=2s", "--default-endpoint=" + aws.URL, "--metrics-bind-address=0", "--health-probe-bind-address=0"},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, provider.Stop()) }()

	s := &story{kube: kube, sim: sim, endpoint: aws.URL,
		outsider: autoscaling.NewFromConfig(awssim.ClientConfig(aws.URL, region, "AKIAOUTSIDER00000000"))}
	if err := s.tell(ctx); err != nil {
		return fmt.Errorf("%w\nThe provider's log is in %s", err, log)
	}
	if !keep {
		return s.cleanUp(ctx)
	}

	kubectl, kubectlErr := stack.Program("kubectl")
	plugin, pluginErr := stack.Build(ctx, "./cmd/kubectl-asg")
	if err := errors.Join(kubectlErr, pluginErr); err != nil {
		return err
	}
	publishImages(sim.Region(region))
	fmt.Printf(`
The stack is running. Press Ctrl-C to stop it. In another shell:

  export KUBECONFIG=%s PATH="%s:%s:$PATH"
  export AWS_ENDPOINT_URL=%s AWS_REGION=%s AWS_EC2_METADATA_DISABLED=true
  export AWS_ACCESS_KEY_ID=AKIASIMULATED0000000 AWS_SECRET_ACCESS_KEY=simulated
  unset AWS_PROFILE AWS_SESSION_TOKEN
  kubectl asg status

docs/local.md says what to try. The provider's log is in %s.
`, kube.Kubeconfig, filepath.Dir(plugin), filepath.Dir(kubectl), aws.URL, region, log)
	<-ctx.Done()
	return nil
}

// publishImages fills the parameters that the examples follow.
func publishImages(cloud *awssim.Region) {
	for id, parameter := range map[string]string{
		"ami-0a12023a12023a120": "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id",
		"ami-0b0771eb0771eb077": "/aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id",
	} {
		cloud.PutImage(awssim.Image{ID: id, Name: "simulated-" + id, Created: time.Now().AddDate(0, 0, -7)})
		cloud.PutParameter(awssim.Parameter{Name: parameter, Value: id})
	}
}
