package awssim

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"
)

// A reply too long for the client's buffer never comes sooner than headStart.
// Before smithy-go v1.31.2, the SDK could cut off a reply that came very fast,
// and its retry would show up as an extra call.
const (
	clientBufferSize = 3500
	headStart        = 2 * time.Millisecond
)

// A request is what a handler works with, under the lock.
type request struct {
	*Region
	call   Call
	caller identity
	id     string
	distortion
}

// A handler carries out an operation. What it returns renders the reply, and
// needs no lock, since stored states are never changed.
type handler func(q *request, p wire.Protocol) (render func() []byte, err *apiError)

// none is the output of an operation that has none.
type none struct{}

// handle adapts a function of the SDK's own input and output types.
func handle[Input, Output any](fn func(*request, *Input) (*Output, *apiError)) handler {
	return func(q *request, p wire.Protocol) (func() []byte, *apiError) {
		in, malformed := wire.Decode[Input](p, q.call.Params)
		if malformed != nil && p == wire.EC2Query {
			return nil, refuse("InvalidParameterValue", "%v", malformed)
		}
		if malformed != nil {
			return nil, invalid("1 validation error detected: %v", malformed)
		}
		out, err := fn(q, in)
		if q.empty && err == nil {
			out = emptied(out)
		}
		return func() []byte { return wire.Encode(p, q.call.Operation, q.id, out) }, err
	}
}

// ServeHTTP answers a request of any of the simulated services.
func (s *Sim) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Smithy-Protocol") != "" {
		s.serveCloudWatch(w, r)
		return
	}
	if r.Header.Get("X-Amz-Target") != "" {
		s.serveJSON(w, r)
		return
	}
	if err := r.ParseForm(); err != nil {
		http.Error(w, "cannot parse the request: "+err.Error(), http.StatusBadRequest)
		return
	}
	svc, ok := services[r.Form.Get("Version")]
	if !ok {
		http.Error(w, "this service is not simulated", http.StatusNotFound)
		return
	}
	ctx := r.Context()
	sleep(ctx, s.opts.Latency/2)

	q := s.admit(svc, r.Form, r.Header.Get("Authorization"))
	d := s.disturb(q.call)
	d.stall(ctx, q.call, false)
	render, err := s.execute(svc, q, d, r.Header.Get("X-Amz-Security-Token"))
	d.stall(ctx, q.call, true)
	sleep(ctx, s.opts.Latency/2)

	var body []byte
	status := http.StatusOK
	switch {
	case err == nil:
		body = render()
	case err.code == CodeDropped:
		panic(http.ErrAbortHandler)
	case d.failing != nil && d.failing.Reply != nil:
		d.failing.Reply.send(w)
		return
	default:
		status = err.httpStatus()
		body = wire.EncodeError(svc.protocol, q.id, err.code, err.message, status >= http.StatusInternalServerError)
	}
	if len(body) > clientBufferSize {
		sleep(ctx, headStart-s.opts.Latency)
	}
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("X-Amzn-Requestid", q.id)
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client may have left.
}

func (r *RawReply) send(w http.ResponseWriter) {
	// A nil entry stops net/http from guessing a content type.
	w.Header()["Content-Type"] = nil
	if r.ContentType != "" {
		w.Header().Set("Content-Type", r.ContentType)
	}
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, r.Body) // The client may have left.
}

// admit works out who is calling, where, and about what.
func (s *Sim) admit(svc service, params url.Values, authorization string) *request {
	key, region := credentialScope(authorization)
	operation := params.Get("Action")

	s.mu.Lock()
	defer s.mu.Unlock()
	q := &request{caller: s.identify(key), id: s.uuid()}
	q.Region = s.region(scope{account: q.caller.account, name: region})
	q.catchUp()
	q.call = Call{
		Service: svc.name, Operation: operation, Region: region,
		Account: q.account, AccessKeyID: key, RoleARN: q.caller.role,
		Resource: q.resourceOf(params), Params: params, Time: q.now,
		Write: !slices.Contains([]string{ServiceSTS, ServiceSQS, ServiceSSM}, svc.name) && !strings.HasPrefix(operation, "Describe"),
	}
	return q
}

// credentialScope reads a SigV4 header. The signature itself is not checked.
func credentialScope(authorization string) (accessKeyID, region string) {
	_, credential, _ := strings.Cut(authorization, "Credential=")
	parts := strings.Split(credential, "/")
	if len(parts) < 3 {
		return "", ""
	}
	return parts[0], parts[2]
}

func (s *Sim) execute(svc service, q *request, d disturbance, sessionToken string) (render func() []byte, err *apiError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q.catchUp()
	q.distortion, q.call.Time = d.distortion, q.now

	if d.failing == nil || d.failing.AfterApply {
		render, err = q.dispatch(svc, sessionToken)
		q.call.Applied = err == nil
	}
	if d.failing != nil {
		err = d.failing.failure()
	}
	if err != nil {
		q.call.ErrorCode = err.code
	}
	s.record(q.call)
	return render, err
}

func (q *request) dispatch(svc service, sessionToken string) (func() []byte, *apiError) {
	run := svc.operations[q.call.Operation]
	if run == nil {
		return nil, refuse("InvalidAction", "The action %s is not simulated for %s.", q.call.Operation, svc.name)
	}
	if err := q.authenticate(sessionToken); err != nil {
		return nil, err
	}
	switch {
	case svc.name == ServiceAutoScaling && !q.take(svc.name, q.sim.opts.Throttle):
		return nil, refuse("Throttling", "Rate exceeded")
	case svc.name == ServiceEC2 && !q.take(q.call.Operation, q.sim.opts.EC2Throttle):
		return nil, refuse("RequestLimitExceeded", "Request limit exceeded.")
	case svc.name == ServiceEC2 && q.call.Params.Get("DryRun") == "true":
		return nil, refuse("DryRunOperation", "Request would have succeeded, but DryRun flag is set.")
	}
	return run(q, svc.protocol)
}

// take removes a token from the named bucket, if it has one.
func (r *Region) take(name string, b Bucket) bool {
	if b == (Bucket{}) {
		return true
	}
	if r.buckets[name] == nil {
		r.buckets[name] = rate.NewLimiter(rate.Limit(b.Rate), max(b.Burst, 1))
	}
	return r.buckets[name].AllowN(r.now, 1)
}
