package controller

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// groupIndex finds groups by the templates that they use or follow.
type groupIndex = wake.Watch[*v1beta1.AutoScalingGroup]

func newUserIndex(c cache.Cache) *groupIndex {
	return &groupIndex{
		Cache: c, Name: "launchTemplates", Empty: &v1beta1.AutoScalingGroup{}, Keys: template.Uses,
		Same: func(a, b *v1beta1.AutoScalingGroup) bool { return a.Status.AccountID == b.Status.AccountID },
	}
}

func newFollowerIndex(c cache.Cache) *groupIndex {
	return &groupIndex{
		Cache: c, Name: "followedTemplates", Empty: &v1beta1.AutoScalingGroup{}, Same: rollout.SameProgress,
		Keys: func(g *v1beta1.AutoScalingGroup) (keys []string) {
			if g.Spec.ForProvider.InstanceRefresh != nil {
				for _, t := range rollout.FollowedTemplates(g) {
					keys = append(keys, t.String())
				}
			}
			return keys
		},
	}
}

func (r resolver) Users(ctx context.Context, keys []string) ([]*v1beta1.AutoScalingGroup, error) {
	return r.groups(ctx, r.users, keys...)
}

func (r resolver) Followers(ctx context.Context) ([]*v1beta1.AutoScalingGroup, error) {
	return r.groups(ctx, r.followers, r.target.String())
}

// groups returns the groups that have one of the keys, and has the template woken when they change.
func (r resolver) groups(ctx context.Context, index *groupIndex, keys ...string) (all []*v1beta1.AutoScalingGroup, _ error) {
	index.Waiting.Set(r.target, keys...)
	for _, key := range keys {
		var list v1beta1.AutoScalingGroupList
		if err := index.List(ctx, &list, key); err != nil {
			return nil, fmt.Errorf("cannot list the groups that use the template: %w", err)
		}
		for i := range list.Items {
			all = append(all, &list.Items[i])
		}
	}
	return all, nil
}
