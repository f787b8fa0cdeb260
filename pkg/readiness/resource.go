package readiness

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness/kubestatus"
)

// A state says how far a desired resource has come.
type state uint8

const (
	stateReady state = iota
	stateNotCreated
	stateHeld // An earlier step said that it is not ready.
	stateNotSynced
	stateRejected // A readyExpression does not hold.
	stateNotReady
)

// A test is what the expectations ask of a resource. Of two, the later one here applies.
type test uint8

const (
	testNone test = iota // No expectation covers it, so testStatus applies.
	testStatus
	testExists
	testExpression
)

// A resource is a desired composed resource.
type resource struct {
	name     string
	desired  *fnv1.Resource
	observed *fnv1.Resource

	test  test
	state state

	// sequencerUsage is true for a Usage that function-sequencer added.
	sequencerUsage bool
}

// desiredResources returns them in no particular order.
func desiredResources(req *fnv1.RunFunctionRequest) []resource {
	resources := make([]resource, 0, len(req.GetDesired().GetResources()))
	for name, desired := range req.GetDesired().GetResources() {
		resources = append(resources, resource{
			name: name, desired: desired, observed: req.GetObserved().GetResources()[name],
			sequencerUsage: isSequencerUsage(req, name, desired),
		})
	}
	return resources
}

// assess sets the state of every resource.
func (r *rules) assess() {
	for i := range r.resources {
		res := &r.resources[i]
		res.test = max(res.test, r.names[res.name])
		res.state = res.stateUnder(r)
	}
}

func (res *resource) stateUnder(r *rules) state {
	earlier := res.desired.GetReady()
	switch {
	case r.requireSynced && objectOf(res.observed).Condition("Synced").IsFalse():
		return stateNotSynced
	case earlier == fnv1.Ready_READY_TRUE && res.test != testExpression:
		return stateReady
	case res.observed == nil:
		return stateNotCreated
	case earlier == fnv1.Ready_READY_FALSE:
		return stateHeld
	case res.test == testExpression && r.rejected[res.name] != "":
		return stateRejected
	case res.test >= testExists, statusIsReady(objectOf(res.observed)):
		return stateReady
	}
	return stateNotReady
}

func statusIsReady(o kubestatus.Object) bool {
	if why, known := o.Unready(); known {
		return why == ""
	}
	return o.Condition("Ready").IsTrue()
}

// mark tells Crossplane that the resource is ready. It never says False, so
// that a later step that knows the kind better can still decide.
func (res *resource) mark() {
	if res.state == stateReady && res.desired != nil {
		res.desired.Ready = fnv1.Ready_READY_TRUE
	}
}

// why explains an unready resource in its own words.
func (res *resource) why() string {
	if res.state == stateHeld {
		return "an earlier step says so"
	}
	o := objectOf(res.observed)
	// A failed sync is the cause, and Ready's "Creating" only the effect.
	if synced := o.Condition("Synced"); synced.IsFalse() {
		return synced.String()
	}
	if why, known := o.Unready(); known {
		return why
	}
	if ready := o.Condition("Ready"); ready.Status != "" {
		return ready.String()
	}
	return "no Ready condition"
}

func objectOf(r *fnv1.Resource) kubestatus.Object { return kubestatus.Object{Struct: r.GetResource()} }
