package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// maxWaveDelay bounds how long a later wave gives the lower ones to learn of a change.
const maxWaveDelay = 10 * time.Second

// Peers finds the other resources that a group's rollout depends on. With nil, a group has none.
type Peers interface {
	// Templates returns what the LaunchTemplates with the given AWS names show.
	Templates(ctx context.Context, region string, names []string) ([]group.KnownTemplate, error)

	// LowerWaves says where the lower waves of g's sequence stand. With confirm, the
	// answer that none is behind does not rest on a cache.
	LowerWaves(ctx context.Context, g *v1beta1.AutoScalingGroup, confirm bool) (group.Wave, error)
}

// addRolloutInput adds what a rollout depends on beside the group's spec and facets.
func (p *groupPlanning) addRolloutInput(ctx context.Context, in *group.Input) error {
	annotations := p.resource.GetAnnotations()
	in.Retry, in.Abort = annotations[v1beta1.AnnotationRetryInstanceRefresh], annotations[v1beta1.AnnotationAbortInstanceRefresh]
	in.ReconcileRequest, _ = meta.GetReconcileRequest(p.resource)
	in.CompareData, in.Wave.Confirmed = true, true
	for _, ref := range p.References {
		if ref.Version != "" {
			in.Referenced = append(in.Referenced, v1beta1.TemplateVersion(ref.Value, ref.Version))
		}
	}
	if p.peers == nil {
		return nil
	}
	var err error
	if in.KnownTemplates, err = p.peers.Templates(ctx, in.Spec.ForProvider.Region, group.MovableTemplates(*in)); err != nil {
		return err
	}
	in.Wave = p.readWave(ctx, *in)
	return nil
}

// readWave never fails, because only the start of a rollout depends on it.
func (p *groupPlanning) readWave(ctx context.Context, in group.Input) group.Wave {
	// Edits that are applied together reach their groups one after another.
	in.Wave = group.Wave{Delay: min(p.Timing.Poll, maxWaveDelay)}
	may, ready := group.AwaitsWave(in)
	wave := group.Wave{Delay: in.Wave.Delay, Confirmed: ready}
	if !may {
		return wave
	}

	g := *p.resource
	g.Status.References = p.References
	lower, err := p.peers.LowerWaves(ctx, &g, wave.Confirmed)
	if wave.Blocker, wave.Lower = lower.Blocker, lower.Lower; err != nil {
		wave.Blocker = "the lower waves, which cannot be read: " + clients.Scrub(err.Error())
		p.requeueIn(p.Timing.Poll)
	}
	return wave
}

func (p *groupPlanning) showRollout(in group.Input, result group.Result) {
	g, r := &p.Observation, result.Rollout
	// While it cannot be made, the last count stands only for a source that has not changed.
	if count, ok := group.CountOutdated(in); ok || g.LaunchTemplateVersion != p.resource.Status.AtProvider.LaunchTemplateVersion {
		p.showOutdated(count)
	}
	if r == nil {
		g.InstanceRefresh, g.Rollout = nil, nil
		p.removeCondition(v1beta1.TypeRolledOut)
		return
	}
	g.Rollout = r.Status
	if shown := plan.OrZero(g.InstanceRefresh); r.Ours != nil {
		g.InstanceRefresh = observeRefresh(r, result.Record.Refresh, shown)
	} else if in.Have[group.SourceRefreshes] && shown.EndTime == nil && shown.InstanceRefreshID != result.Record.Refresh.ID {
		g.InstanceRefresh = nil // AWS no longer lists it, so its end will never be seen.
	}

	status, message := corev1.ConditionFalse, rolloutMessage(r, result.Record.Refresh, plan.OrZero(g.InstanceRefresh))
	switch r.Phase {
	case group.PhaseSettled:
		status = corev1.ConditionTrue
	case group.PhaseStarting:
		p.requeueIn(p.Timing.Lag / 2)
	case group.PhaseFailed, group.PhaseAborted:
		p.needsPerson("", errors.New(message))
	default:
		if r.NeedsPerson {
			p.needsPerson("", errors.New(message))
		}
	}
	p.setCondition(v1beta1.TypeRolledOut, status, xpv2.ConditionReason(r.Phase), message)
	if r.RecheckIn > 0 {
		p.requeueIn(r.RecheckIn)
	}
	p.paceRollout(r)
}

