package rollout

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// The states of a recorded rollout, beside the statuses that AWS ends a refresh with.
const (
	// stateDue means that a refresh is to be started.
	stateDue = "Owed"

	// stateInPlace means that the group is to take the source with no refresh, as on adoption.
	stateInPlace = "InPlace"

	// stateWithdrawn means that the rollout was aborted before its refresh was started.
	stateWithdrawn = "Withdrawn"

	stateStarted    = "Started"
	stateSuccessful = string(types.InstanceRefreshStatusSuccessful)
	stateRolledBack = string(types.InstanceRefreshStatusRollbackSuccessful)
)

// unfinished says whether a refresh ended with instances on both launch sources.
func unfinished(state string) bool {
	s := types.InstanceRefreshStatus(state)
	return s == types.InstanceRefreshStatusFailed || s == types.InstanceRefreshStatusCancelled ||
		s == types.InstanceRefreshStatusRollbackFailed
}

// stopped says whether a rollout ended short of its target.
func stopped(state string) bool {
	return unfinished(state) || state == stateRolledBack || state == stateWithdrawn
}

// Stopped says whether a record has a rollout that ended short of its target.
func Stopped(r plan.Refresh) bool { return stopped(r.State) }

// Active says whether a refresh with the given status has not ended.
func Active[S ~string](status S) bool {
	return !stopped(string(status)) && string(status) != stateSuccessful
}

// begin replaces the recorded rollout, and keeps what outlives one.
func begin(r *plan.Refresh, next plan.Refresh) {
	if r.Driven == 0 {
		next.After = cmp.Or(next.After, r.ID)
	}
	next.After = cmp.Or(next.After, r.After)
	next.Retry, next.Abort, next.Suspended, next.Serial = r.Retry, r.Abort, r.Suspended, r.Serial
	next.Restart, next.Trials, next.Replacement = r.Restart, r.Trials, r.Replacement
	*r = next
}

// editRefresh makes a step's edit of the record.
func editRefresh(edit func(*plan.Refresh)) func(*plan.Record) {
	return func(r *plan.Record) {
		edit(&r.Refresh)
		r.Refresh.Serial++
	}
}

// A rolloutRecord is the part of the record that the status has a copy of.
type rolloutRecord struct {
	Launch  string       `json:"launch,omitempty"`
	Refresh plan.Refresh `json:"refresh,omitzero"`
}

func (r *rollout) recorded() rolloutRecord { return rolloutRecord{r.out.Launch, *r.record} }

// recall takes the status's copy of the record if that is newer, as it is once the
// annotation has been removed or put back from an old manifest.
func (r *rollout) recall() {
	var copied rolloutRecord
	r.hasStatus = !r.Adopting && json.Unmarshal([]byte(plan.OrZero(r.Group.Rollout).Record), &copied) == nil
	if r.hasStatus && (copied.Refresh.Serial > r.record.Serial || r.recorded() == rolloutRecord{}) {
		r.out.Launch, *r.record = copied.Launch, copied.Refresh
		if r.record.State == stateDue && r.record.Request != "" {
			// The copy is made before the calls, so its start may have been sent. AWS's history tells.
			r.record.State = stateStarted
		}
		call := &r.replacement.Loan.Call
		call.Sent = call.Kind != ""
	}
	r.before, r.copied = r.recorded(), copied.Refresh
	if r.FirstSight {
		r.record.Restart = token(r.Restart)
	}

	// With no status, the record may be a backup or the release's, which did not note every
	// value of the annotation. An old value must replace no instance.
	if !r.hasStatus && !stopped(r.record.State) && r.record.State != stateStarted {
		r.record.Retry = token(r.Retry)
	}
	if state := r.record.State; r.record.Data == "" && (state == stateDue || state == stateStarted || stopped(state)) &&
		r.Declared.MixedInstancesPolicy != nil {
		r.record.BeyondVersions = true // The release did not record what a rollout changes.
	}
}

// remember numbers a changed record, and returns what the status keeps.
func (r *rollout) remember() *v1beta1.ObservedRollout {
	if r.recorded() != r.before {
		r.record.Serial++
	}
	if r.RecordUnreadable {
		return r.Group.Rollout
	}
	copied, _ := json.Marshal(r.recorded()) // Strings, numbers and booleans always encode.
	status := &v1beta1.ObservedRollout{Record: string(copied), StoppedBelow: r.out.Standing.StoppedBelow}
	if opening := r.out.Standing.NextWindow; !opening.IsZero() {
		status.NextWindow = new(metav1.Unix(opening.Unix(), 0))
	}
	for _, t := range r.Declared.templates() {
		if v := r.version(t.spec); v.id != "" {
			status.Templates = append(status.Templates, v1beta1.TemplateVersion(v.id, v.number))
		}
	}
	slices.Sort(status.Templates)
	status.Templates = slices.Compact(status.Templates)
	return status
}

// token is an annotation's value, at a bounded length.
func token(value string) string {
	if len(value) > 64 {
		return plan.Digest(value)
	}
	return value
}

// isNew says whether an annotation has a value that was not acted on.
func isNew(value, handled string) bool {
	return value != "" && value != handled && token(value) != handled
}

func (r *rollout) retryAsked() bool { return isNew(r.Retry, r.record.Retry) }

func (r *rollout) restartAsked() bool { return isNew(r.Restart, r.record.Restart) }

// takeRetry, takeAbort and takeRestart say whether the annotation has a new value, and mark it as acted on.
func (r *rollout) takeRetry() bool {
	asked := take(r.Retry, &r.record.Retry)
	r.retried = r.retried || asked
	return asked
}

func (r *rollout) takeAbort() bool { return take(r.Abort, &r.record.Abort) }

func (r *rollout) takeRestart() bool { return take(r.Restart, &r.record.Restart) }

func take(value string, handled *string) bool {
	asked := isNew(value, *handled)
	if asked {
		*handled = token(value)
	}
	return asked
}

// Unanswered says whether a group has a new value of the annotation retry or restart that its status does not account for.
// An annotation changes no generation, so only the record tells.
func Unanswered(g *v1beta1.AutoScalingGroup) bool {
	var copied rolloutRecord
	return json.Unmarshal([]byte(plan.OrZero(g.Status.AtProvider.Rollout).Record), &copied) == nil &&
		(isNew(g.Annotations[v1beta1.AnnotationRetryInstanceRefresh], copied.Refresh.Retry) ||
			isNew(g.Annotations[v1beta1.AnnotationRestart], copied.Refresh.Restart))
}
