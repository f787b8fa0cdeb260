package controller

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

const usesIndex = "launchTemplates"

// users finds the groups that use a template, in any namespace, and wakes the
// template when one lets go of it.
type users struct {
	cache   cache.Cache
	waiting wake.Index[string]

	mu      sync.Mutex
	indexed bool
}

// of returns the groups that name the template. They must not be modified.
func (u *users) of(ctx context.Context, t wake.Target, in template.Input) ([]*v1beta1.AutoScalingGroup, error) {
	// Crossplane may have activated this kind without the other.
	if err := u.index(ctx); meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot watch AutoScalingGroups: %w", err)
	}

	keys := rollout.TemplateKeys(t.NamespacedName, in.Spec.ForProvider.Region, in.Name, plan.OrZero(in.Template.LaunchTemplateId))
	u.waiting.Set(t, keys...)
	var all []*v1beta1.AutoScalingGroup
	for _, key := range keys {
		var groups v1beta1.AutoScalingGroupList
		if err := u.cache.List(ctx, &groups, client.MatchingFields{usesIndex: key}, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("cannot list the groups that use the template: %w", err)
		}
		for i := range groups.Items {
			all = append(all, &groups.Items[i])
		}
	}
	return all, nil
}

func (u *users) forget(t wake.Target) { u.waiting.Set(t) }

// index starts to follow the groups, when the first template is deleted.
func (u *users) index(ctx context.Context) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.indexed {
		return nil
	}
	informer, err := u.cache.GetInformer(ctx, &v1beta1.AutoScalingGroup{})
	if err != nil {
		return err
	}
	if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(g any) { u.changed(nil, g) },
		UpdateFunc: u.changed,
		DeleteFunc: func(g any) { u.changed(g, nil) },
	}); err != nil {
		return err
	}
	err = u.cache.IndexField(ctx, &v1beta1.AutoScalingGroup{}, usesIndex, func(g client.Object) []string { return keysOf(g) })
	u.indexed = err == nil
	return err
}

// changed wakes the templates that a group has begun or ceased to use.
func (u *users) changed(before, after any) {
	was, is := keysOf(before), keysOf(after)
	for _, key := range slices.Concat(was, is) {
		if slices.Contains(was, key) != slices.Contains(is, key) {
			u.waiting.Wake(key)
		}
	}
}

func keysOf(item any) []string {
	switch item := item.(type) {
	case *v1beta1.AutoScalingGroup:
		return rollout.Uses(item)
	case toolscache.DeletedFinalStateUnknown:
		return keysOf(item.Obj)
	default:
		return nil
	}
}
