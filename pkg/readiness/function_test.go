package readiness

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
)

func TestRunFunction(t *testing.T) {
	type set = map[string]composed
	const zones = `{spec: {zones: [a, b], spot: false, replicas: 1}}`

	cases := map[string]struct {
		reason string
		pipeline
		want    fnv1.Ready
		marked  []string
		message string
	}{
		"NoInput": {
			reason:   "With nothing expected, only resources are marked.",
			pipeline: pipeline{resources: set{"a": available, "b": creating, "c": rendered, "d": bare}},
			want:     unset, marked: []string{"a"},
		},
		"EmptyExpectations": {
			reason: "A template that ranges over nothing leaves empty or null lists, which must not mean ready.",
			pipeline: pipeline{
				input: `{expectedResourceNames: [], expectations: null, requireAllReady: true}`, context: inContext("null"),
				resources: set{"a": creating},
			},
			want: unset,
		},
		"CountMet": {
			reason:   "A count is a minimum.",
			pipeline: pipeline{input: `{expectedResourceCount: 1}`, resources: set{"a": available, "b": available}},
			want:     yes, marked: []string{"a", "b"}, message: "2 of 2 resources are ready",
		},
		"CountZero": {
			reason:   "Zero is an expectation, and is met at once.",
			pipeline: pipeline{input: `{expectedResourceCount: 0}`},
			want:     yes, message: "0 of 0 resources are ready",
		},
		"CountUnmet": {
			reason:   "The three ways to be missing are told apart.",
			pipeline: pipeline{input: `{expectedResourceCount: "4"}`, resources: set{"a": available, "b": creating, "c": rendered}},
			want:     no, marked: []string{"a"},
			message: "1 of 4 expected resources are ready; not rendered: 1 of 4; not created yet: c; not ready: b (Ready=False, Creating)",
		},
		"CountStale": {
			reason:   "Resources beyond the count do not hold it back, but are pointed out.",
			pipeline: pipeline{input: `{expectedResourceCount: 1}`, resources: set{"a": available, "b": creating, "c": rendered}},
			want:     yes, marked: []string{"a"},
			message: "expectedResourceCount 1 is met while other resources are unready, so it may be stale; " +
				"beyond the expectations, not created yet: c; beyond the expectations, not ready: b (Ready=False, Creating)",
		},
		"RequireAllReady": {
			reason:   "requireAllReady makes the others count.",
			pipeline: pipeline{input: `{expectedResourceNames: [a], requireAllReady: true}`, resources: set{"a": available, "b": creating}},
			want:     no, marked: []string{"a"}, message: "not ready: b (Ready=False, Creating)",
		},
		"NamesUnmet": {
			reason: "A name that is not rendered yet holds the composite back, and is listed once.",
			pipeline: pipeline{
				input: `{expectedResourceNames: [d, c, b, a, d]}`, resources: set{"a": available, "b": creating, "c": rendered},
			},
			want: no, marked: []string{"a"}, message: "not rendered: d; not created yet: c; not ready: b (Ready=False, Creating)",
		},
		"NamesMet": {
			reason:   "Resources that are not named do not hold it back.",
			pipeline: pipeline{input: `{expectedResourceNames: [a]}`, resources: set{"a": available, "b": bare}},
			want:     yes, marked: []string{"a"},
			message: "1 of 2 resources are ready; beyond the expectations, not ready: b (no Ready condition)",
		},
		"CountAndNames": {
			reason:   "Every form must be met, not just one.",
			pipeline: pipeline{input: `{expectedResourceCount: 1, expectedResourceNames: [b]}`, resources: set{"a": available}},
			want:     no, marked: []string{"a"}, message: "not rendered: b",
		},
		"PatternIsAnchored": {
			reason:   "A pattern matches whole names, in each of its alternatives, and wants one match by default.",
			pipeline: pipeline{input: `{expectations: [{pattern: "a|b"}]}`, resources: set{"ax": available, "xb": available}},
			want:     no, marked: []string{"ax", "xb"}, message: `not rendered: 1 of 1 matching "a|b"`,
		},
		"PatternNeedsEveryMatch": {
			reason:   "Enough ready matches do not excuse an unready one.",
			pipeline: pipeline{input: `{expectations: [{pattern: "z-.*", count: "1"}]}`, resources: set{"z-a": available, "z-b": creating}},
			want:     no, marked: []string{"z-a"}, message: "not ready: z-b (Ready=False, Creating)",
		},
		"PatternCountZero": {
			reason:   "A count of zero means: all of these, if there are any.",
			pipeline: pipeline{input: `{expectations: [{pattern: "z-.*", count: 0}]}`},
			want:     yes, message: "0 of 0 resources are ready",
		},
		"CountExpression": {
			reason: "The count follows the composite's spec.",
			pipeline: pipeline{input: `{expectations: [{pattern: "z-.*", countExpression: "size(xr.spec.zones)"}]}`, xr: zones,
				resources: set{"z-a": available}},
			want: no, marked: []string{"z-a"}, message: `not rendered: 1 of 2 matching "z-.*"`,
		},
		"WholeNumbersAreInts": {
			reason: "Protobuf has only doubles, but users write integer arithmetic, also inside lists.",
			pipeline: pipeline{
				input: `{expectations: [{pattern: z, countExpression: "xr.spec.replicas * 2 + context.extra[0].size"}]}`,
				xr:    zones, context: `{extra: [{size: 3}]}`,
			},
			want: no, message: `not rendered: 5 of 5 matching "z"`,
		},
		"QuotedExpressionResult": {
			reason:   "The context often holds quoted numbers.",
			pipeline: pipeline{input: `{expectations: [{pattern: z, countExpression: "context.size"}]}`, context: `{size: "2"}`},
			want:     no, message: `not rendered: 2 of 2 matching "z"`,
		},
		"When": {
			reason: "A false condition turns its whole expectation off, count expression and readyWhen included.",
			pipeline: pipeline{
				input: `{expectations: [
					{name: spot, when: xr.spec.spot},
					{pattern: cm, when: xr.spec.spot, countExpression: xr.spec.absent, readyWhen: Exists},
					{name: gpu, when: "xr.spec.?gpu.orValue(false) || has(context.gpu)"},
					{name: fixed, when: "!xr.spec.spot"}]}`,
				xr: zones, resources: set{"cm": bare},
			},
			want: no, message: "not rendered: fixed; beyond the expectations, not ready: cm (no Ready condition)",
		},
		"ExistsNeedsCreation": {
			reason: "Being rendered is not existing.",
			pipeline: pipeline{
				input: `{expectations: [{pattern: "cm-.*", readyWhen: Exists}]}`, resources: set{"cm-a": bare, "cm-b": rendered},
			},
			want: no, marked: []string{"cm-a"}, message: "not created yet: cm-b",
		},
		"ExistsHoldsForEveryRule": {
			reason: "readyWhen belongs to the resource, so a count or a later list of names agrees with it.",
			pipeline: pipeline{
				input:     `{expectedResourceCount: 1, expectations: [{name: cm, readyWhen: Exists}]}`,
				context:   inContext(`{expectedResourceNames: [cm]}`),
				resources: set{"cm": bare},
			},
			want: yes, marked: []string{"cm"}, message: "1 of 1 resources are ready",
		},
		"KubernetesKinds": {
			reason: "Kubernetes' own kinds go by their status, and a kind of the same name in another group does not.",
			pipeline: pipeline{input: `{expectedResourceCount: 3}`, resources: set{
				"secret": {observed: `{apiVersion: v1, kind: Secret}`},
				"vault":  {observed: `{apiVersion: example.org/v1, kind: Secret}`},
				"web":    {observed: `{apiVersion: apps/v1, kind: Deployment, status: {updatedReplicas: 1}}`},
			}},
			want: no, marked: []string{"secret"},
			message: "1 of 3 expected resources are ready; not ready: vault (no Ready condition), web (0 of 1 pods are available)",
		},
		"ReadyExpression": {
			reason: "The expression takes the place of the Ready condition, for each match and for the count.",
			pipeline: pipeline{
				input: `{expectedResourceCount: 2, expectations: [{pattern: "z-.", readyExpression: ` +
					`"object.status.size >= xr.spec.replicas + context.spare"}]}`,
				xr: zones, context: `{spare: 1}`,
				resources: set{
					"z-a": {observed: `{status: {size: 2}}`}, "z-b": {observed: `{status: {size: 1}}`}, "z-c": available, "z-d": rendered,
				},
			},
			want: no, marked: []string{"z-a"},
			message: "1 of 2 expected resources are ready; not created yet: z-d; not ready: z-b (readyExpression is false), " +
				"z-c (readyExpression finds no key size)",
		},
		"WaitForRolledOut": {
			reason: "A group is Ready during a rollout, and an earlier step may have marked it.",
			pipeline: pipeline{
				input: `{expectations: [{pattern: ".", readyExpression: "object.status.conditions.exists(c, ` +
					`c.type == 'RolledOut' && c.status == 'True')"}]}`,
				resources: set{"a": {observed: `{status: {conditions: [{type: RolledOut, status: "True"}]}}`}, "b": available,
					"c": available.decided(yes)},
			},
			want: no, marked: []string{"a", "c"}, message: "not ready: b (readyExpression is false), c (readyExpression is false)",
		},
		"EveryReadyExpressionMustHold": {
			reason: "Neither a second expression nor Exists excuses a false one, and one that is turned off says nothing.",
			pipeline: pipeline{
				input: `{expectations: [{name: a, readyExpression: "false"}, {pattern: "a|b", readyExpression: "true"}, {name: a, ` +
					`readyWhen: Exists},
					{name: b, when: "false", readyExpression: "false"}]}`,
				resources: set{"a": available, "b": bare},
			},
			want: no, marked: []string{"b"}, message: "not ready: a (readyExpression is false)",
		},
		"ReadyExpressionQuotesNoValue": {
			reason: "CEL's errors quote values, and the object may be a Secret.",
			pipeline: pipeline{
				input: `{expectations: [{name: a, readyExpression: "object[object.data]"}, {name: b, readyExpression: ` +
					`"timestamp(object.data) > timestamp(0)"}]}`,
				resources: set{"a": {observed: `{data: hunter2}`}, "b": {observed: `{data: hunter2}`}},
			},
			want: no, message: "not ready: a (readyExpression fails: no such key), b (readyExpression fails on a value that it reads)",
		},
		"MarkOnly": {
			reason: "The composite and its condition are left to a later step.",
			pipeline: pipeline{
				input: `{markOnly: true, expectations: [{name: a, readyWhen: Exists}, {name: b}]}`,
				xr:    `{status: {conditions: [{type: ResourcesReady, status: "False"}]}}`, resources: set{"a": bare},
			},
			want: unset, marked: []string{"a"},
		},
		"SyncedIgnoredByDefault": {
			reason:   "Crossplane's readiness does not look at Synced.",
			pipeline: pipeline{resources: set{"a": unsynced}},
			want:     unset, marked: []string{"a"},
		},
		"RequireSynced": {
			reason: "Synced=False blocks, even where an earlier step marked the resource; a missing Synced does not.",
			pipeline: pipeline{
				input:     `{requireSynced: true, expectedResourceNames: [a, b], expectations: [{name: c, readyWhen: Exists}]}`,
				resources: set{"a": unsynced, "b": unsynced.decided(yes), "c": bare},
			},
			want: no, marked: []string{"b", "c"},
			message: "not ready: a (Synced=False, ReconcileError: denied), b (Synced=False, ReconcileError: denied)",
		},
		"EarlierResourceDecisions": {
			reason: "What earlier steps decided about a resource stands, either way.",
			pipeline: pipeline{
				input: `{expectedResourceNames: [a, b]}`, resources: set{"a": creating.decided(yes), "b": available.decided(no)},
			},
			want: no, marked: []string{"a"}, message: "not ready: b (an earlier step says so)",
		},
		"EarlierCompositeFalse": {
			reason:   "An earlier step's False stands, and the message says whose it is.",
			pipeline: pipeline{input: `{expectedResourceCount: 1}`, earlier: no, resources: set{"a": available}},
			want:     no, marked: []string{"a"}, message: "1 of 1 resources are ready; an earlier step set the composite's Ready to False",
		},
		"EarlierCompositeTrue": {
			reason:   "An earlier step's True does not excuse unmet expectations.",
			pipeline: pipeline{input: `{expectedResourceNames: [a]}`, earlier: yes},
			want:     no, message: "not rendered: a",
		},
		"ContextOverridesScalars": {
			reason: "False and a smaller count override too.",
			pipeline: pipeline{
				input:     `{expectedResourceCount: 9, requireSynced: true}`,
				context:   inContext(`{expectedResourceCount: "1.0", requireSynced: false}`),
				resources: set{"a": unsynced},
			},
			want: yes, marked: []string{"a"}, message: "1 of 1 resources are ready",
		},
		"ContextAddsToLists": {
			reason: "Lists from both sources apply, and repeats are told once.",
			pipeline: pipeline{
				input:   `{expectedResourceNames: [a], expectations: [{pattern: p}]}`,
				context: inContext(`{expectedResourceNames: [b], expectations: [{pattern: p}]}`),
			},
			want: no, message: `not rendered: 1 of 1 matching "p", a, b`,
		},
		"ExpectationsWentAway": {
			reason:   "Crossplane keeps old conditions, so the last verdict must not be left standing.",
			pipeline: pipeline{xr: `{status: {conditions: [{type: ResourcesReady, status: "False"}]}}`, resources: set{"a": available}},
			want:     unset, marked: []string{"a"}, message: "1 of 1 resources are ready",
		},
	}

	f := newFunction(t)
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			rsp := run(t, f, tc.request(t))

			g.Expect(rsp.GetResults()).To(BeEmpty(), tc.reason)
			g.Expect(rsp.GetDesired().GetComposite().GetReady()).To(Equal(tc.want), tc.reason)
			g.Expect(markedReady(rsp)).To(ConsistOf(tc.marked), tc.reason)
			if tc.message == "" {
				g.Expect(rsp.GetConditions()).To(BeEmpty(), tc.reason)
				return
			}

			status := fnv1.Status_STATUS_CONDITION_TRUE
			if tc.want == no && tc.earlier != no {
				status = fnv1.Status_STATUS_CONDITION_FALSE
			}
			g.Expect(rsp.GetConditions()).To(HaveLen(1), tc.reason)
			c := rsp.GetConditions()[0]
			g.Expect(c.GetType()).To(Equal("ResourcesReady"))
			g.Expect(c.GetMessage()).To(Equal(tc.message), tc.reason)
			g.Expect(c.GetStatus()).To(Equal(status), tc.reason)
		})
	}
}

