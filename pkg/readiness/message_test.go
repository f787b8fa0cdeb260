package readiness

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestMessageIsSortedAndStable(t *testing.T) {
	p := pipeline{input: `{requireAllReady: true, expectedResourceNames: [m4, m2, m0, m3, m1]}`, resources: map[string]composed{}}
	for i := range 50 {
		p.resources[fmt.Sprintf("c%02d", i)] = rendered
		p.resources[fmt.Sprintf("r%02d", i)] = creating
	}
	f, req := newFunction(t), p.request(t)

	// Go walks a map in a new order each time.
	for range 20 {
		NewWithT(t).Expect(run(t, f, req).GetConditions()[0].GetMessage()).To(Equal(
			"not rendered: m0, m1, m2, and 2 more; not created yet: c00, c01, c02, and 47 more; " +
				"not ready: r00 (Ready=False, Creating), r01 (Ready=False, Creating), r02 (Ready=False, Creating), and 47 more"))
	}
}

func TestMessageIsBounded(t *testing.T) {
	// Three-byte characters, so that some cut falls inside one.
	long := strings.Repeat("世", 300)
	wordy := composed{observed: `{status: {conditions: [{type: Ready, status: "False", message: "a\nb` + long + `"}]}}`}
	p := pipeline{earlier: no, resources: map[string]composed{}}
	var names []string
	for i := range 20 {
		for _, side := range []string{"expected", "other"} {
			p.resources[fmt.Sprint(side, "-new-", i, long)] = rendered
			p.resources[fmt.Sprint(side, "-unready-", i, long)] = wordy
		}
		names = append(names, fmt.Sprint("missing-", i, long))
	}
	p.input = `{expectedResourceCount: 0, expectations: [{pattern: "expected.*"}], expectedResourceNames: [` +
		strings.Join(names, ",") + `]}`

	message := run(t, newFunction(t), p.request(t)).GetConditions()[0].GetMessage()

	g := NewWithT(t)
	g.Expect(strings.Count(message, "and 17 more")).To(Equal(5), "every list is full")
	g.Expect(len(message)).To(BeNumerically("<", 3000))
	g.Expect(message).NotTo(ContainSubstring("\n"))
}
