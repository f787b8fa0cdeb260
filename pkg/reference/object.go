package reference

import (
	"maps"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// An object is all that is kept of a resource that can be referred to. It is
// never changed once made.
type object struct {
	source          *source
	namespace, name string
	labels          map[string]string
	controller      types.UID
	deleting        bool
	value, version  string
}

func newObject(s *source, u *unstructured.Unstructured) *object {
	o := &object{source: s, namespace: u.GetNamespace(), name: u.GetName(), labels: u.GetLabels(), deleting: meta.WasDeleted(u)}
	if c := metav1.GetControllerOfNoCopy(u); c != nil {
		o.controller = c.UID
	}
	switch {
	case s.value != externalName:
		o.value = atProvider(u, s.value)
	case isReady(u):
		o.value = meta.GetExternalName(u)
	}
	if s.version != "" {
		o.version = atProvider(u, s.version)
	}
	return o
}

// atProvider returns a string or a positive number as text, and anything else as empty.
func atProvider(u *unstructured.Unstructured, path string) string {
	v, _, _ := unstructured.NestedFieldNoCopy(u.Object, strings.Split("status.atProvider."+path, ".")...)
	switch v := v.(type) {
	case string:
		return v
	case int64:
		if v > 0 {
			return strconv.FormatInt(v, 10)
		}
	case float64:
		if v > 0 {
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
	}
	return ""
}

func isReady(u *unstructured.Unstructured) bool {
	var status xpv2.ConditionedStatus
	if err := fieldpath.Pave(u.Object).GetValueInto("status.conditions", &status.Conditions); err != nil {
		return false
	}
	return status.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
}

func (o *object) String() string {
	return describe(o.source.kind, o.namespace, o.name)
}

// same reports whether no query can tell two states of one resource apart.
func (o *object) same(p *object) bool {
	return o.value == p.value && o.version == p.version && o.deleting == p.deleting &&
		o.controller == p.controller && maps.Equal(o.labels, p.labels)
}

// A key is something that dependants wait on: a whole kind, or those of its
// resources in one namespace that share a name, a label or a controller.
type key struct {
	source    *source
	namespace string
	by        keyType
	value     string
}

type keyType int

const (
	byKind keyType = iota
	byNamespace
	byName
	byLabel
	byController
)

// keys returns every key that a query which matches o can be waiting on.
func (o *object) keys() []key {
	keys := []key{
		{source: o.source, namespace: o.namespace, by: byNamespace},
		{source: o.source, namespace: o.namespace, by: byName, value: o.name},
	}
	if o.controller != "" {
		keys = append(keys, key{source: o.source, namespace: o.namespace, by: byController, value: string(o.controller)})
	}
	for k, v := range o.labels {
		keys = append(keys, key{source: o.source, namespace: o.namespace, by: byLabel, value: k + "=" + v})
	}
	return keys
}
