package readiness

// A verdict is how the desired resources measure up to the rules.
type verdict struct {
	// desired and ready leave out the Usages that function-sequencer added.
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

func (u *unready) add(res *resource, r *rules) {
	if res.state == stateNotCreated {
		u.notCreated.add(entry{name: res.name})
		return
	}
	u.notReady.add(entry{name: res.name, resource: res, rejection: r.rejected[res.name]})
}

func (u *unready) total() int { return u.notCreated.total + u.notReady.total }

func (v *verdict) countMet() bool { return v.count == nil || v.ready >= *v.count }

func (v *verdict) met() bool { return v.countMet() && v.notRendered.total+v.blocking.total() == 0 }

func judge(r *rules) *verdict {
	v := &verdict{count: r.count}
	for _, res := range r.resources {
		if res.sequencerUsage {
			continue
		}
		v.desired++
		if res.state == stateReady {
			v.ready++
		}
	}
	// Any unready resource could be the one that an unmet count waits for.
	allBlock := r.requireAllReady || !v.countMet()

	for i := range r.resources {
		switch res := &r.resources[i]; {
		case res.state == stateReady:
		case res.test != testNone || allBlock:
			v.blocking.add(res, r)
		default:
			v.others.add(res, r)
		}
	}

	for name := range r.names {
		if _, rendered := r.req.GetDesired().GetResources()[name]; !rendered {
			v.notRendered.add(entry{name: name})
		}
	}
	for text := range r.shortPatterns {
		v.notRendered.add(entry{name: text})
	}
	return v
}
