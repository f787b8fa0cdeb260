package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// A directory finds the resources that groups depend on for their rollouts.
type directory struct {
	// live reads from the API server.
	live client.Reader

	groups *wake.Watch[*v1beta1.AutoScalingGroup]

	// templates finds LaunchTemplates by their resource's name, and named by their name in AWS.
	templates, named *wake.Watch[*v1beta1.LaunchTemplate]
}

func sequenceKey(g *v1beta1.AutoScalingGroup) string {
	return g.Namespace + "/" + rollout.Sequence(g).Name
}

func awsKey(region, name string) string { return region + "/" + name }

func known(t *v1beta1.LaunchTemplate) rollout.KnownTemplate {
	o := &t.Status.AtProvider
	return rollout.KnownTemplate{ID: o.ID, Name: o.LaunchTemplateName, Latest: o.LatestVersion, Default: o.DefaultVersion}
}

func newDirectory(mgr ctrl.Manager) *directory {
	return &directory{
		live: mgr.GetAPIReader(),
		groups: &wake.Watch[*v1beta1.AutoScalingGroup]{
			Cache: mgr.GetCache(), Name: "rolloutSequence", Empty: &v1beta1.AutoScalingGroup{}, Same: rollout.SameProgress,
			Keys: func(g *v1beta1.AutoScalingGroup) []string {
				if rollout.Sequence(g).Name == "" {
					return nil
				}
				return []string{sequenceKey(g)}
			},
		},
		templates: &wake.Watch[*v1beta1.LaunchTemplate]{
			Cache: mgr.GetCache(), Name: "rolloutTemplate", Empty: &v1beta1.LaunchTemplate{},
			Keys: func(t *v1beta1.LaunchTemplate) []string { return []string{client.ObjectKeyFromObject(t).String()} },
			Same: func(a, b *v1beta1.LaunchTemplate) bool {
				return known(a) == known(b) && rollout.Versioned(a) == rollout.Versioned(b)
			},
		},
		named: &wake.Watch[*v1beta1.LaunchTemplate]{
			Cache: mgr.GetCache(), Name: "rolloutTemplateName", Empty: &v1beta1.LaunchTemplate{},
			Keys: func(t *v1beta1.LaunchTemplate) []string {
				return []string{awsKey(t.Spec.ForProvider.Region, known(t).Name)}
			},
			Same: func(a, b *v1beta1.LaunchTemplate) bool { return known(a) == known(b) },
		},
	}
}

func (d *directory) forget(t wake.Target) {
	d.groups.Waiting.Set(t)
	d.templates.Waiting.Set(t)
	d.named.Waiting.Set(t)
}

// peers serves one group from a directory, which wakes it when an answer may have changed.
type peers struct {
	*directory

	target wake.Target
}

func (p peers) Templates(ctx context.Context, region string, names []string) ([]rollout.KnownTemplate, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = awsKey(region, name)
	}
	p.named.Waiting.Set(p.target, keys...)

	var all []rollout.KnownTemplate
	for _, key := range keys {
		var list v1beta1.LaunchTemplateList
		if err := p.named.List(ctx, &list, key); err != nil {
			return nil, fmt.Errorf("cannot list LaunchTemplates: %w", err)
		}
		for i := range list.Items {
			all = append(all, known(&list.Items[i]))
		}
	}
	slices.SortFunc(all, func(a, b rollout.KnownTemplate) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}
