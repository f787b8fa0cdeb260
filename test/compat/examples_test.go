package compat

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

var documentSeparator = regexp.MustCompile(`(?m)^---$`)

func TestTheReleasesExamplesApply(t *testing.T) {
	g, k, release := NewWithT(t), cluster.Get(t), releaseRoot(t)
	ours := map[string]bool{}
	for _, crd := range readCRDs(t, release) {
		ours[crd.Group] = true
	}
	files, err := filepath.Glob(filepath.Join(release, "examples", "*", "*.yaml"))
	g.Expect(err).NotTo(HaveOccurred())

	applied := map[string]bool{}
	for _, file := range files {
		name, _ := filepath.Rel(release, file) // The file was found below release.
		for _, object := range objectsIn(t, file) {
			var kind metav1.TypeMeta
			g.Expect(json.Unmarshal(object, &kind)).To(Succeed(), name)
			group := kind.GroupVersionKind().Group
			if !ours[group] {
				continue
			}
			applied[group] = true
			// A dry run is validated like any other, and lets two examples use one name.
			if _, err := k.KubectlWithInput(t.Context(), string(object), "apply", "--server-side", "--dry-run=server", "--validate=strict",
				"-f", "-"); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	g.Expect(applied).To(Equal(ours), "each API group must have had an example")
}

// objectsIn returns a file's documents as JSON, and the inputs that a Composition gives its functions.
func objectsIn(t *testing.T, file string) [][]byte {
	t.Helper()
	g := NewWithT(t)
	var objects [][]byte
	for _, document := range documentSeparator.Split(string(read(t, file)), -1) {
		object, err := yaml.YAMLToJSON([]byte(document))
		g.Expect(err).NotTo(HaveOccurred(), file)
		objects = append(objects, object)

		var composition struct {
			Spec struct {
				Pipeline []struct{ Input json.RawMessage }
			}
		}
		g.Expect(json.Unmarshal(object, &composition)).To(Succeed(), file)
		for _, step := range composition.Spec.Pipeline {
			// An input has no name, and the API server wants one.
			input, err := jsonpatch.MergePatch(step.Input, []byte(`{"metadata": {"name": "input"}}`))
			g.Expect(err).NotTo(HaveOccurred(), file)
			objects = append(objects, input)
		}
	}
	return objects
}
