// Package launchtemplate runs the engine for LaunchTemplates in the managed
// reconciler, and finds their Secrets and the groups that use them.
package launchtemplate

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/internal/base"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/template"
)

// secretPurpose is what the Secret cache knows a template's Secret by.
const secretPurpose = "userData"

// Setup adds the LaunchTemplate controller.
func Setup(env base.Env) error {
	u, followers := &users{cache: env.Manager.GetCache()}, newFollowerIndex(env.Manager.GetCache())
	return base.Kind[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateObservation, template.Writer]{
		Name:    v1beta1.LaunchTemplateKind,
		New:     func() *v1beta1.LaunchTemplate { return &v1beta1.LaunchTemplate{} },
		NewList: func() client.ObjectList { return &v1beta1.LaunchTemplateList{} },
		Engine: func(t wake.Target) engine.TemplateKind {
			return engine.Template(resolver{target: t, secrets: env.Secrets, users: u, followers: followers})
		},
		Forget: func(t wake.Target) {
			u.forget(t)
			followers.Waiting.Set(t)
		},
		ConnectionDetails: connectionDetails,
	}.Setup(env)
}

// A resolver reads from caches, which wake the template when their answer changes.
type resolver struct {
	target    wake.Target
	secrets   *secrets.Cache
	users     *users
	followers *followerIndex
}

func (r resolver) UserDataSecret(ctx context.Context, name string) (secrets.Secret, error) {
	if name == "" {
		r.secrets.Release(r.target, secretPurpose)
		return secrets.Secret{}, nil
	}
	return r.secrets.GetWithVersion(ctx, r.target, secretPurpose, types.NamespacedName{Namespace: r.target.Namespace, Name: name})
}

func (r resolver) Users(ctx context.Context, in template.Input) ([]*v1beta1.AutoScalingGroup, error) {
	return r.users.of(ctx, r.target, in)
}
