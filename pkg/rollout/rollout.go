// Package rollout decides how a changed launch source reaches a group's instances: which are to
// go and why, what holds that back, and the next step. It judges by what the instances run and
// by AWS's history of refreshes, while the record says what was intended. It does no I/O.
package rollout

import (
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
)

// The reads that a rollout can ask for.
const (
	SourceRefreshes = "instanceRefresh"
	SourceVersions  = "launchTemplate"
	SourceAlarms    = "instanceRefresh.preferences.alarmSpecification"
)

type (
	// Writer is the client that a rollout's steps call.
	Writer = *autoscaling.Client

	step = plan.Step[Writer]
)

// Input is everything that a rollout depends on.
type Input struct {
	// Name is the group's name in AWS.
	Name string
	Spec *v1beta1.AutoScalingGroupSpec

	Catalog
	Surroundings
	Launch Launch

	// Record is what was applied. If RecordUnreadable, it is empty and cannot be stored.
	Record           plan.Record
	RecordUnreadable bool

	// Adopting is true until the group has our tag, and Inherited if a renamed resource handed on its rollout.
	Adopting, Inherited, ReadOnly bool

	// Now is the time, and Lag how long AWS may take to list what it accepted. Settled is true once it has had that time.
	Now     time.Time
	Lag     time.Duration
	Settled bool

	// Have lists the sources that were read. Refreshes has the newest first.
	Have      map[string]bool
	Refreshes []types.InstanceRefresh
	// Alarms has the state of each that exists.
	Alarms map[string]string

	// Undrained says whether ending an instance would end a node that nothing drains. Unprepared
	// completes "... must wait", if another change to the group must come first. Both may cost a read.
	Undrained  func() bool
	Unprepared func() string

	// HooksUnseen is true while AWS does not show a declared termination hook.
	HooksUnseen bool

	// Needs lists the actions of the same plan that must succeed before an instance is replaced.
	Needs []string
}

// Surroundings are what a rollout learns from Kubernetes, beside the spec.
type Surroundings struct {
	// Retry, Abort, Restart and Replace are the values of those annotations.
	Retry, Abort, Restart, Replace string

	// FirstSight is true if no status has shown the group before, as after a restore.
	FirstSight bool

	// Referenced lists the versions that references led to, as ID:version. They exist, even if AWS does not list them yet.
	Referenced []string

	Wave  Wave
	Nodes NodeInput
}

// A Launch says how the declared launch source differs from the group's.
type Launch struct {
	plan.Delta

	// Digest fingerprints the declared source, and Request is that source as a refresh sends it.
	Digest  string
	Request *types.DesiredConfiguration

	// Declared is true if forProvider has a source, and Unresolved if a reference in it is broken.
	Declared, Unresolved bool

	// Direct is true if AWS cannot take the source as a refresh's desired configuration.
	Direct bool

	// ChangesUnits is true if instances will count for another capacity.
	ChangesUnits bool

	// Differs says whether a group with the given source would have to be updated.
	Differs func(Source) bool
}

// A Standing is where a rollout stands. It makes the RolledOut condition and the requeue.
type Standing struct {
	Reason  xpv2.ConditionReason
	Message string

	// RecheckIn is when it changes by the passing of time alone, if it does.
	RecheckIn time.Duration

	// NeedsPerson is true if the rollout waits for something that does not come by itself.
	NeedsPerson bool

	// Held is the reason with which ChangesHeld repeats the message, if it does.
	Held xpv2.ConditionReason
	// NextWindow is set if it waits for nothing but a window.
	NextWindow time.Time
	// StoppedBelow is true if it waits because a lower wave has stopped.
	StoppedBelow bool
}

func (s Standing) Error() string { return s.Message }

