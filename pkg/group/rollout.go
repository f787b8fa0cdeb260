package group

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// Refreshes reads a group's instance refreshes, at a call for each group.
var Refreshes = clients.Sweep[[]types.InstanceRefresh]{Resource: "refreshes", Batch: 1, Fetch: fetchRefreshes}

var rolloutFacet = facet{
	name: rollout.SourceRefreshes, after: (*planner).addRolloutSteps, status: (*planning).showRollout,
	read: readList(rollout.SourceRefreshes, Refreshes, func(in *Input) *[]types.InstanceRefresh { return &in.Refreshes }),
	actions: actions("DescribeInstanceRefreshes", "StartInstanceRefresh", "CancelInstanceRefresh", "RollbackInstanceRefresh",
		"SuspendProcesses", "ResumeProcesses"),
}

func (p *planner) addRolloutSteps() {
	if p.add(p.Rollout.Steps...); !p.resizes {
		p.add(p.Rollout.SizeSteps...)
	}
}

// recentRefreshes is how far back a group's refreshes are read. Only one runs at
// a time, so the one that matters is among the newest.
const recentRefreshes = 20

// fetchRefreshes takes one name. It keeps AWS's order, which is newest first.
func fetchRefreshes(a *clients.Account) clients.Fetch[[]types.InstanceRefresh] {
	return func(ctx context.Context, names []string) (map[string]*[]types.InstanceRefresh, error) {
		var recent []types.InstanceRefresh
		pages := autoscaling.NewDescribeInstanceRefreshesPaginator(a.AutoScaling,
			&autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &names[0], MaxRecords: aws.Int32(recentRefreshes)})
		for pages.HasMorePages() && len(recent) < recentRefreshes {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			recent = append(recent, page.InstanceRefreshes...)
		}
		return map[string]*[]types.InstanceRefresh{names[0]: &recent}, nil
	}
}

// planRollout empties p.launch where the update call must not carry it.
func (p *planner) planRollout(catalog rollout.Catalog) {
	// The input is a fifth of a plan's cost, and only a group that has or had rollouts needs it.
	if p.want.InstanceRefresh == nil && p.Record.Launch == "" && p.Record.Refresh == (plan.Refresh{}) && p.have.Rollout == nil &&
		p.Restart+p.Replace == "" && len(p.Nodes.Needs) == 0 {
		return
	}
	r := rollout.Plan(p.rolloutInput(catalog))
	p.Rollout, p.ledger.Next.Launch, p.ledger.Next.Refresh, p.Wants = r, r.Launch, r.Record, append(p.Wants, r.Wants...)
	p.warn(r.Warnings...)
	if r.Standing.Held != "" {
		p.Waiting, p.Undrained = append(p.Waiting, r.Standing.Message), r.Standing.Held == v1beta1.ReasonUndrained
	}
	if r.Request != nil {
		p.Waiting = append(p.Waiting, r.Request.Message)
	}
	if !r.SendSource {
		p.hold(p.launch.Changes...)
		p.launch = launch{changesUnits: p.launch.changesUnits, held: p.launch.Changed() || p.launch.held}
	}
}

func (p *planner) rolloutInput(catalog rollout.Catalog) rollout.Input {
	sent := p.launch.request()
	in := rollout.Input{
		Name: p.Name, Spec: &p.Spec, Catalog: catalog, Surroundings: p.Surroundings,
		Record: p.Record, RecordUnreadable: p.RecordUnreadable, Adopting: p.Adopting, Inherited: p.Inherited, ReadOnly: p.Owner == "",
		Now: p.Now, Lag: p.Lag, Settled: p.Settled, Have: p.Have, Refreshes: p.Refreshes, Alarms: p.Alarms,
		Undrained: p.undrained, Unprepared: func() string { return p.unprepared(catalog.Declared) },
		HooksUnseen: len(p.unseenHooks) > 0, Needs: []string{actionPutHook, actionAttach},
		Launch: rollout.Launch{
			Delta: p.launch.Delta, Digest: p.launchDigest(), Declared: p.launch.apply != nil, Unresolved: p.launchUnresolved(),
			Request: &types.DesiredConfiguration{LaunchTemplate: sent.LaunchTemplate, MixedInstancesPolicy: sent.MixedInstancesPolicy},
			Direct:  p.launch.direct, ChangesUnits: p.launch.changesUnits || p.unitChanges(), Differs: p.wouldUpdate,
		},
	}
	in.Nodes.HooksLeft = p.hadNodeHooks()
	return in
}

