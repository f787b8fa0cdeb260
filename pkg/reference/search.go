package reference

import (
	"cmp"
	"context"
	"errors"
	"slices"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A search is what the caches hold for one query.
type search struct {
	matches           []*object // sorted
	installed, absent []*source
	unreadable        map[*source]error
}

func (q *query) search(ctx context.Context, kinds map[*source]*kind) *search {
	s := &search{unreadable: map[*source]error{}}
	for _, src := range q.sources() {
		matches, err := kinds[src].find(ctx, q)
		switch {
		case errors.Is(err, errNotInstalled):
			s.absent = append(s.absent, src)
			continue
		case err != nil:
			s.unreadable[src] = err
		}
		s.installed = append(s.installed, src)
		s.matches = append(s.matches, matches...)
	}
	slices.SortFunc(s.matches, func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.source.group, b.source.group))
	})

	// A kind that cannot be read may hold the resource that was meant, so it fails
	// the query. But the provider's own kind has to work without extra RBAC.
	if slices.ContainsFunc(s.matches, func(o *object) bool { return o.source.group == v1beta1.Group }) {
		for src, err := range s.unreadable {
			if kerrors.IsForbidden(err) && !q.usedKind(src) {
				delete(s.unreadable, src)
			}
		}
	}
	return s
}

// resolve answers the query, or says why it cannot.
func (q *query) resolve(ctx context.Context, kinds map[*source]*kind) ([]v1beta1.ResolvedReference, *failure) {
	if q.pinned() {
		return q.last, nil
	}
	s := q.search(ctx, kinds)
	chosen, fail := q.choose(s)
	if fail == nil {
		resolved := make([]v1beta1.ResolvedReference, len(chosen))
		for i, o := range chosen {
			resolved[i] = q.result(o)
		}
		return resolved, nil
	}
	// Optional excuses a resource that is not there. Without an earlier value to
	// keep, it does not excuse leaving out one that may well be.
	if kept := q.unchanged(); q.optional() && (fail.missing || len(kept) > 0) {
		return kept, nil
	}
	return nil, fail
}

func (q *query) choose(s *search) ([]*object, *failure) {
	switch {
	case len(s.installed)+len(s.absent) == 0:
		return nil, q.unknownGroup()
	case len(s.installed) == 0:
		return nil, q.notInstalled(s.absent)
	case len(s.unreadable) > 0:
		return nil, q.unreadable(s)
	}

	// A resource that is being deleted gains no new users. One that is in use goes
	// on serving, unless a selector for a list can let go of it: the resource may
	// be unable to finish deleting until then.
	selectsList := q.name == "" && q.field.values != nil
	var chosen, deleting []*object
	for _, o := range s.matches {
		if o.deleting && (selectsList || !q.used(o)) {
			deleting = append(deleting, o)
			continue
		}
		chosen = append(chosen, o)
	}
	if len(chosen) == 0 {
		return nil, q.noMatch(s.installed, deleting)
	}
	if i := slices.IndexFunc(chosen, q.used); i >= 0 && q.name == "" && !selectsList {
		chosen = chosen[i : i+1]
	}
	if twins := sameName(chosen); twins != nil {
		return nil, q.ambiguous(twins)
	}
	if waiting := slices.DeleteFunc(slices.Clone(chosen), q.ready); len(waiting) > 0 {
		return nil, q.notReady(waiting)
	}
	if !selectsList {
		return chosen[:1], nil
	}
	if lost := q.lostKinds(s.absent, chosen); len(lost) > 0 {
		return nil, q.notInstalled(lost)
	}
	return chosen, nil
}

// sameName returns the first run of sorted objects that share a name.
func sameName(objects []*object) []*object {
	for i := 1; i < len(objects); i++ {
		if name := objects[i].name; name == objects[i-1].name {
			return slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return o.name != name })
		}
	}
	return nil
}

// lostKinds returns the absent kinds that would take values of a list with them.
// A kind that is no longer served says nothing of the AWS resources it managed.
func (q *query) lostKinds(absent []*source, chosen []*object) []*source {
	return slices.DeleteFunc(slices.Clone(absent), func(s *source) bool {
		return !slices.ContainsFunc(q.last, func(r v1beta1.ResolvedReference) bool {
			return r.APIGroup == s.group && !slices.ContainsFunc(chosen, func(o *object) bool { return o.value == r.Value })
		})
	})
}
