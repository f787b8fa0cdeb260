package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// A selection is the groups that a command is about.
type selection struct {
	names         []string
	selector      string
	allNamespaces bool
}

func (s *selection) bind(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.selector, "selector", "l", "", "Choose groups by their Kubernetes labels, such as pool=general")
	cmd.Flags().BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "Choose groups in every namespace")
}

func (a *app) rolloutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollout",
		Short: "Follow, pause, resume, abort, retry or restart the rollouts of groups",
		Example: `  kubectl asg rollout status -l pool=general --timeout 1h
  kubectl asg rollout pause workers`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("rollout has no command %q: it has status, pause, resume, abort, retry and restart", args[0])
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(a.rolloutStatusCommand(),
		a.controlCommand("pause", "Hold a rollout that has not started, and pause one that has", a.pause),
		a.controlCommand("resume", "Let a paused rollout go on", a.resume),
		a.controlCommand("abort", "Roll a rollout back where that can be done, and cancel it otherwise", a.abort),
		a.controlCommand("retry", "Try a failed or aborted rollout again, or replace outdated instances", a.retry),
		a.controlCommand("restart", "Replace every instance, although the launch source has not changed", a.restart))
	return cmd
}

// selectingCommand returns a command that takes a name or a selector.
func (a *app) selectingCommand(verb, short string, run func(context.Context, client.Client, selection) error) *cobra.Command {
	var s selection
	cmd := &cobra.Command{
		Use: verb + " NAME | -l SELECTOR", Short: short, ValidArgsFunction: a.completeGroups,
		Example: fmt.Sprintf("  kubectl asg rollout %s workers\n  kubectl asg rollout %[1]s -l pool=general", verb),
		RunE: func(cmd *cobra.Command, args []string) error {
			if s.names = args; (len(args) == 0) == (strings.TrimSpace(s.selector) == "") || len(args) > 0 && s.allNamespaces {
				return errors.New("give either the name of an AutoScalingGroup, or -l SELECTOR; only a selector takes --all-namespaces")
			}
			kube, err := a.kube.connect()
			if err != nil {
				return err
			}
			return run(cmd.Context(), kube, s)
		},
	}
	s.bind(cmd)
	return cmd
}

// groups returns the selected groups that have rollouts, and apart from them those that have none.
func (a *app) groups(ctx context.Context, kube client.Client, s selection) (rolling, others []*v1beta1.AutoScalingGroup, err error) {
	var all []*v1beta1.AutoScalingGroup
	for _, name := range s.names {
		g, err := a.getGroup(ctx, kube, name)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, g)
	}
	if s.selector != "" {
		if all, err = a.listGroups(ctx, kube, s); err != nil {
			return nil, nil, err
		}
		if _, where := a.scope(s); len(all) == 0 {
			return nil, nil, fmt.Errorf("no AutoScalingGroup in %s matches %s; check the labels and --namespace", where, s.selector)
		}
	}
	for _, g := range all {
		if rollout.RollsOut(g) {
			rolling = append(rolling, g)
		} else {
			others = append(others, g)
		}
	}
	if len(others) > 0 && (len(rolling) == 0 || len(s.names) > 0) {
		return nil, nil, fmt.Errorf("%s has no rollouts: %s", title(others[0]), needsRefresh)
	}
	return rolling, others, nil
}

const needsRefresh = "they need spec.forProvider.instanceRefresh, a launch source and the Update policy"

// scope returns the namespace to list, which is empty for all, and words for it.
func (a *app) scope(s selection) (namespace, words string) {
	if s.allNamespaces {
		return "", "any namespace"
	}
	namespace, _ = a.kube.namespace()
	return namespace, "namespace " + namespace
}

func (a *app) listGroups(ctx context.Context, kube client.Client, s selection) (all []*v1beta1.AutoScalingGroup, _ error) {
	selector, err := parseSelector(s.selector)
	if err != nil {
		return nil, err
	}
	namespace, _ := a.scope(s)
	var list v1beta1.AutoScalingGroupList
	if err := kube.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return nil, err
	}
	for i := range list.Items {
		all = append(all, &list.Items[i])
	}
	return all, nil
}

