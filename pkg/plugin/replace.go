package plugin

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

var instanceID = regexp.MustCompile(`^i-[0-9a-f]+$`)

func (a *app) replaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replace NAME NODE|INSTANCE...",
		Short: "Replace some of a group's nodes",
		Long: `Replace some of a group's nodes: launch a spare, drain the node, and end its instance.
A node is looked up in this cluster. If the nodes are in another, give their instances' IDs.`,
		Example:           "  kubectl asg replace workers ip-10-0-1-7.eu-west-1.compute.internal i-0123456789abcdef0",
		ValidArgsFunction: a.completeGroups,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("give the name of an AutoScalingGroup, and then the nodes or instances to replace")
			}
			return a.replace(cmd.Context(), args[0], args[1:])
		},
	}
	a.bindAWS(cmd)
	return cmd
}

func (a *app) replace(ctx context.Context, name string, targets []string) error {
	kube, err := a.kube.connect()
	if err != nil {
		return err
	}
	g, err := a.getGroup(ctx, kube, name)
	if err != nil {
		return err
	}
	if g.Spec.ForProvider.Nodes == nil || !v1beta1.MayUpdate(g) {
		return fmt.Errorf("%s cannot replace nodes: that needs spec.forProvider.nodes and the Update policy", title(g))
	}
	instances, unread := a.readInstances(ctx, g)
	if unread != nil {
		a.say("warning: cannot check that the instances are the group's: %s", awsread.WithRemedy(unread, g.Spec.ForProvider.Region))
	}
	stranger := func(id string) bool {
		return unread == nil && !slices.ContainsFunc(instances, func(i sdk.Instance) bool { return i.ID == id })
	}

	// An earlier request stays, for as long as its instances do.
	before := g.Annotations[v1beta1.AnnotationReplaceInstances]
	ids := slices.DeleteFunc(rollout.Requested(before), stranger)
	for _, target := range targets {
		id, err := instanceOf(ctx, kube, target)
		if err != nil {
			return err
		}
		if stranger(id) {
			return fmt.Errorf("%s is not in the group of %s; kubectl asg status %s lists what is", target, title(g), g.Name)
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	value := strings.Join(ids, ",")
	if value == before {
		value += "," // Only a new value has a request that failed tried again.
	}
	a.warnIfPaused(g)
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, v1beta1.AnnotationReplaceInstances, value)
	if err := kube.Patch(ctx, g, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("kubectl-asg")); err != nil {
		return err
	}
	a.print("%s replacement of %s requested", title(g), strings.Join(ids, ", "))
	return nil
}

func instanceOf(ctx context.Context, kube client.Client, target string) (string, error) {
	if instanceID.MatchString(target) {
		return target, nil
	}
	n := &corev1.Node{}
	if err := kube.Get(ctx, client.ObjectKey{Name: strings.TrimPrefix(target, "node/")}, n); err != nil {
		return "", fmt.Errorf("%s is no instance ID, and cannot be read as a node: %w", target, err)
	}
	if id := path.Base(n.Spec.ProviderID); instanceID.MatchString(id) {
		return id, nil
	}
	return "", fmt.Errorf("node %s has no EC2 instance in its spec.providerID", n.Name)
}
