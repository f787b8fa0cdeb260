// Package importer turns live Auto Scaling groups into manifests that adopt them unchanged.
// A field that is left out is not enforced, so leaving one out is always safe.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// Options say which groups to import, and how.
type Options struct {
	// Names or Tags choose the groups. A tag is KEY or KEY=VALUE, and all must match.
	Names, Tags []string

	Region string

	// Namespace is where the manifests will be applied. They name it only if PrintNamespace.
	Namespace      string
	PrintNamespace bool

	Observe        bool
	ProviderConfig *xpv2.ProviderConfigReference

	// Progress is told how many groups have been read.
	Progress func(done, total int)
}

// A Result holds the manifests, and what a person should know of them.
type Result struct {
	Templates []*v1beta1.LaunchTemplate
	Groups    []*v1beta1.AutoScalingGroup
	Notes     []string
}

// A liveGroup is all that AWS holds of a group.
type liveGroup struct {
	types.AutoScalingGroup

	hooks         []types.LifecycleHook
	policies      []types.ScalingPolicy
	schedules     []types.ScheduledUpdateGroupAction
	notifications []types.NotificationConfiguration
}

func (g *liveGroup) name() string { return plan.OrZero(g.AutoScalingGroupName) }

func (g *liveGroup) tags() map[string]string {
	tags := map[string]string{}
	for _, t := range g.Tags {
		tags[plan.OrZero(t.Key)] = plan.OrZero(t.Value)
	}
	return tags
}

type importer struct {
	Options
	Result

	// live holds the groups' templates by their names in AWS.
	live map[string]*template.Described

	// printed holds the resource name of each template that has a manifest, by its ID.
	printed map[string]string

	groupNames, templateNames names
}

// A noter adds a note about one AWS resource.
type noter func(format string, args ...any)

// Import reads groups and their templates, and returns their manifests.
func Import(ctx context.Context, a *clients.Account, o Options) (Result, error) {
	m := &importer{Options: o, printed: map[string]string{}, groupNames: names{}, templateNames: names{}}
	groups, err := m.findGroups(ctx, a)
	if err == nil {
		err = m.readDetails(ctx, a, groups)
	}
	if err != nil {
		return Result{}, awsread.WithRemedy(err, o.Region)
	}
	for _, g := range groups {
		m.addGroup(g)
	}
	return m.Result, nil
}

func (m *importer) findGroups(ctx context.Context, a *clients.Account) ([]*liveGroup, error) {
	wanted := slices.Compact(slices.Sorted(slices.Values(m.Names)))
	batches := slices.Collect(slices.Chunk(wanted, clients.PageSize))
	var filters []types.Filter
	for _, tag := range m.Tags {
		filter := types.Filter{Name: new("tag-key"), Values: []string{tag}}
		if key, value, ok := strings.Cut(tag, "="); ok {
			filter = types.Filter{Name: new("tag:" + key), Values: []string{value}}
		}
		batches, filters = [][]string{nil}, append(filters, filter)
	}

	found := map[string]*liveGroup{}
	for _, batch := range batches {
		listed, err := awsread.ListGroups(ctx, a, batch, filters)
		if err != nil {
			return nil, fmt.Errorf("cannot describe the groups: %w", err)
		}
		for _, g := range listed {
			found[plan.OrZero(g.AutoScalingGroupName)] = &liveGroup{AutoScalingGroup: g}
		}
	}
	const remedy = "check the spelling, --region, and that your credentials are for the right account"
	if missing := slices.DeleteFunc(wanted, func(name string) bool { return found[name] != nil }); len(missing) > 0 {
		return nil, fmt.Errorf("AWS has no group named %s in %s: %s", v1beta1.BoundedList(missing, ", ", 10), m.Region, remedy)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no group in %s has the tag %s: %s", m.Region, strings.Join(m.Tags, " and "), remedy)
	}

	var groups []*liveGroup
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if g := found[name]; plan.OrZero(g.Status) != "" {
			m.noter("group", name)("left out, because AWS is deleting it")
		} else {
			groups = append(groups, g)
		}
	}
	if len(groups) == 0 {
		return nil, errors.New("AWS is deleting every group that was asked for, so there is nothing to import")
	}
	return groups, nil
}

// readDetails reads each facet in its own batches. Only hooks cost a call for each group.
func (m *importer) readDetails(ctx context.Context, a *clients.Account, groups []*liveGroup) error {
	var templates []string
	for _, g := range groups {
		for _, t := range templatesOf(launchSource(g)) {
			if t.LaunchTemplateName != nil {
				templates = append(templates, *t.LaunchTemplateName)
			}
		}
	}
	slices.Sort(templates)

	done := 0
	progress := func(n int) { done += n; m.Progress(done, len(groups)) }
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error {
		return readList(ctx, "lifecycle hooks", group.Hooks.In(a), groups, progress,
			func(g *liveGroup) *[]types.LifecycleHook { return &g.hooks })
	})
	reads.Go(func() error {
		return readList(ctx, "scaling policies", group.Policies.In(a), groups, nil,
			func(g *liveGroup) *[]types.ScalingPolicy { return &g.policies })
	})
	reads.Go(func() error {
		return readList(ctx, "scheduled actions", group.Schedules.In(a), groups, nil,
			func(g *liveGroup) *[]types.ScheduledUpdateGroupAction { return &g.schedules })
	})
	reads.Go(func() error {
		return readList(ctx, "notifications", group.Notifications.In(a), groups, nil,
			func(g *liveGroup) *[]types.NotificationConfiguration { return &g.notifications })
	})
	reads.Go(func() (err error) {
		if m.live, err = clients.ReadOnce(ctx, template.Templates.In(a), slices.Compact(templates), nil); err != nil {
			return fmt.Errorf("cannot describe the launch templates: %w", err)
		}
		return nil
	})
	return reads.Wait()
}

func readList[T any](
	ctx context.Context, what string, cache *clients.Cache[[]T], groups []*liveGroup, done func(int), into func(*liveGroup) *[]T,
) error {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.name()
	}
	lists, err := clients.ReadOnce(ctx, cache, names, done)
	if err != nil {
		return fmt.Errorf("cannot describe the %s: %w", what, err)
	}
	for _, g := range groups {
		*into(g) = plan.OrZero(lists[g.name()])
	}
	return nil
}

func (m *importer) noter(noun, name string) noter {
	return func(format string, args ...any) {
		if note := fmt.Sprintf("%s %s: ", noun, name) + fmt.Sprintf(format, args...); !slices.Contains(m.Notes, note) {
			m.Notes = append(m.Notes, note)
		}
	}
}

// metadata names the resource that adopts an AWS resource. One that a resource of this
// namespace already owns keeps that resource's name.
func (m *importer) metadata(taken names, awsName string, tags map[string]string) metav1.ObjectMeta {
	o := metav1.ObjectMeta{Annotations: map[string]string{meta.AnnotationKeyExternalName: awsName}}
	namespace, name := ownerOf(tags)
	if namespace != m.Namespace || m.Observe {
		name = ""
	}
	if o.Name = taken.claim(cmp.Or(name, awsName)); m.PrintNamespace {
		o.Namespace = m.Namespace
	}
	return o
}

func (m *importer) managedSpec() xpv2.ManagedResourceSpec {
	spec := xpv2.ManagedResourceSpec{ProviderConfigReference: m.ProviderConfig}
	if m.Observe {
		spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve}
	}
	return spec
}

func typeMeta(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: kind}
}
