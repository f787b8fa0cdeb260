package readiness

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// A state says how far a desired resource has come.
type state int

const (
	stateReady state = iota
	stateNotCreated
	stateHeld // An earlier step said that it is not ready.
	stateNotSynced
	stateNotReady
)

// A resource is a desired composed resource.
type resource struct {
	name     string
	state    state
	desired  *fnv1.Resource
	observed *fnv1.Resource
}

// assess returns the state of every desired resource, in no particular order.
func assess(req *fnv1.RunFunctionRequest, r *rules) []resource {
	desired, observed := req.GetDesired().GetResources(), req.GetObserved().GetResources()
	resources := make([]resource, 0, len(desired))
	for name, d := range desired {
		res := resource{name: name, desired: d, observed: observed[name]}
		res.state = res.stateUnder(r)
		resources = append(resources, res)
	}
	return resources
}

func (res resource) stateUnder(r *rules) state {
	earlier := res.desired.GetReady()
	switch {
	case r.requireSynced && conditionOf(res.observed, "Synced").status == "False":
		return stateNotSynced
	case earlier == fnv1.Ready_READY_TRUE:
		return stateReady
	case res.observed == nil:
		return stateNotCreated
	case earlier == fnv1.Ready_READY_FALSE:
		return stateHeld
	case conditionOf(res.observed, "Ready").status == "True", r.existenceIsEnough(res.name):
		return stateReady
	}
	return stateNotReady
}

// mark tells Crossplane that the resource is ready. It never says False, so
// that a later step that knows the kind better can still decide.
func (res resource) mark() {
	if res.state == stateReady && res.desired != nil {
		res.desired.Ready = fnv1.Ready_READY_TRUE
	}
}

// why explains an unready resource in its own words.
func (res resource) why() string {
	if res.state == stateHeld {
		return "an earlier step says so"
	}
	// A failed sync is the cause, and Ready's "Creating" only the effect.
	if synced := conditionOf(res.observed, "Synced"); synced.status == "False" {
		return synced.String()
	}
	if ready := conditionOf(res.observed, "Ready"); ready.status != "" {
		return ready.String()
	}
	return "no Ready condition"
}

// A condition is an observed status condition. An absent one has no status.
type condition struct {
	kind, status, reason, message string
}

func conditionOf(r *fnv1.Resource, kind string) condition {
	status := r.GetResource().GetFields()["status"].GetStructValue()
	for _, v := range status.GetFields()["conditions"].GetListValue().GetValues() {
		if c := v.GetStructValue().GetFields(); c["type"].GetStringValue() == kind {
			return condition{
				kind:    kind,
				status:  c["status"].GetStringValue(),
				reason:  c["reason"].GetStringValue(),
				message: c["message"].GetStringValue(),
			}
		}
	}
	return condition{}
}

func (c condition) String() string {
	s := c.kind + "=" + c.status
	if c.reason != "" {
		s += ", " + c.reason
	}
	if c.message != "" {
		s += ": " + c.message
	}
	return s
}
