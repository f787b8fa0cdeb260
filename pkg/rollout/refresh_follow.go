package rollout

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// forgetAfter is how long a refresh that AWS gave an ID may go unlisted.
const forgetAfter = 10 * time.Minute

// follow brings the record up to date with AWS's history of refreshes.
func (r *rollout) follow() *Standing {
	if !r.needsHistory() {
		return nil
	}
	if !r.read(SourceRefreshes) {
		switch state := r.record.State; {
		case state == stateStarted || state == stateSuccessful && !r.Launch.Changed():
			return nil
		case stopped(state) && r.record.Target == r.target:
			return r.standsStopped()
		}
		return stands(v1beta1.ReasonStarting, "")
	}
	r.followRecorded()
	// With nodes we start no refresh, so only one that a lost record hides can be ours.
	if r.record.State != stateStarted && r.wanted() && (r.want.Nodes == nil || !r.hasStatus) {
		if standing := r.claimUnrecorded(); standing != nil {
			return standing
		}
	}
	if r.ours == nil {
		// The record has moved on, but the status has yet to show how its refresh ended.
		if shown := r.Group.InstanceRefresh; shown != nil && Active(shown.Status) && r.record.State != stateStarted {
			r.ours = r.find(shown.InstanceRefreshID)
		}
	}
	if ours := r.ours; ours != nil && !Active(ours.Status) {
		r.ended = r.result(string(ours.Status))
	}
	return nil
}

// needsHistory says whether to read the group's refreshes, which costs a call for each group.
// A group at rest does not, and neither does one that is held back and has its status.
func (r *rollout) needsHistory() bool {
	record, shown := r.record, plan.OrZero(r.Group.InstanceRefresh)
	switch {
	case record.Driven != 0 && record.Target == r.target:
		return false
	case record.State == stateStarted ||
		record.ID != "" && record.Driven == 0 && (shown.InstanceRefreshID != record.ID || shown.Status != record.State):
		return true
	case shown.Status != "" && Active(shown.Status):
		return true
	case r.Launch.Unresolved:
		return false
	case r.hasStatus && r.first(cheapGates) != nil && !isNew(r.Abort, record.Abort) && (!r.paused() || record.Target == r.target):
		return false // A pause or an abort reads once, in case the status is old and a refresh runs.
	case stopped(record.State):
		return record.Target != r.target || r.retryAsked()
	case record.State == stateDue || record.State == stateInPlace || r.Launch.Changed() && r.target != r.out.Launch:
		return true
	}
	return (r.retryAsked() || !r.hasStatus && r.out.Launch != r.target) && r.OtherVersionsRun()
}

func (r *rollout) followRecorded() {
	record := r.record
	if record.State != stateStarted && record.ID == "" || record.Driven != 0 {
		return
	}
	ours := r.findOurs()
	r.ours = ours
	switch {
	case record.State != stateStarted:
		if ours == nil {
			record.After, record.ID = record.ID, "" // AWS keeps six weeks of history.
		}
	case ours != nil:
		record.ID, record.After = plan.OrZero(ours.InstanceRefreshId), ""
		if Active(ours.Status) {
			return
		}
		record.State, record.At = string(ours.Status), r.Now.Unix()+1
		if record.State == stateSuccessful {
			record.SpecMovedOn = record.Target != r.target && hasSource(ours) && ours == &r.Refreshes[0]
			r.out.Launch, record.Mixed, record.BeyondVersions = record.Target, false, record.BeyondVersions && record.SpecMovedOn
			record.Every = false
		}
	case record.ID == "" && !r.Settled, record.ID != "" && r.Now.Sub(time.Unix(record.At, 0)) < forgetAfter:
	case record.ID == "" && record.Aborted:
		record.State = stateWithdrawn
	case record.ID == "":
		record.State = stateDue // The call never reached AWS.
	default:
		begin(record, plan.Refresh{})
	}
}

