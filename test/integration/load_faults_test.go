package integration

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

var denials = map[string]struct {
	reason string
	exists bool
	denied func(awssim.Call) bool
}{
	"Reads": {
		"A role without a policy cannot even look.", false, func(c awssim.Call) bool { return c.AccessKeyID == harness.ProviderKey },
	},
	"Creates": {"A read-only role fails at the first write.", false, func(c awssim.Call) bool { return c.Write }},
	"Updates": {"A role can lose a right that it had.", true, func(c awssim.Call) bool { return c.Write }},
}

func TestAlwaysDeniedCostsAtMost25CallsIn15Minutes(t *testing.T) {
	const scale = 60
	production := clients.DefaultTiming(30 * time.Second)
	timing := clients.Timing{Poll: production.Poll / scale, FirstRetry: production.FirstRetry / scale,
		MaxRetry: production.MaxRetry / scale, Lag: production.Lag / scale}
	t.Parallel()
	for name, tc := range denials {
		t.Run(name, func(t *testing.T) {
			w := world(t, harness.Options{Timing: timing})
			if tc.exists {
				w.SettleGroup("g")
			}
			// The sweep that a neighbour needs anyway is not this group's cost.
			shared := name != "Reads"
			if shared {
				w.SettleGroup("neighbour")
			}
			w.Sim.Inject(awssim.Fault{Match: tc.denied, Code: "AccessDenied"})
			w.Sim.ResetCalls()
			w.ApplyGroup("g", "forProvider: {maxSize: 20}")
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "AccessDenied"))

			own := func() []awssim.Call {
				return slices.DeleteFunc(w.Calls(), func(c awssim.Call) bool { return c.Resource != "g" })
			}
			end := own()[0].Time.Add(15 * time.Minute / scale)
			late := func(c awssim.Call) bool { return c.Time.After(end) }
			w.Eventually(own).Should(ContainElement(Satisfy(late)), "it must keep trying")
			calls := len(slices.DeleteFunc(own(), late))
			t.Logf("%d calls", calls)
			w.Expect(calls).To(BeNumerically("<=", 25), tc.reason)
		})
	}
}

func TestAnEditRetriesADeniedGroupAtOnce(t *testing.T) {
	t.Parallel()
	for name, tc := range denials {
		t.Run(name, func(t *testing.T) {
			w := world(t,
				harness.Options{Timing: clients.Timing{Poll: time.Hour, FirstRetry: time.Hour, MaxRetry: 10 * time.Hour, Lag: time.Second}})
			if tc.exists {
				w.SettleGroup("g")
			}
			allow := w.Sim.Inject(awssim.Fault{Match: tc.denied, Code: "AccessDenied"})
			w.ApplyGroup("g", "forProvider: {maxSize: 20}")
			w.Eventually(w.Watch("g")).Should(harness.HaveCondition(xpv2.TypeSynced, false, "AccessDenied"))
			allow()

			// This edit leaves the plan as it was.
			w.SettleGroup("g", "forProvider: {maxSize: 20, forceDelete: true}")
			w.Expect(w.Sizes("g")()).To(Equal([3]int32{0, 0, 20}), tc.reason)
		})
	}
}

func TestASilentAccountHoldsUpNoOther(t *testing.T) {
	const silentKey, workers = "AKIASILENT0000000000", 8
	t.Parallel()
	for name, tc := range map[string]struct {
		reason string
		writes bool
	}{
		"Reads":  {"No worker may wait for a first read.", false},
		"Writes": {"Workers do wait for writes, but not all of them for one account.", true},
	} {
		t.Run(name, func(t *testing.T) {
			w := world(t, harness.Options{Workers: workers, Stopped: true})
			w.Configure(w.Namespace, "silent", silentKey)
			stuck, answer := &atomic.Bool{}, make(chan struct{})
			release := sync.OnceFunc(func() { close(answer) })
			defer release()
			w.Sim.Inject(awssim.Fault{
				Match: func(c awssim.Call) bool { return c.AccessKeyID == silentKey && c.Write == tc.writes },
				Hook: func(awssim.Call) {
					stuck.Store(true)
					<-answer
				},
			})
			f := applyFleet(w, workers+2, "providerConfigRef: {name: silent}")
			w.Start()
			w.Eventually(stuck.Load).Should(BeTrue())

			w.SettleGroup("other")
			w.Expect(f.list()).
				To(HaveEach(HaveField("Status.Conditions", Not(ContainElement(HaveField("Reason", xpv2.ReasonReconcileError))))),
					"no call of the silent account has timed out to free a worker. "+tc.reason)
			release()
			f.settles()
		})
	}
}
