package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// Prepare returns an outcome that is safe to act on now. A cached read is enough to
// show that nothing needs doing. Before anything else, Prepare waits out a back-off,
// takes the write lock, reads AWS again and plans again.
func (e *Engine[R, S, W]) Prepare(ctx context.Context) Outcome[S, W] {
	e.noticeUserAction()
	if guarded := e.guardFormerName(ctx); guarded != nil {
		return *guarded
	}
	var (
		fresh         []string
		absenceProven bool
		first         *Planning[R, S, W]
	)
	for {
		p := e.plan(ctx)
		p.remember()
		if p.absenceNeedsProof() && !absenceProven {
			if doubt := p.doubtAbsence(ctx); doubt != nil {
				return *doubt
			}
			fresh, absenceProven = append(fresh, clients.Own), true
			continue
		}
		if !p.planned {
			return p.Outcome
		}
		p.rememberPlan()
		first = cmp.Or(first, p)
		p.keepNewlyAbsent(first.next.Absent)

		stale := slices.DeleteFunc(p.sourcesToConfirm(), func(source string) bool { return slices.Contains(fresh, source) })
		switch {
		case p.mayStillAppear():
			p.awaitListing()
		case p.backingOff():
			p.awaitRetry()
		case len(stale) == 0:
			p.takeRecord()
			p.giveWarnings()
		case !e.TryLock(e.Name):
			p.Verdict = Pending
			p.RequeueIn(e.Timing.Poll)
		default:
			err := e.refresh(ctx, stale)
			if err == nil {
				fresh = append(fresh, stale...)
				continue
			}
			p.Verdict, p.Err = Failed, fmt.Errorf("cannot read AWS before writing to it: %w", err)
		}
		return p.Outcome
	}
}

// rememberPlan lets go of the reads and back-offs that the plan no longer needs.
func (p *Planning[R, S, W]) rememberPlan() {
	p.Reader.ForgetUnused()
	p.Memory.repairs.observe(p.Drift, p.Clock.Now(), p.Timing)
	if len(p.Steps) == 0 {
		p.Memory.attempt, p.Memory.secretDigest = attempt{}, p.SecretDigest
	}
}

// giveWarnings turns the plan's warnings into events, unless they are those last given.
func (p *Planning[R, S, W]) giveWarnings() {
	if len(p.Warnings) == 0 {
		p.Memory.warnings = ""
	} else if d := plan.Digest(p.Warnings); d != p.Memory.warnings {
		p.Memory.warnings = d
		for _, w := range p.Warnings {
			p.Events = append(p.Events, event.Warning("RiskySetting", errors.New(w)))
		}
	}
}

// sourcesToConfirm lists the reads that must be fresh before the outcome is acted on:
// those of the steps, and those whose absence would make us let go of something.
func (p *Planning[R, S, W]) sourcesToConfirm() []string {
	var sources []string
	for _, s := range p.Steps {
		sources = append(sources, clients.Own, s.Source)
		if s.Harm != plan.Harmless {
			sources = append(sources, p.kind.BeforeHarm...)
		}
	}
	switch {
	case p.Verdict == Gone && (p.disowned || !p.Memory.mayAppearUntil.IsZero()):
		sources = append(sources, clients.Own)
	case !p.Deleting && p.MayUpdate && p.Settled:
		for _, k := range p.next.Absent {
			sources = append(sources, clients.Own, k.List) // A list with a read of its own has that source's name.
		}
	}
	slices.Sort(sources)
	return slices.DeleteFunc(slices.Compact(sources), func(source string) bool { return !p.Reader.Has(source) })
}

// refresh reads sources again. The resource's own is always read, and last, because
// it holds the live size, which others change at any moment.
func (e *Engine[R, S, W]) refresh(ctx context.Context, sources []string) error {
	for _, source := range sources {
		if source != clients.Own {
			_ = e.Reader.Refresh(ctx, source) // The next plan reports the failure, and holds back only what needs the source.
		}
	}
	return e.Reader.Refresh(ctx, clients.Own)
}

// mayStillAppear says whether a missing AWS resource may only be missing from a stale
// read. Believing that read would create the resource twice, or leak it on delete.
func (p *Planning[R, S, W]) mayStillAppear() bool {
	if p.Exists || !p.Clock.Now().Before(p.Memory.mayAppearUntil) {
		return false
	}
	// A create of unknown outcome may be sent again at once, but only unchanged.
	// A different one would replace the record of what the first applied.
	sameCreate := !p.Deleting && !p.Record.Owned && p.createRecord().String() == p.Record.String()
	return !sameCreate
}

func (p *Planning[R, S, W]) awaitListing() {
	p.Verdict, p.Hurry = Pending, []string{clients.Own}
	p.RequeueBy(p.Memory.mayAppearUntil)
}

// backingOff says whether these very steps were run too recently to run again.
func (p *Planning[R, S, W]) backingOff() bool {
	last := p.Memory.attempt
	return len(p.Steps) > 0 && last.digest == fingerprint(p.Steps) && p.Clock.Now().Before(last.retryAt)
}

func (p *Planning[R, S, W]) awaitRetry() {
	last := p.Memory.attempt
	p.Verdict = Waiting
	p.RequeueBy(last.retryAt)
	p.Err = cmp.Or(last.err, p.Err)
}
