// Package preview says what the provider would do with some manifests. It runs the
// provider's own engine, on the API server's dry run and on a forecast of AWS.
package preview

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/forecast"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/manifests"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// Options say where and how the manifests would be applied.
type Options struct {
	Kube client.Client

	// Connect is called only if there is something to plan.
	Connect func(context.Context) (*awsread.Session, error)

	// Namespace is for manifests that name none. If OnlyNamespace, no other is allowed.
	Namespace     string
	OnlyNamespace bool

	// Delete previews deleting the resources, not applying them.
	Delete bool
	// Prune, if set, also deletes the resources that it matches and that the input lacks.
	Prune labels.Selector
	// Nodes returns a client for the cluster of the groups' nodes.
	Nodes func() (client.Client, error)

	// FieldManager and ClusterID override what the live resources show.
	FieldManager, ClusterID string

	// Progress is called from several goroutines.
	Progress func(stage string, done, total int)
}

// A key names an AutoScalingGroup or a LaunchTemplate.
type key struct {
	kind string
	client.ObjectKey
}

func keyOf(mg engine.Resource) key {
	if _, ok := mg.(*v1beta1.LaunchTemplate); ok {
		return key{v1beta1.LaunchTemplateKind, client.ObjectKeyFromObject(mg)}
	}
	return key{v1beta1.AutoScalingGroupKind, client.ObjectKeyFromObject(mg)}
}

func regionOf(mg engine.Resource) string {
	if t, ok := mg.(*v1beta1.LaunchTemplate); ok {
		return t.Spec.ForProvider.Region
	}
	g, _ := mg.(*v1beta1.AutoScalingGroup)
	return g.Spec.ForProvider.Region
}

// An item is one resource that is planned.
type item struct {
	report.Resource

	// manifest is unset for a resource that is not in the input.
	manifest manifests.Object

	// resource is as the API server would store it, and then as the provider would leave it.
	// It is nil if there is nothing to plan.
	resource engine.Resource
	gone     bool

	// rolls is true if the plan starts a rollout, and underWay if it finishes one that AWS is running.
	rolls, underWay bool
	// touched is true if the input changes the resource or what it depends on, and pruned if it goes without a manifest.
	touched, pruned bool
	// calendar has a group's windows, and notBefore is when the one opens that its rollout waits for.
	calendar  rollout.Calendar
	notBefore time.Time
	// replacesAtOnce is true if something other than a rollout replaces instances, and so waits for no window.
	replacesAtOnce bool
	// takesHeldImage is true for a template whose new image waits until its groups have finished with the last.
	takesHeldImage bool
	// going lists the instances that its disruptions may end.
	going       []string
	disruptions []report.Disruption
	// risks names the changes after which AWS may end instances, as it sees fit.
	risks []string
}

func (it *item) key() key {
	return key{it.Kind, client.ObjectKey{Namespace: it.Namespace, Name: it.Name}}
}

func (it *item) fail(err error) { it.Error = err.Error() }

func (it *item) deleted() bool { return it.resource != nil && meta.WasDeleted(it.resource) }

func (it *item) note(format string, args ...any) {
	it.Notes = once(it.Notes, fmt.Sprintf(format, args...))
}

func (it *item) warn(format string, args ...any) {
	it.Warnings = once(it.Warnings, fmt.Sprintf(format, args...))
}

func (it *item) wrote(operation string) bool {
	return slices.ContainsFunc(it.Writes, func(w report.Write) bool { return w.Operation == operation })
}

