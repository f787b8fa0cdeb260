// Package group holds all that is particular to an AutoScalingGroup. Create, Update and Delete plan
// its calls, and do no I/O. Kind feeds them for the engine. Each facet has a file.
package group

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// The reads, beside the group's own, that a step can rest on.
const (
	SourceHooks         = "lifecycleHooks"
	SourcePolicies      = "scalingPolicies"
	SourceSchedules     = "scheduledActions"
	SourceNotifications = "notificationConfigurations"

	// SourceInitProvider is no read of AWS: it stands for resolving initProvider's references.
	SourceInitProvider = "initProvider"
)

// Input is everything that a plan depends on.
type Input struct {
	// Name is the group's name in AWS.
	Name string

	// Owner is our value of the owner tag, or empty if we may not set it.
	Owner string

	// Spec has its references resolved.
	Spec v1beta1.AutoScalingGroupSpec

	// Record is what was applied. If RecordUnreadable, it is empty and cannot be stored.
	Record           plan.Record
	RecordUnreadable bool

	// Unresolved lists the paths of the fields in forProvider whose references are
	// broken. Those fields have no value in Spec.
	Unresolved []string

	// Adopting is true until a group that we did not create has our tag.
	Adopting bool

	// Inherited is true if it is taken over from a resource that handed on its rollout.
	Inherited bool
	rollout.Surroundings

	// ReconcileRequest is the value of that annotation, and KnownTemplates have the names of the group's templates.
	ReconcileRequest string
	KnownTemplates   []rollout.KnownTemplate

	// Now is the time, and Lag how long AWS may take to list what it accepted.
	Now time.Time
	Lag time.Duration

	// Settled is true once AWS has had the time to list all of our writes.
	Settled bool

	// Group is the observed group, with its unordered lists sorted.
	Group sdk.Group

	// Have lists the sources that were read. A plan that wants another says so
	// in Result.Wants, so that a facet that is not used costs no call.
	Have map[string]bool

	Hooks         []types.LifecycleHook
	Policies      []types.ScalingPolicy
	Schedules     []types.ScheduledUpdateGroupAction
	Notifications []types.NotificationConfiguration

	Versions rollout.Versions
	// Refreshes has the newest first.
	Refreshes []types.InstanceRefresh
	Alarms    map[string]string
}

// A Result is a plan, and what the status should say beside it.
type Result struct {
	plan.Plan[Writer]

	// Wants lists sources that the plan left out because they were not read.
	Wants []string

	// Waiting says, for each step that is held back, what it waits for.
	Waiting []string

	// Warnings tell of accepted settings that will not work as the user may expect.
	Warnings []string

	// Undrained is true while a change is held because it would end nodes that nothing drains.
	Undrained bool
	// MaxSizeHeld is true while the maximum waits for the live size to fall.
	MaxSizeHeld bool

	Rollout rollout.Result
}

type (
	// Writer is the client that a plan's steps call.
	Writer = rollout.Writer

	step = plan.Step[Writer]
)

type planner struct {
	Input
	Result

	ledger *plan.Ledger
	want   *v1beta1.AutoScalingGroupParameters
	init   *v1beta1.GroupSettings
	have   *sdk.Group

	// launch is the launch source's share of the update call. It is empty while a rollout holds the source.
	launch launch

	// unseenHooks names the declared termination hooks that AWS does not show as declared.
	unseenHooks []string

	// resizes is true if the update call changes a size or a bound.
	resizes bool

	// createWaits is true if a step that belongs to creation is held back.
	createWaits bool

	// attachWaits is true if a load balancer is still to be attached after this plan.
	attachWaits bool
}

func newPlanner(in Input) *planner {
	p := &planner{Input: in, ledger: plan.NewLedger(in.Record)}
	p.want, p.init, p.have = &p.Spec.ForProvider, &p.Spec.InitProvider, &p.Group
	p.want.ScheduledActions, p.init.ScheduledActions = withSendableTimes(p.want.ScheduledActions),
		withSendableTimes(p.init.ScheduledActions)
	p.declareNodeHooks()
	return p
}

// Update plans for a group that exists. No steps means that nothing can be repaired now.
func Update(in Input) Result {
	claimNodeHooks(&in)
	p := newPlanner(in)

	var parts []part
	for _, f := range facets {
		if f.before != nil {
			f.before(p)
		}
		if f.update != nil {
			parts = append(parts, changedParts(f.update(p))...)
		}
	}
	p.update(parts)
	for _, f := range facets {
		if f.after != nil {
			f.after(p)
		}
	}

	p.holdUndrained()
	p.releaseNodeHooks()
	p.awaitHooks()
	p.awaitReferences()
	p.finishCreate()
	if _, tried := p.Have[rollout.SourceRefreshes]; !tried && slices.Contains(p.Wants, rollout.SourceRefreshes) {
		// The versions of the last refresh are read with the others, so refreshes come first.
		p.Wants = slices.DeleteFunc(p.Wants, func(source string) bool { return source == rollout.SourceVersions })
	}
	if p.Adopting {
		p.StampOnly()
	}
	p.describeHarm(p.Steps)
	p.Result.Record = p.ledger.Next
	return p.Result
}

func (p *planner) add(steps ...step) { p.Steps = append(p.Steps, steps...) }

func (p *planner) warn(messages ...string) { p.Warnings = union(p.Warnings, messages, itself) }

// read says whether a source can be planned from, and asks for it if not.
func (p *planner) read(source string) bool {
	if !p.Have[source] {
		p.Wants = append(p.Wants, source)
	}
	return p.Have[source]
}

// uses says whether a list that has a read of its own is in use and was read.
// The list's name is its source's.
func (p *planner) uses(list string, declared, initial int) bool {
	applied := p.ledger.Applied
	if declared == 0 && len(applied.Keys[list]) == 0 && (initial == 0 || !applied.Creating) {
		return false
	}
	if p.read(list) {
		return true
	}
	p.keep(list)
	return false
}

// keep leaves a list's record as it is, because the list was not read.
func (p *planner) keep(list string) {
	for _, key := range p.ledger.Applied.Keys[list] {
		p.ledger.Next.Add(plan.Key{List: list, Name: key})
	}
}
