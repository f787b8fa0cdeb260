package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/preview"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

var formats = map[string]func(*report.Plan, io.Writer) error{
	"text": (*report.Plan).Text, "markdown": (*report.Plan).Markdown, "json": (*report.Plan).JSON,
}

type planFlags struct {
	preview.Options

	files                                   []string
	format, selector, nodesContext          string
	recursive, failOnDisruption, prune, all bool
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

  # Also preview the deletion of what has left the folder
  kubectl asg plan -R -f manifests/ --prune --all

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
	flags.BoolVar(&f.failOnDisruption, "fail-on-disruption", false, "Exit 3 if a running instance would end, or the plan cannot tell")
	flags.BoolVar(&f.prune, "prune", false, "Also delete what the input lacks, in the input's namespaces. Needs --selector or --all")
	flags.StringVarP(&f.selector, "selector", "l", "", "Prune the resources with these Kubernetes labels")
	flags.BoolVar(&f.all, "all", false, "Prune whatever its labels")
	flags.StringVar(&f.nodesContext, "nodes-context", "", "The kubeconfig's context for the nodes' cluster, if that is another")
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

// pruneSelector returns nil without --prune.
func (f planFlags) pruneSelector() (labels.Selector, error) {
	switch selects := strings.TrimSpace(f.selector) != ""; {
	case !f.prune && (selects || f.all):
		return nil, errors.New("--selector and --all choose what is pruned, so they need --prune")
	case !f.prune:
		return nil, nil
	case f.Delete:
		return nil, errors.New("give either --prune or --delete")
	case selects == f.all:
		return nil, errors.New("--prune needs either -l SELECTOR or --all")
	}
	return parseSelector(f.selector)
}

func (a *app) plan(ctx context.Context, f planFlags) error {
	write := formats[f.format]
	if write == nil {
		return fmt.Errorf("--output is %q, but must be text, markdown or json", f.format)
	}
	var err error
	if f.Prune, err = f.pruneSelector(); err != nil {
		return err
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
	f.Nodes = a.kube.inContext(f.nodesContext).connect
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
	case f.failOnDisruption && len(plan.Uncertain) > 0:
		a.code = exitDisruption
		return fmt.Errorf("--fail-on-disruption refuses this plan, because it cannot tell whether instances end: %s", plan.Uncertain[0])
	case plan.HasChanges() || len(plan.Uncertain) > 0:
		a.code = exitChanges
	default:
		a.code = exitOK
	}
	return nil
}