func TestEverythingElsePassesThrough(t *testing.T) {
	g := NewWithT(t)
	req := pipeline{
		input:     `{expectedResourceNames: [a]}`,
		context:   `{other: {size: 1.5}, readiness.fn.crossplane.io: {requireSynced: true}}`,
		resources: map[string]composed{"a": available, "b": creating, "c": available.decided(no)},
	}.request(t)
	req.Meta = &fnv1.RequestMeta{Tag: "tag"}
	req.Desired.Composite.Resource = object(t, `{status: {address: here, empty: {}, nothing: null}}`)
	req.Desired.Composite.ConnectionDetails = map[string][]byte{"password": []byte("secret")}
	req.Desired.Resources["a"].Resource = object(t, `{spec: {size: 0, list: []}}`)
	req.Desired.Resources["a"].ConnectionDetails = map[string][]byte{"key": []byte("value")}

	want := proto.CloneOf(req.GetDesired())
	want.Composite.Ready = yes
	want.Resources["a"].Ready = yes

	rsp := run(t, newFunction(t), req)
	g.Expect(prototext.Format(rsp.GetDesired())).To(Equal(prototext.Format(want)))
	g.Expect(prototext.Format(rsp.GetContext())).To(Equal(prototext.Format(req.GetContext())))
	g.Expect(rsp.GetMeta().GetTag()).To(Equal("tag"))
}

