package readiness

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/readiness/v1beta1"
)

var doubling = "size([xr.spec.text]" + strings.Repeat(".map(s, s + s)", 30) + "[0])"

// badSettings maps each kind of mistake to how its error starts.
var badSettings = map[string]struct{ settings, want string }{
	"UnknownField": {
		`{expectedResourcesCount: 1}`, "expectedResourcesCount: unknown field, want one of apiVersion, expectations, expectedResourceCount",
	},
	"UnknownNullField":   {`{typo: null}`, "typo: unknown field"},
	"UnknownNestedField": {`{expectations: [{name: a}, {Name: b}]}`, "expectations[1].Name: unknown field"},
	"OtherKind":          {`{kind: Resources}`, `kind: must be one of ["Input"]`},
	"NegativeCount":      {`{expectedResourceCount: -1}`, "expectedResourceCount: must not be negative"},
	"QuotedNegative":     {`{expectedResourceCount: "-1"}`, "expectedResourceCount: must not be negative"},
	"FractionalCount":    {`{expectedResourceCount: 1.5}`, "expectedResourceCount: must be a whole number"},
	"QuotedFraction":     {`{expectations: [{pattern: a, count: "1.5"}]}`, "expectations[0].count: must be a whole number"},
	"TemplateMiss":       {`{expectedResourceCount: "<no value>"}`, "expectedResourceCount: must be a whole number"},
	"Infinity":           {`{expectedResourceCount: "Inf"}`, "expectedResourceCount: must be a whole number"},
	"BooleanCount":       {`{expectedResourceCount: true}`, "expectedResourceCount: must be a whole number"},
	"CountOverflows":     {`{expectedResourceCount: 4294967296}`, "expectedResourceCount: must be at most 2147483647"},
	"NamesNotAList":      {`{expectedResourceNames: a}`, "expectedResourceNames: must be a list"},
	"EmptyName":          {`{expectedResourceNames: [a, ""]}`, "expectedResourceNames[1]: must be a string"},
	"QuotedBoolean":      {`{requireSynced: "false"}`, "requireSynced: must be true or false"},
	"EntryNotAnObject":   {`{expectations: [a]}`, "expectations[0]: must be an object"},
	"NoNameOrPattern":    {`{expectations: [{count: 1}]}`, "expectations[0]: must have exactly one of name and pattern"},
	"NameAndPattern":     {`{expectations: [{name: a, pattern: a}]}`, "expectations[0]: must have exactly one of name and pattern"},
	"TwoCounts":          {`{expectations: [{pattern: a, count: 1, countExpression: "1"}]}`, "expectations[0]: must have at most one of"},
	"NameWithCount":      {`{expectations: [{name: a, count: 2}]}`, "expectations[0].count: goes with pattern"},
	"NameWithExpression": {`{expectations: [{name: a, countExpression: "2"}]}`, "expectations[0].countExpression: goes with pattern"},
	"UnknownReadyWhen": {
		`{expectations: [{name: a, readyWhen: exists}]}`, `expectations[0].readyWhen: must be one of ["Ready" "Exists"]`,
	},
	"BadPattern": {`{expectations: [{pattern: "a)|(b"}]}`, "expectations[0].pattern: cannot compile"},
	"BadButTurnedOff": {`{expectations: [{pattern: a, when: "false", countExpression: "size("}]}`,
		"expectations[0].countExpression: cannot compile: 1:6: Syntax error"},
	"UnknownVariable": {
		`{expectations: [{name: a, when: "spec.spot"}]}`, "expectations[0].when: cannot compile: 1:1: undeclared reference to 'spec'",
	},
	"WhenNeverBool":  {`{expectations: [{name: a, when: "1"}]}`, "expectations[0].when: must give bool, not int"},
	"WhenNotBoolNow": {`{expectations: [{name: a, when: "xr.spec"}]}`, "expectations[0].when: must give bool, not map"},
	"AbsentField": {
		`{expectations: [{name: a, when: "xr.spec.spot"}]}`, "expectations[0].when: cannot evaluate: no such key: spot (guard",
	},
	"CountNotANumber": {
		`{expectations: [{pattern: a, countExpression: "xr.spec"}]}`, "expectations[0].countExpression: must give int, not map",
	},
	"NegativeResult": {
		`{expectations: [{pattern: a, countExpression: "1 - 2"}]}`, "expectations[0].countExpression: its result must not be negative",
	},
	"FractionalResult": {
		`{expectations: [{pattern: a, countExpression: "1.5"}]}`, "expectations[0].countExpression: its result must be a whole number",
	},
	"TwoWaysToBeReady": {`{expectations: [{name: a, readyWhen: Exists, readyExpression: "true"}]}`,
		"expectations[0]: must have at most one of readyWhen and readyExpression"},
	"ReadyTypo": {`{expectations: [{name: absent, when: "false", readyExpression: "objet.ok"}]}`,
		"expectations[0].readyExpression: cannot compile: 1:1: undeclared reference to 'objet'"},
	"ReadyNeverBool": {`{expectations: [{name: a, readyExpression: "1"}]}`, "expectations[0].readyExpression: must give bool, not int"},
	"ReadyNotBoolNow": {
		`{expectations: [{name: a, readyExpression: "object.status"}]}`, "expectations[0].readyExpression: must give bool, not map",
	},
	"ObjectInWhen": {`{expectations: [{name: a, when: "has(object.status)"}]}`,
		"expectations[0].when: cannot compile: 1:5: undeclared reference to 'object'"},
	"PatternTooLarge": {`{expectations: [{pattern: "(` + strings.Repeat("ab?", 99) + `){1000}"}]}`,
		"expectations[0].pattern: cannot compile: the regular expression needs more than 4 MiB"},
	"WhenDoubles": {`{expectations: [{name: a, when: "` + doubling + ` > 0"}]}`, "expectations[0].when: cannot evaluate: it builds"},
	"CountDoubles": {`{expectations: [{pattern: a, countExpression: "` + doubling + `"}]}`,
		"expectations[0].countExpression: cannot evaluate: it builds"},
	"ReadyDoubles": {`{expectations: [{name: a, readyExpression: "` + doubling + ` > 0"}]}`,
		"expectations[0].readyExpression: cannot evaluate: it builds"},
	"LongRegexpFromXR": {`{expectations: [{name: a, when: "'a'.matches(xr.spec.text)"}]}`,
		"expectations[0].when: cannot evaluate: matches: must be at most 4096 bytes"},
	"TooLong": {`{expectations: [{pattern: ` + strings.Repeat("a", maxSourceLength+1) + `}]}`,
		"expectations[0].pattern: must be at most 4096 bytes"},
	"TooCostly": {`{expectations: [{name: a, when: "xr.spec.text.contains(xr.spec.text)"}]}`,
		"expectations[0].when: cannot evaluate: operation cancelled: actual cost limit exceeded"},
}

