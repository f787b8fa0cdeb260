package readiness

import (
	"testing"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"
)

const (
	unset = fnv1.Ready_READY_UNSPECIFIED
	yes   = fnv1.Ready_READY_TRUE
	no    = fnv1.Ready_READY_FALSE
)

// A composed resource is desired, and is observed if it has YAML.
type composed struct {
	observed string
	earlier  fnv1.Ready
}

var (
	rendered  = composed{}
	bare      = composed{observed: `{kind: ConfigMap}`}
	available = composed{observed: `{status: {conditions: [{type: Synced, status: "True"}, {type: Ready, status: "True"}]}}`}
	creating  = composed{observed: `{status: {conditions: [{type: Ready, status: "False", reason: Creating}]}}`}
	unsynced  = composed{
		observed: `{status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError, ` +
			`message: denied}]}}`,
	}
)

func (c composed) decided(r fnv1.Ready) composed {
	c.earlier = r
	return c
}

// A pipeline is what reaches the function, with objects written as YAML.
type pipeline struct {
	input, context, xr string
	earlier            fnv1.Ready
	resources          map[string]composed
}

func (p pipeline) request(t testing.TB) *fnv1.RunFunctionRequest {
	t.Helper()
	req := &fnv1.RunFunctionRequest{
		Input:    object(t, p.input),
		Context:  object(t, p.context),
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: object(t, p.xr)}, Resources: map[string]*fnv1.Resource{}},
		Desired:  &fnv1.State{Composite: &fnv1.Resource{Ready: p.earlier}, Resources: map[string]*fnv1.Resource{}},
	}
	for name, c := range p.resources {
		req.Desired.Resources[name] = &fnv1.Resource{Ready: c.earlier}
		if c.observed != "" {
			req.Observed.Resources[name] = &fnv1.Resource{Resource: object(t, c.observed)}
		}
	}
	return req
}

func inContext(settings string) string { return `{readiness.fn.crossplane.io: ` + settings + `}` }

func object(t testing.TB, source string) *structpb.Struct {
	t.Helper()
	if source == "" {
		return nil
	}
	g := NewWithT(t)
	data, err := yaml.YAMLToJSON([]byte(source))
	g.Expect(err).NotTo(HaveOccurred())
	s := &structpb.Struct{}
	g.Expect(s.UnmarshalJSON(data)).To(Succeed())
	return s
}

func newFunction(t testing.TB) *Function {
	t.Helper()
	f, err := NewFunction(logging.NewNopLogger())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return f
}

// run leaves req as it was, and checks that the response could be sent.
func run(t testing.TB, f *Function, req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	t.Helper()
	g := NewWithT(t)
	rsp, err := f.RunFunction(t.Context(), proto.CloneOf(req))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(proto.Marshal(rsp)).Error().NotTo(HaveOccurred())
	return rsp
}

func markedReady(rsp *fnv1.RunFunctionResponse) []string {
	var names []string
	for name, r := range rsp.GetDesired().GetResources() {
		if r.GetReady() == yes {
			names = append(names, name)
		}
	}
	return names
}
