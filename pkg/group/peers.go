package group

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// maxWaveDelay bounds how long a later wave gives the lower ones to learn of a change.
const maxWaveDelay = 10 * time.Second

// Peers finds the other resources that a group's rollout depends on. With nil, a group has none.
type Peers interface {
	// Templates returns what the LaunchTemplates with the given AWS names show.
	Templates(ctx context.Context, region string, names []string) ([]rollout.KnownTemplate, error)

	// LowerWaves says where the lower waves of g's sequence stand. With confirm, the
	// answer that none is behind does not rest on a cache.
	LowerWaves(ctx context.Context, g *v1beta1.AutoScalingGroup, confirm bool) (rollout.Wave, error)

	// HasLaterWave says whether another group of g's sequence waits for it.
	HasLaterWave(ctx context.Context, g *v1beta1.AutoScalingGroup) (bool, error)
}

// addRolloutInput adds what a rollout depends on beside the group's spec and facets.
func (p *planning) addRolloutInput(ctx context.Context, in *Input) error {
	annotations := p.Resource.GetAnnotations()
	in.Retry, in.Abort = annotations[v1beta1.AnnotationRetryInstanceRefresh], annotations[v1beta1.AnnotationAbortInstanceRefresh]
	in.Restart, in.Replace = annotations[v1beta1.AnnotationRestart], annotations[v1beta1.AnnotationReplaceInstances]
	in.FirstSight = p.ShownID == "" || p.Adopting || p.Record.Creating
	in.ReconcileRequest, _ = meta.GetReconcileRequest(p.Resource)
	in.Wave.Confirmed = true
	for _, ref := range p.References {
		if ref.Version != "" {
			in.Referenced = append(in.Referenced, v1beta1.TemplateVersion(ref.Value, ref.Version))
		}
	}
	if p.peers == nil {
		return nil
	}
	var err error
	if in.KnownTemplates, err = p.peers.Templates(ctx, in.Spec.ForProvider.Region,
		rollout.MovableTemplates(&in.Spec.ForProvider.GroupSettings, &in.Group)); err != nil {
		return err
	}
	in.Wave = p.readWave(ctx, *in)
	if rollout.Sequence(p.Resource).Name != "" && in.Spec.ForProvider.Nodes != nil && len(p.instances) == 0 {
		in.Wave.Followed, err = p.peers.HasLaterWave(ctx, p.Resource)
	}
	return err
}

// readWave never fails, because only the start of a rollout depends on it.
func (p *planning) readWave(ctx context.Context, in Input) rollout.Wave {
	if plan.OrZero(in.Spec.ForProvider.InstanceRefresh).Sequence == nil {
		return in.Wave
	}
	// Edits that are applied together reach their groups one after another.
	in.Wave = rollout.Wave{Delay: min(p.Timing.Poll, maxWaveDelay)}
	may, ready := rollout.AwaitsWave(newPlanner(in).rolloutInput(catalogOf(in)))
	wave := rollout.Wave{Delay: in.Wave.Delay, Confirmed: ready}
	if !may {
		return wave
	}

	g := *p.Resource
	g.Status.References = p.References
	lower, err := p.peers.LowerWaves(ctx, &g, wave.Confirmed)
	if wave.Blocker, wave.NextWindow, wave.Lower = lower.Blocker, lower.NextWindow, lower.Lower; err != nil {
		wave.Blocker = "the lower waves, which cannot be read: " + sdk.Scrub(err.Error())
		p.RequeueIn(p.Timing.Poll)
	}
	return wave
}
