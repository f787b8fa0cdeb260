//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource/unstructured/composite"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const resourcesReady xpv2.ConditionType = "ResourcesReady"

// A history holds every version of one composite. Polling would miss a Ready
// that lasts for one reconcile.
type history struct {
	mu       sync.Mutex
	versions []*composite.Unstructured
}

// record starts the history of a composite that does not exist yet.
func (c *cluster) record(t *testing.T, kind schema.GroupVersionKind, name string) *history {
	t.Helper()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))

	var w watch.Interface
	expect(t).Eventually(func() (err error) {
		// From "0", since a watch from now can time out on a kind that has never had an object.
		w, err = c.Client.Watch(t.Context(), list, client.InNamespace(metav1.NamespaceDefault),
			client.MatchingFields{"metadata.name": name},
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		return err
	}).Should(Succeed())
	t.Cleanup(w.Stop)

	h := &history{}
	go func() {
		for e := range w.ResultChan() {
			if u, ok := e.Object.(*unstructured.Unstructured); ok {
				h.mu.Lock()
				h.versions = append(h.versions, &composite.Unstructured{Unstructured: *u})
				h.mu.Unlock()
			}
		}
	}()
	return h
}

// decided reports whether Ready holds a decision of Crossplane's, which it
// stores with an update. Earlier in each reconcile it applies the conditions of
// its cached copy, and a cache that lags puts an old Ready back for a moment.
func decided(xr *composite.Unstructured) bool {
	return slices.ContainsFunc(xr.GetManagedFields(), func(m metav1.ManagedFieldsEntry) bool {
		var owned struct {
			Status struct {
				Conditions map[string]struct {
					Status *struct{} `json:"f:status"`
				} `json:"f:conditions"`
			} `json:"f:status"`
		}
		if m.Operation != metav1.ManagedFieldsOperationUpdate || json.Unmarshal(m.FieldsV1.GetRawBytes(), &owned) != nil {
			return false
		}
		return owned.Status.Conditions[`k:{"type":"Ready"}`].Status != nil
	})
}

func (h *history) latest() *composite.Unstructured {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.versions) == 0 {
		return composite.New()
	}
	return h.versions[len(h.versions)-1]
}

// condition returns a function for Eventually that gives the latest of one condition.
func (h *history) condition(kind xpv2.ConditionType) func() xpv2.Condition {
	return func() xpv2.Condition { return h.latest().GetCondition(kind) }
}

// turnedReady returns how many resources the composite had, each time it turned Ready.
func (h *history) turnedReady() []int {
	h.mu.Lock()
	defer h.mu.Unlock()
	var sizes []int
	was := false
	for _, xr := range h.versions {
		if !decided(xr) {
			continue
		}
		is := xr.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
		if is && !was {
			sizes = append(sizes, len(xr.GetResourceReferences()))
		}
		was = is
	}
	return sizes
}
