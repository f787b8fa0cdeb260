package group

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/versions"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Phase is where a rollout stands. It is the reason of the RolledOut condition.
type Phase string

// The phases of a rollout.
const (
	PhaseSettled  = Phase(v1beta1.ReasonUpToDate)
	PhaseOutdated = Phase(v1beta1.ReasonOutdatedInstances)
	PhaseVersion  = Phase(v1beta1.ReasonWaitingForVersion)
	PhasePaused   = Phase(v1beta1.ReasonPaused)
	PhaseWave     = Phase(v1beta1.ReasonWaitingForWave)
	PhaseNodes    = Phase(v1beta1.ReasonWaitingForNodes)
	PhaseWaiting  = Phase(v1beta1.ReasonWaitingForOtherRefresh)
	PhaseStarting = Phase(v1beta1.ReasonStarting)
	PhaseRunning  = Phase(v1beta1.ReasonInProgress)
	PhaseFailed   = Phase(v1beta1.ReasonFailed)
	PhaseAborted  = Phase(v1beta1.ReasonAborted)
	PhaseStopped  = Phase(v1beta1.ReasonRecordUnreadable)
)

// RolloutInput is the part of Input that only rollouts depend on.
type RolloutInput struct {
	// Abort and ReconcileRequest are the values of those annotations.
	Abort, ReconcileRequest string

	// CompareData is true if the caller can read SourceVersions into Versions. Otherwise
	// versions are compared by their numbers.
	CompareData bool
	Versions    versions.Set

	// KnownTemplates have the names of the group's templates.
	KnownTemplates []KnownTemplate

	// Referenced lists the versions that references led to, as ID:version. They exist,
	// even if AWS does not list them yet.
	Referenced []string

	Wave  Wave
	Nodes NodeInput
}

// A Wave says whether the lower waves of a group's sequence let it start.
type Wave struct {
	// Blocker words the group to wait for. It is empty if there is none.
	Blocker string

	// Lower lists the groups of the lower waves.
	Lower []LowerGroup
	// Confirmed is true if the API server, and not only a cache, shows no blocker.
	Confirmed bool

	// Delay is how long the lower waves get to learn of a change that this group learnt of first.
	Delay time.Duration
}

// A LowerGroup is a group in a lower wave.
type LowerGroup struct {
	Name string
	// Stopped is true while its rollout is failed or aborted.
	Stopped bool
	plan.Trials
}

// A Rollout is the state of replacing instances after a change of launch source.
type Rollout struct {
	Phase Phase

	// Message explains the phase. Where it is empty, the refresh's own status does.
	Message string

	// Ours is the recorded refresh, if it was read. Result is set once that has ended.
	Ours   *types.InstanceRefresh
	Result v1beta1.RolloutResult

	// Status belongs in status.atProvider.rollout.
	Status *v1beta1.ObservedRollout

	// RecheckIn is when the phase changes by the passing of time alone, if it does.
	RecheckIn time.Duration

	// NeedsPerson is true if the rollout waits for something that does not come by itself.
	NeedsPerson bool
	// GroupHasSource is true if the group has the source of the running refresh.
	GroupHasSource bool

	// Finishing is true while the group is not yet listed as its refresh left it.
	Finishing bool
}
