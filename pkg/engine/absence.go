package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A presence is what the present credentials have shown of the AWS resource's existence.
type presence struct {
	// listed is true once it has been seen.
	listed bool

	// ending is true if AWS accepted its deletion, or showed it as being deleted.
	ending bool

	// missingSince is when it was first missing, in an unbroken run of reads.
	missingSince time.Time
}

// remember notes what a plan saw of the AWS resource.
func (p *Planning[R, S, W]) remember() {
	seen := &p.Memory.presence
	if p.Listed {
		*seen = presence{listed: true, ending: p.Ending || p.Deleting && seen.ending}
	} else if p.unlisted && seen.missingSince.IsZero() {
		seen.missingSince = p.Clock.Now()
	}
}

// hadOne says whether the resource had an AWS resource of this name. If the record
// is lost, the status and Crossplane's metadata tell.
func (p *Planning[R, S, W]) hadOne() bool {
	mg := p.Resource
	return p.Record.Owned || p.Record.ID != "" ||
		!p.recorded && (p.AccountID != "" || meta.GetExternalName(mg) != "" && meta.FinalizerExists(mg, managed.FinalizerName))
}

// absenceNeedsProof says whether a false absence would leak the AWS resource or create it again.
func (p *Planning[R, S, W]) absenceNeedsProof() bool {
	switch {
	case !p.unlisted || p.Memory.presence.ending:
		return false
	case p.planned && (p.mayStillAppear() || p.backingOff()):
		return false // Nothing is done yet.
	case p.Deleting:
		return true
	default:
		return p.MayCreate && p.hadOne()
	}
}

// doubtAbsence returns nil if a missing AWS resource has been missing for a while, and
// another operation agrees. Otherwise it returns an outcome that changes nothing.
func (p *Planning[R, S, W]) doubtAbsence(ctx context.Context) *Outcome[S, W] {
	unchanged := p.begin()
	unchanged.Hurry = []string{clients.Own}
	if until := p.Memory.presence.missingSince.Add(p.absenceWait()); p.Clock.Now().Before(until) {
		unchanged.Verdict = Pending
		unchanged.RequeueBy(until)
		if p.Deleting {
			unchanged.Verdict = Waiting
			unchanged.SetCondition(xpv2.TypeReady, corev1.ConditionFalse, xpv2.ReasonDeleting,
				"AWS no longer lists it; the finalizer goes once a later read agrees")
		}
		return &unchanged.Outcome
	}

	exists, err := p.kind.SecondOpinion(ctx, p.Reader.Account, p.Name)
	if err == nil && !exists {
		err = p.Reader.Refresh(ctx, clients.Own)
	}
	switch {
	case exists:
		p.Memory.presence.missingSince = time.Time{}
		unchanged.Err = plan.Passing(fmt.Errorf("AWS does not list %q in %s, but another call still finds it: "+
			"nothing is created or let go until they agree", p.Name, p.kind.Region(p.Resource)))
	case err != nil:
		unchanged.Err = fmt.Errorf("cannot confirm that %q is gone from AWS in %s: %w", p.Name, p.kind.Region(p.Resource), err)
	default:
		return nil
	}
	unchanged.Verdict = Failed
	return &unchanged.Outcome
}

// absenceWait is shorter before a create, which AWS refuses if the absence was false.
func (p *Planning[R, S, W]) absenceWait() time.Duration {
	switch {
	case !p.hadOne():
		return 0
	case p.Deleting:
		return p.Timing.Lag
	default:
		return min(p.Timing.Lag, p.Timing.Poll)
	}
}
