package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/preview"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

func (a *app) statusCommand() *cobra.Command {
	var s selection
	var format string
	cmd := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show the fleet at a glance, or one group's conditions, drift, instances and nodes",
		Long: `With no name, show a row for each group. Those that need a person come first.

With a name, show the group's conditions and drift from the cluster, and its instances from AWS.
An instance's node is the one in this cluster whose provider ID names it.`,
		Example:           "  kubectl asg status -A\n  kubectl asg status workers -n team-a",
		ValidArgsFunction: a.completeGroups,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case format != "text" && format != "json":
				return fmt.Errorf("--output is %q, but must be text or json", format)
			case len(args) == 0:
				return a.fleet(cmd.Context(), s, format == "json")
			case len(args) > 1 || s.selector != "" || s.allNamespaces || format == "json":
				return errors.New("give the name of one AutoScalingGroup, or none; -A, -l and -o json take no name")
			}
			return a.status(cmd.Context(), args[0])
		},
	}
	s.bind(cmd)
	cmd.Flags().StringVarP(&format, "output", "o", "text", "The format of the rows: text or json")
	a.bindAWS(cmd)
	return cmd
}

func (a *app) getGroup(ctx context.Context, kube client.Client, arg string) (*v1beta1.AutoScalingGroup, error) {
	name, err := groupName(arg)
	if err != nil {
		return nil, err
	}
	namespace, _ := a.kube.namespace()
	g := &v1beta1.AutoScalingGroup{}
	if err = kube.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, g); kerrors.IsNotFound(err) {
		err = fmt.Errorf("%w in namespace %s; check the name and --namespace", err, namespace)
	}
	return g, err
}

func (a *app) status(ctx context.Context, arg string) error {
	kube, err := a.kube.connect()
	if err != nil {
		return err
	}
	g, err := a.getGroup(ctx, kube, arg)
	if err != nil {
		return err
	}
	a.printSummary(g)

	var conditions, drift [][]string
	for _, c := range g.Status.Conditions {
		conditions = append(conditions, []string{string(c.Type), string(c.Status), string(c.Reason), c.Message})
	}
	a.printTable("No conditions yet: check that the provider runs.", "CONDITION STATUS REASON MESSAGE", conditions)
	for _, d := range g.Status.Drift {
		drift = append(drift, []string{d.Path, d.Observed, d.Desired})
	}
	a.printTable("No drift.", "DRIFT OBSERVED DESIRED", drift)

	instances, err := a.readInstances(ctx, g)
	if err != nil {
		return fmt.Errorf("cannot list the instances: %w", awsread.WithRemedy(err, g.Spec.ForProvider.Region))
	}
	var nodes map[string]*corev1.Node
	if len(instances) > 0 {
		if nodes, err = preview.ReadNodes(ctx, kube); err != nil {
			a.say("warning: cannot list the nodes: %s", a.kube.explain(err))
		}
	}
	var rows [][]string
	for _, i := range instances {
		rows = append(rows, instanceRow(i, nodes[i.ID]))
	}
	a.printTable("No instances.", "INSTANCE ZONE TYPE STATE HEALTH TEMPLATE VERSION NODE NODE-STATUS", rows)
	return nil
}

func (a *app) printSummary(g *v1beta1.AutoScalingGroup) {
	o := &g.Status.AtProvider
	a.print("Group:     %s", client.ObjectKeyFromObject(g))
	a.print("In AWS:    %s in %s, account %s", engine.AWSName(g), g.Spec.ForProvider.Region, cmp.Or(preview.AccountOf(g), "not known yet"))
	if o.ARN == "" {
		return
	}
	a.print("Capacity:  %d of %d healthy, between %d and %d (%s)", plan.OrZero(o.HealthyCapacity), plan.OrZero(o.DesiredCapacity),
		plan.OrZero(o.MinSize), plan.OrZero(o.MaxSize), g.Spec.ForProvider.ScalingMode)
	if counts := plan.OrZero(o.Instances); counts.Outdated != nil {
		a.print("Outdated:  %d of %s", *counts.Outdated, report.Count(int(counts.Total), "instance"))
	}
	if r := o.InstanceRefresh; r != nil {
		a.print("Refresh:   %s, %d%%, from %s to %s", r.Status, r.PercentageComplete, cmp.Or(r.From, "the earlier source"),
			cmp.Or(r.To, "the declared one"))
	}
}

func (a *app) printTable(ifEmpty, header string, rows [][]string) {
	if fmt.Fprintln(a.Out); len(rows) == 0 {
		fmt.Fprintln(a.Out, ifEmpty)
	} else {
		a.printRows(header, rows)
	}
}

func (a *app) printRows(header string, rows [][]string) {
	table := tabwriter.NewWriter(a.Out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(header, " ", "\t"))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.Printable(cmp.Or(cell, "-"))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // A closed pipe needs no report.
}

// readInstances asks AWS, because the status has only counts.
func (a *app) readInstances(ctx context.Context, g *v1beta1.AutoScalingGroup) ([]sdk.Instance, error) {
	if g.Status.AtProvider.ARN == "" {
		return nil, nil // Any group of this name is not the resource's.
	}
	session, err := a.connectAWS(ctx)
	if err != nil {
		return nil, err
	}
	account, name := session.Account(ctx, g.Spec.ForProvider.Region), engine.AWSName(g)
	caller, err := account.ID(ctx)
	if err != nil {
		return nil, err
	}
	if known := preview.AccountOf(g); known != caller {
		return nil,
			fmt.Errorf("the group is in AWS account %s, but your credentials are for account %s; "+
				"choose others with --profile or AWS_PROFILE", known, caller)
	}
	groups, err := clients.ReadOnce(ctx, clients.Groups.In(account), []string{name}, nil)
	return plan.OrZero(groups[name]).Members, err
}

func instanceRow(i sdk.Instance, node *corev1.Node) []string {
	state, health := string(i.State.Name), "Unhealthy"
	if i.Protected {
		state += ",Protected"
	}
	if i.Healthy {
		health = "Healthy"
	}
	row := []string{i.ID, i.Zone, i.Source.InstanceType, state, health,
		cmp.Or(i.Source.LaunchTemplateName, i.Source.LaunchConfigurationName), i.Source.Version}
	if node == nil {
		return append(row, "", "")
	}
	status := "NotReady"
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue {
			status = "Ready"
		}
	}
	if node.Spec.Unschedulable {
		status += ",SchedulingDisabled"
	}
	return append(row, node.Name, status)
}
