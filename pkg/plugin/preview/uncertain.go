package preview

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// doubt notes why instances may end that the plan has not counted.
func (p *preview) doubt(format string, args ...any) {
	p.uncertain = once(p.uncertain, fmt.Sprintf(format, args...))
}

func (p *preview) noteUncertain(ctx context.Context) {
	for _, g := range expectedOf[*v1beta1.AutoScalingGroup](p) {
		if plan.OrZero(g.Status.AtProvider.Instances).Total > 0 {
			p.doubtOwner(ctx, g)
			p.doubtTemplates(ctx, g)
			p.doubtSkippedImage(g)
			p.doubtRepair(g)
			p.doubtWait(g)
		}
	}
	for _, t := range expectedOf[*v1beta1.LaunchTemplate](p) {
		p.doubtOwner(ctx, t)
	}
	for _, it := range p.items {
		if len(it.risks) > 0 {
			p.doubt("AWS may end instances of %s once this is applied: %s", it.key().ObjectKey, strings.Join(it.risks, ", "))
		}
	}
	slices.Sort(p.uncertain)
}

var compositionKind = schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "Composition"}

// doubtOwner covers a resource that a composition renders, because the plan renders none.
func (p *preview) doubtOwner(ctx context.Context, mg engine.Resource) {
	ref := metav1.GetControllerOf(mg)
	if ref == nil {
		return
	}
	const cause = "%s %s changes or goes, and the plan does not render the groups and templates that it composes"
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
	for _, o := range p.others {
		composes, _, _ := unstructured.NestedString(o.Object, "spec", "compositeTypeRef", "kind")
		isOwner := o.GroupVersionKind().GroupKind() == kind.GroupKind() && o.GetName() == ref.Name
		// The label names the outermost of nested composites.
		isRoot := o.GetName() == mg.GetLabels()["crossplane.io/composite"] && ref.Name != o.GetName() && o.Object["spec"] != nil
		near := o.GetNamespace() == "" || o.GetNamespace() == mg.GetNamespace()
		if (near && (isOwner || isRoot) || o.GroupVersionKind().GroupKind() == compositionKind && composes == ref.Kind) && p.edits(ctx, o) {
			p.doubt(cause, o.GetKind(), o.GetName())
		}
	}
	if p.Prune != nil && p.namespaces[mg.GetNamespace()] {
		owners, err := p.storedCandidates(ctx, kind.GroupKind(), mg.GetNamespace())
		pruned := func(c reference.Candidate) bool { return c.GetName() == ref.Name && p.removes(c.Unstructured) }
		unlisted := !slices.ContainsFunc(p.manifestsOf(kind.GroupKind(), mg.GetNamespace()), named(ref.Name))
		if slices.ContainsFunc(owners, pruned) || kerrors.IsForbidden(err) && unlisted {
			p.doubt(cause, ref.Kind, ref.Name)
		}
	}
}

// doubtTemplates covers the versions that a group will follow, and that do not exist yet.
func (p *preview) doubtTemplates(ctx context.Context, g *v1beta1.AutoScalingGroup) {
	if !rollout.RollsOut(g) {
		return
	}
	for _, ref := range rollout.Followed(g) {
		for _, o := range p.inputs(schema.GroupKind{Group: ref.APIGroup, Kind: v1beta1.LaunchTemplateKind}, ref.Namespace) {
			if o.GetName() == ref.Name && !forecast.HasUnknown(ref.Value) && p.edits(ctx, o) {
				p.doubt("another provider's LaunchTemplate %s changes, and %s/%s rolls if that makes a version", ref.Name, g.Namespace,
					g.Name)
			}
		}
	}
	waiting := func(mg engine.Resource) (w v1beta1.WaitingImage) {
		if t, ok := mg.(*v1beta1.LaunchTemplate); ok {
			w = plan.OrZero(plan.OrZero(t.Status.Image).Waiting)
		}
		return w
	}
	for _, followed := range rollout.FollowedTemplates(g) {
		k := key{v1beta1.LaunchTemplateKind, followed}
		was, is := waiting(p.stored[k]), waiting(p.expected[k])
		if it := p.items[k]; it != nil && it.touched && is.ID != "" && (is.ID != was.ID || is.DueTime.Before(&was.DueTime)) {
			p.doubt("LaunchTemplate %s takes the image %s at %s unless that is recalled, and its groups then roll", followed, is.ID,
				stamp(is.DueTime.Time))
		}
	}
}

// doubtSkippedImage covers a group that already runs its template's next image. The plan goes straight
// there, but the provider first finishes the rollout of the present one.
func (p *preview) doubtSkippedImage(g *v1beta1.AutoScalingGroup) {
	stored, _ := p.stored[keyOf(g)].(*v1beta1.AutoScalingGroup)
	it := p.items[keyOf(g)]
	if it == nil || stored == nil || !waits(stored) || len(it.disruptions) > 0 || !rollout.RollsOut(g) ||
		g.Spec.ForProvider.InstanceRefresh.Paused {
		return
	}
	for _, followed := range rollout.FollowedTemplates(g) {
		if t := p.items[key{v1beta1.LaunchTemplateKind, followed}]; t != nil && t.takesHeldImage {
			p.doubt("%s/%s may roll to the present image of LaunchTemplate %s before that takes the next", g.Namespace, g.Name, followed)
		}
	}
}

// doubtWait covers a rollout that the plan leaves waiting for something that may come by itself.
func (p *preview) doubtWait(g *v1beta1.AutoScalingGroup) {
	it, c := p.items[keyOf(g)], g.GetCondition(v1beta1.TypeRolledOut)
	if it != nil && it.Action != "" && len(it.disruptions) == 0 && len(it.Unapplied) > 0 &&
		(c.Reason == v1beta1.ReasonStarting || c.Reason == v1beta1.ReasonWaitingForOtherRefresh) {
		p.doubt("%s/%s rolls once this is over: %s", g.Namespace, g.Name, c.Message)
	}
}

func (p *preview) doubtRepair(g *v1beta1.AutoScalingGroup) {
	it, repair := p.items[keyOf(g)], plan.OrZero(g.Spec.ForProvider.Nodes).Repair
	if it == nil || !it.touched || repair == nil || !v1beta1.MayUpdate(g) {
		return
	}
	stored, _ := p.stored[keyOf(g)].(*v1beta1.AutoScalingGroup)
	before := plan.OrZero(stored)
	if !equality.Semantic.DeepEqual(plan.OrZero(before.Spec.ForProvider.Nodes).Repair, repair) &&
		before.GetCondition(v1beta1.TypeNodesReady).Status != corev1.ConditionTrue {
		p.doubt("%s/%s repairs nodes that are not Ready, and its status does not show that all are", g.Namespace, g.Name)
	}
}

// edits says whether applying or deleting a manifest of another kind changes a live spec. One that cannot be read counts as changed.
func (p *preview) edits(ctx context.Context, o manifests.Object) bool {
	namespace := ""
	if p.isNamespaced(o) {
		namespace = p.namespaceOf(o)
	}
	stored, err := p.storedCandidates(ctx, o.GroupVersionKind().GroupKind(), namespace)
	i := slices.IndexFunc(stored, func(c reference.Candidate) bool { return c.GetName() == o.GetName() })
	if i < 0 || p.Delete {
		return i >= 0 || err != nil
	}

	manifest, _ := o.MarshalJSON() // What was decoded from JSON always encodes.
	current, _ := stored[i].MarshalJSON()
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied(stored[i]), manifest, current)
	var patched struct{ Spec json.RawMessage }
	return err != nil || json.Unmarshal(patch, &patched) != nil || patched.Spec != nil
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
