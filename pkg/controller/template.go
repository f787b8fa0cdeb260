package controller

import (
	"context"
	"fmt"
	"strconv"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// secretPurpose is what the Secret cache knows a template's Secret by.
const secretPurpose = "userData"

// setupTemplates adds the LaunchTemplate controller.
func setupTemplates(env environment) error {
	u, followers := newUserIndex(env.Manager.GetCache()), newFollowerIndex(env.Manager.GetCache())
	if err := env.Metrics.Register(imageAge{env.Manager.GetCache(), env.Manager.Elected()}); err != nil {
		return fmt.Errorf("cannot register the metric of images: %w", err)
	}
	// Deprecated, but Crossplane grants providers events in the core API group only.
	events := event.NewAPIRecorder(env.Manager.GetEventRecorderFor(managed.ControllerName(v1beta1.LaunchTemplateKind)))
	return kind[*v1beta1.LaunchTemplate, v1beta1.LaunchTemplateStatus, template.Writer]{
		Name:    v1beta1.LaunchTemplateKind,
		New:     func() *v1beta1.LaunchTemplate { return &v1beta1.LaunchTemplate{} },
		NewList: func() client.ObjectList { return &v1beta1.LaunchTemplateList{} },
		Engine: func(t wake.Target) template.Kind {
			return template.NewKind(resolver{target: t, secrets: env.Secrets, users: u, followers: followers})
		},
		Forget: func(t wake.Target) {
			u.Waiting.Set(t)
			followers.Waiting.Set(t)
		},
		StatusChanged: func(before, after *v1beta1.LaunchTemplate) {
			for _, e := range template.ImageEvents(before, after) {
				events.Event(after, e)
			}
		},
		ConnectionDetails: templateDetails,
	}.Setup(env)
}

// A resolver reads from caches, which wake the template when their answer changes.
type resolver struct {
	target           wake.Target
	secrets          *secrets.Cache
	users, followers *groupIndex
}

func (r resolver) UserDataSecret(ctx context.Context, name string) (secrets.Secret, error) {
	if name == "" {
		r.secrets.Release(r.target, secretPurpose)
		return secrets.Secret{}, nil
	}
	return r.secrets.GetWithVersion(ctx, r.target, secretPurpose, types.NamespacedName{Namespace: r.target.Namespace, Name: name})
}

func templateDetails(t *v1beta1.LaunchTemplate) connectionDetails {
	at := &t.Status.AtProvider
	details := connectionDetails{"name": at.LaunchTemplateName, "id": at.ID, "region": t.Spec.ForProvider.Region, "version": ""}
	if at.LatestVersion > 0 {
		details["version"] = strconv.FormatInt(at.LatestVersion, 10)
	}
	return details
}
