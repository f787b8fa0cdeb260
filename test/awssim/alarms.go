package awssim

import (
	"io"
	"net/http"
	"net/url"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/internal/wire"
)

// SetAlarm gives a CloudWatch metric alarm a state, such as OK or ALARM, and makes it if need be.
func (r *Region) SetAlarm(name, state string) {
	defer r.lock()()
	r.alarms[name] = state
}

// serveCloudWatch speaks CBOR, as the SDK does to that service.
func (s *Sim) serveCloudWatch(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body) // What was cut short does not decode.
	decoded, _ := cbor.Decode(data)
	in, _ := decoded.(cbor.Map)
	names, _ := in["AlarmNames"].(cbor.List)

	svc := service{name: ServiceCloudWatch, operations: map[string]handler{
		"DescribeAlarms": func(q *request, _ wire.Protocol) (func() []byte, *apiError) {
			found := cbor.List{}
			for _, name := range names {
				if text, _ := name.(cbor.String); q.alarms[string(text)] != "" {
					found = append(found, cbor.Map{"AlarmName": text, "StateValue": cbor.String(q.alarms[string(text)])})
				}
			}
			return func() []byte { return cbor.Encode(cbor.Map{"MetricAlarms": found}) }, nil
		},
	}}
	q := s.admit(svc, url.Values{"Action": {lastSegment(r.URL.Path)}}, r.Header.Get("Authorization"))
	render, err := s.execute(svc, q, s.disturb(q.call), r.Header.Get("X-Amz-Security-Token"))
	w.Header().Set("Smithy-Protocol", r.Header.Get("Smithy-Protocol"))
	w.Header().Set("Content-Type", "application/cbor")
	if err != nil {
		w.WriteHeader(err.httpStatus())
		render = func() []byte {
			return cbor.Encode(cbor.Map{"__type": cbor.String(err.code), "message": cbor.String(err.message)})
		}
	}
	_, _ = w.Write(render()) // The client may have left.
}
