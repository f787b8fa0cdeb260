// Package plugin holds the commands of kubectl-asg, one file each.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

// The exit codes.
const (
	exitOK         = 0
	exitChanges    = 1
	exitError      = 2
	exitDisruption = 3
)

// Streams are a command's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An app is what all commands share.
type app struct {
	Streams

	kube kubeFlags
	aws  awsread.Options

	// code is the exit code, unless it is exitOK and the command fails.
	code int
}

// Run runs the plugin, and returns its exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	a := &app{Streams: streams}
	root := &cobra.Command{
		Use:   "kubectl-asg",
		Short: "Preview, import and roll out the Auto Scaling groups that Crossplane manages",
		Long: `Preview, import and roll out the Auto Scaling groups that Crossplane manages.

It reaches Kubernetes as kubectl does, and AWS with your own credentials (AWS_PROFILE,
AWS_ENDPOINT_URL). It never writes to AWS, and never reads a provider config's Secret.`,
		Example: `  kubectl asg plan -f manifests/
  kubectl asg import prod-workers --region eu-west-1 > workers.yaml
  kubectl asg rollout status workers`,
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl asg"},
		Version:     apis.Version(), SilenceErrors: true, SilenceUsage: true,
	}
	a.kube.bind(root.PersistentFlags())
	root.AddCommand(a.planCommand(), a.importCommand(), a.statusCommand(), a.rolloutCommand(), a.replaceCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetArgs(args)
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return a.code
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	a.say("error: %s", a.kube.explain(err))
	return max(a.code, exitError)
}

// say writes a line for a person to standard error.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.Err, report.Printable(fmt.Sprintf(format, args...)))
}

// print writes a line to standard output.
func (a *app) print(format string, args ...any) {
	fmt.Fprintln(a.Out, report.Printable(fmt.Sprintf(format, args...)))
}

func (a *app) bindAWS(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.aws.Profile, "profile", "", "The AWS profile to use, in place of AWS_PROFILE")
	cmd.Flags().Float64Var(&a.aws.CallsPerSecond, "max-aws-rate", 25, "The most calls a second to an AWS service in a region")
}

func (a *app) connectAWS(ctx context.Context) (*awsread.Session, error) {
	if !(a.aws.CallsPerSecond > 0) {
		return nil, errors.New("--max-aws-rate must be more than 0")
	}
	return awsread.Connect(ctx, a.aws)
}
