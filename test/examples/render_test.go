package examples

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpextv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	sprig "github.com/go-task/slim-sprig/v3"
	. "github.com/onsi/gomega"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const resourceName = "gotemplating.fn.crossplane.io/composition-resource-name"

func read(g Gomega, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	g.Expect(err).NotTo(HaveOccurred())
	return data
}

// poolCRD is the CRD that Crossplane makes of the definition.
func poolCRD(g Gomega) *extv1.CustomResourceDefinition {
	var xrd xpextv1.CompositeResourceDefinition
	g.Expect(yaml.UnmarshalStrict(read(g, stack.Root(), "examples/nodepool/definition.yaml"), &xrd)).To(Succeed())
	crd, err := xcrd.ForCompositeResource(&xrd)
	g.Expect(err).NotTo(HaveOccurred())
	crd.OwnerReferences = nil
	return crd
}

// pool returns the NodePool of the source tree at root as JSON, with YAML merged into its spec. A null removes a field.
func pool(g Gomega, root, spec string) string {
	doc, err := yaml.YAMLToJSON(read(g, root, "examples/nodepool/nodepool.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	patch, err := yaml.YAMLToJSONStrict([]byte("{spec: {" + strings.ReplaceAll(spec, "\t", " ") + "}}"))
	g.Expect(err).NotTo(HaveOccurred())
	doc, err = jsonpatch.MergePatch(doc, patch)
	g.Expect(err).NotTo(HaveOccurred())
	return string(doc)
}

type rendered struct {
	Template v1beta1.LaunchTemplate
	Groups   []v1beta1.AutoScalingGroup
}

const readyTemplate = `{"template": {"resource": {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}}}`

// render runs the composition of the source tree at root as function-go-templating does. test/e2e runs the
// function itself, which takes minutes to build. Templates take untyped data, hence any.
func render(g Gomega, root, pool, observed string) rendered {
	var composition xpextv1.Composition
	g.Expect(yaml.UnmarshalStrict(read(g, root, "examples/nodepool/composition.yaml"), &composition)).To(Succeed())
	var input struct{ Inline struct{ Template string } }
	g.Expect(json.Unmarshal(composition.Spec.Pipeline[0].Input.Raw, &input)).To(Succeed())

	t := template.New("manifests").Funcs(sprig.TxtFuncMap())
	_, err := t.Funcs(template.FuncMap{
		"setResourceNameAnnotation": func(name string) string { return resourceName + ": " + name },
		"include": func(name string, data any) (string, error) {
			var out strings.Builder
			err := t.ExecuteTemplate(&out, name, data)
			return out.String(), err
		},
		"getResourceCondition": func(kind xpv2.ConditionType, observed map[string]any) xpv2.Condition {
			var o struct {
				Resource struct{ Status xpv2.ConditionedStatus }
			}
			data, err := json.Marshal(observed)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(json.Unmarshal(data, &o)).To(Succeed())
			return o.Resource.Status.GetCondition(kind)
		},
	}).Parse(input.Inline.Template)
	g.Expect(err).NotTo(HaveOccurred())

	var request map[string]any
	state := `{"observed": {"composite": {"resource": ` + pool + `}, "resources": ` + observed + `}}`
	g.Expect(json.Unmarshal([]byte(state), &request)).To(Succeed())
	var out strings.Builder
	g.Expect(t.Execute(&out, request)).To(Succeed())

	documents := strings.Split(out.String(), "\n---\n")[1:]
	r := rendered{Groups: make([]v1beta1.AutoScalingGroup, len(documents)-1)}
	decode(g, documents[0], &r.Template)
	for i := range r.Groups {
		decode(g, documents[i+1], &r.Groups[i])
	}
	return r
}

// decode goes through JSON, because yaml.Unmarshal would turn a bare true or 007 into the string that a field wants.
func decode[T any](g Gomega, document string, into *T) {
	data, err := yaml.YAMLToJSONStrict([]byte(document))
	g.Expect(err).NotTo(HaveOccurred(), document)
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	g.Expect(decoder.Decode(into)).To(Succeed(), document)
}