func once(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

type preview struct {
	Options

	items map[key]*item

	// others are the input's objects of other kinds.
	others []manifests.Object
	// namespaces are those that the input is about.
	namespaces map[string]bool

	// stored holds the resources as they are, and expected as they would be. The
	// latter changes only between stages, so that a stage's goroutines can share it.
	stored, expected map[key]engine.Resource

	session    *awsread.Session
	regions    map[string]*forecast.Region
	unreached  map[string]error
	references *reference.Snapshot
	// lists holds what the API server answered for each kind and namespace.
	lists map[listKey]listing
	// live holds the groups of each region, if they were listed.
	live map[string][]forecast.Group
	// partial is true if only the input's namespaces could be listed.
	partial bool

	warnings, uncertain []string
}

// Run returns the plan. What is wrong with a single resource is in the plan, and is no error.
func Run(ctx context.Context, in manifests.Input, o Options) (*report.Plan, error) {
	p := &preview{
		Options: o, items: map[key]*item{}, regions: map[string]*forecast.Region{}, unreached: map[string]error{},
		lists: map[listKey]listing{}, live: map[string][]forecast.Group{}, warnings: in.Warnings,
	}
	if err := p.sortInput(in.Objects); err != nil {
		return nil, err
	}
	if err := p.readCluster(ctx); err != nil {
		return nil, err
	}
	if err := p.readClusterID(ctx); err != nil {
		return nil, err
	}
	p.addPruned()
	p.addContents()
	p.admit(ctx)

	// Groups take their templates' versions, and a template is deleted only after its groups.
	p.addAffectedTemplates(ctx)
	var first, last []*item
	for _, t := range p.itemsOf(v1beta1.LaunchTemplateKind) {
		if p.awaitsItsGroups(t) {
			last = append(last, t)
		} else {
			first = append(first, t)
		}
	}
	if err := p.planStage(ctx, v1beta1.LaunchTemplateKind, first); err != nil {
		return nil, err
	}
	p.addAffectedGroups(ctx)
	if err := p.planStage(ctx, v1beta1.AutoScalingGroupKind, p.itemsOf(v1beta1.AutoScalingGroupKind)); err != nil {
		return nil, err
	}
	if err := p.planStage(ctx, v1beta1.LaunchTemplateKind, last); err != nil {
		return nil, err
	}

	p.listFollowers(ctx)
	p.noteStuckWaves()
	p.delayLaterWaves()
	p.noteUncertain(ctx)
	p.addObstacles(ctx)
	if len(p.items) == 0 {
		p.warnings = append(p.warnings, "the input has no AutoScalingGroup or LaunchTemplate of "+v1beta1.Group)
	}
	return p.report(), ctx.Err()
}

// awaitsItsGroups is false for a template that is orphaned or renamed. That goes at once, and its selectors move on.
func (p *preview) awaitsItsGroups(t *item) bool {
	return t.deleted() && v1beta1.MayDelete(t.resource) && p.successorOf(t) == nil
}

// itemsOf returns the items of a kind, or of both for "", in a stable order.
func (p *preview) itemsOf(kind string) []*item {
	all := slices.SortedFunc(maps.Values(p.items),
		func(a, b *item) int { return cmp.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name) })
	return slices.DeleteFunc(all, func(it *item) bool { return kind != "" && it.Kind != kind })
}

