package readiness

import (
	"fmt"
	"maps"
)

// A verdict is how the desired resources measure up to the rules.
type verdict struct {
	desired, ready int
	count          *int

	// notRendered is what the rules ask for and no step has rendered.
	notRendered shortlist

	// blocking resources hold the composite back. The others do not.
	blocking, others unready
}

// unready resources, split by whether they exist.
type unready struct {
	notCreated, notReady shortlist
}

func (u *unready) add(res *resource) {
	if res.state == stateNotCreated {
		u.notCreated.add(entry{name: res.name})
		return
	}
	u.notReady.add(entry{name: res.name, resource: res})
}

func (u *unready) total() int { return u.notCreated.total + u.notReady.total }

func (v *verdict) countMet() bool { return v.count == nil || v.ready >= *v.count }

func (v *verdict) met() bool { return v.countMet() && v.notRendered.total+v.blocking.total() == 0 }

func judge(r *rules, resources []resource) *verdict {
	v := &verdict{desired: len(resources), count: r.count}
	for _, res := range resources {
		if res.state == stateReady {
			v.ready++
		}
	}
	// Any unready resource could be the one that an unmet count waits for.
	allBlock := r.requireAllReady || !v.countMet()

	missing := maps.Clone(r.names)
	matches := make([]int, len(r.patterns))
	for i := range resources {
		res := &resources[i]
		_, expected := r.names[res.name]
		delete(missing, res.name)
		for j, p := range r.patterns {
			if p.matcher.MatchString(res.name) {
				matches[j]++
				expected = true
			}
		}
		switch {
		case res.state == stateReady:
		case expected || allBlock:
			v.blocking.add(res)
		default:
			v.others.add(res)
		}
	}

	for name := range missing {
		v.notRendered.add(entry{name: name})
	}
	// The input and the context may both give the same pattern.
	short := map[string]bool{}
	for j, p := range r.patterns {
		if matches[j] < p.count {
			short[fmt.Sprintf("%d of %d matching %q", p.count-matches[j], p.count, p.source)] = true
		}
	}
	for text := range short {
		v.notRendered.add(entry{name: text})
	}
	return v
}
