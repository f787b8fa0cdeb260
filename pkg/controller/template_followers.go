package controller

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// followerIndex finds groups by the templates whose versions they roll out.
type followerIndex = wake.Watch[*v1beta1.AutoScalingGroup]

func newFollowerIndex(c cache.Cache) *followerIndex {
	return &followerIndex{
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

func (r resolver) Followers(ctx context.Context) ([]*v1beta1.AutoScalingGroup, error) {
	key := r.target.String()
	r.followers.Waiting.Set(r.target, key)
	var list v1beta1.AutoScalingGroupList
	if err := r.followers.List(ctx, &list, key); err != nil {
		return nil, fmt.Errorf("cannot list the groups that follow the template: %w", err)
	}
	groups := make([]*v1beta1.AutoScalingGroup, len(list.Items))
	for i := range list.Items {
		groups[i] = &list.Items[i]
	}
	return groups, nil
}
