// Package readiness is a composition function that decides when a composite
// resource is ready.
//
// Crossplane calls a composite ready when everything rendered so far is ready,
// which is too early for a composition that renders in stages. This function
// is told what to expect, and waits for it.
//
// A run has three steps: resolve the input and context into rules, assess each
// desired resource, and judge the rules against the resources. All three read
// the request's protobuf in place, because converting every resource to a Go
// map would cost more than the rest of the run.
package readiness

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/response"
)

const (
	// maxConcurrentRuns makes the limits on one run a limit on the process.
	maxConcurrentRuns = 4

	// runTimeout keeps a run with many costly expressions from holding up the others.
	runTimeout = 10 * time.Second
)

var errTimeout = fmt.Errorf("the expectations take more than %s in all", runTimeout)

// Function is the readiness function. It is safe for concurrent use.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	log      logging.Logger
	compiler *compiler
	running  chan struct{}
}

// NewFunction returns a readiness function.
func NewFunction(log logging.Logger) (*Function, error) {
	c, err := newCompiler()
	if err != nil {
		return nil, fmt.Errorf("cannot set up CEL: %w", err)
	}
	return &Function{log: log, compiler: c, running: make(chan struct{}, maxConcurrentRuns)}, nil
}

// RunFunction marks ready resources and, if anything is expected, decides the
// composite's readiness. It returns a result only for bad input: Crossplane
// turns every result into an event, on every reconcile.
func (f *Function) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	select {
	case f.running <- struct{}{}:
		defer func() { <-f.running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, runTimeout, errTimeout)
	defer cancel()

	rsp := response.To(req, response.DefaultTTL)
	r, err := resolve(ctx, f.compiler, req)
	if err != nil {
		response.Fatal(rsp, err)
		return rsp, nil
	}

	r.assess()
	for i := range r.resources {
		r.resources[i].mark()
	}
	if r.markOnly {
		return rsp, nil
	}

	earlier := req.GetDesired().GetComposite().GetReady()
	if !r.expecting {
		// Crossplane never removes a condition. If the expectations have gone
		// away, their last verdict would stay on the composite for ever.
		if earlier == fnv1.Ready_READY_UNSPECIFIED && objectOf(req.GetObserved().GetComposite()).Condition(conditionType).Status != "" {
			r.requireAllReady = true
			c := judge(r).condition(false)
			c.Reason = reasonNoExpectations
			rsp.Conditions = append(rsp.Conditions, c)
		}
		return rsp, nil
	}

	v := judge(r)
	held := earlier == fnv1.Ready_READY_FALSE
	setCompositeReady(rsp, v.met() && !held)
	c := v.condition(held)
	rsp.Conditions = append(rsp.Conditions, c)

	f.log.Debug("Judged readiness", "tag", req.GetMeta().GetTag(), "reason", c.GetReason(), "message", c.GetMessage())
	return rsp, nil
}

func setCompositeReady(rsp *fnv1.RunFunctionResponse, ready bool) {
	if rsp.GetDesired() == nil {
		rsp.Desired = &fnv1.State{}
	}
	if rsp.GetDesired().GetComposite() == nil {
		rsp.Desired.Composite = &fnv1.Resource{}
	}
	rsp.Desired.Composite.Ready = fnv1.Ready_READY_FALSE
	if ready {
		rsp.Desired.Composite.Ready = fnv1.Ready_READY_TRUE
	}
}