func title(g *v1beta1.AutoScalingGroup) string { return client.ObjectKeyFromObject(g).String() }

// A control returns the merge patch for one group, which may be empty, and what to say once that is stored.
type control func(*v1beta1.AutoScalingGroup) (patch, done string)

func (a *app) controlCommand(verb, short string, act control) *cobra.Command {
	return a.selectingCommand(verb, short, func(ctx context.Context, kube client.Client, s selection) error {
		groups, others, err := a.groups(ctx, kube, s)
		if err != nil {
			return err
		}
		for _, g := range others {
			a.say("%s is skipped, because it has no rollouts", title(g))
		}
		// In an incident, one group that cannot be patched must not spare the rest.
		var errs []error
		for _, g := range groups {
			patch, done := act(g)
			if patch != "" {
				if err := kube.Patch(ctx, g, client.RawPatch(types.MergePatchType, []byte(patch)),
					client.FieldOwner("kubectl-asg")); err != nil {
					errs = append(errs, fmt.Errorf("cannot %s %s: %w", verb, title(g), err))
					continue
				}
			}
			a.print("%s %s", title(g), done)
		}
		return plan.Join(errs...)
	})
}

func (a *app) pause(g *v1beta1.AutoScalingGroup) (patch, done string) {
	if g.Spec.ForProvider.InstanceRefresh.Paused {
		return "", "is already paused"
	}
	a.say("warning: %s: pausing edits the spec, so %s may undo it; set spec.forProvider.instanceRefresh.paused in Git too, "+
		"or suspend the sync", title(g), syncedBy(g))
	return `{"spec":{"forProvider":{"instanceRefresh":{"paused":true}}}}`, "paused"
}

// syncedBy names what applies a group again and again, as far as the group shows it.
func syncedBy(g *v1beta1.AutoScalingGroup) string {
	if owner := metav1.GetControllerOf(g); owner != nil {
		return fmt.Sprintf("its %s %s, or a GitOps tool,", owner.Kind, owner.Name)
	}
	return "a GitOps tool such as Argo CD or Flux"
}

func (*app) resume(g *v1beta1.AutoScalingGroup) (patch, done string) {
	if !g.Spec.ForProvider.InstanceRefresh.Paused {
		return "", "is not paused"
	}
	return `{"spec":{"forProvider":{"instanceRefresh":{"paused":null}}}}`, "resumed"
}

// abort asks even if the status shows no rollout, because the status may be behind.
func (a *app) abort(g *v1beta1.AutoScalingGroup) (patch, done string) {
	if reason := g.GetCondition(v1beta1.TypeRolledOut).Reason; slices.Contains(endedReasons, reason) {
		a.say("warning: %s shows no rollout under way (%s)", title(g), reason)
	}
	return request(v1beta1.AnnotationAbortInstanceRefresh), "abort requested"
}

func (a *app) retry(g *v1beta1.AutoScalingGroup) (patch, done string) {
	if a.warnIfPaused(g); g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonUpToDate {
		a.say("warning: %s is up to date, so there is nothing to retry; to replace every instance, use: kubectl asg rollout restart %s",
			title(g), g.Name)
	}
	return request(v1beta1.AnnotationRetryInstanceRefresh), "retry requested"
}

func (a *app) restart(g *v1beta1.AutoScalingGroup) (patch, done string) {
	a.warnIfPaused(g)
	return request(v1beta1.AnnotationRestart), "restart requested"
}

func (a *app) warnIfPaused(g *v1beta1.AutoScalingGroup) {
	if plan.OrZero(g.Spec.ForProvider.InstanceRefresh).Paused {
		a.say("warning: %s is paused, so nothing is replaced until it is resumed", title(g))
	}
}

// request returns the patch that gives an annotation a value that it never had.
func request(annotation string) string {
	return fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, annotation, time.Now().UTC().Format(time.RFC3339Nano))
}