func stands(reason xpv2.ConditionReason, format string, args ...any) *Standing {
	return &Standing{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (s *Standing) forPerson() *Standing {
	s.NeedsPerson = true
	return s
}

// A Result is a rollout's next step.
type Result struct {
	// Standing has no reason if the group has no rollouts.
	Standing Standing

	Steps []step

	// SizeSteps are those of the replacement loop. They must not be made beside another change of the group's sizes.
	SizeSteps []step
	Lent      Lent
	Orders    nodes.Orders

	// Request says where a replacement stands that is no part of a rollout, if there is one.
	Request *Standing

	// Invalid is set if the windows or the freezes cannot be read, whether or not a rollout is due.
	Invalid *Standing
	// Busy is true while the loop waits for something that is expected soon, and RecheckIn is when time alone moves it on.
	Busy      bool
	RecheckIn time.Duration

	// Notices answer an annotation that has nothing to do.
	Notices []string

	// SendSource is true if the group may take the declared source now.
	SendSource bool

	// Launch and Record are the rollout's part of the record to store.
	Launch string
	Record plan.Refresh

	// Status and Refresh belong in status.atProvider.
	Status  *v1beta1.ObservedRollout
	Refresh *v1beta1.ObservedInstanceRefresh

	// Wants lists the sources that were missing, and Warnings the settings that will not work as the user may expect.
	Wants, Warnings []string

	// GroupHasSource is true if the group has the source of the running refresh.
	GroupHasSource bool

	// Finishing is true while the group is not yet listed as its refresh left it.
	Finishing bool
}

// A rollout is one planning.
type rollout struct {
	Input
	out Result

	want   *v1beta1.AutoScalingGroupParameters
	target string

	// record is the one to store, and before is how it stood. hasStatus is true if the status has a copy.
	record    *plan.Refresh
	before    rolloutRecord
	hasStatus bool

	// copied is the status's copy, and replacement is part of record.
	copied      plan.Refresh
	replacement *plan.Replacement

	// books is always set, and loop while a replacement runs. doing words the loop's step, and failure what ends it.
	books          *account
	loop           *loop
	doing, failure string

	calendar Calendar
	// retried is true if this planning took a new value of the annotation.
	retried bool

	// ours is the recorded refresh, if it was read. ended is set once that has ended.
	ours  *types.InstanceRefresh
	ended v1beta1.RolloutResult

	// instances is set once the versions have been read.
	instances instancesBySource

	// recheck is when a read that may be stale can be believed.
	recheck time.Duration
}

func newRollout(in Input) *rollout {
	r := &rollout{
		Input: in, want: &in.Spec.ForProvider, target: in.Launch.Digest, out: Result{Launch: in.Record.Launch, Record: in.Record.Refresh},
	}
	r.record, r.replacement = &r.out.Record, &r.out.Record.Replacement
	r.recall()
	r.record.Noticed = min(r.record.Noticed, r.Now.UnixMilli()) // Another replica's clock may be ahead.
	return r
}

// Plan returns a rollout's next step.
func Plan(in Input) Result {
	r := newRollout(in)
	r.openBooks()
	r.openCalendar()
	// A rollout of ours that still runs is followed to its end, so that reverting the edit that asked for it cancels it.
	if r.wanted() || r.record.State == stateStarted {
		r.out.Standing = *r.first(stages)
	}
	r.suspendOrResume()
	rolls := r.wanted() || r.record.State == stateStarted || r.holdStopped()
	switch {
	case rolls:
		r.explain()
	case r.ended != "" && r.before.Refresh.State == stateStarted:
		// The status shows the end for one reconcile, so that the refresh gets its event and its metrics.
		r.out.Standing, r.out.SendSource = *again(), true
		r.explain()
		r.letGo()
	default:
		r.letGo()
		r.out.Standing, r.out.SendSource = Standing{}, true
	}
	r.serveRequests()
	r.closeBooks()
	if rolls || *r.replacement != (plan.Replacement{}) || r.before.Refresh.Replacement != (plan.Replacement{}) {
		r.out.Status = r.remember()
	}
	for i, s := range r.out.Steps {
		r.out.Steps[i].Rollout = s.Rollout || s.Source == SourceRefreshes
	}
	return r.out
}

// read says whether a source can be planned from, and asks for it if not.
func (r *rollout) read(source string) bool {
	if !r.Have[source] {
		r.out.Wants = append(r.out.Wants, source)
	}
	return r.Have[source]
}

func (r *rollout) versionsRead() bool { return r.read(SourceVersions) && r.Versions != nil }
