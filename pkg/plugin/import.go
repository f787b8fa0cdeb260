package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/importer"
)

func (a *app) importCommand() *cobra.Command {
	var o importer.Options
	var config string
	cmd := &cobra.Command{
		Use:   "import NAME... | --tag KEY[=VALUE]",
		Short: "Print manifests that take over live groups unchanged",
		Long: `Print manifests that take over live groups and their launch templates. Applying them sets
the owner tags, and changes nothing else. Notes go to standard error. No cluster is needed.`,
		Example: `  # One group, with its launch template
  kubectl asg import prod-workers --region eu-west-1 -n team-a > workers.yaml

  # Every node group of a cluster, only to observe
  kubectl asg import --tag k8s.io/cluster-autoscaler/prod --observe | kubectl apply -f -`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			o.Names = args
			if o.ProviderConfig, err = parseProviderConfig(config); err != nil {
				return err
			}
			return a.importGroups(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Tags, "tag", nil, "Import the groups that have this AWS tag, as KEY or KEY=VALUE. If repeated, all must match")
	flags.StringVar(&a.aws.Region, "region", "", "The groups' region. By default, AWS_REGION or the profile's")
	flags.BoolVar(&o.Observe, "observe", false, "Set managementPolicies to [Observe], so that the provider writes nothing")
	flags.StringVar(&config, "provider-config", "", "The providerConfigRef, as ProviderConfig/NAME or ClusterProviderConfig/NAME")
	a.bindAWS(cmd)
	return cmd
}

func parseProviderConfig(flag string) (*xpv2.ProviderConfigReference, error) {
	if flag == "" {
		return nil, nil
	}
	given, name, _ := strings.Cut(flag, "/")
	for _, kind := range []string{v1beta1.ProviderConfigKind, v1beta1.ClusterProviderConfigKind} {
		if strings.EqualFold(given, kind) && name != "" {
			return &xpv2.ProviderConfigReference{Kind: kind, Name: name}, nil
		}
	}
	return nil, fmt.Errorf("--provider-config is %q, but must be ProviderConfig/NAME or ClusterProviderConfig/NAME", flag)
}

func (a *app) importGroups(ctx context.Context, o importer.Options) error {
	o.Namespace, o.PrintNamespace = a.kube.namespace()
	switch {
	case (len(o.Names) == 0) == (len(o.Tags) == 0):
		return errors.New("give either the names of groups, or --tag KEY[=VALUE]")
	case slices.Contains(o.Names, ""):
		return errors.New("a group's name is empty")
	case slices.ContainsFunc(o.Tags, func(tag string) bool { return tag == "" || tag[0] == '=' }):
		return errors.New("--tag needs a key, as KEY or KEY=VALUE")
	case len(validation.IsDNS1123Label(o.Namespace)) > 0:
		return fmt.Errorf("--namespace %q cannot be a namespace, which has only lower-case letters, digits and dashes", o.Namespace)
	}
	session, err := a.connectAWS(ctx)
	if err != nil {
		return err
	}
	if o.Region = session.Region(); o.Region == "" {
		return errors.New("no AWS region is set: give --region, or set AWS_REGION")
	}

	progress := newProgress(a.Err)
	o.Progress = func(done, total int) { progress.show("Reading groups", done, total) }
	result, err := importer.Import(ctx, session.Account(ctx, o.Region), o)
	progress.clear()
	if err != nil {
		return err
	}
	if err := result.WriteYAML(a.Out); err != nil {
		return fmt.Errorf("cannot write the manifests: %w", err)
	}
	for _, note := range result.Notes {
		a.say("note: %s", note)
	}
	return nil
}
