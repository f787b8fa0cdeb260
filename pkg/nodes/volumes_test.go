package nodes

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
)

func TestHowLongAnEmptyNodeIsKept(t *testing.T) {
	for _, tc := range []struct {
		reason string
		// These say how long ago the drain began, and how long ago its last pod went.
		draining, empty                time.Duration
		ready                          corev1.ConditionStatus
		detached, cached, wantFinished bool
	}{
		{reason: "a volume gets two minutes", draining: 5 * time.Minute, empty: 119 * time.Second},
		{reason: "one that never detaches does not hold the instance longer", draining: 5 * time.Minute, empty: 2 * time.Minute,
			wantFinished: true},
		{reason: "the drain's deadline comes first", draining: 15 * time.Minute, empty: time.Second, wantFinished: true},
		{reason: "an unreachable node unmounts nothing", ready: corev1.ConditionUnknown, wantFinished: true},
		{reason: "load balancers get 30 seconds", draining: 29 * time.Second, detached: true},
		{reason: "and no more", draining: 31 * time.Second, detached: true, wantFinished: true},
		{reason: "a cache may not show a pod yet", draining: 31 * time.Second, detached: true, cached: true},
	} {
		now := time.Now()
		r := &reconciliation{
			Controller: &Controller{events: event.NewNopRecorder(), metrics: newMetrics(&assignments{}),
				Options: Options{Timing: clients.DefaultTiming(time.Minute)}},
			work: &Work{Resource: &v1beta1.AutoScalingGroup{}}, log: logging.NewNopLogger(), now: now,
		}
		// A read from the future is never too old, so no API server is asked.
		r.view.api = &api{attachments: attachmentCache{readAt: now.Add(time.Hour), byNode: map[string][]string{"node": {"data"}}}}
		d := &drain{}
		d.started, d.emptySince, d.hadVolumes = now.Add(-tc.draining), now.Add(-tc.empty), true
		d.deadline, d.exact = d.started.Add(defaultDrainTimeout), !tc.cached
		n := &node{name: "node", facts: facts{ready: tc.ready}}
		if n.marks.Drain.Excluded = d.started.UnixMilli(); tc.detached {
			n.name = "another"
		}
		r.letNodeGo(t.Context(), d, n, nil)
		if d.finished != tc.wantFinished {
			t.Errorf("%s: the drain has finished: %t, want %t", tc.reason, d.finished, tc.wantFinished)
		}
	}
}
