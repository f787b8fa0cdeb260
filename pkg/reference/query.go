package reference

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// ifNotPresent is Crossplane's default, so its API has no name for it.
const ifNotPresent xpv2.ResolvePolicy = "IfNotPresent"

// A query is one reference or one selector, with its defaults filled in.
type query struct {
	field *Field
	label string // how the user spelled it, such as vpcZoneIdentifierRefs[1]

	apiGroup, namespace string
	policy              *v1beta1.ReferencePolicy

	name string // empty for a selector

	labels          labels.Set
	matchController bool
	controller      types.UID

	fingerprint string
	// last is what this very query led to before. held is what the field's path
	// held before, perhaps through a query that has since been edited.
	last, held []v1beta1.ResolvedReference
}

func referenceQuery(f *Field, label string, ref v1beta1.Reference, owner client.Object) *query {
	return &query{
		field: f, label: label, name: ref.Name,
		apiGroup: ref.APIGroup, namespace: cmp.Or(ref.Namespace, owner.GetNamespace()), policy: ref.Policy,
	}
}

func selectorQuery(f *Field, label string, owner client.Object) *query {
	sel := f.selector
	q := &query{
		field: f, label: label, labels: sel.MatchLabels, matchController: ptr.Deref(sel.MatchControllerRef, false),
		apiGroup: sel.APIGroup, namespace: cmp.Or(sel.Namespace, owner.GetNamespace()), policy: sel.Policy,
	}
	if c := metav1.GetControllerOfNoCopy(owner); c != nil && q.matchController {
		q.controller = c.UID
	}
	return q
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// remember finds the query's earlier results. They move with it when the list
// around its field, such as the overrides, is reordered.
func (q *query) remember(previous []v1beta1.ResolvedReference) *query {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %t", q.apiGroup, q.namespace, q.name, q.labels.String(), q.matchController))
	q.fingerprint = hex.EncodeToString(sum[:6])

	path := q.field.path
	for _, p := range previous {
		if p.Path != path {
			continue
		}
		q.held = append(q.held, p)
		if p.Fingerprint == q.fingerprint && !slices.Contains(q.last, p) {
			q.last = append(q.last, p)
		}
	}
	if len(q.last) > 0 || !q.inList() {
		return q
	}
	shape, from := listIndex.ReplaceAllString(path, ""), ""
	for _, p := range previous {
		if p.Fingerprint == q.fingerprint && cmp.Or(from, p.Path) == p.Path && listIndex.ReplaceAllString(p.Path, "") == shape {
			from, p.Path = p.Path, path
			q.last = append(q.last, p)
		}
	}
	return q
}

func (q *query) inList() bool {
	return strings.Contains(q.field.path, "[")
}

// pinned reports whether the earlier result stands without reading the cluster.
func (q *query) pinned() bool {
	return q.pins() && len(q.last) > 0 && (q.last[0].Version != "" || !q.field.wantsVersion())
}

func (q *query) pins() bool {
	return q.policy != nil && ptr.Deref(q.policy.Resolve, "") == ifNotPresent
}

func (q *query) optional() bool {
	return q.policy != nil && ptr.Deref(q.policy.Resolution, "") == xpv2.ResolutionPolicyOptional
}

// live reports whether nothing is remembered of the field, as after a restore,
// and AWS shows that it holds o.
func (q *query) live(o *object) bool {
	return len(q.last)+len(q.held) == 0 && o.value != "" && o.value == q.field.liveValue
}

// unchanged returns what leaves the field as it was, for an optional query that
// failed. What an edited query led to counts only if it is sure to have been in
// this query's place, which an entry of a list is not.
func (q *query) unchanged() []v1beta1.ResolvedReference {
	if len(q.last) > 0 || q.inList() || (q.field.values != nil && q.name != "") {
		return q.last
	}
	return q.held
}

// sources returns the kinds to search.
func (q *query) sources() []*source {
	row := sources[q.field.target]
	out := make([]*source, 0, len(row))
	for i := range row {
		if q.apiGroup == "" || q.apiGroup == row[i].group {
			out = append(out, &row[i])
		}
	}
	return out
}

// key returns a key that every resource of s that the query can match carries.
func (q *query) key(s *source) key {
	k := key{source: s, namespace: s.scope(q.namespace)}
	switch {
	case q.name != "":
		k.by, k.value = byName, q.name
	case q.matchController:
		k.by, k.value = byController, string(q.controller)
	case len(q.labels) > 0:
		label := slices.Min(slices.Collect(maps.Keys(q.labels)))
		k.by, k.value = byLabel, label+"="+q.labels[label]
	default:
		k.by = byNamespace
	}
	return k
}

// selects reports whether a selector matches o. As in Crossplane, resources that
// have no controller do not have the same one.
func (q *query) selects(o *object) bool {
	if q.matchController && (q.controller == "" || q.controller != o.controller) {
		return false
	}
	for k, want := range q.labels {
		if got, ok := o.labels[k]; !ok || got != want {
			return false
		}
	}
	return true
}

func (q *query) ready(o *object) bool {
	return o.value != "" && (o.version != "" || !q.field.wantsVersion())
}

// used reports whether the query, before or after an edit, led to o.
func (q *query) used(o *object) bool {
	earlier := q.last
	if len(earlier) == 0 {
		earlier = q.held
	}
	return q.live(o) || slices.ContainsFunc(earlier, func(r v1beta1.ResolvedReference) bool {
		return r.APIGroup == o.source.group && r.Namespace == o.namespace && r.Name == o.name
	})
}

// usedKind reports whether the query led to a resource of s before.
func (q *query) usedKind(s *source) bool {
	return slices.ContainsFunc(q.last, func(r v1beta1.ResolvedReference) bool { return r.APIGroup == s.group })
}

func (q *query) result(o *object) v1beta1.ResolvedReference {
	version := o.version
	if _, err := strconv.Atoi(q.field.liveVersion); err == nil && q.pins() && q.live(o) {
		version = q.field.liveVersion
	}
	return v1beta1.ResolvedReference{
		Path: q.field.path, Fingerprint: q.fingerprint,
		APIGroup: o.source.group, Kind: o.source.kind, Namespace: o.namespace, Name: o.name,
		Value: o.value, Version: version,
	}
}
