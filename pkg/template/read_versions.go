package template

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/utils/lru"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

const (
	// remembered is how many answers an account keeps. One that was dropped is read again.
	remembered = 20000

	versionsPerCall = 100

	// absencesToBelieve is how many reads must miss a version before it counts as deleted for
	// good. Instances on a deleted version are replaced, so one stale read must not decide that.
	absencesToBelieve = 3

	// readTimeout is short, because an account's queries are served one after another.
	readTimeout = 15 * time.Second
)

// Versions answers queries for what versions hold. A version never changes, so each is read once.
var Versions = clients.Sweep[rollout.Versions]{Resource: "templateVersions", Batch: 1,
	Fetch: func(a *clients.Account) clients.Fetch[rollout.Versions] {
		return (&versionStore{api: a.EC2, answers: lru.New(remembered)}).fetch
	}}

// ReadVersions returns the versions of a query that AWS lists. The set is shared and must not be modified.
func ReadVersions(ctx context.Context, r *clients.Reader, sourceName string, q rollout.VersionQuery) (rollout.Versions, error) {
	name, _ := json.Marshal(q) // Strings and booleans always encode.
	set, err := clients.Read(ctx, r, sourceName, Versions, string(name))
	return plan.OrZero(set), err
}

// A versionStore answers an account's queries, and calls AWS only for what it does not know.
type versionStore struct {
	api ec2.DescribeLaunchTemplateVersionsAPIClient

	// answers maps a VersionRef or a Lookup to an answer.
	answers *lru.Cache
}

// An answer is a version, or how often it was missed.
type answer struct {
	version  *rollout.Version
	absences int
}

// fetch takes one name, which is an encoded VersionQuery.
func (s *versionStore) fetch(ctx context.Context, names []string) (map[string]*rollout.Versions, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var q rollout.VersionQuery
	if err := json.Unmarshal([]byte(names[0]), &q); err != nil {
		return nil, err
	}
	set := rollout.Versions{}
	for _, l := range q.Names {
		if err := s.lookUp(ctx, l, set); err != nil {
			return nil, err
		}
	}

	unread := map[string][]string{}
	for _, ref := range slices.Concat(q.Awaited, q.Others) {
		switch a := s.answer(ref); {
		case a.version != nil:
			set[ref] = *a.version
		case a.absences < absencesToBelieve || slices.Contains(q.Awaited, ref):
			unread[ref.ID] = append(unread[ref.ID], ref.Version)
		}
	}
	for id, numbers := range unread {
		slices.Sort(numbers)
		for chunk := range slices.Chunk(slices.Compact(numbers), versionsPerCall) {
			if err := s.read(ctx, id, chunk, set); err != nil {
				return nil, err
			}
		}
	}
	s.countAbsences(q, set)
	return map[string]*rollout.Versions{names[0]: &set}, nil
}

// countAbsences believes no absence while AWS does not list the versions that are awaited.
func (s *versionStore) countAbsences(q rollout.VersionQuery, found rollout.Versions) {
	absent := func(ref rollout.VersionRef) bool { _, listed := found[ref]; return !listed }
	if slices.ContainsFunc(q.Awaited, absent) || slices.ContainsFunc(q.Names, func(l rollout.Lookup) bool { return absent(l.VersionRef) }) {
		return
	}
	for _, ref := range q.Others {
		if absent(ref) {
			s.answers.Add(ref, answer{absences: s.answer(ref).absences + 1})
		}
	}
}

func (s *versionStore) answer(key lru.Key) answer {
	stored, _ := s.answers.Get(key)
	a, _ := stored.(answer)
	return a
}

func (s *versionStore) lookUp(ctx context.Context, l rollout.Lookup, into rollout.Versions) error {
	v := s.answer(l).version
	if v == nil {
		listed, err := s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &l.Name, Versions: []string{l.Version}})
		if len(listed) == 0 {
			return err
		}
		v = new(summarize(listed[0]))
		s.answers.Add(refOf(listed[0]), answer{version: v})
		if !l.Repeat && (l.Expected == "" || l.Expected == v.TemplateID) {
			s.answers.Add(l, answer{version: v})
		}
	}
	into[l.VersionRef], into[rollout.VersionRef{ID: v.TemplateID, Version: l.Version}] = *v, *v
	return nil
}

