package readiness

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	. "github.com/onsi/gomega"
)

const usageKind = `{apiVersion: protection.crossplane.io/v1beta1, kind: Usage}`

// sequence does what function-sequencer does with enableDeletionSequencing.
func sequence(t *testing.T, req *fnv1.RunFunctionRequest, names []string) {
	t.Helper()
	desired, observed := req.GetDesired().GetResources(), req.GetObserved().GetResources()
	for i := 1; i < len(names); i++ {
		by, of := names[i], names[i-1]
		switch {
		case observed[by] != nil:
			desired[by+"-"+of+"-usage"] = &fnv1.Resource{Resource: object(t, usageKind), Ready: yes}
		case desired[of].GetReady() != yes:
			delete(desired, by)
		}
	}
}

func TestAfterSequencerTurnsReadyOnlyAtTheEnd(t *testing.T) {
	names := []string{"zone-a", "zone-b", "zone-c"}
	for _, input := range []string{
		`{expectedResourceCount: 3}`,
		`{expectedResourceCount: 3, requireAllReady: true}`,
		`{expectedResourceNames: [zone-a, zone-b, zone-c]}`,
		`{expectations: [{pattern: "zone-.*", count: 3, readyExpression: "object.status.conditions.all(c, c.status == 'True')"}]}`,
	} {
		t.Run(input, func(t *testing.T) {
			g, f := NewWithT(t), newFunction(t)
			resources := map[string]composed{"zone-a": rendered, "zone-b": rendered, "zone-c": rendered}
			for _, name := range names {
				for _, progress := range []composed{rendered, creating, available} {
					resources[name] = progress
					req := pipeline{input: `{markOnly: true}`, resources: resources}.request(t)
					req.Desired = run(t, f, req).GetDesired()
					sequence(t, req, names)
					req.Input = object(t, input)

					want := no
					if name == "zone-c" && progress == available {
						want = yes
					}
					g.Expect(run(t, f, req).GetDesired().GetComposite().GetReady()).To(Equal(want), "%s is %v", name, progress)
				}
			}
		})
	}
}

func TestWhichUsagesCount(t *testing.T) {
	const three = `{expectedResourceCount: 3}`
	for _, tc := range []struct {
		reason, name, kind, input string
		want                      fnv1.Ready
	}{
		{"The sequencer's Usage does not count.", "b-a-usage", usageKind, three, no},
		{"Nor does its ClusterUsage.", "b-a-usage", `{apiVersion: protection.crossplane.io/v1beta1, kind: ClusterUsage}`, three, no},
		{"Nor its Usage for Crossplane 1.", "b-a-usage", `{apiVersion: apiextensions.crossplane.io/v1beta1, kind: Usage}`, three, no},
		{"A pattern does not match it by accident.", "b-a-usage", usageKind, `{expectations: [{pattern: "b.*", count: 2}]}`, no},
		{"A pattern can ask for it.", "b-a-usage", usageKind, `{expectations: [{pattern: ".*-usage"}]}`, yes},
		{"So can a name.", "b-a-usage", usageKind, `{expectedResourceNames: [b-a-usage]}`, yes},
		{"The composition's own Usage counts.", "a-usage", usageKind, three, yes},
		{"So does another kind with such a name.", "b-a-usage", `{apiVersion: example.org/v1, kind: Usage}`, three, yes},
	} {
		req := pipeline{input: tc.input, resources: map[string]composed{"a": available, "b": available}}.request(t)
		req.Desired.Resources[tc.name] = &fnv1.Resource{Resource: object(t, tc.kind), Ready: yes}
		NewWithT(t).Expect(run(t, newFunction(t), req).GetDesired().GetComposite().GetReady()).To(Equal(tc.want), tc.reason)
	}
}
