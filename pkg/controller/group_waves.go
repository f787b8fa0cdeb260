package controller

import (
	"context"
	"slices"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

func (p peers) LowerWaves(ctx context.Context, g *v1beta1.AutoScalingGroup, confirm bool) (rollout.Wave, error) {
	p.groups.Waiting.Set(p.target, sequenceKey(g))
	var members v1beta1.AutoScalingGroupList
	if err := p.groups.List(ctx, &members, sequenceKey(g)); err != nil {
		return rollout.Wave{}, err
	}
	var lower []*v1beta1.AutoScalingGroup
	for i := range members.Items {
		if rollout.Precedes(&members.Items[i], g) {
			lower = append(lower, &members.Items[i])
		}
	}

	var watched []string
	templates, err := followed(lower, func(key types.NamespacedName) (*v1beta1.LaunchTemplate, error) {
		watched = append(watched, key.String())
		p.templates.Waiting.Set(p.target, watched...)
		var list v1beta1.LaunchTemplateList
		if err := p.templates.List(ctx, &list, key.String()); len(list.Items) == 0 {
			return nil, err
		}
		return &list.Items[0], nil
	})
	if err != nil {
		return rollout.Wave{}, err
	}

	if wave := rollout.LowerWaves(g, lower, templates); wave.Blocker != "" || !confirm {
		return wave, nil
	}
	return p.liveStanding(ctx, g)
}

func (p peers) HasLaterWave(ctx context.Context, g *v1beta1.AutoScalingGroup) (bool, error) {
	var members v1beta1.AutoScalingGroupList
	err := p.groups.List(ctx, &members, sequenceKey(g))
	return slices.ContainsFunc(members.Items, func(other v1beta1.AutoScalingGroup) bool { return rollout.Precedes(g, &other) }), err
}

// liveStanding asks the API server, because the cache may not have an edit or a failure in a lower
// wave yet. The cache wakes the group once it has caught up.
func (p peers) liveStanding(ctx context.Context, g *v1beta1.AutoScalingGroup) (rollout.Wave, error) {
	lower, err := p.liveLowerWaves(ctx, g)
	if err != nil {
		return rollout.Wave{}, err
	}
	templates, err := followed(lower, func(key types.NamespacedName) (*v1beta1.LaunchTemplate, error) {
		t := &v1beta1.LaunchTemplate{}
		err := p.live.Get(ctx, key, t)
		if kerrors.IsNotFound(err) || meta.IsNoMatchError(err) {
			return nil, nil
		}
		return t, err
	})
	if err != nil {
		return rollout.Wave{}, err
	}
	return rollout.LowerWaves(g, lower, templates), nil
}

// liveLowerWaves lists only metadata, and gets the few groups for which the cache is behind.
func (p peers) liveLowerWaves(ctx context.Context, g *v1beta1.AutoScalingGroup) ([]*v1beta1.AutoScalingGroup, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(v1beta1.AutoScalingGroupKind + "List"))
	if err := p.live.List(ctx, &list, client.InNamespace(g.Namespace)); err != nil {
		return nil, err
	}
	var all []*v1beta1.AutoScalingGroup
	for i := range list.Items {
		live, other := &list.Items[i], &v1beta1.AutoScalingGroup{}
		key := client.ObjectKeyFromObject(live)
		sameSpec := p.groups.Cache.Get(ctx, key, other, client.UnsafeDisableDeepCopy) == nil && other.UID == live.UID &&
			other.Generation == live.Generation
		if !sameSpec || rollout.Precedes(other, g) && other.ResourceVersion != live.ResourceVersion {
			other = &v1beta1.AutoScalingGroup{}
			if err := p.live.Get(ctx, key, other); client.IgnoreNotFound(err) != nil {
				return nil, err
			}
		}
		all = append(all, other)
	}
	return slices.DeleteFunc(all, func(other *v1beta1.AutoScalingGroup) bool { return !rollout.Precedes(other, g) }), nil
}

// followed returns the templates that the lower waves follow. get returns nil for one that does not exist.
func followed(
	lower []*v1beta1.AutoScalingGroup, get func(types.NamespacedName) (*v1beta1.LaunchTemplate, error),
) (rollout.Templates, error) {
	templates := rollout.Templates{}
	for _, g := range lower {
		for _, key := range rollout.FollowedTemplates(g) {
			if _, done := templates[key]; done {
				continue
			}
			t, err := get(key)
			if err != nil {
				return nil, err
			}
			templates[key] = t
		}
	}
	return templates, nil
}