// claimUnrecorded takes a refresh to the declared source for ours, although the record does
// not know it. So a lost or old record does not start again what runs or was stopped.
func (r *rollout) claimUnrecorded() *Standing {
	record := r.record
	unknown := r.Refreshes
	if i := slices.IndexFunc(unknown, func(f types.InstanceRefresh) bool {
		id := plan.OrZero(f.InstanceRefreshId)
		return id == record.ID || id == record.After
	}); i >= 0 {
		unknown = unknown[:i]
	}
	found := lastWithSource(unknown)
	if found == nil && len(unknown) > 0 && record.State == stateDue && record.Direct && !r.Launch.Changed() &&
		stopped(string(unknown[0].Status)) {
		found = &unknown[0]
	}
	if found == nil || string(found.Status) == stateSuccessful ||
		r.hasStatus && record.State == stateDue && (record.Cause == causeRetry || record.Every) && !Active(found.Status) {
		return nil
	}
	if r.Launch.Unresolved || !r.versionsRead() {
		return r.awaitVersions()
	}
	if !r.leadsToSpec(found) {
		return nil
	}

	r.instances = r.sortInstances(r.Declared, r.same)
	r.schedule(plan.Refresh{Mixed: record.Mixed ||
		unfinished(record.State), BeyondVersions: record.BeyondVersions, Cause: "a refresh to the declared source was found in AWS"})
	record.State, record.ID, record.Direct = stateStarted, plan.OrZero(found.InstanceRefreshId), !r.groupDiffers()
	// A suspension beside a pause or a closed window is taken for ours, which the lost record listed.
	r.record.Suspended = r.record.Suspended ||
		!r.hasStatus && (r.paused() || r.closedWindow() != nil) && slices.Contains(r.Group.SuspendedProcesses, Process)
	// The annotations' values may be the ones that led to this very refresh.
	if !r.hasStatus || r.out.Launch != r.target {
		r.takeRetry()
	}
	if !r.hasStatus && r.Retry != "" {
		r.takeAbort()
	}
	r.followRecorded()
	return nil
}

// leadsToSpec says whether a refresh leads to the declared source, however that is spelled or numbered.
func (r *rollout) leadsToSpec(refresh *types.InstanceRefresh) bool {
	if !hasSource(refresh) {
		return !r.groupDiffers()
	}
	return !r.differsFromSpec(sourceOf(refresh.DesiredConfiguration), r.same)
}

// result judges the status that the recorded refresh ended with.
func (r *rollout) result(status string) v1beta1.RolloutResult {
	cancelled := status == string(types.InstanceRefreshStatusCancelled)
	switch {
	case status == stateSuccessful:
		return v1beta1.RolloutSucceeded
	case r.record.Failure != "":
		return v1beta1.RolloutFailed
	case cancelled && !r.record.Aborted && (r.record.Target == "" || !stopped(r.record.State)):
		return v1beta1.RolloutSuperseded
	case cancelled || r.record.Aborted:
		return v1beta1.RolloutAborted
	}
	return v1beta1.RolloutFailed
}

func (r *rollout) find(id string) *types.InstanceRefresh {
	if i := slices.IndexFunc(r.Refreshes, func(f types.InstanceRefresh) bool { return plan.OrZero(f.InstanceRefreshId) == id }); i >= 0 {
		return &r.Refreshes[i]
	}
	return nil
}

// findOurs finds the recorded refresh. A crash can lose its ID. It is then the oldest
// refresh since our call whose desired configuration matches the one that we sent.
func (r *rollout) findOurs() *types.InstanceRefresh {
	if r.record.ID != "" {
		return r.find(r.record.ID)
	}
	var ours *types.InstanceRefresh
	for i, candidate := range r.Refreshes {
		if plan.OrZero(candidate.InstanceRefreshId) == r.record.After {
			break
		}
		if r.record.Request == requestDigest(candidate.DesiredConfiguration, r.record.ByName) {
			ours = &r.Refreshes[i]
		}
	}
	return ours
}

// requestDigest fingerprints the members of a desired configuration that AWS
// echoes as they were sent.
func requestDigest(c *types.DesiredConfiguration, byName bool) string {
	config := plan.OrZero(c)
	mixed := plan.OrZero(plan.OrZero(config.MixedInstancesPolicy).LaunchTemplate)
	t := sentTemplate(config)
	marks := []*string{t.LaunchTemplateId, t.Version}
	if byName {
		marks[0] = t.LaunchTemplateName
	}
	for _, o := range mixed.Overrides {
		marks = append(marks, o.InstanceType)
	}
	return plan.Digest(marks)
}

func sentTemplate(c types.DesiredConfiguration) types.LaunchTemplateSpecification {
	if c.LaunchTemplate != nil {
		return *c.LaunchTemplate
	}
	return plan.OrZero(plan.OrZero(plan.OrZero(c.MixedInstancesPolicy).LaunchTemplate).LaunchTemplateSpecification)
}
