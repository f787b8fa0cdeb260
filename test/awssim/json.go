package awssim

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"
)

// jsonServices are those that speak AWS's JSON protocol, by the start of the header X-Amz-Target.
var jsonServices = map[string]service{
	"AmazonSQS": {name: ServiceSQS, operations: map[string]handler{
		"ReceiveMessage": handleJSON(receiveMessage), "DeleteMessage": handleJSON(deleteMessage),
	}},
	"AmazonSSM": {name: ServiceSSM, operations: map[string]handler{"GetParameters": handleJSON(getParameters)}},
}

// bodyParam is where Call.Params has the body of a JSON request.
const bodyParam = "Body"

func handleJSON[Input, Output any](fn func(*request, *Input) (*Output, *apiError)) handler {
	return func(q *request, _ wire.Protocol) (func() []byte, *apiError) {
		var in Input
		if err := json.Unmarshal([]byte(q.call.Params.Get(bodyParam)), &in); err != nil {
			return nil, refuse("SerializationException", "%v", err)
		}
		out, err := fn(q, &in)
		return func() []byte {
			data, _ := json.Marshal(out) // These are plain structs.
			return data
		}, err
	}
}

func (s *Sim) serveJSON(w http.ResponseWriter, r *http.Request) {
	prefix, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	body, _ := io.ReadAll(r.Body) // What was cut short does not decode.
	svc := jsonServices[prefix]
	sleep(r.Context(), s.opts.Latency/2)
	q := s.admit(svc, url.Values{"Action": {operation}, bodyParam: {string(body)}}, r.Header.Get("Authorization"))
	d := s.disturb(q.call)
	if d.stall(r.Context(), q.call, false); operation == "ReceiveMessage" && d.failing == nil {
		q.awaitMessage(r.Context(), body)
	}
	render, err := s.execute(svc, q, d, r.Header.Get("X-Amz-Security-Token"))
	sleep(r.Context(), s.opts.Latency/2)
	w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
	if err != nil {
		w.WriteHeader(err.httpStatus())
		_ = json.NewEncoder(w).Encode(map[string]string{"__type": err.code, "message": err.message}) // The client may have left.
		return
	}
	_, _ = w.Write(render()) // The client may have left.
}
