package readiness

import (
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// BenchmarkRunFunction times the function without gRPC. Every form of
// expectation is in use, every resource is named, and half are unready.
func BenchmarkRunFunction(b *testing.B) {
	const largest = 10_000
	for _, n := range []int{100, 1_000, largest} {
		b.Run(fmt.Sprintf("resources=%d", n), func(b *testing.B) {
			p := pipeline{
				input: fmt.Sprintf(`{expectedResourceCount: %d, requireSynced: true, expectations: [
					{pattern: "zone-.*", countExpression: "size(xr.spec.zones)"},
					{name: spot, when: xr.spec.spot},
					{name: config, readyWhen: Exists}]}`, n),
				resources: map[string]composed{},
			}
			names := make([]string, n)
			for i := range names {
				names[i] = fmt.Sprint("zone-", i)
				p.resources[names[i]] = []composed{available, creating}[i%2]
			}
			list := "[" + strings.Join(names, ",") + "]"
			p.xr = `{spec: {spot: true, zones: ` + list + `}}`
			p.context = inContext(`{expectedResourceNames: ` + list + `}`)

			// Every size goes round the same amount of memory. One small request
			// used again and again would sit in the CPU's cache and look too fast.
			requests := make([]*fnv1.RunFunctionRequest, largest/n)
			for i := range requests {
				requests[i] = p.request(b)
			}
			f := newFunction(b)

			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				req := requests[i%len(requests)]
				// The function marks the request in place, which would spare the next run its work.
				req.Desired.Composite.Ready = fnv1.Ready_READY_UNSPECIFIED
				for _, r := range req.GetDesired().GetResources() {
					r.Ready = fnv1.Ready_READY_UNSPECIFIED
				}
				rsp, err := f.RunFunction(b.Context(), req)
				if err != nil || len(rsp.GetConditions()) != 1 {
					b.Fatalf("no verdict: %v, %v", err, rsp.GetResults())
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/resource")
		})
	}
}
