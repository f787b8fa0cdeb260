package preview

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// An apply also sets resources moving that are not in its input. This file finds them.

// add returns the item of a stored resource, and makes one if need be.
func (p *preview) add(mg engine.Resource) *item {
	k := keyOf(mg)
	if p.items[k] == nil {
		p.items[k] = &item{resource: mg, Resource: report.Resource{Kind: k.kind, Namespace: k.Namespace, Name: k.Name}}
	}
	return p.items[k]
}

// addAffected marks the stored resources of a kind that the input reaches in a way that both kinds share, or in their own.
func addAffected[R engine.Resource](ctx context.Context, p *preview, fields func(R) []reference.Field, reached func(R) bool) {
	before, after := &reference.Snapshot{List: p.storedCandidates}, &reference.Snapshot{List: p.candidates}
	deleted := slices.DeleteFunc(p.itemsOf(""), func(it *item) bool { return !it.deleted() })
	var affected []R
	for _, stored := range p.stored {
		mg, ok := stored.(R)
		if it := p.items[keyOf(stored)]; !ok || it != nil && it.touched {
			continue
		}
		inherits := slices.ContainsFunc(deleted, func(it *item) bool { return sharesName(it.resource, mg) })
		if inherits || reached(mg) || p.mendsAccess(ctx, mg) ||
			p.refersToInput(ctx, mg, fields(mg)) && resolved(ctx, before, mg, fields(mg)) != resolved(ctx, after, mg, fields(mg)) {
			affected = append(affected, mg)
		}
	}
	for _, mg := range affected {
		p.add(mg).touched = true
	}
}

// refersToInput says whether a reference searches a kind and a namespace that the input has. It reads nothing.
func (p *preview) refersToInput(ctx context.Context, mg engine.Resource, fields []reference.Field) (refers bool) {
	resolved(ctx, &reference.Snapshot{List: func(_ context.Context, kind schema.GroupKind, ns string) ([]reference.Candidate, error) {
		refers = refers || len(p.manifestsOf(kind, ns)) > 0 || len(p.keysIn(kind, ns)) > 0
		return nil, nil
	}}, mg, fields)
	return refers
}

// resolved returns what a resource's references lead to, as text to compare.
func resolved(ctx context.Context, s *reference.Snapshot, mg engine.Resource, fields []reference.Field) string {
	all, err := s.Resolve(ctx, mg, fields, mg.GetResourceStatus().References)
	if g, ok := mg.(*v1beta1.AutoScalingGroup); ok && len(rollout.Followed(g)) == 0 {
		for i := range all {
			all[i].Version = "" // It has a version of its own.
		}
	}
	return fmt.Sprint(all, err != nil)
}

// mendsAccess says whether the input has the provider config of a resource that is not synced, or that config's Secret.
func (p *preview) mendsAccess(ctx context.Context, mg engine.Resource) bool {
	if len(p.others) == 0 || mg.GetCondition(xpv2.TypeSynced).Status != corev1.ConditionFalse {
		return false
	}
	config := configOf(mg)
	kind := v1beta1.SchemeGroupVersion.WithKind(config.kind).GroupKind()
	if slices.ContainsFunc(p.inputs(kind, config.Namespace), named(config.Name)) {
		return true
	}
	if len(p.inputs(secretKind, config.Namespace)) == 0 {
		return false
	}
	configs, _ := p.storedCandidates(ctx, kind, config.Namespace) // Without the right to list them, their Secrets are not known.
	return slices.ContainsFunc(configs, func(c reference.Candidate) bool {
		ref := sdk.To[v1beta1.ProviderConfig](c.Object).Spec.Credentials.SecretRef
		return c.GetName() == config.Name && ref != nil && p.appliesSecret(cmp.Or(config.Namespace, ref.Namespace), ref.Name)
	})
}

func (p *preview) appliesSecret(namespace, name string) bool {
	return slices.ContainsFunc(p.inputs(secretKind, namespace), named(name))
}