func TestResourceOnItsWayOutDoesNotCount(t *testing.T) {
	req := pipeline{input: `{expectedResourceCount: 1}`, resources: map[string]composed{"old": available}}.request(t)
	req.Desired = nil

	rsp := run(t, newFunction(t), req)
	NewWithT(t).Expect(rsp.GetDesired().GetComposite().GetReady()).To(Equal(no))
}

func TestThreeStagesTurnReadyOnceAtTheEnd(t *testing.T) {
	// Each stage is rendered only after a run in which all before it were
	// ready. Crossplane's own rule would say Ready at each of those runs.
	var runs []map[string]composed
	for i, stage := range []string{"stage-1", "stage-2", "stage-3"} {
		for _, progress := range []composed{rendered, bare, creating, available} {
			resources := map[string]composed{stage: progress}
			for _, done := range []string{"stage-1", "stage-2"}[:i] {
				resources[done] = available
			}
			runs = append(runs, resources)
		}
	}

	for form, p := range map[string]pipeline{
		"Count":   {input: `{expectedResourceCount: 3}`},
		"Names":   {input: `{expectedResourceNames: [stage-1, stage-2, stage-3]}`},
		"Context": {context: inContext(`{expectedResourceNames: [stage-1, stage-2, stage-3]}`)},
		"Pattern": {input: `{expectations: [{pattern: "stage-.", countExpression: xr.spec.stages}]}`, xr: `{spec: {stages: 3}}`},
	} {
		t.Run(form, func(t *testing.T) {
			f := newFunction(t)
			for i, resources := range runs {
				want := no
				if i == len(runs)-1 {
					want = yes
				}
				p.resources = resources
				NewWithT(t).Expect(run(t, f, p.request(t)).GetDesired().GetComposite().GetReady()).To(Equal(want), "run %d", i)
			}
		})
	}
}

func TestNeverHavingConditionsIsNotBeingNew(t *testing.T) {
	g := NewWithT(t)
	f := newFunction(t)
	// The two look the same, so only the user can say which is which.
	p := pipeline{input: `{expectedResourceNames: [config, new]}`, resources: map[string]composed{"config": bare, "new": bare}}

	rsp := run(t, f, p.request(t))
	g.Expect(markedReady(rsp)).To(BeEmpty())

	p.input = `{expectedResourceNames: [new], expectations: [{name: config, readyWhen: Exists}]}`
	rsp = run(t, f, p.request(t))
	g.Expect(markedReady(rsp)).To(ConsistOf("config"))
	g.Expect(rsp.GetDesired().GetComposite().GetReady()).To(Equal(no))
	g.Expect(rsp.GetConditions()[0].GetMessage()).To(Equal("not ready: new (no Ready condition)"))
}

func TestNoEventsPileUp(t *testing.T) {
	f := newFunction(t)
	req := pipeline{resources: map[string]composed{"a": available, "b": creating}}.request(t)
	for range 100 {
		// Crossplane makes an event of every result.
		NewWithT(t).Expect(run(t, f, req).GetResults()).To(BeEmpty())
	}
}
