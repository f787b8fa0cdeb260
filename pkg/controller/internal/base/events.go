package base

import (
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/words"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

const (
	reasonUpdated    event.Reason = "UpdatedExternalResource"
	reasonDisruptive event.Reason = "DisruptiveChange"

	// maxEventValues bounds the two values that an event quotes beside a path.
	maxEventValues = 120
)

// withoutGenericUpdates drops the managed reconciler's event for an update,
// which does not say what changed. Ours has the same reason.
type withoutGenericUpdates struct{ event.Recorder }

func (r withoutGenericUpdates) Event(o runtime.Object, e event.Event) {
	if e.Reason != reasonUpdated {
		r.Recorder.Event(o, e)
	}
}

func (r withoutGenericUpdates) WithAnnotations(keysAndValues ...string) event.Recorder {
	return withoutGenericUpdates{r.Recorder.WithAnnotations(keysAndValues...)}
}

// report tells of the changes that were made, and counts those that undid drift.
func (e *external[R, W]) report(done []plan.Change) {
	p := e.pass
	if len(done) == 0 || p.Deleting || !e.view.Exists {
		return
	}
	synced := p.stored.GetCondition(xpv2.TypeSynced)
	drifted := synced.Status == corev1.ConditionTrue && synced.ObservedGeneration == p.Resource.GetGeneration() &&
		len(p.stored.GetResourceStatus().Drift) == 0 && !p.Record.Creating && !p.Adopting

	lines := make([]string, len(done))
	for i, c := range done {
		if lines[i] = c.Path; len(c.Observed)+len(c.Desired) <= maxEventValues {
			lines[i] = fmt.Sprintf("%s from %s to %s", c.Path, c.Observed, c.Desired)
		}
		if drifted {
			field := strings.FieldsFunc(strings.TrimPrefix(c.Path, plan.Path("")), func(r rune) bool { return r == '.' || r == '[' })
			e.env.Repairs.WithLabelValues(e.kind.Name, field[0]).Inc()
		}
	}
	e.events.Event(p.Resource, event.Normal(reasonUpdated, "Changed "+words.List(lines, "; ", maxDrift)))
}

func (e *external[R, W]) warn(message string) {
	if message != "" {
		e.events.Event(e.pass.Resource, event.Warning(reasonDisruptive, errors.New(message)))
	}
}
