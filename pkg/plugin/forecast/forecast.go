// Package forecast shows the engine AWS as it would be after the engine's own writes.
// Reads come from AWS, once each. A write is never sent: it changes only the copy here.
// So a preview can follow a change that takes several reconciles, such as an adoption.
//
// It decides nothing, and assumes that AWS accepts every write.
package forecast

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

const unknownPrefix = "(known after apply: "

// Unknown returns the placeholder for a value that AWS has yet to choose. It has no comma,
// so that it can stand in a list of subnets.
func Unknown(what string) string { return unknownPrefix + strings.ReplaceAll(what, ",", "") + ")" }

// HasUnknown says whether a text holds a placeholder.
func HasUnknown(text string) bool { return strings.Contains(text, unknownPrefix) }

// A Group is a group as the engine reads it.
type Group = sdk.Group

// A Region is the forecast for one AWS region.
type Region struct {
	// Account is for the engine to read from and write to.
	Account *clients.Account

	// AccountID is the caller's.
	AccountID string

	name string

	groups        *store[Group]
	hooks         *store[[]types.LifecycleHook]
	policies      *store[[]types.ScalingPolicy]
	schedules     *store[[]types.ScheduledUpdateGroupAction]
	notifications *store[[]types.NotificationConfiguration]
	refreshes     *store[[]types.InstanceRefresh]
	templates     *store[template.Described]

	// newVersions holds the template versions that exist only here, and oldVersions those
	// that were the latest before them. Both map a versionKey to an SDK version.
	newVersions, oldVersions sync.Map
}

// New returns the forecast for a region. It fails if STS does not say who the caller is.
func New(ctx context.Context, session *awsread.Session, region string) (*Region, error) {
	r := &Region{name: region}
	a := session.Account(ctx, region, r.intercept)
	r.Account = a
	r.groups, r.templates = overlay(a, clients.Groups), overlay(a, template.Templates)
	r.hooks, r.refreshes, r.notifications = overlay(a, group.Hooks), overlay(a, group.Refreshes), overlay(a, group.Notifications)
	r.policies, r.schedules = overlay(a, group.Policies), overlay(a, group.Schedules)
	template.Users.Overlay(a, batch, r.templateUsers)
	// A provider reads each version once in its life, but a command starts with none, so it reads many at once.
	template.Versions.Overlay(a, batch, func(inAWS *clients.Cache[rollout.Versions]) clients.Fetch[rollout.Versions] {
		return func(ctx context.Context, queries []string) (map[string]*rollout.Versions, error) {
			return clients.ReadOnce(ctx, inAWS, queries, nil)
		}
	})
	// Why launches fail is only for the status, and can cost a call for each group.
	group.LaunchFailures.Overlay(a, batch, func(*clients.Cache[string]) clients.Fetch[string] {
		return func(context.Context, []string) (map[string]*string, error) { return nil, nil }
	})

	var err error
	r.AccountID, err = a.ID(ctx)
	return r, err
}

// ExpectGroups has the groups read together, as soon as one of them is needed.
func (r *Region) ExpectGroups(names []string) {
	r.groups.expect(names)
	r.policies.expect(names)
	r.schedules.expect(names)
	r.notifications.expect(names)
}

// ExpectTemplates has the templates read together, as soon as one of them is needed.
func (r *Region) ExpectTemplates(names []string) { r.templates.expect(names) }

// Group returns a group that was read, or nil. It must not be modified.
func (r *Region) Group(name string) *Group { return r.groups.get(name) }

// Template returns a template that was read, or nil. It must not be modified.
func (r *Region) Template(name string) *template.Described { return r.templates.get(name) }

// Refreshes returns a group's instance refreshes if they were read, the newest first.
func (r *Region) Refreshes(name string) []types.InstanceRefresh {
	if all := r.refreshes.get(name); all != nil {
		return *all
	}
	return nil
}

