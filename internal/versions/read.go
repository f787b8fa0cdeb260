package versions

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/utils/lru"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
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

// A Query asks for versions. Resources that ask the same share one read.
type Query struct {
	// Names are asked for by the template's name.
	Names []Lookup

	// Awaited are asked for again while AWS does not list them, because they may be new.
	Awaited []Ref

	// Others are taken to be deleted if AWS does not list them.
	Others []Ref
}

// A Lookup asks which template has a name. That changes when a template is deleted and
// made again, so an answer stands only for an equal Lookup.
type Lookup struct {
	Ref

	// Expected is the ID that the group has for the name, if it has one. Another answer is not kept.
	Expected string

	// Occasion is whatever gave cause to ask.
	Occasion string

	// Repeat has the name looked up in every sweep.
	Repeat bool
}

var sweep = clients.Sweep[Set]{Resource: "templateVersions", Batch: 1, Fetch: func(a *clients.Account) clients.Fetch[Set] {
	return (&store{api: a.EC2, answers: lru.New(remembered)}).fetch
}}

// Read returns the versions of a query that AWS lists. The set is shared and must not be modified.
func Read(ctx context.Context, r *clients.Reader, sourceName string, q Query) (Set, error) {
	name, _ := json.Marshal(q) // Strings and booleans always encode.
	set, err := clients.Read(ctx, r, sourceName, sweep.In(r.Account), string(name))
	return plan.OrZero(set), err
}

// A store answers an account's queries, and calls AWS only for what it does not know.
type store struct {
	api ec2.DescribeLaunchTemplateVersionsAPIClient

	// answers maps a Ref or a Lookup to an answer.
	answers *lru.Cache
}

// An answer is a version, or how often it was missed.
type answer struct {
	version  *Version
	absences int
}

// fetch takes one name, which is an encoded Query.
func (s *store) fetch(ctx context.Context, names []string) (map[string]*Set, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var q Query
	if err := json.Unmarshal([]byte(names[0]), &q); err != nil {
		return nil, err
	}
	set := Set{}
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
	return map[string]*Set{names[0]: &set}, nil
}

// countAbsences believes no absence while AWS does not list the versions that are awaited.
func (s *store) countAbsences(q Query, found Set) {
	absent := func(ref Ref) bool { _, listed := found[ref]; return !listed }
	if slices.ContainsFunc(q.Awaited, absent) || slices.ContainsFunc(q.Names, func(l Lookup) bool { return absent(l.Ref) }) {
		return
	}
	for _, ref := range q.Others {
		if absent(ref) {
			s.answers.Add(ref, answer{absences: s.answer(ref).absences + 1})
		}
	}
}

func (s *store) answer(key lru.Key) answer {
	stored, _ := s.answers.Get(key)
	a, _ := stored.(answer)
	return a
}

func (s *store) lookUp(ctx context.Context, l Lookup, into Set) error {
	v := s.answer(l).version
	if v == nil {
		listed, err := s.describe(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateName: &l.Name, Versions: []string{l.Version}})
		if len(listed) == 0 {
			return err
		}
		v = new(Of(listed[0]))
		s.answers.Add(refOf(listed[0]), answer{version: v})
		if !l.Repeat && (l.Expected == "" || l.Expected == v.TemplateID) {
			s.answers.Add(l, answer{version: v})
		}
	}
	into[l.Ref], into[Ref{ID: v.TemplateID, Version: l.Version}] = *v, *v
	return nil
}

func (s *store) read(ctx context.Context, id string, numbers []string, into Set) error {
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
		v := Of(described)
		into[refOf(described)] = v
		s.answers.Add(refOf(described), answer{version: &v})
	}
	return nil
}

// describe returns nothing if the template or one of the versions does not exist.
func (s *store) describe(ctx context.Context, in *ec2.DescribeLaunchTemplateVersionsInput) ([]types.LaunchTemplateVersion, error) {
	var all []types.LaunchTemplateVersion
	pages := ec2.NewDescribeLaunchTemplateVersionsPaginator(s.api, in, func(o *ec2.DescribeLaunchTemplateVersionsPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if code := clients.Code(err); strings.HasPrefix(code, "InvalidLaunchTemplate") && strings.Contains(code, "NotFound") {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, page.LaunchTemplateVersions...)
	}
	return all, nil
}

func refOf(v types.LaunchTemplateVersion) Ref {
	return Ref{ID: plan.OrZero(v.LaunchTemplateId), Version: strconv.FormatInt(plan.OrZero(v.VersionNumber), 10)}
}