func (s *versionStore) read(ctx context.Context, id string, numbers []string, into rollout.Versions) error {
	listed, err := s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: numbers})
	if err != nil {
		return err
	}
	if len(listed) == 0 && len(numbers) > 1 {
		// One deleted version fails the whole call.
		for one := range slices.Chunk(numbers, 1) {
			if err := s.read(ctx, id, one, into); err != nil {
				return err
			}
		}
		return nil
	}
	for _, described := range listed {
		v := summarize(described)
		into[refOf(described)] = v
		s.answers.Add(refOf(described), answer{version: &v})
	}
	return nil
}

// describe returns nothing if the template or one of the versions does not exist.
func (s *versionStore) describe(ctx context.Context, in *ec2.DescribeLaunchTemplateVersionsInput) ([]types.LaunchTemplateVersion, error) {
	var all []types.LaunchTemplateVersion
	pages := ec2.NewDescribeLaunchTemplateVersionsPaginator(s.api, in,
		func(o *ec2.DescribeLaunchTemplateVersionsPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if missing(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, page.LaunchTemplateVersions...)
	}
	return all, nil
}

func refOf(v types.LaunchTemplateVersion) rollout.VersionRef {
	return rollout.VersionRef{ID: plan.OrZero(v.LaunchTemplateId), Version: strconv.FormatInt(plan.OrZero(v.VersionNumber), 10)}
}

// summarize returns what is kept of a described version.
func summarize(v types.LaunchTemplateVersion) rollout.Version {
	data, settings := plan.OrZero(v.LaunchTemplateData), Settings(v.LaunchTemplateData)
	if !DescribedAsOurs(plan.OrZero(v.VersionDescription)) {
		v.VersionDescription = nil
	}
	return rollout.Version{
		Description: plan.OrZero(v.VersionDescription),
		TemplateID:  plan.OrZero(v.LaunchTemplateId), TemplateName: plan.OrZero(v.LaunchTemplateName),
		Settings: settings, Digest: plan.Digest(settings),
		ParameterImage: rollout.IsParameter(data.ImageId), Requirements: data.InstanceRequirements,
		Spot: plan.OrZero(data.InstanceMarketOptions).MarketType == types.MarketTypeSpot,
	}
}

// A baseQuery asks for the version of a template that the next one is built on.
type baseQuery struct {
	ID string
	plan.Versions
	// Latest has the question asked again when there is a new version.
	Latest int64
}

// An answer changes only when a version is deleted, so it is seldom read again.
var baseSweep = clients.Sweep[types.LaunchTemplateVersion]{
	Resource: "baseVersions", Batch: 1, Polls: 10,
	Fetch: func(a *clients.Account) clients.Fetch[types.LaunchTemplateVersion] {
		return (&versionStore{api: a.EC2}).fetchBase
	},
}

// readBase returns the last version that the provider made or took over, among those that
// AWS still has. It is nil if there is none, and must not be modified.
func readBase(
	ctx context.Context, r *clients.Reader, sourceName string, t types.LaunchTemplate, known plan.Versions,
) (*types.LaunchTemplateVersion, error) {
	// Strings and numbers always encode.
	name, _ := json.Marshal(baseQuery{plan.OrZero(t.LaunchTemplateId), known, plan.OrZero(t.LatestVersionNumber)})
	return clients.Read(ctx, r, sourceName, baseSweep, string(name))
}

// fetchBase takes one name, which is an encoded baseQuery.
func (s *versionStore) fetchBase(ctx context.Context, names []string) (map[string]*types.LaunchTemplateVersion, error) {
	var q baseQuery
	if err := json.Unmarshal([]byte(names[0]), &q); err != nil {
		return nil, err
	}
	var listed []types.LaunchTemplateVersion
	var err error
	if q.Base > 0 {
		listed, err = s.describe(ctx,
			&ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &q.ID, Versions: []string{strconv.FormatInt(q.Base, 10)}})
	}
	if len(listed) == 0 && err == nil {
		listed, err = s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &q.ID})
	}
	return map[string]*types.LaunchTemplateVersion{names[0]: NewestTrusted(listed, q.Versions)}, err
}
