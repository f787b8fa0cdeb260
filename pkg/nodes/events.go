package nodes

import (
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
)

// maxNamed bounds each list in an event, a condition or the status.
const maxNamed = 5

// shortDuration writes 15m for 15m0s.
func shortDuration(d time.Duration) string {
	text := d.String()
	if d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

func (r *reconciliation) warn(reason event.Reason, message string) {
	r.log.Info(message, "reason", string(reason))
	r.events.Event(r.work.Resource, event.Event{Type: event.TypeWarning, Reason: reason, Message: message})
}

func (r *reconciliation) tell(reason event.Reason, message string) {
	r.log.Info(message, "reason", string(reason))
	r.events.Event(r.work.Resource, event.Normal(reason, message))
}