func TestBadSettingsAreFatal(t *testing.T) {
	f := newFunction(t)
	xr := `{spec: {text: ` + strings.Repeat("a", 20_000) + `}}`
	for name, tc := range badSettings {
		for source, p := range map[string]pipeline{
			"input": {input: tc.settings},
			`context key "readiness.fn.crossplane.io"`: {context: inContext(tc.settings)},
		} {
			t.Run(name+"/"+strings.Fields(source)[0], func(t *testing.T) {
				g := NewWithT(t)
				p.xr, p.resources = xr, map[string]composed{"a": available}
				req := p.request(t)
				rsp := run(t, f, req)

				g.Expect(rsp.GetResults()).To(HaveLen(1))
				g.Expect(rsp.GetResults()[0].GetSeverity()).To(Equal(fnv1.Severity_SEVERITY_FATAL))
				g.Expect(rsp.GetResults()[0].GetMessage()).To(HavePrefix("invalid " + source + ": " + tc.want))
				g.Expect(proto.Equal(rsp.GetDesired(), req.GetDesired())).To(BeTrue(), "nothing is decided from bad input")
			})
		}
	}
}

func TestContextKeyMustHoldAnObject(t *testing.T) {
	rsp := run(t, newFunction(t), pipeline{context: inContext("3")}.request(t))
	NewWithT(t).Expect(rsp.GetResults()).To(ConsistOf(
		HaveField("Message", `invalid context key "readiness.fn.crossplane.io": must be an object`)))
}

