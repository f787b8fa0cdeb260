package readiness

import (
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

const conditionType = "ResourcesReady"

// Reasons of the ResourcesReady condition.
const (
	reasonMet            = "ExpectationsMet"
	reasonUnmet          = "ExpectationsUnmet"
	reasonNoExpectations = "NoExpectations"
)

// These bound a message, whatever the number of resources and their words.
const (
	maxListed       = 3
	maxNameLength   = 80
	maxDetailLength = 160
	maxErrorLength  = 256
)

// condition explains the verdict. held says that an earlier step has set the
// composite's readiness to False.
func (v *verdict) condition(held bool) *fnv1.Condition {
	c := &fnv1.Condition{
		Type:    conditionType,
		Status:  fnv1.Status_STATUS_CONDITION_FALSE,
		Reason:  reasonUnmet,
		Message: new(v.message(held)),
		Target:  fnv1.Target_TARGET_COMPOSITE.Enum(),
	}
	if v.met() {
		c.Status, c.Reason = fnv1.Status_STATUS_CONDITION_TRUE, reasonMet
	}
	return c
}

func (v *verdict) message(held bool) string {
	var parts []string
	say := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }
	list := func(label string, l shortlist) {
		if l.total > 0 {
			say("%s: %s", label, l)
		}
	}

	switch {
	case !v.countMet():
		say("%d of %d expected resources are ready", v.ready, *v.count)
	case v.count != nil && v.ready < v.desired:
		say("expectedResourceCount %d is met while other resources are unready, so it may be stale", *v.count)
	case v.met():
		say("%d of %d resources are ready", v.ready, v.desired)
	}

	list("not rendered", v.notRendered)
	if v.notRendered.total == 0 && v.count != nil && v.desired < *v.count {
		say("not rendered: %d of %d", *v.count-v.desired, *v.count)
	}
	list("not created yet", v.blocking.notCreated)
	list("not ready", v.blocking.notReady)
	list("beyond the expectations, not created yet", v.others.notCreated)
	list("beyond the expectations, not ready", v.others.notReady)

	if held {
		say("an earlier step set the composite's Ready to False")
	}
	return strings.Join(parts, "; ")
}

// A shortlist counts entries and keeps the first few by name, so that a
// message about 10,000 resources needs no sort of them all.
type shortlist struct {
	first []entry
	total int
}

type entry struct {
	name string

	// resource, if set, is asked why it is not ready.
	resource *resource

	// rejection is what a readyExpression said of the resource.
	rejection string
}

func (e entry) why() string {
	if e.resource.state == stateRejected {
		return e.rejection
	}
	return e.resource.why()
}

func (l *shortlist) add(e entry) {
	l.total++
	i, _ := slices.BinarySearchFunc(l.first, e, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	if i < maxListed {
		l.first = slices.Insert(l.first[:min(len(l.first), maxListed-1)], i, e)
	}
}

func (l shortlist) String() string {
	words := make([]string, 0, maxListed+1)
	for _, e := range l.first {
		word := clip(e.name, maxNameLength)
		if e.resource != nil {
			word += " (" + clip(e.why(), maxDetailLength) + ")"
		}
		words = append(words, word)
	}
	if more := l.total - len(l.first); more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(words, ", ")
}

// clip returns s on one line, cut to limit bytes. Protobuf refuses to send a
// string that ends in half a character.
func clip(s string, limit int) string {
	const ellipsis = "..."
	if len(s) > limit {
		s = s[:limit-len(ellipsis)] + ellipsis
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), " ")
}
