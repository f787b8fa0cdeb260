package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/preview"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

var formats = map[string]func(*report.Plan, io.Writer) error{
	"text": (*report.Plan).Text, "markdown": (*report.Plan).Markdown, "json": (*report.Plan).JSON,
}

type planFlags struct {
	preview.Options

	files                       []string
	format                      string
	recursive, failOnDisruption bool
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan -f FILE|DIR|-",
		Short: "Show what applying manifests would do in AWS",
		Long: `Show what applying manifests would do in AWS: first which instances end, then each change.
Nothing is written to the cluster or to AWS.

Exits 0 for no change, 1 for changes, 2 for an error, and 3 for a disruption under --fail-on-disruption.`,
		Example: `  # Preview a folder
  kubectl asg plan -R -f manifests/

  # Comment on a pull request, and fail if it would end running instances
  kustomize build prod | kubectl asg plan -f - -o markdown --fail-on-disruption

  # Preview a deletion
  kubectl asg plan --delete -f workers.yaml`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || len(f.files) == 0 {
				return errors.New("give the manifests with -f FILE, -f DIR or -f -, and repeat -f for more")
			}
			return a.plan(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.files, "filename", "f", nil, "A file or folder of manifests, or - for standard input")
	flags.BoolVarP(&f.recursive, "recursive", "R", false, "Read the subfolders too")
	flags.StringVarP(&f.format, "output", "o", "text", "The format: text, markdown or json")
	flags.BoolVar(&f.failOnDisruption, "fail-on-disruption", false, "Exit 3 if a running instance would be replaced or terminated")
	flags.BoolVar(&f.Delete, "delete", false, "Preview deleting the resources, not applying them")
	flags.StringVar(&f.FieldManager, "field-manager", "",
		"Merge as this server-side manager. By default, as each resource was applied before")
	flags.StringVar(&f.ClusterID, "cluster-id", "", "The cluster's ID in owner tags. By default, the one that the provider uses")
	a.bindAWS(cmd)
	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagFilename("filename", "yaml", "yml", "json")
	_ = cmd.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (a *app) plan(ctx context.Context, f planFlags) error {
	write := formats[f.format]
	if write == nil {
		return fmt.Errorf("--output is %q, but must be text, markdown or json", f.format)
	}
	input, err := manifests.Read(f.files, f.recursive, a.In)
	if err != nil {
		return err
	}
	if f.Kube, err = a.kube.connect(); err != nil {
		return err
	}
	progress := newProgress(a.Err)
	f.Namespace, f.OnlyNamespace = a.kube.namespace()
	f.Connect, f.Progress = a.connectAWS, progress.show
	plan, err := preview.Run(ctx, input, f.Options)
	progress.clear()
	if err != nil {
		return err
	}
	if err := write(plan, a.Out); err != nil {
		return fmt.Errorf("cannot write the plan: %w", err)
	}

	switch i := slices.IndexFunc(plan.Resources, func(r report.Resource) bool { return r.Error != "" }); {
	case i >= 0:
		r := plan.Resources[i]
		return fmt.Errorf("%s cannot be planned in full; %s %s/%s: %s", report.Count(plan.Summary.Errors, "resource"), r.Kind, r.Namespace,
			r.Name, r.Error)
	case f.failOnDisruption && len(plan.Disruptions) > 0:
		a.code = exitDisruption
		return fmt.Errorf("--fail-on-disruption refuses this plan: it ends %s",
			report.Count(plan.Summary.InstancesReplaced+plan.Summary.InstancesTerminated, "running instance"))
	case plan.HasChanges():
		a.code = exitChanges
	default:
		a.code = exitOK
	}
	return nil
}