// planStage plans resources of one kind at once, so that they share their reads.
func (p *preview) planStage(ctx context.Context, kind string, all []*item) error {
	items := slices.DeleteFunc(slices.Clone(all), func(it *item) bool { return !it.reconciled() })
	if err := p.connect(ctx, items); err != nil {
		return err
	}

	// Resources that share an AWS resource are planned one after another. In a rename, the new one takes over first.
	byRegion := map[string]map[string][]*item{}
	total := 0
	for _, it := range items {
		if err := cmp.Or(p.unreached[it.Region], p.checkAccount(it)); err != nil {
			it.fail(err)
			continue
		}
		if byRegion[it.Region] == nil {
			byRegion[it.Region] = map[string][]*item{}
		}
		if sameName := byRegion[it.Region][it.ExternalName]; it.deleted() {
			byRegion[it.Region][it.ExternalName] = append(sameName, it)
		} else {
			byRegion[it.Region][it.ExternalName] = slices.Insert(sameName, 0, it)
		}
		total++
	}

	p.references = &reference.Snapshot{List: p.candidates}
	var running sync.WaitGroup
	finished := p.counter("Planning "+kind+"s", total)
	for region, byName := range byRegion {
		if names := slices.Collect(maps.Keys(byName)); kind == v1beta1.LaunchTemplateKind {
			p.regions[region].ExpectTemplates(names)
		} else {
			p.regions[region].ExpectGroups(names)
		}
		for _, sameName := range byName {
			running.Go(func() {
				for _, it := range sameName {
					p.planItem(ctx, it)
					finished()
				}
			})
		}
	}
	running.Wait()
	for _, it := range all {
		if next := p.successorOf(it); it.gone && next != nil && next.Action == report.Adopt {
			it.Notes = []string{fmt.Sprintf("it hands %s over to %s, so only the resource goes", it.ExternalName, next.Name)}
		}
		if it.gone {
			delete(p.expected, it.key())
		} else if it.resource != nil {
			p.expected[it.key()] = it.resource
		}
	}
	return nil
}

// reconciled says whether Crossplane would let the engine see the resource, and notes why not.
func (it *item) reconciled() bool {
	if it.resource == nil {
		return false
	}
	it.ExternalName, it.Region = engine.AWSName(it.resource), regionOf(it.resource)
	switch policy := managed.NewManagementPoliciesResolver(true, it.resource.GetManagementPolicies()); {
	case meta.IsPaused(it.resource):
		it.note("the annotation %s pauses it, so the provider does nothing", meta.AnnotationKeyReconciliationPaused)
	case policy.IsPaused():
		it.note("it is paused by an empty spec.managementPolicies, so the provider does nothing")
	case policy.Validate() != nil:
		it.fail(policy.Validate())
	case meta.WasDeleted(it.resource) && !policy.ShouldDelete():
		it.note("spec.managementPolicies does not allow Delete, so the resource goes and %s stays in AWS", it.ExternalName)
		g, isGroup := it.resource.(*v1beta1.AutoScalingGroup)
		it.gone = !isGroup || !group.LeavesHooks(g)
		return !it.gone
	default:
		return true
	}
	return false
}

// connect reaches each region that the items are in. It fails only if none can be reached.
func (p *preview) connect(ctx context.Context, items []*item) (err error) {
	if len(items) == 0 {
		return nil
	}
	if p.session == nil {
		if p.session, err = p.Connect(ctx); err != nil {
			return err
		}
	}
	for _, it := range items {
		if p.regions[it.Region] != nil || p.unreached[it.Region] != nil {
			continue
		}
		if region, err := forecast.New(ctx, p.session, it.Region); err != nil {
			p.unreached[it.Region] = awsread.WithRemedy(
				fmt.Errorf("cannot ask STS in %s whose credentials these are: %w", it.Region, err), it.Region)
		} else {
			p.regions[it.Region] = region
		}
	}
	if len(p.regions) == 0 {
		return p.unreached[items[0].Region]
	}
	return nil
}

// counter returns a function to call as each of so many things is done.
func (p *preview) counter(stage string, total int) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		p.Progress(stage, done, total)
	}
}

func (p *preview) report() *report.Plan {
	var resources []report.Resource
	var disruptions []report.Disruption
	for _, it := range p.itemsOf("") {
		for i, d := range it.disruptions {
			if d.Effect == report.Replace && !it.replacesAtOnce && !it.notBefore.IsZero() {
				it.disruptions[i].NotBefore = stamp(it.notBefore)
			}
		}
		if it.InInput || it.pruned || it.Error != "" || it.Action != "" || len(it.disruptions) > 0 {
			resources, disruptions = append(resources, it.Resource), append(disruptions, it.disruptions...)
		}
	}
	return report.New(resources, disruptions, p.uncertain, p.warnings)
}