// intercept is an SDK option that answers writes here. One that it does not know goes on
// to the session's client, which refuses it.
func (r *Region) intercept(s *middleware.Stack) error {
	return s.Initialize.Add(middleware.InitializeMiddlewareFunc("Forecast",
		func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (middleware.InitializeOutput, middleware.Metadata, error) {
			for _, write := range []func(any) any{r.writeGroup, r.writeAttachments, r.writeChildren, r.writeRefresh, r.writeTemplate} {
				if reply := write(in.Parameters); reply != nil {
					return middleware.InitializeOutput{Result: reply}, middleware.Metadata{}, nil
				}
			}
			request, ok := in.Parameters.(*ec2.DescribeLaunchTemplateVersionsInput)
			if !ok {
				return next.HandleInitialize(ctx, in)
			}
			var known []ec2types.LaunchTemplateVersion
			rest := *request
			if known, rest.Versions = r.knownVersions(request); len(known) > 0 && len(rest.Versions) == 0 {
				return middleware.InitializeOutput{Result: &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: known}},
					middleware.Metadata{}, nil
			}
			in.Parameters = &rest
			out, metadata, err := next.HandleInitialize(ctx, in)
			if reply, ok := out.Result.(*ec2.DescribeLaunchTemplateVersionsOutput); ok && err == nil && request.NextToken == nil {
				reply.LaunchTemplateVersions = append(reply.LaunchTemplateVersions, known...)
			}
			return out, metadata, err
		}), middleware.After)
}

// batch bounds how many names one read of a store takes, so that it ends in time even at a call for each.
const batch = 100

// A store holds one sort of AWS resource. Its values are replaced, and never modified.
type store[T any] struct {
	aws, cache *clients.Cache[T]

	// err is the first failure to read AWS. Only the cache's one sweeper uses it.
	err error

	mu       sync.Mutex
	values   map[string]*T
	expected []string
}

// overlay puts a store between the engine and a sweep whose values our writes change. Any other sweep just reads AWS.
func overlay[T any](a *clients.Account, sweep clients.Sweep[T]) *store[T] {
	s := &store[T]{values: map[string]*T{}}
	s.cache = sweep.Overlay(a, batch, func(inAWS *clients.Cache[T]) clients.Fetch[T] {
		s.aws = inAWS
		return s.fetch
	})
	return s
}

func (s *store[T]) expect(names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expected = names
}

func (s *store[T]) fetch(ctx context.Context, names []string) (map[string]*T, error) {
	if asked, all := s.unread(names); len(asked) > 0 {
		if s.err == nil {
			s.err = s.read(ctx, all)
		}
		if clients.Invalid(s.err) && len(all) > len(asked) {
			s.err = s.read(ctx, asked) // The engine never asks for a name that AWS would refuse.
		}
		if s.err != nil {
			return nil, s.err
		}
	}
	values := make(map[string]*T, len(names))
	for _, name := range names {
		values[name] = s.get(name)
	}
	return values, nil
}

// unread returns the names that have no value yet, without and with the expected ones.
func (s *store[T]) unread(names []string) (asked, all []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	has := func(name string) bool { _, ok := s.values[name]; return ok }
	if asked = slices.DeleteFunc(slices.Clone(names), has); len(asked) == 0 {
		return nil, nil
	}
	all, s.expected = slices.DeleteFunc(slices.Concat(asked, s.expected), has), nil
	slices.Sort(all)
	return asked, slices.Compact(all)
}

func (s *store[T]) read(ctx context.Context, names []string) error {
	values, err := clients.ReadOnce(ctx, s.aws, names, nil)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		if _, written := s.values[name]; !written {
			s.values[name] = values[name]
		}
	}
	return nil
}

func (s *store[T]) get(name string) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.values[name]
}

func (s *store[T]) find(match func(*T) bool) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	for value := range maps.Values(s.values) {
		if value != nil && match(value) {
			return value
		}
	}
	return nil
}

func (s *store[T]) set(name string, value *T) {
	s.mu.Lock()
	s.values[name] = value
	s.mu.Unlock()
	s.cache.Invalidate(name)
}

// edit replaces a value with an edited shallow copy.
func (s *store[T]) edit(name *string, change func(*T)) {
	var value T
	if old := s.get(*name); old != nil {
		value = *old
	}
	change(&value)
	s.set(*name, &value)
}

// replaced returns a copy of a list without the entries that match, and with others added.
func replaced[T any](list []T, match func(T) bool, added ...T) []T {
	return append(slices.DeleteFunc(slices.Clone(list), match), added...)
}

func with(set []string, names ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, names))))
}

func without(set []string, names ...string) []string {
	return replaced(set, func(name string) bool { return slices.Contains(names, name) })
}