func (p *preview) addAffectedTemplates(ctx context.Context) {
	// An edit of a group can end the rollout that its template's next image waits for.
	unblocked := map[client.ObjectKey]bool{}
	for k, it := range p.items {
		if g, ok := p.stored[k].(*v1beta1.AutoScalingGroup); ok && it.touched {
			for _, followed := range rollout.FollowedTemplates(g) {
				unblocked[followed] = true
			}
		}
	}
	addAffected(ctx, p, template.References, func(t *v1beta1.LaunchTemplate) bool {
		secret := plan.OrZero(t.Spec.ForProvider.LaunchTemplateData).UserDataSecretRef
		return secret != nil && p.appliesSecret(t.Namespace, secret.Name) ||
			unblocked[client.ObjectKeyFromObject(t)] && plan.OrZero(plan.OrZero(t.Status.Image).Waiting).WaitingFor != ""
	})
}

func (p *preview) addAffectedGroups(ctx context.Context) {
	templates := p.itemsOf(v1beta1.LaunchTemplateKind)
	addAffected(ctx, p, group.References, func(g *v1beta1.AutoScalingGroup) bool {
		secret := plan.OrZero(g.Spec.ForProvider.Nodes).KubeconfigSecretRef
		return waits(g) && secret != nil && p.appliesSecret(g.Namespace, secret.Name) ||
			slices.ContainsFunc(templates, func(t *item) bool { return p.moves(ctx, t, g) })
	})

	// A group counts with the place that it had in its sequence, which it may be leaving.
	var lower []*v1beta1.AutoScalingGroup
	for k := range p.items {
		if g, ok := p.stored[k].(*v1beta1.AutoScalingGroup); ok {
			lower = append(lower, g)
		}
	}
	for _, g := range expectedOf[*v1beta1.AutoScalingGroup](p) {
		precedes := func(other *v1beta1.AutoScalingGroup) bool { return rollout.Precedes(other, g) }
		if p.items[keyOf(g)] == nil && waits(g) && slices.ContainsFunc(lower, precedes) {
			p.add(g)
		}
	}
}

// waits says whether a group has a change that something holds back.
func waits(g *v1beta1.AutoScalingGroup) bool {
	return len(g.Status.Drift) > 0 || g.GetCondition(xpv2.TypeSynced).Status == corev1.ConditionFalse ||
		rollout.RollsOut(g) && rollout.Reason(g, nil) != v1beta1.ReasonUpToDate
}

// moves says whether a planned template can set a group moving that names it, or that waits for one of its versions.
func (p *preview) moves(ctx context.Context, t *item, g *v1beta1.AutoScalingGroup) bool {
	planned, ok := t.resource.(*v1beta1.LaunchTemplate)
	f := &g.Spec.ForProvider
	if !ok || p.regions[t.Region] == nil || f.Region != t.Region || !t.touched && len(t.Writes) == 0 {
		return false
	}
	id := planned.Status.AtProvider.ID
	if slices.ContainsFunc(g.Status.References, func(ref v1beta1.ResolvedReference) bool { return ref.Value == id }) {
		return waits(g)
	}
	names := slices.ContainsFunc(rollout.TemplatesIn(f.LaunchTemplate, f.MixedInstancesPolicy),
		func(s *v1beta1.LaunchTemplateSpecification) bool {
			return plan.OrZero(s.LaunchTemplateName) == t.ExternalName || id != "" && plan.OrZero(s.LaunchTemplateID) == id
		})
	if !names || !t.getsVersion() || !waits(g) && t.Action != report.Create {
		return false
	}
	// In another namespace, the same name may be a template of another account.
	return g.Namespace == t.Namespace ||
		slices.ContainsFunc(p.liveGroups(ctx, t.Region), func(live forecast.Group) bool { return live.ARN == g.Status.AtProvider.ARN })
}
