package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// ReasonUpdated is the reason of the event that names what was changed. It is Crossplane's own.
const ReasonUpdated event.Reason = "UpdatedExternalResource"

// maxEventValues bounds the two values that an event quotes beside a path.
const maxEventValues = 120

// logWrite logs paths and never values, which could be secret.
func (a *applying[R, S, W]) logWrite(s plan.Step[W], err error) {
	if s.Operation == "" {
		return // Nothing was sent.
	}
	LogWrite(a.Log.WithValues(
		"kind", a.kind.Name, "resource", a.Resource.GetNamespace()+"/"+a.Resource.GetName(), "externalName", a.Name, "region",
		a.kind.Region(a.Resource),
		"generation", a.Resource.GetGeneration(), "cause", string(a.cause), "operation", s.Operation, "paths", plan.Paths(s.Changes),
		"requestID", s.RequestID()), err)
}

// LogWrite logs the line that each write to AWS gets. log has the values that say what was written.
func LogWrite(log logging.Logger, err error) {
	switch {
	case err == nil:
		log.Info("AWS write", "result", "success")
	case clients.Throttled(err):
		log.Info("AWS write", "result", "throttled", "error", err.Error())
	case clients.Rejected(err):
		log.Info("AWS write", "result", "rejected", "error", err.Error())
	default:
		log.Info("AWS write", "result", "error", "error", err.Error())
	}
}

// reportChanges words the changes that were made, and names those that undid drift.
func (a *applying[R, S, W]) reportChanges() {
	if len(a.done) == 0 {
		return
	}
	lines := make([]string, len(a.done))
	for i, c := range a.done {
		if lines[i] = c.Path; len(c.Observed)+len(c.Desired) <= maxEventValues {
			lines[i] = fmt.Sprintf("%s from %s to %s", c.Path, c.Observed, c.Desired)
		}
		if a.cause == causeDrift && !slices.Contains(a.rolled, c.Path) {
			a.Repaired = append(a.Repaired, topField(c.Path))
		}
	}
	a.Events = append(a.Events, event.Normal(ReasonUpdated, "Changed "+v1beta1.BoundedList(lines, "; ", maxDrift)))
}

// A cause is why a reconcile writes to AWS.
type cause string

const (
	causeCreate cause = "create"
	causeDelete cause = "delete"
	causeDrift  cause = "drift"

	// causeSpec covers an edit, an annotation, and a change of what the spec refers to.
	causeSpec cause = "spec"
)

func (a *applying[R, S, W]) findCause() cause {
	switch {
	case a.Deleting:
		return causeDelete
	case !a.Exists || a.Record.Creating:
		return causeCreate
	case a.wasAtRest() && slices.ContainsFunc(a.Steps, func(s plan.Step[W]) bool { return !s.Rollout }):
		return causeDrift
	default:
		return causeSpec
	}
}

// wasAtRest says whether AWS matched this very spec before, with the same values from
// other resources. A difference is then drift.
func (a *applying[R, S, W]) wasAtRest() bool {
	mg, status := a.Resource, a.Resource.GetResourceStatus()
	synced := mg.GetCondition(xpv2.TypeSynced)
	sameSecret := a.Memory.secretDigest == "" || a.Memory.secretDigest == a.SecretDigest
	return synced.Status == corev1.ConditionTrue && synced.ObservedGeneration == mg.GetGeneration() && len(status.Drift) == 0 &&
		slices.Equal(status.References, a.References) && sameSecret && !a.Adopting && !a.Retagging
}

// topField returns the field of forProvider that a path lies in.
func topField(path string) string {
	return strings.FieldsFunc(strings.TrimPrefix(path, plan.Path("")), func(r rune) bool { return r == '.' || r == '[' })[0]
}

// inBrackets names the first few fields that a step changes, for an error message.
func inBrackets(changes []plan.Change) string {
	fields := slices.DeleteFunc(plan.Paths(changes), func(path string) bool { return path == plan.WholeResource })
	if len(fields) == 0 {
		return ""
	}
	return " (" + v1beta1.BoundedList(fields, ", ", 3) + ")"
}
