package controller

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// withoutGenericUpdates drops the managed reconciler's event for an update, which
// does not say what changed. The engine's has the same reason, and does.
func withoutGenericUpdates(r event.Recorder) event.Recorder {
	return filteredRecorder{Recorder: r, keep: func(e event.Event) bool { return e.Reason != engine.ReasonUpdated }}
}

type filteredRecorder struct {
	event.Recorder

	keep func(event.Event) bool
}

func (r filteredRecorder) Event(o runtime.Object, e event.Event) {
	if r.keep(e) {
		r.Recorder.Event(o, e)
	}
}

func (r filteredRecorder) WithAnnotations(keysAndValues ...string) event.Recorder {
	return filteredRecorder{Recorder: r.Recorder.WithAnnotations(keysAndValues...), keep: r.keep}
}
