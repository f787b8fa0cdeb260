package plan_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestOnlyWhatAWSTookIsReset(t *testing.T) {
	const theirs, ours, later = "theirs", "ours", "theirs, edited"
	// declare plans "ours" over another party's value, and returns the record after the call.
	declare := func(g *WithT, answer func(*plan.Record, []plan.Change)) plan.Record {
		l, d := plan.NewLedger(plan.Record{}), &plan.Delta{}
		plan.Field[string]{Name: "f", Declared: new(ours), Observed: new(theirs), Default: new("default")}.Plan(l, d)
		answer(&l.Next, d.Changes)
		stored, err := plan.ParseRecord(l.Next.String())
		g.Expect(err).NotTo(HaveOccurred())
		return stored
	}
	unanswered := func(*plan.Record, []plan.Change) {}
	held := func(r *plan.Record, _ []plan.Change) { r.KeepProposed(nil, plan.Record{}) }

	for name, c := range map[string]struct {
		reason   string
		answer   func(*plan.Record, []plan.Change)
		observed string
		reset    bool
	}{
		"Accepted":          {"AWS took it, so it is ours.", (*plan.Record).Accepted, ours, true},
		"AcceptedAndUndone": {"It stays ours when another party changes it.", (*plan.Record).Accepted, theirs, true},
		"Refused":           {"The value is still the other party's.", (*plan.Record).Refused, theirs, false},
		"RefusedAndEdited":  {"Their own edit does not make it ours.", (*plan.Record).Refused, later, false},
		"LostAndApplied":    {"After a crash, a new value shows that the call went through.", unanswered, ours, true},
		"LostAndUnchanged":  {"After a crash, the old value shows that it did not.", unanswered, theirs, false},
		"Held":              {"A change that was never sent is not recorded.", held, later, false},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			_, changed := plan.Field[string]{
				Name: "f", Observed: &c.observed, Default: new("default"),
			}.Plan(plan.NewLedger(declare(g, c.answer)), &plan.Delta{})
			g.Expect(changed).To(Equal(c.reset), c.reason)
		})
	}
}
