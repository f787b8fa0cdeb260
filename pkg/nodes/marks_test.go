package nodes

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyWhatWasAddedIsTakenOff(t *testing.T) {
	drained, all := desiredMarks{drain: drainMarks{Leaving: true, Started: 1}, keep: true},
		traits{Cordoned: true, Excluded: true, Kept: true}
	for reason, tc := range map[string]struct {
		before traits
		last   desiredMarks
		want   traits
	}{
		"a plain node is plain again":        {},
		"another party's marks stay":         {before: all, want: all},
		"no pod should move to a dying node": {last: desiredMarks{dying: true}, want: traits{Cordoned: true}},
	} {
		t.Run(reason, func(t *testing.T) {
			g, n := NewWithT(t), &node{facts: facts{has: tc.before}}
			n.has, n.marks = n.after("group", drained)
			g.Expect(n.has).To(Equal(all))
			g.Expect(n.satisfies("group", drained)).To(BeTrue())
			has, left := n.after("group", tc.last)
			g.Expect(has).To(Equal(tc.want))
			g.Expect(left).To(BeZero())
		})
	}
}

func TestInstanceID(t *testing.T) {
	for providerID, want := range map[string]string{
		"aws:///eu-west-1a/i-0abc": "i-0abc", "aws:////i-0abc": "i-0abc", "aws:///eu-west-1a/1234/fargate-ip-10-0-0-1": "",
		"gce://project/zone/i-0abc": "", "": "",
	} {
		NewWithT(t).Expect(instanceID(providerID)).To(Equal(want), providerID)
	}
}