// The decoder is written by hand, so a field added to the type could be forgotten.
func TestDecoderKnowsEveryField(t *testing.T) {
	g := NewWithT(t)
	want := v1beta1.Settings{
		ExpectedResourceCount: new(intstr.FromInt32(1)),
		ExpectedResourceNames: []string{"a"},
		Expectations: []v1beta1.Expectation{
			{Name: "a", When: "true", ReadyWhen: v1beta1.ReadyWhenExists},
			{Pattern: "b", Count: new(intstr.FromInt32(2))},
			{Pattern: "c", CountExpression: "3", ReadyExpression: "true"},
		},
		RequireSynced:   new(true),
		RequireAllReady: new(false),
		MarkOnly:        new(true),
	}
	for f, v := range reflect.ValueOf(want).Fields() {
		g.Expect(v.IsZero()).To(BeFalse(), "set %s in this test", f.Name)
	}
	for f := range reflect.TypeFor[v1beta1.Expectation]().Fields() {
		g.Expect(want.Expectations).To(ContainElement(HaveField(f.Name, Not(BeZero()))), "set %s in this test", f.Name)
	}

	in := v1beta1.Input{Settings: want}
	in.APIVersion, in.Kind, in.Name = v1beta1.APIVersion, v1beta1.Kind, "ignored"
	data, err := json.Marshal(in)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(decodeSettings(object(t, string(data)))).To(Equal(want))
}

// FuzzSettings checks that any JSON object gives a response that can be sent,
// and means the same in the input as in the context.
func FuzzSettings(f *testing.F) {
	seeds := []string{
		`{expectedResourceCount: "2", expectedResourceNames: [a, b], requireSynced: true, requireAllReady: false}`,
		`{expectations: [{pattern: "a|b", countExpression: "size(xr.spec.zones) + 1"}, {name: c, when: xr.spec.enabled, readyWhen: ` +
			`Exists}]}`,
	}
	for _, tc := range badSettings {
		seeds = append(seeds, tc.settings)
	}
	for _, seed := range seeds {
		data, err := yaml.YAMLToJSON([]byte(seed))
		NewWithT(f).Expect(err).NotTo(HaveOccurred())
		f.Add(data)
	}
	fn := newFunction(f)
	base := pipeline{
		xr: `{spec: {zones: [a], enabled: true}}`, resources: map[string]composed{"a": available, "b": rendered, "c": bare},
	}.request(f)

	f.Fuzz(func(t *testing.T, data []byte) {
		settings := &structpb.Struct{}
		if settings.UnmarshalJSON(data) != nil {
			return
		}
		g := NewWithT(t)
		viaInput, viaContext := proto.CloneOf(base), proto.CloneOf(base)
		viaInput.Input = settings
		viaContext.Context = &structpb.Struct{Fields: map[string]*structpb.Value{v1beta1.ContextKey: structpb.NewStructValue(settings)}}
		a, b := run(t, fn, viaInput), run(t, fn, viaContext)

		for _, r := range a.GetResults() {
			g.Expect(r.GetMessage()).To(HavePrefix("invalid input: "))
			g.Expect(len(r.GetMessage())).To(BeNumerically("<", 512))
			g.Expect(proto.Equal(a.GetDesired(), base.GetDesired())).To(BeTrue())
		}
		// An expression that reads the context can tell the two apart.
		if !strings.Contains(settings.String(), variableContext) {
			g.Expect(b.GetResults()).To(HaveLen(len(a.GetResults())))
			g.Expect(proto.Equal(a.GetDesired(), b.GetDesired())).To(BeTrue())
		}
	})
}
