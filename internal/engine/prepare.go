package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/reader"
)

// Prepare returns an outcome that is safe to act on now. A cached read is enough to
// show that nothing needs doing. Before anything else, Prepare waits out a back-off,
// takes the write lock, reads AWS again and plans again.
func (e *Engine[R, O, W]) Prepare(ctx context.Context) Outcome[O, W] {
	e.noticeUserAction()
	var fresh []string
	for {
		p := e.plan(ctx)
		if !p.planned {
			return p.Outcome
		}
		e.Reader.ForgetUnused()
		if len(p.Steps) == 0 {
			e.Memory.attempt = attempt{}
		}

		stale := slices.DeleteFunc(p.sourcesToConfirm(), func(source string) bool { return slices.Contains(fresh, source) })
		switch {
		case p.mayStillAppear():
			p.awaitListing()
		case p.backingOff():
			p.awaitRetry()
		case len(stale) == 0:
			p.takeRecord()
		case !e.TryLock(e.name):
			p.Verdict = Pending
			p.requeueIn(e.Timing.Poll)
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

// noticeUserAction ends any back-off and discards what was read, after an edit, a
// reconcile request or a change of credentials.
func (e *Engine[R, O, W]) noticeUserAction() {
	request, _ := meta.GetReconcileRequest(e.resource)
	before, now := e.Memory.inputs, inputs{generation: e.resource.GetGeneration(), request: request, account: e.Reader.Account}
	if now == before {
		return
	}
	e.Memory.inputs, e.Memory.attempt = now, attempt{}
	if before.account != nil {
		e.Reader.InvalidateAll(e.name)
	}
}

// sourcesToConfirm lists the reads that must be fresh before the outcome is acted on:
// those of the steps, and those whose absence would make us let go of something.
func (p *planning[R, O, W]) sourcesToConfirm() []string {
	var sources []string
	for _, s := range p.Steps {
		sources = append(sources, reader.Own, s.Source)
	}
	switch {
	case p.Verdict == Gone && (p.disowned || !p.Memory.mayAppearUntil.IsZero()):
		sources = append(sources, reader.Own)
	case !p.deleting && p.mayUpdate && p.settled:
		for _, k := range p.next.Absent {
			sources = append(sources, reader.Own, k.List) // A list with a read of its own has that source's name.
		}
	}
	slices.Sort(sources)
	return slices.DeleteFunc(slices.Compact(sources), func(source string) bool { return !p.Reader.Has(source) })
}

// refresh reads sources again. The resource's own is always read, and last, because
// it holds the live size, which others change at any moment.
func (e *Engine[R, O, W]) refresh(ctx context.Context, sources []string) error {
	others := slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return source == reader.Own })
	for _, source := range append(others, reader.Own) {
		if err := e.Reader.Refresh(ctx, source); err != nil {
			return err
		}
	}
	return nil
}

// mayStillAppear says whether a missing AWS resource may only be missing from a stale
// read. Believing that read would create the resource twice, or leak it on delete.
func (p *planning[R, O, W]) mayStillAppear() bool {
	if p.Exists || !p.Clock.Now().Before(p.Memory.mayAppearUntil) {
		return false
	}
	// A create of unknown outcome may be sent again at once, but only unchanged.
	// A different one would replace the record of what the first applied.
	sameCreate := !p.deleting && !p.Record.Owned && p.next.String() == p.Record.String()
	return !sameCreate
}

func (p *planning[R, O, W]) awaitListing() {
	p.Verdict, p.Hurry = Pending, []string{reader.Own}
	p.requeueBy(p.Memory.mayAppearUntil)
}

// backingOff says whether these very steps were run too recently to run again.
func (p *planning[R, O, W]) backingOff() bool {
	last := p.Memory.attempt
	return len(p.Steps) > 0 && last.digest == fingerprint(p.Steps) && p.Clock.Now().Before(last.retryAt)
}

func (p *planning[R, O, W]) awaitRetry() {
	last := p.Memory.attempt
	p.Verdict = Waiting
	p.requeueBy(last.retryAt)
	if last.err != nil && p.condition(xpv2.TypeSynced).Status != corev1.ConditionFalse {
		p.setCondition(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError, last.err.Error())
	}
}
