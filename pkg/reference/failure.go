package reference

import (
	"fmt"
	"slices"
	"strings"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// The causes are Crossplane's own words, which its users search for.
const (
	causeGet     = "cannot get referenced resource"
	causeEmpty   = "referenced field was empty (referenced resource may not yet be ready)"
	causeList    = "cannot list resources that match selector"
	causeNoMatch = "no resources matched selector"
)

// A failure is why one query has no answer.
type failure struct {
	message string
	// missing means that the resource is known to be absent or not ready.
	missing bool
	// passes means that the failure is expected to pass without a person's help.
	passes bool
}

// An UnresolvedError names every reference and selector that has no answer.
type UnresolvedError struct {
	// Paths are those of the fields that got no value.
	Paths []string

	failures []*failure
}

func (e *UnresolvedError) Error() string {
	messages := each(e.failures, func(f *failure) string { return f.message })
	slices.Sort(messages)
	return "cannot resolve references: " + strings.Join(messages, "; ")
}

// Passes says whether every resource that is referred to only has yet to become ready.
func (e *UnresolvedError) Passes() bool {
	return !slices.ContainsFunc(e.failures, func(f *failure) bool { return !f.passes })
}

func (q *query) message(cause, target string) string {
	return strings.Join([]string{q.field.path, cause, q.label, target}, ": ")
}

// cannotRead words a failure to get a reference's resource or to list a selector's.
func (q *query) cannotRead(among []*source, why string) string {
	cause := causeGet
	if q.name == "" {
		cause = causeList
	}
	return q.message(cause, q.sought(among)+": "+why)
}

// sought names what the query looked for among some kinds.
func (q *query) sought(among []*source) string {
	var kinds []string
	namespace := ""
	for _, s := range among {
		if !slices.Contains(kinds, s.kind) {
			kinds = append(kinds, s.kind)
		}
		if s.namespaced {
			namespace = q.namespace
		}
	}
	kind := strings.Join(kinds, " or ")
	switch {
	case q.name != "":
		return describe(kind, namespace, q.name)
	case namespace != "":
		return kind + " in namespace " + namespace
	default:
		return kind
	}
}

func (q *query) unknownGroup() *failure {
	anyGroup := *q
	anyGroup.apiGroup = ""
	row := anyGroup.sources()
	groups := each(row, func(s *source) string { return s.group })
	return &failure{message: q.cannotRead(row, fmt.Sprintf("apiGroup is %s but must be one of %s", q.apiGroup, strings.Join(groups, ", ")))}
}

func (q *query) notInstalled(absent []*source) *failure {
	remedy := "install a provider that serves " + strings.Join(each(absent, (*source).crd), " or ")
	if len(absent) < len(q.sources()) {
		remedy += ", or set apiGroup"
	}
	return &failure{message: q.cannotRead(absent, "the kind is not installed: "+remedy), missing: true}
}

func (q *query) unreadable(s *search) *failure {
	var forbidden, reasons []string
	for _, src := range s.installed {
		switch err := s.unreadable[src]; {
		case kerrors.IsForbidden(err):
			forbidden = append(forbidden, src.crd())
		case err != nil:
			reasons = append(reasons, fmt.Sprintf("cannot read %s: %v", src.crd(), err))
		}
	}
	if len(forbidden) > 0 {
		reasons = append(reasons, "RBAC forbids the provider to list and watch "+strings.Join(forbidden, " and ")+
			": apply the ClusterRole and binding in cluster/rbac/references.yaml")
	}
	if len(s.unreadable) < len(s.installed) {
		reasons = append(reasons, "or set apiGroup to search another kind only")
	}
	return &failure{message: q.cannotRead(s.installed, strings.Join(reasons, ", "))}
}

func (q *query) noMatch(installed []*source, deleting []*object) *failure {
	if q.name != "" {
		target := q.sought(installed) + " not found"
		if len(deleting) > 0 {
			target = deleting[0].String() + " is being deleted"
		}
		return &failure{message: q.message(causeGet, target), missing: true}
	}

	var criteria []string
	if len(q.labels) > 0 {
		criteria = append(criteria, "Kubernetes labels "+q.labels.String()+" (AWS tags are not searched)")
	}
	switch {
	case q.matchController && q.controller == "":
		criteria = append(criteria, "the same controller (this resource has none)")
	case q.matchController:
		criteria = append(criteria, "the same controller")
	}
	target := q.sought(installed)
	if len(criteria) > 0 {
		target += " with " + strings.Join(criteria, " and ")
	}
	if len(deleting) > 0 {
		target += ", other than " + some(deleting) + " (being deleted)"
	}
	return &failure{message: q.message(causeNoMatch, target), missing: true}
}

func (q *query) ambiguous(twins []*object) *failure {
	groups := each(twins, func(o *object) string { return o.source.group })
	kinds := each(twins, func(o *object) *source { return o.source })
	return &failure{message: q.cannotRead(kinds,
		fmt.Sprintf("the name %s is found in %s: set apiGroup to one of them", twins[0].name, strings.Join(groups, " and ")))}
}

func (q *query) notReady(waiting []*object) *failure {
	return &failure{message: q.message(causeEmpty, some(waiting)), missing: true, passes: true}
}

// some names the first few objects.
func some(objects []*object) string {
	return v1beta1.BoundedList(each(objects, (*object).String), ", ", 5)
}

func describe(kind, namespace, name string) string {
	if namespace == "" {
		return kind + " " + name
	}
	return kind + " " + namespace + "/" + name
}

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