func rolloutMessage(r *group.Rollout, record plan.Refresh, ours v1beta1.ObservedInstanceRefresh) string {
	switch r.Phase {
	case group.PhaseStarting:
		return cmp.Or(r.Message, "an instance refresh is being started")
	case group.PhaseRunning:
		return cmp.Or(r.Message, fmt.Sprintf("instance refresh is %s, %d%% complete%s", ours.Status, ours.PercentageComplete, afterColon(ours.StatusReason)))
	case group.PhaseFailed, group.PhaseAborted:
		verb := "failed"
		if r.Phase == group.PhaseAborted {
			verb = "was aborted"
		}
		return cmp.Or(r.Message, fmt.Sprintf("the rollout %s, and its instance refresh ended as %s%s", verb, record.State, afterColon(ours.StatusReason))) +
			"; to try again, change the launch source or give the annotation " + v1beta1.AnnotationRetryInstanceRefresh + " a new value"
	default:
		return r.Message
	}
}

func afterColon(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}

// paceRollout hurries few reads of a refresh, because each is a call for this group alone.
func (p *groupPlanning) paceRollout(r *group.Rollout) {
	g := &p.Observation
	running := r.Phase == group.PhaseRunning && !r.Finishing
	// The next wave waits for the end. The shared sweep of groups shows when that is near.
	watched := running && rollout.Sequence(p.resource).Name != ""
	ending := watched && r.GroupHasSource && plan.OrZero(plan.OrZero(g.Instances).Outdated) == 0
	cancelling := running && plan.OrZero(g.InstanceRefresh).Status == string(types.InstanceRefreshStatusCancelling)

	p.hurryIf(group.SourceRefreshes, r.Phase == group.PhaseStarting || cancelling || ending)
	p.hurryIf(group.SourceVersions, r.Phase == group.PhaseVersion)
	p.hurryIf(clients.Own, watched || r.Finishing || r.Phase == group.PhaseSettled && r.RecheckIn > 0)
}

// showOutdated copies the counts, which share memory with the sweep.
func (p *groupPlanning) showOutdated(count *int32) {
	counts := plan.OrZero(p.Observation.Instances)
	counts.Outdated = count
	p.Observation.Instances = &counts
}

// observeRefresh keeps what was said of the refresh before, because the record moves on.
func observeRefresh(rollout *group.Rollout, record plan.Refresh, shown v1beta1.ObservedInstanceRefresh) *v1beta1.ObservedInstanceRefresh {
	seconds := func(t *time.Time) *metav1.Time {
		if t == nil {
			return nil
		}
		return new(metav1.Unix(t.Unix(), 0))
	}
	r := rollout.Ours
	if shown.InstanceRefreshID != plan.OrZero(r.InstanceRefreshId) {
		shown = v1beta1.ObservedInstanceRefresh{}
	}
	if record.ID != plan.OrZero(r.InstanceRefreshId) {
		record = plan.Refresh{}
	}
	return &v1beta1.ObservedInstanceRefresh{
		InstanceRefreshID:  plan.OrZero(r.InstanceRefreshId),
		Status:             string(r.Status),
		StatusReason:       cmp.Or(record.Failure, clients.Scrub(cmp.Or(plan.OrZero(plan.OrZero(r.RollbackDetails).RollbackReason), plan.OrZero(r.StatusReason)))),
		Result:             cmp.Or(shown.Result, rollout.Result),
		From:               cmp.Or(shown.From, record.From),
		To:                 cmp.Or(shown.To, record.To),
		Cause:              cmp.Or(shown.Cause, record.Cause),
		PercentageComplete: plan.OrZero(r.PercentageComplete),
		InstancesToUpdate:  plan.OrZero(r.InstancesToUpdate),
		StartTime:          seconds(r.StartTime),
		EndTime:            seconds(r.EndTime),
	}
}