// wouldUpdate says whether a group with the given source differs from the spec.
func (p *planner) wouldUpdate(s rollout.Source) bool {
	in := p.Input
	in.Group = sdk.Group{}
	in.Group.LaunchTemplate, in.Group.MixedInstancesPolicy, in.Group.LaunchConfigurationName = s.LaunchTemplate, s.MixedInstancesPolicy,
		s.LaunchConfigurationName
	l := newPlanner(in).launchSource()
	return l.Changed()
}

// unprepared says until when a rollout must wait for the group's other facets, if it must.
func (p *planner) unprepared(declared rollout.Source) string {
	newRootVolumes := plan.OrZero(p.want.InstanceRefresh).Strategy == string(types.RefreshStrategyReplaceRootVolume)
	switch {
	case len(p.unseenHooks) > 0 && !p.empty():
		return p.untilHooksAreSeen() + ", because it ends instances"
	case slices.Contains(p.Wants, SourceHooks):
		return "until the lifecycle hooks can be read"
	case p.attachWaits: // AWS takes no attachment during a refresh.
		return "until the load balancers are attached"
	case p.warmPoolGoing() && (newRootVolumes || p.rulesOut(*p.have.WarmPool, declared)):
		return untilPoolIsGone
	}
	return ""
}

// countOutdated is not ok if a reference or a read is missing.
func countOutdated(in Input) (count *int32, ok bool) {
	if newPlanner(in).launchUnresolved() {
		return nil, false
	}
	return catalogOf(in).CountOutdated()
}

// showRollout sets RolledOut, and the fields of the status that it rests on.
func (p *planning) showRollout(in Input, result Result) {
	g, r := &p.Status.AtProvider, result.Rollout
	// While it cannot be made, the last count stands only for a source that has not changed.
	if count, ok := countOutdated(in); ok || g.LaunchTemplateVersion != p.Resource.Status.AtProvider.LaunchTemplateVersion {
		p.showOutdated(count)
	}
	g.InstanceRefresh, g.Rollout = r.Refresh, r.Status
	switch s := r.Standing; s.Reason {
	case "":
		p.RemoveCondition(v1beta1.TypeRolledOut)
	case v1beta1.ReasonUpToDate:
		p.SetCondition(v1beta1.TypeRolledOut, corev1.ConditionTrue, s.Reason, s.Message)
	default:
		p.SetCondition(v1beta1.TypeRolledOut, corev1.ConditionFalse, s.Reason, s.Message)
	}
	if r.Invalid != nil {
		p.Report("InvalidWindow", errors.New(r.Invalid.Message))
	}
	if r.Standing.NeedsPerson && r.Standing.Reason != v1beta1.ReasonInvalidWindow {
		p.Report("", r.Standing)
	}
	if r.Request != nil && r.Request.NeedsPerson {
		p.Report("", *r.Request)
	}
	for _, wait := range []time.Duration{r.Standing.RecheckIn, r.RecheckIn} {
		if wait > 0 {
			p.RequeueIn(wait)
		}
	}
	for _, notice := range r.Notices {
		p.Events = append(p.Events, event.Warning("NothingToDo", errors.New(notice)))
	}
	p.paceRollout(r)
}

// paceRollout hurries few reads of a refresh, because each is a call for this group alone.
func (p *planning) paceRollout(r rollout.Result) {
	g, reason := &p.Status.AtProvider, r.Standing.Reason
	running := reason == v1beta1.ReasonInProgress && !r.Finishing && !rollout.Driving(r.Record)
	// The next wave waits for the end. The shared sweep of groups shows when that is near.
	watched := running && rollout.Sequence(p.Resource).Name != ""
	ending := watched && r.GroupHasSource && plan.OrZero(plan.OrZero(g.Instances).Outdated) == 0
	cancelling := running && plan.OrZero(g.InstanceRefresh).Status == string(types.InstanceRefreshStatusCancelling)
	p.HurryIf(rollout.SourceRefreshes, reason == v1beta1.ReasonStarting || cancelling || ending)
	p.HurryIf(rollout.SourceVersions, reason == v1beta1.ReasonWaitingForVersion)
	p.HurryIf(rollout.SourceAlarms, r.Busy)
	p.HurryIf(clients.Own, watched || r.Busy || r.Lent.Unsure || r.Finishing ||
		reason == v1beta1.ReasonUpToDate && r.Standing.RecheckIn > 0)
}

// showOutdated copies the counts, which share memory with the sweep.
func (p *planning) showOutdated(count *int32) {
	counts := plan.OrZero(p.Status.AtProvider.Instances)
	counts.Outdated = count
	p.Status.AtProvider.Instances = &counts
}
